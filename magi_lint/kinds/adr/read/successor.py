"""Whether a superseded record says by what. An error hangs on it, so any word of a successor will do."""

import re

from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern
from magi_lint.core.reading import Source
from magi_lint.kinds.adr.read.head import Head, opens_with_label
from magi_lint.kinds.adr.read.lexicon import Lexicon, lexicon_for, verb_key
from magi_lint.markup.text import plain, undecorated

#: An explanation is longer than "since last year".
_FEWEST_LETTERS = 14
_ADDRESS = pattern(r"\]\(|https?:|#\d|!\d|\b(?:pr|mr|rfc)[ -]?\d|\b[a-z]{2,10}-\d{2,}")
_LETTER = re.compile(r"[^\W\d_]")
_SLOT = pattern(r"\[?(?:adr[- ]?)?(?:n{3,4}|x{3,4})\b|\?")


def names_successor(source: Source, head: Head) -> bool:
    lexicon, document = lexicon_for(source.settings), source.document
    parts = [part for field in head.named("status") if field.expected for part in field.parts]
    said = [part.text for part in parts]
    for part in parts:
        below = document.between(part.block.end + 1, part.block.end + 2)[:1] if part.block else []
        said += (" ".join(block.lines) for block in below if block.quoted or _goes_on(block.lines[0], lexicon))
    if any(_explains(_folded(text), lexicon) for text in said):
        return True
    if any(_names_something(_folded(part.text), lexicon) for it in head.named("superseded_by") for part in it.parts):
        return True
    texts = [*said, *(" ".join(block.lines) for block in document.blocks if block.kind in ("text", "heading"))]
    return any(_says_by(_folded(text), lexicon) for text in texts)


def _folded(text: str) -> str:
    return fold(plain(text))


def _goes_on(line: str, lexicon: Lexicon) -> bool:
    """The paragraph after a status line is part of it only if it speaks of the replacing."""
    return not opens_with_label(line) and lexicon.words("replacing").search(_folded(line)) is not None


def _explains(status: str, lexicon: Lexicon) -> bool:
    status = undecorated(status)
    word = lexicon.status_word(status)
    rest = lexicon.words("subject", "filler", "nobody", "replacing").sub("", status[word.length if word else 0 :])
    # A character of Japanese or Chinese says as much as several letters.
    weight = sum(len(letter.encode()) for letter in _LETTER.findall(rest))
    return weight >= _FEWEST_LETTERS or _ADDRESS.search(status) is not None


def _names_something(text: str, lexicon: Lexicon) -> bool:
    text = undecorated(text).lstrip("(")
    return bool(text) and not (lexicon.words("nobody").match(text) or _SLOT.match(text))


def _says_by(text: str, lexicon: Lexicon) -> bool:
    verbs = (verb for verb in lexicon.leading_verbs.finditer(text) if verb_key(verb) == "superseded-by")
    return any(_names_something(text[verb.end() :], lexicon) for verb in verbs)
