"""The entry of one record in each index. Whatever else an index lacks is for `check --fix`."""

from collections.abc import Iterator

from magi_lint.commands.refactor.revision import Revision, with_lines
from magi_lint.core.finding import Fix
from magi_lint.core.rule import Fault
from magi_lint.kinds.adr.index_rows import status_fix
from magi_lint.kinds.adr.model import Index, IndexEntry, Status
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.adr.read.lexicon import lexicon_for
from magi_lint.kinds.adr.rules.index import index_stale
from magi_lint.kinds.adr.shelf import Shelf


def add_entry(revision: Revision, path: str) -> None:
    faults = (fault for fault in index_stale(revision.project) if isinstance(fault, Fault) and path in fault.involves)
    for fault in list(faults):
        before = revision.read(fault.path)
        # The newest record's is the last, where rows hold no file names.
        revision.edit([fix for fix in fault.fixes if stem(path) in fix.text] or fault.fixes[-1:])
        if not any(_entries(revision, path, fault.path)):
            revision.write(fault.path, before)


def _entries(revision: Revision, path: str, index_path: str) -> Iterator[IndexEntry]:
    shelf = revision.project.derive(Shelf)
    entries = shelf.indexes[index_path].entries if index_path in shelf.indexes else ()
    return (entry for entry in entries if shelf.resolve(entry.reference, index_path) == [path])


def show_status(revision: Revision, path: str) -> None:
    shelf = revision.project.derive(Shelf)
    if (status := shelf.adrs[path].status) is None:
        return
    for index in shelf.indexes.values():
        entries = list(_entries(revision, path, index.path))
        stale = [entry for entry in entries if entry.status and entry.status.differs_from(status)]
        revision.edit(filter(None, (_status_fix(revision, index, entry, status) for entry in stale)))
        if misplaced := next((it for it in entries if it.group and it.group.differs_from(status)), None):
            _regroup(revision, index, misplaced, status)


def _status_fix(revision: Revision, index: Index, entry: IndexEntry, status: Status) -> Fix | None:
    if entry.has_bare_status or entry.border or not (entry.status and entry.status.span):
        return status_fix(entry, status.word, index.path)
    # What follows the old word still holds of it.
    spelling = lexicon_for(revision.project.config.for_readers).spelling(status.language)
    return Fix(index.path, entry.status.span, status.word + spelling.formerly.format(status=entry.status.word))


def _regroup(revision: Revision, index: Index, entry: IndexEntry, status: Status) -> None:
    """To the end of the entries under the status's own heading, if the index has one."""
    peers = [it for it in index.entries if it.group and it.group.value == status.value and it.is_row == entry.is_row]
    if peers:
        first, after = entry.line - len(entry.source) + 1, peers[-1].line
        lines = revision.document(index.path).lines
        start, stop = min(first - 1, after), max(entry.line, after)
        moved = lines[first - 1 : entry.line]
        new = lines[entry.line : after] + moved if after > entry.line else moved + lines[after : first - 1]
        revision.write(index.path, with_lines(revision.read(index.path), start + 1, stop, new))
