"""Spreading work over the processor's cores."""

import gc
import os
import signal
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent import futures
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar

#: Enough to even out the load, and few enough that handing them over costs little.
_CHUNKS_FOR_EACH_WORKER = 16
_T = TypeVar("_T")


def parallel_map(
    workers: int, work: Callable[..., _T], items: Collection[object], *others: Iterable[object]
) -> Iterator[_T]:
    """As `map`, over so many processes."""
    with ExitStack() as stack:
        yield from (_pool(stack, workers, len(items)) if workers > 1 else map)(work, items, *others)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.freeze()  # the parent's objects are no garbage, and to visit them would copy their pages


def _pool(stack: ExitStack, workers: int, items: int) -> Callable[..., Iterable[Any]]:
    # A spawned worker would otherwise import modules from the working folder, which is the repository under check.
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        pool = futures.ProcessPoolExecutor(workers, initializer=_start_worker)
    except (OSError, NotImplementedError):  # a sandbox with no semaphores
        return map
    stack.callback(pool.shutdown, cancel_futures=True)
    return partial(pool.map, chunksize=1 + items // (workers * _CHUNKS_FOR_EACH_WORKER))
