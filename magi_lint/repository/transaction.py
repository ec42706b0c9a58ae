"""The lock that every writing command holds while it reads and writes, and changing several files all or none."""

import os
import posixpath
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

import portalocker

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.repository.journal import WORK_FOLDER, Journal, Step, content_at, fingerprint, recover, work_file
from magi_lint.repository.root import as_on_disk
from magi_lint.repository.writing import (
    HIDDEN_FROM_GIT,
    inside,
    naming_errors,
    refuse_existing,
    refuse_read_only,
    remove_empty_folders,
    remove_file,
    scratch_name,
    write_temporary,
)

_TIMEOUT_SECONDS = 120
_RETRY_SECONDS = 0.02
_MOST_RACES = 25
#: On Windows, a lock that another process holds does not always come with the error number that says so.
_BUSY = portalocker.LockException if os.name == "nt" else portalocker.AlreadyLocked


class FileChange(NamedTuple):
    """With no `before` the file is created, and with no `after` removed."""

    #: From the root, which it may not leave; or absolute, for a file that is meant to lie elsewhere, such as a hook.
    path: str
    before: bytes | None
    after: bytes | None
    #: The file's new name, if it is renamed too.
    moved_to: str | None = None
    #: For a file that is created; others keep theirs.
    mode: int | None = None


class Lock(NamedTuple):
    root: str
    #: For the user: what was undone of a command that had been killed.
    notices: Sequence[str]

    def commit(self, changes: Iterable[FileChange]) -> None:
        """Makes every change, or raises `UsageError` and has made none."""
        if vetted := validate_changes(self.root, changes):
            _write_all(self.root, vetted)


@contextmanager
def project_lock(root: str) -> Iterator[Lock]:
    """Waits for other writers. The system frees the lock if the process dies. It is not re-entrant."""
    if os.path.islink(folder := os.path.join(root, WORK_FOLDER)):
        refuse_existing(folder, WORK_FOLDER)
    with ExitStack() as stack:
        with naming_errors(folder):
            stack.enter_context(_locked(work_file(root, "lock")))
            notices = recover(root)
        yield Lock(root, notices)


@contextmanager
def _locked(path: str) -> Iterator[None]:
    deadline, races = time.monotonic() + _TIMEOUT_SECONDS, 0
    while time.monotonic() < deadline:
        with ExitStack() as stack:
            # These run once the file is closed: Windows removes no open file, and NFS keeps it under another name.
            stack.callback(remove_empty_folders, os.path.dirname(path))
            if os.name == "nt":
                stack.callback(remove_file, path)
            try:
                os.makedirs(os.path.dirname(path), exist_ok=True)
                file = stack.enter_context(portalocker.Lock(path, "ab", timeout=0, fail_when_locked=True))
                # Each holder removes the file, so the one that we locked may be the last holder's.
                is_ours = os.path.samestat(os.fstat(file.fileno()), os.stat(path))
            except (_BUSY, FileNotFoundError):
                is_ours = False
            except (FileExistsError, PermissionError):
                # Either comes of meeting the last holder as it removes the folder, unless it keeps happening.
                is_ours, races = False, races + 1
                if races > _MOST_RACES:
                    raise
            if is_ours:
                stack.callback(remove_file, path)
                yield
                return
        time.sleep(_RETRY_SECONDS)
    raise UsageError(say("another magi-lint has held the lock for {n} s; nothing was written", n=_TIMEOUT_SECONDS))


def validate_changes(root: str, changes: Iterable[FileChange]) -> list[FileChange]:
    """Drops the changes that do nothing, and raises for any that `commit` would refuse. A dry run calls it too."""
    by_file: dict[str, FileChange] = {}
    for change in changes:
        if change.before == change.after and change.moved_to is None:
            continue
        with naming_errors(change.path):
            _check_applies(root, change)
        for path in filter(None, (change.path, change.moved_to)):
            first = by_file.setdefault(_real_path(root, path), change)
            if first[1:] != change[1:]:
                message = say("{one} and {other} are one file; nothing was written", one=first.path, other=path)
                raise UsageError(message)
    return list(dict.fromkeys(by_file.values()))


