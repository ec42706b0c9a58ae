"""A README or index file that lists records."""

from collections.abc import Iterator

from magi_lint.base.pattern import pattern
from magi_lint.core.reading import Source
from magi_lint.kinds.adr import vocabulary as words
from magi_lint.kinds.adr.model import Index, IndexEntry
from magi_lint.kinds.adr.read.fields import Vocabulary, read_status
from magi_lint.kinds.adr.read.supersession import references
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import rows
from magi_lint.markup.links import links, with_inline_links
from magi_lint.markup.text import Stated, key

_COLUMN = pattern(
    rf"(?P<status>{words.FIELD_LABELS['status']})|(?P<date>{words.FIELD_LABELS['date']})|(?P<title>title|decision|name|タイトル|題名|件名)"
)
_TRAILING_STATUS = pattern(r"(?:\) ?[—–:-]+ | \(|（)[*_]*([^()（）\[\]—–*_]{2,40})[*_]*[)）]?\s*$")


def read_index(source: Source) -> Index:
    entries: list[IndexEntry] = []
    for section in source.document.sections:
        group, _ = _status(section.title, source.settings.vocabulary, whole=True)
        for block in section.blocks:
            found = _rows(block, source) if block.kind == "table" else _item(block, source)
            entries += (entry._replace(group=group) for entry in found)
    return Index(source.path, tuple(entries), tuple(link.path for link in links(source.document.blocks, source.path)))


def _item(block: Block, source: Source) -> Iterator[IndexEntry]:
    if block.kind == "text" and block.starts_item:
        _, marks = references(with_inline_links(Stated(block.lines[0], block.line), source.document), source.path)
        linked = [reference for reference in marks.values() if reference.path]
        if linked and min(marks) < 3:
            trailing = _TRAILING_STATUS.search(block.lines[0][-100:])
            status = _status(trailing[1] if trailing else "", source.settings.vocabulary, whole=True)
            line = source.document.lines[block.line - 1]
            yield IndexEntry(block.end, line, linked[0], *status, line.rfind(status[1]), ())


def _status(text: str, vocabulary: Vocabulary, *, whole: bool = False) -> tuple[str | None, str]:
    status = read_status(text, 0, vocabulary) if text else None
    if status is None or not status.known or (whole and key(status.word) != key(text) and status.value != "superseded"):
        return None, ""
    return status.value, text.strip()


def _rows(table: Block, source: Source) -> Iterator[IndexEntry]:
    header, *body = rows(table)
    columns = tuple(str(named.lastgroup) if (named := _COLUMN.fullmatch(key(cell))) else "" for cell in header.cells)
    for row in body:
        cells = dict(zip(columns, row.cells, strict=False))
        leading = [
            cell for column, cell in zip(columns[:3], row.cells, strict=False) if column not in ("status", "date")
        ][:2]
        found = [
            reference for cell in leading for reference in references(Stated(cell, row.line), source.path)[1].values()
        ]
        reference = next((reference for reference in found if reference.path), None)
        if reference is None and found and "status" in columns and found[0].written in row.cells[0]:
            reference = found[0]
        if reference:
            status = _status(cells.get("status", ""), source.settings.vocabulary)
            line, column = source.document.lines[row.line - 1], 0
            for cell in row.cells[: columns.index("status") if "status" in columns else 0]:
                column = max(line.find(cell, column), column) + len(cell)
            yield IndexEntry(row.line, line, reference, *status, column, columns)
