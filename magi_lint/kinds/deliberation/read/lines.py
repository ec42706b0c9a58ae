"""A log as a flat list of lines, so that a label reads the same in a paragraph, a list, a table and JSON."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.verdicts import VERDICTS
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Section, prose, rows
from magi_lint.markup.text import Stated, lower, mask_remarks, plain, split_label, undecorated, without_remarks

_STRUCK = pattern(r"~~.{1,2000}?~~|<(s|del|strike)>.{0,2000}?</\1>")
_STATEMENT_END = pattern(r"[。;:—()]|\.(?: |$)| [-/] ")
_QUOTES = str.maketrans("", "", '「」"[]【】')
_FIELD_NAMES = "|".join(f"(?P<{name}>{label})" for name, label in words.FIELD_LABELS.items())
FIELD_LABEL = pattern(rf"(?:^|(?<=[ /,、;|。・\0\"{{]))(?:{_FIELD_NAMES})[ \0\"]*(?:[:=]|$)")
_MOST_LINES_BELOW = 50
_LONGEST_LABEL = 40
_LABELS_REMEMBERED = 256
#: How many characters may follow a word for "to be decided", as in あとで記入する.
_LONGEST_AFTER_TBD = 4
BRACKETS_AND_DASHES = "()[]<>{}【】「」-—–―ー−‐_。 "


class TextLine:
    """A line of text, a heading, or a table's cell as `label: value`."""

    __slots__ = ("block", "fields", "is_code", "is_heading", "label", "line", "lowered", "section", "source", "text")

    def __init__(self, text: str, source: str, line: int, block: Block, section: Section) -> None:
        #: `source` is the Markdown without struck-through text, and `text` its plain form.
        self.text, self.source = text, source
        self.line, self.block, self.section = line, block, section
        self.is_heading, self.is_code = block.kind == "heading", block.kind in ("fence", "code")
        self.lowered = lower(text)
        label = split_label(self.lowered)[0] if ":" in text else ""
        #: In lower case, without remarks. Empty if the line has none.
        self.label = label if len(label) <= _LONGEST_LABEL and "。" not in label else ""
        #: gabriel's fields and the handling, by name, if the line starts with one.
        self.fields = _fields(self) if self.is_heading or "=" in text or _may_name_a_field(label) else {}

    @property
    def value(self) -> str:
        """What follows the label, or the whole line if it has none."""
        return split_label(self.text)[1] if self.label else self.text

    def as_stated(self, text: str) -> Stated:
        """A text, placed at this whole line."""
        return Stated.at(text, self.block.span(self.line) if self.block.columns else Span(self.line, 0, 0))

    def span_of(self, word: str) -> Span | None:
        """Where the source line has this word, spelt the same."""
        start = self.block.lines[self.line - self.block.line].find(word) if self.block.columns else -1
        return self.block.span(self.line, start, start + len(word)) if start >= 0 else None


@lru_cache(_LABELS_REMEMBERED)
def _may_name_a_field(label: str) -> bool:
    """Cached, since most labels are a table's column names and repeat in each row."""
    return FIELD_LABEL.search(label) is not None


def _fields(line: TextLine) -> dict[str, str]:
    """The labelled values of a line such as `verdict: refuted / severity: warning`, by field name."""
    start = len(line.text) - len(line.section.key if line.is_heading else undecorated(line.text).lstrip('{[" '))
    if line.lowered.startswith("gabriel ", start):
        start += len("gabriel ")
    text, masked = line.text[start:], mask_remarks(line.lowered[start:])
    if not FIELD_LABEL.match(masked):
        return {}
    labels: list[re.Match[str]] = []
    for label in FIELD_LABEL.finditer(masked):
        is_json = '"' in label[0]
        if labels and (label[0][-1] not in ":=" or ('"' in labels[0][0] and not is_json)):
            continue  # a word at the line's end, or within a JSON string
        labels.append(label)
        if label.lastgroup in ("handling", "reasoning") and not is_json:
            break  # these run to the end of the line, whatever they mention
    stops = [label.start() for label in labels[1:]] + [len(text)]
    fields: dict[str, str] = {}
    for label, stop in zip(labels, stops, strict=True):
        value = text[label.end() : stop].strip(' /,、;|・"}')
        # `Outcome: refuted` is no handling, and a table's header holds two labels and no value.
        name = "verdict" if label.lastgroup == "handling" and value.lower() in VERDICTS else str(label.lastgroup)
        if not (line.block.kind == "table" and FIELD_LABEL.fullmatch(value.lower())):
            fields.setdefault(name, value)
    return fields


def without_struck_text(text: str) -> str:
    return _STRUCK.sub(" ", text) if "~~" in text or "</" in text else text


