"""What follows the last probe: a hold, a ruling, a final conclusion."""

from collections.abc import Mapping, Sequence
from functools import partial

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import Ending, Handling, Probe
from magi_lint.kinds.deliberation.read.doubts import departures
from magi_lint.kinds.deliberation.read.fields import is_reasoning, labelled
from magi_lint.kinds.deliberation.read.headings import Role, says_not_run
from magi_lint.kinds.deliberation.read.lines import LONGEST_LABEL, Said, first_that, is_unwritten, place_of, under
from magi_lint.kinds.deliberation.read.rulings import is_a_strangers_turn, may_be_approval, may_be_ruling, read_ruling
from magi_lint.kinds.deliberation.read.stance import affirms, holds, is_held, sentences
from magi_lint.markup.document import Section
from magi_lint.markup.text import Stated

#: The last word is the final conclusion if the log has one, else its synthesis.
_LAST_WORDS = (pattern(words.FINAL_CONCLUSION), words.SYNTHESIS, pattern(rf"^(?:{words.CONCLUSION})$"))
_FINAL = pattern(words.OUTCOME_WORDS["finalise"])


def read_ending(lines: Sequence[Said], roles: Mapping[Section, Role], probe: Probe) -> Ending:
    return _awaiting(lines, roles, probe)._replace(departures=tuple(departures(lines, probe)))


def _awaiting(lines: Sequence[Said], roles: Mapping[Section, Role], probe: Probe) -> Ending:
    start = place_of(lines, probe.line)
    statuses = [
        said for said in lines[:start] if said.section.level < 2 and words.STATUS_LABEL.fullmatch(said.labelled[0])
    ]
    # gabriel's own words neither rule nor conclude.
    later = [said for said in lines[start:] if not said.is_code and not is_reasoning(said)]
    hold = next((said.line for said in (*later, *statuses) if is_held(said.lowered)), None)
    later = [said for said in later if not _is_gabriels(said, probe)]
    ruling, presumed = read_ruling(later)
    if went_ahead := next((said.line for said in later if words.WENT_AHEAD.search(said.lowered)), None):
        return Ending(hold, ruling, went_ahead)
    if presumed:
        return Ending(hold, doubt=presumed, may_be_ruled=True)
    rest = [said for said in later if said.line > probe.handled_at]
    maybe_ruled = first_that(rest, may_be_ruling)
    maybe_held = None if hold else first_that(later, _may_be_held) or _unknown_deed(probe.handling) or maybe_ruled
    if (place := _last_word(later, roles)) is None:
        after = [said for said in rest if said.line > (hold or probe.end)]
        told = first_that(after, _goes_on if hold else partial(affirms, words.CONCLUDES))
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
    if any(map(is_held, (title, *texts))) or words.WAITS_FOR_A_PERSON.search(sentences(texts[0])[0]):
        undone = first_that((said for said in rest if said.line > first.line), _goes_on)
        return Ending(hold or first.line, ruling, undone and undone.line, undone)
    own = [first, *body] if hold else [first, *body[: not value]]
    above = (said for said in rest if said.line < first.line)
    between = (it for it in above if may_be_approval(it.lowered) or (it.line > probe.end and is_a_strangers_turn(it)))
    doubt = first_that(own, _may_be_held) or first_that(own, partial(_is_reserved, follows_hold=bool(hold)))
    return Ending(hold, ruling, first.line, doubt or maybe_ruled or first_that(between, bool))


def _is_gabriels(said: Said, probe: Probe) -> bool:
    is_quoted = said.block.quoted and said.line <= probe.end and not words.A_PERSON.fullmatch(said.labelled[0])
    return bool(is_quoted or words.NOTICE.search(said.text))


def _unknown_deed(handling: Handling | None) -> Stated | None:
    is_unknown = handling and handling.has_unknown_clause and not words.HOLD.search(handling.stated.text)
    return handling.stated if handling and is_unknown else None


def _goes_on(text: str) -> bool:
    return affirms(words.CONCLUDES, text) or affirms(words.GOES_ON, text)


def _may_be_held(text: str) -> bool:
    """A known word of a hold has been weighed already; it may be said of something else."""
    others = "。".join(sentence for sentence in sentences(text) if not words.HOLD.search(sentence))
    return "unclear" in holds(text) or bool(words.WAITS_FOR_A_PERSON.search(others) or words.LEFT_OPEN.search(others))


def _is_reserved(text: str, *, follows_hold: bool) -> bool:
    """A conclusion that does not call itself final, and speaks of a person or, after a hold, denies something."""
    if words.HOLD.search(text) or affirms(_FINAL, text):
        return False
    return follows_hold if words.NEGATIVE.search(text) else bool(words.A_PERSON_DECIDES.search(text))


def _last_word(lines: Sequence[Said], roles: Mapping[Section, Role]) -> int | None:
    titles = [
        (place, said.section.key if said.is_heading else said.labelled[0])
        for place, said in enumerate(lines)
        if said.block.kind != "table" and not any(roles[above] is Role.ATOM for above in said.section.lineage())
    ]
    fitting = (place for form in _LAST_WORDS for place, title in reversed(titles) if form.search(title[:LONGEST_LABEL]))
    return next(fitting, None)
