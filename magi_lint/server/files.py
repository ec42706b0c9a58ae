"""Converts paths to URIs, and columns to the client's own units, and back."""

from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from magi_lint.base.decoding import split_lines
from magi_lint.base.span import LINE_END, Span
from magi_lint.commands.projects import with_real_folder

_BOM = "\ufeff"


def file_at(uri: str) -> str | None:
    """A URI's path. None for what is on no disk, such as an unnamed buffer or one side of a diff."""
    path = to_fs_path(uri)
    return with_real_folder(path) if path and "\0" not in path else None


def is_same_uri(one: str, other: str) -> bool:
    """Clients spell one URI in several ways: `%e5` or `%E5`, `c%3A` or `C:`."""
    return to_fs_path(one) == to_fs_path(other)


class ClientFiles:
    """How the client names each open file, and counts its columns."""

    def __init__(self, codec: PositionCodec) -> None:
        self._codec = codec
        self._uris: dict[str, str] = {}
        #: The files whose text the client sent with its byte-order mark, which no reader counts as a column.
        self._with_bom: set[str] = set()

    def open(self, file: str, uri: str, text: str) -> str:
        """Remembers an open file's URI, and returns its text without a byte-order mark."""
        self._uris[file] = uri
        if text.startswith(_BOM):
            self._with_bom.add(file)
        else:
            self._with_bom.discard(file)
        return text.removeprefix(_BOM)

    def close(self, file: str) -> None:
        self._uris.pop(file, None)
        self._with_bom.discard(file)

    def uri(self, file: str) -> str:
        """As the client spells it, if the file is open."""
        return self._uris.get(file) or Path(file).as_uri()

    def _bom_before(self, file: str, line: int) -> str:
        return _BOM if line == 1 and file in self._with_bom else ""

    def range(self, file: str, span: Span, source: str) -> types.Range:
        """`source` is the text of the span's line."""
        bom = self._bom_before(file, span.line)
        start, end = (
            types.Position(max(span.line - 1, 0), self._codec.client_num_units(bom + source[:column]))
            for column in (span.start, span.end)
        )
        return types.Range(start, end)

    def end_of(self, file: str, text: str) -> types.Position:
        """The position just past this first part of a file."""
        lines = split_lines(text)
        return self.range(file, Span(len(lines), 0, LINE_END), lines[-1]).end

    def line_start(self, file: str, line: int) -> types.Location:
        return types.Location(self.uri(file), self.range(file, Span(line, 0, 0), ""))

    def column(self, file: str, position: types.Position, source: str) -> int:
        """In characters, from 0."""
        bom = self._bom_before(file, position.line + 1)
        # With a line end, a position just past the text stays there.
        found = self._codec.position_from_client_units([bom + source + "\n"], types.Position(0, position.character))
        return max(int(found.character) - len(bom), 0)
