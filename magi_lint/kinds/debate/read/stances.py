"""A round 3 entry's stance, from its heading or a line below."""

from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.debate import vocabulary as words
from magi_lint.kinds.debate.model import STANCES
from magi_lint.markup.placeholders import FILL_IN
from magi_lint.markup.text import split_label, undecorated, without_remarks

STANCE = pattern(rf"(?<![a-z])(?:{words.STANCE})(?![a-z])")
STANCE_LABEL = pattern(words.STANCE_LABEL)
_FAILURE = pattern(words.FAILURE)
_BY_INITIAL = {stance[0].lower(): stance for stance in STANCES}
_LONGEST_UNKNOWN = 40


class Stance(NamedTuple):
    #: One of STANCES, or as written.
    value: str | None
    written: str
    #: The index of the line of the body that states it; None for the heading.
    where: int | None
    #: The body without it.
    body: list[str]


def read_stance(title: str, after_name: str, body: list[str]) -> Stance:
    candidates = list(_candidates(title.lower(), after_name, body))
    for text, where in candidates:
        first, second, *_ = (*STANCE.finditer(text), None, None)
        lists_choices = second and "/" in text[: second.start()]
        if first and not lists_choices and words.NO_STANCE not in text and not FILL_IN.search(text):
            after = text[first.end() :]
            remainder = filter(None, [(without_remarks(after) if where is None else after).strip("])】:—–-. ")])
            rest = [*remainder, *body] if where is None else [*body[:where], *remainder, *body[where + 1 :]]
            return Stance(_BY_INITIAL[first[0][0]], first[0], where, rest)
    text, where = next(iter(candidates), ("", None))
    unknown = after_name.strip(": ") if where is None else text
    written = "" if _FAILURE.search(unknown.lower()) else unknown[:_LONGEST_UNKNOWN]
    return Stance(written or None, written, where, body)


def _candidates(title: str, after_name: str, body: list[str]) -> Iterator[tuple[str, int | None]]:
    if STANCE.search(title) or after_name.strip():
        yield title, None
    for place, text in enumerate(body):
        label, value = split_label(text)
        if STANCE_LABEL.fullmatch(label):
            yield value, place
        elif not place and STANCE.match(undecorated(text).lstrip("[")):
            yield text, place
