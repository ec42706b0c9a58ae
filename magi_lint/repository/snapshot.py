"""What a commit holds, or what the index would commit."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.paths import is_under, leaves_root
from magi_lint.repository.git import LINK, SUBMODULE, Entry, Git
from magi_lint.repository.tree import Content, Tree

_MOST_LINKS = 40


class Snapshot(Tree):
    is_snapshot = True
    git: Git

    def __init__(self, root: str, git: Git, entries: dict[str, Entry]) -> None:
        super().__init__(root, git)
        self.entries = entries
        self._mounts: dict[str, Tree] = {}

    def mount(self, folder: str, other: Tree) -> None:
        self._mounts[folder] = other

    def _mounted(self, path: str) -> tuple[Tree, str] | None:
        """The mounted tree that holds the path, and the path within it."""
        holders = ((tree, folder) for folder, tree in self._mounts.items() if is_under(path, folder))
        return next(((tree, path[len(folder) + 1 :] or ".") for tree, folder in holders), None)

    @cached_property
    def files(self) -> list[str]:
        return sorted(self.entries)

    @cached_property
    def _links(self) -> dict[str, str]:
        paths = [path for path, entry in self.entries.items() if entry.mode == LINK]
        targets = list(self.git.blobs([self.entries[path].blob for path in paths], 4096)) if paths else []
        return {path: (target or b"").decode(errors="replace") for path, target in zip(paths, targets, strict=True)}

    def _resolve(self, path: str) -> str:
        """Follow symbolic links as a checkout would."""
        if path in self.entries and self.entries[path].mode != LINK:
            return path
        for _ in range(_MOST_LINKS):
            link = next((link for link in self._links if is_under(path, link)), None)
            if link is None:
                break
            path = posixpath.normpath(posixpath.join(posixpath.dirname(link), self._links[link]) + path[len(link) :])
        return path

    def under(self, folder: str) -> list[str]:
        if mounted := self._mounted(folder):
            return [
                posixpath.join(folder, posixpath.relpath(path, mounted[1])) for path in mounted[0].under(mounted[1])
            ]
        real = self._resolve(folder)
        if leaves_root(real) or real in self.entries:
            return [folder + "/"]
        # The paths under `a` sort from `a/` to just before `a0`.
        start, end = bisect_left(self.files, real + "/"), bisect_left(self.files, real + "0")
        found = list(self.files) if real == "." else self.files[start:end]
        return found if real == folder else [folder + path[len(real) :] for path in found]

    def has(self, path: str) -> bool:
        if path in self.entries or path in self.folders or path == ".":
            return True
        if mounted := self._mounted(path):
            return mounted[0].has(mounted[1])
        real = self._resolve(path)
        return real in self.entries or real in self.folders or any(is_under(real, top) for top in self.submodules)

    @cached_property
    def submodules(self) -> list[str]:
        return [path for path, entry in self.entries.items() if entry.mode == SUBMODULE]

    def blob_of(self, path: str) -> str | None:
        entry = self.entries.get(path)
        return entry.blob if entry and entry.mode.startswith("100") and not entry.unmerged else None

    def _entry(self, path: str) -> Entry | Unreadable:
        real = self._resolve(path.rstrip("/"))
        entry = self.entries.get(real)
        if leaves_root(real):
            return Unreadable(say("it is a symbolic link that leads out of the root"))
        if real in self.folders or (entry and entry.mode == SUBMODULE):
            return Unreadable(say("it is a folder, pipe or device, and no regular file"))
        if entry is None or entry.mode == LINK:
            return Unreadable(say("it is a symbolic link that is broken or loops"))
        return Unreadable(say("it has an unresolved merge conflict")) if entry.unmerged else entry

    def read_all(self, paths: Sequence[str], limit: int) -> Iterator[Content]:
        entries = [self._entry(path) for path in paths]
        blobs = self.git.blobs([entry.blob for entry in entries if isinstance(entry, Entry)], limit)
        for path, entry in zip(paths, entries, strict=True):
            if isinstance(entry, Unreadable) and (mounted := self._mounted(path)):
                yield next(mounted[0].read_all([mounted[1]], limit))
                continue
            try:
                if isinstance(entry, Unreadable):
                    raise entry
                if (data := next(blobs)) is None:
                    raise Unreadable(say("git does not have its content"))
                limits.enforce(len(data), limit, say("bytes"))
                yield data
            except Unreadable as problem:
                yield problem
