"""Which pages are indexes, how they differ from the records, and the fixes that mend them in their own form."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from magi_lint.base.paths import is_markup, is_under, leaves_root, markup_of, matches_any
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.links import leads_somewhere, route_of, routes_of
from magi_lint.kinds.adr.model import Adr, Index, IndexEntry, Status
from magi_lint.markup.links import Link, retarget
from magi_lint.markup.syntax import syntax_of

#: Where no page lists half of a folder, a README beside the records is their index if it lists this many.
_FEWEST_IN_A_README = 3
_NUMBERED = pattern(r"(\D{0,30}?)(\d{1,7})(\W{0,4})(.*)")
_MARKDOWN_MARKUP = pattern(r"[\[\]|<]")
_COLUMN = pattern(r"[-=]+")
_NO_DESTINATION = pattern(r"[ ()#?%|]")
#: In the text of a reST or AsciiDoc link these would end it, and no escape works everywhere.
_NO_LABEL = str.maketrans({"`": None, "<": "(", ">": ")", "[": "(", "]": ")", "|": "/", "\\": None, "*": None})
#: The records that one index should list: those of one folder, in one language.
_Group = tuple[str, str]


class CheckedIndex(NamedTuple):
    page: Index
    #: Each entry that names a record, with that record's path.
    listed: list[tuple[IndexEntry, str]]
    missing: list[Adr]
    #: The links of entries whose record does not exist.
    dead: list[Link]
    #: Each entry that shows another status than its record has, with the status that it shows.
    outdated: list[tuple[IndexEntry, Status, Adr]]


def checked_indexes(project: Project) -> dict[str, CheckedIndex]:
    """Every page that is an index, by its path, compared with the records."""
    collection = project.derive(AdrCollection)
    members: dict[_Group, list[Adr]] = {}
    for adr in (adr for adr in collection.adrs.values() if not project.is_inherited(adr.path)):
        members.setdefault(_group(collection, adr.path), []).append(adr)
    pages = {
        path: page if is_markup(path) else _with_routes_resolved(project, page)
        for path, page in collection.indexes.items()
    }
    entries = {path: [(it, collection.resolve(it.reference, path)) for it in pages[path].entries] for path in pages}
    listed = {path: {found[0] for _, found in own if found} & collection.adrs.keys() for path, own in entries.items()}
    counts = {path: Counter(_group(collection, it) for it in records) for path, records in listed.items()}
    groups: dict[str, list[_Group]] = {}
    for group, adrs in members.items():
        for path in _indexes_of(group[0], len(adrs), {path: count[group] for path, count in counts.items()}):
            groups.setdefault(path, []).append(group)
    return {
        path: _compare_with_records(project, pages[path], entries[path], [adr for it in own for adr in members[it]])
        for path, own in sorted(groups.items())
    }


def _with_routes_resolved(project: Project, navigation: Index) -> Index:
    """A site's navigation, with the path of the record that each route ends in. Other routes are left out."""
    collection, folder = project.derive(AdrCollection), posixpath.dirname(navigation.path)
    by_name: dict[str, list[tuple[str, str]]] = {}
    for path in collection.named:
        for route in routes_of(path):
            by_name.setdefault(posixpath.basename(route), []).append((route, path))
    folders = {posixpath.basename(it): it for it in collection.by_folder}
    entries = []
    for entry in navigation.entries:
        written, route = entry.reference.written, route_of(entry.reference.written)
        fitting = [path for own, path in by_name.get(posixpath.basename(route), ()) if own.endswith(route)]
        # A bare name counts only in the records' own folder, and the site's own records come first.
        fitting = [path for path in fitting if "/" in written or posixpath.dirname(path) == folder]
        home = folders.get(posixpath.basename(posixpath.dirname(written)))
        gone = [f"{home}/{posixpath.basename(written)}"] if home and names.name_of(written) else []
        if (fitting or gone) and entry.link:
            path = max(fitting or gone, key=lambda it: is_under(it, folder))
            entries.append(
                entry._replace(reference=entry.reference._replace(path=path), link=entry.link._replace(path=path))
            )
    return navigation._replace(entries=tuple(entries))


def _group(collection: AdrCollection, path: str) -> _Group:
    is_translation = collection.original(path) != path
    return path.rpartition("/")[0], names.translated_name(path)[1] if is_translation else ""


def _indexes_of(folder: str, size: int, counts: dict[str, int]) -> list[str]:
    beside = [path for path in counts if names.is_index(path) and path.rpartition("/")[0] == folder]
    # Elsewhere, a single link is no list.
    half = [path for path, count in counts.items() if 2 * count >= size and (count > 1 or path in beside)]
    return half or [path for path in beside if counts[path] >= _FEWEST_IN_A_README]


