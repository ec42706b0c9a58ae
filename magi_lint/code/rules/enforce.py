"""Rules that hold the code to the checks in ADRs."""

import json
from collections.abc import Iterator, Sequence

from magi_lint.base.language import count, listing, say, shorten
from magi_lint.code.check_model import AdrCheck, Verdict, Violation
from magi_lint.code.checks import Checks, Scope
from magi_lint.code.enforcement import Results, is_waived, results_in_force, results_proposed, weakenings
from magi_lint.code.files import covers
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet, Waiver
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.names import stem

RULES = RuleSet()
_NAMES_SHOWN = 3
_LONGEST_SUBJECT = 200


def _waivers(project: Project) -> dict[str, Sequence[Waiver]]:
    return {**project.derive(Checks).waivers, **project.derive(results_in_force).waivers}


def _waivers_beside_adrs(project: Project) -> dict[str, list[Waiver]]:
    return project.derive(Checks).waivers


def _subject(kind: str, *values: str) -> str:
    return shorten(" ".join((kind, *values)), _LONGEST_SUBJECT)


def _message(declared: AdrCheck, violation: Violation) -> str:
    check = declared.check
    names = {"adr": stem(declared.adr), "name": check.label(violation.value), "path": violation.path}
    text = shorten(violation.text)
    if check.kind == "require-value" and violation.span:
        at = shorten(json.loads(violation.value)[0])
        return say("`{at}` is {text}, but {adr} requires {name}", at=at, text=text, **names)
    return {
        "forbid-import": say("this imports `{text}`, but {adr} forbids importing {name}", text=text, **names),
        "forbid-code": say("`{text}` is code that {adr} forbids", text=text, **names),
        "forbid-text": say("`{text}` is text that {adr} forbids", text=text, **names),
        "require-text": say("{path} has no text that matches {name}, which {adr} requires", **names),
        "forbid-dependency": say("`{text}` is a dependency that {adr} forbids", text=text, **names),
        "require-dependency": say("no manifest names {name}, which {adr} requires", **names),
        "forbid-file": say("this file matches {name}, which {adr} forbids", **names),
        "require-file": say("no file matches {name}, which {adr} requires", **names),
        "require-value": say("{path} does not set {name}, which {adr} requires", **names),
        "tested-by": say("the test {name}, on which {adr} relies, is gone", **names),
    }[check.kind]


def _violation(project: Project, declared: AdrCheck, violation: Violation, changed: Sequence[str]) -> Fault:
    check, collection = declared.check, project.derive(AdrCollection)
    path, line = violation.place(declared)
    if project.is_inherited(path):
        # Nothing is reported in inherited files, so what is absent stands in the file that lacks it, or in the config.
        path, line = violation.path or project.config.source or ".", 1
    related: tuple[Related, ...]
    if path != declared.path:
        title = collection.title_of(collection.adrs[declared.adr]) or stem(declared.adr)
        related = (Related(declared.path, check.line, say("decided in: {title}", title=shorten(title))),)
        subject = _subject(check.kind, violation.value)
    else:
        related = (Related(violation.path, 1, say("this file lacks it")),) if violation.path else ()
        subject = _subject(check.kind, violation.value, violation.path).strip()
    return Fault(
        path=path,
        place=violation.span or line,
        message=_message(declared, violation),
        help=check.instead or say("follow the decision; if it no longer holds, supersede {adr}", adr=declared.adr),
        subject=subject,
        related=related,
        involves=(declared.adr, *changed),
        new=bool(changed),
    )


