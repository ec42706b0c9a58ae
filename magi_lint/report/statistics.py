"""How many findings each rule has."""

from collections import Counter

from magi_lint.core.finding import Report, Severity
from magi_lint.report.style import Style
from magi_lint.report.text import closing, paint


def counts_by_rule(report: Report) -> list[tuple[tuple[str, Severity], int]]:
    """The most frequent first."""
    counts = Counter((finding.rule, finding.severity) for finding in report.findings)
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def rows(report: Report, style: Style) -> list[str]:
    width = len(str(len(report.findings)))
    return [
        f"{number:>{width}}  {paint(f'{severity:<7}', severity, style)}  {rule}"
        for (rule, severity), number in counts_by_rule(report)
    ]


def render(report: Report, style: Style) -> str:
    return "".join(line + "\n" for line in (*rows(report, style), *closing(report, style)))