def _check_applies(root: str, change: FileChange) -> None:
    full = change.path if os.path.isabs(change.path) else inside(root, change.path)
    if change.before is None:
        refuse_existing(full, change.path)
        return
    if not os.path.lexists(full):
        message = say(
            "{path} was changed meanwhile, or is outside this sparse checkout; nothing was written", path=change.path
        )
        raise UsageError(message)
    if content_at(full) != change.before:
        raise UsageError(say("{path} was changed meanwhile; nothing was written. Try again.", path=change.path))
    if change.after != change.before:
        refuse_read_only(full, change.path)
    if change.moved_to is not None:
        target = inside(root, change.moved_to)
        if as_on_disk(root, change.moved_to) != change.path:  # else only its letter case changes
            refuse_existing(target, change.moved_to)
        if os.path.islink(full) and os.path.dirname(full) != os.path.dirname(target):
            message = say("{path} is a symbolic link, which a move would break; nothing was written", path=change.path)
            raise UsageError(message)


def _real_path(root: str, path: str) -> str:
    return os.path.realpath(os.path.join(root, path)).removeprefix(os.path.join(root, "")).replace(os.sep, "/")


class _DraftLayout:
    """Where the temporary files go: beside their targets, since a rename cannot cross from one mount to another."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._name = scratch_name()
        self.scratch_folders: dict[str, None] = {}
        self.new_folders: dict[str, None] = {}

    def beside(self, path: str, name: str) -> str:
        folder, missing = posixpath.dirname(path), []
        while not os.path.lexists(os.path.join(self._root, folder)):
            missing.append(folder)
            folder = posixpath.dirname(folder)
        self.new_folders.update(dict.fromkeys(reversed(missing)))
        self.scratch_folders[scratch := posixpath.join(folder, self._name)] = None
        return f"{scratch}/{HIDDEN_FROM_GIT}/{name}"

    def steps(self, number: int, change: FileChange) -> Iterator[Step]:
        path, real = change.path, _real_path(self._root, change.path)
        if change.after is None:
            yield Step(path, path, self.beside(path.replace(os.sep, "/"), f"{number}.old"))
        elif change.after != change.before:
            backup = None if change.before is None else self.beside(real, f"{number}.old")
            yield Step(path, self.beside(real, f"{number}.new"), real, fingerprint(change.after), backup)
        if change.moved_to is not None:
            self.beside(change.moved_to, "")
            yield Step(change.moved_to, path, change.moved_to)


def _write_all(root: str, changes: Sequence[FileChange]) -> None:
    layout = _DraftLayout(root)
    planned = [(change, step) for number, change in enumerate(changes) for step in layout.steps(number, change)]
    journal = Journal(root, [step for _, step in planned], list(layout.scratch_folders), list(layout.new_folders))
    try:
        with naming_errors(changes[0].path):
            journal.store()
        for change, step in planned:
            with naming_errors(step.path):
                _write_drafts(journal, change, step)
        validate_changes(root, changes)  # writing the drafts takes time, and an editor takes no lock
        with naming_errors(changes[0].path):
            journal.begin()
    except BaseException:
        journal.close()
        raise
    try:
        for step in journal.steps:
            with naming_errors(step.path):
                os.replace(journal.full(step.source), journal.full(step.target))
    except BaseException:
        journal.undo()  # should this fail too, the journal stays for the next command
        journal.close()
        raise
    with suppress(PermissionError):  # Windows renames no open file, so the next command clears up
        journal.close()


def _write_drafts(journal: Journal, change: FileChange, step: Step) -> None:
    """All that needs room on the disk is done here, before any file is touched."""
    source, target = journal.full(step.source), journal.full(step.target)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    if step.fingerprint is not None and change.after is not None:
        write_temporary(source, change.after, like=target)
        if change.before is None and change.mode is not None:
            os.chmod(source, change.mode)
    if step.backup is not None and change.before is not None:
        write_temporary(journal.full(step.backup), change.before, like=target)
