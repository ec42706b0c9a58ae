"""What a log says was done after a probe. Which branch was due plays no part here."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import Handling
from magi_lint.kinds.deliberation.read.fields import labelled
from magi_lint.kinds.deliberation.read.lines import Said, below, under
from magi_lint.kinds.deliberation.read.stance import affirms, failure_in, holds, stance
from magi_lint.kinds.deliberation.verdicts import BY_ACTION, TABLE
from magi_lint.markup.text import LONGEST, Stated, undecorated, without_remarks

_CODES = {action: branch.outcome for action, branch in BY_ACTION.items()} | words.CLAUSES
_CODE = pattern("|".join(_CODES))
_SURE = {outcome: pattern(source) for outcome, source in words.OUTCOME_WORDS.items()}
_LOOSE = {outcome: pattern(source) for outcome, source in words.LOOSE_WORDS.items()}
_FAILURE_MARK = pattern(rf"\(?({'|'.join(words.FAILURES.values())})(?: ?(?:{words.FAILURE_NOTE}))?(?:\)|$| ?[:(])")
_KNOWN = (_CODE, *_SURE.values(), *_LOOSE.values(), words.PROCEEDS, words.HOLD, words.NO_DEED)
_LONGEST_LABEL = 20
_SHORTEST_CLAUSE = 5


def weigh(stated: Stated, basis: str) -> Handling:
    text = stated.text.lower()
    named = [(stance(found), outcome) for outcome, form in _SURE.items() for found in form.finditer(text)]
    is_worded = ("affirmed", "re-magi") in named
    named += [(stance(found), _CODES[found[0]]) for found in _CODE.finditer(text)]
    named += [(meant, "escalate") for meant in holds(text)]
    if affirms(words.DISMISSAL, text):
        named += [("denied", outcome) for outcome in ("annotate", "re-magi", "escalate")]
    tense = "run" if words.WAS_RUN.search(text) else "announced" if words.IS_TO_RUN.search(text) else None

    def those(wanted: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(outcome for meant, outcome in named if meant == wanted))

    loose = [outcome for outcome, form in _LOOSE.items() if affirms(form, text)]
    loose += ["finalise"] * (affirms(words.PROCEEDS, text) and {"annotate", "record"}.isdisjoint(those("affirmed")))
    return Handling(
        stated=stated,
        basis=basis,
        affirmed=those("affirmed"),
        denied=those("denied"),
        unclear=those("unclear"),
        loose=tuple(dict.fromkeys(loose)),
        topics=those("topic"),
        has_reservation=bool(words.RESERVATION.search(text)),
        speaks_of_the_point=bool(words.THE_POINT.search(text)),
        speaks_of_the_note=bool(words.THE_NOTE.search(text)),
        re_magi=tense if is_worded else None,
        names_abort="escalate_abort" in text,
        has_unknown_clause=any(
            len(clause.strip()) >= _SHORTEST_CLAUSE and not any(form.search(clause) for form in _KNOWN)
            for clause in words.CLAUSE_END.split(words.A_CAUSE.sub(",", without_remarks(text)))
        ),
    )


def _candidates(lines: Sequence[Said]) -> Iterator[tuple[int, Handling]]:
    """Each with its rank. A label in a nested list may belong to the reasoning."""
    fields: set[int] = set()
    for place, said in enumerate(lines):
        name, value = (labelled(said) or [("", "")])[-1]
        if said.is_heading and words.HANDLING_HEADING.match(said.section.key):
            name, value = "handling", said.labelled[1] if said.labelled[0] else said.text.partition("(")[2]
        if name == "reasoning" or words.NOTICE.search(said.text):
            wrapped = list(takewhile(lambda other: not words.DISPATCH.match(other.lowered), below(lines, place)))
            fields.update(other.line for other in (said, *wrapped))
        elif name == "recommended_action":
            fields.add(said.line)  # a table gives its cell again, under the column's name
        elif name == "handling":
            wrapped = [other for other in under(lines, place) if _carries_on(said, other)]
            texts = [value, *(("" if other.block is said.block else "; ") + other.text for other in wrapped)]
            at = wrapped[0] if said.is_heading and wrapped else said
            yield said.block.level > 1, weigh(at.states(" ".join(texts).strip("; ")[:LONGEST]), "handling")
        elif name in ("", "verdict", "confidence") and said.line not in fields:
            if said.is_heading or said.block.quoted or said.is_code:
                continue
            if _CODE.search(said.lowered) or words.DISPATCH.search(said.lowered):
                yield 2, weigh(said.states(said.text), "handling")
            elif not words.REASONING_HEADING.match(said.section.key):
                yield 3, weigh(said.states(said.text), "prose")


def _carries_on(first: Said, other: Said) -> bool:
    is_new_label = other.block is first.block and 0 < len(other.labelled[0]) < _LONGEST_LABEL
    return other.section is first.section and not (
        is_new_label or words.NOTICE.search(other.text) or other.block.quoted > first.block.quoted
    )


def notices_in(lines: Sequence[Said]) -> Iterator[Stated]:
    for said in (said for said in lines if not said.is_code):
        text = said.lowered.replace("【", "[").replace("】", "]")
        text = words.BARE_NOTICE.sub(lambda bare: f"[{bare[1] or bare[2] or 'warning'} by gabriel]", text)
        if " by gabriel" in text and "[" not in text:
            text = f"[{said.labelled[0] or undecorated(text)}]"
        if found := words.NOTICE.search(text):
            yield said.states((found[1] or found[2]).upper())


def _tells(prose: Handling) -> bool:
    telling = {"re-magi", "escalate", *["annotate"] * prose.speaks_of_the_point}
    return bool(prose.affirmed or "annotate" in prose.denied or telling.intersection(prose.loose))


def read_handling(lines: Sequence[Said], later: Sequence[Said], verdict: str | None) -> Handling | None:
    """From a probe's own lines. Failing those, the `later` ones may hold its notice, or tell what was done."""
    ranked = sorted(_candidates(lines), key=lambda candidate: candidate[0])
    stated = [handling for _, handling in ranked if handling.basis == "handling"]
    telling = [handling for handling in stated if handling.affirmed or handling.denied]
    told = [handling for _, handling in ranked if _tells(handling)]
    notices = list(notices_in(lines)) or list(notices_in(later))
    # Anybody may write a [NOTE]; beside a refutation it is no statement of the branch.
    notices = [notice for notice in notices if notice.text != "NOTE" or verdict != "refuted"]
    labels = [notice.text for notice in notices]
    if telling or stated:
        handling = (telling or stated)[0]
    elif told := told or [one for _, one in _candidates(() if notices else later) if _tells(one)]:
        handling = weigh(told[0].stated._replace(text="; ".join(one.stated.text for one in told)[:LONGEST]), "prose")
    elif notices:
        outcomes = (branch.outcome for label in labels for branch in reversed(TABLE) if branch.notice == label)
        handling = Handling(notices[0], "notice", tuple(dict.fromkeys(outcomes)))
    else:
        return None
    return handling._replace(names_abort=handling.names_abort or "ABORT" in labels)


def read_failure(lines: Sequence[Said], handling: Handling | None, verdict: str | None, beside_it: str) -> str | None:
    """A timeout or a format error, from its mark, or from what is said of an inconclusive probe."""
    texts = [text for said in lines if not said.block.quoted and _FAILURE_MARK.match(text := undecorated(said.lowered))]
    words_used = handling.stated.text.lower() if handling else ""
    if verdict in (None, "inconclusive") or words.AS_INCONCLUSIVE.search(words_used):
        texts += [beside_it, words_used]
    return next(filter(None, map(failure_in, texts)), None)
