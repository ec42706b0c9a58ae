"""Where something stands in a file."""

from typing import NamedTuple

from magi_lint.base.storage import storable

#: A column past any line's end, for a span that is made without the line in view.
LINE_END = 1_000_000_000


@storable
class Span(NamedTuple):
    """The characters `start:end` of a source line. Lines count from 1, and characters from 0."""

    line: int
    start: int
    end: int

    def part(self, start: int, end: int) -> "Span":
        """The span of a slice of the text that this one covers."""
        return Span(self.line, self.start + start, self.start + end)


#: A span, or the number of a line that is meant as a whole.
Place = Span | int


def line_of(place: Place) -> int:
    return place if isinstance(place, int) else place.line
