"""The paths that accepted ADRs name, and that were there once."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from magi_lint.base.paths import is_under, path_key
from magi_lint.code.files import FileIndex, ancestors, possible_paths, tail_of
from magi_lint.code.references.citations import Resolver
from magi_lint.code.references.mentions import scan
from magi_lint.code.references.path_history import PathHistory, Removal
from magi_lint.code.references.record_index import RecordFolders
from magi_lint.core.project import Project
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import Adr, NamedPath


class GonePath(NamedTuple):
    adr: Adr
    #: Each place where the ADR names it.
    occurrences: list[NamedPath]
    path: str
    #: The commit that removed it; empty while that is not committed.
    commit: str
    destination: str | None
    is_plain_rename: bool
    #: The name was used again for something else, and these lines may mean either.
    is_ambiguous: bool = False
    #: This ADR or another records the removal.
    is_recorded: bool = False


def accepted_adrs(project: Project) -> list[Adr]:
    """The project's own ADRs that are accepted, and that no other has superseded."""
    collection = project.derive(AdrCollection)
    own = (adr for adr in project.of(Adr) if not project.is_inherited(adr.path))
    return [adr for adr in own if adr.state == "accepted" and not collection.is_retired(adr.path)]


def gone_paths(project: Project) -> list[GonePath]:
    """The paths that accepted ADRs name, and that were removed after the ADR was written."""
    history = project.derive(PathHistory)
    removed = [
        (adr, *dated)
        for adr in accepted_adrs(project)
        for occurrences in _absent_paths(project, adr)
        if (last := _removal_of(project, adr, occurrences[0].text)) and not _has_own_rule(project, adr, last)
        for dated in _by_removal(history, adr, occurrences, last)
    ]
    history.prefetch_moves(removal for _, _, removal, _ in removed)
    # An ADR may spell one path in several ways.
    found: dict[tuple[str, str, str], GonePath] = {}
    for adr, occurrences, removal, is_ambiguous in removed:
        if (gone := _gone_path(project, adr, occurrences[0].text, removal)) and not _commit_refers_to_adr(
            project, gone
        ):
            gone = gone._replace(is_ambiguous=is_ambiguous, is_recorded=_is_recorded(project, removal))
            found.setdefault((adr.path, gone.path, gone.commit), gone).occurrences.extend(occurrences)
    # A file that is now built, or kept on each machine, is ignored by git but not gone.
    forms, git = {form for _, path, _ in found for form in (path, f"{path}/")}, project.tree.git
    ignored = git.offline.ignored(forms) if git and forms else set()
    return [gone for gone in found.values() if gone.destination or ignored.isdisjoint((gone.path, f"{gone.path}/"))]


def _by_removal(
    history: PathHistory, adr: Adr, occurrences: list[NamedPath], last: Removal
) -> Iterator[tuple[list[NamedPath], Removal, bool]]:
    """Groups a path's occurrences by the removal that each one means, and says whether that is ambiguous.

    Where a name was used again, a line that is older than the first removal means the first file. A younger one is
    most likely about the later file, but may be an old line that was reworded.
    """
    if (first := history.removal_since(last, adr.path)) == last:
        yield occurrences, last, False
    elif first:
        older = history.lines_older_than(first, adr.path)
        for removal, is_newer in ((first, False), (last, True)):
            if own := [it for it in occurrences if (it.span.line not in older) == is_newer]:
                yield own, removal, is_newer


def _absent_paths(project: Project, adr: Adr) -> Iterator[list[NamedPath]]:
    """For each path that the ADR names and the tree lacks, the places that name it."""
    history = project.derive(PathHistory)
    # An ADR that orders a removal once may describe the file in other sentences too.
    to_be_removed = {named.text.strip("/") for named in adr.ties.named if named.is_removed}
    by_text: dict[str, list[NamedPath]] = {}
    for named in adr.ties.named:
        if not named.is_historical:
            by_text.setdefault(named.text.rstrip("/"), []).append(named)
    for text, occurrences in by_text.items():
        # Few names were ever removed, so asking history first is cheaper than trying each possible path.
        if history.ending_in(text.rpartition("/")[2]):
            exists = any(_exists(project, path) for path in possible_paths(text, adr.path))
            if not (exists or any(is_under(text.lstrip("/"), it) or text.endswith(f"/{it}") for it in to_be_removed)):
                yield occurrences


