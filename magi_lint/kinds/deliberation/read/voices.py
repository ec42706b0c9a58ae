"""Who speaks, and about which atom."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, mentions
from magi_lint.kinds.deliberation.model import AtomSection
from magi_lint.kinds.deliberation.read.lines import Said
from magi_lint.markup.document import Section
from magi_lint.markup.text import undecorated

_SENTENCE_START = (
    r"^(?:(?:step ?\d|[a-z]{1,2}\d{1,5}'*) ?[/:—-]? ?|[^ :]{1,4} |[^ :(]{1,12} ?(?=\(\w+\):))?"
    r"|(?<=[。、])|(?<=[.;,] )|(?<=[.!?]\" )|(?<=[ぁ-ん] )"
)
_CLOSING = r"(?(open)(?:[ /:][^\]】)]{0,40})?[\]】)]|(?: ?\([^()]{0,40}\))?)"
_LABEL_END = rf"$|\.\.\.|[^\w\s、。,.'ぁ-鿿](?! ?(?:{words.VOICE.pattern}))|[^ :、。]{{0,12}} ?:|on \w+'*:"
_TURN = pattern(
    rf"(?:{_SENTENCE_START})(?P<open>[\[【(])?(?P<name>{words.VOICE.pattern})(?![a-z]){_CLOSING} ?"
    rf"(?:(?P<colon>{_LABEL_END})|(?!{words.ONLY_A_MENTION})\S)"
)
_IN_HEADING = pattern(
    rf"(?:^|(?:[(:/・—] ?|(?<=[^\x00-\x7f]) )(?!critical))[\[【]?({words.VOICE.pattern})"
    rf"(?![a-z]| (?!{words.AFTER_A_SPEAKER_IN_A_HEADING}))"
)
_LEADING_ATOMS = pattern(rf"(?:\(\d+\) ?)?[\[【]?(?i:atom:? )?({ID_LIST})")
_Ids = tuple[str, ...]


class Turn(NamedTuple):
    voice: str
    said: Said
    #: The voice is a sentence's subject, and no label.
    is_narrated: bool = False


def turns(said: Said) -> Iterator[Turn]:
    """A mention is not a turn, nor is an empty cell."""
    if (
        said.is_code
        or not words.VOICE.search(said.lowered)
        or (said.block.kind == "table" and not said.labelled[1].strip("-— "))
    ):
        return
    if said.is_heading:
        yield from (Turn(words.VOICE_NAMES[found[1]], said) for found in _IN_HEADING.finditer(said.section.key))
        return
    # `[CRITICAL by gabriel]` is no turn of the critic.
    for found in _TURN.finditer(words.NOTICE.sub("", undecorated(said.lowered))):
        is_label = found["colon"] is not None or found["open"] in ("[", "【")
        if found["name"] not in words.OLD_VOICE_NAMES or (is_label and not found.start()):
            yield Turn(words.VOICE_NAMES[found["name"]], said, is_narrated=not is_label)


def atom_sections(
    lines: Sequence[Said], spoken: Sequence[Turn], atoms: Mapping[Section, tuple[str, ...]], known: Collection[str]
) -> list[AtomSection]:
    """An atom's voices stand under its heading. Grouped by step, an atom stands under each voice or beside it."""
    heard: dict[tuple[int, tuple[str, ...]], set[str]] = {(section.line, ids): set() for section, ids in atoms.items()}
    voices = {id(said): {turn.voice for turn in own} for said, own in groupby(spoken, lambda turn: turn.said)}
    for line, ids, speakers in _pairs(lines, voices, atoms, known):
        heard.setdefault((line, ids), set()).update(speakers)
    # Where atoms are debated together, a voice that names none speaks to all.
    general = set() if atoms else {turn.voice for turn in spoken}.difference(*heard.values())
    return [AtomSection(line, ids, tuple(sorted(voices | general))) for (line, ids), voices in sorted(heard.items())]


def _pairs(
    lines: Sequence[Said], voices: Mapping[int, set[str]], atoms: Mapping[Section, _Ids], known: Collection[str]
) -> Iterator[tuple[int, _Ids, set[str]]]:
    owners: list[Section] = []
    item: tuple[Said, _Ids] | None = None
    floor: Said | None = None  # the line at which the last voice began to speak
    for said in (said for said in lines if not said.is_code):
        own = voices.get(id(said), set())
        if said.is_heading:
            # Voices may have headings of the same level as their atom's.
            siblings = owners if own and owners and said.section.level >= owners[0].level else []
            owners, item = [above for above in said.section.lineage() if above in atoms] or siblings, None
            floor = floor if floor and floor.is_heading and said.section.is_in(floor.section) else None
        floor = said if own else floor
        # A voice in a table speaks in its own row alone.
        speaking = own or (
            voices[id(floor)] if floor and (floor.block.kind != "table" or floor.line == said.line) else set()
        )
        yield from ((owner.line, atoms[owner], speaking) for owner in owners if own or said.section in atoms)
        if said.block.kind == "table" or not owners:
            led = _LEADING_ATOMS.match(undecorated(said.text))
            text = led[1] if led else said.text if speaking or said.is_heading else ""
            ids = tuple(name for name in mentions(text, known) if name in known)
            item = (said, ids) if ids and (led or said.is_heading) else item
            yield from [(said.line, ids, speaking)] * bool(ids and speaking)
            if item and own and _is_under(said, item[0]):
                yield item[0].line, item[1], own


def _is_under(said: Said, item: Said) -> bool:
    is_in_its_paragraph = said.block is item.block and said.block.kind == "text"
    return item.is_heading or said.line == item.line or said.block.level > item.block.level or is_in_its_paragraph
