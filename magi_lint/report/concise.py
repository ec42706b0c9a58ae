"""One line for each finding, as editors and `grep` like it."""

from magi_lint.core.finding import Finding, Report
from magi_lint.report.safety import inert
from magi_lint.report.style import Style
from magi_lint.report.text import closing, paint


def finding_line(finding: Finding, style: Style) -> str:
    label = paint(f"{finding.severity}[{finding.rule}]", finding.severity, style)
    return f"{inert(finding.path)}:{finding.line}:{finding.column}: {label}: {inert(finding.message)}"


def render(report: Report, style: Style) -> str:
    return "".join(
        line + "\n"
        for line in [*(finding_line(finding, style) for finding in report.findings), *closing(report, style)]
    )
