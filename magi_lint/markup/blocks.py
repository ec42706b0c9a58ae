"""The block structure of a Markdown text."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span

_CELL_BORDER = pattern(r"(?<!\\)\|")


class Block(NamedTuple):
    kind: str  # heading, text, table, definition, html, fence or code
    line: int
    #: One entry for each source line from `line` on, less list and quote markers. A heading has its title alone.
    lines: tuple[str, ...]
    #: A heading's level; for any other block, how many lists it stands in.
    level: int = 0
    quoted: bool = False
    starts_item: bool = False
    #: Where each of `lines` starts in its source line.
    columns: tuple[int, ...] = ()

    @property
    def end(self) -> int:
        return self.line + len(self.lines) - 1

    def span(self, line: int, start: int = 0, end: int | None = None) -> Span:
        """Where a slice of this block's text on a source line stands in that line."""
        column = self.columns[line - self.line]
        return Span(line, column + start, column + (len(self.lines[line - self.line]) if end is None else end))


def columns_of(texts: Iterable[str], sources: Iterable[str]) -> tuple[int, ...]:
    """Markers stand before a block's text, so the text is sought from the line's end."""
    return tuple(
        column if (column := source.rfind(text)) >= 0 else max(len(source) - len(text), 0)
        for text, source in zip(texts, sources, strict=False)
    )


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
