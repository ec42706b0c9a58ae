"""What an ADR says of the code."""

from typing import NamedTuple

from magi_lint.base.span import Place, Span
from magi_lint.base.storage import storable


@storable
class Glob(NamedTuple):
    """One item of an ADR's scope."""

    text: str
    place: Place
    #: What stands before its first wildcard. All of it, for a plain path.
    head: str
    #: A regular expression for the paths that it covers; empty for a plain path, and None past a limit.
    regex: str | None
    negated: bool = False
    #: False for a plain word, which may name a team or a service as well as a folder.
    is_path: bool = True


@storable
class NamedPath(NamedTuple):
    """Something in the text that has a path's shape. Only the tree and its history can tell whether it is one."""

    #: As written, less a line number, or the `/**` after a folder.
    text: str
    span: Span
    #: Whether its sentence orders or recalls its removal, or speaks of how things used to be.
    is_retold: bool = False
    #: Whether it is the very thing that is removed, so that the whole ADR knows it to be gone.
    is_removed: bool = False


@storable
class Ties(NamedTuple):
    scope: tuple[Glob, ...] = ()
    named: tuple[NamedPath, ...] = ()
    #: The first sentences of the decision.
    opening: str = ""
