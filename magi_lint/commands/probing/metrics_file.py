"""Appending to the metrics file, under a lock that every writer takes."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import portalocker

from magi_lint.base import validation
from magi_lint.base.decoding import Decoded, decode
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.kinds.deliberation.metrics import SCHEMA
from magi_lint.repository.writing import inside

_PATIENCE_SECONDS = 120


def new_entry(timestamp: str, session_id: str, anchor: str, **values: Any) -> dict[str, Any]:
    return {
        "schema_version": 1,
        "timestamp": timestamp,
        "session_id": session_id,
        "mode": "aot",
        **values,
        "anchor": anchor,
    }


def flaws(entry: dict[str, Any]) -> str:
    return "; ".join(fault.message for fault in validation.faults(SCHEMA, entry))


def as_line(entry: dict[str, Any]) -> str:
    """ASCII, so that it reads the same whatever the file's encoding."""
    return json.dumps(entry)


class LockedMetrics:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        file.seek(0)
        # Windows lets nobody read a locked file through another handle.
        self.content = file.read()

    def append(self, entries: Sequence[dict[str, Any]]) -> None:
        try:
            decoded = decode(self.content)
        except Unreadable:
            decoded = Decoded(self.content.decode(errors="replace"))
        lead = decoded.line_end if decoded.text and decoded.text[-1] not in "\r\n" else ""
        self._file.write(decoded.encode(lead + "".join(as_line(entry) + decoded.line_end for entry in entries)))
        self._file.flush()
        os.fsync(self._file.fileno())


@contextmanager
def locked(root: str, path: str) -> Iterator[LockedMetrics]:
    """The lock is on the file itself, so none is left behind, and the system frees it if the process dies."""
    full = inside(root, path)
    if os.path.lexists(full) and not os.path.isfile(full):
        raise UsageError(f"{path} is no regular file. Nothing was written.")
    os.makedirs(os.path.dirname(full), exist_ok=True)
    try:
        with portalocker.Lock(
            full, "a+b", timeout=_PATIENCE_SECONDS, check_interval=0.02, fail_when_locked=False
        ) as file:
            yield LockedMetrics(file)
    except portalocker.LockException:
        raise UsageError(f"{path} stayed locked by another process. Nothing was written.") from None
