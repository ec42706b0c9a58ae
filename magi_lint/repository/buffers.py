"""A tree with changes that are only in memory: an editor's buffers, or a command's planned edits."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.paths import is_under
from magi_lint.repository.tree import Content, Tree


class Buffers(Tree):
    """Another tree, with unsaved contents laid over its files or added to them, and some files removed."""

    def __init__(self, below: Tree, contents: Mapping[str, bytes], removed: Collection[str] = ()) -> None:
        self._below = below
        self.unsaved = contents
        self._removed = removed
        self._new = [path for path in contents if path in removed or not below.has(path)]
        self._listed = below.files  # listing is what finds out whether git can be used
        super().__init__(below.root, below.git)

    @cached_property
    def files(self) -> list[str]:
        return sorted(set(self._listed).difference(self._removed).union(self._new))

    def under(self, folder: str) -> list[str]:
        kept = set(self._below.under(folder)).difference(self._removed)
        return sorted(kept.union(path for path in self._new if is_under(path, folder)))

    def has(self, path: str) -> bool:
        return (path not in self._removed and self._below.has(path)) or any(is_under(new, path) for new in self._new)

    def read_all(self, paths: Sequence[str], limit: int) -> Iterator[Content]:
        saved = self._below.read_all([path for path in paths if path not in self.unsaved], limit)
        for path in paths:
            if path not in self.unsaved:
                yield next(saved)
                continue
            try:
                limits.enforce(len(self.unsaved[path]), limit, say("bytes"))
                yield self.unsaved[path]
            except Unreadable as problem:
                yield problem
