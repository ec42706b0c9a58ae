"""Turns the results of checks into the faults of the `enforce/` rules. Only a project with checks imports this."""

import json
from collections.abc import Iterator, Sequence

from magi_lint.base.errors import UsageError
from magi_lint.base.language import count, listing, say, shorten
from magi_lint.code.enforce.checks import Checks, Scope, ambiguous_paths
from magi_lint.code.enforce.model import AdrCheck, Violation, subject_of
from magi_lint.code.enforce.results import Results, results_in_force, results_proposed, unwaived
from magi_lint.code.files import covers
from magi_lint.code.references.path_history import PathHistory
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, Waiver
from magi_lint.engine.baseline import baseline_entries
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.names import stem

_NAMES_SHOWN = 3


def waivers(project: Project) -> dict[str, Sequence[Waiver]]:
    """The waivers in the files of checks, and in the source files that break a check."""
    return {**project.derive(Checks).waivers, **project.derive(results_in_force).waivers}


def violated(project: Project) -> Faults:
    results = project.derive(results_in_force)
    for verdict in results.verdicts:
        faults = [_violation(project, verdict.declared, it) for it in verdict.violations]
        # The baseline lets off the first so many of a file's violations, which should be the old ones.
        yield from sorted(faults, key=lambda fault: project.adds_line(fault.path, fault.line))
    for path, problem in sorted(results.unparsed.items()):
        message = say("it cannot be parsed: {cause}", cause=problem.cause)
        yield Fault(path, problem.line, message, say("mend it, or leave it out with `except`"), is_unreadable=True)
    yield from _not_checked(project, results)


def _baselined_names(project: Project) -> dict[str | None, str]:
    """Maps a renamed file's present path to the one under which the baseline holds its violations."""
    try:
        keys = [it.key for it in project.derive(baseline_entries) if it.key.rule == "enforce/violated"]
    except UsageError:
        return {}  # the engine reports a corrupt baseline, unless it is about to be written anew
    paths = {key.path for key in keys}
    # What a file lacks is reported at the check, and the file's path ends the subject.
    for words in (key.subject.split(" ") for key in keys if key.subject.startswith(("require-text", "require-value"))):
        paths.update(" ".join(words[start:]) for start in range(2, len(words)))
    return {project.derive(PathHistory).destination(path): path for path in paths if not project.tree.exists(path)}


def invalid(project: Project) -> Faults:
    verdicts = (*project.derive(results_in_force).verdicts, *project.derive(results_proposed).verdicts)
    found = [
        *project.derive(Checks).invalid,
        *((it.declared.path, it.invalid) for it in verdicts if it.invalid),
    ]
    for path, problem in found:
        yield Fault(path, problem.line, problem.message, problem.help, subject=subject_of(problem.subject))


def empty_scope(project: Project) -> Faults:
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
        yield Fault(declared.path, check.line, message, help, check.subject, involves=tuple(emptied))


def would_fail(project: Project) -> Faults:
    results = project.derive(results_proposed)
    for verdict in results.verdicts:
        if not (failing := unwaived(project, results, verdict)):
            continue
        check = verdict.declared.check
        places = (f"{it.path}:{it.span.line}" if it.span else it.path or check.label(it.value) for it in failing)
        message = count(
            len(failing),
            "the check that {check} would fail today, in {n} place: {names}",
            "the check that {check} would fail today, in {n} places: {names}",
            check=check.in_words(),
            names=listing(places, _NAMES_SHOWN),
        )
        help = say("change the code before accepting the ADR, or let these off with `magi-lint baseline` when you do")
        paths = tuple(dict.fromkeys(it.path for it in failing if it.path))
        yield Fault(verdict.declared.path, check.line, message, help, check.subject, involves=paths)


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


