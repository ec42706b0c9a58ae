"""A debate record as it was read."""

from collections.abc import Iterable
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Place, Span
from magi_lint.base.storage import storable
from magi_lint.markup.text import Stated

_WORD = pattern(r"[!-~]+|[^ -~]+")
STANCES = DEFEND, PARTIAL_REVISE, REVISE = ("DEFEND", "PARTIAL REVISE", "REVISE")


@storable
class Entry(NamedTuple):
    """What one participant says in one round."""

    line: int
    name: str
    #: The name as it is compared across rounds.
    who: str
    #: What tells it from another entry of that name: the model in brackets, or whom a critique is of.
    qualifier: str
    #: The entry only notes that its participant was absent or failed.
    absent: bool
    #: One of STANCES, or as written.
    stance: str | None
    #: It holds nothing, or only a phrase of agreement.
    is_bare: bool
    name_span: Span | None = None
    stance_span: Span | None = None

    @property
    def place(self) -> Place:
        return self.name_span or self.line


class Participants:
    """A set of names that matches loosely: a later round may write `Codex` for `OpenAI Codex`, or the reverse."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._names = {entry.who for entry in entries}
        self._words = {word for name in self._names for word in _WORD.findall(name)}

    def __contains__(self, entry: Entry) -> bool:
        return entry.who in self._words or not self._names.isdisjoint([entry.who, *_WORD.findall(entry.who)])


@storable
class Part(NamedTuple):
    """A round, or one of the three closing sections."""

    name: str  # 1, 2, 3, disputes, judgment or rationale
    line: int
    is_empty: bool
    entries: tuple[Entry, ...] = ()
    #: Headings that were taken for the judge's remarks, and might be a participant's.
    asides: tuple[Entry, ...] = ()

    @property
    def present(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.absent]


@storable
class HiddenPart(NamedTuple):
    """A part whose heading Markdown does not see."""

    name: str
    line: int
    cause: str


@storable
class Debate(NamedTuple):
    path: str
    date: str | None
    line: int
    parts: tuple[Part, ...]
    hidden: tuple[HiddenPart, ...]
    #: Lower-case lines that tell of a failure or an absence.
    failure_notes: tuple[str, ...]
    all_unverified: bool
    alias: Stated | None
    placeholders: tuple[Stated, ...]
    #: Its first top-level heading; empty if it has none.
    title: str
    #: The text of the final judgment, as Markdown on one line.
    conclusion: str
    #: The first and last line of that text.
    conclusion_lines: tuple[int, int] | None

    def part(self, name: str) -> Part | None:
        return next((part for part in self.parts if part.name == name), None)
