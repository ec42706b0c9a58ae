"""How a report is to look."""

from typing import NamedTuple


class Style(NamedTuple):
    colour: bool = False
    #: Say nothing when there is nothing to say.
    quiet: bool = False
