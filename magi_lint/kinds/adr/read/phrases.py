"""The phrases of a language file, as patterns over folded text."""

import re
from collections.abc import Iterable

from magi_lint.base.folding import fold

#: Stands for a reference while the sentence around it is read.
MARK = "\ue000"
#: Stands for a code span.
CODE = "\ue001"
#: The scripts that set words apart by spaces. Beside kana or Hangul a word may start or end anywhere.
LETTER = "[a-z\u00df-\u052f]"
_EDGE = rf"(?:(?<!{LETTER})|(?!{LETTER}))"
_NEVER = "(?!)"
_FEW_WORDS = rf"(?: *+[^.;。 \n{MARK}]){{0,60}}? *+"
_ONE_RECORD = rf"{MARK}(?: ?\([^(){MARK}]{{0,200}}\))?"
_PIECES = re.compile(r"( ?… ?|\{\}|[ (|)])")
_CHOICE = re.compile(r"(\([^()]*\|[^()]*\))")


def alternatives(phrases: Iterable[str], joiners: str = _NEVER) -> str:
    """Whole words only, the longest phrase first. `joiners` may stand between the records of a `{}`."""
    records = rf"{_ONE_RECORD}(?:(?:[ ,、]|{joiners}){{0,4}}{_ONE_RECORD}){{0,20}}"
    ordered = sorted(dict.fromkeys(phrases), key=len, reverse=True)
    return "(?:" + ("|".join(_pattern(phrase, records) for phrase in ordered) or _NEVER) + ")"


def _pattern(phrase: str, records: str) -> str:
    def plain(text: str) -> str:
        special = {" ": "[ _-]*+", "{}": records}
        return "".join(
            special.get(piece) or (_words_between(piece) if "…" in piece else re.escape(fold(piece)))
            for piece in _PIECES.split(text)
        )

    def choice(text: str) -> str:
        return "(?:" + "|".join(map(plain, sorted(text[1:-1].split("|"), key=len, reverse=True))) + ")"

    return "".join(choice(part) if place % 2 else plain(part) for place, part in enumerate(_CHOICE.split(phrase)))


def _words_between(gap: str) -> str:
    """Set off by spaces, the gap holds whole words, or is nothing at all: `supersededBy`."""
    return rf"(?:[_-]|(?!{LETTER}){_FEW_WORDS}(?<!{LETTER})|)" if " " in gap else _FEW_WORDS


def whole_words(source: str) -> str:
    return _EDGE + source + _EDGE


def compiled(phrases: Iterable[str]) -> re.Pattern[str]:
    return re.compile(whole_words(alternatives(phrases)))
