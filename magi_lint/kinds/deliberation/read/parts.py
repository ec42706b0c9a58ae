"""From blocks to a Deliberation. It reads what it can, and reports nothing."""

from itertools import islice

from magi_lint.core.reading import Source
from magi_lint.kinds.deliberation.atom_ids import prefix
from magi_lint.kinds.deliberation.model import AtomTable, Deliberation, Ending
from magi_lint.kinds.deliberation.read.atoms import is_atom_header, read_tables
from magi_lint.kinds.deliberation.read.claims import parallel_claims
from magi_lint.kinds.deliberation.read.doubts import unread_atoms, unread_probes
from magi_lint.kinds.deliberation.read.ending import read_ending
from magi_lint.kinds.deliberation.read.headings import Role, atoms_of, role_of_section, sections_of
from magi_lint.kinds.deliberation.read.lines import lines_of, place_of
from magi_lint.kinds.deliberation.read.opt_outs import read_opt_outs
from magi_lint.kinds.deliberation.read.probes import read_probes
from magi_lint.kinds.deliberation.read.voices import atom_sections, turns
from magi_lint.markup.near_misses import near_misses
from magi_lint.markup.text import Stated


class Parts:
    def __init__(self, source: Source) -> None:
        document, vocabulary = source.document, source.settings.vocabulary
        sections = sections_of(document)
        self.lines, self.misses = lines_of(sections), near_misses(document)
        self.tables = read_tables(sections, self.lines, source.path, vocabulary)
        broken = (miss for miss in self.misses if miss.is_table and miss.certain)
        self.broken_tables = [
            Stated(miss.cause, miss.line) for miss in broken if is_atom_header(miss.key.split("|"), vocabulary)
        ]
        self._known = dict.fromkeys(atom.id for table in self.tables for atom in table.atoms)
        prefixes = set(map(prefix, self._known)) or {"A"}
        self._atoms = {section: ids for section in sections if (ids := atoms_of(section, self._known, prefixes))}
        self.roles = {
            section: Role.ATOM if section in self._atoms else role_of_section(section) for section in sections
        }
        if len(sections) > 1 and sections[1].level == 1 and sections[1].key.startswith("magi"):
            self.roles[sections[1]] = Role.OTHER  # the title, whatever it is about
        self.turns = [turn for said in self.lines for turn in turns(said)]
        starts = [table.line for table in self.tables[:1]] + [
            turn.said.line for turn in self.turns if not turn.is_narrated
        ][:1]
        self._end = len(document.lines) + 1
        self.debate_starts = min(starts, default=self.turns[0].said.line if self.turns else self._end)

    def read(self, mode: Stated | None = None, *, may_lack_probe: bool = False) -> Deliberation:
        probes = tuple(read_probes(self.lines, self.roles, self.turns, self.misses, self.debate_starts))
        debate = self.lines[place_of(self.lines, self.debate_starts) :]
        opt_outs = tuple(read_opt_outs(self.lines, self.roles, self.debate_starts))
        borders = [*(table.line for table in self.tables), *(probe.line for probe in probes), self._end]
        hints = (miss for miss in self.misses if not miss.certain and miss.key.startswith(("atom|", "gabriel")))
        is_excused = bool(opt_outs or (mode and mode.text == "lightweight") or (may_lack_probe and not probes))
        return Deliberation(
            mode=mode,
            tables=tuple(self._with_claims(table, borders) for table in self.tables),
            sections=tuple(atom_sections(self.lines, self.turns, self._atoms, self._known)),
            probes=probes,
            opt_outs=opt_outs,
            ending=read_ending(self.lines, self.roles, probes[-1]) if probes else Ending(),
            broken_tables=tuple(self.broken_tables),
            unread_probes=tuple(islice(unread_probes(debate, self.roles, probes, is_excused=is_excused), 1)),
            unread_atoms=tuple(islice(unread_atoms(() if self.tables else self.lines), 1)),
            hints=tuple(Stated(miss.cause, miss.line) for miss in hints),
        )

    def _with_claims(self, table: AtomTable, borders: list[int]) -> AtomTable:
        stop = min(line for line in borders if line > table.line) if table.has_reads and table.has_writes else 0
        return table._replace(
            claims=tuple(
                parallel_claims(table, self.lines[place_of(self.lines, table.line) : place_of(self.lines, stop)])
            )
        )


def read_deliberation(source: Source) -> Deliberation | None:
    """For a record of another kind, which holds a deliberation only if it has a decomposition table."""
    parts = Parts(source)
    return parts.read(may_lack_probe=True) if parts.tables or parts.broken_tables else None
