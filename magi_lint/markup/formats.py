"""Which parser reads a file. Each is imported when its first file is parsed."""

from functools import partial
from importlib import import_module

from magi_lint.base.paths import Markup, markup_of
from magi_lint.markup.blocks import Block
from magi_lint.markup.comments import Comment
from magi_lint.markup.document import Document, Parse

_PARSERS: dict[Markup, str] = {
    "markdown": "magi_lint.markup.markdown",
    "rst": "magi_lint.markup.rst.parser",
    "asciidoc": "magi_lint.markup.asciidoc.parser",
}


def open_document(path: str, text: str) -> Document:
    format = markup_of(path) or "markdown"
    return Document(text, partial(_parse, format), format)


def _parse(format: Markup, lines: list[str]) -> tuple[list[Block], list[Comment]]:
    parse: Parse = import_module(_PARSERS[format]).parse
    return parse(lines)
