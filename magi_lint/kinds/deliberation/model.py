"""A deliberation as it was read, from a log or from an ADR."""

from typing import NamedTuple

from magi_lint.base.ordering import Order
from magi_lint.base.span import Place, Span
from magi_lint.base.storage import storable
from magi_lint.kinds.deliberation.atom_ids import IS_ID, stem
from magi_lint.markup.text import Stated

VOICES = ("MELCHIOR", "BALTHASAR", "CASPAR")
#: Two confidences agree if they round to the same two decimals.
ROUNDING = 0.00501


@storable
class Cell(NamedTuple):
    """A read or write cell of an atom table."""

    text: str
    #: The items of state that it names, without "none" and the log itself.
    items: tuple[str, ...] = ()
    #: `blank` or `template` when it declares nothing.
    lack: str | None = None
    span: Span | None = None
    #: The files that its items mention: `LIMIT in app.toml` is an item of its own, and a part of that file.
    files: tuple[str, ...] = ()


@storable
class Atom(NamedTuple):
    """One row of an atom table: a single decision, with the state that it reads and writes."""

    id: str
    line: int
    title: str
    #: None when the table has no such column.
    reads: Cell | None
    writes: Cell | None
    #: The atoms whose conclusions its read cell asks for explicitly.
    wants: tuple[Stated, ...] = ()
    #: The plain repository paths in its read cell.
    named_paths: tuple[Stated, ...] = ()
    #: Where its id stands.
    span: Span | None = None

    @property
    def place(self) -> Place:
        return self.span or self.line

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(path.text for path in self.named_paths)

    def place_of(self, cell: Cell | None) -> Place:
        return cell.span if cell and cell.span else self.line


@storable
class Edge(NamedTuple):
    """A derived dependency between two atoms."""

    earlier: str
    later: str
    #: The shared item; None when the later atom names the earlier.
    item: str | None


@storable
class ParallelClaim(NamedTuple):
    """A clause of the prose that calls these atoms parallel or independent."""

    line: int
    atoms: tuple[str, ...]


@storable
class DrawnArrow(NamedTuple):
    line: int
    source: str
    target: str


@storable
class DrawnGraph(NamedTuple):
    """A Mermaid flowchart, as far as its nodes are atom ids."""

    line: int
    nodes: tuple[Stated, ...]
    arrows: tuple[DrawnArrow, ...]


@storable
class AtomTable(NamedTuple):
    """A decomposition table, or a list that does its work."""

    line: int
    has_reads: bool
    has_writes: bool
    dependency_columns: tuple[Stated, ...]
    atoms: tuple[Atom, ...]
    edges: tuple[Edge, ...]
    claims: tuple[ParallelClaim, ...] = ()
    #: Rows that do not render as they were meant, each with the cause.
    damage: tuple[Stated, ...] = ()

    def order(self, *, named_only: bool = False) -> Order:
        """The order of its atoms. With `named_only`, a shared item makes no dependency."""
        edges = ((edge.earlier, edge.later) for edge in self.edges if not (named_only and edge.item))
        return Order((atom.id for atom in self.atoms), edges)

    @property
    def subject(self) -> str:
        """The subject under which the baseline holds its findings."""
        return f"table of {self.atoms[0].id}" if self.atoms else "empty table"

    @property
    def writes(self) -> dict[str, tuple[str, ...]]:
        return {atom.id: atom.writes.items for atom in self.atoms if atom.writes}


@storable
class AtomSection(NamedTuple):
    """A place where atoms are debated, with the voices that speak there."""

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
    #: None when the list holds a range or "all", whose count is unknown.
    atom_count: int | None = None

    def completed_by(self, other: "Output") -> "Output":
        """A copy in which each unstated field has the other's value."""
        return Output._make(mine if mine is not None else theirs for mine, theirs in zip(self, other, strict=True))

    def differences(self, other: "Output") -> list[tuple[str, object, object]]:
        """The name and both values of each field that the two state differently."""
        found: list[tuple[str, object, object]] = [
            (name, mine, theirs)
            for name, mine, theirs in zip(("verdict", "severity", "recommended_action"), self, other, strict=False)
            if mine and theirs and mine != theirs
        ]
        if self.confidence is not None and other.confidence is not None:
            if abs(self.confidence - other.confidence) > ROUNDING:
                found.append(("confidence", self.confidence, other.confidence))
        ours, others = self._atom_stems, other._atom_stems
        if ours is not None and others is not None and ours != others:
            found.append(("affected_atoms", f"[{', '.join(ours)}]", f"[{', '.join(others)}]"))
        return found

    @property
    def _atom_stems(self) -> list[str] | None:
        """The affected atoms' stems. None unless all are ids, since two descriptions may mean the same atoms."""
        atoms = self.affected_atoms
        return sorted(set(map(stem, atoms))) if atoms is not None and all(map(IS_ID.fullmatch, atoms)) else None


