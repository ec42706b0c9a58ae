"""The blocks and comments of a text, the same for every format."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span

_CHECKBOX = pattern(r"\[[ xX]\] ")
_CELL_BORDER = pattern(r"(?<!\\)\|")


class Cell(NamedTuple):
    text: str
    #: Of its first line.
    span: Span


class Block(NamedTuple):
    kind: str  # heading, text, table, definition, html, fence, code or pattern
    line: int
    #: One entry for each source line from `line` on, less list and quote markers. A heading has its title alone.
    #: Links, code spans and labels are spelt as in Markdown, whatever the format.
    lines: tuple[str, ...]
    #: A heading's level; for any other block, how many lists it stands in.
    level: int = 0
    quoted: bool = False
    starts_item: bool = False
    #: Where each of `lines` starts in its source line.
    columns: tuple[int, ...] = ()
    #: Outside Markdown, the source column of each character of `lines`; `~column` for one that was added there.
    origins: tuple[Sequence[int], ...] = ()
    #: Whether it is a reST field, or an AsciiDoc attribute or labelled item. It then reads `**Label:** value`.
    is_field: bool = False
    #: Outside Markdown, a table's rows, since one may take many lines.
    grid: tuple[tuple[Cell, ...], ...] = ()

    @property
    def end(self) -> int:
        return self.line + len(self.lines) - 1

    def span(self, line: int, start: int = 0, end: int | None = None) -> Span:
        """Where a slice of this block's text on a source line stands in that line."""
        place = line - self.line
        column = self.columns[place]
        if self.origins:
            return span_of(line, self.origins[place], start, end) or Span(line, column, column)
        return Span(line, column + start, column + (len(self.lines[place]) if end is None else end))

    def written(self, line: int, start: int, end: int) -> str:
        """A slice of the text, less what was added to the source's."""
        text = self.lines[line - self.line][start:end]
        if not self.origins:
            return text
        origins = self.origins[line - self.line][start:end]
        return "".join(character for character, origin in zip(text, origins, strict=True) if origin >= 0)


def checkboxes(blocks: Iterable[Block]) -> list[Block]:
    """The list items that open with `[ ]` or `[x]`."""
    return [block for block in blocks if block.starts_item and _CHECKBOX.match(block.lines[0])]


def span_of(line: int, origins: Sequence[int], start: int = 0, end: int | None = None) -> Span | None:
    if own := [origin for origin in origins[start:end] if origin >= 0]:
        return Span(line, min(own), max(own) + 1)
    if not origins:
        return None
    column = max(origins[start], ~origins[start]) if start < len(origins) else max(origins) + 1
    return Span(line, column, column)


def cells(row: str) -> list[str]:
    """A table row split as GitHub splits it: at every pipe with no backslash, even in a code span."""
    row = row.strip()
    parts = [part.replace("\\|", "|") for part in _CELL_BORDER.split(row)] if "\\|" in row else row.split("|")
    return [part.strip() for part in parts[not parts[0] : len(parts) - (len(parts) > 1 and not parts[-1])]]


def cell_slices(row: str) -> list[tuple[int, int]]:
    """Where each of `cells(row)` starts and ends. An empty cell has the blanks between its pipes."""
    borders = [-1, *(found.start() for found in _CELL_BORDER.finditer(row)), len(row)]
    slices = []
    for left, right in pairwise(borders):
        text = row[left + 1 : right]
        if text.strip():
            slices.append((right - len(text.lstrip()), left + 1 + len(text.rstrip())))
        elif left >= 0 and right < len(row):
            slices.append((left + 1, right))
    return slices


class Comment(NamedTuple):
    line: int
    end: int
    text: str
    #: Whether it shares its last line with other text.
    inline: bool
    closed: bool
