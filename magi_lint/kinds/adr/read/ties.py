"""From an ADR's blocks to its ties to the code."""

from magi_lint.core.reading import Source
from magi_lint.kinds.adr.ties import Ties
from magi_lint.markup.front_matter import FrontMatter


def read_ties(source: Source, front: FrontMatter) -> Ties:
    return Ties(scope=tuple(front.scalars("governs")))
