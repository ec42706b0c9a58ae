"""Writing files so that a crash or a full disk loses nothing."""

import os
import stat
from contextlib import suppress

from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.repository.disk import DiskTree, stays_inside

#: Redirected, these lead to a regular file that others are writing to, so it must not be replaced.
_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2, "/dev/fd/1": 1, "/dev/fd/2": 2}


def inside(root: str, path: str) -> str:
    """The full name of a file that is about to be written under the root."""
    if not stays_inside(root, path):
        raise UsageError(f"{path} leads out of the root {root}; nothing was written")
    return os.path.join(root, path)


def current_content(root: str, path: str, limit: int) -> bytes:
    """What a file holds before it is added to; nothing if it is absent."""
    disk = DiskTree(root, None)
    try:
        return disk.read(path, limit) if disk.has(path) else b""
    except Unreadable as problem:
        raise UsageError(f"{path} cannot be read: {problem.cause}. Nothing was written.") from None


def write_atomically(path: str, data: bytes, *, durable: bool = True) -> None:
    """Readers see the old content or the new, never a part. The file keeps its mode, and a link its target."""
    try:
        if path in _STREAMS or (os.path.exists(path) and not os.path.isfile(path)):
            with open(_STREAMS.get(path, path), "wb", closefd=path not in _STREAMS) as device:
                device.write(data)
        else:
            _replace(os.path.realpath(path), data, durable)
    except OSError as error:
        raise UsageError(f"{path} could not be written: {error.strerror}") from None


def _replace(path: str, data: bytes, durable: bool) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = os.path.join(os.path.dirname(path), f".magi-lint-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(draft, path)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def create(path: str, data: bytes) -> None:
    """Write a file that must not exist yet."""
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        open(path, "xb").close()
    except FileExistsError:
        raise UsageError(f"{path} exists already; nothing was written") from None
    except OSError as error:
        raise UsageError(f"{path} could not be written: {error.strerror}") from None
    write_atomically(path, data)
