"""A linter for decision records: MAGI logs, ADRs, GSD plans and debate records."""

from importlib import import_module
from typing import TYPE_CHECKING

from magi_lint.base.version import __version__ as __version__

if TYPE_CHECKING:
    from magi_lint.api import check, list_decisions, run, search, why
    from magi_lint.base.errors import InternalError, UsageError
    from magi_lint.core.finding import Finding, NotChecked, Related, Report, Summary
    from magi_lint.decisions.entries import ListedDecision, Listing
    from magi_lint.decisions.search import SearchAnswer, SearchResult
    from magi_lint.decisions.why import Answer, Decision, Reasons

__all__ = [
    "Answer",
    "Decision",
    "Finding",
    "InternalError",
    "ListedDecision",
    "Listing",
    "NotChecked",
    "Reasons",
    "Related",
    "Report",
    "SearchAnswer",
    "SearchResult",
    "Summary",
    "UsageError",
    "check",
    "list_decisions",
    "run",
    "search",
    "why",
]
_API_MODULES = ("api", "base.errors", "core.finding", "decisions.entries", "decisions.search", "decisions.why")


def __getattr__(name: str) -> object:
    """Import a name of the API on first use, so that the command line does not pay for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{module}") for module in _API_MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
