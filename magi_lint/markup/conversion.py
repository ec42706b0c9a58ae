"""Text from another format, converted to inline Markdown, with the source column of each character."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.base.span import Span
from magi_lint.markup.blocks import Block, Cell, span_of

#: Each character's column is kept, which costs far more than the character.
CHARACTERS = 1_000_000
INLINE_MARKS = 50_000
#: A named value that is longer stays a name, so that no small file expands to a huge one.
LONGEST_SUBSTITUTION = 100
#: Only text in another format, unless it plainly names a document.
NO_LINK = r"(?P<no_link>\]\((?![^\s()]{1,300}\.(?:md|rst|adoc)\b))"


class Text(NamedTuple):
    """Characters and where each came from, as in `Block.origins`. Lines may be joined in it by newlines."""

    string: str
    origins: Sequence[int]

    def cut(self, start: int, end: int | None = None) -> "Text":
        return Text(self.string[start:end], self.origins[start:end])

    def stripped(self) -> "Text":
        return self.cut(len(self.string) - len(self.string.lstrip()), len(self.string.rstrip()))

    def column(self, index: int) -> int:
        origin = self.origins[index] if self.origins else 0
        return max(origin, ~origin)

    def in_place_of(self, string: str, index: int) -> "Text":
        """New text in place of the character at an index."""
        return Text(string, [self.column(index)] * len(string))

    def added(self, string: str, index: int) -> "Text":
        """New text, beside the character at an index, that the source does not have."""
        return Text(string, [~self.column(index)] * len(string))

    def replaced_by(self, string: str) -> "Text":
        return joined([self.in_place_of(string[:1], 0), self.in_place_of(string[1:], -1)])

    def split_lines(self) -> list["Text"]:
        parts, start = [], 0
        for string in self.string.split("\n"):
            parts.append(self.cut(start, start + len(string)))
            start += len(string) + 1
        return parts


NOTHING = Text("", ())
_BREAK = Text("\n", (-1,))


def joined(parts: Iterable[Text], between: Text = NOTHING) -> Text:
    spaced = [piece for part in parts for piece in (between, part)][1:]
    if len(spaced) == 1:
        return spaced[0]
    return Text("".join(part.string for part in spaced), [origin for part in spaced for origin in part.origins])


class InlineConverter:
    """One file's inline markup. A format gives its `syntax`, and the Markdown for each match."""

    syntax: re.Pattern[str]
    _matches = 0

    def convert(self, found: re.Match[str], text: Text) -> Text | None:
        """With no more newlines than the match has. None leaves it as it is."""
        raise NotImplementedError

    def __call__(self, text: Text) -> Text:
        parts, position = [], 0
        for found in self.syntax.finditer(text.string):
            self._matches += 1
            if self._matches > INLINE_MARKS:
                limits.enforce(self._matches, INLINE_MARKS, say("links and other inline marks"))
            new = _not_a_link(text.cut(*found.span())) if found.lastgroup == "no_link" else self.convert(found, text)
            if new is not None:
                parts += [text.cut(position, found.start()), new]
                parts += [_BREAK] * (found[0].count("\n") - new.string.count("\n"))
                position = found.end()
        return joined([*parts, text.cut(position)])


def _not_a_link(brackets: Text) -> Text:
    return joined([brackets.cut(0, 1), brackets.added(" ", 1), brackets.cut(1)])


def enforce_size(lines: list[str]) -> None:
    limits.enforce(sum(map(len, lines)), CHARACTERS, say("characters of reStructuredText or AsciiDoc"))


def wrapped(whole: Text, opener: str, content: Text, closer: str) -> Text:
    """The marks stand for the two ends of `whole`."""
    return joined([whole.in_place_of(opener, 0), content, whole.in_place_of(closer, -1)])


def code_span(whole: Text, content: Text) -> Text:
    """Readers go line by line, so a wrapped span is closed on each."""
    marks = "``" if "`" in content.string else "`"
    if "\n" not in content.string:
        return wrapped(whole, marks, content, marks)
    return joined(
        (wrapped(line, marks, line, marks) if line.string else line for line in content.split_lines()), _BREAK
    )


def link(whole: Text, label: Text, destination: Text) -> Text:
    opener, closer = ("](<", ">)") if " " in destination.string else ("](", ")")
    return wrapped(whole, "[", joined([label, destination.added(opener, 0), destination]), closer)


def labelled(marker: Text, label: Text, value: Text) -> Text:
    return joined([wrapped(marker, "**", label, ":**"), marker.added(" " if value.string else "", -1), value])


class Piece(NamedTuple):
    """A source line, or a part of one."""

    line: int
    column: int
    text: Text

    @classmethod
    def of(cls, line: int, source: str, start: int = 0, end: int | None = None) -> "Piece":
        text = Text(source, range(len(source))).cut(start, end).stripped()
        return cls(line, text.column(0) if text.string else start, text)

    def with_text(self, text: Text) -> "Piece":
        return Piece(self.line, text.column(0) if text.string else self.column, text)


def converted_pieces(pieces: Sequence[Piece], converter: InlineConverter) -> list[Piece]:
    """Together, since a link or a code span may be wrapped."""
    lines = converter(joined((piece.text for piece in pieces), _BREAK)).split_lines()
    return [piece.with_text(text) for piece, text in zip(pieces, lines, strict=True)]


def block_of(kind: str, pieces: Sequence[Piece]) -> Block:
    """The pieces are on consecutive lines."""
    return Block(
        kind,
        pieces[0].line,
        tuple(piece.text.string for piece in pieces),
        columns=tuple(piece.column for piece in pieces),
        origins=tuple(piece.text.origins for piece in pieces),
    )


#: Rows of cells, each of one piece or more.
Grid = list[list[list[Piece]]]


def table_of(grid: Grid, first: int, last: int, converter: InlineConverter) -> Block:
    on_line: defaultdict[int, list[Text]] = defaultdict(list)
    rows = []
    for row in grid:
        limits.enforce(len(row), limits.TABLE_COLUMNS, say("columns in a table"), first)
        cells = []
        for cell in row:
            pieces = [piece for piece in converted_pieces(cell, converter) if piece.text.string]
            for piece in pieces:
                on_line[piece.line].append(piece.text)
            line, column, text = (pieces or cell)[0]
            span = span_of(line, text.origins) or Span(line, column, column)
            cells.append(Cell(" ".join(piece.text.string for piece in pieces), span))
        rows.append(tuple(cells))
    lines = (
        Piece(line, 0, NOTHING).with_text(
            joined(texts, texts[0].added(" | ", -1)) if (texts := on_line[line]) else NOTHING
        )
        for line in range(first, last + 1)
    )
    return block_of("table", list(lines))._replace(grid=tuple(rows))


def csv_row(piece: Piece, separator: str) -> list[list[Piece]]:
    """A line of CSV as a row. The `csv` module gives no positions."""
    row, start, is_quoted = [], 0, False
    for place, character in enumerate(piece.text.string + separator):
        is_quoted ^= character == '"'
        if character == separator and (not is_quoted or place == len(piece.text.string)):
            text = piece.text.cut(start, place).stripped()
            row.append([piece.with_text(text.cut(1, -1) if text.string[:1] == text.string[-1:] == '"' else text)])
            start = place + 1
    return row
