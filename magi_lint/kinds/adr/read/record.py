"""From Markdown to an Adr. It reads what it can, and never supplies a default."""

from collections.abc import Iterator
from zlib import crc32

from magi_lint.base.dates import Day, first_date
from magi_lint.base.pattern import pattern
from magi_lint.core.reading import Source
from magi_lint.kinds.adr import vocabulary as words
from magi_lint.kinds.adr.model import Adr, FieldValue, Reference, Relation, Status
from magi_lint.kinds.adr.names import Name
from magi_lint.kinds.adr.read.fields import Field, Vocabulary, fields, read_status
from magi_lint.kinds.adr.read.supersession import (
    Supersessions,
    add_field,
    add_implied_successor,
    add_sentences,
    references,
)
from magi_lint.kinds.adr.read.ties import read_ties
from magi_lint.kinds.deliberation.model import Deliberation
from magi_lint.kinds.deliberation.read.parts import read_deliberation
from magi_lint.kinds.deliberation.recognition import may_deliberate
from magi_lint.markup.document import Document
from magi_lint.markup.front_matter import FrontMatter, front_matter
from magi_lint.markup.links import INLINE_LINK, links, with_inline_links
from magi_lint.markup.near_misses import near_misses
from magi_lint.markup.placeholders import unfilled
from magi_lint.markup.text import Stated, key, plain, without_emphasis, without_remarks

TITLE_ID = pattern(
    r"\[?(?:[A-Z]+-){0,3}(?i:adr|(?:architectur(?:e|al) )?decision record)(?:-[A-Za-z]+){0,2}[- #]{0,2}"
    r"(?P<named>\d{1,7})(?![\d]|[-.]\d)[a-z]?\]?"
    r"(?:\s*[:：.—–―|-]+\s*|\s+|$)"
    r"|(?P<plain>\d{1,5})(?:\.\s+|\s?[:：]\s+|\s+[—–-]\s+|．)|\[?(?P<padded>0\d{2,5})\]?(?:[-.:]\s*|\s+)"
)
_FRONT_NUMBER = pattern(r"(?i)(?:[a-z]+[-_ ]){0,3}?(?:adr[-_ ]?)?(\d{1,5})")
_BODY_HEADING = pattern(rf"(?:{words.BODY_HEADINGS})$")
_LINK_SECTION = pattern(words.LINK_SECTIONS)
_DECISION = pattern(words.DECISION)
_ANY_SUPERSESSION = pattern(words.ANY_SUPERSESSION)
_SAYS_BY = pattern(rf"{words.SUPERSEDED_BY}|{words.BY_AFTER}|in favou?r of|https?:")
_TEMPLATE_TITLE = pattern(words.TEMPLATE_TITLE)
_TEMPLATE_ID = pattern(words.TEMPLATE_ID)
_TEMPLATE_DATE = pattern(words.TEMPLATE_DATE)


def read_adr(source: Source, name: Name) -> Adr | None:
    document, front = source.document, front_matter(source.document)
    found = list(fields(document, front))
    status, status_field = _status(found, source.settings.vocabulary)
    if not source.placed and not (status and status.known):
        return None
    title, stated_numbers = _title(document, front, name.number)
    day, date_text = _date(found)
    is_template = status is not None and status.value is None
    supersessions = _supersessions(
        source, [field for field in found if not (is_template and field is status_field)], status_field
    )
    if status and status_field and status.value == "superseded":
        add_implied_successor(
            supersessions, [with_inline_links(part, document) for part in status_field.parts], source.path
        )
    sentences = _sentences_on_replacing(document) if _ANY_SUPERSESSION.search(document.text) else []
    explained = status is not None and status.value == "superseded" and _explains(sentences, status_field, source.path)
    decision = next((section for section in document.sections if _DECISION.match(section.key)), None)
    hidden = (miss for miss in near_misses(document) if miss.key in ("status", "ステータス")) if status is None else ()
    return Adr(
        path=source.path,
        date=first_date(name.date.replace("_", "-")[: 10 if "-" in name.date else 8]).iso or day.iso,
        number=name.number,
        series=name.series,
        title=title,
        stated_numbers=stated_numbers,
        statuses=(status,) if status else (),
        stated_date=day.iso,
        impossible_date=date_text if day.impossible else None,
        fields=tuple(FieldValue(it.name, Stated(it.name, it.line), tuple(it.parts), "line") for it in found),
        relations=(
            *(Relation("supersedes", other) for other in _unique(supersessions.supersedes)),
            *(Relation("supersedes", other, passive=True) for other in _unique(supersessions.superseded_by)),
        ),
        names_successor=bool(supersessions.successors) or explained,
        mentioned=_unique([reference for part in sentences for reference in references(part, source.path)[1].values()]),
        links=tuple(
            link
            for link in links(document.blocks, source.path)
            if not (status and is_template and link.line == status.line)
        ),
        log_names=(),
        placeholders=tuple(_placeholders(document, title, status, date_text if day.iso is None else None)),
        front_matter_problem=front.problem,
        headings=tuple(without_remarks(section.key) for section in document.sections[1:]),
        decision=tuple(_checksum(block.lines) for block in decision.all_blocks()) if decision else (),
        decision_line=decision.line if decision else 1,
        hidden_status=next((Stated(miss.cause, miss.line) for miss in hidden), None),
        deliberation=_deliberation(source),
        ties=read_ties(source, front),
    )


