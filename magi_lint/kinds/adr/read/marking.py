"""A passage made ready for its sentences to be read: folded, with one mark for each record that it names."""

from itertools import islice
from typing import NamedTuple

from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern
from magi_lint.kinds.adr.model import Reference
from magi_lint.kinds.adr.read.head import opens_with_label
from magi_lint.kinds.adr.read.lexicon import Lexicon
from magi_lint.kinds.adr.read.passages import Passage
from magi_lint.kinds.adr.read.phrases import CODE, MARK
from magi_lint.kinds.adr.read.references import Mention, bare_numbers
from magi_lint.markup.text import BARE_TAIL, LONGEST, mask_code, undecorated, without_remarks

_LONGEST_RANGE = 20
_MOST_RECORDS = 40
#: How far before a bare number its verb may start.
_REACH = 100
#: A dash makes no range: it often starts a title.
_RANGE_SIGNS = ("..", "...", "~")

_MARKUP = pattern(rf"[*\\\[\]]|(?<![A-Za-z0-9])_+|_+(?![A-Za-z0-9])|(?<=\]){BARE_TAIL}|</?[a-z]{{1,6}}>")
_STRUCK = pattern(r"~~[^~]{1,500}~~|<(?:s|del)>[^<]{1,500}</(?:s|del)>")
_RUNS = pattern(rf"( ) +|({CODE}){CODE}+")


class Marked(NamedTuple):
    #: A line feed is left only where a statement starts.
    text: str
    #: By its place in the text, what each mark stands for.
    marks: dict[int, Reference]


def marked(
    passage: Passage, mentions: list[Mention], lexicon: Lexicon, lead: str = "", *, bare: bool = False
) -> Marked:
    """`lead` is the label that the passage is the value of. With `bare`, a number alone may name a record."""
    source = passage.text[:LONGEST].replace(MARK, " ")
    text = _STRUCK.sub(lambda struck: "*" * len(struck[0]), _unwrapped(mask_code(source, CODE), lexicon))
    named = [it for it in mentions if not it.quoted and it.end <= len(text) and text[it.start] != "*"][:_MOST_RECORDS]
    loose = [
        number
        for number in islice(bare_numbers(passage._replace(text=source)), _MOST_RECORDS if bare else 0)
        if not any(it.start <= number.start < it.end for it in mentions) and text[number.start] != "*"
    ]
    bare_starts = {number.start for number in loose}
    result, position = f"{_folded(lead)}: " if lead else "", 0
    found: list[Reference] = []
    for mention in sorted([*named, *loose], key=lambda mention: mention.start):
        gap = _folded(text[position : mention.start])
        is_range = bool(found) and (gap.strip() in _RANGE_SIGNS or bool(lexicon.words("range").fullmatch(gap.strip())))
        if mention.start in bare_starts and not (is_range or _is_listed(result + gap, mention.reference, lexicon)):
            continue
        between = _between(found[-1], mention.reference) if is_range else None
        result += gap + MARK if between is None else f",{MARK}" * (len(between) + 1)
        found += [*(between or ()), mention.reference]
        position = mention.end
        if len(found) >= _MOST_RECORDS:
            break
    result += _folded(text[position:])
    places = [place for place, character in enumerate(result) if character == MARK]
    return Marked(result, dict(zip(places, found, strict=True)))


def is_cut(passage: Passage, mentions: list[Mention], text: Marked) -> bool:
    """Whether a limit may have left a record without its mark, be it named by an id or by a bare number."""
    bare = list(islice(bare_numbers(passage), _MOST_RECORDS + 1))
    is_crowded = len(text.marks) >= _MOST_RECORDS or len(bare) > _MOST_RECORDS
    return is_crowded or any(it.end > LONGEST for it in (*mentions, *bare))


def _folded(text: str) -> str:
    return _RUNS.sub(r"\1\2", fold(_MARKUP.sub("", text.replace(MARK, " "))))


def _unwrapped(text: str, lexicon: Lexicon) -> str:
    """The same length of text. A line that opens with a label or a capitalised verb is a statement of its own."""
    result, *rest = text.split("\n")
    for line in rest:
        words = undecorated(line)
        is_own = opens_with_label(line) or (words[:1].isupper() and lexicon.leading_verbs.match(fold(words)))
        result += ("\n" if is_own else " ") + line
    return result


def _is_listed(before: str, number: Reference, lexicon: Lexicon) -> bool:
    """A bare number is a record's only straight after the verb, or in a list of records."""
    before = before[-_REACH:]
    if MARK in before and not lexicon.words("and").sub("", before.rpartition(MARK)[2]).strip(" ,&、"):
        return True
    gaps = [without_remarks(before[verb.end() :]) for verb in lexicon.leading_verbs.finditer(before)]
    # "Decision 0002" is a record, and "decision 2" may be a part of one.
    return any(
        not (lexicon.words("filler").sub("", gap) if number.written[0] == "0" or "adr" in gap else gap).strip(": ")
        for gap in gaps
    )


def _between(first: Reference, last: Reference) -> list[Reference] | None:
    """The records inside a range such as "ADR-1 to ADR-4", or None if the two make no range."""
    if first.number is None or last.number is None or last.series not in ("", first.series):
        return None
    if not 0 < last.number - first.number <= _LONGEST_RANGE:
        return None
    written = f"{first.written}..{last.written}"
    return [
        Reference(last.line, written, None, number, first.series, implied=True, span=last.span)
        for number in range(first.number + 1, last.number)
    ]