@RULES.add("enforce/violated", "error", reads_any_file=True, waivers=_waivers)
def violated(project: Project) -> Faults:
    """The repository fails a check of an ADR that is in force.

    The code has drifted from a decision, or the decision is out of date. An ADR is in force unless it is proposed or
    retired. To stop new violations and let the old ones off, run `magi-lint baseline`, or waive one in a comment.

    Bad:
        --- docs/adr/0001-queue.md
        Status: Accepted

        ```yaml
        enforce:
          - forbid-import: redis
        ```
        --- src/jobs.py
        import redis

    Good:
        --- docs/adr/0001-queue.md
        Status: Accepted

        ```yaml
        enforce:
          - forbid-import: redis
        ```
        --- src/jobs.py
        import queue
    """
    results = project.derive(results_in_force)
    for verdict in results.verdicts:
        faults = [
            _violation(project, verdict.declared, it, _causes(project, verdict.declared, it))
            for it in verdict.violations
        ]
        # The baseline lets off the first so many of a file's violations, which should be the old ones.
        yield from sorted(faults, key=lambda fault: project.adds_line(fault.path, fault.line))
    for path, problem in sorted(results.unparsed.items()):
        message = say("it cannot be parsed: {cause}", cause=problem.cause)
        yield Fault(path, problem.line, message, say("mend it, or leave it out with `except`"), is_unreadable=True)
    yield from _gaps(project, results)


def _causes(project: Project, declared: AdrCheck, violation: Violation) -> list[str]:
    """The files of the change that may have taken away what is absent."""
    if violation.span or project.change is None:
        return []
    changed = project.change.paths
    if violation.path:
        return [violation.path] * (violation.path in changed)
    check = declared.check
    if check.files:
        glob = check.files[check.values.index(violation.value)]
        return sorted(path for path in changed if covers(glob, path))
    return sorted(filter(Scope(project, declared).applies_to, changed))


def _gaps(project: Project, results: Results) -> Iterator[NotChecked]:
    unknown = sorted(filter(project.in_scope, {path for it in results.verdicts for path in it.unknown_files}))
    if unknown:
        message = count(
            len(unknown),
            "{n} source file is in a language that a check does not know: {names}",
            "{n} source files are in a language that a check does not know: {names}",
            names=listing(unknown, _NAMES_SHOWN),
        )
        yield NotChecked("unknown-language", len(unknown), message, paths=tuple(unknown))
    if unread := sorted(filter(project.in_scope, results.unread)):
        message = count(
            len(unread),
            "{n} file in a check's scope could not be read: {names}",
            "{n} files in a check's scope could not be read: {names}",
            names=listing((f"{path} ({results.unread[path].cause})" for path in unread), _NAMES_SHOWN),
        )
        yield NotChecked("unread-sources", len(unread), message, ("enforce/violated",), tuple(unread))


@RULES.add("enforce/invalid", "error", waivers=_waivers_beside_adrs, leaves_unchecked=True)
def invalid(project: Project) -> Faults:
    """A check breaks the schema, has a pattern that cannot be compiled or run in time, or misses its own example.

    Such a check would pass for ever. A check has one of the keys `forbid-import`, `forbid-code`, `forbid-text`,
    `require-text`, `forbid-dependency`, `require-dependency`, `forbid-file`, `require-file`, `require-value` and
    `tested-by`. It may add `in`, `except`, `instead`, `example` and `allow-empty`. `forbid-code` needs an `example`.

    Bad:
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - forbid-text: "TODO:"
            example: todo later
        ```
        --- src/jobs.py
        QUEUE = []

    Good:
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - forbid-text: "TODO:"
            example: "TODO: later"
        ```
        --- src/jobs.py
        QUEUE = []
    """
    verdicts = (*project.derive(results_in_force).verdicts, *project.derive(results_proposed).verdicts)
    found = [*project.derive(Checks).invalid, *((it.declared.path, it.invalid) for it in verdicts if it.invalid)]
    for path, flaw in found:
        yield Fault(path, flaw.line, flaw.message, flaw.help, subject=shorten(flaw.subject, _LONGEST_SUBJECT))


