"""From Markdown to a Debate."""

from collections.abc import Iterator, Mapping

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.core.reading import Source
from magi_lint.kinds.debate import vocabulary as words
from magi_lint.kinds.debate.entries import read_entries, rest_of, without_asides
from magi_lint.kinds.debate.model import Debate, HiddenPart, Part
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import FILL_IN, Document, Line, Section, outline, prose, unfilled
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

_TRAJECTORY = pattern(words.TRAJECTORY)
_ROUND = pattern(words.ROUND)
_PART = pattern("|".join(f"(?P<{name}>{form})" for name, form in words.PARTS.items()))
_LOOSE_PART = pattern("|".join(f"(?P<{name}>{form})" for name, form in words.LOOSE_PARTS.items()))
_ANY_STANCE = pattern(words.ANY_STANCE)
_FAILURE = pattern(words.FAILURE)
_UNVERIFIED = pattern(words.UNVERIFIED)
_ALIAS = pattern(words.ALIAS)
_TEMPLATE = pattern(words.TEMPLATE_TEXT)
#: Below every real heading.
_LABEL_LEVEL = 7
_STANCE_WITHIN = 300
_FAILURE_WITHIN = 400
_MOST_FAILURE_NOTES = 200
_DATE_WITHIN_LINES = 15
_LINES_OF_AN_ITEM = 20
_MOST_NAMES = 20


def part_named(heading: str) -> str | None:
    if found := _ROUND.match(heading):
        return found[1] or found[2]
    found = _PART.match(heading)
    return found.lastgroup if found else None


def read_debate(source: Source) -> Debate | None:
    document = source.document
    blocks = [part for block in document.blocks for part in _with_labels(block)]
    sections = outline(blocks, len(document.lines))
    names = _parts(sections)
    trajectory = next((section for section in sections if _TRAJECTORY.match(section.key)), None)
    if trajectory is None and not ({"1", "3"} <= set(names.values()) and _has_stance(document)):
        return None
    owned = _owned(sections, names)
    headings = {block.line: _heading(block) for block in blocks if block.kind == "heading"}
    parts = [_part(names[first], group, headings) for first, group in owned.items()]
    rationale = next((group for first, group in owned.items() if names[first] == "rationale"), [])
    judged = [section for first, group in owned.items() if not names[first].isdigit() for section in group]
    lines = list(prose(document.blocks, ("text", "heading", "table")))
    judgment = next((group for first, group in owned.items() if names[first] == "judgment"), [])
    conclusion = [line for section in judgment for line in prose(section.blocks) if not FILL_IN.match(line.text)]
    return Debate(
        path=source.path,
        date=first_date(source.path.rpartition("/")[2]).iso or _stated_date(lines),
        line=(trajectory or next(iter(names))).line,
        parts=without_asides(parts),
        hidden=tuple(
            HiddenPart(name, miss.line, miss.cause) for miss in near_misses(document) if (name := part_named(miss.key))
        ),
        failure_notes=_failure_notes(lines),
        all_unverified=_all_unverified([block for section in rationale for block in section.blocks]),
        alias=_alias(parts, judged),
        placeholders=_placeholders(document, lines),
        title=next(
            (
                without_emphasis(it.title)
                for it in sections
                if it.level == 1 and it not in names and it is not trajectory
            ),
            "",
        ),
        conclusion=" ".join(line.text for line in conclusion)[:LONGEST].strip(),
        conclusion_lines=(conclusion[0].number, conclusion[-1].number) if conclusion else None,
    )


def _with_labels(block: Block) -> Iterator[Block]:
    """The block; one that starts with a part's bold label, `**判断根拠**: ...`, becomes a heading and its text."""
    if block.kind == "text" and block.lines[0].startswith("**") and not block.level:
        label, value = split_label(plain(block.lines[0]))
        if _PART.fullmatch(label or without_remarks(heading_key(block.lines[0]))):
            yield Block("heading", block.line, (label or value,), _LABEL_LEVEL, columns=block.columns[:1])
            rest = rest_of(Stated.at(block.lines[0], block.span(block.line)), value if label else "", after=label)
            column = rest.span.start if rest.span else block.columns[0]
            block = block._replace(lines=(rest.text, *block.lines[1:]), columns=(column, *block.columns[1:]))
    if any(block.lines):
        yield block


