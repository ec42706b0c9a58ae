"""Who speaks, and about which atom."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, IS_ID, mentions
from magi_lint.kinds.deliberation.model import AtomSection
from magi_lint.kinds.deliberation.read.headings import is_bold
from magi_lint.kinds.deliberation.read.lines import TextLine, says_nothing
from magi_lint.markup.document import Section
from magi_lint.markup.text import undecorated

_NAMES = words.VOICE_NAMES | words.OLD_VOICE_NAMES
_STEPS = "|".join((*words.DIVERGENCE, *words.DEBATE, *words.CONVERGENCE))
#: A name that opens a line or a sentence, perhaps after a step, an atom or a role, and the mark that makes it a label.
_SPEAKER = pattern(
    r"(?:^(?:(?:step ?\d|[a-z]{1,2}\d{1,5}'*) ?[/:—-]? ?|[^ :]{1,4} |[^ :(]{1,12} ?(?=\(\w+\):))?"
    rf"|^(?:{_STEPS})[^。]{{0,40}}?|(?<=[。/])|(?<=[.;/] ))"
    rf"(?P<bracket>[\[【(])?(?P<name>{'|'.join(_NAMES)})(?![a-z])"
    r"(?(bracket)(?:[ /:][^\]】)]{0,40})?[\]】)]|(?: ?\([^()]{0,40}\))?) ?"
    r"(?P<mark>$|(?:の?[^ :、。]{1,8}|on \w+'*|'s \w+|\w+)? ?:|[—–―→「]|- )?"
)
_SPEAKER_IN_HEADING = pattern(
    rf"(?:^|(?:[(:/・—&] ?|(?<=[^\x00-\x7f]) )(?!critical))[\[【]?({'|'.join(_NAMES)})(?![a-z]| (?!conclu)[a-z])"
)
_LEADING_ATOMS = pattern(rf"(?:\(\d+\) ?)?[\[【]?(?i:atom:? )?({ID_LIST})|[^()]{{1,30}}\(({ID_LIST})\)$")
#: After a name in bold, these show that it is only mentioned.
_MENTION_MARKS = ("の", "と", "や", "も", "を", "に", "・", "、", ",", "/", "'", "and ")
_Ids = tuple[str, ...]


class Turn(NamedTuple):
    voice: str
    line: TextLine
    #: What the voice says on that line, or else on the next.
    text: str
    #: It is only a note such as "skipped".
    is_left_out: bool
    #: It is neither left out nor template text.
    is_spoken: bool


def read_turns(lines: Sequence[TextLine]) -> Iterator[Turn]:
    """Each place where a voice's name is a label or a heading, and something follows it."""
    speakers = [list(_speakers(line)) for line in lines]
    for index, line in enumerate(lines):
        for voice, rest in speakers[index]:
            if not rest.strip("-—: ") and line.block.kind != "table" and index + 1 < len(lines):
                below = lines[index + 1]
                is_own = below.section.is_in(line.section) if line.is_heading else not below.is_heading
                is_repeated = [voice] == [name for name, _ in speakers[index + 1]]
                rest = below.text if is_own and (is_repeated or line.is_heading or not speakers[index + 1]) else ""
            if rest.strip("-—: "):
                is_left_out = rest.lower().strip("().。") in words.SKIPPED
                yield Turn(voice, line, rest, is_left_out, is_spoken=not (is_left_out or says_nothing(rest.lower())))


def _speakers(line: TextLine) -> Iterator[tuple[str, str]]:
    """Each voice that takes a turn on a line, with the text after its name."""
    if line.is_code or not words.has_any(line.lowered, _NAMES):
        return
    if line.is_heading:
        names = _SPEAKER_IN_HEADING.findall(line.section.key)
        yield from ((_NAMES[name], line.value if line.label else "") for name in names)
        return
    # A line that is all in bold is a label for what follows, with or without its colon.
    colon = ":" if is_bold(line.source) and not line.label else ""
    text = undecorated(line.text)
    for found in _SPEAKER.finditer(undecorated(line.lowered) + colon):
        name, rest, is_first = found["name"], text[found.end() :].strip(), not found.start()
        opens_in_bold = is_first and line.source.lower().startswith(f"**{name}")
        if name in words.OLD_VOICE_NAMES:
            # `[CRITICAL by gabriel]` and `critical issue:` are no turn of the critic.
            is_turn = is_first and found["mark"] in ("", ":") and "gabriel" not in found[0]
        else:
            is_marked = found["mark"] is not None and (is_first or found["mark"].endswith((":", "「")))
            is_set_off = opens_in_bold or (is_first and found["bracket"] is not None)
            is_turn = is_marked or (is_set_off and not rest.startswith(_MENTION_MARKS))
        if is_turn:
            yield _NAMES[name], rest


