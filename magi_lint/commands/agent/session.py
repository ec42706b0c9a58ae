"""What the hook remembers of an agent's session, and which repositories the session covers."""

import os
import shutil
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from magi_lint.base.errors import UsageError
from magi_lint.base.memo import digest
from magi_lint.commands.agent.protocols import Event
from magi_lint.commands.projects import root_around
from magi_lint.engine.cache import cache_folder
from magi_lint.repository.git import Git, GitError
from magi_lint.repository.new_commits import common_folder, tips, work_trees
from magi_lint.repository.writing import write_atomically

#: The format's version is in the folder's name, so that two releases never misread each other's.
_FOLDER = "sessions-1"
_IN_CONTEXT = "told-"
_DAYS_KEPT = 30
_SECONDS_IN_A_DAY = 86_400


class Session:
    """A folder in the cache, with one small file for each key, since agents run their hooks in parallel.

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

    def get(self, *key: str) -> str | None:
        with suppress(OSError):
            if self._folder:
                return (self._folder / digest(*key)).read_text("utf-8", "replace")
        return None

    def put(self, value: str, *key: str) -> None:
        try:
            if self._folder:
                write_atomically(str(self._folder / digest(*key)), value.encode(errors="replace"), durable=False)
        except UsageError as error:
            self.error = str(error)

    def first(self, compute: Callable[[], str], *key: str) -> str:
        """The value that `compute` gave when this key was first asked for."""
        if (value := self.get(*key)) is None:
            self.put(value := compute(), *key)
        return value

    def get_words(self, *key: str) -> set[str]:
        return set((self.get(*key) or "").split())

    def put_words(self, words: Collection[str], *key: str) -> None:
        self.put(" ".join(words), *key)

    def _told_mark(self, subagent: str, file: str) -> Path | None:
        return self._folder / (_IN_CONTEXT + digest(subagent, os.path.realpath(file))) if self._folder else None

    def was_told(self, subagent: str, file: str) -> bool:
        """Whether the decisions on a file are in the agent's context."""
        mark = self._told_mark(subagent, file)
        return mark is not None and mark.exists()

    def mark_told(self, subagent: str, file: str) -> bool:
        """False if another hook got there first."""
        try:
            if mark := self._told_mark(subagent, file):
                mark.touch(exist_ok=False)
        except OSError as error:
            return not isinstance(error, FileExistsError)
        return True

    def forget_what_was_told(self) -> None:
        for mark in self._folder.glob(_IN_CONTEXT + "*") if self._folder else ():
            with suppress(OSError):
                mark.unlink()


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


class AgentWorkspace:
    """The repositories that an agent was started in, with their linked work trees."""

    def __init__(self, event: Event, session: Session) -> None:
        folders = event.start_folders or [session.first(lambda: event.working_folder, "folder")]
        self._starts = {root: Git.around(root) for root in filter(None, map(root_around, folders))}
        self._working_folder = event.working_folder
        self._session = session
        self.first_tips = cache(self._first_tips)

    def root_of(self, path: str) -> str | None:
        """The root of a file's or folder's project; None outside the workspace."""
        root = root_around(path)
        return root if root and any(self._contains(start, root) for start in self._starts) else None

    def _contains(self, start: str, root: str) -> bool:
        if (ours := self._starts[start]) is None:  # a plain folder may hold several repositories
            return Path(root).is_relative_to(start)
        theirs = Git.around(root)
        return theirs is not None and (theirs.top == ours.top or common_folder(theirs) == common_folder(ours))

    def roots(self) -> Iterator[str]:
        """The projects that it was started in, and the one that it is in now if that is in another work tree."""
        yield from self._starts
        here = self.root_of(self._working_folder)
        git = Git.around(here) if here else None
        if git and all(start is None or start.top != git.top for start in self._starts.values()):
            same_folder = (os.path.join(git.top, start.prefix) for start in self._starts.values() if start)
            yield os.path.normpath(next(filter(os.path.isdir, same_folder), git.top))

    def note_edit_in(self, root: str) -> None:
        self._session.first(lambda: root, "root", root)

    def edited_work_trees(self) -> Iterator[str]:
        """The project's root in each linked work tree where the agent has edited a file."""
        for start in filter(None, self._starts.values()):
            with suppress(GitError):
                tops = (top for top in work_trees(start) if top != start.top)
                roots = (os.path.normpath(os.path.join(top, start.prefix)) for top in tops)
                yield from (root for root in roots if self._session.get("root", root) and os.path.isdir(root))

    def _first_tips(self, root: str) -> Sequence[str] | None:
        """The repository's newest commits at the session's first event in it; None where git cannot be used."""
        with suppress(GitError):
            if git := Git.around(root):
                return self._session.first(lambda: " ".join(tips(git)), "tips", common_folder(git)).split()
        return None