def _deliberation(source: Source) -> Deliberation | None:
    if not may_deliberate(source.document.text):
        return None

    return read_deliberation(source)


def _unique(found: list[Reference]) -> tuple[Reference, ...]:
    return tuple(
        {(reference.path, reference.number, reference.series): reference for reference in reversed(found)}.values()
    )[::-1]


def _checksum(lines: tuple[str, ...]) -> int:
    """Wrapping a paragraph anew, or following a moved file with a link, rewrites no decision."""
    text = "".join(lines)
    text = INLINE_LINK.sub("]", text) if "](" in text else text
    return crc32("".join(text.replace("*", "").split()).encode(errors="replace"))


def _title(document: Document, front: FrontMatter, number: int | None) -> tuple[Stated | None, tuple[Stated, ...]]:
    heading = next((section for section in document.sections if section.level == 1), None)
    titles = [Stated(heading.title, heading.line)] if heading and not _BODY_HEADING.match(heading.key) else []
    titles += filter(None, [front.scalar("title")])
    numbers, bare = [], []
    for written, line, _ in titles:
        text = without_emphasis(written)
        found = TITLE_ID.match(text)
        # "404: how to answer" starts with a number that is no id.
        if (
            found
            and found["plain"]
            and "." not in found[0]
            and found[0][0] != "0"
            and 99 < int(found["plain"]) != number
        ):
            found = None
        if found:
            numbers.append(Stated(found[str(found.lastgroup)], line))
        bare.append(Stated(text[found.end() :] or text if found else text, line))
    stated = front.scalar(*words.NUMBER_KEYS)
    if stated and (found := _FRONT_NUMBER.fullmatch(stated.text)):
        numbers.append(Stated(found[1], stated.line))
    return next(iter(bare), None), tuple(numbers)


def _status(found: list[Field], vocabulary: Vocabulary) -> tuple[Status | None, Field | None]:
    for field in found:
        if field.name == "status":
            statuses = filter(None, (read_status(part.text, part.line, vocabulary) for part in field.parts[:8]))
            status = next(statuses, None)
            # Under a Status heading, a date or a note may come before the word.
            if status and not status.known and field.is_section:
                status = next((other for other in statuses if other.known and other.value != "superseded"), status)
            if status and (field.expected or status.known):
                return status, field
    return None, None


def _date(found: list[Field]) -> tuple[Day, Stated | None]:
    for field in found:
        if field.name == "date" and field.parts and (text := plain(field.parts[0].text)):
            day = first_date(without_remarks(text) or text)
            if field.expected or day.iso:
                return day, Stated(text[:80], field.parts[0].line)
    return Day(), None


def _supersessions(source: Source, found: list[Field], status_field: Field | None) -> Supersessions:
    result = Supersessions([], [], [])
    for field in found:
        for part in field.parts if field.name in ("supersedes", "superseded_by") else ():
            add_field(result, field.name, with_inline_links(part, source.document), source.path)
    parts = [
        part
        for field in found
        if field.name == "status" and (field is status_field or field.is_section)
        for part in field.parts
    ]
    if status_field and not status_field.is_section:
        last = status_field.parts[-1]
        end = last.line + last.text.count("\n")
        parts += [
            Stated("\n".join(block.lines[:8]), block.line)
            for block in source.document.between(end + 1, end + 2)[:1]
            if block.kind == "text"
        ]
    for section in source.document.sections:
        if _LINK_SECTION.match(section.key):
            parts += [
                Stated("\n".join(block.lines[:40]), block.line) for block in section.blocks if block.kind == "text"
            ]
    for part in parts:
        if _ANY_SUPERSESSION.search(part.text) or "supersede" in part.text.lower():
            add_sentences(result, with_inline_links(part, source.document), source.path)
    return result


def _sentences_on_replacing(document: Document) -> list[Stated]:
    blocks = (block for block in document.blocks if block.kind in ("text", "table", "heading"))
    texts = (Stated("\n".join(block.lines[:40]), block.line) for block in blocks)
    return [text for text in texts if _ANY_SUPERSESSION.search(text.text)][:40]


def _explains(sentences: list[Stated], status_field: Field | None, path: str) -> bool:
    """An error must be right, so any word of a successor will do, wherever it stands."""
    parts = status_field.parts if status_field else []
    if any(references(part, path)[1] or "](" in part.text for part in parts):
        return True
    keys = (key(text.text) for text in (*sentences, *parts))
    return any((by := _SAYS_BY.search(text)) and text[by.end() :].strip(" :.|-—n/a") for text in keys)


def _placeholders(
    document: Document, title: Stated | None, status: Status | None, date: Stated | None
) -> Iterator[Stated]:
    found = {stated.line: stated for stated in unfilled(document)}
    if title:
        text = key(title.text)
        bracketed = text[:1] + text[-1:] in ("{}", "[]", "<>") and text.count(text[0]) == 1
        if bracketed or _TEMPLATE_TITLE.search(text.strip("{}[]<>")) or _TEMPLATE_ID.match(text):
            found.setdefault(title.line, title)
    if status and status.value is None:
        found.setdefault(status.line, Stated(status.word, status.line))
    if date and _TEMPLATE_DATE.search(date.text.lower()):
        found.setdefault(date.line, date)
    yield from (found[line] for line in sorted(found))
