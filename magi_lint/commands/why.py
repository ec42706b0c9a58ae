"""`why`: the decisions that bear on files, from their own project and from those around it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from magi_lint.base import language
from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import is_under, leaves_root
from magi_lint.code.references.search import skipped_gaps
from magi_lint.commands.projects import absolute_path, open_project, relative_path, roots_above
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.decisions.entries import all_decisions, unreadable_records
from magi_lint.decisions.ties import STRONGEST_FIRST, DecisionsForFiles, Tie
from magi_lint.decisions.why import Answer, Decision, Reasons, as_decision, decision_changes, ranked
from magi_lint.engine.opening import nested_tree
from magi_lint.engine.options import Options
from magi_lint.repository.root import is_within

_FEW_TIES = 3
#: Each file costs a search, and nobody reads suggestions for more.
_MOST_FILES_FOR_RELATED = 50


def answer_why(options: Options, *, seen_from: str | None = None) -> Answer:
    """`magi-lint why`, for the named paths or the changed files. Given both, the paths filter the change."""
    with open_project(options) as project:
        if project.change is None and not project.named:
            raise UsageError(say("name the files to ask about, or give --staged or --base REF for those of a change"))
        paths = sorted(filter(project.in_scope, project.change.paths)) if project.change else project.named
        return decisions_for(project, paths, options, related=True, changes=True, seen_from=seen_from)


def decisions_for(
    project: Project,
    paths: Sequence[str],
    options: Options | None = None,
    *,
    related: bool = False,
    changes: bool = False,
    seen_from: str | None = None,
) -> Answer:
    """The decisions that bear on each path. Paths are from the root, and a folder gets those of all its files.

    `related` adds decisions that only share words with a file, and `changes` what the change does to decisions.

    Projects above and below are opened with `options`. If there are any, the answer's paths are from the folder
    `seen_from`, since no one root holds them all.
    """
    options = (options or Options())._replace(paths=(), language=language.current())
    root = project.tree.root
    answers = {root: _in_project(project, paths, related=related, changes=changes)}
    for other_root in (*_roots_below(project, paths), *roots_above(project)):
        own = [rebased for path in paths if not leaves_root(rebased := _rebased_path(path, root, other_root))]
        is_inner = is_within(other_root, root)
        try:
            tree = nested_tree(project, _rebased_path(".", other_root, root), options) if is_inner else None
            with open_project(options._replace(root=other_root), tree) as other:
                answers[other_root] = _in_project(other, own, related=related, changes=changes and is_inner)
        except UsageError as error:
            message = say("the project at {root}: {cause}", root=other_root, cause=str(error).rstrip("."))
            answers[other_root] = Answer([], (NotChecked("other-project", 1, message),))
    if len(answers) == 1:
        return answers[root]
    start = os.path.realpath(seen_from or root)
    start = start if any(is_within(start, other_root) for other_root in answers) else root
    return _merged([_rebased(answer, at, start) for at, answer in answers.items()])


def _in_project(project: Project, paths: Sequence[str], *, related: bool, changes: bool) -> Answer:
    files = {path: _files_in(project, path) for path in paths}
    ties = DecisionsForFiles(project, sorted({file for inside in files.values() for file in inside}))
    found = [Reasons(path, ranked(tie for file in inside for tie in ties.of(file))) for path, inside in files.items()]
    gaps = [*skipped_gaps(ties.skipped), *unreadable_records(project)]
    if not project.derive(all_decisions) and not project.records and not project.unreadable:
        gaps.append(NotChecked("no-records", 0, say("the decisions, since no record was found")))
    effects = []
    if changes and (change := project.change):
        try:
            with open_project(Options(language=language.current()), change.before, project.memo) as before:
                effects = decision_changes(project, change, before)
        except UsageError as error:
            message = say("the decisions before the change: {cause}", cause=str(error).rstrip("."))
            gaps.append(NotChecked("earlier-decisions", 1, message))
            effects = decision_changes(project, change, project)
    suggested = _related(project, ties, found) if related and len(found) <= _MOST_FILES_FOR_RELATED else {}
    return Answer(found, tuple(gaps), language.current(), suggested, tuple(effects))


def _files_in(project: Project, path: str) -> list[str]:
    is_folder = path == "." or path in project.tree.folders
    return [file for file in project.tree.files if is_under(file, path)] if is_folder else [path]


def _has_few(decisions: Sequence[Decision]) -> bool:
    return sum(not decision.retired for decision in decisions) < _FEW_TIES


def _related(project: Project, ties: DecisionsForFiles, found: Sequence[Reasons]) -> dict[str, list[Decision]]:
    """For each file that has few decisions, those that a search for its words finds."""
    from magi_lint.decisions.search import related_decisions  # noqa: PLC0415  (no hook loads SQLite)

    lacking = (it for it in found if _has_few(it.decisions) and not ties.is_index(it.path))
    known = {path: {(it.path, it.id) for it in decisions} for path, decisions in lacking}
    texts = dict.fromkeys(known, "") | dict(ties.texts(path for path in known if path != "."))
    related = related_decisions(project, texts, known) if texts else {}
    return {path: [as_decision(Tie(entry, "words")) for entry in entries] for path, entries in related.items()}


def _roots_below(project: Project, paths: Sequence[str]) -> Iterator[str]:
    """The roots of the nested projects that hold one of the paths, the deepest first."""
    for folder in sorted(project.nested_roots, reverse=True):
        if any(is_under(path, folder) for path in paths):
            yield absolute_path(project.tree.root, folder)


def _rebased_path(path: str, root: str, start: str) -> str:
    """A path from `root`, as a path from `start`."""
    return relative_path(os.path.join(root, path), start)


def _rebased(answer: Answer, root: str, start: str) -> Answer:
    """The answer of the project at `root`, with its paths from `start`."""

    rebase = partial(_rebased_path, root=root, start=start)

    def rebased(decisions: Sequence[Decision]) -> list[Decision]:
        return [it._replace(path=rebase(it.path), successors=tuple(map(rebase, it.successors))) for it in decisions]

    return answer._replace(
        paths=[Reasons(rebase(path), rebased(decisions)) for path, decisions in answer.paths],
        related={rebase(path): rebased(decisions) for path, decisions in answer.related.items()},
        changes=tuple(it._replace(path=rebase(it.path), others=tuple(map(rebase, it.others))) for it in answer.changes),
    )


def _merged(answers: Sequence[Answer]) -> Answer:
    """Several projects' answers as one. Among ties of equal strength, the earlier answer's come first."""
    decisions = _without_duplicates([dict(answer.paths) for answer in answers])
    related = _without_duplicates([answer.related for answer in answers])
    for path, found in decisions.items():
        found.sort(key=lambda it: (it.retired, STRONGEST_FIRST.index(it.via)))
        known = {(it.path, it.id) for it in found}
        others = [it for it in related.get(path, ()) if (it.path, it.id) not in known]
        related[path] = others[:_FEW_TIES] if _has_few(found) else []
    gaps = [gap for answer in answers for gap in answer.not_checked]
    has_records = sum(gap.reason == "no-records" for gap in gaps) < len(answers)
    return answers[0]._replace(
        paths=list(map(Reasons._make, decisions.items())),
        not_checked=tuple(dict.fromkeys(gap for gap in gaps if not (has_records and gap.reason == "no-records"))),
        related=related,
        changes=tuple(dict.fromkeys(change for answer in answers for change in answer.changes)),
    )


def _without_duplicates(parts: Sequence[Mapping[str, list[Decision]]]) -> dict[str, list[Decision]]:
    """Joins the lists by path. A folder with no config lies in two projects, and both may give one decision."""
    joined: dict[str, dict[tuple[str, str], Decision]] = {}
    for part in parts:
        for path, decisions in part.items():
            found = joined.setdefault(path, {})
            for decision in decisions:
                found.setdefault((decision.path, decision.id), decision)
    return {path: list(found.values()) for path, found in joined.items()}
