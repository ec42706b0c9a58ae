"""Writing into two ADRs that one supersedes the other, each in its own style."""

import json
import posixpath
import re
import unicodedata
from collections.abc import Iterable

from magi_lint.base.span import Span
from magi_lint.commands.refactor.adr_text import AdrText
from magi_lint.commands.refactor.numbering import padded
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.index_rows import link_to
from magi_lint.kinds.adr.model import Adr, FieldValue, Status
from magi_lint.kinds.adr.read.lexicon import Lexicon, Spelling
from magi_lint.markup.syntax import syntax_of
from magi_lint.markup.text import LINK_TAIL, Stated, key, without_remarks

_ENCLOSING = ("``", "`", "**", "__", "*", "_")
_LINK_END = re.compile(rf"\]{LINK_TAIL}")
_ID = re.compile(r"([A-Za-z_-]*[- ]?)(\d{1,7})")


def id_label(path: str) -> str:
    name = names.name_of(path)
    if name is None or not name.digits:
        return names.stem(path)
    prefix = name.prefix.upper() if names.series_key(name.prefix) else "ADR-"
    return prefix + names.stem(path)[len(name.prefix) :].partition(name.digits)[0] + name.digits


def link(path: str, source: str) -> str:
    syntax = syntax_of(source)
    return syntax.link(syntax.literal(id_label(path)), link_to(path, source))


def cased(text: str, like: str) -> str:
    """Only the first word, since an id or a link may follow."""
    word, space, rest = text.partition(" ")
    if not word.isalpha():
        return text
    return (word.lower() if like.islower() else word.upper() if like.isupper() else word) + space + rest


class Marker:
    def __init__(self, lexicon: Lexicon, neighbours: Iterable[Adr]) -> None:
        """`neighbours` show how the folder writes a supersession."""
        self._lexicon = lexicon
        self._neighbours = list(neighbours)

    def _spelling(self, text: AdrText) -> Spelling:
        statuses = (adr.status for adr in (text.adr, *reversed(self._neighbours)))
        return self._lexicon.spelling(next((it.language for it in statuses if it and it.language), ""))

    def _precedent(self, name: str, *, in_front: bool) -> FieldValue | None:
        """The newest such field of the folder, and one that holds something if any does."""
        fields = [it for adr in self._neighbours for it in adr.fields if _is_plainly(it, name)]
        alike = [it for it in fields if (it.form == "front matter") == in_front and it.form != "section"]
        return max(reversed(alike), key=lambda it: any(map(_holds_a_record, it.values)), default=None)

    def _in_front(self, path: str, source: str, name: str) -> str:
        """Front matter holds no link. An id is sure only where the number is the nearest of its kind."""
        own = names.name_of(path)
        rivals = [it for it in self._neighbours if own and (it.series, it.number) == (own.series, own.number)]
        if posixpath.dirname(path) != posixpath.dirname(source) or any(it.path != path for it in rivals):
            return link_to(path, source)
        model = self._precedent(name, in_front=True)
        written = next((it.text for it in model.values if _holds_a_record(it)), "") if model else ""
        if (found := _ID.fullmatch(written)) and own and own.number is not None:
            return found[1] + padded(own.number, found[2])
        return link_to(path, source) if written.endswith(posixpath.splitext(path)[1]) else id_label(path)

    def superseded(self, text: AdrText, successor: str, *, is_named: bool) -> AdrText:
        """`is_named`: it names the successor already, and lacks only the status."""
        spelling, own_field = self._spelling(text), text.field("superseded_by")
        plain, linked = self._in_front(successor, text.path, "superseded_by"), link(successor, text.path)
        in_front = any(it.form == "front matter" for it in text.adr.statuses)
        # Where a key names the successor, a tool reads the status too, and takes nothing but the word.
        has_key = in_front and self._precedent("superseded_by", in_front=True) is not None
        edits = []
        for status in text.adr.statuses:
            if status.form != "front matter":
                edits += _status_edit(text, status, spelling.superseded_by.format(link=linked), spelling)
            elif has_key:
                edits += [(status.span, cased("Superseded", status.word))] if status.span else []
            else:
                edits += _status_edit(text, status, spelling.superseded_by.format(link=plain), spelling)
        if not text.adr.statuses:
            is_key = bool(text.document.front_matter)
            said = cased(spelling.superseded_by.format(link=plain if is_key else linked), "a" if is_key else "Aa")
            empty = text.field("status")
            text = text.with_value(empty, said) if empty else text.with_field(spelling.status, said)
        text = text.edited(edits)
        return self._named(text, "superseded_by", successor) if (own_field or has_key) and not is_named else text

    def superseding(self, text: AdrText, predecessor: str) -> AdrText:
        return self._named(text, "supersedes", predecessor)

    def _named(self, text: AdrText, name: str, other: str) -> AdrText:
        plain, linked = self._in_front(other, text.path, name), link(other, text.path)
        if field := next((it for it in text.adr.fields if _is_plainly(it, name)), None):
            return _with_another(text, field, plain if field.form == "front matter" else linked)
        status = text.last_field()
        if text.document.front_matter and (status is None or status.form == "front matter"):
            model = self._precedent(name, in_front=True)
            written = json.dumps(plain, ensure_ascii=False) if plain.isdigit() else text.scalar(plain)
            label = model.label.text if model else name
            return text.with_key(label, f"[{written}]" if model and model.is_list else written, status)
        model = self._precedent(name, in_front=False)
        spelling = self._spelling(text)
        label = model.label.text if model else spelling.supersedes_label
        return text.with_field(label, linked, sentence=spelling.supersedes.format(link=linked))


def _is_plainly(field: FieldValue, name: str) -> bool:
    """A remark in a label, such as "(in part)", is about the records that it names."""
    return field.name == name and key(field.label.text) == without_remarks(key(field.label.text))


def _holds_a_record(value: Stated) -> bool:
    """`none`, `—` and `ADR-XXXX` hold no digit."""
    return any(character.isdigit() for character in value.text)


def _with_another(text: AdrText, field: FieldValue, other: str) -> AdrText:
    last = field.values[-1] if field.values else None
    if last is None or not any(map(_holds_a_record, field.values)):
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


def _status_edit(text: AdrText, status: Status, new: str, spelling: Spelling) -> list[tuple[Span, str]]:
    if status.span is None:
        return []
    line, (_, start, end) = text.line(status.line), status.span
    if status.form != "front matter":
        start, end = _with_its_marks(line, start, end)
    old, rest = line[start:end], re.sub(r"<!--.*?-->| #.*", "", line[end:]).partition("|")[0]
    # Whatever goes with the old word, a date or a link or what it superseded, still holds of it.
    if status.value not in (None, "superseded") and (old.startswith("[") or rest.strip(" *_`.。\"'")):
        new += spelling.formerly.format(status=old)
    # A tick before "Accepted" is no longer true.
    if emblem := re.search(r"(\S)\ufe0f? ?$", line[:start]):
        start = emblem.start() if unicodedata.category(emblem[1]) == "So" else start
    return [(Span(status.line, start, end), cased(new, status.word))]


def _with_its_marks(line: str, start: int, end: int) -> tuple[int, int]:
    """A link cannot stand inside code or another link, nor in reST inside emphasis."""
    if line[:start].endswith("[") and (found := _LINK_END.match(line, end)):
        start, end = start - 1, found.end()
    for mark in _ENCLOSING:
        if line[:start].endswith(mark) and line.startswith(mark, end):
            start, end = start - len(mark), end + len(mark)
    return start, end
