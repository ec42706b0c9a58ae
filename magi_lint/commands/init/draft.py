"""What `init` is going to write and say, held back until every step is planned."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.commands.init.additions import Addition, CannotAdd, as_text, with_added
from magi_lint.commands.text import with_lines_appended
from magi_lint.core.project import Project
from magi_lint.repository.git import Git
from magi_lint.repository.root import CONFIG_NAMES
from magi_lint.repository.transaction import FileChange
from magi_lint.repository.writing import current_content

_NEW_CONFIG = b"# The standard layout needs no settings. This file marks the root for magi-lint.\nversion: 1\n"


class Draft:
    def __init__(self, root: str, git: Git | None) -> None:
        self.root = Path(root)
        #: A project in a sub-folder has its hooks and its workflow at the top of the repository.
        self.top = Path(git.top if git else root)
        self.git = git and git.at_top()
        self.files: dict[Path, FileChange] = {}
        #: The files that must be staged for a commit to pass, whether or not this run writes them.
        self.to_commit: set[Path] = set()
        #: What was done, for the user to read.
        self.notes: list[str] = []
        #: What is left for the user to do.
        self.todo: list[str] = []
        #: The rules whose errors `todo` already explains.
        self.explained: set[str] = set()

    def shown(self, path: Path) -> str:
        """A path as messages give it: from the root, or absolute if it is outside the repository."""
        return Path(os.path.relpath(path, self.root) if path.is_relative_to(self.top) else path).as_posix()

    def from_top(self, path: Path) -> str:
        return path.relative_to(self.top).as_posix()

    def is_tracked(self, path: Path) -> bool:
        return self.git is not None and self.from_top(path) in self.git.index

    def exists(self, path: Path) -> bool:
        return path in self.files or os.path.lexists(path)

    def read(self, path: Path) -> bytes:
        """The file's content after the steps so far; empty if it is absent."""
        if path in self.files:
            return self.files[path].after or b""
        base = self.top if path.is_relative_to(self.top) else path.parent
        name = path.relative_to(base).as_posix()
        entry = self.git.index.get(name) if self.git and base == self.top else None
        if entry and entry.skipped and not os.path.lexists(path):
            raise UsageError(say("{path} is outside this sparse checkout; nothing was written", path=self.shown(path)))
        return current_content(str(base), name, limits.METRICS_BYTES)

    def put(self, path: Path, content: bytes, mode: int | None = None) -> None:
        # The hooks of a linked work tree lie outside it.
        content_before, name = self.read(path), self.from_top(path) if path.is_relative_to(self.top) else str(path)
        if path in self.files:
            self.files[path] = self.files[path]._replace(after=content)
        elif not os.path.lexists(path):
            self.files[path] = FileChange(name, None, content, mode=mode)
        elif content != content_before:
            self.files[path] = FileChange(name, content_before, content)

    def append(self, path: Path, lines: Sequence[str]) -> None:
        try:
            self.put(path, with_lines_appended(self.read(path), lines))
        except Unreadable as problem:
            raise self._unreadable_error(path, problem, "\n".join(lines)) from None

    def add(self, path: Path, addition: Addition) -> bool:
        """Merges settings into a YAML or TOML file. False if that had to be left to the user."""
        by_hand = as_text(path.name, addition)
        try:
            self.put(path, with_added(path.name, self.read(path), addition))
        except Unreadable as problem:
            raise self._unreadable_error(path, problem, by_hand) from None
        except CannotAdd:
            advice = say("{path} cannot be added to safely. Merge this into it by hand:", path=self.shown(path))
            self.todo.append(f"{advice}\n{by_hand}")
            return False
        return True

    def _unreadable_error(self, path: Path, problem: Unreadable, by_hand: str) -> UsageError:
        advice = say("Nothing was written. Mend the file, or add this by hand:")
        return UsageError(f"{self.shown(path)}:{problem.line}: {problem.cause}. {advice}\n{by_hand}")

    def require_on_path(self, caller: str) -> None:
        """Warns if magi-lint is not on PATH, where `caller` will look for it."""
        if shutil.which("magi-lint") is None:
            self.todo.append(say("{agent} looks for `magi-lint` on PATH, where it is not now.", agent=caller))

    def contents_under(self, root: Path) -> dict[str, bytes]:
        """The files under a folder that `init` writes or stages, by their paths in it."""
        paths = (path for path in (*self.files, *self.to_commit) if path.is_relative_to(root))
        inner = {path.relative_to(root).as_posix(): self.read(path) for path in paths}
        return {name: content for name, content in inner.items() if not name.startswith(".git/")}


def config_path(project: Project) -> Path:
    return Path(project.tree.root, project.config.source or CONFIG_NAMES[0])


def ensure_config(project: Project, draft: Draft) -> None:
    path = config_path(project)
    if not draft.exists(path):
        draft.put(path, _NEW_CONFIG)
    draft.to_commit.add(path)