def _violation(project: Project, declared: AdrCheck, violation: Violation) -> Fault:
    check, collection = declared.check, project.derive(AdrCollection)
    path, line = violation.place(declared)
    if project.is_inherited(path):
        # Nothing is reported in inherited files, so what is absent stands in the file that lacks it, or in the config.
        path, line = violation.path or project.config.source or ".", 1
    related: tuple[Related, ...]
    if path != declared.path:
        title = collection.title_of(collection.adrs[declared.adr]) or stem(declared.adr)
        related = (Related(declared.path, check.line, say("decided in: {title}", title=shorten(title))),)
        subject = subject_of(check.kind, violation.value)
    else:
        related = (Related(violation.path, 1, say("this file lacks it")),) if violation.path else ()
        subject = subject_of(check.kind, violation.value, violation.path).strip()
    changed, old_name = _causes(project, declared, violation), project.derive(_baselined_names).get(violation.path)
    return Fault(
        path=path,
        place=violation.span or line,
        message=_message(declared, violation),
        help=check.instead or say("follow the decision; if it no longer holds, supersede {adr}", adr=declared.adr),
        subject=subject,
        related=related,
        involves=(declared.adr, *changed),
        new=bool(changed),
        baseline_path=project.derive(_baselined_names).get(path),
        renamed_in_subject=(old_name, violation.path) if old_name and path != violation.path else None,
    )


def _causes(project: Project, declared: AdrCheck, violation: Violation) -> list[str]:
    """The changed files that may have removed what the check requires."""
    if violation.span or project.change is None:
        return []
    changed = project.change.paths
    if violation.path:
        return [violation.path] if violation.path in changed else []
    check = declared.check
    if check.files:
        glob = check.files[check.values.index(violation.value)]
        return sorted(path for path in changed if covers(glob, path))
    return sorted(filter(Scope(project, declared).applies_to, changed))


def _not_checked(project: Project, results: Results) -> Iterator[NotChecked]:
    unknown = sorted(filter(project.in_scope, {path for it in results.verdicts for path in it.unknown_files}))
    if unknown:
        message = count(
            len(unknown),
            "{n} source file is in a language that a check does not know: {names}",
            "{n} source files are in a language that a check does not know: {names}",
            names=listing(unknown, _NAMES_SHOWN),
        )
        yield NotChecked("unknown-language", len(unknown), message, paths=tuple(unknown))
    if unmatched := [(it.declared, glob) for it in results.verdicts for glob in it.unmatched_globs]:
        message = count(
            len(unmatched),
            "{n} glob of a check matches no file: {names}",
            "{n} globs of checks match no file: {names}",
            names=listing((f"{glob} ({it.path}:{it.check.line})" for it, glob in unmatched), _NAMES_SHOWN),
        )
        yield NotChecked("idle-globs", len(unmatched), message, paths=tuple(it.path for it, _ in unmatched))
    if ambiguous := [
        (it.declared, *other) for it in results.verdicts for other in ambiguous_paths(project, it.declared)
    ]:
        names = (
            say("`{one}` is not `{other}` ({place})", one=one, other=other, place=f"{it.path}:{it.check.line}")
            for it, one, other in ambiguous
        )
        message = count(
            len(ambiguous),
            "{n} path of a check may mean other files than it covers: {names}",
            "{n} paths of checks may mean other files than they cover: {names}",
            names=listing(names, _NAMES_SHOWN),
        )
        yield NotChecked("other-readings", len(ambiguous), message, paths=tuple(it.path for it, _, _ in ambiguous))
    if unread := sorted(filter(project.in_scope, results.unread)):
        message = count(
            len(unread),
            "{n} file in a check's scope could not be read: {names}",
            "{n} files in a check's scope could not be read: {names}",
            names=listing((f"{path} ({results.unread[path].cause})" for path in unread), _NAMES_SHOWN),
        )
        yield NotChecked("unread-sources", len(unread), message, ("enforce/violated",), tuple(unread))


BY_RULE = {"violated": violated, "invalid": invalid, "empty-scope": empty_scope, "would-fail": would_fail}
