"""An ADR, an index and a one-file log, as they were read."""

from typing import Literal, NamedTuple

from magi_lint.base.span import Place, Span
from magi_lint.base.storage import storable
from magi_lint.kinds.deliberation.model import Deliberation
from magi_lint.markup.links import Link
from magi_lint.markup.text import Stated

STATES = ("proposed", "accepted", "rejected", "deprecated", "superseded", "other")
RETIRED = frozenset({"rejected", "deprecated", "superseded"})

#: How a field is written. A reST field and an AsciiDoc attribute are lines.
Form = Literal["front matter", "section", "line", "table"]
RelationKind = Literal["supersedes", "partly supersedes", "amends", "extends", "cites"]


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
    #: Whether its sentence orders or recalls its removal, or it belongs to a rejected option or a list of work.
    is_historical: bool = False
    #: Whether this very path is said to be removed. Its other mentions in the ADR are then no fault either.
    is_removed: bool = False


@storable
class RelatedFiles(NamedTuple):
    """The files that an ADR is about."""

    scope: tuple[Glob, ...] = ()
    named: tuple[NamedPath, ...] = ()


@storable
class Lines(NamedTuple):
    """A range of source lines, both ends included."""

    first: int
    last: int


@storable
class YamlBlock(NamedTuple):
    """A YAML code block that may hold checks."""

    #: The source line on which `text` starts, and the columns that were taken off each of its lines.
    line: int
    indent: int
    text: str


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
    #: It may not mean a record at all, or stands inside a range or in the body: it is no fault if none is found.
    implied: bool = False
    #: Of `written`.
    span: Span | None = None
    #: The `a` of `ADR-2210-a`.
    letter: str = ""
    #: For a link, whether its text calls the target an ADR.
    is_called_adr: bool = False
    #: For a link, the number that opens its text, if its target's name has another.
    other_number: int | None = None
    #: A plain word before its number, which may describe it or name another project: "the interim ADR-2".
    qualifier: str = ""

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

    @property
    def is_replacing(self) -> bool:
        return self.kind in ("supersedes", "partly supersedes")


@storable
class StatusHistory(NamedTuple):
    """How a status history is written, and where its newest entry stands, so that another can be added."""

    #: `lines`, `table`, or `inline` for arrows and for dated phrases in one value.
    form: str
    newest_first: bool
    #: The source lines of the newest entry.
    first_line: int
    last_line: int
    #: That entry's status word, its date, its text on its first line, and its cells in a table.
    word: Span | None
    date: Span | None
    text: Span | None
    cells: tuple[Span, ...]
    #: What stands between the entries of an inline history.
    separator: str


@storable
class Status(NamedTuple):
    """A stated status. In a history, it is the entry that holds."""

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
    #: For an `other` word, the state that it goes with: "Implemented" with accepted.
    like: str = ""
    #: The word, and some of the prose after it.
    text: str = ""
    is_on_hold: bool = False
    history: StatusHistory | None = None
    #: Where the status is only an image, that image with any link around it.
    badge: Span | None = None
    #: Whether its word is "Superseded", and later words limit that to a part.
    is_limited: bool = False

    @property
    def label(self) -> str:
        """Its word, or what to show where that word alone would mislead."""
        return "Partly superseded" if self.is_limited else self.word

    @property
    def standing(self) -> str | None:
        """Its state, or the state that an `other` word goes with."""
        return self.like or self.value

    @property
    def stage(self) -> int:
        """Its place in a record's life: 0 while proposed, 2 once retired, and 1 in between."""
        return 0 if self.standing == "proposed" else 2 if self.standing in RETIRED else 1

    @property
    def is_in_force(self) -> bool:
        """Whether it is neither proposed nor retired."""
        return self.stage == 1

    def differs_from(self, other: "Status") -> bool:
        """Whether two known statuses disagree. "Implemented" goes with accepted, "Withdrawn" with any retired."""
        if not (self.known and other.known and self.value and other.value) or self.value == other.value != "other":
            return False
        if "deprecated" in (self.like, other.like):
            return not {self.standing, other.standing} <= RETIRED
        return self.standing != other.standing and not (self.value == other.value and not (self.like and other.like))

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
    #: As JSON, a front-matter value that is more than a list of texts.
    nested: str = ""
    #: The values as a reader sees them, if any holds a link or code.
    shown: tuple[Stated, ...] = ()


