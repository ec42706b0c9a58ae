"""The files under a root, as a run sees them."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import path_key
from magi_lint.repository.git import SUBMODULE, Git, blob_id

Content = bytes | Unreadable
_LONGEST_PATH = 1000


class Version(NamedTuple):
    """A file's blob id, and a function that reads its content."""

    id: str
    read: Callable[[], bytes]

    @classmethod
    def of(cls, data: bytes) -> "Version":
        return cls(blob_id(data), lambda: data)


class Tree(ABC):
    #: Whether this is what a commit holds or will hold, and not merely what lies on disk.
    is_snapshot = False
    #: Contents that are in memory only, as in an editor.
    unsaved: Mapping[str, bytes] = MappingProxyType({})

    def __init__(self, root: str, git: Git | None) -> None:
        self.root = root
        self.git = git

    @property
    @abstractmethod
    def files(self) -> list[str]:
        """Every file that git does not ignore, sorted."""

    @abstractmethod
    def under(self, folder: str) -> list[str]:
        """Every file under a folder, ignored ones too, sorted. A folder that cannot be listed is given with a `/`."""

    @abstractmethod
    def has(self, path: str) -> bool:
        """Whether there is a file, folder or link of exactly this name."""

    @abstractmethod
    def read_all(self, paths: Sequence[str], limit: int) -> Iterator[Content]:
        """The content of each path, in order."""

    def mount(self, folder: str, other: "Tree") -> None:  # noqa: B027  (the disk shows such a folder already)
        """Makes another tree's files readable under a folder that git does not track here. `files` omits them."""

    def blob_of(self, path: str) -> str | None:
        """The id of the blob that `read_all` would give, byte for byte. None where the disk is read."""
        return None

    def content_id(self, path: str) -> str | None:
        """The id of the blob that git would store for the file, where that is known without reading the file."""
        return self.blob_of(path)

    def read(self, path: str, limit: int) -> bytes:
        (content,) = self.read_all([path], limit)
        if isinstance(content, Unreadable):
            raise content
        return content

    def version(self, path: str, limit: int) -> Version:
        """For a cache key. The file is read at once only where git has no id for it."""
        blob = self.blob_of(path)
        return Version(blob, lambda: self.read(path, limit)) if blob else Version.of(self.read(path, limit))

    @cached_property
    def submodules(self) -> list[str]:
        return [path for path, entry in self.git.index.items() if entry.mode == SUBMODULE] if self.git else []

    @cached_property
    def folders(self) -> set[str]:
        found: set[str] = set()
        for path in self.files:
            while (path := path.rpartition("/")[0]) and path not in found:
                found.add(path)
        return found

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {path_key(path): path for path in (*self.files, *self.folders) if not path.isascii()}

    def exists(self, path: str) -> bool:
        """Like `has`, in either Unicode form."""
        path = posixpath.normpath(path)
        if "\0" in path or len(path) > _LONGEST_PATH:
            return False
        return self.has(path) or (not path.isascii() and path_key(path) in self._by_key)
