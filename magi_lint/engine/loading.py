"""From files to records, through the cache."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any

from magi_lint.base import language, limits, storage
from magi_lint.base.errors import Unreadable
from magi_lint.base.memo import Memo, digest
from magi_lint.config.settings import ReaderSettings
from magi_lint.core.project import Progress
from magi_lint.core.reading import Claims, Reading
from magi_lint.repository.tree import Tree

_BYTES_IN_A_BATCH = 16_000_000


class Loader:
    def __init__(
        self, settings: ReaderSettings, memo: Memo, workers: int = 1, progress: Progress | None = None
    ) -> None:
        self.memo = memo
        self._settings = settings
        self._workers = workers
        self._progress = progress
        self._context = repr((language.current(), settings))

    def load(self, tree: Tree, claims: Mapping[str, Claims]) -> dict[str, Reading]:
        read = self._read_all(tree, claims)
        readings = dict(self._progress(read, len(claims), "") if self._progress else read)
        return {path: readings[path] for path in claims}

    def _read_all(self, tree: Tree, claims: Mapping[str, Claims]) -> Iterator[tuple[str, Reading]]:
        """What the cache lacks is read a bounded number of bytes at a time."""
        missed: dict[str, bytes] = {}
        size = 0
        for path, content in zip(claims, tree.read_all(list(claims), limits.RECORD_BYTES), strict=True):
            if isinstance(content, Unreadable):
                yield path, Reading(cause=content.cause)
            elif (stored := self.memo.get(self._key(path, content, claims[path]))) is not None:
                yield path, storage.loads(stored)
            else:
                missed[path] = content
                if (size := size + len(content)) > _BYTES_IN_A_BATCH:
                    yield from self._read_anew(missed, claims)
                    missed, size = {}, 0
        if missed:
            yield from self._read_anew(missed, claims)

    def _key(self, path: str, content: bytes, claims: Claims) -> str:
        readers = (f"{reader.__module__}.{reader.__name__} {placed}" for reader, placed in claims)
        return digest(self._context, *readers, path, content)

    def spread(self, work: Callable[..., Any], items: Collection[object], *others: Iterable[object]) -> Iterator[Any]:
        from magi_lint.engine.workers import spread  # noqa: PLC0415  (on the first cache miss)

        return spread(self._workers, work, items, *others)

    def _read_anew(self, contents: Mapping[str, bytes], claims: Mapping[str, Claims]) -> Iterator[tuple[str, Reading]]:
        from magi_lint.engine.workers import read_stored  # noqa: PLC0415  (on the first cache miss)

        for path, stored in zip(contents, read_stored(contents, claims, self._settings, self._workers), strict=True):
            self.memo.put(self._key(path, contents[path], claims[path]), stored)
            yield path, storage.loads(stored)
