"""GitHub Actions: annotations, and the job summary."""

from magi_lint.base.language import say, shorten, use_language
from magi_lint.core.finding import Finding, Report
from magi_lint.decisions.why import Answer
from magi_lint.report.safety import inert, markdown_text
from magi_lint.report.summary import Style, missing_inputs, summary_lines, unreported_loosenings
from magi_lint.report.why import as_markdown

#: GitHub drops a larger summary whole.
SUMMARY_BYTES = 1024 * 1024
_CLOSING_BYTES = 300
_MESSAGE_CHARACTERS = 4000
_LOOSENING_CHARACTERS = 500
_MOST_LOOSENINGS = 50


def _escape_data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _escape_property(text: str) -> str:
    return _escape_data(inert(text)).replace(":", "%3A").replace(",", "%2C")


def _annotation(finding: Finding, prefix: str) -> str:
    path = prefix + finding.path
    where = f"file={_escape_property(path)},line={finding.line},endLine={finding.line}"
    where += f",col={finding.column},endColumn={finding.end_column}"
    # A step shows ten annotations of a kind; the rest are read in the log, which shows the message alone.
    message = f"{inert(path)}:{finding.line}: [{finding.rule}] {inert(finding.message)}"
    text = shorten(f"{message}\n{say('help')}: {inert(finding.help)}", _MESSAGE_CHARACTERS)
    return f"::{finding.severity} {where},title={_escape_property(finding.rule)}::{_escape_data(text)}"


def _new_first(findings: list[Finding]) -> list[Finding]:
    """GitHub shows only the first ten annotations of a severity."""
    return sorted(findings, key=lambda finding: not finding.new)


def render(report: Report, style: Style) -> str:
    lines = [f"::warning title=magi-lint::{_escape_data(inert(gap.message))}" for gap in missing_inputs(report)]
    for item in unreported_loosenings(report) if style.shows_loosening else ():
        where = f"file={_escape_property(report.prefix + item.path)},line={item.line}"
        message = f"{report.prefix}{item.path}:{item.line}: {item.message}"
        title = _escape_property(say("Loosens the guard"))
        lines.append(f"::warning {where},title={title}::{_escape_data(inert(message))}")
    lines += [_annotation(finding, report.prefix) for finding in _new_first(report.findings)]
    return "".join(line + "\n" for line in (*lines, *map(inert, summary_lines(report))))


def _loosening_section(report: Report) -> str:
    items = [
        markdown_text(shorten(f"{report.prefix}{item.path}:{item.line}: {item.message}", _LOOSENING_CHARACTERS))
        for item in report.loosenings[:_MOST_LOOSENINGS]
    ]
    if rest := len(report.loosenings) - len(items):
        items.append(say("{n} more are in the log.", n=rest))
    return f"\n### {say('Loosens the guard')}\n\n" + "".join(f"- {item}\n" for item in items) if items else ""


def job_summary(report: Report, room: int = SUMMARY_BYTES, decisions: Answer | None = None) -> bytes:
    """The findings, then the decisions that the change touches, which get at most a quarter of the room."""
    with use_language(report.language):
        tail = as_markdown(decisions, room // 4).encode(errors="backslashreplace") if decisions else b""
        head = "## magi-lint\n\n" + "".join(f"- {markdown_text(line)}\n" for line in summary_lines(report))
        head += _loosening_section(report)
        if report.findings:
            head += f"\n### {say('Findings')}\n" * bool(report.loosenings)
            head += f"\n| {say('Severity')} | {say('Rule')} | {say('Where')} | {say('Finding')} |\n|---|---|---|---|\n"
        parts = [head.encode()]
        room -= len(parts[0]) + len(tail) + _CLOSING_BYTES
        for shown, finding in enumerate(sorted(_new_first(report.findings), key=lambda it: it.severity)):
            where = markdown_text(f"{report.prefix}{finding.path}:{finding.line}")
            row = f"| {finding.severity} | `{finding.rule}` | {where} | {markdown_text(finding.message)} |\n".encode()
            if (room := room - len(row)) < 0:
                parts.append(f"\n{say('{n} more findings are in the log.', n=len(report.findings) - shown)}\n".encode())
                break
            parts.append(row)
        return b"".join(parts) + b"\n" + tail
