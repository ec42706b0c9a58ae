"""A log as one run of lines, so that a label reads the same in a paragraph, a list, a table and JSON."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Section, prose, rows
from magi_lint.markup.text import Stated, plain, split_label, undecorated, without_remarks

_STRUCK = pattern(r"~~.{1,2000}?~~|<(s|del|strike)>.{0,2000}?</\1>")
_STATEMENT_END = pattern(r"[。;:—()]|\.(?: |$)| [-/] ")
_QUOTES = str.maketrans("", "", '「」"[]【】')
_MOST_LINES_BELOW = 50
_LONGEST_LABEL = 40
#: What may follow the mark of an answer that is put off, as in あとで記入する.
_LONGEST_PUT_OFF = 4
BRACKETS_AND_DASHES = "()[]<>{}【】「」-—–―ー−‐_。 "


class TextLine(NamedTuple):
    #: Without emphasis or struck-through text. A table's cell is `label: value`.
    text: str
    lowered: str
    #: With its Markdown.
    source: str
    #: In lower case, without remarks. Empty if the line has none.
    label: str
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
    def value(self) -> str:
        """What follows the label, or the whole line if it has none."""
        return split_label(self.text)[1] if self.label else self.text

    def states(self, text: str) -> Stated:
        return Stated.at(text, self.span)

    def span_of(self, word: str) -> Span | None:
        """Where the source line has this word, spelt the same."""
        start = self.block.lines[self.line - self.block.line].find(word) if self.block.columns else -1
        return self.block.span(self.line, start, start + len(word)) if start >= 0 else None


def unstruck(text: str) -> str:
    return _STRUCK.sub(" ", text) if "~~" in text or "</" in text else text


def is_template(text: str) -> bool:
    """Whether a lower-case plain value is one of the templates' bracketed prompts."""
    is_bracketed = text[:1] == "[" and text[-1:] == "]" and "]" not in text[:-1]
    return is_bracketed and bool(words.TEMPLATE_TEXT.search(text[1:-1]))


def is_unwritten(text: str) -> bool:
    """Whether a lower-case plain value is blank, a prompt, or an answer that is put off."""
    bare = undecorated(text).strip(BRACKETS_AND_DASHES)
    return (not bare and "∅" not in text) or is_template(text) or bool(words.PUT_OFF.match(bare))


def says_nothing(text: str) -> bool:
    """As `is_unwritten`, for a sentence: it may begin as an answer that is put off does, and still say something."""
    bare = undecorated(without_remarks(text)).partition(":")[0].rstrip("。. ")
    return is_template(text) or (is_unwritten(text) and len(words.PUT_OFF.sub("", bare, count=1)) <= _LONGEST_PUT_OFF)


def statements(text: str) -> list[str]:
    """A lower-case plain text's sentences, remarks and subtitles."""
    return [part.strip() for part in _STATEMENT_END.split(text.translate(_QUOTES)) if part.strip()]


def opening(text: str) -> list[str]:
    """Where a mark may stand in a value: its first statement and, if that is a bare "none", the next."""
    first = statements(without_remarks(text))[:1]
    return first if first and not words.NOTHING.fullmatch(first[0]) else statements(text)[:2]


def marks_conclusion_on_hold(text: str) -> bool:
    """Whether any statement is the protocol's own: "the conclusion is on hold"."""
    marks = map(words.ON_HOLD.fullmatch, statements(without_remarks(text)))
    return any(mark and mark["conclusion"] for mark in marks)


def lines_of(sections: list[Section]) -> list[TextLine]:
    lines = []
    for section in sections:
        heading = [Block("heading", section.line, (section.title,))] if section.level else []
        for block in heading + section.blocks:
            for source, span in _texts(block):
                if text := plain(source := unstruck(source)):
                    if block.kind == "heading" and section.key and source == section.title:
                        text = text[-len(section.key) :]  # without its number
                    # Offsets into one must hold for the other, and İ grows when it is lowered.
                    lowered = text.lower() if len(text.lower()) == len(text) else text
                    label = split_label(lowered)[0] if ":" in text else ""
                    label = label if len(label) <= _LONGEST_LABEL and "。" not in label else ""
                    lines.append(TextLine(text, lowered, source, label, span, block, section))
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


def index_of(lines: Sequence[TextLine], number: int) -> int:
    """The index of the first line with this number or a higher one."""
    return bisect_left(lines, number, key=lambda line: line.line)


def between(lines: Sequence[TextLine], first: int, stop: int) -> Sequence[TextLine]:
    return lines[index_of(lines, first) : index_of(lines, stop)]


def body_of(lines: Sequence[TextLine], index: int) -> Iterator[TextLine]:
    """The text of a heading's whole section, or the continuation of any other line."""
    if not (first := lines[index]).is_heading:
        return continuation(lines, index)
    section = map(lines.__getitem__, range(index + 1, index_of(lines, first.section.end + 1)))
    return (line for line in section if not line.is_heading)


def continuation(lines: Sequence[TextLine], index: int) -> Iterator[TextLine]:
    """A line's wrapped rest and the items nested under it; after a heading or a bare label, the next block."""
    first = lines[index]
    is_open = (first.is_heading or first.text.endswith(":")) and not first.block.level
    for line in lines[index + 1 : index + _MOST_LINES_BELOW] if first.block.kind != "table" else ():
        is_nested = line.block.level > first.block.level and (line.block.kind == "text" or line.is_code)
        if line.is_heading or not (
            line.block is first.block or is_nested or (is_open and line.block is lines[index + 1].block)
        ):
            return
        yield line


def value_at(lines: Sequence[TextLine], index: int) -> str:
    """The value of a line's label, which may stand on the next line."""
    return lines[index].value or next((undecorated(line.text) for line in continuation(lines, index)), "")
