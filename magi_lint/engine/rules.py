"""The rules that hold for every kind of record."""

import json
import re
from collections.abc import Iterator

from magi_lint.base.decoding import split_lines
from magi_lint.base.language import say
from magi_lint.base.paths import is_markup, path_key
from magi_lint.base.span import Span
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.engine.baseline import baseline_entries
from magi_lint.engine.suppression import Suppressions
from magi_lint.markup.syntax import syntax_of

EARLY_RULES = RuleSet()
#: These run last, and are given the `Suppressions`: they report waivers and baseline entries.
LATE_RULES = RuleSet()


@EARLY_RULES.add("file/unreadable", "error", leaves_unchecked=True)
def unreadable(project: Project) -> Faults:
    """A record, or a file that belongs with one, cannot be read.

    Nothing in such a file is checked, so passing over it would be green by accident. The causes are bytes that
    are no text, a broken link or one that leaves the root, a file past a limit, and merge-conflict markers.

    Bad:
        <<<<<<< HEAD
        Mode: AoT
        =======
        Mode: lightweight
        >>>>>>> topic

    Good:
        Mode: lightweight
    """
    for path, reading in project.unreadable.items():
        companion = project.companions.get(path)
        if companion and companion.optional:
            continue
        yield Fault(
            path.rstrip("/"),
            reading.line,
            say("this file cannot be read: {cause}", cause=reading.cause),
            say("mend the file, or list it under `exclude` in the config if it is no record"),
            subject=reading.content[:12],
            involves=tuple(companion.records) if companion else (),
            suppressible=bool(reading.content),
        )


@LATE_RULES.add("waiver/invalid", "error", suppressible=False)
def invalid_waiver(suppressions: Suppressions) -> Faults:
    """A waiver gives no reason, or names a rule that does not exist or cannot be waived.

    Such a waiver silences nothing. Its writer believes that it does.

    Bad:
        <!-- magi-lint: ignore-file log/mode-missing -->

    Good:
        <!-- magi-lint: ignore-file log/mode-missing -- written before modes existed -->
    """
    flawed = {(path, waiver.line, waiver.names): flaw for (path, waiver), flaw in reversed(suppressions.flaws.items())}
    for (path, line, names), flaw in reversed(flawed.items()):
        form = syntax_of(path).waiver("RULE", "reason") if is_markup(path) else "magi-lint: ignore RULE -- reason"
        help = say("write it as `{waiver}`; until then it silences nothing", waiver=form)
        yield Fault(path, line, flaw, help, " ".join(names))


@LATE_RULES.add("waiver/unused", "warning", suppressible=False)
def unused_waiver(suppressions: Suppressions) -> Faults:
    """A waiver silences nothing.

    Either the fault is mended and the waiver would hide its return, or the waiver stands in the wrong place.

    Bad:
        <!-- magi-lint: ignore-file log/mode-missing -- written before modes existed -->
        Mode: lightweight

    Good:
        Mode: lightweight
    """
    for path, waiver in suppressions.unused_waivers():
        names = " ".join(waiver.names)
        yield Fault(
            path,
            waiver.line,
            say("this waiver of {rules} silences nothing", rules=names),
            say("remove it, or move it to just above the block or heading that it is for"),
            names,
        )


@LATE_RULES.add("baseline/stale", "warning", suppressible=False)
def stale_baseline(suppressions: Suppressions) -> Faults:
    """An entry of the baseline no longer matches a fault.

    Left in place, it would hide the same fault if that came back.

    Bad:
        --- .magi-lint-baseline.json
        {"version": 1, "entries": [{"path": "docs/artifacts/gone.md", "rule": "probe/missing", "subject": ""}]}

    Good:
        --- .magi-lint-baseline.json
        {"version": 1, "entries": []}
    """
    project, moved = suppressions.project, suppressions.moved
    stale = dict.fromkeys((*suppressions.stale_entries(), *moved))
    lines = {entry.key: entry.line for entry in project.derive(baseline_entries)} if stale else {}
    for key in stale:
        old, new = moved.get(key) or (key.path, project.change.renamed.get(key.path) if project.change else None)
        if key in moved:
            message = say("the entry for {rule} names {path}, which is now {new}", rule=key.rule, path=old, new=new)
        else:
            message = say("the entry for {rule} in {path} no longer matches a fault", rule=key.rule, path=key.path)
        if project.tree.exists(old):
            help = say("run `magi-lint baseline --prune`")
        else:
            help = say("if the file was renamed, run `magi-lint check --fix`; else `magi-lint baseline --prune`")
        # For a renamed record, `--fix` updates the baseline as `mv` does.
        fixes = tuple(_rename_fix(project, old, new, lines[key])) if new and new not in project.records else ()
        yield Fault(
            project.config.baseline, lines[key], message, help, " ".join(key), involves=(key.path,), fixes=fixes
        )


def _rename_fix(project: Project, old: str, new: str, line: int) -> Iterator[Fix]:
    baseline = project.config.baseline
    written, wanted = (json.dumps(path, ensure_ascii=False)[1:] for path in (old, path_key(new)))
    text = split_lines(project.change.text(baseline))[line - 1] if project.change else ""
    # It is the entry's path, or the last word of its subject.
    if found := re.search(rf'(?:"path": "|"subject": ".* )({re.escape(written)})', text):
        yield Fix(baseline, Span(line, *found.span(1)), wanted)


GENERAL_RULES = [*EARLY_RULES, *LATE_RULES]
