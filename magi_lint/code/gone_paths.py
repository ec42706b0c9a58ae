"""The paths that accepted ADRs name, and that were there once."""

from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.paths import is_under, path_key
from magi_lint.code.files import FileIndex, readings_of, tail_of
from magi_lint.code.path_history import Departure, PathHistory
from magi_lint.code.record_index import RecordFolders
from magi_lint.core.project import Project
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.kinds.adr.ties import NamedPath


class Gone(NamedTuple):
    adr: Adr
    #: Each place where the ADR names it.
    namings: list[NamedPath]
    path: str
    #: The commit that removed it; empty while that is not committed.
    commit: str
    destination: str | None


def in_force(project: Project) -> list[Adr]:
    shelf = project.derive(Shelf)
    return [adr for adr in project.of(Adr) if adr.state == "accepted" and not shelf.is_retired(adr.path)]


def _absent(project: Project) -> list[tuple[Adr, list[NamedPath]]]:
    """What ADRs name and the tree lacks, if history has lost anything of that name."""
    found, past = [], project.derive(PathHistory)
    for adr in in_force(project):
        removed = {named.text.strip("/") for named in adr.ties.named if named.is_removed}
        by_text: dict[str, list[NamedPath]] = {}
        for named in adr.ties.named:
            if not named.is_retold:
                by_text.setdefault(named.text.rstrip("/"), []).append(named)
        for text, namings in by_text.items():
            # History has lost few names, and asking it is cheaper than trying each reading.
            was_lost = past.ending_in(text.rpartition("/")[2])
            if was_lost and not any(map(project.tree.exists, readings_of(text, adr.path))):
                # An ADR that orders a removal once may describe the file in other sentences too.
                if not any(is_under(text.lstrip("/"), other) or text.endswith("/" + other) for other in removed):
                    found.append((adr, namings))
    return found


def gone_paths(project: Project) -> list[Gone]:
    past = project.derive(PathHistory)
    absent = ((adr, namings, _departure(project, adr, namings[0].text)) for adr, namings in _absent(project))
    departed = [(adr, namings, left) for adr, namings, left in absent if left and _counts(project, adr, left)]
    past.expect(left for _, _, left in departed)
    found = [gone for adr, namings, left in departed for gone in _gone(project, adr, namings, left)]
    git = project.tree.git
    # A file that is now built, or kept on each machine, has left git and not the project.
    ignored = (
        git.offline.ignored({path for gone in found for path in (gone.path, gone.path + "/")})
        if git and found
        else set()
    )
    kept: dict[tuple[str, str], Gone] = {}
    for gone in found:
        first = kept.setdefault((gone.adr.path, gone.path), gone._replace(namings=[]))
        first.namings.extend(gone.namings)
    return [gone for gone in kept.values() if gone.destination or ignored.isdisjoint((gone.path, gone.path + "/"))]


def _counts(project: Project, adr: Adr, left: Departure) -> bool:
    """A record's path is a citation, and a link has a rule of its own."""
    if project.derive(RecordFolders).kind_of(left.path) or any(left.path == link.path for link in adr.links):
        return False
    return project.derive(PathHistory).left_after(left, adr.path)


def _gone(project: Project, adr: Adr, namings: list[NamedPath], left: Departure) -> Iterator[Gone]:
    past, tail = project.derive(PathHistory), tail_of(namings[0].text)
    fitting = project.derive(FileIndex).ending_in(tail) if tail else []
    # A path that still fits a file is gone only if it was given in full, and that very file has moved.
    if not fitting or (tail == left.path and "/" in left.path):
        destination = past.destination(left.path)
        if fitting in ([], [path_key(destination or "")]):
            yield Gone(adr, namings, left.path, past.commits[left.age].id, destination)


def _departure(project: Project, adr: Adr, text: str) -> Departure | None:
    past = project.derive(PathHistory)
    if exact := next(filter(None, map(past.departure, readings_of(text, adr.path))), None):
        return exact
    tail = tail_of(text)
    return next((it for it in past.ending_in(tail) if not project.tree.exists(it.path)), None) if tail else None
