"""A linter for decision records: MAGI logs, ADRs, GSD plans and debate records."""

from magi_lint.api import check, run, why
from magi_lint.base.errors import InternalError, UsageError
from magi_lint.base.version import __version__ as __version__
from magi_lint.core.finding import Finding, NotChecked, Related, Report, Summary
from magi_lint.decisions.why import Answer, Decision, Reasons

__all__ = [
    "Answer",
    "Decision",
    "Finding",
    "InternalError",
    "NotChecked",
    "Reasons",
    "Related",
    "Report",
    "Summary",
    "UsageError",
    "check",
    "run",
    "why",
]
