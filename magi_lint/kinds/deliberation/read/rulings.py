"""A person's ruling after an escalation, and the words that may be one."""

from collections.abc import Sequence
from itertools import islice

from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import IS_ID
from magi_lint.kinds.deliberation.read.fields import labelled
from magi_lint.kinds.deliberation.read.lines import LONGEST_LABEL, Said, first_that, is_unwritten, under
from magi_lint.kinds.deliberation.read.stance import affirms, sentences
from magi_lint.markup.text import Stated


def read_ruling(lines: Sequence[Said]) -> tuple[int | None, Stated | None]:
    """Its line, or else the words in its opening that only presume it."""
    place = next((place for place in range(len(lines)) if _is_ruling(lines, place)), None)
    if place is None:
        return None, None
    presumed = first_that([lines[place], *islice(under(lines, place), 1)], words.PRESUMED.search)
    return None if presumed else lines[place].line, presumed


def _is_ruling(lines: Sequence[Said], place: int) -> bool:
    """A heading or label of a ruling with a decision under it, or a sentence that tells of one."""
    said = lines[place]
    label, value = (said.lowered, "") if said.is_heading and not said.labelled[0] else said.labelled
    if words.A_MODEL_RULES.search(said.lowered):
        return False
    if words.RULING.search(label) and (said.is_heading or len(label) < LONGEST_LABEL):
        title = said.lowered.removesuffix(value)
        value = value or next((other.lowered for other in under(lines, place)), "")
        is_absent = is_unwritten(value) or words.NO_ANSWER.search(sentences(value)[0].strip("()"))
        return not (is_absent or words.A_MODEL_RULES.search(value) or words.ONLY_ASKED.search(title))
    given = (text for text in sentences(said.lowered) if affirms(words.RULING_GIVEN, text))
    return bool(words.A_PERSON_IS_QUOTED.match(said.lowered)) or not all(map(words.WAITS_FOR_A_PERSON.search, given))


def may_be_ruling(text: str) -> bool:
    is_none = any(form.search(text) for form in (words.NO_ANSWER, words.A_MODEL_RULES, words.WAITS_FOR_A_PERSON))
    return not is_none and affirms(words.A_PERSON_SPEAKS, text) and bool(words.TOLD_AS_PAST.search(text))


def may_be_approval(text: str) -> bool:
    is_none = words.NO_ANSWER.search(text) or words.NEGATIVE.search(text) or words.VOICE.search(text)
    return not is_none and any(map(words.LIKE_A_RULING.search, sentences(text)))


def is_a_strangers_turn(said: Said) -> bool:
    """`Priya: take the hall`, in a section that we do not know."""
    label, value = said.labelled
    known = (words.RULING, words.VOICE, words.STATUS_LABEL, words.CONCLUDING, words.ABOUT_A_PROBE)
    is_known = said.is_heading or labelled(said) or any(form.search(f"{said.section.key} {label}") for form in known)
    return bool(label and value) and not (is_known or words.NO_ANSWER.search(value) or IS_ID.match(said.text))
