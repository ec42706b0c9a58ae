"""What follows the last probe: a hold, a ruling, a final conclusion."""

from collections.abc import Mapping, Sequence

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import Ending, Probe
from magi_lint.kinds.deliberation.read.fields import labelled
from magi_lint.kinds.deliberation.read.headings import Role, says_not_run
from magi_lint.kinds.deliberation.read.lines import Said, below, is_unwritten
from magi_lint.kinds.deliberation.read.stance import affirms, holds, sentences
from magi_lint.markup.document import Section

#: The last word is the final conclusion if the log has one, else its synthesis.
_LAST_WORDS = (pattern(words.FINAL_CONCLUSION), pattern(words.SYNTHESIS.pattern), pattern(rf"^(?:{words.CONCLUSION})$"))
_LONGEST_LABEL = 40


def read_ending(lines: Sequence[Said], roles: Mapping[Section, Role], probe: Probe) -> Ending:
    later = [said for said in lines if said.line >= probe.line and not said.is_code]
    # gabriel's own words neither rule nor conclude.
    later = [said for said in later if "reasoning" not in dict(labelled(said))]
    statuses = [
        said
        for said in lines
        if said.line < probe.line and said.section.level < 2 and words.STATUS_LABEL.fullmatch(said.labelled[0])
    ]
    hold = next((said.line for said in (*later, *statuses) if "affirmed" in holds(said.lowered)), None)
    later = [
        said for said in later if not (words.NOTICE.search(said.text) or (said.block.quoted and said.line <= probe.end))
    ]
    ruling = next((said.line for place, said in enumerate(later) if _is_ruling(later, place)), None)
    if went_ahead := next((said.line for said in later if words.WENT_AHEAD.search(said.lowered)), None):
        return Ending(hold, ruling, went_ahead)
    last_word = _last_word(later, roles)
    texts = [
        said.labelled[1] if said is last_word[0] else said.lowered
        for said in last_word
        if not said.is_heading and not labelled(said)
    ]
    texts = [text for text in texts if text]
    if (
        not texts
        or is_unwritten(texts[0])
        or (len(texts) == 1 and last_word[0].is_heading and says_not_run(last_word[0].section))
    ):
        return Ending(hold, ruling)
    texts.append(last_word[0].lowered if last_word[0].is_heading else last_word[0].lowered.partition(":")[0])
    if any("affirmed" in holds(text) for text in texts) or words.WAITS_FOR_A_PERSON.search(sentences(texts[0])[0]):
        return Ending(hold or last_word[0].line, ruling)
    is_doubtful = any(
        words.WAITS_FOR_A_PERSON.search(text) or words.PROVISIONAL.search(text) or "unclear" in holds(text)
        for text in texts
    )
    return Ending(hold, ruling, last_word[0].line, is_doubtful=bool(hold and is_doubtful))


def _is_ruling(lines: Sequence[Said], place: int) -> bool:
    """A heading or label of a ruling with a decision under it, or a sentence that tells of one."""
    said = lines[place]
    label, value = said.labelled
    label, value = (said.lowered, "") if said.is_heading and not label else (label, value)
    if words.A_MODEL_RULES.search(said.lowered):
        return False
    if words.RULING.search(label) and (said.is_heading or len(label) < _LONGEST_LABEL):
        title = said.lowered.removesuffix(value)
        rest = (
            other.lowered for other in lines[place + 1 :] if other.section.is_in(said.section) and not other.is_heading
        )
        value = value or next(rest if said.is_heading else (other.lowered for other in below(lines, place)), "")
        return not (
            words.A_MODEL_RULES.search(value)
            or is_unwritten(value)
            or words.NO_ANSWER.search(sentences(value)[0].strip("()"))
            or words.ONLY_ASKED.search(title)
        )
    return bool(words.A_PERSON_IS_QUOTED.match(said.lowered)) or any(
        affirms(words.RULING_GIVEN, text) and not words.WAITS_FOR_A_PERSON.search(text)
        for text in sentences(said.lowered)
    )


def _last_word(lines: Sequence[Said], roles: Mapping[Section, Role]) -> list[Said]:
    titles = [
        (place, said.section.key if said.is_heading else said.labelled[0])
        for place, said in enumerate(lines)
        if said.block.kind != "table" and not any(roles[above] is Role.ATOM for above in said.section.lineage())
    ]
    for form in _LAST_WORDS:
        if places := [place for place, title in titles if len(title) < 2 * _LONGEST_LABEL and form.search(title)]:
            first, *rest = lines[places[-1] :]
            whole = [said for said in rest if said.section.is_in(first.section)]
            return [first, *(whole if first.is_heading else below(lines, places[-1]))]
    return []
