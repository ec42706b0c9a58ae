"""Who speaks in a round, and with what stance."""

from collections.abc import Iterator
from itertools import filterfalse

from magi_lint.base.pattern import pattern
from magi_lint.kinds.debate import vocabulary as words
from magi_lint.kinds.debate.model import STANCES, Entry, Part, Roll
from magi_lint.markup.blocks import Block, cells
from magi_lint.markup.document import Section, prose, rows
from magi_lint.markup.placeholders import FILL_IN
from magi_lint.markup.text import key, plain, split_label, undecorated, without_remarks

_ASIDE = pattern(words.ASIDES)
_CRITIQUE = pattern(f"(?i){words.CRITIQUE}")
_STANCE = pattern(rf"(?<![a-z])(?:{words.STANCE})(?![a-z])")
_STANCE_LABEL = pattern(words.STANCE_LABEL)
_NAME_END = pattern(r":| [—–-] |→|->|—")
_NOTE_START = pattern(words.NOTE_START)
_EXCUSE = pattern(rf"(?:{words.FAILURE}).{{0,3}}(?:のため|により).{{0,6}}(?:{words.ABSENT}|{words.NO_ANSWER})")
_AGREEMENT = pattern(rf"(?:{words.AGREEMENT}|[ 、。,.!]){{0,20}}")
_TEXT = ("text", "definition", "html", "table", "fence", "code")
_FAILURE = pattern(words.FAILURE)
_ABSENCE_MARK = pattern(words.ABSENCE_MARK)
_NAME_COLUMN = pattern(words.NAME_COLUMN)
_NAME_AND_DASH = pattern(r"([^:]{1,39}?) ?[—–] ?(.*)")


def read_entries(round: str, group: list[Section]) -> Iterator[Entry]:
    if not round.isdigit():
        return
    first, *rest = group
    for section in rest:
        if section.parent in (first, first.parent) and not _ASIDE.match(section.key):
            title = plain(section.title)
            texts = [line.text for line in prose(section.all_blocks(), _TEXT)]
            yield _entry(round, section.line, title[len(title) - len(section.key) :], texts)
    if all(_ASIDE.match(section.key) for section in rest):
        yield from list(_table_entries(round, first.blocks)) or _labelled_entries(round, first.blocks)


def without_asides(parts: list[Part]) -> tuple[Part, ...]:
    """In round 3, a heading with no stance and no earlier speaker's name is the judge's own remark."""
    earlier = [entry for part in parts if part.name != "3" for entry in part.entries]
    if not earlier or any(FILL_IN.match(entry.name) for entry in earlier):
        return tuple(parts)
    known = Roll(earlier)

    def is_aside(entry: Entry) -> bool:
        return entry not in known and entry.stance not in STANCES

    return tuple(
        part._replace(entries=tuple(filterfalse(is_aside, part.entries)), asides=tuple(filter(is_aside, part.entries)))
        if part.name == "3"
        else part
        for part in parts
    )


def _table_entries(round: str, blocks: list[Block]) -> Iterator[Entry]:
    for block in blocks:
        if block.kind == "table" and _NAME_COLUMN.fullmatch(key("".join(cells(block.lines[0])[:1]))):
            for line, row, _ in rows(block)[1:]:
                name, *texts = [plain(cell) for cell in row] or [""]
                title = f"{name}: {texts.pop(0)}" if round == "3" and texts else name
                if name:
                    entry = _entry(round, line, title, [text for text in texts if text])
                    # A critic has a row for each answer.
                    yield entry._replace(target=str(line)) if round == "2" else entry


def _labelled_entries(round: str, blocks: list[Block]) -> Iterator[Entry]:
    """`**Codex**: ...`, or `- Codex: ...`, in a round that has no headings."""
    found: list[tuple[int, str, list[str]]] = []
    depth = None
    for line in prose(blocks):
        title, colon, value = plain(line.text).partition(":")
        if len(title) >= 40 and (dashed := _NAME_AND_DASH.match(plain(line.text))):
            title, value = dashed.groups()
        is_label = line.text.startswith("**") or (
            colon and line.starts_block and line.block.starts_item and line.block.level == 1
        )
        if (
            is_label
            and depth in (None, line.block.level)
            and len(title) < 40
            and not _STANCE_LABEL.fullmatch(title.lower())
            and not _ASIDE.match(title.lower())
        ):
            depth = line.block.level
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
    if not absent:  # Claude (Opus), Claude (Sonnet)
        target += _STANCE.sub("", title.lower().partition("(")[2].partition(")")[0])
    who = f"{line}" if unfilled_name else name.lower()
    return Entry(line, name, who, target, absent, written, bool(_AGREEMENT.fullmatch(" ".join(body)[:200])))


def _is_note(text: str) -> bool:
    """Whether a line tells of its participant's absence or failure, and is no answer about such things."""
    bare = undecorated(text).strip("[]() 。.")
    if _NOTE_START.match(bare) or _ABSENCE_MARK.search(bare):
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
            after = text[stances[0].end() :]
            remainder = filter(None, [(without_remarks(after) if where is None else after).strip("])】:—–-. ")])
            body = [*remainder, *body] if where is None else [*body[:where], *remainder, *body[where + 1 :]]
            word = stances[0][0]
            return "PARTIAL REVISE" if word[0] == "p" else "REVISE" if word[0] == "r" else "DEFEND", body
    unknown = next((rest.strip(": ") if place is None else text for text, place in candidates), "")
    return (unknown[:40] or None) if not _FAILURE.search(unknown.lower()) else None, body
