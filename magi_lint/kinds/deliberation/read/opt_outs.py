"""Declarations that the probe is skipped."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import OptOut
from magi_lint.kinds.deliberation.read.headings import LABEL_LEVEL, PROBING, Role
from magi_lint.kinds.deliberation.read.lines import Said, is_unwritten, value_at
from magi_lint.kinds.deliberation.read.stance import affirms, sentences
from magi_lint.kinds.deliberation.verdicts import VERDICTS
from magi_lint.markup.document import Section
from magi_lint.markup.text import without_remarks

_LABEL = pattern(
    r"(?:^\W{0,3}|(?<=[(/、,;] )|(?<=[(/、,;])|(?<=: ))(?:"
    + "|".join(f"(?P<{name}>{source})" for name, source in words.OPT_OUT_LABELS.items())
    + r") ?(?:\([^()]*\))? ?(?:[:=—–―→]|- |\.\.\.)"
)
_AUTONOMOUS_PHASE = pattern(rf"(?:{words.PHASE_LABEL}) ?: ?(?:{words.AUTONOMOUS.pattern})")
_IN_A_SENTENCE = {name: pattern(source) for name, source in words.OPT_OUT_IN_A_SENTENCE.items()}
_A_MODEL = pattern(f"{words.AN_AGENT}|{words.VOICE.pattern}")
_BLANK = pattern(rf"(?:yyyy-mm-dd|{words.NOTHING.pattern})[。.]?")


def read_opt_outs(lines: Sequence[Said], roles: Mapping[Section, Role], debate_starts: int) -> Iterator[OptOut]:
    homes = {
        section: next((above for above in section.lineage() if roles[above] is Role.OPT_OUT), section)
        for section in roles
    }
    header = [said for said in lines if said.line < debate_starts]
    for section, group in groupby(lines, lambda said: homes[said.section]):
        own, is_headed = list(group), roles[section] is Role.OPT_OUT
        if not (mentions := [said for said in own if not said.is_code and words.SKIPPED.search(said.lowered)]):
            continue
        has_result = any(verdict in said.lowered for said in own for verdict in VERDICTS)
        is_marked = not has_result or any(words.OPT_OUT.search(said.lowered) for said in mentions)
        is_headed |= roles[section] in PROBING and not has_result and bool(words.OPT_OUT.search(section.title.lower()))
        may_be_told = is_headed or (roles[section] in PROBING and is_marked)
        prose = " ".join(said.lowered for said in own if may_be_told and not said.is_heading)
        stated = {name: found[0] for name, form in _IN_A_SENTENCE.items() if (found := form.search(prose))}
        stated |= dict(reversed(list(_values(own))))
        is_empty = all(said.is_heading or _BLANK.fullmatch(said.lowered) for said in own)
        if "declarer" in stated or (is_headed and not is_empty):
            given = {
                name
                for name, text in stated.items()
                if not (is_unwritten(text.lower()) or _BLANK.fullmatch(text.lower()))
            }
            # Upstream's one-line form is dated by the log.
            is_one_line = (not is_headed or section.level == LABEL_LEVEL) and any(
                len(_LABEL.findall(said.lowered)) > 1 for said in mentions
            )
            lacks = tuple(
                name for name in words.OPT_OUT_LABELS if name not in given | ({"date"} if is_one_line else set())
            )
            declarer = stated["declarer"] if "declarer" in given else ""
            is_autonomous = any(_AUTONOMOUS_PHASE.search(said.lowered) for said in (*header, *own))
            line = section.line if is_headed or roles[section] is Role.PROBE else mentions[0].line
            forbidden = declarer if _is_forbidden(declarer.lower(), is_autonomous) else None
            spare = [said for said in own if is_headed and said.labelled[0] and _is_spare(said)]
            if lacks == ("reason",) and not any(_values(own)):  # told in prose, where a reason needs no mark
                spare += [said for said in own if not said.is_heading and len(sentences(said.text)) > 1]
            unread = spare[0].states(spare[0].text) if 0 < len(lacks) <= len(spare) else None
            is_unsure = not (forbidden or lacks) and _may_be_no_user(declarer.lower())
            yield OptOut(line, lacks, forbidden, unread, declarer if is_unsure else None)


def _may_be_no_user(declarer: str) -> bool:
    text = words.QUOTATION.sub("", declarer)
    return bool(words.IN_THE_USERS_PLACE.search(text)) and not text.startswith("l1")


def _is_spare(said: Said) -> bool:
    """Whether it has a value under a label that we do not know."""
    is_known = _LABEL.search(said.lowered) or _IN_A_SENTENCE["date"].search(said.lowered)
    return not (is_known or said.is_heading or said.block.kind == "table" or is_unwritten(said.labelled[1]))


def _values(lines: Sequence[Said]) -> Iterator[tuple[str, str]]:
    for place, said in enumerate(lines):
        labels = list(_LABEL.finditer(said.lowered)) if not said.is_code else []
        for label, stop in zip(labels, [*(label.start() for label in labels[1:]), len(said.text)], strict=False):
            text = said.text[label.end() : stop].strip(" /、,;")
            yield (
                str(label.lastgroup),
                text.removesuffix(")" * ("(" not in text)) if text else value_at(lines, place),
            )


def _is_forbidden(declarer: str, in_autonomous_phase: bool) -> bool:
    if not declarer or words.USER.match(declarer):
        return False
    if declarer.startswith("l1"):
        return in_autonomous_phase or affirms(words.AUTONOMOUS, declarer)
    return bool(_A_MODEL.search(without_remarks(declarer)) or words.AUTONOMOUS.search(declarer))