def _compare_with_records(
    project: Project, index: Index, entries: list[tuple[IndexEntry, list[str]]], adrs: list[Adr]
) -> CheckedIndex:
    collection = project.derive(AdrCollection)
    named = {path for _, paths in entries for path in paths}.union(filter(None, map(collection.linked, index.linked)))
    # A link to a record's translation or companion lists the record.
    named.update([collection.original(path) for path in named])
    dead = [entry.link for entry, _ in entries if entry.link and _is_dead(project, entry.link, index)]
    stated = (
        (entry, entry.status or entry.group, collection.adrs.get(paths[0]))
        for entry, paths in entries
        if len(paths) == 1 and entry.link not in dead
    )
    unnamed = (adr for adr in adrs if adr.path not in named and not matches_any(adr.path, index.patterns))
    return CheckedIndex(
        page=index,
        listed=[(entry, paths[0]) for entry, paths in entries if paths],
        missing=[adr for adr in unnamed if not (index.status and _contradicts(index.status, adr))],
        dead=dead,
        outdated=[(it, shown, adr) for it, shown, adr in stated if shown and adr and _contradicts(shown, adr)],
    )


def _is_dead(project: Project, link: Link, index: Index) -> bool:
    is_record = names.name_of(link.path) or project.derive(AdrCollection).is_record_path(link.path)
    if not is_record or leaves_root(link.path):
        return False
    # A record that the change under check removes is `ref/broken-by-change`.
    return not (leads_somewhere(project, link, index.path) or (project.change and link.path in project.change.paths))


def _contradicts(shown: Status, adr: Adr) -> bool:
    return adr.status is not None and shown.differs_from(adr.status)


def missing_rows(project: Project, index: Index) -> Iterator[tuple[str, Fix]]:
    """For each record that the index lacks, its path and the fix that adds it, if a row can safely be written."""
    collection, checked = project.derive(AdrCollection), project.derive(checked_indexes).get(index.path)
    if checked is None or not is_markup(index.path):
        return
    # Under a heading that names a status, a row says that its record has it.
    lists: dict[tuple[str, str | None], list[IndexEntry]] = {}
    last_of_state: dict[tuple[str, str | None], IndexEntry] = {}
    for entry, path in checked.listed:
        folder = path.rpartition("/")[0]
        lists.setdefault((folder, entry.group.value if entry.group else None), []).append(entry)
        if path in collection.adrs and any(slot.role == "badge" for slot in entry.slots):
            last_of_state[folder, collection.adrs[path].state] = entry
    order = IndexOrder(checked)
    for adr in order.sorted(adr for adr in checked.missing if _can_copy(project, adr, index)):
        if entries := lists.get((adr.folder, adr.state)) or lists.get((adr.folder, None)):
            alike = last_of_state.get((adr.folder, adr.state))
            model = alike or entries[0 if order.is_newest_first else -1]
            if row := _RowCopy(model, adr, index.path, same_status=alike is not None).text():
                line, at_top = order.line_above(adr.path, entries), Fix(index.path, Span(1, 0, 0), row + "\n")
                yield adr.path, Fix.below(index.path, line, row) if line else at_top


class IndexOrder:
    """Where a new entry belongs: at the end of its list, unless the index lists the newest first."""

    def __init__(self, index: CheckedIndex) -> None:
        self._keys = {entry: _order_key(path) for entry, path in index.listed}
        pairs = [
            (self._keys[one], self._keys[other]) for one, other in pairwise(self._keys) if one.group == other.group
        ]
        descents = [one > other for one, other in pairs if one != other]
        self.is_newest_first = len(descents) > 1 and all(descents)

    def sorted(self, adrs: Iterable[Adr]) -> list[Adr]:
        return sorted(adrs, key=lambda adr: (_order_key(adr.path), adr.path), reverse=self.is_newest_first)

    def line_above(self, record: str, entries: Sequence[IndexEntry]) -> int:
        """The line below which the record goes in a list of these entries; 0 for the top of the page."""
        key = _order_key(record)
        if above := [it for it in entries if not self.is_newest_first or self._keys.get(it, key) > key]:
            return above[-1].line
        return entries[0].first_line - 1


def _order_key(path: str) -> tuple[int, str]:
    name = names.record_name(path)
    return name.number or 0, name.day or name.date


def _can_copy(project: Project, adr: Adr, index: Index) -> bool:
    """Whether the record's title and status can be copied. From a guessed encoding they may be garbled."""
    is_guess = project.readings[adr.path].has_guessed_encoding and not project.readings[index.path].has_guessed_encoding
    return not is_guess or all(stated.text.isascii() for stated in (adr.title, adr.status) if stated)


def status_update(entry: IndexEntry, adr: Adr, index: Index) -> Fix | None:
    """The fix for an entry's status, where it is plain that the index is the one that lags behind."""
    if not (entry.status and adr.status and entry.status.stage < adr.status.stage):
        return None
    is_disputed = any(status.differs_from(adr.status) for status in adr.statuses)
    return None if is_disputed else status_fix(entry, adr.status.label, index.path)


def link_to(path: str, source: str) -> str:
    relative = posixpath.relpath(path, posixpath.dirname(source) or ".")
    return _NO_DESTINATION.sub(lambda found: f"%{ord(found[0]):02X}", relative)


