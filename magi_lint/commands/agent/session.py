"""What the hook remembers of an agent's session, and which repositories the session covers."""

import os
import shutil
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import StrEnum, auto
from functools import cache
from pathlib import Path

from magi_lint.base.errors import UsageError
from magi_lint.base.storage import digest
from magi_lint.commands.agent.protocols import Event
from magi_lint.commands.projects import root_around
from magi_lint.engine.cache import cache_folder
from magi_lint.repository.commits import tips
from magi_lint.repository.git import Git, GitError
from magi_lint.repository.writing import write_atomically

#: The format's version is in the folder's name, so that two releases never misread each other's.
_FOLDER = "sessions-1"
_DAYS_KEPT = 30
_SECONDS_IN_A_DAY = 86_400


class Note(StrEnum):
    """The kinds of note that a session keeps."""

    #: The working folder at the first event.
    START_FOLDER = auto()
    #: For a repository: its branch tips at the first event in it.
    TIPS = auto()
    #: For a project: the loosenings that were there at the start.
    LOOSENED_BEFORE = auto()
    #: For a file: the subagent that last edited it; empty for the main agent.
    WRITER = auto()
    #: The root of a project in which the agent edited a file.
    EDITED_ROOT = auto()
    #: For an agent and a file: the decisions on the file are in the agent's context.
    TOLD = auto()
    #: For an agent: how many times in a row it was sent back.
    ROUNDS = auto()
    #: For an agent: the problems that it was sent back for.
    SENT_BACK_FOR = auto()


class Session:
    """A folder in the cache, with one small file for each note, since agents run their hooks in parallel.

    With no id, or with no cache folder to write in, it remembers nothing.
    """

    def __init__(self, name: str) -> None:
        self._folder = Path(cache_folder(), _FOLDER, digest(name)) if name else None
        #: Why something could not be stored.
        self.error = ""
        try:
            if self._folder:
                _create_or_touch(self._folder)
        except OSError as error:
            self._folder, self.error = None, f"{error.filename}: {error.strerror}"

    def _file(self, note: Note, key: Sequence[str]) -> Path | None:
        return self._folder and self._folder / f"{note}-{digest(*key)}"

    def _files(self, note: Note) -> list[Path]:
        return sorted(self._folder.glob(f"{note}-*")) if self._folder else []

    def get(self, note: Note, *key: str) -> str | None:
        return _read(self._file(note, key))

    def get_all(self, note: Note) -> list[str]:
        return list(filter(None, map(_read, self._files(note))))

    def put(self, note: Note, *key: str, value: str) -> None:
        try:
            if file := self._file(note, key):
                write_atomically(str(file), os.fsencode(value), durable=False)
        except UsageError as error:
            self.error = str(error)

    def get_or_put(self, note: Note, *key: str, compute: Callable[[], str]) -> str:
        if (value := self.get(note, *key)) is None:
            value = compute()
            self.put(note, *key, value=value)
        return value

    def claim(self, note: Note, *key: str) -> bool:
        """Creates an empty note. False if another hook got there first."""
        try:
            if file := self._file(note, key):
                file.touch(exist_ok=False)
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def forget_all(self, note: Note) -> None:
        for file in self._files(note):
            with suppress(OSError):
                file.unlink()


def _read(file: Path | None) -> str | None:
    try:
        return os.fsdecode(file.read_bytes()) if file else None
    except OSError:
        return None


def _create_or_touch(folder: Path) -> None:
    """A new session also removes those that have expired."""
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


def _repository_of(git: Git) -> str:
    """The git folder that all of a repository's work trees share."""
    return git.location("--git-common-dir")


class AgentWorkspace:
    """The repositories that an agent was started in, with their linked work trees."""

    def __init__(self, event: Event, session: Session) -> None:
        folders = event.start_folders or [session.get_or_put(Note.START_FOLDER, compute=lambda: event.working_folder)]
        self._starts = {root: Git.around(root) for root in filter(None, map(root_around, folders))}
        self._session = session
        self.start_tips = cache(self._start_tips)

    def root_of(self, path: str) -> str | None:
        """The root of a file's or folder's project; None outside the workspace."""
        root = root_around(path)
        return root if root and any(self._contains(start, root) for start in self._starts) else None

    def _contains(self, start: str, root: str) -> bool:
        if (ours := self._starts[start]) is None:  # a plain folder may hold several repositories
            return Path(root).is_relative_to(start)
        theirs = Git.around(root)
        return theirs is not None and (theirs.top == ours.top or _repository_of(theirs) == _repository_of(ours))

    def roots(self, *folders: str) -> list[str]:
        """The projects that the agent was started in, and those of the other work trees that hold these folders."""
        roots = list(self._starts)
        starts = list(filter(None, self._starts.values()))
        for git in map(Git.around, filter(None, map(self.root_of, folders))):
            if git and all(start.top != git.top for start in starts):
                same_project = (os.path.join(git.top, start.prefix) for start in starts)
                roots.append(os.path.normpath(next(filter(os.path.isdir, same_project), git.top)))
        return list(dict.fromkeys(roots))

    def _start_tips(self, root: str) -> Sequence[str] | None:
        """The repository's branch tips at the session's first event in it; None where git cannot be used."""
        with suppress(GitError):
            if git := Git.around(root):
                noted = self._session.get_or_put(Note.TIPS, _repository_of(git), compute=lambda: " ".join(tips(git)))
                return noted.split()
        return None
