"""The files that an editor has open, their projects, and each project's latest check."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from magi_lint.base import language
from magi_lint.base.errors import InternalError, UsageError
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.base.storage import Memo, NoMemo
from magi_lint.commands.projects import inner_root, lint, open_project, path_within, root_around, roots_above
from magi_lint.core.project import Project
from magi_lint.engine.cache import Cache
from magi_lint.engine.options import Options
from magi_lint.engine.run import Outcome
from magi_lint.repository.buffers import Buffers
from magi_lint.repository.disk import working_tree
from magi_lint.repository.git import Git, GitError
from magi_lint.repository.root import CONFIG_NAMES

#: Entries that the last run did not use are kept up to this many, for an undo.
_SPARE_ENTRIES = 64
_SETTINGS = (*CONFIG_NAMES, "pyproject.toml", ".gitignore")
#: In the git folder. Between them they change at every checkout, commit and `git add`.
_GIT_STATE = ("HEAD", "index", "logs/HEAD")
_FILE_AND_LINE = pattern(r"([^\s:]+)(?::(\d+))?[: ]")

#: What shows that a file has changed: its inode, size and times. None if it is absent.
_Stamp = tuple[int, int, int] | None


class RecentMemo:
    """A cache for a process that runs all day: what the last check used, and a few older entries."""

    def __init__(self) -> None:
        self._used: dict[str, str] = {}
        self._older: dict[str, str] = {}
        #: A second cache, which this one reads through and writes through.
        self.backing: Memo = NoMemo()

    def get(self, key: str) -> str | None:
        value = self._used.get(key, self._older.get(key))
        if value is None:
            value = self.backing.get(key)
        if value is not None:
            self._used[key] = value
        return value

    def put(self, key: str, value: str) -> None:
        self._used[key] = value
        self.backing.put(key, value)

    def end_run(self, *, completed: bool) -> None:
        """Drops the entries that the run did not use, unless it failed."""
        if completed:
            spare = ((key, value) for key, value in self._older.items() if key not in self._used)
            self._older = self._used | dict(islice(spare, _SPARE_ENTRIES))
        self._used = {}


class CheckResult(NamedTuple):
    project: Project
    outcome: Outcome

    @property
    def language(self) -> str:
        return self.outcome.report.language

    @property
    def not_checked_lines(self) -> list[str]:
        """The summary's lines on what was not checked."""
        report = self.outcome.report
        with language.use_language(report.language):
            return [
                *report.notices,
                *(say("Not checked: {what}.", what=gap.message) for gap in report.summary.not_checked),
            ]


class CheckFailure(NamedTuple):
    """Why a project could not be checked."""

    message: str
    #: The file to blame, if there is one, and the line in it.
    path: str | None
    line: int


class OpenProject:
    """A project's latest check, and whether its files have changed on disk since."""

    def __init__(self, root: str, language: str | None) -> None:
        self.root = root
        self.checked: CheckResult | None = None
        self.failure: CheckFailure | None = None
        self.is_stale = True
        self._options = Options(root, view="uncommitted", language=language)
        self._memo = RecentMemo()
        self._is_first_check = True
        self._stamps = _stamps([*self._absolute(_SETTINGS), *_git_state(root)])
        self._always_watched = list(self._stamps)

    def _absolute(self, paths: Iterable[str]) -> Iterator[str]:
        return (os.path.join(self.root, path) for path in paths)

    def has_changed_on_disk(self) -> bool:
        return any(_stamp(file) != stamp for file, stamp in self._stamps.items())

    def check(self, unsaved: Mapping[str, bytes]) -> None:
        """Sets `checked`, or `failure` if anything goes wrong."""
        # Stamped first, so that a change during the check is noticed after it.
        self._stamps, self.is_stale = _stamps(self._stamps), False
        self.checked = self.failure = None
        try:
            self.checked = self._run_check(unsaved)
        except Exception as error:
            self.failure = self._failure_of(error, unsaved)
        self._memo.end_run(completed=self.checked is not None)
        if self.checked:
            watched = [*self._always_watched, *self._absolute(_inputs(self.checked.project))]
            self._stamps = {file: self._stamps[file] if file in self._stamps else _stamp(file) for file in watched}
        elif self.failure and self.failure.path:
            self._stamps = _stamps(self._absolute([self.failure.path])) | self._stamps

    def _run_check(self, unsaved: Mapping[str, bytes]) -> CheckResult:
        tree = Buffers(working_tree(self.root), unsaved)
        # The first check starts from the command line's cache. Later ones would fill it with half-typed text.
        cache = Cache(self.root, tree.git.top if tree.git else self.root) if self._is_first_check else None
        self._memo.backing = cache or NoMemo()
        with open_project(self._options, tree, self._memo) as project:
            outcome = lint(project)
        if cache:
            cache.save()
        self._memo.backing, self._is_first_check = NoMemo(), False
        return CheckResult(project, outcome)

    def _failure_of(self, error: Exception, unsaved: Mapping[str, bytes]) -> CheckFailure:
        if not isinstance(error, UsageError):
            with language.use_language(self._options.language or language.from_locale()):
                detail = error if isinstance(error, InternalError) else repr(error)
                return CheckFailure(say("internal error {detail}. This is a bug in magi-lint.", detail=detail), None, 1)
        place = _FILE_AND_LINE.match(str(error))
        if place and (place[1] in unsaved or os.path.isfile(os.path.join(self.root, place[1]))):
            return CheckFailure(str(error), place[1], int(place[2] or 1))
        return CheckFailure(str(error), None, 1)


