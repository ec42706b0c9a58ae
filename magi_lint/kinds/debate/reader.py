"""From Markdown to a Debate."""

from collections.abc import Iterator, Mapping

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.core.reading import Source
from magi_lint.kinds.debate import vocabulary as words
from magi_lint.kinds.debate.entries import read_entries, rest_of, without_asides
from magi_lint.kinds.debate.model import Debate, HiddenPart, Part
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import FILL_IN, Document, Line, Section, fill_in_marks, outline, prose
from magi_lint.markup.near_misses import near_misses
from magi_lint.markup.text import (
    LONGEST,
    Stated,
    heading_key,
    key,
    mask_code,
    plain,
    split_label,
    without_emphasis,
    without_remarks,
)

_PART = pattern("|".join(f"(?P<{name}>{form})" for name, form in words.PARTS.items()))
_LOOSE_PART = pattern("|".join(f"(?P<{name}>{form})" for name, form in words.LOOSE_PARTS.items()))
#: Below every real heading.
_LABEL_LEVEL = 7
#: How much of a line is searched for a stance, and for a failure.
_STANCE_WITHIN = 300
_FAILURE_WITHIN = 400
_MOST_FAILURE_NOTES = 200
_DATE_WITHIN_LINES = 15
_LINES_OF_AN_ITEM = 20
_MOST_NAMES = 20


def _part_named(heading: str) -> str | None:
    """The round (`1` to `3`) or the closing section that a heading's key names."""
    if found := words.ROUND.match(heading):
        return found[1] or found[2]
    found = _PART.match(heading)
    return found.lastgroup if found else None


def read_debate(source: Source) -> Debate | None:
    document = source.document
    blocks = [part for block in document.blocks for part in _with_labels(block)]
    sections = outline(blocks, len(document.lines))
    groups = _sections_by_part(sections)
    trajectory = next((section for section in sections if words.TRAJECTORY.match(section.key)), None)
    if trajectory is None and not ({"1", "3"} <= groups.keys() and _has_stance(document)):
        return None
    headings = {block.line: _first_line(block) for block in blocks if block.kind == "heading"}
    parts = [_part(name, group, headings) for name, group in groups.items()]
    closing = {name: [it for section in groups[name] for it in section.blocks] for name in groups if not name.isdigit()}
    conclusion = [line for line in prose(closing.get("judgment", [])) if not FILL_IN.match(line.text)]
    lines = list(prose(document.blocks, ("text", "heading", "table")))
    taken = (trajectory, *(group[0] for group in groups.values()))
    title = next((section.title for section in sections if section.level == 1 and section not in taken), "")
    return Debate(
        path=source.path,
        date=first_date(source.path.rpartition("/")[2]).iso or _stated_date(lines),
        line=(trajectory or parts[0]).line,
        parts=without_asides(parts),
        hidden=tuple(
            HiddenPart(name, miss.line, miss.cause) for miss in near_misses(document) if (name := _part_named(miss.key))
        ),
        failure_notes=_failure_notes(lines),
        all_unverified=_all_unverified(closing.get("rationale", [])),
        alias=_alias(parts, [block for own in closing.values() for block in own]),
        placeholders=_placeholders(document, lines),
        title=without_emphasis(title),
        conclusion=" ".join(line.text for line in conclusion)[:LONGEST].strip(),
        conclusion_lines=(conclusion[0].number, conclusion[-1].number) if conclusion else None,
    )


def _with_labels(block: Block) -> Iterator[Block]:
    """The block; one that starts with a part's bold label, `**判断根拠**: ...`, becomes a heading and its text."""
    if block.kind == "text" and block.lines[0].startswith("**") and not block.level:
        label, value = split_label(plain(block.lines[0]))
        if _PART.fullmatch(label or without_remarks(heading_key(block.lines[0]))):
            yield Block("heading", block.line, (label or value,), _LABEL_LEVEL, columns=block.columns[:1])
            rest = rest_of(_first_line(block), value if label else "", after=label)
            column = rest.span.start if rest.span else block.columns[0]
            block = block._replace(lines=(rest.text, *block.lines[1:]), columns=(column, *block.columns[1:]))
    if any(block.lines):
        yield block


def _first_line(block: Block) -> Stated:
    return Stated.at(block.lines[0], block.span(block.line))


