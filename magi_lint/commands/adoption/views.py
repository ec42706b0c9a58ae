"""A project as the user, the hook and a fresh clone will each see it. What passes in one may fail in another."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from copy import copy
from functools import cached_property
from pathlib import Path

from magi_lint.commands.adoption.draft import Draft
from magi_lint.commands.projects import open_project
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.repository.buffers import Buffers
from magi_lint.repository.git import Entry, Git
from magi_lint.repository.snapshot import Snapshot
from magi_lint.repository.sparse import working_tree
from magi_lint.repository.tree import Content, Tree

_NO_BLOB_YET = Entry("100644", "")


class Cloned(Tree):
    """A working tree as a clone has it once all is committed: without ignored files and empty folders."""

    def __init__(self, disk: Tree) -> None:
        super().__init__(disk.root, disk.git)
        self._disk = disk

    @cached_property
    def files(self) -> list[str]:
        return [path for path in self._disk.files if self._disk.has(path)]

    @cached_property
    def _names(self) -> set[str]:
        return set(self.files)

    def under(self, folder: str) -> list[str]:
        return [path for path in self._disk.under(folder) if self.has(path.rstrip("/"))]

    def has(self, path: str) -> bool:
        if path in self._names or path in self.folders or path == ".":
            return True
        # It may lie behind a symbolic link, or in a submodule.
        return self._disk.has(path) and any(parent.as_posix() in self._names for parent in Path(path).parents)

    def read_all(self, paths: Sequence[str], limit: int) -> Iterator[Content]:
        return self._disk.read_all(paths, limit)


class _AllAdded(Cloned):
    """After `git add -A`. Citations are looked for in tracked files alone."""

    def __init__(self, disk: Tree, git: Git) -> None:
        super().__init__(disk)
        self.git = copy(git)
        self.git.index = dict.fromkeys(disk.files, _NO_BLOB_YET) | git.index


class _Drafted(Buffers):
    """Unlike an editor's buffers, these files are going to be committed, ignored or not."""

    @cached_property
    def files(self) -> list[str]:
        return sorted({*self._below.files, *self.unsaved})


class _DraftedIndex(Snapshot):
    def __init__(self, root: str, git: Git, contents: Mapping[str, bytes]) -> None:
        staged = git.staged_entries()
        super().__init__(root, git, staged | dict.fromkeys(contents, _NO_BLOB_YET))
        self.unsaved = contents
        self._contents = Buffers(Snapshot(root, git, staged), contents)

    def read_all(self, paths: Sequence[str], limit: int) -> Iterator[Content]:
        return self._contents.read_all(paths, limit)


class Views:
    """Of one project, with the draft so far laid over each."""

    def __init__(self, root: Path, draft: Draft, options: Options) -> None:
        self.root = root
        self._draft = draft
        self._options = options._replace(root=str(root))
        self._disk = working_tree(str(root))

    def on_disk(self) -> AbstractContextManager[Project]:
        return open_project(self._options, _Drafted(self._disk, self._draft.contents_under(self.root)))

    def every(self) -> Iterator[AbstractContextManager[Project]]:
        """The first commit may take everything on disk, or nothing but `init`'s files."""
        yield self.on_disk()
        if (git := self._disk.git) is not None:
            options, drafted = self._options, self._draft.contents_under(self.root)
            yield open_project(options._replace(view="uncommitted"), _Drafted(_AllAdded(self._disk, git), drafted))
            yield open_project(options._replace(view="index"), _DraftedIndex(str(self.root), git, drafted))