def atom_sections(
    lines: Sequence[TextLine],
    turns: Sequence[Turn],
    headings: Mapping[Section, _Ids],
    known: Collection[str],
    debate_end: int,
) -> list[AtomSection]:
    """The voices that speak on each atom: under its heading, or in an item or row that names it."""
    voices_at: dict[tuple[int, _Ids], set[str]] = {(section.line, ids): set() for section, ids in headings.items()}
    voices = {line: {turn.voice for turn in own} for line, own in groupby(turns, lambda turn: turn.line)}
    for number, ids, speakers in _speakers_by_atom(lines, voices, headings, known):
        voices_at.setdefault((number, ids), set()).update(speakers)
    # A voice counts for every atom if one of its turns is tied to none or, with no atom headings, if it names none.
    general = {voice for (number, ids), own in voices_at.items() if not ids and number < debate_end for voice in own}
    voices_at = {place: own for place, own in voices_at.items() if place[1]}
    general |= {turn.voice for turn in turns if not headings}.difference(*voices_at.values())
    return [AtomSection(number, ids, tuple(sorted(own | general))) for (number, ids), own in sorted(voices_at.items())]


def _speakers_by_atom(
    lines: Sequence[TextLine],
    voices: Mapping[TextLine, set[str]],
    headings: Mapping[Section, _Ids],
    known: Collection[str],
) -> Iterator[tuple[int, _Ids, set[str]]]:
    """A line, the atoms that are debated there, and the voices that speak. With no atoms, they speak on all."""
    owners: list[Section] = []
    item: tuple[TextLine, _Ids] | None = None
    last_turn: TextLine | None = None
    for line in (line for line in lines if not line.is_code):
        own = voices.get(line, set())
        if line.is_heading:
            # Voices may have headings of the same level as their atom's.
            siblings = owners if own and owners and line.section.level >= owners[0].level else []
            owners, item = [above for above in line.section.lineage() if above in headings] or siblings, None
            goes_on = last_turn and last_turn.is_heading and line.section.is_in(last_turn.section)
            last_turn = last_turn if goes_on else None
        elif owners and not own and line.block.kind != "table":
            continue
        last_turn = line if own else last_turn
        # A voice in a table speaks in its own row alone.
        is_speaking = last_turn and (last_turn.block.kind != "table" or last_turn.line == line.line)
        speakers = voices[last_turn] if last_turn and is_speaking else set()
        yield from ((owner.line, headings[owner], speakers) for owner in owners if own or line.section in headings)
        if line.block.kind == "table" or not owners:
            led = _LEADING_ATOMS.match(undecorated(line.text))
            is_led = led and not (speakers and last_turn and last_turn.is_heading)
            text = (led[1] or led[2]) if led and is_led else line.text if speakers or line.is_heading else ""
            ids = tuple(name for name in mentions(text, known) if name in known)
            item = (line, ids) if ids and (led or line.is_heading) else item
            if ids and speakers:
                yield line.line, ids, speakers
            if item and own and _is_under(line, item[0]):
                yield item[0].line, item[1], own
            elif speakers and not (led or owners or IS_ID.search(line.label)) and line.block.kind == "text":
                if line not in voices or any(rest for _, rest in _speakers(line)):
                    yield line.line, (), speakers


def _is_under(line: TextLine, item: TextLine) -> bool:
    is_in_its_paragraph = line.block is item.block and line.block.kind == "text"
    return item.is_heading or line.line == item.line or line.block.level > item.block.level or is_in_its_paragraph
