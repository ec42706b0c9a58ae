"""Write a status or a supersession into an ADR's text, in the style of the record and its folder."""

import json
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

from magi_lint.base.dates import first_date
from magi_lint.base.folding import fold
from magi_lint.base.pattern import unicode_pattern
from magi_lint.base.span import LINE_END, Span
from magi_lint.commands.refactor.adr_text import AdrText
from magi_lint.commands.refactor.checklist import Checklist
from magi_lint.commands.refactor.numbering import padded
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.indexes import link_to
from magi_lint.kinds.adr.model import Adr, FieldValue, Status, StatusHistory
from magi_lint.kinds.adr.read.lexicon import Lexicon, Spelling
from magi_lint.markup.syntax import syntax_of
from magi_lint.markup.text import LINK_TAIL, Stated, key, without_remarks

_ENCLOSING = ("``", "`", "**", "__", "*", "_")
_LINK_END = unicode_pattern(rf"\]{LINK_TAIL}")
_ID = unicode_pattern(r"([A-Za-z_-]*[- ]?)(\d{1,7})")


def _id_label(path: str) -> str:
    """How a record is cited: `ADR-0007`, or its file name if it has no number."""
    name = names.name_of(path)
    if name is None or not name.digits:
        return names.stem(path)
    prefix = name.prefix.upper() if names.series_key(name.prefix) else "ADR-"
    return prefix + names.stem(path)[len(name.prefix) :].partition(name.digits)[0] + name.digits


def link(path: str, source: str) -> str:
    syntax = syntax_of(source)
    return syntax.link(syntax.literal(_id_label(path)), link_to(path, source))


def cased(text: str, like: str) -> str:
    """`text` with its first word in the letter case of `like`. An id or a link may follow that word."""
    word, space, rest = text.partition(" ")
    if not word.isalpha():
        return text
    return (word.lower() if like.islower() else word.upper() if like.isupper() else word) + space + rest


def spelling_of(lexicon: Lexicon, adrs: Sequence[Adr]) -> Spelling:
    """The words of the language in which the last of these records states its status."""
    statuses = (adr.status for adr in reversed(adrs))
    return lexicon.spelling(next((it.language for it in statuses if it and it.language), ""))


