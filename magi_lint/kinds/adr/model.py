"""An ADR, and an index of ADRs, as they were read."""

from typing import NamedTuple

from magi_lint.base.storage import storable
from magi_lint.kinds.adr.ties import Ties
from magi_lint.kinds.deliberation.model import Deliberation
from magi_lint.markup.links import Link
from magi_lint.markup.text import Stated


@storable
class Reference(NamedTuple):
    """Another record, as a supersession names it."""

    line: int
    written: str
    path: str | None
    number: int | None
    series: str = ""
    #: A web address: it may be a record here, and is no fault if it is not.
    remote: bool = False
    #: Inside a range, which may have gaps.
    implied: bool = False


@storable
class Status(NamedTuple):
    line: int
    #: None while it is template text.
    value: str | None
    word: str
    known: bool = True


@storable
class Adr(NamedTuple):
    path: str
    #: From the file name, else as stated.
    date: str | None
    number: int | None
    series: str
    title: Stated | None
    #: The numbers that its title and front matter give it.
    stated_numbers: tuple[Stated, ...]
    status: Status | None
    stated_date: str | None
    impossible_date: Stated | None
    supersedes: tuple[Reference, ...]
    superseded_by: tuple[Reference, ...]
    #: Whether it says by what it was superseded, be that a record or anything else.
    names_successor: bool
    #: Records that some sentence about replacing mentions, in whichever direction.
    mentioned: tuple[Reference, ...]
    links: tuple[Link, ...]
    placeholders: tuple[Stated, ...]
    front_matter_problem: Stated | None
    headings: tuple[str, ...]
    #: A checksum of each block of its Decision section, with the section's line.
    decision: tuple[int, ...]
    decision_line: int
    hidden_status: Stated | None
    deliberation: Deliberation | None
    ties: Ties

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def state(self) -> str | None:
        return self.status.value if self.status else None

    @property
    def title_line(self) -> int:
        return self.title.line if self.title else 1


@storable
class IndexEntry(NamedTuple):
    line: int
    source: str
    reference: Reference
    status: str | None
    status_text: str
    status_column: int
    #: For a table row, what each column holds; empty for a list item.
    columns: tuple[str, ...]
    #: The status that its heading names, in an index that is grouped by status.
    group: str | None = None


@storable
class Index(NamedTuple):
    path: str
    entries: tuple[IndexEntry, ...]
    linked: tuple[str, ...]
