"""A MAGI log as it was read."""

from typing import NamedTuple

from magi_lint.base.ordering import Order
from magi_lint.base.storage import storable
from magi_lint.markup.text import Stated

VOICES = ("MELCHIOR", "BALTHASAR", "CASPAR")


@storable
class Cell(NamedTuple):
    text: str
    #: The state it names, less "none" and the log itself.
    items: tuple[str, ...] = ()
    #: `blank` or `template` when it declares nothing.
    lack: str | None = None


@storable
class Atom(NamedTuple):
    id: str
    line: int
    title: str
    #: None when the table has no such column.
    reads: Cell | None
    writes: Cell | None
    #: The atoms whose conclusions its read cell asks for in so many words.
    wants: tuple[str, ...] = ()
    #: The plain repository paths in its read cell.
    paths: tuple[str, ...] = ()


@storable
class Edge(NamedTuple):
    earlier: str
    later: str
    #: The shared item; None when the later atom names the earlier.
    item: str | None


@storable
class ParallelClaim(NamedTuple):
    line: int
    atoms: tuple[str, ...]


@storable
class AtomTable(NamedTuple):
    line: int
    has_reads: bool
    has_writes: bool
    dependency_columns: tuple[str, ...]
    atoms: tuple[Atom, ...]
    edges: tuple[Edge, ...]
    claims: tuple[ParallelClaim, ...] = ()
    #: Rows that do not render as they were meant, each with the cause.
    damage: tuple[Stated, ...] = ()

    def order(self, *, named_only: bool = False) -> Order:
        edges = ((edge.earlier, edge.later) for edge in self.edges if not (named_only and edge.item))
        return Order((atom.id for atom in self.atoms), edges)

    @property
    def writes(self) -> dict[str, tuple[str, ...]]:
        return {atom.id: atom.writes.items for atom in self.atoms if atom.writes}


@storable
class AtomSection(NamedTuple):
    line: int
    atoms: tuple[str, ...]
    voices: tuple[str, ...]


@storable
class Output(NamedTuple):
    """gabriel's fields, as far as they are stated."""

    verdict: str | None = None
    severity: str | None = None
    recommended_action: str | None = None
    confidence: float | None = None
    affected_atoms: tuple[str, ...] | None = None
    #: None when the list holds a range or "all", whose count is anybody's guess.
    atom_count: int | None = None

    def completed_by(self, other: "Output") -> "Output":
        return Output._make(mine if mine is not None else theirs for mine, theirs in zip(self, other, strict=True))


@storable
class Breach(NamedTuple):
    """A stated field that breaks the output contract."""

    line: int
    field: str
    code: str
    message: str


@storable
class Handling(NamedTuple):
    line: int
    #: Every outcome that it affirms, in the order of the text.
    outcomes: tuple[str, ...]
    #: Outcomes that looser words allow.
    leanings: tuple[str, ...] = ()
    #: Whether it says in words, not by a code name, that a re-MAGI is run.
    tells_of_re_magi: bool = False
    names_abort: bool = False


@storable
class Recap(NamedTuple):
    line: int
    output: Output


@storable
class Probe(NamedTuple):
    line: int
    end: int
    verdict_line: int
    atoms_line: int
    output: Output
    failure: str | None = None
    breaches: tuple[Breach, ...] = ()
    handling: Handling | None = None
    notices: tuple[str, ...] = ()
    recap: Recap | None = None
    #: Where a further round starts, between this probe and the next.
    next_round: int | None = None
    #: Why Markdown does not see its heading.
    hidden_by: str | None = None

    @property
    def is_readable(self) -> bool:
        return self.output.verdict is not None or self.failure is not None

    @property
    def stated(self) -> Output:
        """With what it omits taken from its recap."""
        return self.output.completed_by(self.recap.output) if self.recap else self.output


@storable
class OptOut(NamedTuple):
    line: int
    #: Of reason, declarer and date.
    lacks: tuple[str, ...]
    #: The declarer as written, if it is one that may not opt out.
    forbidden: str | None


@storable
class Ending(NamedTuple):
    """What follows the last probe. Each is a line, or None."""

    hold: int | None = None
    ruling: int | None = None
    #: A final conclusion that is not itself on hold.
    conclusion: int | None = None


@storable
class Deliberation(NamedTuple):
    """The part of a log that an ADR may hold too."""

    tables: tuple[AtomTable, ...]
    sections: tuple[AtomSection, ...]
    probes: tuple[Probe, ...]
    opt_outs: tuple[OptOut, ...]
    ending: Ending
    #: Atom tables that Markdown does not see, each with the cause.
    broken_tables: tuple[Stated, ...]
    hints: tuple[Stated, ...] = ()

    @property
    def last_step(self) -> int:
        """The line of its last table, atom, probe, round or opt-out."""
        lines = [table.line for table in self.tables] + [section.line for section in self.sections]
        lines += [probe.next_round or probe.line for probe in self.probes] + [opt_out.line for opt_out in self.opt_outs]
        return max(lines, default=0)

    @property
    def atom_ids(self) -> set[str]:
        rows = {atom.id for table in self.tables for atom in table.atoms}
        return rows.union(*(section.atoms for section in self.sections))


@storable
class Log(NamedTuple):
    path: str
    date: str | None
    title: Stated
    mode: Stated | None
    #: Counts in the header that demand AoT, as written.
    aot_counts: tuple[Stated, ...]
    deliberation: Deliberation
    voices: tuple[str, ...]
    synthesis: Stated | None
    #: In a lightweight log, which should have none.
    aot_synthesis: int | None
    reflections: tuple[int, ...]
    placeholders: tuple[Stated, ...]
    hidden_notices: tuple[Stated, ...]
    adr_citations: tuple[Stated, ...]
    scanned_adrs: bool
    #: Why Markdown does not see the synthesis heading.
    hidden_synthesis: Stated | None = None

    @property
    def is_lightweight(self) -> bool:
        return self.mode is not None and self.mode.text == "lightweight"

    @property
    def is_aot(self) -> bool:
        return self.mode.text == "aot" if self.mode else bool(self.deliberation.tables)
