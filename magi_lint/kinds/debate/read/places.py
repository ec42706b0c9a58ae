"""Where a word that was read from normalised text stands in its line."""

from magi_lint.base.span import Span
from magi_lint.markup.document import Line
from magi_lint.markup.text import Stated, slice_of


def stated(line: Line) -> Stated:
    """With no span where tags were taken out of the text."""
    span = line.span()
    return Stated(line.text, line.number, span if span.end - span.start == len(line.text) else None)


def span_in(whole: Stated, word: str, after: str = "") -> Span | None:
    """Of the first `word` that follows `after`."""
    _, start = slice_of(after, whole.text) or (0, 0)
    found = slice_of(word, whole.text, start)
    return whole.span.part(*found) if whole.span and found else None


def rest_of(whole: Stated, value: str, after: str) -> Stated:
    """A plain value that ends the line, as it is written there."""
    if whole.span is None or (span := span_in(whole, value, after)) is None:
        return Stated(value, whole.line)
    return Stated.at(whole.text[span.start - whole.span.start :], span._replace(end=whole.span.end))
