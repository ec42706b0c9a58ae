"""The records that git saw renamed."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from magi_lint.base.paths import is_markup
from magi_lint.core.project import Project
from magi_lint.kinds.adr.names import name_of
from magi_lint.repository.git import Git, GitError
from magi_lint.repository.history import History

#: Git takes half for a rename, and two records from one template may be that much alike.
_SURELY_RENAMED = "--find-renames=80%"


class Rename(NamedTuple):
    old: str
    #: The name that it has now, after any later renames.
    new: str
    is_committed: bool
    #: False where only a likeness of their texts speaks for it.
    is_sure: bool


def renames(project: Project) -> list[Rename]:
    """The newest first. A name that a file has again is left out."""
    git = project.tree.git
    if git is None or (history := History(git, project.memo)).tip is None:
        return []
    #: By the name that it had at the commit in hand, each file's name now.
    traced = {path: path for path in (*project.records, *project.found["plan"]) if is_markup(path)}
    found: list[Rename] = []

    def go_back(moves: Mapping[str, str], added: Iterable[str], sides: Sequence[str]) -> list[Rename]:
        is_committed = "HEAD" not in sides
        step = [
            Rename(old, traced[new], is_committed, _are_akin(old, new) or _are_alike(git, sides, old, new))
            for old, new in moves.items()
            if new in traced
        ]
        for path in (*moves.values(), *added):
            traced.pop(path, None)
        traced.update((rename.old, rename.new) for rename in step if rename.is_sure)
        return step

    # The index knows a rename however much the file was edited since.
    for sides in (["--cached", "HEAD"], ["HEAD"]):
        with suppress(GitError):  # a partial clone may lack the contents to compare
            moves = {it.old_path: it.path for it in git.offline.differences(*sides) if it.status == "R"}
            found += go_back(moves, (), sides)
    used_later: set[str] = set()
    for commit in history.commits:
        if not traced.keys().isdisjoint(commit.added):
            moves = history.moves(commit.id) if commit.removed else {}
            step = go_back(moves, commit.added, [f"{commit.id}^", commit.id])
            found += (rename for rename in step if rename.old not in used_later)
        used_later.update(commit.added, commit.removed)
    present = set(project.tree.files)
    return [it for it in dict.fromkeys(found) if not (it.old in present and project.tree.has(it.old))]


def _are_akin(old: str, new: str) -> bool:
    """Whether they differ in their id alone, or in their slug alone."""
    if posixpath.basename(old) == posixpath.basename(new):
        return True
    before, after = name_of(old), name_of(new)
    if before is None or after is None:
        return False
    if before.digits and (before.series, before.number) == (after.series, after.number):
        return True
    return bool(before.slug) and before.slug == after.slug


def _are_alike(git: Git, sides: Sequence[str], old: str, new: str) -> bool:
    asked = ("diff", "-z", "--name-only", "--no-ext-diff", "--diff-filter=R", _SURELY_RENAMED, *sides)
    with suppress(GitError):
        return bool(git.offline.fields(*asked, paths=[old, new]))
    return False
