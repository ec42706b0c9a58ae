"""From blocks to a Deliberation. It reads what it can, and reports nothing."""

from functools import cached_property

from magi_lint.core.reading import Source
from magi_lint.kinds.deliberation.atom_ids import prefix
from magi_lint.kinds.deliberation.model import AtomTable, Deliberation, Ending
from magi_lint.kinds.deliberation.read.atoms import is_atom_header, read_tables
from magi_lint.kinds.deliberation.read.claims import parallel_claims
from magi_lint.kinds.deliberation.read.ending import read_ending, read_opt_outs
from magi_lint.kinds.deliberation.read.header import Header, read_header
from magi_lint.kinds.deliberation.read.headings import Role, atoms_of, role_of, sections_of
from magi_lint.kinds.deliberation.read.probes import read_probes
from magi_lint.kinds.deliberation.read.voices import atom_sections, turns
from magi_lint.markup.near_misses import near_misses
from magi_lint.markup.text import Stated


class Parts:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.document = source.document
        self.sections = sections_of(self.document)
        self.tables = read_tables(self.sections, source.path, source.settings.vocabulary)
        self.misses = near_misses(self.document)

    @cached_property
    def broken_tables(self) -> list[Stated]:
        vocabulary = self.source.settings.vocabulary
        misses = (miss for miss in self.misses if miss.is_table and miss.certain)
        return [Stated(miss.cause, miss.line) for miss in misses if is_atom_header(miss.key.split("|"), vocabulary)]

    def read(self) -> tuple[Deliberation, set[str], Header]:
        known = dict.fromkeys(atom.id for table in self.tables for atom in table.atoms)
        prefixes = set(map(prefix, known)) or {"A"}
        atoms = {section: ids for section in self.sections if (ids := atoms_of(section, known, prefixes))}
        self.roles = {section: Role.ATOM if section in atoms else role_of(section.key) for section in self.sections}
        if len(self.sections) > 1 and self.sections[1].level == 1 and self.sections[1].key.startswith("magi"):
            self.roles[self.sections[1]] = Role.OTHER  # the title, whatever it is about
        spoken = {section: list(turns(section)) for section in self.sections}
        sections, voices = atom_sections(atoms, spoken)
        starts = [table.line for table in self.tables[:1]] + [said[0].line for said in spoken.values() if said]
        start = min(starts, default=len(self.document.lines) + 1)
        header = read_header(self.document, start)
        probes = read_probes(self.document, self.roles, spoken, self.misses, start)
        boundaries = (
            [table.line for table in self.tables] + [probe.line for probe in probes] + [len(self.document.lines)]
        )
        hints = (miss for miss in self.misses if not miss.certain and miss.key.startswith(("atom|", "gabriel")))
        deliberation = Deliberation(
            tuple(
                self._with_claims(table, min(line for line in boundaries if line > table.line)) for table in self.tables
            ),
            tuple(sections),
            tuple(probes),
            tuple(read_opt_outs(self.roles, header.text)),
            read_ending(self.document, self.roles, probes[-1]) if probes else Ending(),
            tuple(self.broken_tables),
            tuple(Stated(miss.cause, miss.line) for miss in hints),
        )
        return deliberation, voices, header

    def _with_claims(self, table: AtomTable, stop: int) -> AtomTable:
        if not (table.has_reads and table.has_writes):
            return table
        return table._replace(claims=tuple(parallel_claims(table, self.document.between(table.line, stop))))


def read_deliberation(source: Source) -> Deliberation | None:
    """For a record of another kind, which holds a deliberation only if it has a decomposition table."""
    parts = Parts(source)
    return parts.read()[0] if parts.tables or parts.broken_tables else None
