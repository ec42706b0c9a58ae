"""SARIF 2.1.0, as GitHub's code scanning wants it."""

from typing import Any
from urllib.parse import quote

from magi_lint.base.version import __version__
from magi_lint.catalogue import RULES
from magi_lint.core.finding import Finding, Report
from magi_lint.core.rule import Rule
from magi_lint.report.manual import manual_of
from magi_lint.report.safety import inert, json_text
from magi_lint.report.summary import Style

_MOST_RESULTS = 25_000
_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]", "\\": "\\\\"})


def _message(text: str) -> dict[str, str]:
    """Braces are placeholders in SARIF, and square brackets make links."""
    return {"text": inert(text).translate(_ESCAPES)}


def _location(path: str, line: int, column: int = 1, end_column: int = 2) -> dict[str, Any]:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(path, errors="surrogateescape")},
            "region": {"startLine": line, "startColumn": column, "endLine": line, "endColumn": end_column},
        }
    }


def _rule(rule: Rule) -> dict[str, Any]:
    manual = manual_of(rule)
    return {
        "id": rule.name,
        "shortDescription": {"text": manual.summary or rule.name},
        "fullDescription": {"text": f"{manual.summary} {manual.why}"[:1024]},
        "help": {"text": f"{manual.why} Run `magi-lint explain {rule.name}` for an example."},
        "defaultConfiguration": {"level": "error" if rule.default == "error" else "warning"},
    }


def _result(finding: Finding, index: int, prefix: str) -> dict[str, Any]:
    return {
        "ruleId": finding.rule,
        "ruleIndex": index,
        "level": finding.severity,
        "message": _message(f"{finding.message}. {finding.help}"),
        "locations": [_location(prefix + finding.path, finding.line, finding.column, finding.end_column)],
        "relatedLocations": [
            {"id": number, "message": _message(other.message), **_location(prefix + other.path, other.line)}
            for number, other in enumerate(finding.related, 1)
        ],
        # `primaryLocationLineHash` is left to the uploader, which warns of any value but its own.
        "partialFingerprints": {"magiLint/v1": finding.fingerprint},
    }


def render(report: Report, style: Style) -> str:
    index = {name: place for place, name in enumerate(RULES)}
    notes = [gap.message for gap in report.summary.not_checked if not gap.routine]
    findings = report.findings
    if len(findings) > _MOST_RESULTS:
        notes.append(f"{len(findings) - _MOST_RESULTS} findings are left out: code scanning takes {_MOST_RESULTS}")
        findings = sorted(findings, key=lambda finding: finding.severity)[:_MOST_RESULTS]
    run = {
        "tool": {"driver": {"name": "magi-lint", "version": __version__, "rules": list(map(_rule, RULES.values()))}},
        "columnKind": "unicodeCodePoints",
        "invocations": [
            {
                "executionSuccessful": True,
                "toolExecutionNotifications": [{"level": "warning", "message": _message(note)} for note in notes],
            }
        ],
        "results": [_result(finding, index[finding.rule], report.prefix) for finding in findings],
    }
    return json_text({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
