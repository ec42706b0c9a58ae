"""The block structure of a Markdown text."""

from typing import NamedTuple

from magi_lint.pattern import pattern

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

    @property
    def end(self) -> int:
        return self.line + len(self.lines) - 1


def cells(row: str) -> list[str]:
    """A table row split as GitHub splits it: at every pipe with no backslash, even in a code span."""
    row = row.strip()
    parts = [part.replace("\\|", "|") for part in _CELL_BORDER.split(row)] if "\\|" in row else row.split("|")
    return [part.strip() for part in parts[not parts[0] : len(parts) - (len(parts) > 1 and not parts[-1])]]
