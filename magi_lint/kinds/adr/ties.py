"""What an ADR says of the code."""

from typing import NamedTuple

from magi_lint.base.storage import storable
from magi_lint.markup.text import Stated


@storable
class Ties(NamedTuple):
    scope: tuple[Stated, ...]
