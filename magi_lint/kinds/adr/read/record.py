"""From blocks, in any markup, to an Adr. It reads what it can, and never supplies a default."""

import json
from collections.abc import Iterator
from typing import Any
from zlib import crc32

from magi_lint.base.dates import Day, first_date
from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern
from magi_lint.base.yaml_nodes import Node
from magi_lint.core.reading import Source
from magi_lint.kinds.adr.model import Adr, FieldValue, Status
from magi_lint.kinds.adr.names import Name
from magi_lint.kinds.adr.read.head import Field, Head
from magi_lint.kinds.adr.read.lexicon import Lexicon, lexicon_for
from magi_lint.kinds.adr.read.relations import read_relations
from magi_lint.kinds.adr.read.status import QUOTED, read_statuses
from magi_lint.kinds.adr.read.successor import names_successor
from magi_lint.kinds.adr.read.ties import read_ties
from magi_lint.kinds.adr.read.title import read_title
from magi_lint.kinds.deliberation.model import Deliberation
from magi_lint.kinds.deliberation.recognition import may_deliberate
from magi_lint.markup.document import Document, prose
from magi_lint.markup.front_matter import front_matter
from magi_lint.markup.links import INLINE_LINK, links
from magi_lint.markup.near_misses import near_misses
from magi_lint.markup.placeholders import unfilled
from magi_lint.markup.text import Stated, key, plain, without_emphasis, without_links, without_remarks

_TEMPLATE_ID = pattern(r"adr[- ]?(?:n{3,4}|x{3,4}|\{[\w-]*\})|number\. title")
_DIGIT = pattern(r"\d")
_PATH_CHARACTER = r"[^\s`'\"()<>\[\]{}|*,;:、。（）「」]"
_LOG_NAME = pattern(
    rf"(?:(?<![\w./-])[\w./-]{{0,200}}/)?\d{{4}}-\d\d-\d\d-magi-(?:{_PATH_CHARACTER}{{1,200}}?\.md|[\w-]+)"
)


def read_adr(source: Source, name: Name) -> Adr | None:
    document, front, lexicon = source.document, front_matter(source.document), lexicon_for(source.settings)
    head = Head(source, front)
    statuses = read_statuses(head, lexicon)
    status = next(iter(statuses), None)
    if not source.placed and not (status and status.known):
        return None
    title = read_title(document, head, name, lexicon)
    day, date_text = _date(head, lexicon)
    related = read_relations(source, head, status, name, title)
    decision = next((section for section in document.sections if lexicon.is_decision_heading(section.key)), None)
    template_line = status.line if status and status.value is None else None
    headings = tuple(without_remarks(section.key) for section in document.sections[1:])
    return Adr(
        path=source.path,
        date=name.day or day.iso,
        number=name.number,
        series=name.series + title.letter,
        title=title.title,
        title_series=title.series,
        stated_numbers=title.numbers,
        loose_number=title.loose_number,
        statuses=statuses,
        stated_date=day.iso,
        impossible_date=date_text if day.impossible else None,
        fields=tuple(_value(field) for field in head.fields if field.expected or field.name != "status"),
        relations=related.relations,
        has_unread_relations=related.has_unread,
        names_successor=status is not None and status.value == "superseded" and names_successor(source, head),
        mentioned=related.mentioned,
        bare_numbers=related.bare_numbers,
        links=tuple(link for link in links(document.blocks, source.path) if link.line != template_line),
        crossed_links=related.crossed_links,
        log_names=tuple(_log_names(document, head)),
        placeholders=_placeholders(document, title.title, status, None if day.iso else date_text, lexicon),
        front_matter_problem=front.problem,
        front_matter_language=front.language,
        headings=headings,
        side_headings=tuple(it for it in headings if lexicon.pattern("headings", "about-decision").fullmatch(fold(it))),
        decision=tuple(_checksum(block.lines) for block in decision.all_blocks()) if decision else (),
        decision_line=decision.line if decision else 0,
        hidden_status=None if status else _hidden_status(document, lexicon),
        deliberation=_deliberation(source),
        ties=read_ties(source, front, decision),
    )


