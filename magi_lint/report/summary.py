"""The closing summary: what was checked, what was found, and what was not checked and why."""

from collections.abc import Iterator

from magi_lint.base.language import count, say
from magi_lint.catalogue import KINDS
from magi_lint.core.finding import Report


def summary_lines(report: Report) -> Iterator[str]:
    summary, comma = report.summary, say(", ")
    checked = [
        kind.phrase(key, number)
        for kind in KINDS
        for key, number in (
            (kind.name, summary.records[kind.name]),
            *((key, summary.counts[key]) for key in kind.counts),
        )
    ]
    yield say("Checked {things}.", things=comma.join(checked))
    for gap in summary.not_checked:
        yield say("Not checked: {what}.", what=gap.message)
    let_off = [
        phrase
        for number, phrase in (
            (summary.waived, say("{n} waived", n=summary.waived)),
            (summary.baselined, say("{n} baselined", n=summary.baselined)),
            (summary.before_since, say("{n} before `since`", n=summary.before_since)),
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
    if summary.older_than_rule:
        yield count(
            summary.older_than_rule,
            "{n} of them is in a record older than its rule; `magi-lint init` offers `since` dates for that.",
            "{n} of them are in records older than their rule; `magi-lint init` offers `since` dates for those.",
        )
    if fixable := sum(bool(finding.fixes) for finding in report.findings):
        yield say("`magi-lint check --fix` can mend {n} of them.", n=fixable)


def has_news(report: Report) -> bool:
    """Whether a hook should speak. What the user switched off or let off is no news."""
    return bool(report.findings or any(gap.rules for gap in report.summary.not_checked))
