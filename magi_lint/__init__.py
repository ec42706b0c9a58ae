"""A linter for decision records: MAGI logs, ADRs, GSD plans and debate records."""

from magi_lint.api import check, run
from magi_lint.engine.finding import Finding, NotChecked, Related, Report, Summary
from magi_lint.errors import InternalError, UsageError

__version__ = "0.1.0"
__all__ = ["Finding", "InternalError", "NotChecked", "Related", "Report", "Summary", "UsageError", "check", "run"]
