"""The report as JSON: that of schemas/report.schema.json, and GitLab's Code Quality report."""

from collections import Counter

from magi_lint.core.finding import Report
from magi_lint.report.safety import inert, json_text
from magi_lint.report.summary import Style, gaps_json

_FINDING_KEYS = ("rule", "severity", "path", "line", "column", "end_column", "message", "help", "fingerprint", "new")
_TOTAL_KEYS = ("errors", "warnings", "waived", "baselined", "before_since", "history", "older_than_rule")
_LOOSENING_KEYS = ("kind", "path", "line", "message")


def render(report: Report, style: Style) -> str:
    summary = report.summary
    findings = [
        {key: getattr(finding, key) for key in _FINDING_KEYS}
        | {"related": [{"path": other.path, "line": other.line, "message": other.message} for other in finding.related]}
        | {"fixable": bool(finding.fixes)}
        for finding in report.findings
    ]
    by_rule = dict(Counter(finding.rule for finding in report.findings).most_common())
    return json_text(
        {
            "version": 1,
            "findings": findings,
            "loosenings": [{key: getattr(item, key) for key in _LOOSENING_KEYS} for item in report.loosenings],
            "summary": {
                "records": summary.records,
                **summary.counts,
                **{key: getattr(summary, key) for key in _TOTAL_KEYS},
                "not_checked": gaps_json(summary.not_checked),
                "by_rule": by_rule,
            },
        }
    )


def render_gitlab(report: Report, style: Style) -> str:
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