@RULES.add("enforce/empty-scope", "error", waivers=_waivers_beside_adrs, leaves_unchecked=True)
def empty_scope(project: Project) -> Faults:
    """A check of an ADR that is in force has no file that it can read.

    It would pass for ever, as happens after a folder is renamed. So would a `./` entry of `forbid-import` that names
    nothing. Where the files are yet to be written, say `allow-empty: true`.

    Bad:
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - {forbid-import: redis, in: "source/**"}
        ```
        --- src/jobs.py
        QUEUE = []

    Good:
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - {forbid-import: redis, in: "src/**"}
        ```
        --- src/jobs.py
        QUEUE = []
    """
    for verdict in project.derive(results_in_force).verdicts:
        declared, check = verdict.declared, verdict.declared.check
        if verdict.is_empty:
            message = say("the check that {check} has no file that it can read", check=check.in_words())
            help = say("point `in` at the files to check, or say `allow-empty: true` if they are yet to be written")
        elif verdict.absent_entries:
            names = listing(map(check.label, verdict.absent_entries))
            message = say("{names} is no file or folder of this repository", names=names)
            help = say("write it from the root, or say `allow-empty: true` if it is yet to be written")
        else:
            continue
        emptied = sorted(filter(Scope(project, declared).covers, project.change.paths)) if project.change else []
        yield Fault(
            declared.path, check.line, message, help, _subject(check.kind, *check.values), involves=tuple(emptied)
        )


@RULES.add("enforce/would-fail", "warning", waivers=_waivers_beside_adrs)
def would_fail(project: Project) -> Faults:
    """A check of a proposed ADR fails today.

    Once the ADR is accepted, each of these places is an error. That is what the decision would cost.

    Bad:
        --- docs/adr/0001-queue.md
        Status: Proposed

        ```yaml
        enforce:
          - forbid-import: redis
        ```
        --- src/jobs.py
        import redis

    Good:
        --- docs/adr/0001-queue.md
        Status: Proposed

        ```yaml
        enforce:
          - forbid-import: redis
        ```
        --- src/jobs.py
        import queue
    """
    results = project.derive(results_proposed)
    for verdict in results.verdicts:
        if fault := _would_fail(project, results, verdict):
            yield fault


def _would_fail(project: Project, results: Results, verdict: Verdict) -> Fault | None:
    declared, check = verdict.declared, verdict.declared.check
    failing = [it for it in verdict.violations if not is_waived(project, results, *it.place(declared))]
    if not failing:
        return None
    places = (f"{it.path}:{it.span.line}" if it.span else it.path or check.label(it.value) for it in failing)
    message = count(
        len(failing),
        "the check that {check} would fail today, in {n} place: {names}",
        "the check that {check} would fail today, in {n} places: {names}",
        check=check.in_words(),
        names=listing(places, _NAMES_SHOWN),
    )
    return Fault(
        path=declared.path,
        place=check.line,
        message=message,
        help=say("change the code before accepting the ADR, or let these off with `magi-lint baseline` when you do"),
        subject=_subject(check.kind, *check.values),
        involves=tuple(dict.fromkeys(it.path for it in failing if it.path)),
    )


@RULES.add("enforce/weakened", "warning", needs_change=True, loosens_guard=True)
def weakened(project: Project) -> Faults:
    """The change removes or alters a check that is in force, or retires or deletes its ADR.

    That may be right, but it is also the easiest way to silence a violation, so a reviewer should see it. A check
    that only gains values or files, or a new `instead` or `example`, is not weakened.

    Bad:
        --- docs/adr/0001-queue.md (before)
        ```yaml
        enforce:
          - forbid-text: [redis, celery]
        ```
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - forbid-text: [redis]
        ```
        --- src/jobs.py (committed)
        QUEUE = []

    Good:
        --- docs/adr/0001-queue.md (before)
        ```yaml
        enforce:
          - forbid-text: [redis, celery]
        ```
        --- docs/adr/0001-queue.md
        ```yaml
        enforce:
          - forbid-text: [redis, celery, kombu]
        ```
        --- src/jobs.py (committed)
        QUEUE = []
    """
    for found in weakenings(project):
        names = {"adr": stem(found.adr), "check": found.check.in_words()}
        message = {
            "deleted": say("this change deletes {adr}, and with it the check that {check}", **names),
            "retired": say("this change takes {adr} out of force, and with it the check that {check}", **names),
            "removed": say("this change removes the check of {adr} that {check}", **names),
            "altered": say("this change alters the check of {adr} that {check}", **names),
        }[found.how]
        yield Fault(
            path=found.path,
            place=found.line,
            message=message,
            help=say("keep the check, unless the decision itself has changed"),
            subject=_subject(found.check.kind, *found.check.values),
            involves=(found.adr, *project.derive(AdrCollection).successors(found.adr)),
        )
