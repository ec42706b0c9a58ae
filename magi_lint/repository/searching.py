"""Which files need reading to search a tree. Nothing here makes git fetch."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from magi_lint.base.errors import Unreadable
from magi_lint.repository.disk import CheckedOutIndex
from magi_lint.repository.git import LINK, SUBMODULE, Entry, Git, split_fields
from magi_lint.repository.snapshot import Snapshot
from magi_lint.repository.tree import Tree

#: With more files to leave out than a command line surely holds, git searches them too.
_MOST_EXCLUDED = 100


class Tracked:
    """A tree's tracked files, less links and submodules."""

    def __init__(self, tree: Tree, git: Git) -> None:
        self._tree = tree
        self._git = git
        self._follows_disk = isinstance(tree, CheckedOutIndex) or not isinstance(tree, Snapshot)
        self._entries: Mapping[str, Entry] = tree.entries if isinstance(tree, Snapshot) else git.index
        edited = {*tree.unsaved, *(git.modified if self._follows_disk else ())}
        #: The blob of each file. One that was edited since it was staged has none yet.
        self.blobs = {path: entry.blob for path, entry in self._entries.items() if entry.mode not in (LINK, SUBMODULE)}
        for path in edited.intersection(self.blobs):
            if tree.has(path):
                self.blobs[path] = ""
            else:
                del self.blobs[path]

    def _is_on_disk(self, path: str) -> bool:
        """Whether the disk has the very content that the tree has."""
        entry = self._git.index.get(path)
        if entry is None or entry.skipped or path in self._tree.unsaved:
            return False
        return self._follows_disk or (entry.blob == self._entries[path].blob and path not in self._git.modified)

    def lacking(self, paths: Sequence[str], needles: Sequence[str], limit: int) -> set[str]:
        """The paths that are surely text within the size limit, and that hold none of the needles, ignoring case.

        Git searches the checkout, which is faster than the object store and has no missing blobs.
        """
        sizes = {path: size_on_disk(self._tree, path) for path in paths if self._is_on_disk(path)}
        huge = [path for path, size in sizes.items() if size > limit]
        pathspecs = [f":(literal){self._git.prefix or '.'}"]
        pathspecs += [f":(literal,exclude){self._git.prefix}{path}" for path in huge[:_MOST_EXCLUDED]]
        patterns = [part for needle in needles for part in ("-e", needle)]
        asked = ("grep", "-zILiF", "--no-color", "--no-recurse-submodules", *patterns, "--", *pathspecs)
        listed = split_fields(self._git.offline.run("--no-literal-pathspecs", *asked, allowed=(0, 1)))
        return set(self._git.local(listed)).intersection(sizes).difference(huge)

    def contents(self, paths: Sequence[str], limit: int) -> Iterator[tuple[str, bytes | Unreadable | None]]:
        """In any order. None stands for a blob that git lacks; one past the limit may be cut just past it."""
        stored = [path for path in paths if self._is_stored(path)]
        rest = sorted(set(paths).difference(stored))
        if rest:
            yield from zip(rest, self._tree.read_all(rest, limit), strict=True)
        while stored:
            done = 0
            for data in self._git.offline.blobs([self._entries[path].blob for path in stored], limit):
                yield stored[done], data
                done += 1
                if data is None:
                    break  # in a partial clone, git ends at an object that it may not fetch
            stored = stored[done:]

    def _is_stored(self, path: str) -> bool:
        """Whether its content must be read from git, and not from the disk."""
        if not self.blobs.get(path):
            return False
        return not (self._follows_disk and os.path.lexists(f"{self._tree.root}/{path}"))


def size_on_disk(tree: Tree, path: str) -> int:
    with suppress(OSError):
        return os.lstat(f"{tree.root}/{path}").st_size
    return 0


def remote_names(git: Git) -> set[str]:
    """Each remote as `owner/name`, in lower case."""
    listed = git.run("config", "-z", "--get-regexp", r"^remote\..*\.url$", allowed=(0, 1))
    addresses = (field.partition("\n")[2].lower() for field in split_fields(listed))
    parts = (address.rstrip("/").removesuffix(".git").replace(":", "/").split("/") for address in addresses)
    return {"/".join(found[-2:]) for found in parts}
