"""`list` and `search`."""

from collections.abc import Collection, Iterable, Iterator

from magi_lint.base import language
from magi_lint.base.errors import UsageError
from magi_lint.base.folding import fold
from magi_lint.base.language import count, listing, say
from magi_lint.commands.projects import open_project, require_records
from magi_lint.commands.why import roots_above
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.decisions.entries import (
    DECISION_KINDS,
    STATUSES,
    Listing,
    all_decisions,
    listed_decisions,
    unreadable_records,
)
from magi_lint.decisions.search import SearchAnswer, search_decisions
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.lifecycle import proposal_ages


def list_decisions(
    options: Options,
    statuses: Collection[str] = (),
    kinds: Collection[str] = (),
    tags: Collection[str] = (),
    attention: bool = False,
) -> Listing:
    """The decisions that pass every filter given. A filter with several values passes any of them."""
    with open_project(options) as project:
        own_words = (it.status_word for it in project.derive(all_decisions) if it.status == "other")
        _require_known("--status", statuses, dict.fromkeys((*STATUSES, *own_words)))
        _require_known("--kind", kinds, DECISION_KINDS)
        gaps = (*_gaps(project), *(_unknown_ages(project) if attention else ()))
        rows = [
            row
            for row in project.derive(listed_decisions)
            if project.in_scope(row.path)
            and (not statuses or _has_any((row.status or "none", row.status_word), statuses))
            and (not kinds or _has_any([row.kind], kinds))
            and (not tags or _has_any(row.tags, tags))
            and (row.attention or not attention)
        ]
        return Listing(rows, gaps, language.current())


def search(options: Options, query: str, limit: int = 10, kinds: Collection[str] = ()) -> SearchAnswer:
    with open_project(options) as project:
        _require_known("--kind", kinds, DECISION_KINDS)
        if limit < 1:
            raise UsageError(say("--limit must be at least 1"))
        gaps = tuple(_gaps(project))
        return SearchAnswer(*search_decisions(project, query, list(map(fold, kinds)), limit), gaps, language.current())


def _has_any(values: Iterable[str], wanted: Iterable[str]) -> bool:
    return not set(map(fold, values)).isdisjoint(map(fold, wanted))


def _require_known(option: str, given: Collection[str], known: Collection[str]) -> None:
    if unknown := [value for value in given if not _has_any(known, [value])]:
        message = say("{option} {value} is none of {known}", option=option, value=unknown[0], known=", ".join(known))
        raise UsageError(message)


def _gaps(project: Project) -> Iterator[NotChecked]:
    """What may hide a decision. A project with no record at all is a wrong run, as it is for `check`."""
    if not project.derive(all_decisions):
        require_records(project)
    yield from unreadable_records(project)
    if nested := project.nested_roots:
        message = count(
            len(nested),
            "{n} folder is a project of its own; name it with --root: {names}",
            "{n} folders are projects of their own; name one with --root: {names}",
            names=listing(nested),
        )
        yield NotChecked("nested-project", len(nested), message, paths=nested)
    for root in roots_above(project):
        yield NotChecked("outer-project", 1, say("the project above, at {root}; name it with --root", root=root))


def _unknown_ages(project: Project) -> Iterator[NotChecked]:
    if unknown := sum(days is None for days in project.derive(proposal_ages).values()):
        message = count(
            unknown,
            "the age of {n} proposal is not known: that needs a git repository with a commit",
            "the ages of {n} proposals are not known: that needs a git repository with a commit",
        )
        yield NotChecked("no-history", unknown, message)
