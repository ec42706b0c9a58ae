"""An ADR's fields, from front matter, a section, a labelled line or a table."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.kinds.adr import vocabulary as words
from magi_lint.kinds.adr.model import Status
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document, Section, rows
from magi_lint.markup.front_matter import FrontMatter
from magi_lint.markup.text import LONGEST, Stated, key, plain, split_label, undecorated, without_remarks

_NAMES = "|".join(f"(?P<{name}>{label})" for name, label in words.FIELD_LABELS.items())
_NAME = pattern(_NAMES)
_LABEL = pattern(
    rf"(?i)(?:^(?u:[^\w`]|_){{0,8}}|[|/·•;,] +[*_]{{0,2}}|\s\*\*|<br ?/?>\W{{0,4}})(?:{_NAMES})"
    rf"(?: ?[(（][^()（）]{{0,30}}[)）])?[*_]{{0,2}} ?[:：][*_]{{0,2}}"
)
_HEADING = pattern(rf"(?:{_NAMES})(?:(?: ?:| [—–-]) ?(?P<value>.*))?")
_BODY = pattern(rf"(?:{words.BODY_HEADINGS})(?: and .*)?$")
_METADATA = pattern(words.METADATA)
_STATUSES = pattern("|".join(f"(?P<{name}>(?:{forms})(?![a-z]))" for name, forms in words.STATUSES.items()))
_TEMPLATE_STATUS = pattern(words.TEMPLATE_STATUS)
_STRUCK = pattern(
    r"~~[^~]{1,200}~~|<(?:s|del)>[^<]{1,200}</(?:s|del)>|!\[[^\]]{0,50}\]\([^)]{0,300}\)|:[a-z_]{2,30}:|</?span[^<>]{0,200}>"
)
_LEAD = pattern(r"(?:\[x\]|\[?\d{4}-\d\d-\d\d\]?|status ?:|\[(?=[^\]|]*\]))[ :,—–-]*")
_CHOICES = pattern(r" ?[|/,] ?(?:or )?")
_PASSIVE = pattern(rf"{words.BY_AFTER}(?!{words.DENIED_AFTER})")
_FIRST_WORD = pattern(r"[^ ,.;:(。、\]]{1,40}")

Vocabulary = Mapping[str, Sequence[str]]


class Field(NamedTuple):
    name: str
    #: The value as written, in the parts that Markdown sets apart.
    parts: list[Stated]
    line: int
    #: Whether it stands at the top or under a heading of its own, where a field is expected.
    expected: bool = True
    is_section: bool = False


def read_status(text: str, line: int, vocabulary: Vocabulary) -> Status | None:
    written = plain(_STRUCK.sub("", text)) or plain(
        text.partition("]")[0].removeprefix("![") if text[:2] == "![" else ""
    )
    lowered = written.lower()
    if _TEMPLATE_STATUS.search(lowered) or _lists_choices(lowered):
        return Status(line, None, written[:80])
    written = undecorated(written)
    if lead := _LEAD.match(written.lower()):
        written = undecorated(written[lead.end() :])
    if not written:
        return None
    for value in words.STATUSES:
        if own := next((word for word in vocabulary.get(value, ()) if written.lower().startswith(key(word))), None):
            return Status(line, value, written[: len(key(own))])
    first = _FIRST_WORD.match(written)
    if written.lower().startswith("adr") and (passive := _PASSIVE.search(written)):
        return Status(line, "superseded", passive[0].strip())  # ADR-2 により置換
    if found := _STATUSES.match(written.lower()):
        return Status(line, found.lastgroup, written[: found.end()] if found[0].isascii() or not first else first[0])
    return Status(line, "other", first[0] if first else written[:40], known=False)


def _lists_choices(text: str) -> bool:
    choices = [without_remarks(choice).strip("[]{}() ") for choice in _CHOICES.split(text[:300])]
    return len({found.lastgroup for choice in choices if len(choice) < 30 and (found := _STATUSES.match(choice))}) > 2


def fields(document: Document, front: FrontMatter) -> Iterator[Field]:
    """In the order of the file."""
    for label, node in front.values.items():
        if found := _NAME.fullmatch(label.lower().replace("_", " ").replace("-", " ")):
            yield Field(str(found.lastgroup), front.scalars(label), node.line)
    at_top = True
    for place, section in enumerate(document.sections):
        heading = _HEADING.fullmatch(without_remarks(section.key))
        if place == 1 and heading and heading["value"] and section.level == 1:
            heading = None  # a title such as "State: keep it on the server"
        name = next((name for name in words.FIELD_LABELS if heading and heading[name]), None)
        is_title = place < 2 and not _BODY.match(section.key)
        at_top = at_top and (is_title or bool(name or _METADATA.match(section.key)))
        if heading and name and (section.level < 3 or at_top) and (heading["status"] != "state" or at_top):
            yield Field(
                name, _section_parts(section, heading["value"]), section.line, at_top or section.level < 3, True
            )
        if at_top or section.level < 3:
            yield from _labelled(section.blocks, expected=at_top or bool(name))


def _section_parts(section: Section, in_heading: str | None) -> list[Stated]:
    parts = (
        [Stated(section.title.replace("：", ":").partition(":")[2], section.line)]
        if in_heading and ":" in key(section.title)
        else []
    )
    for block in section.blocks[:200]:
        if block.kind == "table":
            header, *body = rows(block)
            column = next((place for place, cell in enumerate(header.cells) if key(cell) in (section.key, "adr")), 0)
            pairs = [
                row
                for row in (header, *body)
                if len(row.cells) == 2 and key(row.cells[0]) == section.key and not _NAME.fullmatch(key(row.cells[1]))
            ]
            parts += [
                Stated(row.cells[1], row.line)
                for row in pairs
                if row is not header or not body or first_date(row.cells[1]).iso or _STATUSES.match(key(row.cells[1]))
            ]
            parts += [Stated(row.cells[column], row.line) for row in body if len(row.cells) > column and not pairs]
        elif (
            block.kind in ("text", "html") and not block.lines[0].startswith("[ ]") and not _LABEL.match(block.lines[0])
        ):
            parts.append(Stated("\n".join(block.lines[:40]), block.line))
    return parts


def _labelled(blocks: list[Block], *, expected: bool) -> Iterator[Field]:
    for place, block in enumerate(blocks):
        if block.kind == "table" and expected:
            yield from _tabled(block)
        elif block.kind in ("text", "html") and (expected or block.level < 2):
            if expected and block.lines[0].startswith("**") and (bold := _NAME.fullmatch(key(block.lines[0][:40]))):
                # `**Status**` alone does for a heading.
                below = [Stated(text, block.line + 1) for text in block.lines[1:2]]
                below += [
                    Stated(other.lines[0], other.line)
                    for other in blocks[place + 1 : place + 2]
                    if other.kind == "text"
                ]
                yield Field(str(bold.lastgroup), below[:1], block.line)
            for offset, text in enumerate(block.lines):
                head = text[: LONGEST if expected else 40]
                labels = list(_LABEL.finditer(head)) if ":" in head or "：" in head else []
                if (
                    labels
                    and not expected
                    and (
                        labels[0].start() or (offset and not text.startswith("**") and not _LABEL.match(block.lines[0]))
                    )
                ):
                    continue
                for label, stop in zip(labels, [*(label.start() for label in labels[1:]), None], strict=False):
                    value = Stated(text[label.end() : stop].strip(), block.line + offset)
                    parts = [value] if stop else _continued(value, blocks, place, offset)
                    yield Field(str(label.lastgroup), parts, value.line, expected)


def _continued(value: Stated, blocks: list[Block], place: int, offset: int) -> list[Stated]:
    """With its wrapped lines, its nested list, or else the next paragraph."""
    block, wrapped = blocks[place], [value.text]
    for text in block.lines[offset + 1 : offset + 8]:
        if 0 < len(split_label(plain(text[:80]))[0]) < 30 and "](" not in text.partition(":")[0]:
            return [value._replace(text="\n".join(wrapped))]
        wrapped.append(text)
    parts = [value._replace(text="\n".join(wrapped))]
    for below in blocks[place + 1 : place + 30]:
        if below.kind != "text" or not (below.level > block.level and (block.level or not value.text)):
            break
        parts.append(Stated("\n".join(below.lines[:8]), below.line))
    return parts


def _tabled(table: Block) -> Iterator[Field]:
    header, *body = rows(table)

    def name_of(cell: str) -> str | None:
        found = _NAME.fullmatch(without_remarks(key(cell[:60])).rstrip(": "))
        return found.lastgroup if found else None

    names = list(map(name_of, header.cells))
    value = key(header.cells[1]) if len(header.cells) > 1 else ""
    is_pair = (
        names[:1] != [None]
        and value
        and not names[1]
        and ((len(body) != 1 and len(names) == 2) or _STATUSES.match(value) or first_date(value).iso)
    )
    if any(names) and not is_pair:
        if len(body) == 1:
            yield from (
                Field(name, [Stated(cell, body[0].line)], body[0].line)
                for name, cell in zip(names, body[0].cells, strict=False)
                if name
            )
        return
    for row in (header, *body[:60]):
        if len(row.cells) > 1 and (name := name_of(row.cells[0])):
            yield Field(name, [Stated(row.cells[1], row.line)], row.line)