@storable
class Handling(NamedTuple):
    """What a log says was done after a probe, as the outcomes that its words name."""

    stated: Stated
    #: `handling`, or `notice` where there is nothing but a notice.
    basis: str
    affirmed: tuple[str, ...]
    denied: tuple[str, ...] = ()
    #: Named as a topic or under a condition, not as something done: "after the re-MAGI".
    mentioned: tuple[str, ...] = ()
    #: Named in words that can agree with the table, but never make a branch wrong.
    supported: tuple[str, ...] = ()
    #: It marks the conclusion as on hold.
    holds: bool = False
    #: `run` or `announced`: the tense in which it speaks of a re-MAGI. A code name has none.
    re_magi: str | None = None
    names_abort: bool = False

    @property
    def line(self) -> int:
        return self.stated.line


@storable
class FurtherRound(NamedTuple):
    """A round of debate after a probe."""

    line: int
    #: False for a heading that is empty, or says that the round was left out.
    is_held: bool


@storable
class Recap(NamedTuple):
    """A probe's result as the synthesis repeats it."""

    line: int
    output: Output


@storable
class Probe(NamedTuple):
    """One run of gabriel as the log records it, with what the log did next."""

    line: int
    end: int
    verdict_line: int
    output: Output
    #: Each entry of `affected_atoms`, with its place.
    affected: tuple[Stated, ...] = ()
    #: As one line of Markdown; empty if it is not stated.
    reasoning: str = ""
    #: `timeout` or `format_error`.
    failure: str | None = None
    #: Its fields as they are written, valid or not, as a JSON object.
    written: str = "{}"
    #: The name and line of each of those fields.
    field_lines: tuple[Stated, ...] = ()
    handling: Handling | None = None
    #: Their labels, such as `WARNING`.
    notices: tuple[str, ...] = ()
    recap: Recap | None = None
    further_round: FurtherRound | None = None
    #: Each voice's first turn between it and the next probe, outside the synthesis.
    later_turns: tuple[Stated, ...] = ()
    #: Why Markdown does not see its heading.
    hidden_by: str | None = None
    #: The name of a field that it states twice with different values, at the second.
    restated_field: Stated | None = None

    @property
    def handled_at(self) -> int:
        """The line of its handling, or failing that of its verdict."""
        return self.handling.line if self.handling else self.verdict_line

    @property
    def further_round_line(self) -> int | None:
        """The line at which a further round starts."""
        return self.further_round.line if self.further_round and self.further_round.is_held else None

    @property
    def had_re_magi(self) -> bool:
        """Whether a further round was held: by its heading or, if it has none, by the handling's words."""
        return self.further_round.is_held if self.further_round else bool(self.handling and self.handling.re_magi)

    @property
    def is_readable(self) -> bool:
        return self.output.verdict is not None or self.failure is not None

    @property
    def stated(self) -> Output:
        """Its output, with the fields that it omits taken from its recap."""
        return self.output.completed_by(self.recap.output) if self.recap else self.output


@storable
class OptOut(NamedTuple):
    """A declaration that the probe is skipped."""

    line: int
    #: Which of `reason`, `declarer` and `date` it omits.
    lacks: tuple[str, ...]
    #: The declarer as written, if it is one that may not opt out.
    forbidden: str | None


@storable
class Ending(NamedTuple):
    """The lines after the last probe that put the decision on hold, rule on it, or conclude."""

    hold: int | None = None
    ruling: int | None = None
    #: A final conclusion that is not itself on hold.
    conclusion: int | None = None


@storable
class Deliberation(NamedTuple):
    """The atoms, debate and probes of a log. An ADR may hold them too."""

    tables: tuple[AtomTable, ...]
    sections: tuple[AtomSection, ...]
    probes: tuple[Probe, ...]
    opt_outs: tuple[OptOut, ...]
    ending: Ending
    graphs: tuple[DrawnGraph, ...]
    #: Atom tables that Markdown does not see, each with the cause.
    broken_tables: tuple[Stated, ...]
    #: Why Markdown may not see a table or a probe's heading, such as an indent that makes it code.
    hints: tuple[Stated, ...] = ()
    #: With no table: the first item under a decomposition heading that begins with an atom's id.
    unread_atoms: Stated | None = None
    #: `aot` or `lightweight`. Only a log declares one.
    mode: Stated | None = None

    @property
    def is_lightweight(self) -> bool:
        return self.mode is not None and self.mode.text == "lightweight"

    @property
    def standing_opt_out(self) -> OptOut | None:
        """The last opt-out, unless a probe followed it."""
        last = self.opt_outs[-1] if self.opt_outs else None
        return None if last and self.probes and self.probes[-1].line >= last.line else last

    @property
    def last_step(self) -> int:
        """The line of its last table, atom, probe, round or opt-out."""
        lines = [table.line for table in self.tables] + [section.line for section in self.sections]
        lines += [probe.further_round_line or probe.line for probe in self.probes]
        lines += [opt_out.line for opt_out in self.opt_outs]
        return max(lines, default=0)

    @property
    def atoms(self) -> list[Atom]:
        """The rows of all its tables."""
        return [atom for table in self.tables for atom in table.atoms]

    @property
    def atom_ids(self) -> set[str]:
        """The ids in its tables and in its sections."""
        return {atom.id for atom in self.atoms}.union(*(section.atoms for section in self.sections))
