"""A status that is written as a list of boxes to tick."""

from collections.abc import Iterator
from itertools import takewhile

from magi_lint.base.pattern import unicode_pattern
from magi_lint.base.span import LINE_END, Span
from magi_lint.commands.refactor.adr_text import AdrText
from magi_lint.kinds.adr.model import Status
from magi_lint.kinds.adr.read.head import Passage
from magi_lint.kinds.adr.read.lexicon import Lexicon
from magi_lint.kinds.adr.read.status import read_status
from magi_lint.markup.blocks import Block, checkboxes

#: After the word "Superseded" in a template, this stands for the successor.
_BLANK = unicode_pattern(r"(?i)x{3}|n{3}|_{3}|…|\.{3}|[{<]|\bby\W*$")


class Checklist:
    """The boxes under an ADR's status label."""

    def __init__(self, text: AdrText, lexicon: Lexicon) -> None:
        self._text = text
        self._boxes = _boxes(text)
        read = ((box, read_status(Passage.of(box, 0, 1).cut(len("[ ]")), lexicon)) for box in self._boxes)
        self._statuses = {box: status for box, status in read if status and status.known}

    def __bool__(self) -> bool:
        """Whether the boxes are how the body states its status: several name one, and no other line does."""
        stated = {status.line for status in self._text.adr.statuses if status.form != "front matter"}
        return len(self._statuses) > 1 and stated <= {box.line for box in self._boxes}

    def tick(self, state: str, label: str) -> Iterator[tuple[Span, str]]:
        """The edits that tick a state's box, or add one. Where several are ticked, the earlier stages stay ticked."""
        ticked = [box for box in self._statuses if box.lines[0][1] != " "]
        own = next((box for box, status in self._statuses.items() if status.value == state), None)
        for box in ticked:
            if box != own and (len(ticked) == 1 or self._statuses[box].stage >= Status(0, state, label).stage):
                yield box.span(box.line, 1, 2), " "
        if own is None:
            last = self._boxes[-1]
            marker = self._text.line(last.line)[: last.span(last.line).start]
            yield Span(self._text.block_end(last.line), LINE_END, LINE_END), f"\n{marker}[x] {label}"
            return
        yield own.span(own.line, 1, 2), "x"
        if state == "superseded" and (word := self._statuses[own].span):  # its label names the successor
            has_blank = _BLANK.search(self._text.line(own.line), word.end)
            yield own.span(own.line, len("[ ] ")) if has_blank else word, label


def _boxes(text: AdrText) -> list[Block]:
    """The items with a box that follow the status label, without those nested in them."""
    field = next((it for it in text.adr.fields if it.name == "status" and it.form in ("section", "line")), None)
    if field is None:
        return []
    below = text.document.between(field.label.line + 1, len(text.document.lines))
    own = takewhile(lambda it: it.kind != "heading" and (field.form == "section" or it.level), below)
    boxes = checkboxes(own)
    return [box for box in boxes if box.level == boxes[0].level]
