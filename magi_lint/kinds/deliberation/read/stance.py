"""How a word is meant. Only what stands right beside it can deny it; any other doubt leaves it unclear."""

import re
from collections.abc import Iterator
from typing import Literal

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.markup.text import without_remarks

Stance = Literal["affirmed", "denied", "unclear", "topic"]

_REACH = 80
_CLAUSE_END = pattern(words.CLAUSE_END)
_NEXT_SUBJECT = pattern(rf"{words.CLAUSE_END}|{words.RE_MAGI}|エスカレ|保留|結論|変更|\b(?:with|without|as)\b")
_SENTENCE_END = pattern(r"。|[.;] ")
_DENIED_AFTER, _DENIED_BEFORE = pattern(words.DENIED_AFTER), pattern(words.DENIED_BEFORE)
_TOPIC_AFTER, _TOPIC_BEFORE = pattern(words.TOPIC_AFTER), pattern(words.TOPIC_BEFORE)
_NEGATIVE, _CONDITION = pattern(words.NEGATIVE), pattern(words.CONDITION)
_FAILURES = {failure: pattern(source) for failure, source in words.FAILURES.items()}
_WITHIN_TIME = pattern(words.WITHIN_TIME)
_COMMENTED_ON = pattern(words.COMMENTED_ON)
_HOLD, _SUBJECT, _CONCLUSION = pattern(words.HOLD), pattern(words.HAS_A_SUBJECT), pattern(words.THE_CONCLUSION)


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()] or [""]


def stance(found: re.Match[str]) -> Stance:
    before = _SENTENCE_END.split(found.string[max(found.start() - _REACH, 0) : found.start()])[-1]
    clause, rest = _CLAUSE_END.split(before)[-1], found.string[found.end() : found.end() + _REACH]
    # A remark neither shields its host from a denial, nor is shielded: 再 MAGI (AC-W-C-5) は行わない.
    after = without_remarks("x" + rest.removeprefix(")"))[1:]
    if _DENIED_AFTER.match(after) or _DENIED_BEFORE.search(clause):
        return "denied"
    if _TOPIC_AFTER.match(after) or _TOPIC_BEFORE.search(before):
        return "topic"
    # Japanese negates at the end of a clause, and English before the verb.
    negated = _NEGATIVE.search(_NEXT_SUBJECT.split(after)[0]) or (clause.isascii() and _NEGATIVE.search(clause))
    return "unclear" if negated or _CONDITION.search(before) or _COMMENTED_ON.match(after) else "affirmed"


def affirms(form: re.Pattern[str], text: str) -> bool:
    return any(stance(found) == "affirmed" for found in form.finditer(text))


def holds(text: str) -> Iterator[Stance]:
    """Each place where the conclusion, and not something else, is spoken of as on hold."""
    for found in _HOLD.finditer(text):
        clause = _CLAUSE_END.split(text[max(found.start() - _REACH, 0) : found.start()])[-1].rpartition(": ")[2]
        if not _SUBJECT.search(clause + found[0]) or _CONCLUSION.search(clause + found[0]):
            yield stance(found)


def failure_in(text: str) -> str | None:
    named = (failure for failure, form in _FAILURES.items() if affirms(form, text))
    return None if _WITHIN_TIME.search(text) else next(named, None)
