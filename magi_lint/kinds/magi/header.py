"""What a log declares above its debate: the date, the mode, and the counts that decide the mode."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.read.lines import TextLine, between, body_of, is_blank_or_todo, statements
from magi_lint.kinds.deliberation.read.structure import Structure
from magi_lint.markup.document import Document
from magi_lint.markup.text import Stated, key, split_label, split_outside_brackets, undecorated, without_remarks

_LONGEST_HEADER = 150
_LONGEST_ITEM = 30
_MODE_LABEL = pattern(
    rf"(?:^|[/|、,;。(·・•—–【[] ?| - |(?<=\d) )(?:{words.MODE_LABEL}) ?(?:\([^()]{{0,40}}\) ?)?"
    r"(?:[:=\]】—–]| - |$|(?:は|is)? ?(?=aot|軽量|lightweight)) ?"
)
_NUMBER = rf"\d{{1,3}}(?!\.?\d)|(?:{'|'.join(words.NUMBER_WORDS)})(?![a-z])"
_COUNTED = "|".join(f"(?P<{name}>{source})" for name, source in words.COUNTED.items())
#: What is counted, with its number before or after it, if it has one.
_COUNT = pattern(
    rf"(?:(?<![a-z\d])(?P<before>{_NUMBER}) ?(?:[つ個件]の)?)?(?P<name>{_COUNTED})(?![a-z])"
    rf"(?:の?数?[はがも]? ?[:=]? ?(?P<after>{_NUMBER})(?: ?[つ個件点案])?)?"
)


class Header(NamedTuple):
    lines: list[Stated]
    mode: Stated | None
    #: What stands under the mode's label, if it names neither mode.
    unread_mode: Stated | None

    @property
    def date(self) -> str | None:
        parts = (split_label(part) for line in self.lines for part in line.text.split("/ "))
        return next((first_date(value).iso for label, value in parts if label in words.DATE_LABELS), None)


def read_header(document: Document, structure: Structure) -> Header:
    lines, unread = _header(document, structure), None
    for declared in _mode_declarations(document, lines):
        if mode := _mode_in(declared.text):
            return Header(lines, declared._replace(text=mode), None)
        if unread is None and not is_blank_or_todo(declared.text):
            unread = declared
    return Header(lines, None, unread)


def _header(document: Document, structure: Structure) -> list[Stated]:
    """The front matter and the lines above the debate, as lower-case plain text."""
    front = document.front_matter
    lines = [Stated(key(document.lines[index]).replace('"', ""), index + 1) for index in front[1:-1][:_LONGEST_HEADER]]
    above = between(structure.lines, 0, min(structure.debate_start, front.stop + _LONGEST_HEADER))
    return lines + [Stated(undecorated(line.lowered), line.line) for line in above if not line.is_code]


def _mode_declarations(document: Document, header: list[Stated]) -> Iterator[Stated]:
    """The texts that may declare the mode, best first: values of its label, then its bare names in the header."""
    headings = {section.line: section for section in document.sections[1:]}
    for line, following in zip(header, [*header[1:], Stated("", 0)], strict=False):
        text = headings[line.line].key if line.line in headings else line.text
        if (label := _MODE_LABEL.search(text)) and (value := text[label.end() :] or following.text)[:1] != "[":
            if not _MODE_LABEL.fullmatch(value) and (label.end() < len(text) or not label.start()):
                yield Stated(value, line.line)
    subsections = (section.line for section in headings.values() if section.level > 1 and section.line > 1)
    block_end, title_line = next(subsections, len(document.lines)), min(headings, default=0)
    for line in header:
        if line.text.startswith(words.TOPIC_LABEL):
            continue
        # Below the header block, only a line that opens with the name declares the mode.
        in_block = line.line <= block_end
        if found := words.MODE_NAME.search(line.text) if in_block else words.MODE_NAME.match(line.text):
            yield Stated(found[0], line.line)
        else:
            parts = statements(line.text.replace(", ", ";") if line.line == title_line else without_remarks(line.text))
            yield from (
                Stated(part, line.line) for part in parts[: None if in_block else 1] if part in words.BARE_MODES
            )


def _mode_in(text: str) -> str | None:
    """The mode that a text names: AoT in `軽量 → AoT` and `軽量ではなく AoT`. A remark in brackets counts last."""
    bare = without_remarks(text)
    candidates = (bare.rpartition("→")[2].rpartition("ではなく")[2], bare, text)
    return next((found.lastgroup for found in map(words.MODE.search, candidates) if found), None)


def signs_of_aot(header: Header, structure: Structure) -> tuple[tuple[Stated, ...], tuple[Stated, ...]]:
    """In a lightweight log: the counts that demand AoT, and the labels of uncounted lists that are as long."""
    if header.mode is None or header.mode.text != "lightweight":
        return (), ()
    declaration = _declaration(structure.lines, header.mode.line)
    demanding, counted = [], set()
    for line in header.lines:
        counts = [found for found in _COUNT.finditer(line.text) if found["before"] or found["after"]]
        is_tally = line.line == header.mode.line or _is_tally(line.text, counts, line.line in declaration)
        counted |= {_counted(found) for found in counts if is_tally}
        if is_tally and not _quotes_the_thresholds(line.text, counts):
            demanding += [Stated(found[0], line.line) for found in counts if _demands_aot(found)]
    lists = _long_lists(between(structure.authors_lines, 0, structure.debate_start))
    return tuple(demanding), tuple(label for name, label in lists if name not in counted)


def _declaration(lines: Sequence[TextLine], number: int) -> set[int]:
    """The lines that go with the mode: its paragraph, the items under it, or a section that it has to itself."""
    numbers = {number}
    for index, line in enumerate(lines):
        if _MODE_LABEL.match(line.section.key) if line.is_heading else line.line == number:
            numbers.update(other.line for other in body_of(lines, index))
    return numbers


def _is_tally(text: str, counts: Sequence[re.Match[str]], is_declaration: bool) -> bool:
    """Whether a line's counts are those that decide the mode.

    `選択肢 3` may be the third option, and away from the mode's declaration "three layers" may be the topic.
    """
    if len(counts) == 1 and (count := counts[0][0])[-1].isdigit() and not words.has_any(count, "はがも"):
        return ":" in count and text.startswith(count)
    return is_declaration or any(found["points"] for found in counts) or words.has_any(text, words.MODE_TERMS)


def _counted(count: re.Match[str]) -> str:
    return next(name for name in words.COUNTED if count[name])


def _excess(count: re.Match[str]) -> int:
    """By how much a count passes its threshold."""
    number = count["after"] or count["before"]
    return (words.NUMBER_WORDS.get(number) or int(number)) - words.AOT_THRESHOLDS[_counted(count)]


def _demands_aot(count: re.Match[str]) -> bool:
    before, after = count.string[: count.start()].rstrip(), count.string[count.end() :].lstrip()
    is_quoted = after.startswith(words.QUOTED_AFTER) or before.endswith(words.QUOTED_BEFORE)
    return _excess(count) > 0 or (_excess(count) == 0 and not is_quoted)


def _quotes_the_thresholds(text: str, counts: Sequence[re.Match[str]]) -> bool:
    """Whether a line only repeats the protocol, as in "none of 2 decision points, 3 layers or 3 options"."""
    return len(counts) > 1 and not any(map(_excess, counts)) and words.has_any(text, (*words.NEGATION, "no"))


def _long_lists(lines: Sequence[TextLine]) -> Iterator[tuple[str, Stated]]:
    """Each heading or label that names what is counted, over as many items or rows as demand AoT."""
    for index, line in enumerate(lines):
        title = without_remarks(line.section.key) if line.is_heading else line.label
        found = _COUNT.search(title)
        # `Option B` has its merits under it, and 影響 its consequences.
        is_one = title.startswith(("option ", "選択肢 ")) or title == "影響"
        name = _counted(found) if found and found[0] == found["name"] and not is_one else words.LIST_TITLES.get(title)
        if name and line.block.kind != "table" and not (name == "points" and line.label and line.value):
            if _length_of_list(lines, index) >= words.AOT_THRESHOLDS[name]:
                yield name, line.as_stated(title)


def _length_of_list(lines: Sequence[TextLine], index: int) -> int:
    """The number of items on a label's own line, or else of items or rows below it."""
    first = lines[index]
    if first.label and first.value:
        items = split_outside_brackets(first.value.replace(" / ", ","), ",、")
        return len(items) if max(map(len, items), default=0) <= _LONGEST_ITEM else 1
    body = list(body_of(lines, index))
    level = min((line.block.level for line in body if line.block.starts_item), default=0)
    starts = {line.block.line for line in body if line.block.starts_item and line.block.level == level}
    return len(starts or {line.line for line in body if line.block.kind == "table" and line.line > line.block.line})
