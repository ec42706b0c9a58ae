"""Write an index, and update one record's entry in each index. `check --fix` updates the other entries."""

import posixpath
from collections.abc import Iterator, Sequence

from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import is_markdown, is_markup, is_under, normalise_path
from magi_lint.base.span import Span
from magi_lint.code.living import is_generated
from magi_lint.commands.refactor.revision import Revision, revise
from magi_lint.commands.refactor.status_text import link, spelling_of
from magi_lint.core.finding import Fix
from magi_lint.engine.fixing import replace_lines
from magi_lint.engine.options import Options
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.indexes import IndexOrder, checked_indexes, missing_rows, status_fix
from magi_lint.kinds.adr.model import Adr, Index, IndexEntry, Status
from magi_lint.kinds.adr.read.lexicon import lexicon_for
from magi_lint.markup.syntax import syntax_of
from magi_lint.report.changes import WriteResult


def write_indexes(options: Options, folder: str | None, *, dry_run: bool = False) -> WriteResult:
    """Writes an index for `folder`, which is a path from the root, or for each ADR folder that has none."""

    def plan(revision: Revision) -> None:
        collection = revision.project.derive(AdrCollection)
        adr_folders = [
            it for it in collection.by_folder if folder is None or normalise_path(it) == normalise_path(folder)
        ]
        adr_folders = [it for it in adr_folders if not revision.project.is_inherited(it)]
        if not adr_folders:
            raise UsageError(say("there is no ADR in {path}", path=folder or revision.project.tree.root))
        for adr_folder in adr_folders:
            adrs = [adr for adr in collection.by_folder[adr_folder] if collection.original(adr.path) == adr.path]
            if existing := _index_of(revision, adr_folder):
                revision.notices.append(say("{path} is an index already; `check --fix` keeps it true.", path=existing))
            elif adrs:
                _write_index(revision, adr_folder, sorted(adrs, key=lambda it: (it.series, it.number or 0, it.path)))

    return revise(options, plan, dry_run=dry_run)


def _index_of(revision: Revision, folder: str) -> str | None:
    indexes = revision.project.derive(checked_indexes).items()
    return next((path for path, it in indexes if any(posixpath.dirname(adr) == folder for _, adr in it.listed)), None)


def _write_index(revision: Revision, folder: str, adrs: Sequence[Adr]) -> None:
    """The folder's README gets the table below its text. Among other documents, the index is a page of its own."""
    project = revision.project
    is_own_folder = any(is_under(folder, it) for it in names.folders(project.tree, project.config) if it != ".")
    pages = [path for path in project.tree.files if posixpath.dirname(path) == folder and names.is_index(path)]
    readme = min(filter(is_markdown, pages), key=len, default=None) if is_own_folder else None
    path = readme or posixpath.join(folder, "README.md" if is_own_folder and not pages else "decision-index.md")
    table = _table(revision, path, adrs)
    if readme:
        last = len(split_lines(revision.document(path).text.rstrip()))
        revision.edit([Fix.below(path, last, f"\n## {say('Index')}\n\n{table}")])
    else:
        revision.create(path, f"# {say('Decision records')}\n\n{table}\n".encode())
    if _index_of(revision, folder) != path:
        raise UsageError(say("{path} would not be read as an index; nothing was written", path=path))


def _table(revision: Revision, path: str, adrs: Sequence[Adr]) -> str:
    collection, literal = revision.project.derive(AdrCollection), syntax_of(path).literal
    spelling = spelling_of(lexicon_for(revision.project.config.for_readers), adrs)
    rows = [["ADR", say("Title"), spelling.status, spelling.date], ["---"] * 4]
    for adr in adrs:
        status = adr.status.word if adr.status and adr.state else ""
        rows.append([link(adr.path, path), literal(collection.title_of(adr) or ""), literal(status), adr.date or ""])
    width = 4 if any(adr.date for adr in adrs) else 3
    return "\n".join(f"| {' | '.join(row[:width])} |" for row in rows)


def add_entry(revision: Revision, path: str) -> None:
    """Adds a record to each index that should list it."""
    project = revision.project
    indexes = project.derive(AdrCollection).indexes.values()
    revision.edit(fix for index in indexes for record, fix in missing_rows(project, index) if record == path)


def _entries(revision: Revision, path: str, index_path: str) -> Iterator[IndexEntry]:
    collection = revision.project.derive(AdrCollection)
    entries = collection.indexes[index_path].entries if index_path in collection.indexes else ()
    return (entry for entry in entries if collection.resolve(entry.reference, index_path) == [path])


def update_status(revision: Revision, path: str) -> None:
    """Makes each index show the record's present status."""
    collection = revision.project.derive(AdrCollection)
    if (status := collection.adrs[path].status) is None:
        return
    for index in collection.indexes.values():
        entries = list(_entries(revision, path, index.path))
        stale = [entry for entry in entries if entry.status and entry.status.differs_from(status)]
        revision.edit(filter(None, (_status_fix(revision, index, entry, status) for entry in stale)))
        revision.edit(fix for entry in entries for fix in _blank_cell_fix(revision, index, entry, status))
        if misplaced := next((it for it in entries if it.group and it.group.differs_from(status)), None):
            _move_to_status_group(revision, index, misplaced, path, status)
    add_entry(revision, path)  # an index may have had no place for its old status


def _status_fix(revision: Revision, index: Index, entry: IndexEntry, status: Status) -> Fix | None:
    if entry.has_bare_status or entry.border or not (entry.status and entry.status.span):
        return status_fix(entry, status.word, index.path)
    # The cell's other words are about the old status, so that is kept too.
    spelling = lexicon_for(revision.project.config.for_readers).spelling(status.language)
    return Fix(index.path, entry.status.span, status.word + spelling.formerly.format(status=entry.status.word))


def _blank_cell_fix(revision: Revision, index: Index, entry: IndexEntry, status: Status) -> Iterator[Fix]:
    for role, (line, start, end) in entry.slots if entry.status is None and not entry.border else ():
        if role == "status" and not revision.document(index.path).lines[line - 1][start:end].strip():
            yield Fix(index.path, Span(line, start, end), f" {status.word} ")


def _move_to_status_group(revision: Revision, index: Index, entry: IndexEntry, path: str, status: Status) -> None:
    """Moves a record's entry among those under its status's heading, if the index has one."""
    peers = [it for it in index.entries if it.group and it.group.value == status.value and it.is_row == entry.is_row]
    if peers and is_markup(index.path) and not is_generated(index.path, revision.document(index.path).text):
        checked = revision.project.derive(checked_indexes).get(index.path)
        after = IndexOrder(checked).line_above(path, peers) if checked else peers[-1].line
        first = entry.first_line
        lines = revision.document(index.path).lines
        start, stop = min(first - 1, after), max(entry.line, after)
        moved = lines[first - 1 : entry.line]
        new = lines[entry.line : after] + moved if after > entry.line else moved + lines[after : first - 1]
        revision.write(index.path, replace_lines(revision.read(index.path), start + 1, stop, new))
