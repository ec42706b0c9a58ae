"""From a document to a Deliberation. It reads what it can, and reports nothing."""

from collections.abc import Iterator

from magi_lint.core.reading import Source
from magi_lint.kinds.deliberation.atom_ids import LEADING_ID, prefix
from magi_lint.kinds.deliberation.model import AtomTable, Deliberation, Ending
from magi_lint.kinds.deliberation.read.ending import read_ending, read_opt_outs
from magi_lint.kinds.deliberation.read.headings import Role, atoms_of, is_decomposition, role_of_section, sections_of
from magi_lint.kinds.deliberation.read.lines import between, lines_of
from magi_lint.kinds.deliberation.read.probes import read_probes
from magi_lint.kinds.deliberation.read.results import gabriel_line_numbers
from magi_lint.kinds.deliberation.read.state import drawn_graphs, parallel_claims
from magi_lint.kinds.deliberation.read.tables import is_atom_header, read_tables
from magi_lint.kinds.deliberation.read.voices import atom_sections, read_turns
from magi_lint.markup.near_misses import near_misses
from magi_lint.markup.text import Stated, undecorated


class Structure:
    """A document's lines, headings, atom tables and turns: enough to tell whether it holds a deliberation."""

    def __init__(self, source: Source) -> None:
        self._document, vocabulary = source.document, source.settings.vocabulary
        sections = sections_of(source.document)
        self.lines, self.misses = lines_of(sections), near_misses(source.document)
        self.tables = read_tables(sections, self.lines, source.path, vocabulary)
        broken = (miss for miss in self.misses if miss.is_table and miss.certain)
        self.broken_tables = [
            Stated(miss.cause, miss.line) for miss in broken if is_atom_header(miss.key.split("|"), vocabulary)
        ]
        self._ids = dict.fromkeys(atom.id for table in self.tables for atom in table.atoms)
        prefixes = set(map(prefix, self._ids)) or {"A"}
        self._atom_headings = {one: ids for one in sections if (ids := atoms_of(one, self._ids, prefixes))}
        self.roles = {one: Role.ATOM if one in self._atom_headings else role_of_section(one) for one in sections}
        if len(sections) > 1 and sections[1].level == 1 and sections[1].key.startswith("magi"):
            self.roles[sections[1]] = Role.OTHER  # the title, whatever it is about
        self.syntheses = [one for one, role in self.roles.items() if role is Role.SYNTHESIS]
        self._gabriel_lines = gabriel_line_numbers(self.lines)
        #: The lines that are neither code nor gabriel's words.
        self.authors_lines = [line for line in self.lines if not line.is_code and line.line not in self._gabriel_lines]
        self.turns = list(read_turns(self.lines))
        self._end = len(source.document.lines) + 1
        starts = [table.line for table in self.tables[:1]] + [turn.line.line for turn in self.turns[:1]]
        self.debate_start = min(starts, default=self._end)

    def deliberation(self, mode: Stated | None = None) -> Deliberation:
        probes = tuple(
            read_probes(self.lines, self.roles, self.turns, self._gabriel_lines, self.misses, self.debate_start)
        )
        opt_outs = tuple(read_opt_outs(self.lines, self.roles, self.debate_start))
        if opt_outs or (mode and mode.text == "lightweight"):
            # Where no probe is due, a probe's heading with no verdict only explains that.
            probes = tuple(probe for probe in probes if probe.is_readable or probe.hidden_by)
        borders = [*(table.line for table in self.tables), *(probe.line for probe in probes), self._end]
        later_steps = [probe.line for probe in probes] + [one.line for one in self.syntheses]
        debate_end = min((line for line in later_steps if line > self.debate_start), default=self._end)
        hints = (miss for miss in self.misses if not miss.certain and miss.key.startswith(("atom|", "gabriel")))
        return Deliberation(
            mode=mode,
            tables=tuple(self._with_claims(table, borders) for table in self.tables),
            sections=tuple(atom_sections(self.lines, self.turns, self._atom_headings, self._ids, debate_end)),
            probes=probes,
            opt_outs=opt_outs,
            ending=read_ending(self.authors_lines, self.roles, probes[-1]) if probes else Ending(),
            graphs=tuple(drawn_graphs(self._document.blocks)),
            broken_tables=tuple(self.broken_tables),
            unread_atoms=None if self.tables else next(self._atoms_outside_a_table(), None),
            hints=tuple(Stated(miss.cause, miss.line) for miss in hints),
        )

    def _with_claims(self, table: AtomTable, borders: list[int]) -> AtomTable:
        if not (table.has_reads and table.has_writes):
            return table
        stop = min(line for line in borders if line > table.line)
        return table._replace(claims=tuple(parallel_claims(table, between(self.lines, table.line, stop))))

    def _atoms_outside_a_table(self) -> Iterator[Stated]:
        """Items and rows under a decomposition heading that begin with an atom's id."""
        for line in self.lines:
            is_item = line.block.starts_item or line.block.kind == "table"
            if is_item and not line.is_code and is_decomposition(line.section):
                if LEADING_ID.match(undecorated(line.text)):
                    yield line.as_stated(line.text)


def read_deliberation(source: Source) -> Deliberation | None:
    """The deliberation in a record that is no log; None unless it has a decomposition table."""
    parts = Structure(source)
    return parts.deliberation() if parts.tables or parts.broken_tables else None