def _exists(project: Project, path: str) -> bool:
    """Whether a path exists. A moved folder that is left empty, or with ignored files like `__pycache__`, does not."""
    if not project.tree.exists(path):
        return False
    files, history = project.derive(FileIndex), project.derive(PathHistory)
    was_a_folder = history.last_removal(path) is not None and path not in history.removals
    if not was_a_folder or files.is_outside_tree(path):
        return True
    return any(is_under(it, path_key(path)) and project.tree.exists(it) for it in files.starting_with(path))


def _removal_of(project: Project, adr: Adr, text: str) -> Removal | None:
    """The last removal of a path that an ADR names: as it is written, or else as the end of a longer path."""
    history = project.derive(PathHistory)
    if exact := next(filter(None, map(history.last_removal, possible_paths(text, adr.path))), None):
        return exact
    fitting = history.ending_in(tail) if (tail := tail_of(text)) else []
    # One word, such as `shared/`, would fit a folder of that name anywhere.
    distinct = (it for it in fitting if "/" in str(tail) or it.path in history.removals)
    return next((it for it in distinct if not _exists(project, it.path)), None)


def _has_own_rule(project: Project, adr: Adr, removal: Removal) -> bool:
    """Whether another rule reports the path: as a citation of a record, or as a broken link."""
    is_record = project.derive(RecordFolders).kind_of(removal.path)
    return bool(is_record) or any(removal.path == link.path for link in adr.links)


def _commit_refers_to_adr(project: Project, gone: GonePath) -> bool:
    """Whether the commit that removed the path also edits the ADR, or cites it in its message."""
    history, resolver = project.history, project.derive(Resolver)
    if gone.destination or not (history and gone.commit):
        return False
    message, edited = history.describe(gone.commit)
    cited = resolver.candidates(gone.adr.path, scan(message, resolver.settings).mentions)
    return gone.adr.path in edited or any(gone.adr.path in it.records and not it.is_doubtful for it in cited)


def _mentioned_removals(project: Project) -> dict[str, list[tuple[Adr, NamedPath]]]:
    """The paths whose removal an ADR orders or describes, by their base name."""
    found: dict[str, list[tuple[Adr, NamedPath]]] = {}
    for adr in (adr for adr in project.of(Adr) if adr.has_taken_effect and not project.is_inherited(adr.path)):
        for named in (named for named in adr.ties.named if named.is_historical):
            found.setdefault(named.text.rstrip("/").rpartition("/")[2], []).append((adr, named))
    return found


def _is_recorded(project: Project, removal: Removal) -> bool:
    """Whether an ADR records a committed removal, by naming the path or a folder that was removed with it."""
    gone = takewhile(lambda path: path and not _exists(project, path), (removal.path, *ancestors(removal.path)))
    return removal.age > 0 and any(
        _records_removal(project, adr, named, removal._replace(path=path))
        for path in gone
        for adr, named in project.derive(_mentioned_removals).get(path.rpartition("/")[2], ())
    )


def _records_removal(project: Project, adr: Adr, named: NamedPath, removal: Removal) -> bool:
    """Whether the ADR ordered this removal, or was written or amended afterwards to describe it."""
    history, last = project.derive(PathHistory), _removal_of(project, adr, named.text.rstrip("/"))
    if last is None or last.path != removal.path:
        return False
    first = history.removal_since(last, adr.path)
    if first is None or (named.is_removed and first.age <= removal.age):
        return True
    older = history.lines_older_than(removal, adr.path)
    return bool(older) and named.span.line not in older


def _gone_path(project: Project, adr: Adr, text: str, removal: Removal) -> GonePath | None:
    """None if `text` still matches some file, unless it is a full path and that file is the one that moved."""
    history, tail = project.derive(PathHistory), tail_of(text)
    fitting = project.derive(FileIndex).ending_in(tail) if tail else []
    if fitting and not (tail == removal.path and "/" in removal.path):
        return None
    destination = history.destination(removal.path, removal)
    if fitting not in ([], [path_key(destination or "")]):
        return None
    is_plain = bool(destination) and history.is_plain_rename(removal)
    return GonePath(adr, [], removal.path, history.commits[removal.age].id, destination, is_plain)
