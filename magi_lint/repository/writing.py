"""Writing files so that a crash or a full disk loses nothing."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.repository.disk import DiskTree, stays_inside

#: Redirected, these lead to a regular file that others are writing to, so it must not be replaced.
_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2, "/dev/fd/1": 1, "/dev/fd/2": 2}
#: Git neither shows nor commits what lies in a folder of this name, from the instant that it is made.
#: A `.gitignore` of ours would itself be seen if the process were killed while writing it.
HIDDEN_FROM_GIT = ".git"
_ANY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def inside(root: str, path: str) -> str:
    """The full name of a file that is about to be written under the root."""
    if not stays_inside(root, path):
        raise UsageError(say("{path} leads out of the root {root}; nothing was written", path=path, root=root))
    return os.path.join(root, path)


def current_content(root: str, path: str, limit: int) -> bytes:
    """The content of a file that is about to be appended to; empty if it is absent."""
    disk = DiskTree(root, None)
    try:
        return disk.read(path, limit) if disk.has(path) else b""
    except Unreadable as problem:
        raise cannot_read(path, problem.cause) from None


def cannot_read(path: str, cause: str) -> UsageError:
    return UsageError(say("{path} cannot be read: {cause}. Nothing was written.", path=path, cause=cause))


@contextmanager
def naming_errors(path: str) -> Iterator[None]:
    """Turns an `OSError` into a message that names `path`, since the system's own would name a temporary file."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise UsageError(
            say("{path} could not be written: {cause}. Nothing was changed.", path=path, cause=cause)
        ) from None


def refuse_read_only(full: str, path: str) -> None:
    """Raises for a read-only file. A rename would replace it without complaint, and so would root."""
    if os.path.exists(full) and not (os.stat(full).st_mode & _ANY_WRITE and os.access(full, os.W_OK)):
        raise UsageError(say("{path} is read-only; nothing was written", path=path))


def refuse_existing(full: str, path: str) -> None:
    if os.path.lexists(full):
        raise UsageError(say("{path} exists already; nothing was written", path=path))


def scratch_name() -> str:
    return f".magi-lint-{os.urandom(6).hex()}"


def write_temporary(draft: str, data: bytes, *, like: str | None = None, durable: bool = True) -> None:
    """Writes a new temporary file, with the mode of the file `like`, and with its owner where that is permitted."""
    os.makedirs(os.path.dirname(draft), exist_ok=True)
    with open(draft, "xb") as file:
        if like is not None and os.path.exists(like):
            status = os.stat(like)
            if sys.platform != "win32":
                with suppress(OSError):
                    os.chown(draft, status.st_uid, status.st_gid)
            os.chmod(draft, stat.S_IMODE(status.st_mode))
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def write_atomically(path: str, data: bytes, *, durable: bool = True) -> None:
    """Readers see the old content or the new, never a part. The file keeps its mode, and a link its target."""
    with naming_errors(path):
        if path in _STREAMS or (os.path.exists(path) and not os.path.isfile(path)):
            with open(_STREAMS.get(path, path), "wb", closefd=path not in _STREAMS) as device:
                device.write(data)
            return
        refuse_read_only(real := os.path.realpath(path), path)
        draft = os.path.join(os.path.dirname(real), scratch_name(), HIDDEN_FROM_GIT, "draft")
        try:
            write_temporary(draft, data, like=real, durable=durable)
            os.replace(draft, real)
        finally:
            remove_file(draft)
            remove_empty_folders(os.path.dirname(draft))


def remove_file(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def remove_empty_folders(hidden: str) -> None:
    """Removes a `HIDDEN_FROM_GIT` folder and the one above it, each only if it is empty."""
    for folder in (hidden, os.path.dirname(hidden)):
        with suppress(OSError):
            os.rmdir(folder)
