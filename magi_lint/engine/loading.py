"""From files to records: through the cache, and on every core when there is enough to read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

from magi_lint import language, limits, storage
from magi_lint.config import Config
from magi_lint.engine.cache import Cache, digest
from magi_lint.engine.kind import Reader, Source
from magi_lint.engine.waivers import Waiver, read_waivers
from magi_lint.errors import InternalError, Unreadable
from magi_lint.markdown.document import Document
from magi_lint.repository.decoding import decode
from magi_lint.repository.tree import Tree

#: Starting the workers takes about as long as reading this much.
_BYTES_WORTH_WORKERS = 2_000_000
_BYTES_IN_A_BATCH = 16_000_000

#: Passes on so many items, and shows how far it has come.
Progress = Callable[[Iterable[Any], int], Iterable[Any]]
#: The readers to try on a file, in order, each with whether the file lies in that reader's folders.
Claims = Sequence[tuple[Reader, bool]]


@storage.storable
class Reading(NamedTuple):
    record: Any = None
    waivers: tuple[Waiver, ...] = ()
    #: Why the file could not be read, and where.
    cause: str = ""
    line: int = 1
    content: str = ""  # its digest


class _Job(NamedTuple):
    key: str
    path: str
    data: bytes
    claims: Claims
    config: Config
    language: str


def read(path: str, data: bytes, claims: Claims, config: Config) -> Reading:
    try:
        document = Document(decode(data).text)
        for reader, placed in claims:
            if (record := reader(Source(path, document, config, placed))) is not None:
                document.refuse_conflict()
                return Reading(record, read_waivers(document))
    except Unreadable as problem:
        return Reading(cause=problem.cause, line=problem.line, content=digest(data))
    except Exception as error:
        raise InternalError(f"while reading {path}: {error!r}") from error
    return Reading()


def _work(job: _Job) -> str:
    with language.speaking(job.language):
        return storage.dumps(read(job.path, job.data, job.claims, job.config))


class Loader:
    def __init__(self, config: Config, cache: Cache, workers: int = 1, progress: Progress | None = None) -> None:
        self.cache = cache
        self._config = config
        self._workers = workers
        self._progress = progress
        self._settings = repr((language.current(), config.vocabulary))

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
            key = digest(self._settings, *readers, path, content)
            if (stored := self.cache.get(key)) is not None:
                yield path, storage.loads(stored)
                continue
            jobs.append(_Job(key, path, content, claims[path], self._config, language.current()))
            if (size := size + len(content)) > _BYTES_IN_A_BATCH:
                yield from self._carry_out(jobs, size)
                jobs, size = [], 0
        yield from self._carry_out(jobs, size)

    def _carry_out(self, jobs: list[_Job], size: int) -> Iterator[tuple[str, Reading]]:
        with ExitStack() as stack:
            worth_workers = self._workers > 1 and size > _BYTES_WORTH_WORKERS and len(jobs) > 1
            spread = _pool(stack, self._workers) if worth_workers else map
            for job, stored in zip(jobs, spread(_work, jobs), strict=True):
                self.cache.put(job.key, stored)
                yield job.path, storage.loads(stored)


def _pool(stack: ExitStack, workers: int) -> Callable[..., Iterable[str]]:
    import signal
    from concurrent.futures import ProcessPoolExecutor
    from functools import partial

    try:
        # Ctrl-C is the parent's to handle.
        pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    except (OSError, NotImplementedError):  # a sandbox with no semaphores
        return map
    stack.callback(pool.shutdown, cancel_futures=True)
    return partial(pool.map, chunksize=16)
