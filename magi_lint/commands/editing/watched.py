"""One project that an editor has open: its last check, and whether the disk has changed since."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from magi_lint.base import language
from magi_lint.base.errors import InternalError, UsageError
from magi_lint.base.language import say
from magi_lint.base.memo import NoMemo
from magi_lint.base.pattern import pattern
from magi_lint.commands.editing.recent import Recent
from magi_lint.commands.projects import lint, open_project
from magi_lint.core.project import Project
from magi_lint.engine.cache import Cache
from magi_lint.engine.options import Options
from magi_lint.engine.run import Outcome
from magi_lint.repository.buffers import Buffers
from magi_lint.repository.git import Git, GitError
from magi_lint.repository.root import CONFIG_NAMES
from magi_lint.repository.sparse import working_tree

_SETTINGS = (*CONFIG_NAMES, "pyproject.toml", ".gitignore")
#: In the git folder. Between them they change at every checkout, commit and `git add`.
_GIT_STATE = ("HEAD", "index", "logs/HEAD")
_PLACE = pattern(r"([^\s:]+)(?::(\d+))?[: ]")

_Stamp = tuple[int, int, int] | None


class Checked(NamedTuple):
    project: Project
    outcome: Outcome

    @property
    def language(self) -> str:
        return self.outcome.report.language

    @property
    def gaps(self) -> list[str]:
        """What was not checked, as a summary says it."""
        report = self.outcome.report
        with language.speaking(report.language):
            return [
                *report.notices,
                *(say("Not checked: {what}.", what=gap.message) for gap in report.summary.not_checked),
            ]


class Trouble(NamedTuple):
    """Why a project could not be checked."""

    message: str
    #: The file to blame, if there is one, and the line in it.
    path: str | None
    line: int


class Watched:
    def __init__(self, root: str, language: str | None) -> None:
        self.root = root
        self.checked: Checked | None = None
        self.trouble: Trouble | None = None
        self.is_stale = True
        self._options = Options(root, language=language)
        self._memo = Recent()
        self._is_new = True
        self._stamps = _stamps([*self._full(_SETTINGS), *_git_state(root)])
        self._always = list(self._stamps)

    def _full(self, paths: Iterable[str]) -> Iterator[str]:
        return (os.path.join(self.root, path) for path in paths)

    def has_changed_on_disk(self) -> bool:
        return any(_stamp(file) != stamp for file, stamp in self._stamps.items())

    def check(self, unsaved: Mapping[str, bytes]) -> None:
        """Whatever goes wrong becomes `trouble`."""
        # Stamped first, so that a change during the check is noticed after it.
        self._stamps, self.is_stale = _stamps(self._stamps), False
        self.checked = self.trouble = None
        try:
            self.checked = self._checked(unsaved)
        except Exception as error:
            self.trouble = self._explained(error, unsaved)
        self._memo.end_run(completed=self.checked is not None)
        if self.checked:
            watched = [*self._always, *self._full(_inputs(self.checked.project))]
            self._stamps = {file: self._stamps[file] if file in self._stamps else _stamp(file) for file in watched}
        elif self.trouble and self.trouble.path:
            self._stamps = _stamps(self._full([self.trouble.path])) | self._stamps

    def _checked(self, unsaved: Mapping[str, bytes]) -> Checked:
        tree = Buffers(working_tree(self.root), unsaved)
        # The first check starts from the command line's cache. Later ones would fill it with half-typed text.
        cache = Cache(self.root, tree.git.top if tree.git else self.root) if self._is_new else None
        self._memo.below = cache or NoMemo()
        with open_project(self._options, tree, self._memo) as project:
            outcome = lint(project)
        if cache:
            cache.save()
        self._memo.below, self._is_new = NoMemo(), False
        return Checked(project, outcome)

    def _explained(self, error: Exception, unsaved: Mapping[str, bytes]) -> Trouble:
        if not isinstance(error, UsageError):
            with language.speaking(self._options.language or language.from_locale()):
                detail = error if isinstance(error, InternalError) else repr(error)
                return Trouble(say("internal error {detail}. This is a bug in magi-lint.", detail=detail), None, 1)
        place = _PLACE.match(str(error))
        if place and (place[1] in unsaved or os.path.isfile(os.path.join(self.root, place[1]))):
            return Trouble(str(error), place[1], int(place[2] or 1))
        return Trouble(str(error), None, 1)


def _inputs(project: Project) -> set[str]:
    """What was read, and the folders in which a new record would appear."""
    config = project.config
    paths = {*project.readings, config.metrics_path, config.baseline}
    paths.update(path for found in project.found.values() for path in found)
    folders = set(paths)
    while folders := {posixpath.dirname(path) for path in folders} - paths:
        paths |= folders
    return paths


def _git_state(root: str) -> list[str]:
    if git := Git.around(root):
        with suppress(GitError):
            folder = os.fsdecode(git.run("rev-parse", "--absolute-git-dir")).rstrip("\n")
            return [os.path.join(folder, name) for name in _GIT_STATE]
    return [os.path.join(root, ".git")]


def _stamp(file: str) -> _Stamp:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns + status.st_mtime_ns


def _stamps(files: Iterable[str]) -> dict[str, _Stamp]:
    return {file: _stamp(file) for file in files}