def status_fix(entry: IndexEntry, word: str, index_path: str) -> Fix | None:
    span = entry.status.span if entry.status and entry.has_bare_status else None
    if span is None:
        return None
    if not entry.border:
        return Fix(index_path, span, word)
    source = entry.source[0]
    cell_end = span.end + len(source[span.end :].partition(" ")[0].rstrip("|"))
    fitted = _fit_to_column(entry, span._replace(end=cell_end), word + source[span.end : cell_end])
    return Fix(index_path, *fitted) if fitted else None


def _fit_to_column(entry: IndexEntry, span: Span, text: str) -> tuple[Span, str] | None:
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


class _RowCopy:
    """A new entry for a record, made by replacing the parts of an existing entry."""

    def __init__(self, model: IndexEntry, adr: Adr, index_path: str, same_status: bool) -> None:
        self._model, self._adr, self._index_path, self._same_status = model, adr, index_path, same_status
        self._first = min((it.span.line for it in model.slots), default=0) if model.is_row else model.reference.line
        self._first -= not model.source[0].strip()
        title = adr.title.text if adr.title else names.stem(adr.path)
        if markup_of(index_path) == "markdown":
            self._title = self._label_title = _MARKDOWN_MARKUP.sub(r"\\\g<0>", title)
        else:
            self._title = syntax_of(index_path).literal(title.replace("`", "").replace("|", "/"))
            self._label_title = title.translate(_NO_LABEL)
        self._status = adr.status.label if adr.status and adr.state else ""

    def text(self) -> str:
        """Empty if none can be written. A badge such as ✅ is copied only from a record of the same status."""
        model = self._model
        if not (model.slots if model.is_row else model.link):
            return ""
        changes = [] if model.is_row else self._link_changes()
        for role, span in model.slots:
            if role != "label":
                change = (span, self._new_slot_text(role, span))
                if (fitted := _fit_to_column(model, *change) if model.border else change) is None:
                    return ""
                changes.append(fitted)
        lines = [
            _with_changes(line, 0, [change for change in changes if change[0].line == number])
            for number, line in enumerate(model.source, self._first)
        ]
        return "\n".join(line.rstrip() for line in lines)

    def _old(self, span: Span) -> str:
        return self._model.source[span.line - self._first][span.start : span.end]

    def _new_slot_text(self, role: str, span: Span) -> str:
        old = self._old(span)
        if role == "link":
            inside = [it for it in self._link_changes() if span.start <= it[0].start and it[0].end <= span.end]
            return _with_changes(old, span.start, inside)
        if role == "tail":
            shows_title = any(self._label_title in new for _, new in self._link_changes())
            status = f" ({self._status})" if self._model.status and self._status else ""
            return ("" if shows_title else f" - {self._title}") + status
        if role == "number":
            return old if self._adr.number is None else f"{self._adr.number:0{len(old)}}"
        if role == "badge":
            return old if self._same_status else ""
        values = {"status": self._status, "date": self._adr.stated_date or "", "title": self._title}
        new = self._new_label(old, self._title) if role == "id" else values.get(role, "")
        # An empty cell's span is the blanks between its borders.
        return new if old.strip() or self._model.border else f" {new} "

    def _link_changes(self) -> list[tuple[Span, str]]:
        link, path, source = self._model.link, self._adr.path, self._index_path
        if link is None:
            return []
        if not link.written.startswith("/") and self._adr.folder in map(posixpath.dirname, link.alternatives):
            # Its links start somewhere else, as Antora's do, so the new one goes beside the old.
            path = posixpath.join(posixpath.dirname(link.path), posixpath.basename(path))
        path = posixpath.splitext(path)[0] + ".html" if link.path.endswith(".html") else path
        target = retarget(link._replace(written=link.written.partition("#")[0]), source, path)
        if markup_of(source) == "markdown":
            target = re.sub(r"[()#?|]", lambda found: f"%{ord(found[0]):02X}", target)
        labels = [span for role, span in self._model.slots if role == "label"]
        renamed = [(span, self._new_label(self._old(span), self._label_title)) for span in labels]
        return [(link.span, target + "#" * link.written.endswith("#")), *renamed]

    def _new_label(self, old: str, title: str) -> str:
        """The new record's file name, id, title, or id and title, whichever the old text holds."""
        reference, adr = self._model.reference, self._adr
        if reference.path and old == names.stem(reference.path):
            return names.stem(adr.path)
        if reference.path and old == posixpath.basename(reference.path):
            return posixpath.basename(adr.path)
        found = _NUMBERED.fullmatch(old)
        if found and adr.number is not None and int(found[2]) == reference.number:
            digits = str(adr.number).zfill(len(found[2]) if found[2][0] == "0" else 1)
            return found[1] + digits + found[3] + (title if found[4] else "")
        return title


def _with_changes(text: str, offset: int, changes: list[tuple[Span, str]]) -> str:
    """The text with the changes made. It starts at the column `offset`."""
    for span, new in sorted(changes, reverse=True):
        text = text[: span.start - offset] + new + text[span.end - offset :]
    return text
