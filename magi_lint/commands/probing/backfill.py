"""Lines for probes that are in logs already, from what the logs state and nothing else."""

from typing import Any, NamedTuple

from magi_lint.base.language import say
from magi_lint.commands.probing.metrics_file import (
    appended,
    cannot_read,
    flaws,
    held_metrics,
    new_entry,
    refusal,
    summary_of,
)
from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import Case, Judged, ledger
from magi_lint.repository.transaction import FileChange, project_lock


class Backfill(NamedTuple):
    entries: list[dict[str, Any]]
    #: The probes that were left, each with the reason.
    left: list[str]
    notices: list[str]


def backfill(project: Project, *, dry_run: bool) -> Backfill:
    """A dry run takes no lock."""
    book, result = project.derive(ledger), Backfill([], [], [])
    if unread := project.unreadable.get(book.path):
        raise cannot_read(book.path, unread.cause, unread.line)
    asked = {record.path for record in project.asked_about()}
    for case in (case for case in book.cases if case.path in asked):
        for judged in (judged for judged in case.probes if judged.line is None):
            entry = _entry(case, judged, project.records[case.path].date)
            if isinstance(entry, str):
                result.left.append(_left(f"{case.path}:{judged.probe.line}", entry))
            else:
                result.entries.append(entry)
    result.left.extend(_left(path, reading.cause) for path, reading in project.unread_in_scope().items())
    if result.entries and not dry_run:
        with project_lock(project.tree.root) as lock:
            result.notices.extend(lock.notices)
            content, lines = held_metrics(project.tree, book.path, project.memo)
            if lines != book.lines:
                raise refusal(say("{path} changed meanwhile; run the command again.", path=book.path))
            lock.commit([FileChange(book.path, content, appended(content or b"", result.entries))])
    return result


def _left(place: str, reason: str) -> str:
    return say("{place}: not backfilled: {reason}", place=place, reason=reason)


def _entry(case: Case, judged: Judged, date: str | None) -> dict[str, Any] | str:
    if judged.branch is None:
        return say("its verdict and severity cannot be read")
    if judged.took_wrong_branch:
        return say("the log took another branch than the table's, so no `resolved_action` would be true")
    if date is None:
        return say("the record has no date")
    entry = new_entry(
        date,
        "backfill",
        case.path,
        gate_decision="run",
        invoked=True,
        gabriel_output=None if judged.probe.failure else summary_of(judged.output),
        resolved_action=judged.branch.action,
        retry_count=judged.round,
        backfilled=True,
    )
    entry["mode"] = "lightweight" if case.is_lightweight else "aot"
    return flaws(entry) or entry
