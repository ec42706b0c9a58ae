"""The part of the disk that is an agent's business: the repositories that it was started on."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from magi_lint.commands.agents.exchange import Event
from magi_lint.commands.agents.session import Session
from magi_lint.commands.roots import root_around
from magi_lint.repository.git import Git, GitError
from magi_lint.repository.new_commits import common_folder, tips, work_trees


class Grounds:
    def __init__(self, event: Event, session: Session) -> None:
        # An agent that names no project was started in the folder of its first event.
        homes = event.homes or [session.first_folder(event.folder)]
        self._homes = {root: Git.around(root) for root in filter(None, map(root_around, homes))}
        self._folder = event.folder
        self._session = session

    def root_of(self, path: str) -> str | None:
        """The root of a file's or folder's project; None in another repository."""
        root = root_around(path)
        return root if root and any(self._is_part_of(home, root) for home in self._homes) else None

    def _is_part_of(self, home: str, root: str) -> bool:
        """A linked work tree is the same repository. A plain folder may hold several."""
        if (ours := self._homes[home]) is None:
            return Path(root).is_relative_to(home)
        theirs = Git.around(root)
        return theirs is not None and (theirs.top == ours.top or common_folder(theirs) == common_folder(ours))

    def roots(self) -> Iterator[str]:
        """Those that it was started on, and the one that it works in now if that is in another work tree."""
        yield from self._homes
        here = self.root_of(self._folder)
        git = Git.around(here) if here else None
        if git and all(home is None or home.top != git.top for home in self._homes.values()):
            same_folder = (os.path.join(git.top, home.prefix) for home in self._homes.values() if home)
            yield os.path.normpath(next(filter(os.path.isdir, same_folder), git.top))

    def left_roots(self) -> Iterator[str]:
        """The linked work trees in which it has edited a file."""
        for home in filter(None, self._homes.values()):
            with suppress(GitError):
                tops = (top for top in work_trees(home) if top != home.top)
                roots = (os.path.normpath(os.path.join(top, home.prefix)) for top in tops)
                yield from (root for root in roots if self._session.has_worked_in(root) and os.path.isdir(root))

    def first_tips(self, root: str) -> Sequence[str]:
        """Where the root's repository stood at the session's first event in it."""
        # Where git refuses, the project is read as a plain folder.
        with suppress(GitError):
            if git := Git.around(root):
                return self._session.first_tips(common_folder(git), partial(tips, git))
        return ()
