"""What the hook remembers of one agent's session.

A session is a folder with one small file for each fact. Agents run hooks in parallel, so no file is ever read and
then rewritten.
"""

import os
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from magi_lint.base.errors import UsageError
from magi_lint.base.memo import digest
from magi_lint.engine.cache import cache_folder
from magi_lint.repository.writing import write_atomically

#: The format's version is in the folder's name, so that two installs never read each other's.
_FOLDER = "sessions-1"
_DAYS_KEPT = 30
_SECONDS_IN_A_DAY = 86_400


class Session:
    """With no id, or with no cache folder to write in, it remembers nothing."""

    def __init__(self, name: str) -> None:
        self._folder = Path(cache_folder(), _FOLDER, digest(name)) if name else None
        #: Why it remembers nothing, though it has an id.
        self.trouble = ""
        try:
            if self._folder:
                _enter(self._folder)
        except OSError as error:
            self._folder, self.trouble = None, f"{error.filename}: {error.strerror}"

    def _file(self, *fact: str) -> Path | None:
        return self._folder / digest(*fact) if self._folder else None

    def _recall(self, *fact: str) -> str | None:
        with suppress(OSError):
            if file := self._file(*fact):
                return file.read_text("utf-8", "replace")
        return None

    def _note(self, value: str, *fact: str) -> None:
        try:
            if file := self._file(*fact):
                write_atomically(str(file), value.encode(errors="replace"), durable=False)
        except UsageError as error:
            self.trouble = str(error)

    def _first(self, value_now: Callable[[], str], *fact: str) -> str:
        if (noted := self._recall(*fact)) is None:
            self._note(noted := value_now(), *fact)
        return noted

    def first_tips(self, repository: str, tips_now: Callable[[], Sequence[str]]) -> Sequence[str]:
        """The repository's newest commits, as they were when this was first asked."""
        return self._first(lambda: " ".join(tips_now()), "tips", repository).split()

    def first_folder(self, folder: str) -> str:
        return self._first(lambda: folder, "folder")

    def note_root(self, root: str) -> None:
        self._first(lambda: root, "root", root)

    def has_worked_in(self, root: str) -> bool:
        return self._recall("root", root) is not None

    def was_told(self, subagent: str, file: str) -> bool:
        return self._recall("told", subagent, file) is not None

    def claim_telling(self, subagent: str, file: str) -> bool:
        """True for one caller only."""
        try:
            if mark := self._file("told", subagent, file):
                mark.touch(exist_ok=False)
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def note_writer(self, subagent: str, file: str) -> None:
        self._note(subagent, "writer", file)

    def last_writer(self, file: str) -> str | None:
        return self._recall("writer", file)


def _enter(folder: Path) -> None:
    if folder.is_dir():
        os.utime(folder)
        return
    os.makedirs(folder.parent.parent, mode=0o700, exist_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    # A home folder can be a work tree, and then the cache lies in one.
    (folder.parent / ".gitignore").write_text("*\n", "ascii")
    oldest = time.time() - _DAYS_KEPT * _SECONDS_IN_A_DAY
    for other in folder.parent.iterdir():
        with suppress(OSError):
            if other.is_dir() and other.stat().st_mtime < oldest:
                shutil.rmtree(other)
