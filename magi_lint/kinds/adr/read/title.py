"""A record's title, and the numbers in its title and front matter."""

import re
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.adr.names import YEAR, Name, series_key
from magi_lint.kinds.adr.read.head import Head, Passage, is_standard_section, opens_with_label
from magi_lint.kinds.adr.read.lexicon import Lexicon
from magi_lint.markup.document import Document
from magi_lint.markup.text import Stated, key, undecorated, without_emphasis

_TITLE_ID = pattern(
    r"\[?(?P<series>(?:[A-Z]+-){0,3}(?i:adr|(?:architectur(?:e|al) )?decision record)(?:-[A-Za-z]+){0,2})[-_ #]{0,2}"
    rf"{YEAR}?"
    r"(?P<named>\d{1,7})(?![\d]|[-.]\d)(?:[A-Za-z]|-[A-Za-z](?=[\]:：.]|\s+[—–-]\s))?\]?"
    r"(?:\s*[:：.—–―|-]+\s*|\s+|$)"
    r"|(?P<plain>\d{1,5})(?:-?[A-Za-z](?=[:.]|\s+[—–-]\s))?(?:\.\s+|\s?[:：]\s+|\s+[—–-]\s+|．)"
    r"|\[?(?P<padded>0\d{2,5})\]?(?:[-.:]\s*|\s+)"
)
_SERIES_ID = pattern(r"\[?(?P<series>[A-Z]{1,5})-(?P<named>\d{1,7})\]?\s*[:：.—–|-]\s+")
_BARE_NUMBER = pattern(r"(?P<bare>\d{1,5})\s+(?=\S)")
_FRONT_NUMBER = pattern(rf"(?i)(?:[a-z]+[-_ ]){{0,3}}?(?:adr[-_ ]?)?{YEAR}?(\d{{1,5}})")
_LETTER_AFTER_NUMBER = pattern(r"(?i)-?([a-z])(?![a-z])")
_PARTICLE = pattern("(?:[のをにとでへはが]{1,2}|から|について|における)(?![ぁ-ん])")
_SPACES = str.maketrans("\n\xa0", "  ")
#: Above this, a number before a colon is no id unless it is the record's: "404: how to answer".
_LARGEST_LIKELY_ID = 99


class Title(NamedTuple):
    title: Stated | None = None
    numbers: tuple[Stated, ...] = ()
    #: See the fields of Adr.
    loose_number: Stated | None = None
    series: str = ""
    #: The `a` of `2210-a-x`, if the title repeats it.
    letter: str = ""
    has_unpunctuated_id: bool = False
    has_bare_number: bool = False


def read_title(head: Head, name: Name) -> Title:
    document, lexicon = head.document, head.lexicon
    front = [field for field in head.fields if field.form == "front matter" and field.parts and not field.is_list]
    in_front = [field.parts[0] for field in front if field.name == "title"][:1]
    titles = [_split(passage, name) for passage in (*_heading(document, lexicon, has_other=bool(in_front)), *in_front)]
    numbers = [number for title in titles for number in title.numbers]
    stated = next((it.parts[0] for it in front if lexicon.pattern("labels", "number").fullmatch(it.name)), None)
    if stated and (found := _FRONT_NUMBER.fullmatch(stated.text)):
        numbers.append(stated.at(found[1], *found.span(1)))
    return next(iter(titles), Title())._replace(numbers=tuple(numbers))


def split_id(heading: Passage) -> tuple[int, str, str] | None:
    """The number, series and title in a heading of a one-file log. A plain `7.` gives the series `plain`."""
    text = undecorated(without_emphasis(heading.text.translate(_SPACES)))
    if (found := _TITLE_ID.match(text) or _SERIES_ID.match(text)) is None:
        return None
    series = "plain" if found.lastgroup == "plain" else _series(found)
    return int(found[str(found.lastgroup)]), series, text[found.end() :]


def _series(found: re.Match[str]) -> str:
    """The series of an id. Words such as "Decision Record" name none."""
    series = found.groupdict().get("series") or ""
    return "" if " " in series else series_key(series)


def _heading(document: Document, lexicon: Lexicon, *, has_other: bool) -> list[Passage]:
    preamble, *sections = document.sections
    # A licence in a comment, an anchor or an AsciiDoc attribute may come first.
    prose = [block for block in preamble.blocks if block.kind == "text" and not opens_with_label(block.lines[0])]
    opening = sections[:1] if not prose and not has_other else []
    heading = next((it for it in sections if it.level == 1 or it in opening), None)
    is_low = heading and heading.level > 1 and not lexicon.is_body_heading(heading.key)
    if heading and not (is_low or is_standard_section(heading, lexicon)):
        return [Passage.heading(document, heading)]
    # A first line with the record's id is its title, though the heading's mark was forgotten.
    first = [Passage.of(block, 0, 1) for block in preamble.blocks[:1] if block.kind == "text"]
    return [line for line in first if (found := _TITLE_ID.match(line.text)) and found["named"]]


def _split(passage: Passage, name: Name) -> Title:
    text = without_emphasis(passage.text.translate(_SPACES))
    found = _TITLE_ID.match(text) or _own_id(text, name) or _BARE_NUMBER.match(text)
    if found is None:
        return Title(passage.at(text))
    group = str(found.lastgroup)
    digits, rest = found[group], text[found.end() :]
    start = passage.text.find(digits)
    number = passage.at(digits, start, start + len(digits))
    if int(digits) != name.number:
        if group == "bare":
            return Title(passage.at(text), loose_number=number)
        if group == "named" and found[0].rstrip()[-1].isdigit() and (rest[:1].islower() or _PARTICLE.match(rest)):
            return Title(passage.at(text))  # "ADR-3 follow-up" and "ADR-3 の見直し" are about that record
        if group == "plain" and "." not in found[0] and digits[0] != "0" and int(digits) > _LARGEST_LIKELY_ID:
            return Title(passage.at(text))
    letter = _LETTER_AFTER_NUMBER.match(text, found.end(group))
    first_word = key(name.slug).replace("_", "-").partition("-")[0]
    # Emphasis marks may stand anywhere in the id.
    rest_at = start + len(digits) + found.end() - found.end(group)
    rest_at = max(passage.text.find(rest[:1], rest_at), rest_at)
    return Title(
        title=passage.at(rest, rest_at) if rest else passage.at(text),
        numbers=(number,),
        series=_series(found),
        letter=first_word if letter and letter[1].lower() == first_word else "",
        has_unpunctuated_id=group == "named" and bool(rest) and found[0].rstrip()[-1].isalnum(),
        has_bare_number=group == "bare",
    )


def _own_id(text: str, name: Name) -> re.Match[str] | None:
    """An id with the prefix of the file's own name: `API-0007: `."""
    prefix = re.escape(name.prefix.rstrip("-_ "))
    own_id = rf"(?ia)\[?{prefix}[-_ ]?{YEAR}?(?P<named>\d{{1,7}})\]?(?:\s*[:：.—–―|-]+\s*|\s+)"
    return re.match(own_id, text) if prefix else None
