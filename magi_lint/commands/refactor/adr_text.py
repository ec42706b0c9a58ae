"""One ADR's text, edited in its own style. Each edit returns a new `AdrText`, which is parsed again."""

import json
import re
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.base.pattern import unicode_pattern
from magi_lint.base.span import LINE_END, Span
from magi_lint.config.settings import ReaderSettings
from magi_lint.core.finding import Fix
from magi_lint.core.reading import Source
from magi_lint.engine.fixing import apply_fixes, replace_lines
from magi_lint.kinds.adr import kind
from magi_lint.kinds.adr.model import Adr, FieldValue
from magi_lint.markup.document import TOML_FENCE, Document, open_document
from magi_lint.markup.syntax import Syntax, syntax_of

#: A value that YAML reads as a text or a date without quotes.
_PLAIN_YAML = unicode_pattern(r"(?!(?i:true|false|null|yes|no|on|off)$)[^\W_](?:[^:#\"]|:(?! |$)|(?<! )#)*(?<! )")
_KEY = unicode_pattern(r"[^:=]*[:=][ \t]*")
#: A title's underline or overline, or a table's border.
_BORDER = unicode_pattern(r"\s*[|+]?([-=~^#*+\"'`])\1{2}[-=~^#*+\"'` ]*")
_ANCHOR = unicode_pattern(r"(?i)(?:\.\. _|\[\[|\[#)adr[-_ ]?\d+(?::|\]\]?)\s*")
_TRAILING_COMMENT = unicode_pattern(r"\s*<!--.*-->\s*$")


