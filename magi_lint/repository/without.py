"""A tree less some files."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from magi_lint.repository.tree import Content, Tree


class Without(Tree):
    def __init__(self, below: Tree, gone: Collection[str]) -> None:
        self._below = below
        self._gone = gone
        self._listed = below.files  # listing is what finds out whether git can be used
        super().__init__(below.root, below.git)

    @cached_property
    def files(self) -> list[str]:
        return [path for path in self._listed if path not in self._gone]

    def under(self, folder: str) -> list[str]:
        return [path for path in self._below.under(folder) if path not in self._gone]

    def has(self, path: str) -> bool:
        return path not in self._gone and self._below.has(path)

    def read_all(self, paths: Sequence[str], limit: int) -> Iterator[Content]:
        return self._below.read_all(paths, limit)
