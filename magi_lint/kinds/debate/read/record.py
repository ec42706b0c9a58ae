"""From Markdown to a Debate."""

from collections.abc import Iterator

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.core.reading import Source
from magi_lint.kinds.debate import vocabulary as words
from magi_lint.kinds.debate.model import Debate, Part
from magi_lint.kinds.debate.read.entries import read_entries, without_asides
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Section, outline, prose
from magi_lint.markup.near_misses import near_misses
from magi_lint.markup.placeholders import unfilled
from magi_lint.markup.text import Stated, heading_key, key, mask_code, plain, split_label, without_remarks

_TRAJECTORY = pattern(words.TRAJECTORY)
_ROUND = pattern(words.ROUND)
_PART = pattern("|".join(f"(?P<{name}>{form})" for name, form in words.PARTS.items()))
_LOOSE_PART = pattern("|".join(f"(?P<{name}>{form})" for name, form in words.LOOSE_PARTS.items()))
_ANY_STANCE = pattern(r"\b(?:DEFEND|REVISE)\b|(?i:(?:stance\W{1,6}|[:：] ?)(?:defend|revise|partial))")
_FAILURE = pattern(words.FAILURE)
_UNVERIFIED = pattern(words.UNVERIFIED)
_ALIAS = pattern(words.ALIAS)
_TEMPLATE = pattern(r"\[(?:参加者名|要約|他3者への批評要約|技術的争点を列挙|最終回答|採用した議論とその理由)\]")
_LABEL_LEVEL = 7


def part_named(heading: str) -> str | None:
    if found := _ROUND.match(heading):
        return found[1] or found[2]
    found = _PART.match(heading)
    return found.lastgroup if found else None


def read_debate(source: Source) -> Debate | None:
    document = source.document
    sections = outline([part for block in document.blocks for part in _with_labels(block)], len(document.lines))
    names = _parts(sections)
    trajectory = next((section for section in sections if _TRAJECTORY.match(section.key)), None)
    if trajectory is None:
        texts = prose(document.blocks, ("text", "heading"))
        if not ({"1", "3"} <= set(names.values()) and any(_ANY_STANCE.search(line.text[:300]) for line in texts)):
            return None
    owned = _owned(sections, names)
    parts = [
        Part(
            names[first],
            first.line,
            not any(s.blocks or s is not first for s in group),
            tuple(read_entries(names[first], [s for s in group if s is first or not part_named(s.key)])),
        )
        for first, group in owned.items()
    ]
    rationale = next((group for first, group in owned.items() if names[first] == "rationale"), [])
    lines = list(prose(document.blocks, ("text", "heading", "table")))
    dates = (
        first_date(value).iso
        for label, value in (split_label(plain(line.text)) for line in lines[:15])
        if label in ("date", "日付")
    )
    marks = [Stated(found[0], line.number) for line in lines if (found := _TEMPLATE.search(line.text))]
    return Debate(
        source.path,
        first_date(source.path.rpartition("/")[2]).iso or next(dates, None),
        (trajectory or next(iter(names))).line,
        without_asides(parts),
        tuple(
            Stated(f"{name}: {miss.cause}", miss.line)
            for miss in near_misses(document)
            if (name := part_named(miss.key))
        ),
        tuple(text for line in lines if _FAILURE.search(line.text[:400].lower()) and (text := key(line.text[:400])))[
            :200
        ],
        _all_unverified([block for section in rationale for block in section.blocks]),
        _alias(parts, [section for first, group in owned.items() if not names[first].isdigit() for section in group]),
        tuple(
            sorted(
                {stated.line: stated for stated in (*marks, *unfilled(document))}.values(),
                key=lambda stated: stated.line,
            )
        ),
    )


def _with_labels(block: Block) -> Iterator[Block]:
    """`**判断根拠**: ...` does for a heading."""
    if block.kind == "text" and block.lines[0].startswith("**") and not block.level:
        label, value = split_label(plain(block.lines[0]))
        if _PART.fullmatch(label or without_remarks(heading_key(block.lines[0]))):
            yield Block("heading", block.line, (label or value,), _LABEL_LEVEL)
            block = block._replace(lines=(value if label else "", *block.lines[1:]))
    if any(block.lines):
        yield block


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
            items[-1] += " ".join(map(key, block.lines[:20]))
    return bool(items) and all(map(_UNVERIFIED.search, items))


def _alias(parts: list[Part], judged: list[Section]) -> Stated | None:
    named = (Stated(entry.name, entry.line) for part in parts for entry in part.entries if _ALIAS.fullmatch(entry.name))
    names = {entry.who for part in parts for entry in part.entries}
    texts = (line for section in judged for line in prose(section.blocks))
    # `Agent A (Codex)` has been resolved, and a line on the method may name the aliases.
    spoken = (
        Stated(found[0], line.number)
        for line in texts
        if (found := _ALIAS.search(mask_code(line.text)))
        and not any(word in line.text.lower() for word in (*list(names)[:20], "匿名", "anonym"))
    )
    return next(named, None) or next(spoken, None)
