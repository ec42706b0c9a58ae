"""Who speaks, and about which atom."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, mentions
from magi_lint.kinds.deliberation.model import AtomSection
from magi_lint.kinds.deliberation.read.lines import Said
from magi_lint.markup.document import Section
from magi_lint.markup.text import mask_remarks, undecorated

_VOICE = pattern(words.VOICE)
_TURN = pattern(
    rf"(?:[a-z]{{1,2}}\d{{1,5}}'* ?[/:—-]? ?)?(?:[\[【]({words.VOICE})(?:[ /:\0][^\]】]{{0,40}})?[\]】](?! ?の)"
    rf"|({words.VOICE})[ \0]*(?:$|[:—–―「]|- |[^ :、。]{{0,12}}[ \0]*:|on \w+'*:))"
)
_IN_HEADING = pattern(
    rf"(?:^|[(:/・—] ?(?!critical))[\[【]?({words.VOICE})(?![a-z]| (?!{words.AFTER_A_SPEAKER_IN_A_HEADING}))"
)
_LEADING_ATOMS = pattern(rf"[\[【]?(?i:atom:? )?({ID_LIST})")
_OPENING = 160


class Turn(NamedTuple):
    voice: str
    said: Said


def speaker(said: Said) -> str | None:
    """A mention is not a turn, nor is an empty cell."""
    if said.block.kind == "fence" or not _VOICE.search(said.lowered, 0, _OPENING):
        return None
    if said.is_heading:
        found = _IN_HEADING.search(said.section.key)
    else:
        found = _TURN.match(mask_remarks(undecorated(said.lowered[:_OPENING])))
    is_blank = said.block.kind == "table" and not said.labelled[1].strip("-— ")
    return words.VOICE_NAMES[found[found.lastindex or 0]] if found and not is_blank else None


def atom_sections(
    lines: Sequence[Said], turns: Sequence[Turn], atoms: Mapping[Section, tuple[str, ...]], known: Collection[str]
) -> list[AtomSection]:
    """An atom's voices stand under its heading. Grouped by step, an atom stands under each voice or beside it."""
    heard: dict[tuple[int, tuple[str, ...]], set[str]] = {(section.line, ids): set() for section, ids in atoms.items()}
    for line, ids, voice in _pairs(lines, {id(turn.said): turn.voice for turn in turns}, atoms, known):
        heard.setdefault((line, ids), set()).add(voice)
    return [AtomSection(line, ids, tuple(sorted(voices))) for (line, ids), voices in sorted(heard.items())]


def _pairs(
    lines: Sequence[Said], voices: Mapping[int, str], atoms: Mapping[Section, tuple[str, ...]], known: Collection[str]
) -> Iterator[tuple[int, tuple[str, ...], str]]:
    owners: list[Section] = []
    item: tuple[int, tuple[str, ...]] | None = None
    speaking: Turn | None = None
    for said in lines:
        voice = voices.get(id(said))
        if said.is_heading:
            # Voices may have headings of the same level as their atom's.
            is_sibling = voice and owners and said.section.level >= owners[0].level
            owners, item = (
                [above for above in said.section.lineage() if above in atoms] or (owners if is_sibling else []),
                None,
            )
            speaking = (
                speaking
                if speaking and speaking.said.is_heading and said.section.is_in(speaking.said.section)
                else None
            )
        speaking = Turn(voice, said) if voice else speaking
        if speaking and (voice or said.section in atoms):
            yield from ((owner.line, atoms[owner], speaking.voice) for owner in owners)
        if said.block.kind == "table" or not (owners or said.block.kind == "fence"):
            led = _LEADING_ATOMS.match(undecorated(said.text))
            names = led[1] if led else said.text[:_OPENING] if voice else ""
            if ids := tuple(name for name in mentions(names, known) if name in known):
                item = (said.line, ids) if led else item
                if speaking and (voice or said.block.kind != "table" or speaking.said.block is not said.block):
                    yield said.line, ids, speaking.voice
            if voice and item:
                yield *item, voice
