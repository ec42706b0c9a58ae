"""Some text of a record, with the way back to its source."""

from typing import NamedTuple

from magi_lint.base.span import Span
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document, Row, Section
from magi_lint.markup.text import Stated

#: A paragraph is read this far. The cut keeps a giant one cheap.
_LONGEST = 20_000


class Passage(NamedTuple):
    #: Inline Markdown, its lines joined by line feeds.
    text: str
    line: int
    #: The block that it is cut from, and where on its first line it starts.
    block: Block | None = None
    offset: int = 0
    #: For a cell or a front-matter value, all of it.
    whole: Span | None = None
    #: For a value in a table's column, the cells of its row.
    row: tuple["Passage", ...] = ()

    @classmethod
    def of(cls, block: Block, first: int = 0, stop: int | None = None) -> "Passage":
        """A slice of a block's lines."""
        return cls("\n".join(block.lines[first:stop])[:_LONGEST], block.line + first, block)

    @classmethod
    def stated(cls, stated: Stated) -> "Passage":
        return cls(stated.text[:_LONGEST], stated.line, whole=stated.span)

    @classmethod
    def heading(cls, document: Document, section: Section) -> "Passage":
        return cls.of(document.between(section.line, section.line)[0])

    @classmethod
    def cells(cls, row: Row) -> list["Passage"]:
        return [cls.stated(Stated.at(cell, span)) for cell, span in zip(row.cells, row.spans, strict=False)]

    @property
    def is_cut(self) -> bool:
        return len(self.text) >= _LONGEST

    def span(self, start: int = 0, end: int | None = None) -> Span | None:
        """Of a slice of the text, as far as the end of the slice's first line."""
        end = start + len(self.text[start:end].partition("\n")[0])
        if self.block is None:
            is_verbatim = self.whole and self.whole.end - self.whole.start == len(self.text)
            return self.whole.part(start, end) if self.whole and is_verbatim else self.whole
        shift = -1 - line_end if (line_end := self.text.rfind("\n", 0, start)) >= 0 else self.offset
        return self.block.span(self.line + self.text.count("\n", 0, start), start + shift, end + shift)

    def at(self, text: str, start: int = 0, end: int | None = None) -> Stated:
        """`text`, as stated by a slice."""
        span = self.span(start, end)
        return Stated(text, span.line if span else self.line, span)

    def cut(self, start: int, end: int | None = None) -> "Passage":
        """A slice, less the blanks around it."""
        text = self.text[start:end]
        start += len(text) - len(text.lstrip(" \t\u3000\xa0"))
        text = text.lstrip(" \t\u3000\xa0").rstrip()
        if self.block is None:
            return Passage(text, self.line, whole=self.span(start, start + len(text)))
        line_end = self.text.rfind("\n", 0, start)
        offset = start - line_end - 1 if line_end >= 0 else self.offset + start
        return Passage(text, self.line + self.text.count("\n", 0, start), self.block, offset)

    def lines(self) -> list["Passage"]:
        """One passage for each source line."""
        if self.block is None:
            return [self]
        first, *rest = self.text.split("\n")
        below = (Passage(text, line, self.block) for line, text in enumerate(rest, self.line + 1))
        return [self._replace(text=first), *below]
