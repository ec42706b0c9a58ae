"""Loading files through a cache that is keyed by their content. A damaged cache costs only time."""

import os
from binascii import crc32
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import accumulate
from typing import Any

from magi_lint.base import language, limits, storage
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.storage import Memo, digest
from magi_lint.base.validation import schema_folder
from magi_lint.base.version import __version__
from magi_lint.config.settings import ReaderSettings
from magi_lint.core.project import Progress
from magi_lint.core.reading import Readers, Reading
from magi_lint.repository.git import blob_id
from magi_lint.repository.tree import Tree
from magi_lint.repository.writing import write_atomically

#: Entries that a run did not use are kept up to these limits, for another branch, command or language.
_MOST_UNUSED_ENTRIES, _MOST_UNUSED_BYTES = 2000, 16_000_000
_BYTES_IN_A_BATCH = 16_000_000
_CODE_SUFFIXES = (".py", ".json", ".yaml", ".toml")
_KEY_LENGTH = len(digest())
_VALUE = slice(_KEY_LENGTH + 8, -1)


def cache_folder() -> str:
    variable = "LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME"
    standard = os.path.join(os.environ.get(variable) or os.path.expanduser("~/.cache"), "magi-lint")
    return os.path.realpath(os.environ.get("MAGI_LINT_CACHE_DIR") or standard)


def _code_files() -> Iterator[os.DirEntry[str]]:
    folders = [os.path.dirname(os.path.dirname(__file__)), schema_folder()]
    for folder in folders:
        for entry in os.scandir(folder):
            if entry.name.endswith(_CODE_SUFFIXES):
                yield entry
            elif entry.name != "__pycache__" and entry.is_dir():
                folders.append(entry.path)


@cache
def _install_id() -> str:
    """Identifies this copy of the code by its files' paths, sizes and times, which is quicker than reading them."""
    statuses = ((entry.path, entry.stat()) for entry in _code_files())
    return digest("\n".join(sorted(f"{path} {status.st_size} {status.st_mtime_ns}" for path, status in statuses)))


@cache
def _code_id() -> str:
    """Identifies the code by its content, so that two installs of one commit agree and two commits never do."""
    contents = set()
    for entry in _code_files():
        with open(entry.path, "rb", buffering=0) as file:
            contents.add((entry.name, file.readall()))
    return digest(*(part for named in sorted(contents) for part in named))


class Cache:
    """One file for each root and release, to which each run appends. A line is a key, a checksum and a value.

    The checksum covers the code that wrote the line, so another commit's entry fails it as a damaged one does.
    """

    def __init__(self, root: str | None, work_tree: str = "") -> None:
        """It is off without a root, and when its folder is inside the work tree, where a commit could forge it."""
        folder = cache_folder()
        usable = root is not None and not os.path.join(folder, "").startswith(os.path.join(work_tree or root, ""))
        self.path = os.path.join(folder, digest(root, __version__)) if root and usable else None
        self._unused: dict[bytes, bytes] = {}
        self._used: dict[bytes, bytes] = {}
        self._added: dict[bytes, bytes] = {}
        self._bytes_on_disk = 0
        self._code_checksum = 0
        if self.path:
            self._load(self.path)
            if (code_id := self.get(_install_id())) is None:
                self.put(_install_id(), code_id := _code_id())
            self._code_checksum = crc32(code_id.encode())

    def _load(self, path: str) -> None:
        if os.path.isfile(path):
            with suppress(OSError), open(path, "rb", buffering=1 << 20) as file:
                self._unused = {line[:_KEY_LENGTH]: line for line in file}
                self._bytes_on_disk = file.tell()

    def _line(self, key: bytes, value: bytes) -> bytes:
        return b"%b%08x%b\n" % (key, crc32(value, crc32(key, self._code_checksum)), value)

    def get(self, key: str) -> str | None:
        name = key.encode()
        if (line := self._used.get(name)) is not None:
            return line[_VALUE].decode()
        line = self._unused.pop(name, b"")
        if line != self._line(name, value := line[_VALUE]):
            return None
        self._used[name] = line
        return value.decode()

    def put(self, key: str, value: str) -> None:
        if self.path:
            name = key.encode()
            self._unused.pop(name, None)
            self._used[name] = self._added[name] = self._line(name, value.encode())

    def save(self) -> None:
        if not (self.path and self._added):
            return
        with suppress(OSError, UsageError):
            os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
            if os.path.exists(self.path) and not os.path.isfile(self.path):
                return
            if self._needs_pruning():
                write_atomically(self.path, b"".join([*self._newest_unused(), *self._used.values()]), durable=False)
            else:
                with open(self.path, "ab", buffering=1 << 20) as file:
                    # The first line end closes a line that a killed run left unfinished.
                    file.writelines([b"\n", *self._added.values()])

    def _needs_pruning(self) -> bool:
        """Whether the unused entries are past their limits, or half of the file is lines that later ones replace."""
        unused_bytes = sum(map(len, self._unused.values()))
        live_bytes = unused_bytes + sum(map(len, self._used.values()))
        is_full = len(self._unused) > 2 * _MOST_UNUSED_ENTRIES or unused_bytes > _MOST_UNUSED_BYTES
        return is_full or self._bytes_on_disk > 2 * live_bytes

    def _newest_unused(self) -> list[bytes]:
        newest = [line for line in reversed(self._unused.values()) if line.endswith(b"\n")][:_MOST_UNUSED_ENTRIES]
        return newest[: bisect_right(list(accumulate(map(len, newest))), _MOST_UNUSED_BYTES)][::-1]