class AdrText:
    def __init__(self, path: str, data: bytes, settings: ReaderSettings) -> None:
        self.path = path
        self.data = data
        self._settings = settings

    @cached_property
    def document(self) -> Document:
        return open_document(self.path, decode(self.data).text)

    @cached_property
    def adr(self) -> Adr:
        try:
            adr = kind.read(Source(self.path, self.document, self._settings))
        except Unreadable as problem:
            message = say("{path} would no longer be readable: {cause}", path=self.path, cause=problem.cause)
            raise UsageError(message) from None
        assert adr is not None  # it has a record's name
        return adr

    @cached_property
    def syntax(self) -> Syntax:
        return syntax_of(self.path, self.document)

    def line(self, number: int) -> str:
        return self.document.lines[number - 1]

    def field(self, name: str) -> FieldValue | None:
        return next((field for field in self.adr.fields if field.name == name), None)

    def last_field(self) -> FieldValue | None:
        """The status, or the date if that follows it in the same form."""
        status, day = self.field("status"), self.field("date")
        follows = status and day and day.form == status.form != "section" and day.label.line > status.label.line
        return day if follows else status or day

    def edited(self, edits: Iterable[tuple[Span, str]]) -> "AdrText":
        fixes = [Fix(self.path, span, text) for span, text in edits]
        return AdrText(self.path, apply_fixes(self.data, fixes), self._settings)

    def below(self, line: int, text: str) -> "AdrText":
        """Adds lines below a line, or at the top if `line` is 0."""
        return self.edited([(Span(line, LINE_END, LINE_END), "\n" + text) if line else (Span(1, 0, 0), text + "\n")])

    def paragraph_below(self, line: int, text: str) -> "AdrText":
        has_blank_below = not "".join(self.document.lines[line : line + 1]).strip()
        return self.below(line, "\n" * bool(line) + text + "\n" * (not has_blank_below))

    def block_end(self, line: int) -> int:
        """The last line of the block that holds a line, with what is nested in it and its underline or border."""
        blocks, lines = self.document.blocks, self.document.lines
        place = max((place for place, block in enumerate(blocks) if block.line <= line), default=None)
        if place is None:
            return line
        end = blocks[place].end
        for other in blocks[place + 1 :] if blocks[place].kind != "heading" else ():
            if other.kind == "heading" or other.level <= blocks[place].level or not blocks[place].level:
                break
            end = other.end
        while end < len(lines) and _BORDER.fullmatch(lines[end]):
            end += 1
        return end

    def _list_end(self, line: int) -> int:
        """As `block_end`, but for an item, the last line of its whole list."""
        items = list(
            takewhile(
                lambda it: it.level and it.kind != "heading", self.document.between(line, len(self.document.lines))
            )
        )
        return self.block_end(items[-1].line if items else line)

    def block_start(self, line: int) -> int:
        """The first line of the block at a line, counting its overline or border."""
        has_border = line > self.document.front_matter.stop + 1 and _BORDER.fullmatch(self.line(line - 1))
        return line - bool(has_border and self.document.format != "markdown")

    def heading_lines(self, line: int) -> range:
        return range(self.block_start(line), self.block_end(line) + 1)

    def anchor_line(self) -> int | None:
        """The line of a label above the title that holds the record's id, as `.. _ADR-7:` does."""
        above = enumerate(self.document.lines[: self.adr.title_line - 1], 1)
        return next((number for number, line in above if _ANCHOR.fullmatch(line)), None)

    @property
    def is_toml(self) -> bool:
        return bool(self.document.front_matter) and self.line(self.document.front_matter.stop).strip() == TOML_FENCE

    def scalar(self, text: str) -> str:
        """A text as a front-matter value, quoted if it has to be."""
        return text if _PLAIN_YAML.fullmatch(text) and not self.is_toml else json.dumps(text, ensure_ascii=False)

    def entry_end(self, field: FieldValue) -> int:
        """The last line of a front-matter entry."""
        end, key = field.label.line, self.line(field.label.line)
        for number in range(end + 1, self.document.front_matter.stop):
            text = self.line(number)
            if text.strip() and _indent(text) <= _indent(key) and not text.lstrip().startswith(("- ", "]")):
                break
            end = number if text.strip() else end
        return end

    def with_entry(self, field: FieldValue, written: str) -> "AdrText":
        """Replaces the whole value of a front-matter entry."""
        key = _KEY.match(line := self.line(field.label.line))
        lead = key[0].rstrip() if key else line
        data = replace_lines(self.data, field.label.line, self.entry_end(field), [f"{lead} {written}"])
        return AdrText(self.path, data, self._settings)

    def with_value(self, field: FieldValue, text: str) -> "AdrText":
        """Replaces the first line of a field's value, or fills an empty one."""
        span = field.values[0].span if field.values else None
        if field.form == "front matter":
            is_quoted = span is not None and self.line(span.line)[span.start - 1] == '"'
            written = json.dumps(text, ensure_ascii=False) if is_quoted or field.is_list else self.scalar(text)
            is_bare = self.is_toml and not is_quoted and re.fullmatch(r"[1-9][\d-]*", text)
            return self.with_entry(field, f"[{written}]" if field.is_list else text if is_bare else written)
        if span is None:
            end = Span(field.label.line, LINE_END, LINE_END)
            if field.form == "section":
                return self.paragraph_below(self.block_end(field.label.line), text)
            return self.edited([(end, " " + text)])
        line = self.line(span.line)
        comment = _TRAILING_COMMENT.search(line)
        span = span._replace(end=min(span.end, comment.start())) if comment and comment.start() >= span.start else span
        old = line[span.start : span.end]
        if not old.strip():
            text = " " * (line[: span.start][-1:] != " ") + text + " " * (field.form == "table")
        # In `**Status: Accepted**` the marks close after the value.
        closing = "**" if old.endswith("**") and line[: span.start].count("**") % 2 else ""
        return self.edited([(span, text + closing)])

    def with_field(self, label: str, text: str, *, sentence: str | None = None) -> "AdrText":
        """Adds a field, written as the status is. Under a Status heading, `sentence` is added in its place."""
        model = self.last_field()
        if self.document.front_matter and (model is None or model.form == "front matter"):
            return self.with_key(label.lower().replace(" ", "-"), self.scalar(text), model)
        if model is None or model.form == "section":
            if model and sentence and model.name == "status":
                last = self.adr.statuses[-1].line if self.adr.statuses else model.label.line
                return self.paragraph_below(self._list_end(last), sentence)
            title = self.block_end(self.adr.title_line) if self.adr.title else 0
            plain = f"{label}: {text}" if self.document.format == "markdown" else self.syntax.field(label, text)
            return self.paragraph_below(title, plain)
        label = label.lower() if model.label.text.islower() else label
        end = self.block_end(model.label.line)
        if (row := self._line_like(model, label, text)) is None:
            return self.paragraph_below(end, f"{label}: {text}")
        alone = self.document.between(model.label.line, end) if end == model.label.line else []
        is_paragraph = any(not (block.starts_item or block.is_field) and block.kind == "text" for block in alone)
        return self.paragraph_below(end, row) if is_paragraph else self.below(end, row)

    def with_key(self, key: str, written: str, after: FieldValue | None = None) -> "AdrText":
        front = self.document.front_matter
        if after and after.form == "front matter":
            line, indent = self.entry_end(after), " " * _indent(self.line(after.label.line))
        else:
            line, indent = front.start + 1 if self.is_toml else front.stop - 1, ""
        return self.below(line, f"{indent}{key}{' =' if self.is_toml else ':'} {written}")

    def _line_like(self, model: FieldValue, label: str, text: str) -> str | None:
        """A field's line in the form of `model`'s, or None if that line holds more than one field."""
        name, value = model.label.span, model.values[0].span if model.values else None
        if name is None or value is None or name.line != value.line:
            return None
        line = self.line(name.line)
        lead, between = line[: name.start], line[name.end : value.start]
        if re.search(r"[^\W_]", lead + between):
            return None
        if model.form == "table":
            is_simple = line.lstrip().startswith("|") and self.document.format == "markdown"
            return f"{lead}{label}{between}{text} |" if is_simple else None
        if (lead + between).count("**") % 2:
            between = between.rstrip() + "** "
        return f"{lead}{label.replace(' ', '-') if lead == ':' else label}{between}{text}"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
