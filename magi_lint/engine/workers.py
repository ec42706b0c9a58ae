"""Reading many files, on every core when there is enough to read."""

import signal
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent import futures
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar

from magi_lint.base import language, storage
from magi_lint.config.settings import ReaderSettings
from magi_lint.core.reading import Claims
from magi_lint.engine.reading import read

#: Starting the workers takes about as long as reading this much.
_BYTES_WORTH_WORKERS = 2_000_000
#: Enough to even out the load, and few enough that handing them over costs little.
_CHUNKS_FOR_EACH_WORKER = 16
_T = TypeVar("_T")


def read_stored(
    contents: Mapping[str, bytes], claims: Mapping[str, Claims], settings: ReaderSettings, workers: int
) -> Iterator[str]:
    """The reading of each of `contents`, in order, as the cache holds it."""
    is_large = len(contents) > 1 and sum(map(len, contents.values())) > _BYTES_WORTH_WORKERS
    work = partial(_work, language.current(), settings)
    return spread(workers if is_large else 1, work, contents, contents.values(), map(claims.__getitem__, contents))


def spread(workers: int, work: Callable[..., _T], items: Collection[object], *others: Iterable[object]) -> Iterator[_T]:
    """As `map`, over so many processes."""
    with ExitStack() as stack:
        yield from (_pool(stack, workers, len(items)) if workers > 1 else map)(work, items, *others)


def _work(spoken: str, settings: ReaderSettings, path: str, data: bytes, claims: Claims) -> str:
    with language.speaking(spoken):
        return storage.dumps(read(path, data, claims, settings))


def _pool(stack: ExitStack, workers: int, items: int) -> Callable[..., Iterable[Any]]:
    try:
        # Ctrl-C is the parent's to handle.
        pool = futures.ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    except (OSError, NotImplementedError):  # a sandbox with no semaphores
        return map
    stack.callback(pool.shutdown, cancel_futures=True)
    return partial(pool.map, chunksize=1 + items // (workers * _CHUNKS_FOR_EACH_WORKER))
