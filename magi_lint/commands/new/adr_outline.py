"""The fields and sections that most of a folder's ADRs share."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from magi_lint.base.pattern import unicode_pattern
from magi_lint.commands.refactor.adr_text import AdrText
from magi_lint.kinds.adr.model import Adr, FieldValue
from magi_lint.kinds.adr.read.lexicon import Lexicon
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Section
from magi_lint.markup.text import without_remarks

#: Headings that a folder uses for one section, so that they are counted together.
_SAME_SECTION = (
    ("context", "background", "context and problem statement", "背景", "コンテキスト", "文脈", "経緯"),
    ("decision", "decisions", "decision outcome", "決定", "決定事項", "決定内容"),
    ("consequences", "consequence", "implications", "impact", "影響", "結果", "帰結", "結果と影響", "影響範囲"),
    (
        *("options", "considered options", "options considered", "alternatives", "alternatives considered"),
        *("選択肢", "検討した選択肢", "代替案", "検討した代替案"),
    ),
)
#: Fields that a new record does not copy.
RELATIONS = ("supersedes", "superseded_by")
_DEEPEST_SECTION = 3
_REMARK = unicode_pattern(r"\s*[(（][^()（）]*[)）]")


class Heading(NamedTuple):
    title: str
    level: int


class Outline:
    def __init__(self, adrs: Sequence[Adr], open_text: Callable[[Adr], AdrText], lexicon: Lexicon) -> None:
        """`adrs` are of one format, the oldest first."""
        self._adrs = adrs
        self._open = open_text
        self._lexicon = lexicon
        self._field_names = self._shared(lambda adr: [field.name for field in adr.fields if _is_copied(field, adr)])
        self._headings = self._shared(_sections_of)
        #: The newest of the records that have the most of what is shared.
        self.typical = open_text(max(reversed(adrs), key=self._typicality))

    def _shared(self, parts: Callable[[Adr], Sequence[str]]) -> list[str]:
        """The parts that more than half of the records have."""
        usage = Counter(part for adr in self._adrs for part in dict.fromkeys(parts(adr)))
        return [part for part, uses in usage.items() if 2 * uses > len(self._adrs)]

    def _typicality(self, adr: Adr) -> tuple[bool, bool, int]:
        names = {field.name for field in adr.fields}
        is_sound = adr.title is not None and adr.front_matter_problem is None
        shared = len(names.intersection(self._field_names)) + len(set(_sections_of(adr)).intersection(self._headings))
        return is_sound, adr.state is not None, shared

    def fields(self) -> list[FieldValue]:
        """Each shared field, as the newest record that has it writes it."""
        newest = {field.name: field for adr in self._adrs for field in reversed(adr.fields)}
        return [newest[name] for name in self._field_names]

    def head(self) -> str:
        """The title and the shared fields, as the typical record has them, with the first line of each value."""
        text, kept = self.typical, set(self._head_lines())
        lines: list[str] = []
        for number, line in enumerate(text.document.lines[: max(kept, default=0)], 1):
            if number in kept or (
                not line.strip() and lines and lines[-1] and number > text.document.front_matter.stop
            ):
                lines.append(line if line.strip() else "")
        return "\n".join(lines).rstrip() + "\n"

    def _head_lines(self) -> Iterator[int]:
        text, document = self.typical, self.typical.document
        if front := document.front_matter:
            yield from (front.start + 1, front.stop)
        if text.adr.title and text.adr.title_line > front.stop:
            yield from (*filter(None, [text.anchor_line()]), *text.heading_lines(text.adr.title_line))
        body = (it.line for it in document.sections[1:] if it.line > text.adr.title_line and not self._holds_fields(it))
        end, seen = next(body, len(document.lines) + 1), set()
        for field in text.adr.fields:
            is_wanted = field.name in (*self._field_names, "status", "date", "title") and _is_copied(field, text.adr)
            if is_wanted and field.label.line < end and (key := (field.name, field.form == "front matter")) not in seen:
                seen.add(key)
                yield from self._field_lines(field)

    def _holds_fields(self, section: Section) -> bool:
        if self._lexicon.field_name(section.key) in RELATIONS:
            return False
        lines = [field.label.line for field in self.typical.adr.fields]
        last = max((block.end for block in section.blocks), default=section.line)
        return not self._lexicon.is_body_heading(section.key) and any(section.line <= line <= last for line in lines)

    def _field_lines(self, field: FieldValue) -> Iterator[int]:
        text, document, line = self.typical, self.typical.document, field.label.line
        if field.form == "front matter":
            # Hugo and Zola keep a page's own keys under a key or a table.
            above = range(line - 1, document.front_matter.start + 1, -1)
            is_nested = text.line(line)[0].isspace()
            owners = (
                it for it in above if text.line(it).startswith("[") or (is_nested and text.line(it)[:1].isalpha())
            )
            yield from (*islice(owners, 1), *range(line, text.entry_end(field) + 1))
            return
        section = next(it for it in reversed(document.sections) if it.line <= line)
        yield from text.heading_lines(section.line) if section.line else ()
        values = [it.line for it in text.adr.statuses if it.line >= line] if field.name == "status" else []
        for number in (line, *(values or [value.line for value in field.values])[:1]):
            yield number
            if table := next((it for it in section.blocks if it.kind == "table" and it.line <= number <= it.end), None):
                yield from self._table_frame(table)

    def _table_frame(self, table: Block) -> Iterator[int]:
        """A table's header and its borders."""
        text = self.typical
        if text.document.format == "markdown":
            yield from (table.line, table.line + 1)
        else:
            yield from range(text.block_start(table.line), text.block_end(table.end) + 1)

    def sections(self) -> list[Heading]:
        """The shared sections in their usual order, without those that hold the title or the fields."""
        head = set(self._head_lines())
        done = {_section_name(it.key) for it in self.typical.document.sections if it.line in head}
        outlines = list(map(_sections_of, self._adrs))

        def place(name: str) -> float:
            return fmean(outline.index(name) / len(outline) for outline in outlines if name in outline)

        found = (self._heading(key) for key in sorted(set(self._headings) - done, key=place))
        return [heading for heading in found if heading]

    def _heading(self, name: str) -> Heading | None:
        """A shared section's heading in its commonest spelling, or None if a new record should not have it."""
        spellings = Counter(key for adr in reversed(self._adrs) for key in adr.headings if _section_name(key) == name)
        key, holder = spellings.most_common(1)[0][0], self.typical
        if key not in holder.adr.headings:
            holder = self._open(next(adr for adr in reversed(self._adrs) if key in adr.headings))
        section = next(it for it in holder.document.sections[1:] if without_remarks(it.key) == key)
        if section.line == holder.adr.title_line or section.level > _DEEPEST_SECTION:
            return None
        if self._lexicon.field_name(key) in RELATIONS:
            return None
        # A remark is about that one record.
        title = _REMARK.sub("", section.title) if key != section.key else section.title
        above = section.parent
        is_orphan = above is not None and above.level > 1 and _section_name(above.key) not in self._headings
        return Heading(title, above.level if above and is_orphan else section.level)


def _section_name(key: str) -> str:
    key = without_remarks(key)
    return next((group[0] for group in _SAME_SECTION if key in group), key)


def _sections_of(adr: Adr) -> list[str]:
    return list(map(_section_name, adr.headings))


def _is_copied(field: FieldValue, adr: Adr) -> bool:
    return field.name not in RELATIONS or (field.form != "section" and not (adr.supersedes or adr.superseded_by))
