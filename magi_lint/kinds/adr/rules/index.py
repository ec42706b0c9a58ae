"""The rule on indexes."""

from collections.abc import Iterator
from posixpath import basename

from magi_lint.base.language import count, listing, say
from magi_lint.base.paths import leaves_root, matches_any
from magi_lint.core.finding import Fix, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.dead_links import leads_somewhere
from magi_lint.kinds.adr.index_rows import row_like, status_fix
from magi_lint.kinds.adr.model import Adr, Index, IndexEntry, Status
from magi_lint.kinds.adr.names import name_of, translation
from magi_lint.kinds.adr.rules.limits import MOST_IN_A_SUBJECT, MOST_NAMED
from magi_lint.kinds.adr.shelf import Shelf

RULES = RuleSet()


#: A README that links to fewer records than this does so in passing, unless they are half of its folder's.
_FEWEST_ITEMS = 3

_Listed = list[tuple[IndexEntry, list[str]]]


@RULES.add("adr/index-stale", "warning")
def index_stale(project: Project) -> Faults:
    """An index that lists records lacks some, lists one that is gone, or shows another status.

    People read the index and trust it. `check --fix` adds the missing rows and corrects the statuses.

    Bad:
        Status: Rejected
        --- docs/adr/README.md
        | ADR | Status |
        |---|---|
        | [0001](0001-sample.md) | Proposed |

    Good:
        Status: Rejected
        --- docs/adr/README.md
        | ADR | Status |
        |---|---|
        | [0001](0001-sample.md) | Rejected |
    """
    shelf = project.derive(Shelf)
    for index in shelf.indexes.values():
        entries = [(entry, shelf.resolve(entry.reference, index.path)) for entry in index.entries]
        live = [(entry, paths) for entry, paths in entries if paths]
        own = shelf.by_folder.get(index.path.rpartition("/")[0], [])
        if live and (live[0][0].is_row or len(live) >= _FEWEST_ITEMS or 2 * len(live) >= len(own)):
            yield from _lacking(project, index, live)
            for entry, paths in entries:
                yield from _gone(project, index, entry) or _other_status(shelf, index, entry, paths)


def _shelf_mark(path: str) -> tuple[str, str]:
    """An index lists the records of some folders, in one language."""
    return path.rpartition("/")[0], translation(path)


def _lacking(project: Project, index: Index, live: _Listed) -> Iterator[Fault]:
    shelf = project.derive(Shelf)
    listed = {path for _, paths in live for path in paths}.union(filter(None, map(shelf.linked, index.linked)))
    marks = dict.fromkeys(_shelf_mark(paths[0]) for _, paths in live)
    lacking = [
        adr
        for folder, language in marks
        for adr in shelf.by_folder.get(folder, ())
        if adr.path not in listed and translation(adr.path) == language and not matches_any(adr.path, index.patterns)
    ]
    if lacking:
        names = [basename(adr.path) for adr in lacking]
        yield Fault(
            index.path,
            live[-1][0].reference.line,
            count(
                len(names),
                "the index lacks {n} record: {names}",
                "the index lacks {n} records: {names}",
                names=listing(names, MOST_NAMED),
            ),
            say("add the missing rows"),
            f"lacks {len(names)}: {' '.join(names[:MOST_IN_A_SUBJECT])}",
            involves=tuple(adr.path for adr in lacking),
            pending=True,
            fixes=tuple(_new_rows(shelf, index, live, [adr for adr in lacking if _can_copy(project, adr, index)])),
        )


def _can_copy(project: Project, adr: Adr, index: Index) -> bool:
    """Within one encoding the bytes are kept, be it guessed right or wrong."""
    is_guess = project.readings[adr.path].has_guessed_encoding and not project.readings[index.path].has_guessed_encoding
    return not is_guess or all(stated.text.isascii() for stated in (adr.title, adr.status) if stated)


def _new_rows(shelf: Shelf, index: Index, live: _Listed, lacking: list[Adr]) -> Iterator[Fix]:
    # Under a heading that names a status, a row says that its record has it.
    last: dict[tuple[str, str | None], IndexEntry] = {}
    last_of_state: dict[tuple[str, str | None], IndexEntry] = {}
    for entry, (path, *_) in live:
        folder = path.rpartition("/")[0]
        last[folder, entry.group.value if entry.group else None] = entry
        if path in shelf.adrs and any(slot.role == "badge" for slot in entry.slots):
            last_of_state[folder, shelf.adrs[path].state] = entry
    for adr in sorted(lacking, key=lambda adr: (adr.number or 0, adr.path)):
        if above := last.get((adr.folder, adr.state)) or last.get((adr.folder, None)):
            alike = last_of_state.get((adr.folder, adr.state))
            if row := row_like(alike or above, adr, index.path, same_status=alike is not None):
                yield Fix.below(index.path, above.line, row)


def _gone(project: Project, index: Index, entry: IndexEntry) -> list[Fault]:
    link, written = entry.link, entry.reference.written
    if link is None or not name_of(link.path) or leaves_root(link.path) or leads_somewhere(project, link, index.path):
        return []
    if project.change and link.path in project.change.paths:
        return []  # the change under check has removed it, which is `ref/broken-by-change`
    message = say("the index lists {name}, which does not exist", name=link.written)
    return [Fault(index.path, link.span, message, say("correct the link, or remove the row"), written)]


def _other_status(shelf: Shelf, index: Index, entry: IndexEntry, paths: list[str]) -> Iterator[Fault]:
    adr, shown = shelf.adrs.get(paths[0]) if len(paths) == 1 else None, entry.status or entry.group
    if adr and adr.status and shown and shown.differs_from(adr.status):
        yield Fault(
            index.path,
            entry.status.place if entry.status else entry.reference.place,
            say(
                "the index shows {name} as {shown}, but the record says {status}",
                name=basename(adr.path),
                shown=_named(shown),
                status=_named(adr.status),
            ),
            say("correct whichever of the two is out of date"),
            basename(adr.path),
            related=(Related(adr.path, adr.status.line, say("its status")),),
            fixes=tuple(filter(None, [status_fix(entry, adr.status.word, index.path)])),
        )


def _named(status: Status) -> str | None:
    return status.word if status.value == "other" else status.value
