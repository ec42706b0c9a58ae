"""Spreading work over the processor's cores."""

import gc
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from itertools import starmap
from typing import TypeVar

#: Enough to even out the load, and few enough that handing them over costs little.
_CHUNKS_FOR_EACH_CORE = 16
_T = TypeVar("_T")


def parallel_map(cores: int, work: Callable[..., _T], *columns: Iterable[object]) -> Iterator[_T]:
    """As `map`. This process works from the start, and workers on the other cores from the end, until they meet.

    So whatever the work has to load is loaded here too, where the rest of the run will need it.
    """
    rows = list(zip(*columns, strict=True))
    if (pool := _pool(cores - 1)) is None:
        yield from starmap(work, rows)
        return
    size = 1 + len(rows) // (cores * _CHUNKS_FOR_EACH_CORE)
    chunks = [rows[start : start + size] for start in range(0, len(rows), size)]
    try:
        submitted = [pool.submit(_run_chunk, work, chunk) for chunk in reversed(chunks)]
        for chunk in chunks:
            future = submitted.pop()
            yield from starmap(work, chunk) if future.cancel() else future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _run_chunk(work: Callable[..., _T], rows: Iterable[tuple[object, ...]]) -> list[_T]:
    return list(starmap(work, rows))


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.freeze()  # the parent's objects are no garbage, and to visit them would copy their pages


def _pool(workers: int) -> futures.Executor | None:
    if workers < 1:
        return None
    # A spawned worker would otherwise import modules from the working folder, which is the repository under check.
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        return futures.ProcessPoolExecutor(workers, initializer=_start_worker)
    except (OSError, NotImplementedError):  # a sandbox with no semaphores
        return None
