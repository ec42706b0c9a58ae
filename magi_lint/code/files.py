"""A tree's files: their text, and which of them a path or a glob in a record stands for."""

import codecs
import posixpath
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache

from magi_lint.base import limits
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import is_under, leaves_root, path_key
from magi_lint.core.project import Project
from magi_lint.kinds.adr.model import Adr, Glob
from magi_lint.repository.searching import Tracked
from magi_lint.repository.tree import Tree

#: As far as git looks for a NUL.
_BINARY_PROBE = 8000
UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def text_of(data: bytes, encoding: str = "") -> str | None:
    """The decoded text; None for a binary file. `encoding` is given if it is already known."""
    try:
        return data.decode(encoding, "replace") if encoding else decode(data).text
    except Unreadable:
        # Source files hold terminal escapes and bytes of mixed encodings, and their ids are ASCII all the same.
        return None if b"\0" in data else data.decode("utf-8", "replace")


def read_files(tree: Tree, paths: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """Each path with its content. A file that is too large or cannot be read is left out."""
    for path, content in zip(paths, tree.read_all(paths, limits.RECORD_BYTES), strict=True):
        if isinstance(content, bytes):
            yield path, content


def content_of(tree: Tree, path: str) -> bytes:
    """A file's content; empty if it is too large or cannot be read."""
    return dict(read_files(tree, [path])).get(path, b"")


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:_BINARY_PROBE] and not data.startswith(UTF_16_MARKS)


def tracked_files(project: Project) -> Tracked | None:
    """The files that git tracks, with their blob ids; None without git."""
    return Tracked(project.tree, project.tree.git) if project.tree.git else None


def ancestors(path: str) -> Iterator[str]:
    """The folders above a path, the nearest first and the root, as an empty name, last."""
    while path:
        yield (path := path.rpartition("/")[0])


def possible_paths(text: str, record: str) -> list[str]:
    """The paths that `text` in a record may mean: from the root, or from the record's folder or one above it."""
    folders = list(ancestors(record))
    folders = folders[:1] if text.startswith("../") else [""] if text.startswith("/") else ["", *folders[:-1]]
    joined = (posixpath.normpath(posixpath.join(folder, text.strip("/"))) for folder in folders)
    return [path for path in joined if not leaves_root(path) and path != "."]


def tail_of(text: str) -> str | None:
    """The path as the end of a longer one, in case it is written from a package's folder. None if it is anchored."""
    return None if text.startswith(("../", "/")) else text.removeprefix("./").rstrip("/")


def covers(glob: Glob, path: str, *, loosely: bool = False) -> bool:
    """Whether the glob matches the path, or a folder above it. `loosely` lets `src/*` match subfolders too."""
    path, head = path_key(path), path_key(glob.head)
    if not glob.regex:
        return glob.regex is not None and is_under(path, head or ".")
    if not path.startswith(head):
        return False
    # `src/*` is the files in that folder, though people also write it for the folders in it.
    if _compiled(glob.regex).match(path):
        return True
    return (loosely or not glob.text.endswith("/*")) and _covers_folder(glob.regex, path.rpartition("/")[0])


def may_cover(adr: Adr, glob: Glob, path: str) -> bool:
    """Whether the glob covers the path from any folder above the ADR. A deleted file cannot show which is the base."""
    bases = (f"{folder}/".lstrip("/") for folder in ancestors(adr.path))
    return any(path.startswith(base) and covers(glob, path[len(base) :]) for base in bases)


@cache
def _compiled(regex: str) -> re.Pattern[str]:
    return re.compile(regex)


@lru_cache(maxsize=1 << 12)
def _covers_folder(regex: str, folder: str) -> bool:
    return any(it and _compiled(regex).match(it) for it in (folder, *ancestors(folder)))


class FileIndex:
    """Finds the files of a tree by the start or the end of their path, or by a glob."""

    def __init__(self, project: Project) -> None:
        self._tree = project.tree
        self._is_inherited = project.is_inherited
        self._bases: dict[str, str] = {}

    @cached_property
    def _listed(self) -> list[str]:
        files = self._tree.files
        return files if "".join(files).isascii() else sorted(map(path_key, files))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in (*self._listed, *map(path_key, self._tree.folders)):
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    def starting_with(self, head: str) -> Iterator[str]:
        """The files whose path starts with `head`, in order."""
        head = path_key(head)
        place = bisect_left(self._listed, head)
        while place < len(self._listed) and self._listed[place].startswith(head):
            yield self._listed[place]
            place += 1

    def ending_in(self, tail: str) -> list[str]:
        """The files and folders whose path ends with these whole names."""
        tail = path_key(f"/{tail}")
        same_name = self._by_name.get(tail.rpartition("/")[2], ())
        return [path for path in same_name if f"/{path}".endswith(tail) and self._tree.exists(path)]

    def named_by(self, text: str, record: str) -> str | None:
        """The one file or folder that a path in a record fits; None if it fits none, or several."""
        if exact := next(filter(self._tree.exists, possible_paths(text, record)), None):
            return path_key(exact)
        fitting = self.ending_in(tail) if (tail := tail_of(text)) else []
        return fitting[0] if len(fitting) == 1 else None

    def matching(self, glob: Glob, base: str) -> Iterator[str]:
        """The files that a glob matches when it is read from the folder `base`."""
        found = (path for path in self.starting_with(base + glob.head) if covers(glob, path[len(base) :], loosely=True))
        return filter(self._tree.exists, found)

    def base_of(self, adr: Adr) -> str:
        """The folder that an ADR's scope is relative to, with a final `/`; empty for the root."""
        if adr.path not in self._bases:
            scope = adr.ties.scope
            is_rooted = self._is_inherited(adr.path) or any(it.text.startswith("/") for it in scope if not it.negated)
            above = [] if is_rooted else [f"{it}/" for it in ancestors(adr.folder) if it]
            self._bases[adr.path] = self.base_among(above, scope)
        return self._bases[adr.path]

    def base_among(self, folders: Sequence[str], scope: Sequence[Glob]) -> str:
        """The root if the globs match a file from there, else the first of the folders from which they do."""
        if not folders:
            return ""
        globs = [glob for glob in scope if not glob.negated]
        return next((base for base in ("", *folders) if any(any(self.matching(glob, base)) for glob in globs)), "")

    def is_outside_tree(self, head: str) -> bool:
        """Whether a path leads into a submodule or out of the root, where the files are not known."""
        return leaves_root(head) or any(is_under(head, top) for top in self._tree.submodules)

    def scope_over(self, adr: Adr, path: str) -> Glob | None:
        """The glob by which an ADR's scope covers a file."""
        if not adr.ties.scope or not path.startswith(base := self.base_of(adr)):
            return None
        found = [glob for glob in adr.ties.scope if covers(glob, path[len(base) :])]
        return found[0] if found and not any(glob.negated for glob in found) else None
