"""The working tree as a whole, where a sparse checkout holds only part of it."""

from collections.abc import Iterator, Sequence

from magi_lint.repository.disk import DiskTree
from magi_lint.repository.git import Git
from magi_lint.repository.snapshot import Snapshot
from magi_lint.repository.tree import Content


class _SparseCheckout(DiskTree):
    """What was left out is not gone, so it is read from the index."""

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
