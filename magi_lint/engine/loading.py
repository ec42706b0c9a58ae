"""From files to records: through the cache, and on every core when there is enough to read."""

import signal
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent import futures
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

from magi_lint.base import language, limits, storage
from magi_lint.base.errors import Unreadable
from magi_lint.base.memo import Memo, digest
from magi_lint.config.settings import ReaderSettings
from magi_lint.core.reading import Claims, Reading
from magi_lint.engine.options import Progress
from magi_lint.repository.tree import Tree

#: Starting the workers takes about as long as reading this much.
_BYTES_WORTH_WORKERS = 2_000_000
_BYTES_IN_A_BATCH = 16_000_000


class _Job(NamedTuple):
    key: str
    path: str
    data: bytes
    claims: Claims
    settings: ReaderSettings
    language: str


def _work(job: _Job) -> str:
    from magi_lint.engine.reading import read  # noqa: PLC0415  (on the first cache miss)

    with language.speaking(job.language):
        return storage.dumps(read(job.path, job.data, job.claims, job.settings))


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
        readings = dict(self._progress(read, len(claims)) if self._progress else read)
        return {path: readings[path] for path in claims}

    def _read_all(self, tree: Tree, claims: Mapping[str, Claims]) -> Iterator[tuple[str, Reading]]:
        """What the cache lacks is read a bounded number of bytes at a time."""
        jobs: list[_Job] = []
        size = 0
        for path, content in zip(claims, tree.read_all(list(claims), limits.RECORD_BYTES), strict=True):
            if isinstance(content, Unreadable):
                yield path, Reading(cause=content.cause)
                continue
            readers = [f"{reader.__module__}.{reader.__name__} {placed}" for reader, placed in claims[path]]
            key = digest(self._context, *readers, path, content)
            if (stored := self.memo.get(key)) is not None:
                yield path, storage.loads(stored)
                continue
            jobs.append(_Job(key, path, content, claims[path], self._settings, language.current()))
            if (size := size + len(content)) > _BYTES_IN_A_BATCH:
                yield from self._carry_out(jobs, size)
                jobs, size = [], 0
        yield from self._carry_out(jobs, size)

    def _carry_out(self, jobs: list[_Job], size: int) -> Iterator[tuple[str, Reading]]:
        with ExitStack() as stack:
            worth_workers = self._workers > 1 and size > _BYTES_WORTH_WORKERS and len(jobs) > 1
            spread = _pool(stack, self._workers) if worth_workers else map
            for job, stored in zip(jobs, spread(_work, jobs), strict=True):
                self.memo.put(job.key, stored)
                yield job.path, storage.loads(stored)


def _pool(stack: ExitStack, workers: int) -> Callable[..., Iterable[str]]:

    try:
        # Ctrl-C is the parent's to handle.
        pool = futures.ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    except (OSError, NotImplementedError):  # a sandbox with no semaphores
        return map
    stack.callback(pool.shutdown, cancel_futures=True)
    return partial(pool.map, chunksize=16)
