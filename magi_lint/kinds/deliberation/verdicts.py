"""The verdict table. The rules, `probe record`, `stats` and the docs all take it from here."""

from typing import NamedTuple

VERDICTS = ("confirmed", "refuted", "inconclusive")
SEVERITIES = ("critical", "warning", "info")
RECOMMENDATIONS = ("proceed", "re-magi", "abort")
OUTCOMES = ("finalise", "annotate", "record", "re-magi", "escalate")
TIMEOUT, FORMAT_ERROR = "timeout", "format_error"


class Situation(NamedTuple):
    """What a branch depends on. In a row of the table, None matches anything."""

    failure: str | None = None
    recommendation: str | None = None
    verdict: str | None = None
    severity: str | None = None
    after_re_magi: bool | None = None


class Branch(NamedTuple):
    when: Situation
    action: str
    outcome: str
    notice: str | None

    @property
    def notice_label(self) -> str:
        return "[NOTE]" if self.notice == "NOTE" else f"[{self.notice} by gabriel]"


#: The first row that matches wins.
TABLE = (
    Branch(Situation(failure=TIMEOUT), "handle_timeout", "finalise", "NOTE"),
    Branch(Situation(failure=FORMAT_ERROR), "handle_format_error", "finalise", "NOTE"),
    Branch(Situation(recommendation="abort"), "escalate_abort", "escalate", "ABORT"),
    Branch(
        Situation(verdict="refuted", severity="critical", after_re_magi=True),
        "escalate_critical_max",
        "escalate",
        "CRITICAL",
    ),
    Branch(Situation(verdict="refuted", severity="critical", after_re_magi=False), "re_magi", "re-magi", "CRITICAL"),
    Branch(Situation(verdict="refuted", severity="warning"), "annotate_warning", "annotate", "WARNING"),
    Branch(Situation(verdict="refuted", severity="info"), "record_only", "record", "INFO"),
    Branch(Situation(verdict="confirmed"), "proceed_confirmed", "finalise", None),
    Branch(Situation(verdict="inconclusive"), "proceed_inconclusive", "finalise", "NOTE"),
)
BY_ACTION = {branch.action: branch for branch in TABLE}


def branch_for(situation: Situation) -> Branch | None:
    """None when too little is known to tell."""
    for branch in TABLE:
        if all(wanted is None or wanted == known for wanted, known in zip(branch.when, situation, strict=True)):
            return branch
    return None
