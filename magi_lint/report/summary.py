"""The closing summary of a check, and the style that its formats share."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from magi_lint.base.language import count, say
from magi_lint.catalogue import KINDS
from magi_lint.core.finding import Loosening, NotChecked, Report
from magi_lint.engine.not_checked import OLD_WARNINGS


class Style(NamedTuple):
    colour: bool = False
    #: Print no summary unless there is a finding, or a rule lacked its input.
    quiet: bool = False
    #: List how the change weakens the checks: for a commit or a review, and not while the author is at work.
    shows_loosening: bool = False


def summary_lines(report: Report) -> Iterator[str]:
    summary, comma = report.summary, say(", ")
    checked = [
        kind.phrase(key, number)
        for kind in KINDS
        for key, number in (
            (kind.name, summary.records[kind.name]),
            *((key, summary.counts[key]) for key in kind.counts),
        )
        if summary.records[kind.name] or (number and not report.checked_citations)
    ]
    others = say("the named files") if report.checked_citations else say("no records")
    yield say("Checked {things}.", things=comma.join(checked) or others)
    yield from gap_lines(gap for gap in summary.not_checked if not gap.routine and gap.reason != OLD_WARNINGS)
    suppressed = [
        phrase
        for number, phrase in (
            (summary.waived, say("{n} waived", n=summary.waived)),
            (summary.baselined, say("{n} baselined", n=summary.baselined)),
            (summary.before_since, say("{n} before `since`", n=summary.before_since)),
            (summary.history, say("{n} as history (`magi-lint check --all` shows it)", n=summary.history)),
        )
        if number
    ]
    if suppressed:
        yield say("Let off: {things}.", things=comma.join(suppressed))
    errors = count(summary.errors, "{n} error", "{n} errors")
    warnings = count(summary.warnings, "{n} warning", "{n} warnings")
    yield say("Found {errors} and {warnings}.", errors=errors, warnings=warnings)
    if fixable := sum(bool(finding.fixes) for finding in report.findings):
        yield say("`magi-lint check --fix` can mend {n} of them.", n=fixable)
    yield from old_warnings_line(report)


def gap_lines(gaps: Iterable[NotChecked]) -> Iterator[str]:
    return (say("Not checked: {what}.", what=gap.message) for gap in gaps)


def gaps_json(gaps: Iterable[NotChecked]) -> list[dict[str, object]]:
    return [{"reason": gap.reason, "count": gap.count, "message": gap.message} for gap in gaps]


def old_warnings_line(report: Report) -> list[str]:
    return [say("{sentence}.", sentence=it.message) for it in report.summary.not_checked if it.reason == OLD_WARNINGS]


def unreported_loosenings(report: Report) -> list[Loosening]:
    """Those that are not among the findings already, whose `kind` is a rule's name."""
    return [item for item in report.loosenings if "/" not in item.kind]


def missing_inputs(report: Report) -> list[NotChecked]:
    """The gaps in which a rule lacked its input. Even a quiet run reports these."""
    return [gap for gap in report.summary.not_checked if gap.rules and not gap.routine]
