"""An ADR, and an index of ADRs, as they were read."""

from typing import Literal, NamedTuple

from magi_lint.base.span import Place, Span
from magi_lint.base.storage import storable
from magi_lint.kinds.adr.ties import Ties
from magi_lint.kinds.deliberation.model import Deliberation
from magi_lint.markup.links import Link
from magi_lint.markup.text import Stated

STATES = ("proposed", "accepted", "rejected", "deprecated", "superseded", "other")
RETIRED = frozenset({"rejected", "deprecated", "superseded"})

#: How a field is written. A reST field and an AsciiDoc attribute are lines.
Form = Literal["front matter", "section", "line", "table"]
RelationKind = Literal["supersedes", "partly supersedes", "amends", "extends", "cites"]


@storable
class Reference(NamedTuple):
    """Another record, as a text names it."""

    line: int
    written: str
    path: str | None
    number: int | None
    series: str = ""
    #: Another repository's, or at a web address: it may be a record here, and is no fault if it is not.
    remote: bool = False
    #: Inside a range, which may have gaps.
    implied: bool = False
    #: Of `written`.
    span: Span | None = None

    @property
    def place(self) -> Place:
        return self.span or self.line


@storable
class Relation(NamedTuple):
    """What a record says of itself and another."""

    kind: RelationKind
    reference: Reference
    #: True where the other record is the one that acts: "superseded by", "amended by".
    passive: bool = False


@storable
class Status(NamedTuple):
    line: int
    #: One of STATES; None while it is template text.
    value: str | None
    word: str
    known: bool = True
    #: Of `word`.
    span: Span | None = None
    form: Form = "line"
    #: The code of the language that has the word; empty if none has.
    language: str = ""

    @property
    def place(self) -> Place:
        return self.span or self.line


@storable
class FieldValue(NamedTuple):
    """A field, however it is written."""

    #: Its label in lower case; or, in any language, `status`, `date`, `supersedes` or `superseded_by`.
    name: str
    #: As written, less its marks and colon.
    label: Stated
    #: One, or one for each item of a list.
    values: tuple[Stated, ...]
    form: Form
    is_list: bool = False


@storable
class Adr(NamedTuple):
    path: str
    #: From the file name, else as stated.
    date: str | None
    number: int | None
    series: str
    title: Stated | None
    #: The digits of the numbers that its title and front matter give it.
    stated_numbers: tuple[Stated, ...]
    #: The first is its status. Front matter and body may each have one.
    statuses: tuple[Status, ...]
    stated_date: str | None
    impossible_date: Stated | None
    #: In the order of the file, a name's repeats too.
    fields: tuple[FieldValue, ...]
    relations: tuple[Relation, ...]
    #: Whether it says by what it was superseded, be that a record or anything else.
    names_successor: bool
    #: Records that some sentence about replacing mentions, in whichever direction.
    mentioned: tuple[Reference, ...]
    links: tuple[Link, ...]
    #: What looks like a MAGI log's path or name, outside any link.
    log_names: tuple[Stated, ...]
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
    def status(self) -> Status | None:
        return self.statuses[0] if self.statuses else None

    @property
    def state(self) -> str | None:
        return self.statuses[0].value if self.statuses else None

    @property
    def title_line(self) -> int:
        return self.title.line if self.title else 1

    @property
    def supersedes(self) -> tuple[Reference, ...]:
        return self._supersessions(passive=False)

    @property
    def superseded_by(self) -> tuple[Reference, ...]:
        return self._supersessions(passive=True)

    def _supersessions(self, *, passive: bool) -> tuple[Reference, ...]:
        return tuple(it.reference for it in self.relations if it.kind == "supersedes" and it.passive == passive)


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
