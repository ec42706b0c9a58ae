"""Appending to the metrics file, and `probe backfill`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from magi_lint.base import limits, validation
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.base.storage import Memo
from magi_lint.commands.text import with_lines_appended
from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import Case, JudgedProbe, ledger
from magi_lint.kinds.deliberation.metrics import SCHEMA, Line, as_line, summary_of
from magi_lint.kinds.deliberation.read.metrics import read_metrics
from magi_lint.repository.transaction import FileChange, project_lock
from magi_lint.repository.tree import Tree, Version
from magi_lint.repository.writing import inside


def refusal(reason: str) -> UsageError:
    return UsageError(reason + "\n" + say("Nothing was written."))


def cannot_read(path: str, cause: str, line: int = 1) -> UsageError:
    return refusal(say("{path}:{line} cannot be read: {cause}", path=path, line=line, cause=cause))


def load_metrics(tree: Tree, path: str, memo: Memo) -> tuple[bytes | None, list[Line]]:
    """The file's bytes, if there is one, and its lines."""
    inside(tree.root, path)
    try:
        content = tree.read(path, limits.METRICS_BYTES) if tree.has(path) else None
        return content, read_metrics(Version.of(content), memo).lines if content else []
    except Unreadable as problem:
        raise cannot_read(path, problem.cause, problem.line) from None


def new_entry(timestamp: str, session_id: str, anchor: str, **values: Any) -> dict[str, Any]:
    """The object of a new metrics line."""
    head = {"schema_version": 1, "timestamp": timestamp, "session_id": session_id, "mode": "aot"}
    return head | values | {"anchor": anchor}


def appended(content: bytes, entries: Sequence[dict[str, Any]]) -> bytes:
    """The file's whole new content, in its own encoding and line ends."""
    encoding = decode(content).encoding
    return with_lines_appended(content, (as_line(entry, encoding) for entry in entries))


class Backfill(NamedTuple):
    entries: list[dict[str, Any]]
    #: A message for each probe or file that got no line.
    left: list[str]
    notices: list[str]


def backfill(project: Project, *, dry_run: bool) -> Backfill:
    """Append a line for each probe that has none, from what its log states and nothing else."""
    metrics, result = project.derive(ledger), Backfill([], [], [])
    if unread := project.unreadable.get(metrics.path):
        raise cannot_read(metrics.path, unread.cause, unread.line)
    in_scope = {record.path for record in project.records_in_scope()}
    for case in (case for case in metrics.cases if case.path in in_scope):
        for judged in (judged for judged in case.probes if judged.line is None):
            entry = _entry(case, judged, project.records[case.path].date)
            if isinstance(entry, str):
                result.left.append(_skipped(f"{case.path}:{judged.probe.line}", entry))
            else:
                result.entries.append(entry)
    result.left.extend(_skipped(path, reading.cause) for path, reading in project.unread_in_scope().items())
    if result.entries and not dry_run:
        with project_lock(project.tree.root) as lock:
            result.notices.extend(lock.notices)
            content, lines = load_metrics(project.tree, metrics.path, project.memo)
            if lines != metrics.lines:
                raise refusal(say("{path} changed meanwhile; run the command again.", path=metrics.path))
            lock.commit([FileChange(metrics.path, content, appended(content or b"", result.entries))])
    return result


def _skipped(place: str, reason: str) -> str:
    return say("{place}: not backfilled: {reason}", place=place, reason=reason)


def _entry(case: Case, judged: JudgedProbe, date: str | None) -> dict[str, Any] | str:
    """The probe's line, or the reason why it can have none."""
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
        mode="lightweight" if case.is_lightweight else "aot",
        gate_decision="run",
        invoked=True,
        gabriel_output=None if judged.probe.failure else summary_of(judged.output),
        resolved_action=judged.branch.action,
        retry_count=judged.round,
        backfilled=True,
    )
    return "; ".join(fault.message for fault in validation.faults(SCHEMA, entry)) or entry