class Loader:
    """Gives each file's reading, from the cache or else from its readers."""

    def __init__(
        self, settings: ReaderSettings, memo: Memo, workers: int = 1, progress: Progress | None = None
    ) -> None:
        self.memo = memo
        self._settings = settings
        self._workers = workers
        self._progress = progress
        self._context = repr((language.current(), settings))

    def with_settings(self, settings: ReaderSettings) -> "Loader":
        return Loader(settings, self.memo, self._workers, self._progress)

    def load(self, tree: Tree, readers: Mapping[str, Readers]) -> dict[str, Reading]:
        read = self._read_all(tree, readers)
        readings = dict(self._progress(read, len(readers), "") if self._progress else read)
        return {path: readings[path] for path in readers}

    def _read_all(self, tree: Tree, readers: Mapping[str, Readers]) -> Iterator[tuple[str, Reading]]:
        """A blob that the cache knows is not fetched. What it lacks is read a bounded number of bytes at a time."""
        to_fetch = []
        for path in readers:
            if (blob := tree.blob_of(path)) and (stored := self.memo.get(self._key(path, blob, readers[path]))):
                yield path, storage.loads(stored)
            else:
                to_fetch.append(path)
        missed: dict[str, bytes] = {}
        keys: dict[str, str] = {}
        size = 0
        for path, content in zip(to_fetch, tree.read_all(to_fetch, limits.RECORD_BYTES), strict=True):
            if isinstance(content, Unreadable):
                yield path, Reading(cause=content.cause)
            elif stored := self.memo.get(key := self._key(path, tree.blob_of(path) or blob_id(content), readers[path])):
                yield path, storage.loads(stored)
            else:
                missed[path], keys[path] = content, key
                if (size := size + len(content)) > _BYTES_IN_A_BATCH:
                    yield from self._read_uncached(missed, readers, keys)
                    missed, size = {}, 0
        if missed:
            yield from self._read_uncached(missed, readers, keys)

    def _key(self, path: str, blob: str, readers: Readers) -> str:
        names = (f"{reader.__module__}.{reader.__name__} {is_own}" for reader, is_own in readers)
        return digest(" ".join((self._context, *names, blob, path)))

    def parallel_map(
        self, work: Callable[..., Any], items: Collection[object], *others: Iterable[object]
    ) -> Iterator[Any]:
        from magi_lint.engine.workers import parallel_map  # noqa: PLC0415  (on the first cache miss)

        return parallel_map(self._workers, work, items, *others)

    def _read_uncached(
        self, contents: Mapping[str, bytes], readers: Mapping[str, Readers], keys: Mapping[str, str]
    ) -> Iterator[tuple[str, Reading]]:
        from magi_lint.engine.reading import read_serialised  # noqa: PLC0415  (on the first cache miss)

        for path, stored in zip(
            contents, read_serialised(contents, readers, self._settings, self._workers), strict=True
        ):
            self.memo.put(keys[path], stored)
            yield path, storage.loads(stored)