class StatusWriter:
    def __init__(self, lexicon: Lexicon, neighbours: Iterable[Adr], day: date, allowed: Sequence[str] = ()) -> None:
        """`neighbours` show the folder's style. `allowed` are the statuses of the team's template."""
        self._lexicon = lexicon
        self._neighbours = list(neighbours)
        self._day = day
        self._allowed = allowed

    def _spelling(self, text: AdrText) -> Spelling:
        return spelling_of(self._lexicon, [*self._neighbours, text.adr])

    def with_state(self, text: AdrText, state: str) -> AdrText:
        spelling = self._spelling(text)
        word = self._word_for(state, spelling, text.adr.status)
        if not text.adr.statuses:
            return self._with_first_status(text, word, state)
        outdated = (status for status in text.adr.statuses if status.value != state)
        return text.edited(edit for it in outdated for edit in self._edits(text, it, word, state))

    def _edits(self, text: AdrText, status: Status, new: str, state: str) -> list[tuple[Span, str]]:
        if status.form != "front matter" and (checklist := Checklist(text, self._lexicon)):
            return list(checklist.tick(state, cased(new, status.word)))
        return _status_edit(text, status, new, self._spelling(text), self._day)

    def _with_first_status(self, text: AdrText, new: str, state: str) -> AdrText:
        if checklist := Checklist(text, self._lexicon):
            return text.edited(checklist.tick(state, new))
        new, empty = cased(new, "a" if text.document.front_matter else "Aa"), text.field("status")
        return text.with_value(empty, new) if empty else text.with_field(self._spelling(text).status, new)

    def _word_for(self, state: str, spelling: Spelling, old: Status | None) -> str:
        """The team's word for a state, else the one that the folder uses in this language, else the usual one."""
        allowed = (
            it for it in self._allowed if (found := self._lexicon.status_word(fold(it))) and found.state == state
        )
        statuses = (adr.status for adr in self._neighbours if adr.status and adr.state == state)
        used = Counter(it.word for it in statuses if old is None or it.language == old.language)
        usual: str = getattr(spelling, state)
        word = next(iter([*allowed, *(word for word, _ in used.most_common(1))]), usual)
        return word.capitalize()

    def _example_field(self, name: str, *, in_front: bool) -> FieldValue | None:
        """The newest such field of the folder, and one that holds something if any does."""
        fields = [it for adr in self._neighbours for it in adr.fields if _is_unqualified(it, name)]
        alike = [it for it in fields if (it.form == "front matter") == in_front and it.form != "section"]
        return max(reversed(alike), key=lambda it: any(map(_names_a_record, it.values)), default=None)

    def _as_plain_text(self, path: str, source: str, name: str) -> str:
        """How to name a record in front matter, which holds no link: by its id, or by its path if that is unclear."""
        own = names.name_of(path)
        same_number = [it for it in self._neighbours if own and (it.series, it.number) == (own.series, own.number)]
        if posixpath.dirname(path) != posixpath.dirname(source) or any(it.path != path for it in same_number):
            return link_to(path, source)
        model = self._example_field(name, in_front=True)
        written = next((it.text for it in model.values if _names_a_record(it)), "") if model else ""
        if (found := _ID.fullmatch(written)) and own and own.number is not None:
            return found[1] + padded(own.number, found[2])
        return link_to(path, source) if written.endswith(posixpath.splitext(path)[1]) else _id_label(path)

    def superseded(self, text: AdrText, successor: str, *, is_named: bool) -> AdrText:
        """The text with the status superseded. `is_named` says that it names the successor already."""
        spelling, own_field = self._spelling(text), text.field("superseded_by")
        plain, linked = self._as_plain_text(successor, text.path, "superseded_by"), link(successor, text.path)
        in_front = any(it.form == "front matter" for it in text.adr.statuses)
        # If the folder has a key for the successor, tools read its front matter, and expect a bare status word.
        has_key = in_front and self._example_field("superseded_by", in_front=True) is not None
        edits = []
        for status in text.adr.statuses:
            if status.form != "front matter":
                new = spelling.superseded_by.format(link=linked)
            else:
                new = "Superseded" if has_key else spelling.superseded_by.format(link=plain)
            edits += self._edits(text, status, new, "superseded")
        if not text.adr.statuses:
            status_text = spelling.superseded_by.format(link=plain if text.document.front_matter else linked)
            text = self._with_first_status(text, status_text, "superseded")
        text = text.edited(edits)
        needs_field = (own_field or has_key) and not is_named
        return self._with_relation(text, "superseded_by", successor) if needs_field else text

    def superseding(self, text: AdrText, predecessor: str) -> AdrText:
        return self._with_relation(text, "supersedes", predecessor)

    def _with_relation(self, text: AdrText, name: str, other: str) -> AdrText:
        """Adds the record `other` to the field `name`, which is `supersedes` or `superseded_by`."""
        plain, linked = self._as_plain_text(other, text.path, name), link(other, text.path)
        if field := next((it for it in text.adr.fields if _is_unqualified(it, name)), None):
            return _with_added_value(text, field, plain if field.form == "front matter" else linked)
        status = text.last_field()
        if text.document.front_matter and (status is None or status.form == "front matter"):
            model = self._example_field(name, in_front=True)
            written = json.dumps(plain, ensure_ascii=False) if plain.isdigit() else text.scalar(plain)
            label = model.label.text if model else name
            return text.with_key(label, f"[{written}]" if model and model.is_list else written, status)
        model = self._example_field(name, in_front=False)
        spelling = self._spelling(text)
        label = model.label.text if model else spelling.supersedes_label
        return text.with_field(label, linked, sentence=spelling.supersedes.format(link=linked))


def _is_unqualified(field: FieldValue, name: str) -> bool:
    """Whether a field has this name, with no remark such as "(in part)" in its label."""
    return field.name == name and key(field.label.text) == without_remarks(key(field.label.text))


def _names_a_record(value: Stated) -> bool:
    """Whether a value is no placeholder: `none`, `—` and `ADR-XXXX` have no digit."""
    return any(character.isdigit() for character in value.text)


