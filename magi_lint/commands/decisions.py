"""The commands that read the decisions and change nothing: `list`, `search`, `stats` and `audit`."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date

from magi_lint.base import language
from magi_lint.base.errors import UsageError
from magi_lint.base.folding import fold
from magi_lint.base.language import count, listing, say
from magi_lint.commands.projects import open_project, require_records, roots_above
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
from magi_lint.decisions.statistics import AdrCounts, Statistics, adr_counts, statistics
from magi_lint.decisions.writes import Audit, compare, declares_writes
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.lifecycle import proposal_ages
from magi_lint.repository.git import GitError


def list_decisions(
    options: Options,
    statuses: Collection[str] = (),
    kinds: Collection[str] = (),
    tags: Collection[str] = (),
    attention: bool = False,
) -> Listing:
    """The decisions that pass every filter given. A filter with several values passes any of them."""
    with open_project(options) as project:
        own_words = (it.status_word for it in project.derive(all_decisions) if it.status_word)
        _require_known("--status", statuses, dict.fromkeys((*STATUSES, *map(str.lower, own_words))))
        _require_known("--kind", kinds, DECISION_KINDS)
        gaps = (*_not_checked(project), *(_unknown_ages(project) if attention else ()))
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
        gaps = tuple(_not_checked(project))
        return SearchAnswer(*search_decisions(project, query, list(map(fold, kinds)), limit), gaps, language.current())


def stats(project: Project, since: date | None, until: date | None) -> tuple[AdrCounts, Statistics]:
    if since and until and since > until:
        raise UsageError(say("--since is after --until."))
    found = statistics(project, *(day.isoformat() if day else None for day in (since, until)))
    if found.metrics_state == "absent" and not project.derive(all_decisions):
        require_records(project)
    return adr_counts(project), found


def audit(project: Project, path: str, revisions: str) -> Audit:
    if path in project.unreadable:
        raise UsageError(say("{path} cannot be read: {cause}", path=path, cause=project.unreadable[path].cause))
    if (record := project.records.get(path)) is None:
        raise UsageError(say("{path} is no record; give a MAGI log or a plan", path=path))
    if project.tree.git is None:
        raise UsageError(say("audit needs git, and {root} is in no git repository", root=project.tree.root))
    if not declares_writes(record):
        raise UsageError(
            say("{path} declares no writes: it is no plan, and has no atom table with a write column", path=path)
        )
    try:
        commits, files = project.tree.git.changed_by(revisions)
    except GitError as error:
        message = say("--commits {range} is no range in this clone; give one such as main..HEAD.", range=revisions)
        raise UsageError(f"{message} {error}") from None
    if not commits:
        raise UsageError(say("--commits {range} holds no commit", range=revisions))
    return compare(project, record, revisions, commits, files)


def _has_any(values: Iterable[str], wanted: Iterable[str]) -> bool:
    return not set(map(fold, values)).isdisjoint(map(fold, wanted))


def _require_known(option: str, given: Collection[str], known: Collection[str]) -> None:
    if unknown := [value for value in given if not _has_any(known, [value])]:
        message = say("{option} {value} is none of {known}", option=option, value=unknown[0], known=", ".join(known))
        raise UsageError(message)


def _not_checked(project: Project) -> Iterator[NotChecked]:
    """What was not read, and may hold more decisions. Raises, as `check` does, if there is no record at all."""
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
