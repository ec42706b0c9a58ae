"""Who speaks, and about which atom."""

from collections.abc import Iterator, Mapping

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import IS_ID
from magi_lint.kinds.deliberation.model import VOICES, AtomSection
from magi_lint.markup.document import Section, rows
from magi_lint.markup.text import Stated, key, mask_remarks, plain, undecorated

_NAMES = "|".join(words.VOICE_NAMES)
_MAY_SPEAK = pattern(rf"(?i)\W{{0,10}}?(?:{_NAMES})")
_TURN = pattern(
    rf"[\[【]({_NAMES})(?:[ /:\0][^\]】]{{0,40}})?[\]】](?! ?の)|({_NAMES})[ \0]*(?:$|[:—–―]|- "
    rf"|[^ :、。]{{0,12}}[ \0]*:)"
)
_IN_HEADING = pattern(rf"(?:^|[(:/・—] ?)[\[【]?({_NAMES})(?![a-z]| (?!\(|の|結論|conclusion|[—–/:-]))")


def turns(section: Section) -> Iterator[Stated]:
    """The turns under this very heading. A mention is not a turn."""
    if found := _IN_HEADING.search(section.key):
        if found.start() == 0 or found[1] != "critical":
            yield Stated(words.VOICE_NAMES[found[1]], section.line)
    for block in section.blocks:
        if block.kind in ("text", "definition", "heading"):
            for number, text in enumerate(block.lines, block.line):
                if _MAY_SPEAK.match(text) and (found := _TURN.match(mask_remarks(undecorated(key(text[:160]))))):
                    yield Stated(words.VOICE_NAMES[found[1] or found[2]], number)


def tabled_voices(section: Section) -> Iterator[AtomSection]:
    """Voices as the columns of a table of atoms, or as the rows of any table (then with no atoms)."""
    for block in section.blocks:
        if block.kind == "table" and any(name in "".join(block.lines[:8]) for name in VOICES):
            header, *body = rows(block)
            in_columns = [_voice(cell) for cell in header.cells]
            for row in filter(lambda row: row.cells, body):
                if voice := _voice(row.cells[0]):
                    yield AtomSection(row.line, (), (voice,))
                elif any(in_columns):
                    spoke = tuple(name for name, cell in zip(in_columns, row.cells, strict=False) if name and cell)
                    atom = IS_ID.match(plain(row.cells[0]))
                    yield AtomSection(row.line, (atom[0],) if atom else (), spoke)


def _voice(cell: str) -> str | None:
    found = _MAY_SPEAK.match(cell) and _TURN.fullmatch(mask_remarks(key(cell[:160])))
    return words.VOICE_NAMES[found[1] or found[2]] if found else None


def atom_sections(
    atoms: Mapping[Section, tuple[str, ...]], spoken: Mapping[Section, list[Stated]]
) -> tuple[list[AtomSection], set[str]]:
    """The sections of atoms with the voices heard in each, and all the voices of the record."""
    heard: dict[Section, set[str]] = {section: set() for section in atoms}
    tabled = []
    everyone: set[str] = set()
    latest = None
    for section, section_turns in spoken.items():
        in_tables = list(tabled_voices(section))
        tabled += [row for row in in_tables if row.atoms]
        voices = {turn.text for turn in section_turns}.union(*(row.voices for row in in_tables if not row.atoms))
        everyone.update(voices, *(row.voices for row in in_tables))
        owners = [above for above in section.lineage() if above in heard]
        # Voices may have headings of the same level as their atom's.
        latest = owners[0] if owners else latest if latest and section.level >= latest.level and voices else None
        for owner in owners or ([latest] if latest else []):
            heard[owner] |= voices
    found = [AtomSection(section.line, atoms[section], tuple(sorted(heard[section]))) for section in atoms]
    return found + tabled, everyone
