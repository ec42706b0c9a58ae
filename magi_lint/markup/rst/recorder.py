"""What docutils meets as it parses, kept with positions, and then made into blocks."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from magi_lint.markup.blocks import Block
from magi_lint.markup.comments import Comment
from magi_lint.markup.respelling import Grid, Piece, Text, block_of, labelled, respelt_pieces, table_of
from magi_lint.markup.rst.inline import Inline

TAB_WIDTH = 8


class Draft(NamedTuple):
    """A block whose inline markup waits for the targets and substitutions further down."""

    kind: str
    pieces: list[Piece]
    level: int
    quoted: bool
    starts_item: bool
    is_field: bool = False
    is_spelt: bool = False
    grid: Grid | None = None


class Recorder:
    def __init__(self, sources: list[str]) -> None:
        self._sources = sources
        #: As docutils wants them.
        self.lines = [line.expandtabs(TAB_WIDTH).rstrip() for line in sources]
        self.drafts: list[Draft] = []
        self.comments: list[Comment] = []
        self.targets: set[str] = set()
        self.substitutions: dict[str, str] = {}
        self.title_styles: list[object] = []
        #: For each list item: how many lists it stands in, its line, and how many drafts precede it.
        self.items: list[tuple[int, int, int]] = []
        self.depth = 0
        self.quotes = 0
        self.nesting = 0
        self.cells = 0
        self._starts_item = False

    def piece(self, line: int, start: int = 0, end: int | None = None) -> Piece:
        """A slice of one of `lines`, placed in the source."""
        source = self._sources[line - 1]
        piece = Piece.of(line, self.lines[line - 1], start, end)
        if "\t" not in source:
            return piece
        columns: list[int] = []
        for column, character in enumerate(source):
            columns += [column] * (TAB_WIDTH - len(columns) % TAB_WIDTH if character == "\t" else 1)
        return piece.saying(Text(piece.text.string, [columns[origin] for origin in piece.text.origins]))

    def ending(self, first: int, texts: Iterable[str]) -> list[Piece]:
        """docutils takes markers and indents off the front, so each text is the end of its line."""
        return [self.piece(line, len(self.lines[line - 1]) - len(text)) for line, text in enumerate(texts, first)]

    def add(self, kind: str, pieces: list[Piece], *, is_spelt: bool = False, grid: Grid | None = None) -> None:
        if pieces:
            self.drafts.append(
                Draft(kind, pieces, self.depth, self.quotes > 0, self._starts_item, False, is_spelt, grid)
            )
            self._starts_item = False

    def add_table(self, grid: Grid, first: int, last: int) -> None:
        if rows := [row for row in grid if row]:
            self.add("table", [self.piece(first), self.piece(last)], grid=rows)

    @contextmanager
    def item(self, line: int) -> Iterator[None]:
        self.depth += 1
        self._starts_item = True
        self.items.append((self.depth, line, len(self.drafts)))
        yield
        self.depth -= 1
        self._starts_item = False

    @contextmanager
    def field(self, marker: Piece) -> Iterator[None]:
        """The body's first paragraph joins the label if it follows at once. The rest stand one level in."""
        self.add("text", [marker], is_spelt=True)
        place = len(self.drafts) - 1
        self.depth += 1
        yield
        self.depth -= 1
        pieces = [marker.saying(marker.text.cut(0, 0))]
        if body := next(iter(self.drafts[place + 1 :]), None):
            offset = body.pieces[0].line - marker.line
            if body.kind == "text" and offset <= 1 and not (body.starts_item or body.is_field):
                pieces = pieces[:offset] + self.drafts.pop(place + 1).pieces
        pieces[0] = marker.saying(labelled(marker.text, marker.text.cut(1, -1), pieces[0].text))
        self.drafts[place] = self.drafts[place]._replace(pieces=pieces, is_field=True, is_spelt=False)

    def blocks(self) -> list[Block]:
        inline = Inline(self.targets, self.substitutions)
        return [
            _block(draft, inline)._replace(
                level=draft.level, quoted=draft.quoted, starts_item=draft.starts_item, is_field=draft.is_field
            )
            for draft in self.drafts
        ]


def _block(draft: Draft, inline: Inline) -> Block:
    if draft.grid:
        return table_of(draft.grid, draft.pieces[0].line, draft.pieces[-1].line, inline)
    is_prose = draft.kind in ("text", "heading") and not draft.is_spelt
    return block_of(draft.kind, respelt_pieces(draft.pieces, inline) if is_prose else draft.pieces)
