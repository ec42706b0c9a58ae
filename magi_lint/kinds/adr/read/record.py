"""From blocks, in any markup, to an Adr. It reads what it can, and never supplies a default."""

import json
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import takewhile
from typing import Any

from magi_lint.base.dates import Day, first_date
from magi_lint.base.folding import fold
from magi_lint.base.pattern import pattern
from magi_lint.base.yaml_nodes import Node
from magi_lint.core.reading import Source
from magi_lint.kinds.adr.model import Adr, FieldValue, Status, YamlBlock
from magi_lint.kinds.adr.names import name_of, record_name
from magi_lint.kinds.adr.read.decision import may_have_decision, read_decision
from magi_lint.kinds.adr.read.head import Field, Head, Passage
from magi_lint.kinds.adr.read.lexicon import Lexicon, lexicon_for
from magi_lint.kinds.adr.read.paths import read_related_files
from magi_lint.kinds.adr.read.relations import Relations, names_successor
from magi_lint.kinds.adr.read.status import QUOTED, read_statuses
from magi_lint.kinds.adr.read.title import read_title, split_id
from magi_lint.kinds.deliberation.model import Deliberation
from magi_lint.kinds.deliberation.protocol import may_deliberate
from magi_lint.markup.document import Document, code_block, fill_in_marks, prose
from magi_lint.markup.front_matter import FrontMatter, front_matter
from magi_lint.markup.links import INLINE_LINK, Link, anchors, has_anchor, links
from magi_lint.markup.near_misses import near_misses
from magi_lint.markup.text import Stated, blanks, key, plain, without_emphasis, without_links, without_remarks

_TEMPLATE_ID = pattern(r"adr[- ]?(?:n{3,4}|x{3,4}|\{[\w-]*\})|number\. title")
_INCLUDE = pattern(
    r"\s*(?:\.\. (?:md)?include::|include::|-+8<-+"
    r"|\{[%{!][-<#% ]*(?:include|\S+\.md!)|```\{include\}|import .*\.mdx?['\"])"
)
#: An include's options, the end of its block, its use in MDX, and comments.
_BESIDE_AN_INCLUDE = pattern(r"\s+:[\w-]+:|:[\w-]+:( \S+)?$|```$|<\w+ ?/>$|<!--.*-->$|//|\.\. _?[^:]*:?$")
_BETWEEN_TAGS = pattern(r"[,;、]| (?=#)")
#: A text that starts so is meant as checks, however it is labelled.
_CHECKS = pattern(r"(?:\s|#.*\n)*+[{\[\s\"']*+enforce[\"'\]:]\W*+(?:forbid-|require-|tested-by|(?:in|except)\"?:)")
_TOP_LEVEL_KEY = pattern(r"(?m)^[{\"' ]{0,3}?([\w-]{4,20})[\"']? ?[:：]")
_CHECK_KEY = pattern(r"(?m)^[- {]*(?:forbid|require)-")
_DIGIT = pattern(r"\d")
_PATH_CHARACTER = r"[^\s`'\"()<>\[\]{}|*,;:、。（）「」]"
_LOG_NAME = pattern(
    rf"(?:(?<![\w./-])[\w./-]{{0,200}}/)?\d{{4}}-\d\d-\d\d-magi-(?:{_PATH_CHARACTER}{{1,200}}?\.md|[\w-]+)"
)


def read_adr(source: Source) -> Adr | None:
    """None for a file that is no record: one without an id or a decision, or one that only includes another."""
    document, lexicon, has_id = source.document, lexicon_for(source.settings), name_of(source.path) is not None
    if _only_includes(document) or not (has_id or may_have_decision(document, lexicon)):
        return None
    head = Head(source, front_matter(document))
    statuses = read_statuses(head)
    if not source.in_record_folder and not (statuses and statuses[0].known):
        return None
    adr = _adr(source, head, statuses)
    return adr if has_id or _is_record_without_id(adr, document) else None


def _only_includes(document: Document) -> bool:
    lines = document.lines[document.front_matter.stop :]
    has_content = any(it.strip() and not (_INCLUDE.match(it) or _BESIDE_AN_INCLUDE.match(it)) for it in lines)
    return not has_content and any(map(_INCLUDE.match, lines))