def _heading(block: Block) -> Stated:
    return Stated.at(block.lines[0], block.span(block.line))


def _has_stance(document: Document) -> bool:
    return any(_ANY_STANCE.search(line.text[:_STANCE_WITHIN]) for line in prose(document.blocks, ("text", "heading")))


def _part(name: str, group: list[Section], headings: Mapping[int, Stated]) -> Part:
    first, *rest = group
    entries = read_entries(name, [first, *(section for section in rest if not part_named(section.key))], headings)
    return Part(name, first.line, is_empty=not first.blocks and not rest, entries=tuple(entries))


def _stated_date(lines: list[Line]) -> str | None:
    fields = (split_label(plain(line.text)) for line in lines[:_DATE_WITHIN_LINES])
    return next((first_date(value).iso for label, value in fields if label in words.DATE_LABELS), None)


def _failure_notes(lines: list[Line]) -> tuple[str, ...]:
    starts = (line.text[:_FAILURE_WITHIN] for line in lines)
    return tuple(key(text) for text in starts if _FAILURE.search(text.lower()))[:_MOST_FAILURE_NOTES]


def _placeholders(document: Document, lines: list[Line]) -> tuple[Stated, ...]:
    """The template text that is left in, at most once for each line."""
    marks = (Stated.at(found[0], line.span(*found.span())) for line in lines if (found := _TEMPLATE.search(line.text)))
    by_line = {mark.line: mark for mark in (*marks, *unfilled(document))}
    return tuple(by_line[line] for line in sorted(by_line))


def _parts(sections: list[Section]) -> dict[Section, str]:
    """The first heading of each part, unless it is the title's "第1回" or a participant's own "Rationale"."""
    last = {part_named(section.key): section for section in sections}
    names: dict[Section, str] = {}
    for section in sections:
        in_round = section.parent is not None and any(
            names.get(above, "").isdigit() for above in section.parent.lineage()
        )
        name = part_named(section.key)
        if name is None and "3" in names.values() and not in_round and (loose := _LOOSE_PART.fullmatch(section.key)):
            name = loose.lastgroup if loose.lastgroup not in last else None
        if name and name not in names.values():
            is_doubtful = section.level == 1 if name.isdigit() else in_round
            if not is_doubtful or last.get(name, section) is section:
                names[section] = name
    return names


def _owned(sections: list[Section], names: dict[Section, str]) -> dict[Section, list[Section]]:
    owned: dict[Section, list[Section]] = {}
    current = None
    for section in sections:
        if section in names:
            owned[current := section] = [section]
        # Some records give the entries the same level as their round.
        elif current and (
            section.level > current.level
            or (section.level == current.level and names[current].isdigit() and not current.children)
        ):
            owned[current].append(section)
        else:
            current = None
    return owned


def _all_unverified(blocks: list[Block]) -> bool:
    items: list[str] = []
    listed = any(block.level for block in blocks)
    for block in blocks:
        if block.kind == "text" and (block.level or not listed):
            if not items or (block.level <= 1 and (block.starts_item or not listed)):
                items.append("")
            items[-1] += " ".join(map(key, block.lines[:_LINES_OF_AN_ITEM]))
    return bool(items) and all(map(_UNVERIFIED.search, items))


def _alias(parts: list[Part], judged: list[Section]) -> Stated | None:
    entries = [entry for part in parts for entry in part.entries]
    named = (Stated(entry.name, entry.line, entry.name_span) for entry in entries if _ALIAS.fullmatch(entry.name))
    # `Agent A (Codex)` has been resolved, and a line on the method may name the aliases.
    excuses = (*list(dict.fromkeys(entry.who for entry in entries))[:_MOST_NAMES], *words.ANONYMITY)
    spoken = (
        Stated.at(found[0], line.span(*found.span()))
        for section in judged
        for line in prose(section.blocks)
        if (found := _ALIAS.search(mask_code(line.text))) and not any(word in line.text.lower() for word in excuses)
    )
    return next(named, None) or next(spoken, None)
