"""The metrics step: every clone must either have the metrics file or be allowed to lack it."""

import json
import os
from glob import escape
from pathlib import Path

from magi_lint.base.language import count, say
from magi_lint.commands.init.choices import Choices
from magi_lint.commands.init.draft import Draft, config_path, ensure_config
from magi_lint.commands.probe.metrics_file import appended, backfill
from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import ledger
from magi_lint.repository.ignoring import IgnoreRule, why_ignored
from magi_lint.repository.staging import merges_by_union

#: The two values of `--metrics`, as `Choices` knows them.
TRACK, OPTIONAL = "metrics track", "metrics optional"
_START = "metrics start"


def plan_metrics(project: Project, draft: Draft, choices: Choices) -> None:
    metrics, git = project.derive(ledger), project.tree.git
    path = Path(project.tree.root, metrics.path)
    ignoring = why_ignored(git, metrics.path) if git and metrics.ignored else None
    is_needed = any(case.probes and draft.is_tracked(Path(project.tree.root, case.path)) for case in metrics.cases)
    if metrics.state == "present" and ignoring is None and is_needed and not draft.is_tracked(path):
        draft.to_commit.add(path)
    in_use = bool(metrics.cases) or metrics.on_disk
    # A flag applies to the project that `init` was run in, and to those below it that have probes to log.
    flag_applies = in_use or Path(project.tree.root) == draft.root
    if choices.answer(TRACK) and flag_applies:
        _track(project, draft, ignoring)
    elif project.config.metrics_optional:
        return
    elif choices.answer(OPTIONAL) and flag_applies:
        _allow_absence(project, draft)
    elif ignoring and in_use:
        _track_or_allow_absence(project, draft, choices, ignoring)
    elif metrics.state == "absent" and any(case.probes for case in metrics.cases) and not draft.is_tracked(path):
        # With an empty file CI checks every later probe; if its absence were allowed, CI would check none.
        question = say("There are probes, and no {path}. Start it, empty?", path=draft.shown(path))
        hint = say("`magi-lint init --metrics track` writes the metrics file from the logs.")
        if choices.wants(_START, question, hint, default=True):
            draft.put(path, b"")
            draft.to_commit.add(path)
            _merge_by_union(project, draft)


def _track_or_allow_absence(project: Project, draft: Draft, choices: Choices, ignoring: IgnoreRule) -> None:
    name = project.config.metrics_path
    shown = draft.shown(Path(project.tree.root, name))
    fact = say("Git ignores {path} ({cause}), so CI and colleagues do not have it.", path=shown, cause=ignoring.cause)
    remedies = say(
        "The choice is yours:\n"
        "  1. Track it, and every probe is checked everywhere: `magi-lint init --metrics track`. By hand, {remedy},\n"
        "     and `{union}` to .gitattributes so that branches merge.\n"
        "  2. Keep it private, and allow its absence: `magi-lint init --metrics optional`, or --metrics-optional\n"
        "     in CI. CI then counts the probes that it could not check.",
        remedy=ignoring.remedy,
        union=_union_line(name),
    )
    if choices.wants(
        TRACK, fact + "\n" + say("Track it, with a line for each probe that has none?"), "", default=False
    ):
        _track(project, draft, ignoring)
    elif choices.wants(OPTIONAL, say("Allow its absence? CI then checks no probe against it."), "", default=True):
        draft.notes.append(fact)
        _allow_absence(project, draft)
    else:
        draft.todo.append(say("{fact} {sequel}", fact=fact, sequel=remedies))
        draft.explained.add("metrics/file-missing")


def _allow_absence(project: Project, draft: Draft) -> None:
    ensure_config(project, draft)
    path, setting = config_path(project), {"metrics": {"optional": True}}
    if draft.add(path, {"tool": {"magi-lint": setting}} if path.suffix == ".toml" else setting):
        draft.notes.append(
            say(
                "The metrics file is now optional. The hooks still stop a new probe that has no line in it. The cost: "
                "CI only counts the probes as not checked. `magi-lint init --metrics track` closes that gap."
            )
        )


def _track(project: Project, draft: Draft, ignoring: IgnoreRule | None) -> None:
    root = Path(project.tree.root)
    path, lacking = root / project.config.metrics_path, backfill(project, dry_run=True)
    draft.put(path, appended(draft.read(path), lacking.entries) if lacking.entries else draft.read(path))
    draft.to_commit.add(path)
    if number := len(lacking.entries):
        draft.notes.append(
            count(
                number,
                "{n} probe gets a metrics line, from its log.",
                "{n} probes get a metrics line, from their logs.",
            )
        )
    draft.notes.extend(lacking.left)
    if ignoring:
        draft.notes.append(say("Git ignored {path} because of {cause}.", path=draft.shown(path), cause=ignoring.cause))
        for addition in ignoring.additions:
            draft.append(Path(os.path.normpath(root / addition.path)), addition.lines)
        draft.todo.append(
            say(
                "Have colleagues set their own {path} aside: a pull overwrites an ignored file.", path=draft.shown(path)
            )
        )
    _merge_by_union(project, draft)
    if project.config.metrics_optional:
        config = draft.shown(config_path(project))
        draft.todo.append(say("Take `metrics.optional` out of {path}, so that a lost file is an error.", path=config))


def _merge_by_union(project: Project, draft: Draft) -> None:
    git, name = project.tree.git, project.config.metrics_path
    if git and not merges_by_union(git, name):
        draft.append(Path(project.tree.root, ".gitattributes"), [_union_line(name)])


def _union_line(name: str) -> str:
    pattern = escape(name) if "/" in name else "/" + escape(name)
    return f"{json.dumps(pattern, ensure_ascii=False) if ' ' in pattern else pattern} merge=union"
