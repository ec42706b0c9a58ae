"""Lines for probes that are in logs already, from what the logs state and nothing else."""

from typing import Any, NamedTuple

from magi_lint.base import limits
from magi_lint.base.errors import UsageError
from magi_lint.commands.probing.metrics_file import flaws, locked, new_entry
from magi_lint.commands.probing.recording import summary_of
from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import Case, Judged, ledger
from magi_lint.repository.writing import current_content


class Backfill(NamedTuple):
    entries: list[dict[str, Any]]
    #: The probes that were left, each with the reason.
    left: list[str]


def backfill(project: Project, *, dry_run: bool) -> Backfill:
    root, path = project.tree.root, project.config.metrics_path
    before = current_content(root, path, limits.METRICS_BYTES)
    book, result = project.derive(ledger), Backfill([], [])
    if book.state == "unreadable":
        raise UsageError(f"{path} cannot be read: {project.unreadable[path].cause}. Nothing was written.")
    asked = {record.path for record in project.asked_about()}
    for case in (case for case in book.cases if case.path in asked):
        for judged in (judged for judged in case.probes if judged.line is None):
            entry = _entry(case, judged, project.records[case.path].date)
            if isinstance(entry, str):
                result.left.append(f"{case.path}:{judged.probe.line}: not backfilled: {entry}")
            else:
                result.entries.append(entry)
    result.left.extend(
        f"{unread}: not backfilled: {reading.cause}" for unread, reading in project.unread_in_scope().items()
    )
    if result.entries and not dry_run:
        with locked(root, path) as metrics:
            if metrics.content != before:
                raise UsageError(f"{path} changed meanwhile; run the command again. Nothing was written.")
            metrics.append(result.entries)
    return result


def _entry(case: Case, judged: Judged, date: str | None) -> dict[str, Any] | str:
    if judged.branch is None:
        return "its verdict and severity cannot be read"
    if judged.took_wrong_branch:
        return "the log took another branch than the table's, so no `resolved_action` would be true"
    if date is None:
        return "the record has no date"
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