def _with_added_value(text: AdrText, field: FieldValue, other: str) -> AdrText:
    last = field.values[-1] if field.values else None
    if last is None or not any(map(_names_a_record, field.values)):
        return text.with_value(field, other)
    if field.form == "front matter":
        line = text.line(last.line)
        if item := re.match(r"\s*- +", line):
            return text.below(text.entry_end(field), item[0] + json.dumps(other, ensure_ascii=False))
        return text.with_entry(field, json.dumps([*(it.text for it in field.values), other], ensure_ascii=False))
    if field.is_list and last.span:
        return text.below(text.block_end(last.line), text.line(last.line)[: last.span.start] + other)
    # In front, since a remark may follow the others.
    span = field.values[0].span or Span(last.line, 0, 0)
    return text.edited([(span._replace(end=span.start), f"{other}, ")])


def _status_edit(text: AdrText, status: Status, new: str, spelling: Spelling, day: date) -> list[tuple[Span, str]]:
    """The edit that makes `new` the status. Only a bare word is replaced; a history is added to."""
    new = cased(new, status.word)
    if status.history:
        return _history_edit(text, status.history, new, day)
    if (span := status.badge or status.span) is None:
        return []
    line, (number, start, end) = text.line(span.line), span
    if status.form != "front matter":
        start, end = _including_markup(line, start, end)
    old, rest = line[start:end], re.sub(r"<!--.*?-->| #.*", "", line[end:]).partition("|")[0]
    # A date, a link or a remark beside the old word is about that word, so it is kept too.
    if status.value not in (None, "superseded") and (status.badge or old[:1] == "[" or rest.strip(" *_`.。\"'")):
        new += spelling.formerly.format(status=old)
    # A tick before "Accepted" is no longer true.
    if symbol := re.search(r"(\S)\ufe0f? ?$", line[:start]):
        start = symbol.start() if unicodedata.category(symbol[1]) == "So" else start
    return [(Span(number, start, end), new)]


def _history_edit(text: AdrText, history: StatusHistory, new: str, day: date) -> list[tuple[Span, str]]:
    if (newest := history.text) is None:
        return []
    line = text.line(newest.line)
    old_date = text.line(history.date.line)[history.date.start : history.date.end] if history.date else ""
    # If the newest entry is dated after today, ours gets no date, or it would not count as the latest.
    stamp = str(day) if old_date and (first_date(old_date).iso or "") <= str(day) else ""
    if history.form == "table":
        entry = line
        for cell in sorted(history.cells, reverse=True):
            holds_date = history.date and cell.start <= history.date.start < cell.end
            cell_date = stamp if holds_date else ""
            value = _dated(line, history, new, cell_date) if cell == newest else cell_date
            entry = entry[: cell.start] + (value if line[cell.start : cell.end].strip() else " ") + entry[cell.end :]
    else:
        entry = _dated(line, history, new, stamp)
    if history.form == "inline":
        if history.newest_first:
            return [(newest._replace(end=newest.start), entry + history.separator)]
        return [(newest._replace(start=newest.end), history.separator + entry)]
    gap = "\n"
    if history.form == "lines":
        marker = re.sub(r"\d+(?=[.)])", lambda it: str(int(it[0]) + (not history.newest_first)), line[: newest.start])
        beside = history.last_line + 1 if history.newest_first else history.first_line - 1
        is_paragraph = not marker.strip() and not "".join(text.document.lines[beside - 1 : beside]).strip()
        entry, gap = marker + entry, "\n\n" if is_paragraph else "\n"
    if history.newest_first:
        return [(Span(history.first_line, 0, 0), entry + gap)]
    return [(Span(history.last_line, LINE_END, LINE_END), gap + entry)]


def _dated(line: str, history: StatusHistory, new: str, stamp: str) -> str:
    """The new entry's text, with its date on the side on which the newest entry has it."""
    if not (stamp and history.date and history.word):
        return new
    if history.date.start > history.word.start:
        return f"{new} ({stamp})"
    between = re.sub(r"[*_`)\]]", "", line[history.date.end : history.word.start])
    return stamp + (between if re.fullmatch(r"\W+", between) else ": ") + new


def _including_markup(line: str, start: int, end: int) -> tuple[int, int]:
    """The span, widened over the emphasis, code marks or link around it: the new link cannot stand inside them."""
    if line[:start].endswith("[") and (found := _LINK_END.match(line, end)):
        start, end = start - 1, found.end()
    for mark in _ENCLOSING:
        if line[:start].endswith(mark) and line.startswith(mark, end):
            start, end = start - len(mark), end + len(mark)
    return start, end
