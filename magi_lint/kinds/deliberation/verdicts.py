"""The verdict table, and its wording. The rules, `probe record`, `stats` and the docs all take it from here."""

from typing import NamedTuple

from magi_lint.base.language import say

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
    """A row of the verdict table."""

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
    """The first row that matches; None when too little is known to tell."""
    for branch in TABLE:
        if all(wanted is None or wanted == known for wanted, known in zip(branch.when, situation, strict=True)):
            return branch
    return None


def cause_of(branch: Branch) -> str:
    """What leads to a branch, as a noun phrase."""
    return {
        "handle_timeout": say("a timeout"),
        "handle_format_error": say("a format error"),
        "escalate_abort": say("a recommendation to abort"),
        "escalate_critical_max": say("a critical refutation after a re-MAGI"),
        "re_magi": say("a first critical refutation"),
        "annotate_warning": say("a refutation of severity warning"),
        "record_only": say("a refutation of severity info"),
        "proceed_confirmed": say("a confirmation"),
        "proceed_inconclusive": say("an inconclusive verdict"),
    }[branch.action]


def demand(outcome: str) -> str:
    """An outcome as a noun phrase, for "the table calls for ..."."""
    return {
        "finalise": say("finalising"),
        "annotate": say("annotating the conclusion"),
        "record": say("only recording the point"),
        "re-magi": say("a re-MAGI"),
        "escalate": say("escalation to a person"),
    }[outcome]


def outcome_as_verb(outcome: str) -> str:
    """An outcome as a verb phrase, for "the log ..."."""
    return {
        "finalise": say("finalises"),
        "annotate": say("annotates"),
        "record": say("only records it"),
        "re-magi": say("runs a re-MAGI"),
        "escalate": say("escalates"),
    }[outcome]


def next_step(outcome: str) -> str:
    """An outcome as an instruction to the author."""
    return {
        "finalise": say("finalise CASPAR's conclusion"),
        "annotate": say("set gabriel's point beside the conclusion and proceed"),
        "record": say("record gabriel's point and leave the conclusion as it is"),
        "re-magi": say("debate the affected atoms once more under a `re-MAGI` heading, and probe again"),
        "escalate": say("put the conclusion on hold and ask a person"),
    }[outcome]
