"""`stats` and `audit`."""

from datetime import date

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.commands.projects import require_records
from magi_lint.core.project import Project
from magi_lint.decisions.entries import all_decisions
from magi_lint.decisions.statistics import AdrCounts, Statistics, adr_counts, statistics
from magi_lint.decisions.writes import Audit, compare, declares_writes
from magi_lint.repository.git import GitError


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
