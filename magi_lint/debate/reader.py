"""From Markdown to a Debate."""

from collections.abc import Iterator

from magi_lint.dates import first_date
from magi_lint.debate import vocabulary as words
from magi_lint.debate.model import Debate, Entry, Part
from magi_lint.engine.kind import Source
from magi_lint.markdown.blocks import Block
from magi_lint.markdown.document import Section, outline, prose
from magi_lint.markdown.near_misses import near_misses
from magi_lint.markdown.placeholders import FILL_IN, unfilled
from magi_lint.markdown.text import (
    Stated,
    heading_key,
    key,
    mask_code,
    plain,
    split_label,
    undecorated,
    without_remarks,
)
from magi_lint.pattern import pattern

_TRAJECTORY = pattern(words.TRAJECTORY)
_ROUND = pattern(words.ROUND)
_PART = pattern("|".join(f"(?P<{name}>{form})" for name, form in words.PARTS.items()))
_ASIDE = pattern(words.ASIDES)
_CRITIQUE = pattern(f"(?i){words.CRITIQUE}")
_STANCE = pattern(rf"(?<![a-z])(?:{words.STANCE})(?![a-z])")
_STANCE_LABEL = pattern(words.STANCE_LABEL)
_ANY_STANCE = pattern(r"\b(?:DEFEND|REVISE)\b|(?i:(?:stance\W{1,6}|[:：] ?)(?:defend|revise|partial))")
_NAME_END = pattern(r":| [—–-] |→|->|—")
_NOTE_START = pattern(words.NOTE_START)
_EXCUSE = pattern(rf"(?:{words.FAILURE}).{{0,3}}(?:のため|により).{{0,6}}(?:不在|不参加|欠席|回答|応答|参加|批評)")
_FAILURE = pattern(words.FAILURE)
_AGREEMENT = pattern(rf"(?:{words.AGREEMENT}|[ 、。,.!]){{0,20}}")
_UNVERIFIED = pattern(words.UNVERIFIED)
_ALIAS = pattern(words.ALIAS)
_TEMPLATE = pattern(r"\[(?:参加者名|要約|他3者への批評要約|技術的争点を列挙|最終回答|採用した議論とその理由)\]")
_TEXT = ("text", "definition", "html", "table", "fence", "code")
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
            tuple(_entries(names[first], group)),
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
        tuple(parts),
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
    """The first heading of each part. A participant's own "Rationale" within a round is not the judge's."""
    names: dict[Section, str] = {}
    for section in sections:
        if (name := part_named(section.key)) and name not in names.values():
            in_round = section.parent is not None and any(
                names.get(above, "").isdigit() for above in section.parent.lineage()
            )
            later = (other for other in sections if other.line > section.line)
            if not (in_round and not name.isdigit() and any(part_named(other.key) == name for other in later)):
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


def _entries(round: str, group: list[Section]) -> Iterator[Entry]:
    if not round.isdigit():
        return
    first, *rest = group
    for section in rest:
        if section.parent in (first, first.parent) and not _ASIDE.match(section.key) and not part_named(section.key):
            title = plain(section.title)
            texts = [line.text for line in prose(section.all_blocks(), _TEXT)]
            yield _entry(round, section.line, title[len(title) - len(section.key) :], texts)
    if not rest:
        yield from _labelled_entries(round, first.blocks)


def _labelled_entries(round: str, blocks: list[Block]) -> Iterator[Entry]:
    """`**Codex**: ...`, or `- Codex: ...`, in a round that has no headings."""
    found: list[tuple[int, str, list[str]]] = []
    for line in prose(blocks):
        title, colon, value = plain(line.text).partition(":")
        is_label = line.text.startswith("**") or (
            colon and line.starts_block and line.block.starts_item and line.block.level == 1
        )
        if (
            is_label
            and len(title) < 40
            and not _STANCE_LABEL.fullmatch(title.lower())
            and not _ASIDE.match(title.lower())
        ):
            found.append((line.number, title, [value.strip()] if value.strip() else []))
        elif found:
            found[-1][2].append(line.text)
    return (_entry(round, *entry) for entry in found)


def _entry(round: str, line: int, title: str, texts: list[str]) -> Entry:
    unfilled_name = FILL_IN.match(title)
    head, rest = (
        (unfilled_name[0], title[unfilled_name.end() :])
        if unfilled_name
        else (*_NAME_END.split(without_remarks(title), 1), "")[:2]
    )
    stance = _STANCE.search(head.lower()) if round == "3" and not unfilled_name else None
    name = _CRITIQUE.sub("", head[: stance.start()] if stance else head).strip("[]【】「」 ")
    name = name.partition("[")[0].partition("【")[0].strip("[] ") or name
    body = [key(text) for text in texts[:40]]
    written = None
    if round == "3":
        written, body = _stance(title[len(head) :] if unfilled_name else title, rest, body)
    note = body[0] if len(body) == 1 and len(body[0]) < 80 else ""
    marked = _is_note(note) or (body and _NOTE_START.match(undecorated(body[0]).lstrip("[(")))
    # In round 2 the mark tells of round 1: the absent may still criticise.
    absent = (
        bool(marked or _FAILURE.search(title.lower()))
        and written is None
        and (round != "2" or not body or _is_note(note))
    )
    target = (
        title.lower()[len(name) :]
        if round == "2" and any(mark in title for mark in ("→", "->", "へ", " of ", " on "))
        else ""
    )
    target += title.lower().partition("(")[2].partition(")")[0] if not absent else ""  # Claude (Opus), Claude (Sonnet)
    who = f"{line}" if unfilled_name else name.lower()
    return Entry(line, name, who, target, absent, written, bool(_AGREEMENT.fullmatch(" ".join(body)[:200])))


def _is_note(text: str) -> bool:
    """Whether a line tells of its participant's absence or failure, and is no answer about such things."""
    bare = undecorated(text).strip("[]() 。.")
    if _NOTE_START.match(bare):
        return True
    found = _FAILURE.search(bare)
    is_aside = text[:1] in "([" and text.rstrip("。.")[-1:] in ")]"
    return bool(found and (is_aside or (found.start() < 8 and len(bare) - found.end() < 4) or _EXCUSE.search(bare)))


def _stance(title: str, rest: str, body: list[str]) -> tuple[str | None, list[str]]:
    """The stance, from the heading or a line below, and the body without it."""
    candidates: list[tuple[str, int | None]] = (
        [(title.lower(), None)] if _STANCE.search(title.lower()) or rest.strip() else []
    )
    for place, text in enumerate(body):
        label, value = split_label(text)
        if _STANCE_LABEL.fullmatch(label) or (not place and _STANCE.match(undecorated(text).lstrip("["))):
            candidates.append((value if _STANCE_LABEL.fullmatch(label) else text, place))
    for text, where in candidates:
        stances = list(_STANCE.finditer(text))
        # The template lists all three.
        if (
            stances
            and not (len(stances) > 1 and "/" in text[: stances[1].start()])
            and "partial defend" not in text
            and not FILL_IN.search(text)
        ):
            remainder = [text[stances[0].end() :].strip("]:—–-. ")] if where is not None else []
            body = body if where is None else [*body[:where], *filter(None, remainder), *body[where + 1 :]]
            word = stances[0][0]
            return "PARTIAL REVISE" if word[0] == "p" else "REVISE" if word[0] == "r" else "DEFEND", body
    unknown = next((rest.strip(": ") if place is None else text for text, place in candidates), "")
    return (unknown[:40] or None) if not _FAILURE.search(unknown.lower()) else None, body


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