def _inputs(project: Project) -> set[str]:
    """The files that the check read, and the folders in which a new record would appear."""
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
            folder = git.location("--git-dir")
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


class ProjectFile(NamedTuple):
    """A file as one project sees it."""

    checked: CheckResult
    path: str


class Workspace:
    """The open files and their projects. Files go by absolute paths, with symbolic links in their folders resolved."""

    def __init__(self, language: str | None = None) -> None:
        self.texts: dict[str, str] = {}
        self.projects: dict[str, OpenProject] = {}
        #: The editor's own folders. Their projects stay open when their last file is closed.
        self.folders: Sequence[str] = ()
        #: The roots of the projects that are open only because their decisions bear on a nested one.
        self.only_above: set[str] = set()
        self._language = language
        self._roots_of: dict[str, list[str]] = {}

    def put(self, file: str, text: str) -> None:
        self.texts[file] = text
        self.touch(file)

    def close(self, file: str) -> None:
        self.texts.pop(file, None)
        self.touch(file)

    def touch(self, file: str) -> None:
        """Marks the projects that hold the file as stale."""
        for root, opened in self.projects.items():
            opened.is_stale |= path_within(root, file) is not None

    def needs_check(self) -> bool:
        """Whether any project is stale, or has changed on disk."""
        for opened in self.projects.values():
            opened.is_stale = opened.is_stale or opened.has_changed_on_disk()
        return any(opened.is_stale for opened in self.projects.values())

    def refresh(self) -> None:
        """Checks what is stale. Roots are found anew, for a config file may have come or gone."""
        self._roots_of = {file: list(self._roots_for(file)) for file in self.texts}
        wanted = {root for roots in self._roots_of.values() for root in roots}
        wanted |= self.projects.keys() & map(root_around, self.folders)
        above = {file: self._roots_above(roots[0]) for file, roots in self._roots_of.items() if roots}
        self._roots_of |= {file: [*reversed(roots), *self._roots_of[file]] for file, roots in above.items()}
        self.only_above = {root for roots in above.values() for root in roots} - wanted
        wanted |= self.only_above
        self.projects = {root: self._up_to_date(root) for root in sorted(wanted)}

    def _roots_for(self, file: str) -> Iterator[str]:
        if (root := root_around(file)) and (path := path_within(root, file)):
            yield root
            if (checked := self._up_to_date(root).checked) and (inner := inner_root(checked.project, path)):
                yield inner

    def _roots_above(self, root: str) -> list[str]:
        checked = self._up_to_date(root).checked
        return list(roots_above(checked.project)) if checked else []

    def _up_to_date(self, root: str) -> OpenProject:
        if root not in self.projects:
            self.projects[root] = OpenProject(root, self._language)
        opened = self.projects[root]
        if opened.is_stale:
            paths = ((path_within(root, file), text) for file, text in self.texts.items())
            opened.check({path: text.encode(errors="replace") for path, text in paths if path})
        return opened

    def projects_of(self, file: str) -> list[OpenProject]:
        """The innermost first."""
        return [self.projects[root] for root in reversed(self._roots_of.get(file, ()))]

    def in_projects(self, file: str) -> Iterator[ProjectFile]:
        for opened in self.projects_of(file):
            if opened.checked and (path := path_within(opened.root, file)):
                yield ProjectFile(opened.checked, path)
