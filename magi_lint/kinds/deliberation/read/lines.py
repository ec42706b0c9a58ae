"""A deliberation as one run of lines, so that a label reads the same in prose, a list, a table and JSON."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Section, prose, rows
from magi_lint.markup.text import Stated, plain, split_label, undecorated

_STRUCK = pattern(r"~~.{1,2000}?~~|<(s|del|strike)>.{0,2000}?</\1>")
_MOST_LINES_BELOW = 50
LONGEST_LABEL = 40


class Said(NamedTuple):
    #: Plain, less what is struck through. A table's cell is `label: value`.
    text: str
    lowered: str
    span: Span
    block: Block
    section: Section

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def is_heading(self) -> bool:
        return self.block.kind == "heading"

    @property
    def is_code(self) -> bool:
        return self.block.kind in ("fence", "code")

    @property
    def labelled(self) -> tuple[str, str]:
        return split_label(self.lowered)

    def states(self, text: str) -> Stated:
        return Stated.at(text, self.span)


def unstruck(text: str) -> str:
    return _STRUCK.sub(" ", text) if "~~" in text or "</" in text else text


def is_template(text: str) -> bool:
    """Whether a lower-case plain value is one of the protocol's bracketed prompts."""
    return (
        text[:1] == "[" and text[-1:] == "]" and "]" not in text[:-1] and bool(words.TEMPLATE_TEXT.search(text[1:-1]))
    )


def is_unwritten(text: str) -> bool:
    """Whether a lower-case plain value is blank, a prompt, or an answer that is put off."""
    bare = undecorated(text).strip("()[]<>{}【】「」-—–―ー−‐_。 ")
    return (not bare and "∅" not in text) or is_template(text) or bool(words.PUT_OFF.match(bare))


def says_nothing(text: str) -> bool:
    """Whether a lower-case plain line is unwritten, but for the name of its speaker."""
    label, value = split_label(text)
    return is_unwritten(value if words.VOICE.search(label) else text)


def lines_of(sections: list[Section]) -> list[Said]:
    lines = []
    for section in sections:
        blocks = [Block("heading", section.line, (section.title,))] if section.level else []
        for block in blocks + section.blocks:
            for source, span in _texts(block):
                if text := plain(unstruck(source)):
                    lowered = text.lower()
                    lines.append(Said(text, lowered if len(lowered) == len(text) else text, span, block, section))
    return lines


def _texts(block: Block) -> Iterator[tuple[str, Span]]:
    if not block.columns:
        yield block.lines[0], Span(block.line, 0, 0)
    elif block.kind == "table":
        yield from _cells(block)
    else:
        yield from ((line.text, line.span()) for line in prose([block], (block.kind,)))


def _cells(table: Block) -> Iterator[tuple[str, Span]]:
    """Labels may run down the first column or along the header, so a cell is given with each."""
    header, *body = rows(table)
    # A table that sets rounds side by side has the newest last.
    column = -1 if len(header.cells) > 2 and words.ORDINAL.search(header.cells[-1].lower()) else 1
    for row in (header, *body):
        span = table.span(row.line)
        if len(row.cells) > 1:
            yield f"{row.cells[0]}: {row.cells[column]}", span
        if row is not header:
            yield from ((f"{name}: {cell}", span) for name, cell in zip(header.cells, row.cells, strict=False))


def place_of(lines: Sequence[Said], line: int) -> int:
    return bisect_left(lines, line, key=lambda said: said.line)


def first_that(lines: Iterable[Said], fits: Callable[[str], object]) -> Stated | None:
    return next((said.states(said.text) for said in lines if fits(said.lowered)), None)


def under(lines: Sequence[Said], place: int) -> Iterator[Said]:
    """The text of a heading's whole section, or what is below any other line."""
    if not (first := lines[place]).is_heading:
        return below(lines, place)
    return (said for said in lines[place + 1 : place_of(lines, first.section.end + 1)] if not said.is_heading)


def below(lines: Sequence[Said], place: int) -> Iterator[Said]:
    """What belongs to a line: its wrapped rest and the items nested under it, or a heading's first block."""
    first = lines[place]
    for said in lines[place + 1 : place + _MOST_LINES_BELOW] if first.block.kind != "table" else ():
        is_nested = said.block.level > first.block.level and said.block.kind == "text"
        follows_label = (first.is_heading or first.text.endswith(":")) and said.block is lines[place + 1].block
        if said.is_heading or not (said.block is first.block or is_nested or (follows_label and not first.block.level)):
            return
        yield said


def value_at(lines: Sequence[Said], place: int) -> str:
    """The value of a line's label, which may stand on the next line."""
    following = next((undecorated(said.text) for said in below(lines, place)), "")
    return split_label(lines[place].text)[1] or following


def span_within(said: Said, word: str) -> Span | None:
    """Where the source has a word as it is."""
    start = said.block.lines[said.line - said.block.line].find(word) if said.block.columns else -1
    return said.block.span(said.line, start, start + len(word)) if start >= 0 else None
