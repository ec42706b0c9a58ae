"""How a report is to look."""

from typing import NamedTuple


class Style(NamedTuple):
    colour: bool = False
    #: Say nothing when there is nothing to say.
    quiet: bool = False
    #: List how the change loosens the guard: for a commit or a review, and not while the author is at work.
    shows_loosening: bool = False
