"""Which parser reads a file. Importing this loads one, so only readers do."""

from magi_lint.markup import markdown
from magi_lint.markup.document import Document


def open_document(path: str, text: str) -> Document:
    return Document(text, markdown.parse)
