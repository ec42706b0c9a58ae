"""The mark that `magi-lint new` leaves where a record is still to be filled in."""

from collections.abc import Iterator

from magi_lint.base.pattern import pattern
from magi_lint.markup.document import Document, prose
from magi_lint.markup.text import Stated, mask_code

FILL_IN = pattern(r"\[(?:fill in|記入)[:：][^\]\n]{0,200}\]")


def unfilled(document: Document) -> Iterator[Stated]:
    if "[fill in" in document.text or "[記入" in document.text:
        for line in prose(document.blocks, ("heading", "text", "table", "definition")):
            if found := FILL_IN.search(mask_code(line.text)):
                yield Stated.at(found[0], line.span(*found.span()))
