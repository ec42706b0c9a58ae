"""The entries of a debate's round: who speaks, who is absent, and which stance each takes."""

from collections.abc import Iterator, Mapping
from itertools import filterfalse
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.kinds.debate import vocabulary as words
from magi_lint.kinds.debate.model import STANCES, Entry, Part, Participants
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import FILL_IN, Line, Section, prose, rows
from magi_lint.markup.text import Stated, key, plain, slice_of, split_label, undecorated, without_remarks

_BY_INITIAL = {stance[0].lower(): stance for stance in STANCES}
_LONGEST_UNKNOWN = 40

#: Not the one in `llama3:70b`.
_COLON = pattern(r":(?!\d[\d.]*[A-Za-z])")
_NAME_END = pattern(rf"{_COLON.pattern}| [—–-] |→|->|—")
_TEXT = ("text", "definition", "html", "table", "fence", "code")
_LONGEST_NAME = 39
_NAME_AND_DASH = pattern(rf"([^:]{{1,{_LONGEST_NAME}}}?) ?[—–] ?(.*)")
_LINES_READ = 40
_LONGEST_NOTE = 79
_LONGEST_AGREEMENT = 200
#: A note of a failure has at most so many characters before and after the word.
_BEFORE_FAILURE, _AFTER_FAILURE = 7, 3


def _stated(line: Line) -> Stated:
    """A line's text and place. It has no span if HTML tags were taken out of the text."""
    span = line.span()
    return Stated(line.text, line.number, span if span.end - span.start == len(line.text) else None)


def _span_in(whole: Stated, word: str, after: str = "") -> Span | None:
    """The span of the first `word` that follows `after`."""
    _, start = slice_of(after, whole.text) or (0, 0)
    found = slice_of(word, whole.text, start)
    return whole.span.part(*found) if whole.span and found else None


def rest_of(whole: Stated, value: str, after: str) -> Stated:
    """The rest of a line as it is written, from where its plain `value` starts."""
    if whole.span is None or (span := _span_in(whole, value, after)) is None:
        return Stated(value, whole.line)
    return Stated.at(whole.text[span.start - whole.span.start :], span._replace(end=whole.span.end))


class _Stance(NamedTuple):
    #: One of STANCES, or as written.
    value: str | None
    written: str
    #: The index of the line of the body that states it; None for the heading.
    body_index: int | None
    #: The entry's body without the stance.
    body: list[str]


def _read_stance(title: str, after_name: str, body: list[str]) -> _Stance:
    """The first known stance of an entry; failing that, whatever stands in its place."""
    candidates = list(_stance_candidates(title.lower(), after_name, body))
    for text, body_index in candidates:
        first, second, *_ = (*words.STANCE.finditer(text), None, None)
        lists_choices = second and "/" in text[: second.start()]
        if first and not lists_choices and words.FALSE_STANCE not in text and not FILL_IN.search(text):
            after = text[first.end() :]
            if body_index is None:
                above, after, below = [], without_remarks(after), body
            else:
                above, below = body[:body_index], body[body_index + 1 :]
            remainder = filter(None, [after.strip("])】:—–-. ")])
            return _Stance(_BY_INITIAL[first[0][0]], first[0], body_index, [*above, *remainder, *below])
    text, body_index = next(iter(candidates), ("", None))
    unknown = after_name.strip(": ") if body_index is None else text
    written = "" if words.FAILURE.search(unknown.lower()) else unknown[:_LONGEST_UNKNOWN]
    return _Stance(written or None, written, body_index, body)


def _stance_candidates(title: str, after_name: str, body: list[str]) -> Iterator[tuple[str, int | None]]:
    """The texts that may state a stance: the heading, a `STANCE:` line, and the body's first line."""
    if words.STANCE.search(title) or after_name.strip():
        yield title, None
    for index, text in enumerate(body):
        label, value = split_label(text)
        if words.STANCE_LABEL.fullmatch(label):
            yield value, index
        elif not index and words.STANCE.match(undecorated(text).lstrip("[")):
            yield text, index


def read_entries(round: str, group: list[Section], headings: Mapping[int, Stated]) -> Iterator[Entry]:
    """The entries of a round, from its sub-headings, or else from a table or from labelled lines."""
    first, *rest = group
    for section in rest:
        if section.parent in (first, first.parent) and not words.ASIDES.match(section.key):
            title = plain(section.title)
            texts = list(map(_stated, prose(section.all_blocks(), _TEXT)))
            yield _entry(round, headings[section.line], title[len(title) - len(section.key) :], texts)
    if all(words.ASIDES.match(section.key) for section in rest):
        yield from list(_table_entries(round, first.blocks)) or _labelled_entries(round, first.blocks)


def without_asides(parts: list[Part]) -> tuple[Part, ...]:
    """Move the judge's remarks out of round 3's entries: headings with no stance and no earlier speaker's name."""
    earlier = [entry for part in parts if part.name != "3" for entry in part.entries]
    if not earlier or any(FILL_IN.match(entry.name) for entry in earlier):
        return tuple(parts)
    known = Participants(earlier)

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
        if block.kind != "table":
            continue
        header, *body = rows(block)
        for row in body if words.NAME_COLUMN.fullmatch(key("".join(header.cells[:1]))) else ():
            name, *texts = [plain(cell) for cell in row.cells] or [""]
            title = f"{name}: {texts.pop(0)}" if round == "3" and texts else name
            if name:
                whole = Stated.at(block.lines[row.line - block.line], block.span(row.line))
                cells = [Stated.at(cell, span) for cell, span in zip(row.cells, row.spans, strict=False)]
                entry = _entry(round, whole, title, [it for it in cells[len(cells) - len(texts) :] if plain(it.text)])
                # A critic has a row for each answer.
                yield entry._replace(qualifier=str(row.line)) if round == "2" else entry