def _date(head: Head, lexicon: Lexicon) -> tuple[Day, Stated | None]:
    for field in head.named("date"):
        if field.parts and (text := plain(field.parts[0].text)):
            day = first_date(without_remarks(text) or text, lexicon.months)
            if day.iso or (field.expected and (_DIGIT.search(text) or _is_template_date(text, lexicon))):
                return day, field.parts[0].at(text[:QUOTED])
    return Day(), None


def _value(field: Field) -> FieldValue:
    parts = field.parts if field.is_list else field.parts[:1]
    values = tuple(part.at(" ".join(without_emphasis(part.text).split())) for part in parts)
    is_nested = field.node is not None and isinstance(data := _data(field.node), dict | list) and len(data) > len(parts)
    shown = tuple(value._replace(text=without_links(value.text).replace("`", "")) for value in values)
    return FieldValue(
        name=field.name,
        label=field.label,
        values=values,
        form=field.form,
        is_list=field.is_list,
        nested=json.dumps(data) if is_nested else "",
        shown=shown if shown != values else (),
    )


def _data(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {name: _data(item) for name, item in node.value.items()}
    return list(map(_data, node.value)) if isinstance(node.value, list) else node.value


def _log_names(document: Document, head: Head) -> Iterator[Stated]:
    if "-magi-" in document.text:
        for part in (part for field in head.fields if field.form == "front matter" for part in field.parts):
            yield from (part.at(found[0], *found.span()) for found in _LOG_NAME.finditer(part.text))
        for line in prose(document.blocks, ("heading", "text", "table", "html")):
            if "-magi-" in line.text:
                text = INLINE_LINK.sub(lambda link: " " * len(link[0]), line.text)
                yield from (Stated.at(found[0], line.span(*found.span())) for found in _LOG_NAME.finditer(text))


def _checksum(lines: tuple[str, ...]) -> int:
    """Wrapping a paragraph anew, or following a moved file with a link, rewrites no decision."""
    text = "".join(lines)
    text = INLINE_LINK.sub("]", text) if "](" in text else text
    return crc32("".join(text.replace("*", "").split()).encode(errors="replace"))


def _hidden_status(document: Document, lexicon: Lexicon) -> Stated | None:
    misses = (miss for miss in near_misses(document) if lexicon.field_name(miss.key) == "status")
    return next((Stated(miss.cause, miss.line) for miss in misses), None)


def _is_template_text(text: str, label: str, lexicon: Lexicon) -> bool:
    inner = fold(text).strip("{}[]<> ")
    return bool(lexicon.pattern("template", "text").match(inner) or lexicon.pattern("labels", label).fullmatch(inner))


def _is_template_date(text: str, lexicon: Lexicon) -> bool:
    has_slot = text.startswith("{") or "-xx" in text.lower() or lexicon.pattern("template", "year").search(fold(text))
    return bool(has_slot) or _is_template_text(text, "date", lexicon)


def _placeholders(
    document: Document, title: Stated | None, status: Status | None, date: Stated | None, lexicon: Lexicon
) -> tuple[Stated, ...]:
    found = {stated.line: stated for stated in unfilled(document)}
    if title:
        text = key(title.text)
        is_bracketed = text[:1] + text[-1:] in ("{}", "[]", "<>") and text.count(text[0]) == 1
        if is_bracketed or _TEMPLATE_ID.match(text) or _is_template_text(text, "title", lexicon):
            found.setdefault(title.line, title)
    if status and status.value is None:
        found.setdefault(status.line, Stated(status.word, status.line, status.span))
    if date and _is_template_date(date.text, lexicon):
        found.setdefault(date.line, date)
    return tuple(found[line] for line in sorted(found))


def _deliberation(source: Source) -> Deliberation | None:
    if not may_deliberate(source.document.text):
        return None
    from magi_lint.kinds.deliberation.read.parts import read_deliberation  # noqa: PLC0415  (a reader of its own)

    return read_deliberation(source)
