"""What is new in the change under check."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from magi_lint.base import limits
from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.core.project import Project
from magi_lint.kinds.across.citations import Citation
from magi_lint.kinds.across.past import Past
from magi_lint.kinds.across.search import text_of
from magi_lint.kinds.adr.shelf import Shelf


def on_added_lines(project: Project, citations: Sequence[Citation]) -> list[Citation]:
    """A line that is only moved or indented anew, or that a merge brings in, is not added."""
    change, git = project.change, project.tree.git
    if change is None or git is None or not citations:
        return []
    old_paths = {new: old for old, new in change.renamed.items()}
    new_files = set(change.added)
    paths = sorted({citation.path for citation in citations} & change.authored)
    added: dict[str, set[int]] = {}
    for path, content in zip(paths, project.tree.read_all(paths, limits.RECORD_BYTES), strict=True):
        names = [f"{change.start}:{git.prefix}{old_paths.get(path, path)}"] * (path not in new_files)
        names += [f"{change.merged}:{git.prefix}{path}"] * bool(change.merged)
        parents = [data for name in names for data in git.offline.blobs([name], limits.RECORD_BYTES)]
        if path not in new_files and parents[0] is None:
            project.derive(Past).note_hole()  # without the file as it was, nobody can tell which lines are new
        elif not isinstance(content, Unreadable):
            added[path] = _new_lines(content, parents)
    return [citation for citation in citations if citation.span.line in added.get(citation.path, ())]


def _lines(data: bytes | None) -> list[str]:
    return [line.strip() for line in split_lines(text_of(data or b"") or "")]


def _new_lines(content: bytes, parents: Sequence[bytes | None]) -> set[int]:
    before: Counter[str] = Counter()
    for parent in parents:
        before |= Counter(_lines(parent))
    new = set()
    for number, line in enumerate(_lines(content), 1):
        before[line] -= 1
        if before[line] < 0:
            new.add(number)
    return new


def all_successors(shelf: Shelf, record: str) -> list[str]:
    found = shelf.successors(record)
    for path in found:
        found += [later for later in shelf.successors(path) if later not in found]
    return found


def newly_retired(project: Project) -> list[str]:
    """The ADRs that held before the change, and that it retires by their own word or a successor's."""
    shelf, change = project.derive(Shelf), project.change
    if change is None or not (edited := change.authored.intersection(shelf.adrs)):
        return []
    suspects = [
        path
        for path in shelf.adrs
        if shelf.is_retired(path)
        and path not in change.added
        and not edited.isdisjoint([path, *shelf.successors(path)])
    ]
    if not suspects:
        return []
    old_paths = {new: old for old, new in change.renamed.items()}
    touched = change.paths.intersection(shelf.adrs)
    earlier = project.earlier("adr", [old_paths.get(path, path) for path in touched if path not in change.added])
    records = {path: record for path, record in project.records.items() if path not in touched}
    for old_path, reading in earlier.items():
        if reading.record:
            path = change.renamed.get(old_path, old_path)
            records[path] = reading.record._replace(path=path)
    before = Shelf(replace(project, records=records))
    return [path for path in suspects if not before.is_retired(path)]
