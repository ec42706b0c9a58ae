"""GitLab's Code Quality report."""

from magi_lint.core.finding import Report
from magi_lint.report.safety import inert, json_text
from magi_lint.report.summary import Style


def render(report: Report, style: Style) -> str:
    return json_text(
        [
            {
                # GitLab does not show `check_name`.
                "description": f"{finding.rule}: {inert(finding.message)}",
                "check_name": finding.rule,
                "fingerprint": finding.fingerprint,
                "severity": "major" if finding.severity == "error" else "minor",
                "location": {"path": report.prefix + finding.path, "lines": {"begin": finding.line}},
            }
            for finding in report.findings
        ]
    )
