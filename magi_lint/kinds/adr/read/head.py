"""An ADR's fields, from front matter, a section, a labelled line or a table, as passages with their places."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from magi_lint.base.dates import first_date
from magi_lint.base.folding import fold, squeeze
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.base.yaml_nodes import Node
from magi_lint.core.reading import Source
from magi_lint.kinds.adr.model import Form
from magi_lint.kinds.adr.read.lexicon import Lexicon, lexicon_for
from magi_lint.markup.blocks import Block, checkboxes
from magi_lint.markup.document import Document, Row, Section, rows
from magi_lint.markup.front_matter import FrontMatter
from magi_lint.markup.text import LONGEST, Stated, heading_key, key, plain, undecorated, without_remarks

#: A paragraph is read this far. The cut keeps a giant one cheap.
_LONGEST_PASSAGE = 20_000
_MOST_FIELDS = 300
_MOST_PARTS = 200
_MOST_WRAPPED_LINES = 8
_LONGEST_WORD = 20
_MOST_WORDS_IN_A_LABEL = 5
#: Sections below this level belong to the body's argument, whatever they are called.
_DEEPEST_FIELD_SECTION = 2
#: Where Hugo and Zola keep a page's own keys.
_OWN_KEYS = ("params", "extra")

_NAME = r"(?!(?i:adr)\W?\d)(?P<label>(?u:[^\W\d_])[^:：*`\[\]()（）|<>.,;。、]{0,40}?(?: ?[(（][^()（）]{0,40}[)）])?)"
_LABEL = pattern(
    rf"(?:^(?u:[^\w`\[]|_){{0,8}}|(?P<inline>[|/·•;,] +[*_]{{0,2}}|\s\*\*|<br ?/?>\W{{0,4}})){_NAME}"
    r"[*_]{0,2}[ \xa0\u202f]?[:：](?!//)(?:[*_]{1,2}(?![*_]*[A-Za-z0-9])|\*\*)?"
)
_WITHOUT_COLON = pattern(r"[*_]{0,2}(?P<label>[^\s*_:]{2,20})[*_]{0,2}(?:$| +(?:[-–—=] +)?)")
_IN_HEADING = pattern(r"\s?[:：]|\s[—–-]\s")


class Passage(NamedTuple):
    """Some text of a record, with its position in the source."""

    #: Inline Markdown, its lines joined by line feeds.
    text: str
    line: int
    #: The block that it is cut from, and where on its first line it starts.
    block: Block | None = None
    offset: int = 0
    #: For a cell or a front-matter value, all of it.
    whole: Span | None = None
    #: For a value in a table's column, the cells of its row.
    row: tuple["Passage", ...] = ()

    @classmethod
    def of(cls, block: Block, first: int = 0, stop: int | None = None) -> "Passage":
        """A slice of a block's lines."""
        return cls("\n".join(block.lines[first:stop])[:_LONGEST_PASSAGE], block.line + first, block)

    @classmethod
    def heading(cls, document: Document, section: Section) -> "Passage":
        return cls.of(document.between(section.line, section.line)[0])

    @classmethod
    def cells(cls, row: Row) -> list["Passage"]:
        return [cls(text[:_LONGEST_PASSAGE], at.line, whole=at) for text, at in zip(row.cells, row.spans, strict=False)]

    @property
    def is_cut(self) -> bool:
        return len(self.text) >= _LONGEST_PASSAGE

    def span(self, start: int = 0, end: int | None = None) -> Span | None:
        """The source span of a slice of the text, as far as the end of the slice's first line."""
        end = start + len(self.text[start:end].partition("\n")[0])
        if self.block is None:
            is_verbatim = self.whole and self.whole.end - self.whole.start == len(self.text)
            return self.whole.part(start, end) if self.whole and is_verbatim else self.whole
        shift = -1 - line_end if (line_end := self.text.rfind("\n", 0, start)) >= 0 else self.offset
        return self.block.span(self.line + self.text.count("\n", 0, start), start + shift, end + shift)

    def at(self, text: str, start: int = 0, end: int | None = None) -> Stated:
        """`text`, placed at a slice of this passage."""
        span = self.span(start, end)
        return Stated(text, span.line if span else self.line, span)

    def cut(self, start: int, end: int | None = None) -> "Passage":
        """A slice, less the blanks around it."""
        text = self.text[start:end]
        start += len(text) - len(text.lstrip(" \t\u3000\xa0"))
        text = text.lstrip(" \t\u3000\xa0").rstrip()
        if self.block is None:
            return Passage(text, self.line, whole=self.span(start, start + len(text)))
        line_end = self.text.rfind("\n", 0, start)
        offset = start - line_end - 1 if line_end >= 0 else self.offset + start
        return Passage(text, self.line + self.text.count("\n", 0, start), self.block, offset)

    def lines(self) -> list["Passage"]:
        """One passage for each source line."""
        if self.block is None:
            return [self]
        first, *rest = self.text.split("\n")
        below = (Passage(text, line, self.block) for line, text in enumerate(rest, self.line + 1))
        return [self._replace(text=first), *below]


