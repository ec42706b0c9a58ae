"""A plan's body is neither XML nor Markdown, so its few tags are found by scanning."""

from collections.abc import Iterator

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.kinds.plans import vocabulary
from magi_lint.markup.text import Stated

_LONGEST_ELEMENT = 50_000
#: How far above its end tag the start of an `<action>` is looked for.
_LONGEST_ACTION = 200

_FENCE = pattern(r"[ \t]*(`{3,}|~{3,})")
_NOT_A_LINE_END = pattern(r"[^\n]")
_CHECKPOINT = pattern(rf"(?i)(?<!`)<task\s[^<>]{{0,200}}?(\btype\s*=\s*[\"']?{vocabulary.CHECKPOINT}[\w:-]*[\"']?)")
_TAGS = {
    tag: (pattern(rf"(?i)<{tag}(?:\s[^<>]{{0,300}})?(?<!/)>"), pattern(rf"(?i)</{tag}\s*>"))
    for tag in (vocabulary.WRITES_TAG, vocabulary.READS_TAG)
}


def live_text(source: list[str], skipped: int = 0) -> str:
    """The text with its first lines, closed code fences and comments blanked. All else keeps its line and column."""
    lines = [""] * skipped + source[skipped:]
    opened: tuple[int, str] | None = None
    for place, line in enumerate(lines):
        if ("```" in line or "~~~" in line) and (fence := _FENCE.match(line)) and "`" not in line[fence.end() :]:
            if opened is None:
                opened = place, fence[1]
            elif fence[1].startswith(opened[1]):
                lines[opened[0] : place] = [""] * (place - opened[0])
                opened = None
        elif (
            opened
            and line.lstrip().startswith("</action>")
            and "<action>" not in "".join(lines[max(opened[0], place - _LONGEST_ACTION) : place])
        ):
            opened = None  # a fence left open ends with its tag
    first, *rest = "\n".join(lines).split("<!--")
    parts = (("<!--" + part).partition("-->") for part in rest)
    return first + "".join(
        _NOT_A_LINE_END.sub(" ", inside + end) + after if end else inside for inside, end, after in parts
    )


def checkpoint_in(body: str) -> Span | None:
    found = _CHECKPOINT.search(body)
    if found is None:
        return None
    start = found.start(1)
    column = start - body.rfind("\n", 0, start) - 1
    return Span(body.count("\n", 0, start) + 1, column, column + len(found[1].partition("\n")[0]))


def lines_within(body: str, tag: str) -> Iterator[Stated]:
    """Each line of each closed element with this tag."""
    start_tag, end_tag = _TAGS[tag]
    openings = list(start_tag.finditer(body))
    stops = [*(opening.start() for opening in openings), len(body)][1:]
    line, line_start, counted = 1, 0, 0
    for opening, stop in zip(openings, stops, strict=True):
        start = opening.end()
        line += body.count("\n", counted, start)
        line_start = max(line_start, body.rfind("\n", counted, start) + 1)
        counted = start
        closing = end_tag.search(body, start, min(stop, start + _LONGEST_ELEMENT))
        if closing and not body.endswith("`", 0, opening.start()):
            for number, text in enumerate(body[start : closing.start()].split("\n"), line):
                column = start - line_start if number == line else 0
                yield Stated.at(text, Span(number, column, column + len(text)))