@storable
class Adr(NamedTuple):
    path: str
    #: From the file name, else as stated.
    date: str | None
    number: int | None
    series: str
    title: Stated | None
    #: The series in its title's id, which its file name may lack.
    title_series: str
    #: Whether its title has an id with no punctuation after it, as in "ADR-7 implementation plan".
    has_unpunctuated_id: bool
    #: Whether its title opens with its own number and no punctuation, as both "3 Use one queue" and "3 tiers" do.
    has_bare_number: bool
    #: The digits of the numbers that its title and front matter give it.
    stated_numbers: tuple[Stated, ...]
    #: Another number that opens its title without punctuation. Only the folder can tell whether it is an id.
    loose_number: Stated | None
    #: The first is its status. Front matter and body may each have one.
    statuses: tuple[Status, ...]
    stated_date: str | None
    impossible_date: Stated | None
    #: In the order of the file, a name's repeats too.
    fields: tuple[FieldValue, ...]
    relations: tuple[Relation, ...]
    #: Whether it declares more about replacing than the reader's limits let in.
    has_unread_relations: bool
    #: Whether it says by what it was superseded, be that a record or anything else.
    names_successor: bool
    #: Records that some sentence about replacing mentions, in whichever direction.
    mentioned: tuple[Reference, ...]
    #: Each place where a field names a record by its digits alone. `relations` has only the first for a record.
    bare_numbers: tuple[Reference, ...]
    links: tuple[Link, ...]
    #: Its links to headings of its own that are not there.
    dead_fragments: tuple[Link, ...]
    #: Its links whose text and target have different numbers.
    mismatched_links: tuple[Reference, ...]
    #: What looks like a MAGI log's path or name, outside any link.
    log_names: tuple[Stated, ...]
    placeholders: tuple[Stated, ...]
    front_matter_problem: Stated | None
    front_matter_language: str
    headings: tuple[str, ...]
    #: Those that start like the decision's, and are another section: "Decision drivers".
    decision_like_headings: tuple[str, ...]
    #: Whether it has a section that is plainly headed "Decision".
    has_decision: bool
    #: That section, or else one with a qualified heading such as "Locked decisions".
    decision_lines: Lines | None
    #: The decision in a few sentences that say what to do.
    quotation: str
    #: The items, rows and sections about options that were not chosen.
    rejected_lines: tuple[Lines, ...]
    tags: tuple[str, ...]
    #: The day on which it is due for review.
    review_by: str | None
    yaml_blocks: tuple[YamlBlock, ...]
    #: Whether it has no section and gives a web address, as when the record itself is kept elsewhere.
    is_external_stub: bool
    #: Why the parser missed what was meant as a Status heading.
    hidden_status: Stated | None
    deliberation: Deliberation | None
    ties: RelatedFiles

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
    def standing(self) -> str | None:
        """Its state, or the state that an `other` word goes with."""
        return self.statuses[0].standing if self.statuses else None

    @property
    def is_on_hold(self) -> bool:
        return self.status is not None and self.status.is_on_hold

    @property
    def has_taken_effect(self) -> bool:
        """Whether it is, or once was, more than a proposal. One with no status is."""
        return self.standing not in ("proposed", "rejected")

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
class Slot(NamedTuple):
    """A part of an index's entry that differs from record to record."""

    #: In a table: link, id, title, status, date or other. In a list: number, badge or tail. In a link: label.
    role: str
    span: Span


@storable
class IndexEntry(NamedTuple):
    reference: Reference
    #: An item's first line; or a row's lines, with the border or blank line that sets it apart.
    source: tuple[str, ...]
    #: The number of its last line.
    line: int
    link: Link | None
    #: Empty if no entry can safely be made in its form.
    slots: tuple[Slot, ...]
    status: Status | None
    #: Whether the status is one word, so that changing it loses nothing.
    has_bare_status: bool = False
    is_row: bool = False
    #: For a reST table whose columns have a fixed width, its top border.
    border: str = ""
    #: The status that its heading names, in an index that is grouped by status.
    group: Status | None = None

    @property
    def first_line(self) -> int:
        return self.line - len(self.source) + 1 if self.is_row else self.reference.line


@storable
class LoggedAdr(NamedTuple):
    """An ADR that is a heading in a one-file log. It is listed, searched and cited, and gets no `adr/` rules."""

    path: str
    #: From its heading to the end of its section.
    line: int
    end: int
    number: int
    series: str
    title: str
    status: Status | None
    date: str | None
    quotation: str
    rejected_lines: tuple[Lines, ...]
    tags: tuple[str, ...]
    yaml_blocks: tuple[YamlBlock, ...]

    @property
    def state(self) -> str | None:
        return self.status.value if self.status else None


@storable
class Index(NamedTuple):
    """A page that lists records, or holds them as headings. Only the records can tell whether it is their index."""

    path: str
    entries: tuple[IndexEntry, ...]
    #: The files that it links to, in an entry or not.
    linked: tuple[str, ...] = ()
    #: The globs of a toctree.
    patterns: tuple[str, ...] = ()
    mismatched_links: tuple[Reference, ...] = ()
    logged: tuple[LoggedAdr, ...] = ()
    #: The status that its title names, as in "Accepted ADRs".
    status: Status | None = None
