"""Which pages are indexes, and how they differ from the records."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.paths import leaves_root, matches_any
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.dead_links import leads_somewhere
from magi_lint.kinds.adr.index_rows import row_like, status_fix
from magi_lint.kinds.adr.model import Adr, Index, IndexEntry, Status
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.markup.links import Link

#: Where no page lists half of a folder, a README beside the records is their index if it lists this many.
_FEWEST_IN_A_README = 3


class _Group(NamedTuple):
    """The records that one index should list: those of one folder, in one language."""

    folder: str
    language: str


class CheckedIndex(NamedTuple):
    index: Index
    #: Each entry that names a record, with that record's path.
    listed: list[tuple[IndexEntry, str]]
    missing: list[Adr]
    #: The links of entries whose record does not exist.
    dead: list[Link]
    #: Each entry that shows another status than its record has, with the status that it shows.
    outdated: list[tuple[IndexEntry, Status, Adr]]


def checked_indexes(project: Project) -> dict[str, CheckedIndex]:
    """Every page that is an index, by its path, compared with the records."""
    shelf = project.derive(Shelf)
    members: dict[_Group, list[Adr]] = {}
    for adr in shelf.adrs.values():
        members.setdefault(_group(shelf, adr.path), []).append(adr)
    entries = {
        path: [(entry, shelf.resolve(entry.reference, path)) for entry in index.entries]
        for path, index in shelf.indexes.items()
    }
    counts = {
        path: Counter(_group(shelf, it) for it in {found[0] for _, found in resolved if found} if it in shelf.adrs)
        for path, resolved in entries.items()
    }
    groups: dict[str, list[_Group]] = {}
    for group, adrs in members.items():
        for path in _indexes_of(group, len(adrs), {path: count[group] for path, count in counts.items()}):
            groups.setdefault(path, []).append(group)
    return {
        path: _checked(project, shelf.indexes[path], entries[path], [adr for it in own for adr in members[it]])
        for path, own in sorted(groups.items())
    }


def _group(shelf: Shelf, path: str) -> _Group:
    is_translation = shelf.original(path) != path
    return _Group(path.rpartition("/")[0], names.translated_name(path)[1] if is_translation else "")


def _indexes_of(group: _Group, size: int, counts: dict[str, int]) -> list[str]:
    beside = [path for path in counts if names.is_index(path) and path.rpartition("/")[0] == group.folder]
    # Elsewhere, a single link is no list.
    half = [path for path, count in counts.items() if 2 * count >= size and (count > 1 or path in beside)]
    return half or [path for path in beside if counts[path] >= _FEWEST_IN_A_README]


def _checked(
    project: Project, index: Index, entries: list[tuple[IndexEntry, list[str]]], adrs: list[Adr]
) -> CheckedIndex:
    shelf = project.derive(Shelf)
    named = {path for _, paths in entries for path in paths}.union(filter(None, map(shelf.linked, index.linked)))
    # A link to a record's translation or companion lists the record.
    named.update([shelf.original(path) for path in named])
    dead = [entry.link for entry, _ in entries if entry.link and _is_dead(project, entry.link, index)]
    stated = (
        (entry, entry.status or entry.group, shelf.adrs.get(paths[0]))
        for entry, paths in entries
        if len(paths) == 1 and entry.link not in dead
    )
    return CheckedIndex(
        index=index,
        listed=[(entry, paths[0]) for entry, paths in entries if paths],
        missing=[adr for adr in adrs if adr.path not in named and not matches_any(adr.path, index.patterns)],
        dead=dead,
        outdated=[(it, shown, adr) for it, shown, adr in stated if shown and adr and _contradicts(shown, adr)],
    )


def _is_dead(project: Project, link: Link, index: Index) -> bool:
    if not (names.name_of(link.path) or project.derive(Shelf).is_records_place(link.path)) or leaves_root(link.path):
        return False
    # A record that the change under check removes is `ref/broken-by-change`.
    return not (leads_somewhere(project, link, index.path) or (project.change and link.path in project.change.paths))


def _contradicts(shown: Status, adr: Adr) -> bool:
    return adr.status is not None and shown.differs_from(adr.status)


def missing_rows(project: Project, index: Index) -> Iterator[tuple[str, Fix]]:
    """For each record that the index lacks, its path and the fix that adds it, if a row can safely be written."""
    shelf, checked = project.derive(Shelf), project.derive(checked_indexes).get(index.path)
    if checked is None:
        return
    # Under a heading that names a status, a row says that its record has it.
    last: dict[tuple[str, str | None], IndexEntry] = {}
    last_of_state: dict[tuple[str, str | None], IndexEntry] = {}
    for entry, path in checked.listed:
        folder = path.rpartition("/")[0]
        last[folder, entry.group.value if entry.group else None] = entry
        if path in shelf.adrs and any(slot.role == "badge" for slot in entry.slots):
            last_of_state[folder, shelf.adrs[path].state] = entry
    for adr in sorted(checked.missing, key=lambda adr: (adr.number or 0, adr.path)):
        above = last.get((adr.folder, adr.state)) or last.get((adr.folder, None))
        if above and _can_copy(project, adr, index):
            alike = last_of_state.get((adr.folder, adr.state))
            if row := row_like(alike or above, adr, index.path, same_status=alike is not None):
                yield adr.path, Fix.below(index.path, above.line, row)


def _can_copy(project: Project, adr: Adr, index: Index) -> bool:
    """Whether the record's title and status can be copied. From a guessed encoding they may be garbled."""
    is_guess = project.readings[adr.path].has_guessed_encoding and not project.readings[index.path].has_guessed_encoding
    return not is_guess or all(stated.text.isascii() for stated in (adr.title, adr.status) if stated)


def status_update(entry: IndexEntry, adr: Adr, index: Index) -> Fix | None:
    """The fix for an entry's status, where it is plain that the index is the one that lags behind."""
    if not (entry.status and adr.status and entry.status.stage < adr.status.stage):
        return None
    is_disputed = any(status.differs_from(adr.status) for status in adr.statuses)
    return None if is_disputed else status_fix(entry, adr.status.word, index.path)
