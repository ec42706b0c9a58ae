"""The verdict table in words."""

from magi_lint.base.language import say
from magi_lint.kinds.deliberation.verdicts import Branch


def cause_of(branch: Branch) -> str:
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
    return {
        "finalise": say("finalising"),
        "annotate": say("annotating the conclusion"),
        "record": say("only recording the point"),
        "re-magi": say("a re-MAGI"),
        "escalate": say("escalation to a person"),
    }[outcome]


def deed(outcome: str) -> str:
    return {
        "finalise": say("finalises"),
        "annotate": say("annotates"),
        "record": say("only records it"),
        "re-magi": say("runs a re-MAGI"),
        "escalate": say("escalates"),
    }[outcome]


def next_step(outcome: str) -> str:
    return {
        "finalise": say("finalise CASPAR's conclusion"),
        "annotate": say("set gabriel's point beside the conclusion and proceed"),
        "record": say("record gabriel's point and leave the conclusion as it is"),
        "re-magi": say("debate the affected atoms once more under a `re-MAGI` heading, and probe again"),
        "escalate": say("put the conclusion on hold and ask a person"),
    }[outcome]
