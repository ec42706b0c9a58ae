"""The files that an editor has open, and the projects that they belong to."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magi_lint.commands.editing.watched import Checked, Watched
from magi_lint.commands.roots import inner_root, path_within, root_around


class Member(NamedTuple):
    """A file as one project sees it."""

    checked: Checked
    path: str


class Workspace:
    """Files go by their full names, with the links in their folders resolved."""

    def __init__(self, language: str | None = None) -> None:
        self.texts: dict[str, str] = {}
        self.projects: dict[str, Watched] = {}
        #: The editor's own folders. Their projects stay open when their last file is closed.
        self.folders: Sequence[str] = ()
        self._language = language
        self._roots_of: dict[str, list[str]] = {}

    def put(self, file: str, text: str) -> None:
        self.texts[file] = text
        self.touch(file)

    def close(self, file: str) -> None:
        self.texts.pop(file, None)
        self.touch(file)

    def touch(self, file: str) -> None:
        """Something about the file has changed."""
        for root, watched in self.projects.items():
            watched.is_stale |= path_within(root, file) is not None

    def look_at_disk(self) -> bool:
        """Whether any project needs a new check."""
        for watched in self.projects.values():
            watched.is_stale = watched.is_stale or watched.has_changed_on_disk()
        return any(watched.is_stale for watched in self.projects.values())

    def refresh(self) -> None:
        """Checks what is stale. Roots are found anew, for a config file may have come or gone."""
        self._roots_of = {file: list(self._roots_for(file)) for file in self.texts}
        wanted = {root for roots in self._roots_of.values() for root in roots}
        wanted |= self.projects.keys() & map(root_around, self.folders)
        self.projects = {root: self._current(root) for root in sorted(wanted)}

    def _roots_for(self, file: str) -> Iterator[str]:
        if (root := root_around(file)) and (path := path_within(root, file)):
            yield root
            if (checked := self._current(root).checked) and (inner := inner_root(checked.project, path)):
                yield inner

    def _current(self, root: str) -> Watched:
        if root not in self.projects:
            self.projects[root] = Watched(root, self._language)
        watched = self.projects[root]
        if watched.is_stale:
            paths = ((path_within(root, file), text) for file, text in self.texts.items())
            watched.check({path: text.encode(errors="replace") for path, text in paths if path})
        return watched

    def projects_of(self, file: str) -> list[Watched]:
        """The innermost first."""
        return [self.projects[root] for root in reversed(self._roots_of.get(file, ()))]

    def memberships(self, file: str) -> Iterator[Member]:
        for watched in self.projects_of(file):
            if watched.checked and (path := path_within(watched.root, file)):
                yield Member(watched.checked, path)


def full_name(root: str, path: str) -> str:
    return os.path.normpath(os.path.join(root, path))
