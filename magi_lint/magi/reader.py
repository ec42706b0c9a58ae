"""From Markdown to a Log. It reads what it can, and reports nothing."""

from collections.abc import Iterator
from functools import cached_property

from magi_lint.dates import first_date
from magi_lint.engine.kind import Source
from magi_lint.magi import vocabulary as words
from magi_lint.magi.atom_ids import prefix
from magi_lint.magi.handling import NOTICE
from magi_lint.magi.headings import Role, atoms_of, role_of, sections_of
from magi_lint.magi.model import AtomTable, Deliberation, Ending, Log
from magi_lint.magi.names import ADR_CITATION, date_in_name
from magi_lint.magi.read_atoms import is_atom_header, read_tables
from magi_lint.magi.read_claims import parallel_claims
from magi_lint.magi.read_ending import read_ending, read_opt_outs
from magi_lint.magi.read_header import Header, read_header
from magi_lint.magi.read_probes import read_probes, says_not_run
from magi_lint.magi.read_voices import atom_sections, turns
from magi_lint.magi.state import is_template
from magi_lint.markdown.document import Document, prose
from magi_lint.markdown.near_misses import near_misses
from magi_lint.markdown.placeholders import unfilled
from magi_lint.markdown.text import Stated, key, mask_code, plain, without_emphasis
from magi_lint.pattern import pattern

_REFLECTION = pattern(rf"(?:旧 ?|aot )?(?:{words.REFLECTION})(?! ?[のをは]| (?:step )?(?:is|was|of))")
_ADR_SCAN = pattern(f"(?i){words.ADR_SCAN}")
_TO_BE_WRITTEN = pattern(r"(?i)起票|起草|新規|新設|作成|予定|候補|\b(?:new|draft|write|create|propose|will)\b")
_PROMPT = pattern(r"(?:^|[:：] ?)(\[[^\[\]]{1,120}\]|\.\.\.|X\.XX|YYYY-MM-DD)$")
_SYNTHESIS_LABEL = pattern(r"[*_]*(?:統合結論|(?:AoT )?Synthesis)[^:：]{0,30}[:：]")


class _Parts:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.document = source.document
        self.sections = sections_of(self.document)
        self.tables = read_tables(self.sections, source.path, source.config.vocabulary)
        self.misses = near_misses(self.document)

    @cached_property
    def broken_tables(self) -> list[Stated]:
        vocabulary = self.source.config.vocabulary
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
    parts = _Parts(source)
    return parts.read()[0] if parts.tables or parts.broken_tables else None


def read_log(source: Source) -> Log | None:
    document, named = source.document, date_in_name(source.path)
    parts = _Parts(source)
    if named is None and source.placed and not (parts.tables or parts.broken_tables):
        return None
    deliberation, voices, header = parts.read()
    if named is None and (len(voices) < 2 or not (parts.tables or parts.broken_tables or header.mode)):
        return None
    syntheses = [section for section, role in parts.roles.items() if role is Role.SYNTHESIS]
    labels = (Stated("統合結論", line.number) for line in prose(document.blocks) if _SYNTHESIS_LABEL.match(line.text))
    hidden = (miss for miss in parts.misses if not miss.is_table and role_of(miss.key) is Role.SYNTHESIS)
    aot_syntheses = (section.line for section in syntheses if "aot" in section.key and not says_not_run(section))
    title = next((section for section in document.sections if section.level), None)
    return Log(
        source.path,
        first_date(source.path.rpartition("/")[2]).iso or header.date,
        Stated(without_emphasis(title.title), title.line) if title else Stated("", 1),
        header.mode,
        header.aot_counts,
        deliberation,
        tuple(sorted(voices)),
        Stated(syntheses[-1].title[:200], syntheses[-1].line) if syntheses else next(labels, None),
        next(aot_syntheses, None) if header.mode and header.mode.text == "lightweight" else None,
        tuple(section.line for section in document.sections if _is_reflection(section.key)),
        tuple(_placeholders(document)),
        tuple(_hidden_notices(document)),
        tuple(_citations(document)),
        "adr" in document.text.lower() and bool(_ADR_SCAN.search(document.text, 0, 100_000)),
        next((Stated(miss.cause, miss.line) for miss in hidden), None),
    )


def _is_reflection(heading: str) -> bool:
    return bool(_REFLECTION.match(heading)) and not pattern(words.ABOLISHED).search(heading)


def _placeholders(document: Document) -> Iterator[Stated]:
    ours = {stated.line: stated for stated in unfilled(document)}
    for line in prose(document.blocks, ("text", "heading", "definition")):
        if line.number not in ours and line.text.endswith(("]", "...", "XX", "DD")):
            found = _PROMPT.search(mask_code(line.text[-200:], "`"))
            if found and (
                is_template(key(found[1])) if found[1][0] == "[" else found.start(1) > 0 or line.block.starts_item
            ):
                ours[line.number] = Stated(found[1], line.number)
    yield from (ours[line] for line in sorted(ours))


def _hidden_notices(document: Document) -> Iterator[Stated]:
    for block in document.blocks:
        if block.kind == "definition" and (found := NOTICE.match(block.lines[0])):
            yield Stated(found[0], block.line)


def _citations(document: Document) -> Iterator[Stated]:
    if "ADR" in document.text:
        for line in prose(document.blocks, ("text", "heading", "table", "definition")):
            if (
                "ADR" in line.text
                and (cited := ADR_CITATION.findall(plain(line.text)))
                and not _TO_BE_WRITTEN.search(line.text)
            ):
                yield from (Stated(number, line.number) for number in cited)