def _has_stance(document: Document) -> bool:
    return any(
        words.ANY_STANCE.search(line.text[:_STANCE_WITHIN]) for line in prose(document.blocks, ("text", "heading"))
    )


def _part(name: str, group: list[Section], headings: Mapping[int, Stated]) -> Part:
    first, *rest = group
    sections = [first, *(section for section in rest if not _part_named(section.key))]
    entries = tuple(read_entries(name, sections, headings)) if name.isdigit() else ()
    return Part(name, first.line, is_empty=not first.blocks and not rest, entries=entries)


def _stated_date(lines: list[Line]) -> str | None:
    fields = (split_label(plain(line.text)) for line in lines[:_DATE_WITHIN_LINES])
    return next((first_date(value).iso for label, value in fields if label in words.DATE_LABELS), None)


def _failure_notes(lines: list[Line]) -> tuple[str, ...]:
    starts = (line.text[:_FAILURE_WITHIN] for line in lines)
    return tuple(key(text) for text in starts if words.FAILURE.search(text.lower()))[:_MOST_FAILURE_NOTES]


def _placeholders(document: Document, lines: list[Line]) -> tuple[Stated, ...]:
    """The template text that is left in, at most once for each line."""
    marks = (
        Stated.at(found[0], line.span(*found.span()))
        for line in lines
        if (found := words.TEMPLATE_TEXT.search(line.text))
    )
    by_line = {mark.line: mark for mark in (*marks, *fill_in_marks(document))}
    return tuple(by_line[line] for line in sorted(by_line))


def _part_headings(sections: list[Section]) -> dict[Section, str]:
    """The first heading of each part, unless it is the title's "第1回" or a participant's own "Rationale"."""
    last = {_part_named(section.key): section for section in sections}
    names: dict[Section, str] = {}
    for section in sections:
        in_round = section.parent is not None and any(
            names.get(above, "").isdigit() for above in section.parent.lineage()
        )
        name = _part_named(section.key)
        if name is None and "3" in names.values() and not in_round and (loose := _LOOSE_PART.fullmatch(section.key)):
            name = loose.lastgroup if loose.lastgroup not in last else None
        if name and name not in names.values():
            is_doubtful = section.level == 1 if name.isdigit() else in_round
            if not is_doubtful or last.get(name, section) is section:
                names[section] = name
    return names


def _sections_by_part(sections: list[Section]) -> dict[str, list[Section]]:
    """Each part's own section, followed by those below it."""
    names = _part_headings(sections)
    groups: dict[str, list[Section]] = {}
    current = None
    for section in sections:
        if section in names:
            groups[names[current := section]] = [section]
        # Some records give the entries the same level as their round.
        elif current and (
            section.level > current.level
            or (section.level == current.level and names[current].isdigit() and not current.children)
        ):
            groups[names[current]].append(section)
        else:
            current = None
    return groups


def _all_unverified(blocks: list[Block]) -> bool:
    """Whether every list item, or with no list every paragraph, is marked as unverified."""
    items: list[str] = []
    listed = any(block.level for block in blocks)
    for block in blocks:
        if block.kind == "text" and (block.level or not listed):
            if not items or (block.level <= 1 and (block.starts_item or not listed)):
                items.append("")
            items[-1] += " ".join(map(key, block.lines[:_LINES_OF_AN_ITEM]))
    return bool(items) and all(map(words.UNVERIFIED.search, items))


def _alias(parts: list[Part], closing: list[Block]) -> Stated | None:
    """The first alias that stands for a name, in an entry's heading or in the closing sections."""
    entries = [entry for part in parts for entry in part.entries]
    named = (Stated(entry.name, entry.line, entry.name_span) for entry in entries if words.ALIAS.fullmatch(entry.name))
    # `Agent A (Codex)` has been resolved, and a line on the method may name the aliases.
    resolving_words = (*list(dict.fromkeys(entry.who for entry in entries))[:_MOST_NAMES], *words.ANONYMITY)
    in_closing = (
        Stated.at(found[0], line.span(*found.span()))
        for line in prose(closing)
        if (found := words.ALIAS.search(mask_code(line.text)))
        and not any(word in line.text.lower() for word in resolving_words)
    )
    return next(named, None) or next(in_closing, None)
