"""Comparing words whatever their case, accents, width or Unicode form."""

import re
from unicodedata import normalize

_ACCENTS = re.compile("[\u0300-\u036f\u200b\ufe0f\ufeff]")


def fold(text: str) -> str:
    """It decomposes, so the fold of a text's start is the start of its fold."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", normalize("NFKD", text).casefold()).replace("’", "'")


def unfolded_length(text: str, folded_length: int) -> int:
    """How many characters of `text` make the first `folded_length` of its fold."""
    for length, character in enumerate(text):
        folded_length -= len(fold(character))
        if folded_length < 0:
            return length
    return len(text)


def squeeze(label: str) -> str:
    """`Decision makers`, `decision-makers` and `decisionMakers` are one label."""
    return "".join(filter(str.isalnum, fold(label)))