class Field(NamedTuple):
    #: See FieldValue.name.
    name: str
    label: Stated
    #: The value as written, in the parts that the markup sets apart.
    parts: list[Passage]
    form: Form
    #: Whether it stands at the top or under a heading of its own, where a field is expected.
    expected: bool = True
    is_list: bool = False
    node: Node | None = None


def opens_with_label(line: str) -> bool:
    found = _LABEL.match(line) if ":" in line or "：" in line else None
    return bool(found and len(found["label"].split()) <= _MOST_WORDS_IN_A_LABEL)


@lru_cache(maxsize=1 << 10)
def _label_key(label: str) -> str:
    return without_remarks(key(label)).rstrip(": ")


class Head:
    """What stands before the body of a record: its fields, and the blocks among them."""

    def __init__(self, source: Source, front: FrontMatter) -> None:
        self.lexicon = lexicon_for(source.settings)
        self.document = source.document
        self.front = front
        self._template_fields = frozenset(map(squeeze, source.settings.adr_fields))
        self.blocks: list[Block] = []
        #: In the order of the file.
        self.fields = [
            *self._in_front_matter(front.values),
            *islice(self._in_body(source.document.sections), _MOST_FIELDS),
        ]

    def named(self, *names: str) -> list[Field]:
        return [field for field in self.fields if field.name in names]

    def _known_name(self, label: str) -> str | None:
        """The name of a field that has a meaning, to us or to the team's template."""
        text = _label_key(label)
        is_in_template = self._template_fields and squeeze(text) in self._template_fields
        return self.lexicon.field_name(text) or (text if is_in_template else None)

    def _name(self, label: str) -> str:
        return self._known_name(label) or _label_key(label)

    def _in_front_matter(self, values: dict[str, Node]) -> Iterator[Field]:
        for label, node in values.items():
            if label in _OWN_KEYS and isinstance(node.value, dict):
                yield from self._in_front_matter(node.value)
                continue
            items = node.value if isinstance(node.value, list) else [node]
            # To YAML, a wiki link such as `[[0002-queue]]` is a list in a list.
            nodes = (inner for it in items for inner in (it.value if isinstance(it.value, list) else [it]))
            parts = [Passage(it.value.strip(), it.line, whole=it.span) for it in nodes if isinstance(it.value, str)]
            source = self.document.lines[node.line - 1]
            if node.flow and isinstance(node.value, dict) and not any(it.value for it in node.value.values()):
                # A template's `{proposed | accepted}` is a mapping to YAML.
                parts = [Passage(source, node.line, whole=Span(node.line, 0, len(source))).cut(node.column)]
            start = source.find(label)
            stated = Stated(label, node.line, Span(node.line, start, start + len(label)) if start >= 0 else None)
            yield Field(self._name(label), stated, parts, "front matter", is_list=items is node.value, node=node)

    def _in_body(self, sections: list[Section]) -> Iterator[Field]:
        at_top = True
        for place, section in enumerate(sections):
            field = self._section_field(section, is_first=place == 1) if place else None
            if at_top and not field:
                is_title = place < 2 and not is_standard_section(section, self.lexicon)
                at_top = is_title or bool(self.lexicon.pattern("headings", "metadata").match(fold(section.key)))
            is_near = at_top or section.level <= _DEEPEST_FIELD_SECTION
            if field and (at_top or self._counts_further_down(field, section, sections)):
                yield field
            if at_top:
                self.blocks += section.blocks
            if is_near:
                has_fields = at_top or (field is not None and field.name in ("status", "date"))
                yield from self._in_blocks(section.blocks, expected=has_fields)

    def _counts_further_down(self, field: Field, section: Section, sections: list[Section]) -> bool:
        """Whether a section below the head is a field.

        There "State" and "Data" may be about the design, and each option may have a status of its own.
        """
        is_near = section.level <= _DEEPEST_FIELD_SECTION
        if field.name not in ("status", "date"):
            return is_near or squeeze(field.name) in self._template_fields
        parses = bool(field.parts) and self._is_value(field.name, field.parts[0].text)
        if is_near:
            is_one_word = len(field.parts) == 1 and len(field.parts[0].text) < _LONGEST_WORD
            return parses or section.key in ("status", "date") or is_one_word
        return parses and field.name == "status" and sum(other.key == section.key for other in sections) == 1

    def _is_value(self, name: str | None, text: str) -> bool:
        """Whether the text opens with a date, or with a status."""
        text = fold(plain(text)).lstrip("[( ")
        if name == "date":
            opening = " ".join(text.split()[:_MOST_WORDS_IN_A_LABEL])
            return any(first_date(opening, self.lexicon.months))
        return self.lexicon.status_word(undecorated(text.lstrip("0123456789-/.:]) "))) is not None

    def _section_field(self, section: Section, *, is_first: bool) -> Field | None:
        split = _IN_HEADING.search(section.title)
        label = section.title[: split.start()] if split else section.title
        # A first heading such as "State: keep it on the server" is a title.
        if (split and is_first and section.level == 1) or not (name := self._known_name(heading_key(label))):
            return None
        heading = Passage.heading(self.document, section)
        parts = [heading.cut(split.end())] if split and section.title[split.end() :].strip("*_ ") else []
        for block in _without_nested_boxes(section.blocks[:_MOST_PARTS]):
            if block.kind == "table":
                parts += self._table_values(block, name)
            elif block.kind in ("text", "html") and not block.lines[0].startswith("[ ]"):
                own = _LABEL.match(block.lines[0])
                if not (own and self._known_name(own["label"]) in (name, "status", "date", "supersedes")):
                    parts.append(Passage.of(block))
        is_list = bool(section.blocks) and section.blocks[0].starts_item
        return Field(name, heading.at(label.strip(), 0, len(label)), parts, "section", is_list=is_list)

    def _table_values(self, table: Block, name: str) -> list[Passage]:
        """What a table says under a field's own heading: the field's row, or else its column."""
        header, *body = map(Passage.cells, rows(table)[:_MOST_PARTS])
        pairs = [row for row in (header, *body) if len(row) == 2 and self._known_name(row[0].text) == name]
        if pairs := [row for row in pairs if row is not header or self._is_pair(header, body)]:
            return [value for _, value in pairs]
        names = [self._known_name(cell.text) for cell in header]
        valued = (column for row in body[:1] for column, cell in enumerate(row) if self._is_value(name, cell.text))
        column = names.index(name) if name in names else next(valued, 0) if name == "status" else 0
        return [row[column]._replace(row=tuple(row)) for row in body if len(row) > column]

    def _is_pair(self, header: list[Passage], body: list[list[Passage]]) -> bool:
        """Whether a header row is a label and its value, and not the names of columns."""
        if len(header) < 2 or not header[1].text or self._known_name(header[1].text):
            return False
        name = self._known_name(header[0].text)
        return name is not None and ((len(body) != 1 and len(header) == 2) or self._is_value(name, header[1].text))

    def _in_table(self, table: Block) -> Iterator[Field]:
        header, *body = map(Passage.cells, rows(table)[:_MOST_PARTS])
        has_labelled_rows = len(header) == 2 and any(self._known_name(row[0].text) for row in body if row)
        names = [self._known_name(cell.text) for cell in header]
        if len(body) > 1 and "status" in names and "date" in names and not has_labelled_rows:
            label = header[names.index("status")]
            yield Field("status", label.at(label.text), self._table_values(table, "status"), "table")
            return
        is_pair = self._is_pair(header, body) or (has_labelled_rows and self._known_name(header[0].text))
        if is_pair or has_labelled_rows or not any(names):
            pairs = [(row[0], row[1]) for row in ([header, *body] if is_pair else body) if len(row) > 1]
        else:
            pairs = list(zip(header, body[0], strict=False)) if len(body) == 1 else []
        for label, value in pairs:
            if bare := label.text.strip("*_:： "):
                start = label.text.index(bare)
                yield Field(self._name(bare), label.at(bare, start, start + len(bare)), [value], "table")

    def _in_blocks(self, blocks: list[Block], *, expected: bool) -> Iterator[Field]:
        for place, block in enumerate(blocks):
            if block.kind == "table" and expected:
                yield from self._in_table(block)
            elif block.kind in ("text", "html") and (expected or block.level < 2):
                opens_labelled = len(block.lines) > 1 and opens_with_label(block.lines[0])
                for offset, text in enumerate(block.lines):
                    # In the body, a wrapped sentence may have "status:" at the start of a line.
                    if expected or not offset or text.startswith("**") or opens_labelled:
                        for label, stop in self._labels(text[:LONGEST], expected=expected):
                            yield self._line_field(label, stop, blocks[place : place + _MOST_PARTS], offset, expected)

    def _labels(self, text: str, *, expected: bool) -> list[tuple[re.Match[str], int | None]]:
        """Each label on a line, and where its value ends if another label follows."""
        if ":" not in text and "：" not in text:
            found = _WITHOUT_COLON.match(text) if expected else None
            return [(found, None)] if found and self._is_bare_label(found) else []
        if not expected and not ((first := _LABEL.match(text)) and self._known_name(first["label"])):
            return []
        labels = [
            label
            for label in _LABEL.finditer(text)
            if self._known_name(label["label"])
            or (expected and ("**" in label[0] or (not label["inline"] and opens_with_label(text))))
        ]
        return list(zip(labels, [*(label.start() for label in labels[1:]), None], strict=False))

    def _is_bare_label(self, found: re.Match[str]) -> bool:
        """Whether a word without a colon is a label: `Date 2026-03-02`, or `**Status**` used as a heading."""
        name, value = self._known_name(found["label"]), found.string[found.end() :]
        if not value:
            return name is not None and found[0].startswith("**")
        return name in ("status", "date") and self._is_value(name, value)

    def _line_field(
        self, label: re.Match[str], stop: int | None, blocks: list[Block], offset: int, expected: bool
    ) -> Field:
        """A labelled line's field. Its value takes in wrapped lines and a nested list, or is the next paragraph."""
        block, *below = blocks
        wrapped = block.lines[offset + 1 : offset + _MOST_WRAPPED_LINES] if stop is None else ()
        length = 1 + next((place for place, text in enumerate(wrapped) if opens_with_label(text)), len(wrapped))
        whole = Passage.of(block, offset, offset + length)
        value = whole.cut(label.end(), stop)
        if value.text.startswith("\n"):
            value = Passage.of(block, offset + 1, offset + length)
        items: list[Passage] = []
        if stop is None and offset + length == len(block.lines):
            for other in _without_nested_boxes(below):
                if other.kind != "text" or other.level <= block.level or (value.text and not block.level):
                    break
                items.append(Passage.of(other))
            following = next((Passage.of(other) for other in below[:1] if other.kind == "text"), None)
            if following and not value.text and not items:
                name = self._known_name(label["label"])
                if label.re is _WITHOUT_COLON or (name in ("status", "date") and self._is_value(name, following.text)):
                    value = following
        written = whole.at(label["label"].strip(), *label.span("label"))
        parts = [value, *items] if value.text or not items else items
        return Field(self._name(written.text), written, parts, "line", expected, is_list=bool(items) and not value.text)


def is_standard_section(section: Section, lexicon: Lexicon) -> bool:
    """Whether its heading is one that many records have, and so no title."""
    folded = fold(section.key)
    return bool(lexicon.pattern("headings", "body", "decision").fullmatch(folded) or lexicon.field_name(folded))


def _without_nested_boxes(blocks: list[Block]) -> list[Block]:
    """The blocks, without checkboxes that are nested in another, such as the sign-offs under "Proposed"."""
    boxes = checkboxes(blocks)
    return [block for block in blocks if not (block in boxes and block.level > boxes[0].level)]
