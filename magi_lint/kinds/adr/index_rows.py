"""Mending an index in its own form: a new entry like one that is there, or another status in one."""

import posixpath
import re

from magi_lint.base.paths import markup_of
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.core.finding import Fix
from magi_lint.kinds.adr.model import Adr, IndexEntry
from magi_lint.kinds.adr.names import stem
from magi_lint.markup.links import retarget
from magi_lint.markup.syntax import syntax_of

_NUMBERED = pattern(r"(\D{0,30}?)(\d{1,7})(\W{0,4})(.*)")
_MARKDOWN_MARKUP = pattern(r"[\[\]|<]")
_COLUMN = pattern(r"[-=]+")
_NO_DESTINATION = pattern(r"[ ()#?%|]")
#: In the text of a reST or AsciiDoc link these would end it, and no escape works everywhere.
_NO_LABEL = str.maketrans({"`": None, "<": "(", ">": ")", "[": "(", "]": ")", "|": "/", "\\": None, "*": None})


def link_to(path: str, source: str) -> str:
    relative = posixpath.relpath(path, posixpath.dirname(source) or ".")
    return _NO_DESTINATION.sub(lambda found: f"%{ord(found[0]):02X}", relative)


def row_like(model: IndexEntry, adr: Adr, index_path: str, *, same_status: bool = False) -> str:
    """Empty if none can be written. A badge such as ✅ is copied only from a record of the same status."""
    can_follow = bool(model.slots) if model.is_row else model.link is not None
    return _Imitation(model, adr, index_path, same_status).text() if can_follow else ""


def status_fix(entry: IndexEntry, word: str, index_path: str) -> Fix | None:
    span = entry.status.span if entry.status and entry.has_bare_status else None
    if span is None:
        return None
    if not entry.border:
        return Fix(index_path, span, word)
    source = entry.source[0]
    cell_end = span.end + len(source[span.end :].partition(" ")[0].rstrip("|"))
    fitted = _fitted(entry, span._replace(end=cell_end), word + source[span.end : cell_end])
    return Fix(index_path, *fitted) if fitted else None


def _fitted(entry: IndexEntry, span: Span, text: str) -> tuple[Span, str] | None:
    """In a table with columns of fixed width, a cell's text and the blanks after it keep their length."""
    column = next((it for it in _COLUMN.finditer(entry.border) if it.end() > span.start), None)
    source, is_grid = entry.source[0], "+" in entry.border
    # Columns are counted in cells of the screen, which only for ASCII are characters.
    if column is None or not (source[: column.end()] + text).isascii():
        return None
    if not is_grid and column.end() == len(entry.border.rstrip()):
        return span, text
    room = column.end() - span.start
    return (span._replace(end=column.end()), text.ljust(room)) if len(text) <= room - is_grid else None


class _Imitation:
    def __init__(self, model: IndexEntry, adr: Adr, index_path: str, same_status: bool) -> None:
        self._model, self._adr, self._index_path, self._same_status = model, adr, index_path, same_status
        self._first = min(slot.span.line for slot in model.slots) if model.is_row else model.reference.line
        self._first -= not model.source[0].strip()
        title = adr.title.text if adr.title else stem(adr.path)
        if markup_of(index_path) == "markdown":
            self._title = self._label_title = _MARKDOWN_MARKUP.sub(r"\\\g<0>", title)
        else:
            self._title = syntax_of(index_path).literal(title.replace("`", "").replace("|", "/"))
            self._label_title = title.translate(_NO_LABEL)
        self._status = adr.status.word if adr.status and adr.state else ""

    def text(self) -> str:
        model = self._model
        changes = [] if model.is_row else self._link_changes()
        for role, span in model.slots:
            if role != "label":
                change = (span, self._filled(role, span))
                if (fitted := _fitted(model, *change) if model.border else change) is None:
                    return ""
                changes.append(fitted)
        lines = [
            _changed(line, 0, [change for change in changes if change[0].line == number])
            for number, line in enumerate(model.source, self._first)
        ]
        return "\n".join(line.rstrip() for line in lines)

    def _old(self, span: Span) -> str:
        return self._model.source[span.line - self._first][span.start : span.end]

    def _filled(self, role: str, span: Span) -> str:
        old = self._old(span)
        if role == "link":
            inside = [it for it in self._link_changes() if span.start <= it[0].start and it[0].end <= span.end]
            return _changed(old, span.start, inside)
        if role == "tail":
            shows_title = any(self._label_title in new for _, new in self._link_changes())
            status = f" ({self._status})" if self._model.status and self._status else ""
            return ("" if shows_title else f" - {self._title}") + status
        if role == "number":
            return old if self._adr.number is None else f"{self._adr.number:0{len(old)}}"
        if role == "badge":
            return old if self._same_status else ""
        values = {"status": self._status, "date": self._adr.stated_date or "", "title": self._title}
        new = self._named(old, self._title) if role == "id" else values.get(role, "")
        # An empty cell's span is the blanks between its borders.
        return new if old.strip() or self._model.border else f" {new} "

    def _link_changes(self) -> list[tuple[Span, str]]:
        link, path, source = self._model.link, self._adr.path, self._index_path
        if link is None:
            return []
        path = posixpath.splitext(path)[0] + ".html" if link.path.endswith(".html") else path
        target = retarget(link._replace(written=link.written.partition("#")[0]), source, path)
        if markup_of(source) == "markdown":
            target = re.sub(r"[()#?|]", lambda found: f"%{ord(found[0]):02X}", target)
        labels = [span for role, span in self._model.slots if role == "label"]
        renamed = [(span, self._named(self._old(span), self._label_title)) for span in labels]
        return [(link.span, target + "#" * link.written.endswith("#")), *renamed]

    def _named(self, old: str, title: str) -> str:
        """For a text that holds a file name, an id, a title, or an id and a title."""
        reference, adr = self._model.reference, self._adr
        if reference.path and old == stem(reference.path):
            return stem(adr.path)
        if reference.path and old == posixpath.basename(reference.path):
            return posixpath.basename(adr.path)
        found = _NUMBERED.fullmatch(old)
        if found and adr.number is not None and int(found[2]) == reference.number:
            digits = str(adr.number).zfill(len(found[2]) if found[2][0] == "0" else 1)
            return found[1] + digits + found[3] + (title if found[4] else "")
        return title


def _changed(text: str, offset: int, changes: list[tuple[Span, str]]) -> str:
    """`text` starts at the column `offset`."""
    for span, new in sorted(changes, reverse=True):
        text = text[: span.start - offset] + new + text[span.end - offset :]
    return text