def _labelled_entries(round: str, blocks: list[Block]) -> Iterator[Entry]:
    """The entries of a round that has no headings, written as `**Codex**: ...` or `- Codex: ...`."""
    found: list[tuple[Stated, str, list[Stated]]] = []
    depth = None
    for line in prose(blocks):
        title, *values = _COLON.split(plain(line.text), 1)
        value = "".join(values)
        if len(title) > _LONGEST_NAME and (dashed := _NAME_AND_DASH.match(plain(line.text))):
            title, value = dashed.groups()
        is_label = line.text.startswith("**") or (
            values and line.starts_block and line.block.starts_item and line.block.level == 1
        )
        if is_label and depth in (None, line.block.level) and _may_be_name(title.lower()):
            depth, whole = line.block.level, _stated(line)
            found.append((whole, title, [rest_of(whole, value.strip(), after=title)] if value.strip() else []))
        elif found:
            found[-1][2].append(_stated(line))
    return (_entry(round, *entry) for entry in found)


def _may_be_name(label: str) -> bool:
    return len(label) <= _LONGEST_NAME and not words.STANCE_LABEL.fullmatch(label) and not words.ASIDES.match(label)


def _entry(round: str, first_line: Stated, title: str, texts: list[Stated]) -> Entry:
    """One entry, from its first line, the plain text of its heading or label, and the lines of its body."""
    unfilled = FILL_IN.match(title)
    if unfilled:
        head, after_name = unfilled[0], title[unfilled.end() :]
    else:
        head, after_name = (*_NAME_END.split(without_remarks(title), 1), "")[:2]
    name = _name(head, may_hold_stance=round == "3" and not unfilled)
    stance = _Stance(None, "", None, [key(text.text) for text in texts[:_LINES_READ]])
    if round == "3":
        stance = _read_stance(after_name if unfilled else title, after_name, stance.body)
    absent = stance.value is None and _is_absent(round, title.lower(), after_name.strip().lower(), stance.body)
    stance_line = first_line if stance.body_index is None else texts[stance.body_index]
    before_stance = name if stance.body_index is None else split_label(key(stance_line.text))[0]
    return Entry(
        line=first_line.line,
        name=name,
        who=str(first_line.line) if unfilled else name.lower(),
        qualifier=_qualifier(round, title, name, absent=absent),
        absent=absent,
        stance=stance.value,
        is_bare=bool(words.AGREEMENT.fullmatch(" ".join(stance.body)[:_LONGEST_AGREEMENT])),
        name_span=_span_in(first_line, name),
        stance_span=_span_in(stance_line, stance.written, after=before_stance),
    )


def _name(head: str, *, may_hold_stance: bool) -> str:
    stance = words.STANCE.search(head.lower()) if may_hold_stance else None
    name = words.CRITIQUE.sub("", head[: stance.start()] if stance else head).strip("[]【】「」 ")
    return name.partition("[")[0].partition("【")[0].strip("[] ") or name


def _qualifier(round: str, title: str, name: str, *, absent: bool) -> str:
    """What tells two entries of one name apart: whom a critique is of, and the model in brackets."""
    names_target = round == "2" and any(mark in title for mark in words.CRITIQUE_TARGET_MARKS)
    whom = title.lower()[len(name) :] if names_target else ""
    model = title.lower().partition("(")[2].partition(")")[0]  # Claude (Opus), Claude (Sonnet)
    return whom if absent else whom + words.STANCE.sub("", model)


def _is_absent(round: str, title: str, after_name: str, body: list[str]) -> bool:
    """Whether the entry only notes an absence or a failure."""
    if len(body) == 1 and len(body[0]) <= _LONGEST_NOTE and _is_note(body[0]):
        return True
    if round == "2" and body:  # a mark of absence is about round 1: the absent may still criticise
        return False
    if round == "1" and body and not (words.ABSENT.search(after_name) or _is_note(after_name)):
        title = title.replace(after_name, "")  # it sums the answer up: `Codex: time out after 5 s and retry`
    return bool(words.FAILURE.search(title) or (body and words.NOTE_START.match(undecorated(body[0]).lstrip("[("))))


def _is_note(text: str) -> bool:
    """Whether a line tells of its participant's absence or failure, and is no answer about such things."""
    bare = undecorated(text).strip("[]() 。.")
    if words.NOTE_START.match(bare) or words.ABSENCE_MARK.search(bare):
        return True
    found = words.FAILURE.search(bare)
    is_aside = text[:1] in "([" and text.rstrip("。.")[-1:] in ")]"
    if found is None:
        return False
    is_brief = found.start() <= _BEFORE_FAILURE and len(bare) - found.end() <= _AFTER_FAILURE
    return is_aside or is_brief or bool(words.EXCUSE.search(bare))
