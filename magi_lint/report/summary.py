"""The closing summary of a check, and the style that its formats share."""

from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.language import count, say
from magi_lint.catalogue import KINDS
from magi_lint.core.finding import Loosening, Report
from magi_lint.engine.not_checked import OLD_WARNINGS


class Style(NamedTuple):
    colour: bool = False
    #: Say nothing when there is nothing to say.
    quiet: bool = False
    #: List how the change loosens the guard: for a commit or a review, and not while the author is at work.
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
    for gap in summary.not_checked:
        if not gap.routine and gap.reason != OLD_WARNINGS:
            yield say("Not checked: {what}.", what=gap.message)
    let_off = [
        phrase
        for number, phrase in (
            (summary.waived, say("{n} waived", n=summary.waived)),
            (summary.baselined, say("{n} baselined", n=summary.baselined)),
            (summary.before_since, say("{n} before `since`", n=summary.before_since)),
            (summary.history, say("{n} as history (`magi-lint check --all` shows it)", n=summary.history)),
        )
        if number
    ]
    if let_off:
        yield say("Let off: {things}.", things=comma.join(let_off))
    errors, warnings = (
        count(summary.errors, "{n} error", "{n} errors"),
        count(summary.warnings, "{n} warning", "{n} warnings"),
    )
    yield say("Found {errors} and {warnings}.", errors=errors, warnings=warnings)
    if fixable := sum(bool(finding.fixes) for finding in report.findings):
        yield say("`magi-lint check --fix` can mend {n} of them.", n=fixable)
    yield from old_warnings_line(report)


def old_warnings_line(report: Report) -> list[str]:
    return [say("{sentence}.", sentence=it.message) for it in report.summary.not_checked if it.reason == OLD_WARNINGS]


def unreported_loosenings(report: Report) -> list[Loosening]:
    """Those that are not among the findings already."""
    return [item for item in report.loosenings if "/" not in item.kind]


def has_news(report: Report) -> bool:
    """Whether a hook should print its summary: there is a finding, or a rule lacked its input."""
    return bool(report.findings or any(gap.rules and not gap.routine for gap in report.summary.not_checked))
