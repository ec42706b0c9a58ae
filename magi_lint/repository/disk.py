"""The working tree, also where a sparse checkout holds only part of it."""

import errno
import os
import posixpath
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.paths import VENDORED, leaves_root, path_key
from magi_lint.repository.git import Git, GitError
from magi_lint.repository.root import as_on_disk
from magi_lint.repository.snapshot import Snapshot
from magi_lint.repository.tree import Content, Tree


def stays_inside(root: str, path: str) -> bool:
    real = os.path.realpath(os.path.join(root, path))
    return real == root or real.startswith(os.path.join(root, ""))


class DiskTree(Tree):
    #: Why git was not consulted, though the root lies in a repository.
    git_error = ""

    def __init__(self, root: str, git: Git | None) -> None:
        super().__init__(root, git)
        self._listings: dict[str, set[str]] = {}

    @cached_property
    def files(self) -> list[str]:
        try:
            listed = self.git.visible_files() if self.git else []
            if self.git and not listed and self.git.prefix and self.git.ignored([""]):
                self.git = None  # a folder that an outer repository ignores is a plain folder
        except GitError as error:
            self.git, self.git_error = None, str(error)
        if self.git is None:
            return sorted(self._walk(".", follow_links=False))
        return sorted({path for path in listed if not path.endswith("/")})

    def under(self, folder: str) -> list[str]:
        if not stays_inside(self.root, folder) or not os.path.isdir(os.path.join(self.root, folder)):
            return [folder + "/"] if os.path.islink(os.path.join(self.root, folder)) or self.has(folder) else []
        return sorted(map(self._as_tracked, self._walk(folder, follow_links=True)))

    def _as_tracked(self, path: str) -> str:
        """Where case is ignored, git keeps a file's name when only its case changes on disk."""
        if self.git is None or path in self.git.index or not self._ignores_case(path):
            return path
        return self._tracked_by_lower_case.get(path.lower(), path)

    def _ignores_case(self, path: str) -> bool:
        """Whether the system finds this existing path in another case too, as Windows and macOS do."""
        return os.path.lexists(os.path.join(self.root, path.swapcase()))

    @cached_property
    def _tracked_by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in self.git.index} if self.git else {}

    def _walk(self, top: str, *, follow_links: bool) -> Iterator[str]:
        pending, visited = [top], set()
        for folder in pending:
            real = os.path.realpath(os.path.join(self.root, folder))
            if real in visited:
                continue
            visited.add(real)
            try:
                entries = sorted(os.scandir(real), key=lambda entry: (entry.is_symlink(), entry.name))
            except OSError:
                yield folder + "/"
                continue
            for entry in entries:
                path = entry.name if folder == "." else f"{folder}/{entry.name}"
                if not (os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()):
                    yield path
                elif entry.is_symlink() and not stays_inside(self.root, path):
                    yield path + "/"
                elif entry.name not in VENDORED and (follow_links or not entry.is_symlink()):
                    pending.append(path)

    def has(self, path: str) -> bool:
        # Windows takes a backslash for a separator, and git does not.
        if os.name == "nt" and "\\" in path:
            return False
        if leaves_root(path) or not os.path.lexists(os.path.join(self.root, path)):
            return False
        if not self._ignores_case(path) or (self.git and (path in self.git.index or path in self.folders)):
            return True
        key = path_key(path)
        return key in self._keys_in(posixpath.dirname(path)) or key == path_key(as_on_disk(self.root, path))

    def _keys_in(self, folder: str) -> set[str]:
        """What a folder held when it was first asked about. To list it for each of its files would be quadratic."""
        if folder not in self._listings:
            self._listings[folder], spelt = set(), as_on_disk(self.root, folder)
            with suppress(OSError):
                names = os.listdir(os.path.join(self.root, folder))
                self._listings[folder] = {path_key(posixpath.join(spelt, name)) for name in names}
        return self._listings[folder]

    def content_id(self, path: str) -> str | None:
        entry = self.git.index.get(path) if self.git else None
        return entry.blob if self.git and entry and entry.is_plain and path not in self.git.modified else None

    def read_all(self, paths: Sequence[str], limit: int) -> Iterator[Content]:
        folders = {folder: stays_inside(self.root, folder) for folder in set(map(os.path.dirname, paths))}
        for path in paths:
            try:
                yield self._read(path.rstrip("/"), folders[os.path.dirname(path)], limit)
            except Unreadable as problem:
                yield problem

    def _read(self, path: str, folder_is_inside: bool, limit: int) -> bytes:
        full = os.path.join(self.root, path)
        is_link = False
        try:
            status = os.lstat(full)
            is_link = stat.S_ISLNK(status.st_mode)
            if not folder_is_inside or (is_link and not stays_inside(self.root, path)):
                raise Unreadable(say("it is a symbolic link that leads out of the root"))
            status = os.stat(full) if is_link else status
            if stat.S_ISDIR(status.st_mode):
                os.listdir(full)
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable(say("it is a folder, pipe or device, and no regular file"))
            limits.enforce(status.st_size, limit, say("bytes"))
            with open(full, "rb", buffering=0) as file:
                return file.read()
        except OSError as error:
            if is_link and error.errno in (errno.ENOENT, errno.ELOOP):
                raise Unreadable(say("it is a symbolic link that is broken or loops")) from None
            raise Unreadable(error.strerror or str(error)) from None


class _SparseCheckout(DiskTree):
    """A file that the checkout leaves out is not deleted, so it is read from the index."""

    def __init__(self, left_out: Snapshot) -> None:
        super().__init__(left_out.root, left_out.git)
        self._left_out = left_out

    def under(self, folder: str) -> list[str]:
        on_disk = super().under(folder) if super().has(folder) else []
        return sorted({*on_disk, *self._left_out.under(folder)})

    def has(self, path: str) -> bool:
        return super().has(path) or self._left_out.has(path)

    def read_all(self, paths: Sequence[str], limit: int) -> Iterator[Content]:
        stored = self._left_out.read_all([path for path in paths if path in self._left_out.entries], limit)
        for path, content in zip(paths, super().read_all(paths, limit), strict=True):
            yield next(stored) if path in self._left_out.entries else content


def working_tree(root: str) -> DiskTree:
    disk = DiskTree(root, Git.around(root))
    # Listing is what finds out whether git can be used.
    if not disk.files or disk.git is None:
        return disk
    left_out = {path: entry for path, entry in disk.git.index.items() if entry.skipped and not disk.has(path)}
    return _SparseCheckout(Snapshot(root, disk.git, left_out)) if left_out else disk


class CheckedOutIndex(Snapshot):
    """The index's files with the disk's content.

    pre-commit sets unstaged edits aside for a commit, so there the two are one. Under `--all-files` it
    does not, and the user means the files as they are now.
    """

    def blob_of(self, path: str) -> None:
        return None

    def content_id(self, path: str) -> str | None:
        return DiskTree(self.root, self.git).content_id(path)

    def read_all(self, paths: Sequence[str], limit: int) -> Iterator[Content]:
        disk = DiskTree(self.root, self.git)
        for path, content in zip(paths, disk.read_all(paths, limit), strict=True):
            yield content if disk.has(path) else next(super().read_all([path], limit))