def _is_record_without_id(adr: Adr, document: Document) -> bool:
    """Not a template under some other name, a page that lists decisions, or a one-file log."""
    if not (adr.has_decision and adr.decision_lines):
        return False
    is_unfilled = any(it.line in (adr.title_line, adr.status and adr.status.line) for it in adr.placeholders)
    is_template = is_unfilled or ("template" in adr.path.lower() and not (adr.status and adr.status.known))
    texts = [block for block in document.between(*adr.decision_lines) if block.kind in ("text", "table")]
    lists = not adr.status and all(block.kind == "table" or block.lines[0].startswith("[") for block in texts)
    ids = [split_id(Passage.heading(document, section)) for section in document.sections[1:]]
    return not (is_template or lists or sum(it is not None and it[1] != "plain" for it in ids) > 1)


def _adr(source: Source, head: Head, statuses: tuple[Status, ...]) -> Adr:
    document, front, lexicon, name = head.document, head.front, head.lexicon, record_name(source.path)
    status = next(iter(statuses), None)
    title = read_title(head, name)
    day, date_text = read_date(head)
    related = Relations(source.path, head, status, title)
    decision = read_decision(document, lexicon)
    template_line = status.line if status and status.value is None else None
    found = [it for it in links(document.blocks, source.path, within_page=True) if it.line != template_line]
    headings = tuple(without_remarks(section.key) for section in document.sections[1:])
    return Adr(
        path=source.path,
        date=name.day or day.iso,
        number=name.number,
        series=name.series + title.letter,
        title=title.title,
        title_series=title.series,
        has_unpunctuated_id=title.has_unpunctuated_id,
        has_bare_number=title.has_bare_number,
        stated_numbers=title.numbers,
        loose_number=title.loose_number,
        statuses=statuses,
        stated_date=day.iso,
        impossible_date=date_text if day.impossible else None,
        fields=tuple(_value(field) for field in head.fields if field.expected or field.name != "status"),
        relations=related.relations,
        has_unread_relations=related.has_unread_relations,
        names_successor=status is not None and status.value == "superseded" and names_successor(head),
        mentioned=related.mentioned,
        bare_numbers=related.bare_numbers,
        links=tuple(link for link in found if not link.written.startswith("#")),
        dead_fragments=_dead_fragments(document, [link for link in found if link.written.startswith("#")]),
        mismatched_links=tuple(related.mismatched_links),
        log_names=tuple(_log_names(head)),
        placeholders=_placeholders(document, title.title, status, None if day.iso else date_text, lexicon),
        front_matter_problem=front.problem,
        front_matter_language=front.language,
        headings=headings,
        decision_like_headings=tuple(
            it for it in headings if lexicon.pattern("headings", "about-decision").fullmatch(fold(it))
        ),
        has_decision=decision.is_plain,
        decision_lines=decision.lines,
        quotation=decision.quotation,
        rejected_lines=decision.rejected,
        tags=read_tags(head),
        review_by=_review_date(head),
        yaml_blocks=tuple(yaml_blocks(document, front)),
        is_external_stub=len(headings) <= 1 and "://" in document.text,
        hidden_status=None if status else _hidden_status(document, lexicon),
        deliberation=_deliberation(source),
        ties=read_related_files(document, front, decision.rejected, lexicon),
    )


def read_date(head: Head) -> tuple[Day, Stated | None]:
    for field in head.named("date"):
        if field.parts and (text := plain(field.parts[0].text)):
            day = first_date(without_remarks(text) or text, head.lexicon.months)
            if day.iso or (field.expected and (_DIGIT.search(text) or _is_template_date(text, head.lexicon))):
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


def _log_names(head: Head) -> Iterator[Stated]:
    if "-magi-" in head.document.text:
        for part in (part for field in head.fields if field.form == "front matter" for part in field.parts):
            yield from (part.at(found[0], *found.span()) for found in _LOG_NAME.finditer(part.text))
        for line in prose(head.document.blocks, ("heading", "text", "table", "html")):
            if "-magi-" in line.text:
                text = INLINE_LINK.sub(blanks, line.text)
                yield from (Stated.at(found[0], line.span(*found.span())) for found in _LOG_NAME.finditer(text))


