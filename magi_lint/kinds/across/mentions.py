"""What a file's text alone shows of its citations. Which records there are is not known here."""

from typing import NamedTuple

from magi_lint.base.paths import MARKUP_SUFFIXES
from magi_lint.core.waiver import Waiver


class Mention(NamedTuple):
    """Something with the shape of an ADR's id, or of a record's path."""

    line: int
    start: int
    written: str
    #: Of an id; empty for a path.
    digits: str
    #: What stands before the digits of an id, as a series' key; and after them, as the `b` of `0007b`.
    prefix: str
    variant: str
    #: What looks like the name of a project that it belongs to.
    owner: str
    #: The web address that it stands in, or that it labels.
    address: str
    #: Whether the words around it say that the record is gone or retired.
    tells_removal: bool
    #: Whether it is given as an example, or as something yet to be written.
    is_sample: bool
    #: Whether it is where a link leads.
    is_linked: bool


class Scan(NamedTuple):
    mentions: list[Mention]
    waivers: list[Waiver]


class Sought(NamedTuple):
    """All that a scan knows of the project. It is part of the key of every cached scan."""

    #: The series that have a prefix of their own, as `arch` for `ARCH-001`.
    prefixes: tuple[str, ...]
    #: The last names of the folders whose records need no digit in their names.
    folders: tuple[str, ...]

    @property
    def needles(self) -> tuple[str, ...]:
        """A line with a mention or a waiver holds one of these, in lower case."""
        ids = (prefix.partition("-")[0] + "-" for prefix in self.prefixes)
        return ("adr", *MARKUP_SUFFIXES, "decisions/", "decision-records/", "magi-lint", *ids)
