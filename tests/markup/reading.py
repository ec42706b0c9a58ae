"""What the tests of each format ask of a document."""

from textwrap import dedent

from magi_lint.base.span import Span
from magi_lint.markup.document import Document, open_document, rows
from magi_lint.markup.links import links


def opened(path: str, text: str) -> Document:
    return open_document(path, dedent(text).removeprefix("\n"))


def at(document: Document, span: Span) -> str:
    return document.lines[span.line - 1][span.start : span.end]


def shape(document: Document) -> list[tuple[str, int, int, str]]:
    return [(block.kind, block.line, block.level, "\n".join(block.lines)) for block in document.blocks]


def linked(document: Document, path: str) -> list[tuple[int, str, str, str]]:
    found = list(links(document.blocks, path))
    assert [at(document, link.span) for link in found] == [link.written for link in found]
    return [(link.line, link.label, link.written, link.path) for link in found]


def table(document: Document) -> list[tuple[int, list[str], list[str]]]:
    """Each row's line, its cells, and what stands at their spans."""
    (block,) = (block for block in document.blocks if block.kind == "table")
    return [(row.line, row.cells, [at(document, span) for span in row.spans]) for row in rows(block)]
