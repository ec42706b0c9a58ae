"""Metrics lines that lead nowhere."""

from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import ledger
from magi_lint.kinds.deliberation.metrics import Line

#: As it is shown, and as a baseline has it.
LONGEST_ANCHOR = 200


def unanchored(project: Project) -> dict[str, list[Line]]:
    """Lines whose anchor names no file, and no log that was deleted on purpose."""
    gone = project.config.deleted_logs
    return {
        path: lines
        for path, lines in project.derive(ledger).elsewhere.items()
        if not project.tree.exists(path) and not any(path == log or path.endswith("/" + log) for log in gone)
    }
