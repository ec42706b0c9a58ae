"""What follows the last probe: a hold, a ruling, a final conclusion."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, islice

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import IS_ID
from magi_lint.kinds.deliberation.model import Ending, Handling, Probe
from magi_lint.kinds.deliberation.read.doubts import departures
from magi_lint.kinds.deliberation.read.fields import labelled
from magi_lint.kinds.deliberation.read.headings import Role, says_not_run
from magi_lint.kinds.deliberation.read.lines import Said, is_unwritten, place_of, under
from magi_lint.kinds.deliberation.read.stance import affirms, holds, sentences
from magi_lint.markup.document import Section
from magi_lint.markup.text import Stated

#: The last word is the final conclusion if the log has one, else its synthesis.
_LAST_WORDS = (pattern(words.FINAL_CONCLUSION), words.SYNTHESIS, pattern(rf"^(?:{words.CONCLUSION})$"))
_FINAL = pattern(words.OUTCOME_WORDS["finalise"])
_LONGEST_LABEL = 40


def read_ending(lines: Sequence[Said], roles: Mapping[Section, Role], probe: Probe) -> Ending:
    return _awaiting(lines, roles, probe)._replace(departures=tuple(departures(lines, probe)))


def _awaiting(lines: Sequence[Said], roles: Mapping[Section, Role], probe: Probe) -> Ending:
    start = place_of(lines, probe.line)
    statuses = [
        said for said in lines[:start] if said.section.level < 2 and words.STATUS_LABEL.fullmatch(said.labelled[0])
    ]
    # gabriel's own words neither rule nor conclude.
    later = [said for said in lines[start:] if not said.is_code and "reasoning" not in dict(labelled(said))]
    hold = next((said.line for said in (*later, *statuses) if _is_held(said.lowered)), None)
    later = [said for said in later if not _is_gabriels(said, probe)]
    rulings = [place for place in range(len(later)) if _is_ruling(later, place)]
    presumed = _first((said for place in rulings[:1] for said in _opening(later, place)), words.PRESUMED.search)
    ruling = later[rulings[0]].line if rulings and not presumed else None
    if went_ahead := next((said.line for said in later if words.WENT_AHEAD.search(said.lowered)), None):
        return Ending(hold, ruling, went_ahead)
    handling = probe.handling
    rest = [said for said in later if said.line > (handling.line if handling else probe.verdict_line)]
    maybe_ruled = presumed or _first(rest, _may_be_ruling)
    maybe_held = None if hold else _first(later, _may_be_held) or _unknown_deed(handling) or maybe_ruled
    if (place := _last_word(later, roles)) is None:
        after = [said for said in rest if said.line > (hold or probe.end)]
        told = _first(after, _goes_on if hold else partial(affirms, words.CONCLUDES))
        return (
            Ending(hold, ruling, told.line, told if hold else maybe_ruled)
            if told
            else Ending(hold, ruling, doubt=maybe_held)
        )
    first = later[place]
    title, value = (first.lowered, "") if first.is_heading else first.lowered.partition(":")[::2]
    body = [said for said in under(later, place) if not labelled(said)]
    texts = [text for text in (value.strip(), *(said.lowered for said in body)) if text]
    if not texts or is_unwritten(texts[0]) or (first.is_heading and not texts[1:] and says_not_run(first.section)):
        return Ending(hold, ruling, doubt=maybe_held)
    if any(map(_is_held, (title, *texts))) or words.WAITS_FOR_A_PERSON.search(sentences(texts[0])[0]):
        undone = _first((said for said in rest if said.line > first.line), _goes_on)
        return Ending(hold or first.line, ruling, undone and undone.line, undone)
    own = [first, *body] if hold else [first, *body[: not value]]
    between: Iterable[Said] = (
        said for said in rest if probe.end < said.line < first.line and _is_a_strangers_turn(said)
    )
    between = chain(between, (said for said in rest if said.line < first.line and _is_like_a_ruling(said.lowered)))
    doubt = _first(own, _may_be_held) or _first(own, partial(_is_reserved, is_held=bool(hold)))
    return Ending(hold, ruling, first.line, doubt or maybe_ruled or _first(between, bool))


def _is_gabriels(said: Said, probe: Probe) -> bool:
    is_quoted = said.block.quoted and said.line <= probe.end and not words.A_PERSON.fullmatch(said.labelled[0])
    return bool(is_quoted or words.NOTICE.search(said.text))


def _opening(lines: Sequence[Said], place: int) -> list[Said]:
    return [lines[place], *islice(under(lines, place), 1)]


def _is_like_a_ruling(text: str) -> bool:
    is_none = words.NO_ANSWER.search(text) or words.NEGATIVE.search(text) or words.VOICE.search(text)
    return not is_none and any(map(words.LIKE_A_RULING.search, sentences(text)))


def _unknown_deed(handling: Handling | None) -> Stated | None:
    is_unknown = handling and handling.has_unknown_clause and not words.HOLD.search(handling.stated.text)
    return handling.stated if handling and is_unknown else None


def _first(lines: Iterable[Said], fits: Callable[[str], object]) -> Stated | None:
    return next((said.states(said.text) for said in lines if fits(said.lowered)), None)


def _goes_on(text: str) -> bool:
    return affirms(words.CONCLUDES, text) or affirms(words.GOES_ON, text)


def _is_held(text: str) -> bool:
    return "affirmed" in holds(text)


def _may_be_held(text: str) -> bool:
    """A known word of a hold has been weighed already; it may be said of something else."""
    others = "。".join(sentence for sentence in sentences(text) if not words.HOLD.search(sentence))
    return "unclear" in holds(text) or bool(words.WAITS_FOR_A_PERSON.search(others) or words.LEFT_OPEN.search(others))


def _is_reserved(text: str, *, is_held: bool) -> bool:
    """A conclusion that does not call itself final, and speaks of a person or, after a hold, denies something."""
    if words.HOLD.search(text) or affirms(_FINAL, text):
        return False
    return is_held if words.NEGATIVE.search(text) else bool(words.A_PERSON.search(text))


def _is_a_strangers_turn(said: Said) -> bool:
    """`Priya: take the hall`, in a section that we do not know."""
    label, value = said.labelled
    known = (words.RULING, words.VOICE, words.STATUS_LABEL, words.CONCLUDING, words.ABOUT_A_PROBE)
    is_known = said.is_heading or labelled(said) or any(form.search(f"{said.section.key} {label}") for form in known)
    return bool(label and value) and not (is_known or words.NO_ANSWER.search(value) or IS_ID.match(said.text))


def _may_be_ruling(text: str) -> bool:
    is_none = any(form.search(text) for form in (words.NO_ANSWER, words.A_MODEL_RULES, words.WAITS_FOR_A_PERSON))
    return not is_none and affirms(words.A_PERSON_SPEAKS, text) and bool(words.PAST.search(text))


def _is_ruling(lines: Sequence[Said], place: int) -> bool:
    """A heading or label of a ruling with a decision under it, or a sentence that tells of one."""
    said = lines[place]
    label, value = (said.lowered, "") if said.is_heading and not said.labelled[0] else said.labelled
    if words.A_MODEL_RULES.search(said.lowered):
        return False
    if words.RULING.search(label) and (said.is_heading or len(label) < _LONGEST_LABEL):
        title = said.lowered.removesuffix(value)
        value = value or next((other.lowered for other in under(lines, place)), "")
        is_absent = is_unwritten(value) or words.NO_ANSWER.search(sentences(value)[0].strip("()"))
        return not (is_absent or words.A_MODEL_RULES.search(value) or words.ONLY_ASKED.search(title))
    given = (text for text in sentences(said.lowered) if affirms(words.RULING_GIVEN, text))
    return bool(words.A_PERSON_IS_QUOTED.match(said.lowered)) or not all(map(words.WAITS_FOR_A_PERSON.search, given))


def _last_word(lines: Sequence[Said], roles: Mapping[Section, Role]) -> int | None:
    titles = [
        (place, said.section.key if said.is_heading else said.labelled[0])
        for place, said in enumerate(lines)
        if said.block.kind != "table" and not any(roles[above] is Role.ATOM for above in said.section.lineage())
    ]
    fitting = (
        place for form in _LAST_WORDS for place, title in reversed(titles) if form.search(title[:_LONGEST_LABEL])
    )
    return next(fitting, None)
