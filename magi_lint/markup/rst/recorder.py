"""Collects the blocks that docutils meets, with their positions, and reads the content of directives."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.markup.blocks import Block, Comment
from magi_lint.markup.conversion import (
    NOTHING,
    Grid,
    Piece,
    Text,
    block_of,
    converted_pieces,
    csv_row,
    labelled,
    link,
    table_of,
    wrapped,
)
from magi_lint.markup.rst.inline import Inline, document_link, title_and_target

TAB_WIDTH = 8
#: Their text starts on the directive's own line.
_NOTES = {
    *("attention", "caution", "danger", "error", "hint", "important", "note", "tip", "warning", "seealso", "todo"),
    *("deprecated", "versionadded", "versionchanged", "epigraph", "highlights", "pull-quote", "compound", "meta"),
}
#: Their argument is a title.
_TITLED = {"admonition", "topic", "sidebar", "rubric", "dropdown", "card", "tab", "tab-item", "collapse", "table"}
_CONTAINERS = {"container", "only", "class", "rst-class", "hlist", "tabs", "tab-set", "glossary", "ifconfig", "toggle"}
#: Their argument is a file.
_EMBEDDING = {"image", "figure", "include", "literalinclude"}
_OPTION = pattern(r":[\w-]{1,60}:(?= |$)")
_WILDCARD = pattern(r"[*?\[]")


class Draft(NamedTuple):
    """A block whose inline markup waits for the targets and substitutions further down."""

    kind: str
    pieces: list[Piece]
    level: int
    quoted: bool
    starts_item: bool
    is_field: bool = False
    is_converted: bool = False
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
        return piece.with_text(Text(piece.text.string, [columns[origin] for origin in piece.text.origins]))

    def line_ends(self, first: int, texts: Iterable[str]) -> list[Piece]:
        """docutils takes markers and indents off the front, so each text is the end of its line."""
        return [self.piece(line, len(self.lines[line - 1]) - len(text)) for line, text in enumerate(texts, first)]

    def add(self, kind: str, pieces: list[Piece], *, is_converted: bool = False, grid: Grid | None = None) -> None:
        if pieces:
            self.drafts.append(
                Draft(kind, pieces, self.depth, self.quotes > 0, self._starts_item, False, is_converted, grid)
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
        self.add("text", [marker], is_converted=True)
        place = len(self.drafts) - 1
        self.depth += 1
        yield
        self.depth -= 1
        pieces = [marker.with_text(marker.text.cut(0, 0))]
        if body := next(iter(self.drafts[place + 1 :]), None):
            offset = body.pieces[0].line - marker.line
            if body.kind == "text" and offset <= 1 and not (body.starts_item or body.is_field):
                pieces = pieces[:offset] + self.drafts.pop(place + 1).pieces
        pieces[0] = marker.with_text(labelled(marker.text, marker.text.cut(1, -1), pieces[0].text))
        self.drafts[place] = self.drafts[place]._replace(pieces=pieces, is_field=True, is_converted=False)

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
    is_prose = draft.kind in ("text", "heading") and not draft.is_converted
    return block_of(draft.kind, converted_pieces(draft.pieces, inline) if is_prose else draft.pieces)


class Directive(NamedTuple):
    name: str
    #: From what follows the `::` on.
    pieces: list[Piece]
    #: Parses `pieces` from an index on as reST.
    parse: Callable[[int], None]

    @property
    def argument(self) -> Piece:
        return self.pieces[0]

    @property
    def content_start(self) -> int:
        head = list(takewhile(lambda piece: piece.text.string, self.pieces[1:]))
        return 1 + len(head) if head and _OPTION.match(head[0].text.string) else 1

    @property
    def content(self) -> list[Piece]:
        return [piece for piece in self.pieces[self.content_start :] if piece.text.string]

    def option(self, name: str) -> Piece | None:
        marker = f":{name}:"
        for piece in self.pieces[1 : self.content_start]:
            if piece.text.string.startswith(marker):
                return piece.with_text(piece.text.cut(len(marker)).stripped())
        return None


def record_directive(directive: Directive, recorder: Recorder) -> None:
    """Adds the blocks that a directive holds. An unknown directive holds code."""
    name, argument = directive.name, directive.argument
    if name in _NOTES:
        directive.parse(0 if argument.text.string or name == "meta" else directive.content_start)
    elif name in _TITLED or name in _CONTAINERS:
        if name in _TITLED and argument.text.string:
            recorder.add("text", [argument.with_text(wrapped(argument.text, "**", argument.text, "**"))])
        directive.parse(directive.content_start)
    elif name in _EMBEDDING and argument.text.string:
        recorder.add("text", [argument.with_text(link(argument.text, NOTHING, argument.text))], is_converted=True)
        directive.parse(directive.content_start)
    elif name == "toctree":
        _toctree(directive, recorder)
    elif name == "list-table":
        recorder.add_table(_listed_rows(directive, recorder), argument.line, directive.pieces[-1].line)
    elif name == "csv-table":
        lines = filter(None, [directive.option("header"), *directive.content])
        recorder.add_table([csv_row(piece, ",") for piece in lines], argument.line, directive.pieces[-1].line)
    elif directive.option("status"):
        _sphinx_need(directive, recorder)
    else:
        recorder.add("code", directive.pieces)


def _toctree(directive: Directive, recorder: Recorder) -> None:
    for entry in directive.content:
        target = title_and_target(entry.text)[1].string
        if directive.option("glob") and _WILDCARD.search(target):
            recorder.add("pattern", [entry])
        elif target not in ("self", "genindex", "modindex", "search"):
            with recorder.item(entry.line):
                recorder.add("text", [entry.with_text(document_link(entry.text, entry.text))], is_converted=True)


def _sphinx_need(directive: Directive, recorder: Recorder) -> None:
    """As sphinx-needs writes a decision: its options are the fields."""
    for option in directive.pieces[1 : directive.content_start]:
        if found := _OPTION.match(option.text.string):
            marker, value = option.text.cut(0, found.end()), option.text.cut(found.end()).stripped()
            recorder.add("text", [option.with_text(labelled(marker, marker.cut(1, -1), value))])
            recorder.drafts[-1] = recorder.drafts[-1]._replace(is_field=True)
    directive.parse(directive.content_start)


def _listed_rows(directive: Directive, recorder: Recorder) -> Grid:
    """The content is parsed as the list of lists that it is, and taken back out of the recorder."""
    first_item, first_draft = len(recorder.items), len(recorder.drafts)
    directive.parse(directive.content_start)
    items = [item for item in recorder.items[first_item:] if item[0] <= recorder.depth + 2]
    stops = [*(start for _, _, start in items[1:]), len(recorder.drafts)]
    grid: Grid = []
    for (depth, line, start), stop in zip(items, stops, strict=False):
        if depth == recorder.depth + 1:
            grid.append([])
        elif grid:
            drafts = (draft for draft in recorder.drafts[start:stop] if draft.kind == "text")
            pieces = [piece for draft in drafts for piece in draft.pieces]
            grid[-1].append(pieces or [recorder.piece(line, len(recorder.lines[line - 1]))])
    if any(grid):
        del recorder.items[first_item:], recorder.drafts[first_draft:]
    return grid
