"""Findings for a terminal: with the source line and a caret, one line each, or counted by rule."""

from collections import Counter
from collections.abc import Iterable, Iterator

import click

from magi_lint.base.language import say
from magi_lint.core.finding import Finding, Report
from magi_lint.report.safety import inert
from magi_lint.report.summary import Style, missing_inputs, old_warnings_line, summary_lines, unreported_loosenings

_COLOURS = {"error": "red", "warning": "yellow", "frame": "blue", "bold": None}
#: How many cells of a source line are shown before, in and after the underlined part.
_BEFORE, _MARKED, _AFTER = 40, 80, 50
_MOST_RELATED = 10


def width(text: str) -> int:
    """In terminal cells."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # noqa: PLC0415  (for the first wide text that is shown)

    return max(wcswidth(text), 0)


def paint(text: str, role: str, style: Style) -> str:
    return click.style(text, fg=_COLOURS[role], bold=True) if style.colour else text


def clip(text: str, cells: int) -> str:
    used = 0
    for place, character in enumerate(text):
        if (used := used + width(character)) > cells:
            return text[:place] + "..."
    return text


def _excerpt(finding: Finding) -> tuple[str, int, int]:
    """The source line cut to fit a screen, and the caret's offset and length."""
    start, stop = finding.column - 1, finding.end_column - 1
    before = clip(finding.source[:start][::-1], _BEFORE)[::-1]
    marked = clip(finding.source[start:stop], _MARKED)
    after = clip(finding.source[stop:], _AFTER) if len(marked) == stop - start else ""
    # The `|` stands for the margin: `inert` would otherwise take the source for the start of a line.
    offset = width(inert("|" + before)) - 1
    return inert("|" + before + marked + after)[1:], offset, max(width(inert("|" + before + marked)) - 1 - offset, 1)


def _label(finding: Finding, style: Style) -> str:
    return paint(f"{finding.severity}[{finding.rule}]", finding.severity, style)


def finding_lines(finding: Finding, style: Style) -> Iterator[str]:
    quoted = [
        other for other in finding.related if other.path == finding.path and other.source and other.line != finding.line
    ]
    margin = " " * len(str(max([finding.line, *(other.line for other in quoted)])))
    bar = paint(f"{margin} |", "frame", style)

    def numbered(line: int) -> str:
        return paint(f"{line:>{len(margin)}} |", "frame", style)

    yield _label(finding, style) + paint(f": {inert(finding.message)}", "bold", style)
    yield f"{margin}{paint('-->', 'frame', style)} {inert(finding.path)}:{finding.line}:{finding.column}"
    shown = {
        other.line: [
            f"{numbered(other.line)} {inert(clip(other.source, _MARKED))}",
            f"{bar} {paint('- ' + inert(other.message), 'frame', style)}",
        ]
        for other in quoted
    }
    if finding.source.strip():
        source, offset, length = _excerpt(finding)
        shown[finding.line] = [
            f"{numbered(finding.line)} {source}",
            f"{bar} {' ' * offset}{paint('^' * length, finding.severity, style)}",
        ]
    if shown:
        yield bar
        yield from (text for line in sorted(shown) for text in shown[line])
    listed = [other for other in finding.related if other not in quoted]
    for other in listed[:_MOST_RELATED]:
        yield f"{margin} = {say('see')}: {inert(other.path)}:{other.line}: {inert(other.message)}"
    if len(listed) > _MOST_RELATED:
        yield f"{margin} = {say('see')}: {say('{n} more places in `--format json`', n=len(listed) - _MOST_RELATED)}"
    yield f"{margin} = {paint(say('help'), 'bold', style)}: {inert(finding.help)}"
    yield ""


def _with_summary(body: Iterable[str], report: Report, style: Style) -> str:
    lines = list(body)
    if style.shows_loosening and (loosenings := unreported_loosenings(report)):
        lines.append(paint(say("This change loosens the guard:"), "warning", style))
        lines += [inert(f"  {item.path}:{item.line}: {item.message}") for item in loosenings]
    is_silent = style.quiet and not (report.findings or missing_inputs(report))
    lines += map(inert, old_warnings_line(report) if is_silent else summary_lines(report))
    return "".join(line + "\n" for line in lines)


def render(report: Report, style: Style) -> str:
    return _with_summary((line for it in report.findings for line in finding_lines(it, style)), report, style)


def _one_line(finding: Finding, style: Style) -> str:
    return f"{inert(finding.path)}:{finding.line}:{finding.column}: {_label(finding, style)}: {inert(finding.message)}"


def render_concise(report: Report, style: Style) -> str:
    return _with_summary((_one_line(finding, style) for finding in report.findings), report, style)


def statistics_rows(report: Report, style: Style) -> list[str]:
    """The number of findings for each rule, the most frequent first."""
    counts = Counter((finding.rule, finding.severity) for finding in report.findings)
    digits = len(str(len(report.findings)))
    return [
        f"{number:>{digits}}  {paint(f'{severity:<7}', severity, style)}  {rule}"
        for (rule, severity), number in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    ]


def render_statistics(report: Report, style: Style) -> str:
    return _with_summary(statistics_rows(report, style), report, style)