def is_template(text: str) -> bool:
    """Whether a lower-case plain value is one of the templates' bracketed prompts."""
    is_bracketed = text[:1] == "[" and text[-1:] == "]" and "]" not in text[:-1]
    return is_bracketed and bool(words.TEMPLATE_TEXT.search(text[1:-1]))


def is_blank_or_todo(text: str) -> bool:
    """Whether a lower-case plain value is blank, a template's prompt, or begins with a word such as "TBD"."""
    bare = undecorated(text).strip(BRACKETS_AND_DASHES)
    return (not bare and "∅" not in text) or is_template(text) or bool(words.TBD.match(bare))


def says_nothing(text: str) -> bool:
    """As `is_blank_or_todo`, except that a sentence which only begins with such a word says something."""
    if not is_blank_or_todo(text):
        return False
    bare = undecorated(without_remarks(text)).partition(":")[0].rstrip("。. ")
    return is_template(text) or len(words.TBD.sub("", bare, count=1)) <= _LONGEST_AFTER_TBD


def statements(text: str) -> list[str]:
    """A lower-case plain text's sentences, remarks and subtitles."""
    return [part.strip() for part in _STATEMENT_END.split(text.translate(_QUOTES)) if part.strip()]


def first_statements(text: str) -> list[str]:
    """A value's first statement and, if that is a bare "none", the next. Only there does a mark count."""
    first = statements(without_remarks(text))[:1]
    return first if first and not words.NOTHING.fullmatch(first[0]) else statements(text)[:2]


def marks_conclusion_on_hold(text: str) -> bool:
    """Whether any statement is the protocol's own: "the conclusion is on hold"."""
    marks = map(words.ON_HOLD.fullmatch, statements(without_remarks(text)))
    return any(mark and mark["conclusion"] for mark in marks)


def lines_of(sections: list[Section]) -> list[TextLine]:
    """Every heading, line of text and table cell that is not blank, in order."""
    lines = []
    for section in sections:
        if section.level and (text := plain(source := without_struck_text(section.title))):
            unnumbered = text[-len(section.key) :] if source == section.title else text
            lines.append(TextLine(unnumbered, source, section.line, Block("heading", section.line, (source,)), section))
        for block in section.blocks:
            for number, written in _texts(block):
                if text := plain(source := without_struck_text(written)):
                    lines.append(TextLine(text, source, number, block, section))
    return lines


def _texts(block: Block) -> Iterable[tuple[int, str]]:
    if block.kind == "html":
        return ((line.number, line.text) for line in prose([block]))
    return _cells(block) if block.kind == "table" else enumerate(block.lines, block.line)


def _cells(table: Block) -> Iterator[tuple[int, str]]:
    """Each cell as `label: value`, under both possible labels: its row's first cell, and its column's name."""
    header, *body = rows(table)
    # A table that sets rounds side by side has the newest last.
    column = -1 if len(header.cells) > 2 and words.ORDINAL.search(header.cells[-1].lower()) else 1
    for row in (header, *body):
        if len(row.cells) > 1:
            yield row.line, f"{row.cells[0]}: {row.cells[column]}"
        if row is not header:
            yield from ((row.line, f"{name}: {cell}") for name, cell in zip(header.cells, row.cells, strict=False))


def index_of(lines: Sequence[TextLine], number: int) -> int:
    """The index of the first line with this number or a higher one."""
    return bisect_left(lines, number, key=attrgetter("line"))


def between(lines: Sequence[TextLine], first: int, stop: int) -> Sequence[TextLine]:
    """The lines from number `first` up to, but not including, `stop`."""
    return lines[index_of(lines, first) : index_of(lines, stop)]


def body_of(lines: Sequence[TextLine], index: int) -> Iterator[TextLine]:
    """The text of a heading's whole section, or the continuation of any other line."""
    if not (first := lines[index]).is_heading:
        return continuation(lines, index)
    section = map(lines.__getitem__, range(index + 1, index_of(lines, first.section.end + 1)))
    return (line for line in section if not line.is_heading)


def continuation(lines: Sequence[TextLine], index: int) -> Iterator[TextLine]:
    """A line's wrapped rest and the items nested under it; after a heading or a bare label, the next block."""
    first = lines[index]
    if first.block.kind == "table":
        return
    takes_next_block = (first.is_heading or first.text.endswith(":")) and not first.block.level
    for line in lines[index + 1 : index + _MOST_LINES_BELOW]:
        is_nested = line.block.level > first.block.level and (line.block.kind == "text" or line.is_code)
        is_next_block = takes_next_block and line.block is lines[index + 1].block
        if line.is_heading or not (line.block is first.block or is_nested or is_next_block):
            return
        yield line