def read_tags(head: Head) -> tuple[str, ...]:
    parts = next((field.parts for field in _labelled_as(head, "tags")), [])
    tags = (tag.strip("[]#\"' ") for part in parts for tag in _BETWEEN_TAGS.split(plain(part.text)))
    return tuple(dict.fromkeys(filter(None, tags)))


def _review_date(head: Head) -> str | None:
    values = (field.parts[0] for field in _labelled_as(head, "review") if field.parts)
    return next((first_date(plain(value.text), head.lexicon.months).iso for value in values), None)


def _labelled_as(head: Head, label: str) -> Iterator[Field]:
    """The fields that have this label in any language."""
    return (field for field in head.fields if head.lexicon.pattern("labels", label).fullmatch(fold(field.name)))


def yaml_blocks(document: Document, front: FrontMatter) -> Iterator[YamlBlock]:
    """An `enforce` key of the front matter, the YAML code blocks with a key like it, and any that is checks."""
    if "enforce" in front.values and front.language == "YAML":
        lines = document.lines[: max(document.front_matter.stop - 1, 0)]
        for start in (place for place, line in enumerate(lines) if line.startswith("enforce:")):
            value = takewhile(lambda line: line[:1] in " \t-#]", lines[start + 1 :])
            if isinstance(front.values["enforce"].value, list | dict):
                yield YamlBlock(start + 1, 0, "\n".join([lines[start], *value]))
    for block in document.blocks:
        if block.kind in ("fence", "code"):
            code = code_block(document, block)
            if _CHECKS.match(code.text) or (code.language in ("", "yaml", "yml") and _may_be_checks(code.text)):
                yield YamlBlock(code.line, code.indent, code.text)
        elif "enforce:" in block.lines:
            # The fence was forgotten, or stands in HTML, where it opens no block.
            line = block.line + block.lines.index("enforce:")
            value = takewhile(lambda it: it.startswith((" ", "-")), document.lines[line:])
            if _CHECKS.match(text := "\n".join(["enforce:", *value])):
                yield YamlBlock(line, 0, text)


def _may_be_checks(text: str) -> bool:
    keys = (key.lower() for key in _TOP_LEVEL_KEY.findall(text))
    is_near = any(key.startswith("enf") or get_close_matches(key, ["enforce"], cutoff=0.7) for key in keys)
    return is_near or bool(_CHECK_KEY.search(text))


def _dead_fragments(document: Document, own: list[Link]) -> tuple[Link, ...]:
    known = anchors(document) if own and document.format == "markdown" else None
    return () if known is None else tuple(link for link in own if not has_anchor(known, link.fragment))


def _hidden_status(document: Document, lexicon: Lexicon) -> Stated | None:
    misses = (miss for miss in near_misses(document) if lexicon.field_name(miss.key) == "status")
    return next((Stated(miss.cause, miss.line) for miss in misses), None)


def _is_template_date(text: str, lexicon: Lexicon) -> bool:
    has_slot = text.startswith("{") or "-xx" in text.lower() or lexicon.pattern("template", "year").search(fold(text))
    return bool(has_slot) or lexicon.is_template_text(fold(text), "date")


def _placeholders(
    document: Document, title: Stated | None, status: Status | None, date: Stated | None, lexicon: Lexicon
) -> tuple[Stated, ...]:
    found = {stated.line: stated for stated in fill_in_marks(document)}
    if title:
        text = key(title.text)
        is_bracketed = text[:1] + text[-1:] in ("{}", "[]", "<>") and text.count(text[0]) == 1
        if is_bracketed or _TEMPLATE_ID.match(text) or lexicon.is_template_text(fold(text), "title"):
            found.setdefault(title.line, title)
    if status and status.value is None:
        found.setdefault(status.line, Stated(status.word, status.line, status.span))
    if date and _is_template_date(date.text, lexicon):
        found.setdefault(date.line, date)
    return tuple(found[line] for line in sorted(found))


def _deliberation(source: Source) -> Deliberation | None:
    if not may_deliberate(source.document.text):
        return None
    from magi_lint.kinds.deliberation.read.structure import read_deliberation  # noqa: PLC0415  (a reader of its own)

    return read_deliberation(source)
