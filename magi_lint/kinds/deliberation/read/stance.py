"""How a word is meant. Only what stands right beside it can deny it; any other doubt leaves it unclear."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.markup.text import without_remarks

Stance = Literal["affirmed", "denied", "unclear", "topic"]

_REACH = 80
_MOST_HOLDS_IN_A_LINE = 10
_NEXT_SUBJECT = pattern(rf"{words.CLAUSE_END.pattern}|{words.RE_MAGI}|エスカレ|保留|結論|変更|\b(?:with|without|as)\b")
_SENTENCE_END = pattern(r"。|[.;] ")
_FAILURES = {failure: pattern(source) for failure, source in words.FAILURES.items()}


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()] or [""]


def stance(found: re.Match[str]) -> Stance:
    before = _SENTENCE_END.split(found.string[max(found.start() - _REACH, 0) : found.start()])[-1]
    clause, rest = words.CLAUSE_END.split(before)[-1], found.string[found.end() : found.end() + _REACH]
    # A remark neither shields its host from a denial, nor is shielded: 再 MAGI (AC-W-C-5) は行わない.
    after = without_remarks("x" + rest.removeprefix(")"))[1:]
    if denial := words.DENIED_AFTER.match(after) or words.DENIED_BEFORE.search(clause):
        # A denial may itself be denied: no reason not to finalise, 確定しない理由はない.
        around = clause[: denial.start()] if denial.string is clause else _NEXT_SUBJECT.split(after[denial.end() :])[0]
        return "unclear" if words.NEGATIVE.search(around) else "denied"
    if words.TOPIC_AFTER.match(found.string, found.end()) or words.TOPIC_BEFORE.search(before):
        return "topic"
    # Japanese negates at the end of a clause, and English before the verb.
    negated = words.NEGATIVE.search(_NEXT_SUBJECT.split(after)[0]) or (
        clause.isascii() and words.NEGATIVE.search(clause)
    )
    return "unclear" if negated or words.CONDITION.search(before) or words.COMMENTED_ON.match(after) else "affirmed"


def affirms(form: re.Pattern[str], text: str) -> bool:
    return any(stance(found) == "affirmed" for found in form.finditer(text))


def holds(text: str) -> Iterator[Stance]:
    """Each place where the conclusion, and not something else, is spoken of as on hold."""
    for found in islice(words.HOLD.finditer(text), _MOST_HOLDS_IN_A_LINE):
        before = words.CLAUSE_END.split(text[max(found.start() - _REACH, 0) : found.start()])[-1]
        label, _, clause = before.rpartition(": ") if found[0][0] != ":" else (before, "", "")
        subject = clause if words.HAS_A_SUBJECT.search(clause + found[0]) else label
        is_conclusion = any(map(words.THE_CONCLUSION.search, (subject, found[0])))
        if not subject or is_conclusion or words.WAITS_FOR_A_PERSON.search(sentences(text[found.start() :])[0]):
            yield stance(found)


def is_held(text: str) -> bool:
    return "affirmed" in holds(text)


def failure_in(text: str) -> str | None:
    named = (failure for failure, form in _FAILURES.items() if affirms(form, text))
    return None if words.WITHIN_TIME.search(text) else next(named, None)
