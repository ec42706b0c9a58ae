"""Find the records that git saw renamed, in the work tree, the index and history."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from magi_lint.base.paths import is_markup
from magi_lint.core.project import Project
from magi_lint.kinds.adr.names import name_of
from magi_lint.repository.git import Git, GitError
from magi_lint.repository.history import Commit, History
from magi_lint.repository.provenance import parents


class Rename(NamedTuple):
    old: str
    #: The name that it has now, after any later renames.
    new: str
    is_committed: bool
    #: False if the names have nothing in common and the contents are not very similar.
    is_sure: bool


def find_renames(project: Project) -> list[Rename]:
    """The newest first. A name that a file has again is left out."""
    git, history = project.tree.git, project.history
    if git is None or history is None or history.tip is None:
        return []
    trace = _NameTracer(git.offline, history, (*project.records, *project.found["plan"]))
    for start in filter(None, (history.tip, git.merging())):
        # The index knows a rename however much the file was edited since.
        trace.compare("--cached", start, is_committed=False)
        trace.compare(start, is_committed=False)
    # The history lists no merges, so a tracked file that no commit of it added got its name in one.
    added = {path for commit in history.commits for path in commit.added}
    for path in [path for path in trace.names if path not in added and history.commits and path in git.index]:
        merge, _ = history.named_in_merge(path)
        for parent in parents(git, merge) if merge else ():
            trace.compare(parent, merge, is_committed=True)
    for commit in history.commits:
        if commit.removed and not trace.names.keys().isdisjoint(commit.added):
            trace.go_back(history.moves(commit.id), [f"{commit.id}^", commit.id], is_committed=True)
        trace.note_commit(commit)
    present = set(project.tree.files)
    return [it for it in dict.fromkeys(trace.found) if not (it.old in present and project.tree.has(it.old))]


class _NameTracer:
    """Follows some files back through history."""

    def __init__(self, git: Git, history: History, paths: Iterable[str]) -> None:
        self._git, self._history = git, history
        #: From each file's name at the commit being looked at, to its name now.
        self.names = {path: path for path in paths if is_markup(path)}
        self.found: list[Rename] = []
        self._used_later: set[str] = set()

    def compare(self, *sides: str, is_committed: bool) -> None:
        with suppress(GitError):  # a partial clone may lack the contents
            moves = {it.old_path: it.path for it in self._git.differences(*sides) if it.status == "R"}
            self.go_back(moves, sides, is_committed=is_committed)

    def go_back(self, moves: Mapping[str, str], sides: Sequence[str], *, is_committed: bool) -> None:
        """Steps back over one set of renames. `sides` are the arguments of the `git diff` that shows them."""
        step = [
            Rename(
                old,
                self.names.pop(new),
                is_committed,
                _share_a_name(old, new) or self._history.are_alike(old, new, sides),
            )
            for old, new in moves.items()
            if new in self.names
        ]
        self.names.update((rename.old, rename.new) for rename in step if rename.is_sure)
        self.found += (rename for rename in step if rename.old not in self._used_later)

    def note_commit(self, commit: Commit) -> None:
        """Stops tracing the files that a commit added, and notes the names that it used."""
        for path in commit.added:
            self.names.pop(path, None)
        self._used_later.update(commit.added, commit.removed)


def _share_a_name(old: str, new: str) -> bool:
    """Whether they share their file name, their id or their slug."""
    if posixpath.basename(old) == posixpath.basename(new):
        return True
    before, after = name_of(old), name_of(new)
    if before is None or after is None:
        return False
    if before.digits and (before.series, before.number) == (after.series, after.number):
        return True
    return bool(before.slug) and before.slug == after.slug
