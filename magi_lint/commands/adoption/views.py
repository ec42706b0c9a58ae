"""A project as the user, the hook and a fresh clone will each see it. What passes in one may fail in another."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from magi_lint.base.paths import is_under
from magi_lint.commands.adoption.draft import Draft
from magi_lint.commands.projects import open_project
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.repository.buffers import Buffers
from magi_lint.repository.snapshot import Snapshot
from magi_lint.repository.sparse import working_tree
from magi_lint.repository.tree import Content, Tree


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


class _Drafted(Buffers):
    """Unlike an editor's buffers, these files are going to be committed, ignored or not."""

    def __init__(self, below: Tree, contents: Mapping[str, bytes]) -> None:
        super().__init__(below, contents)
        self.is_snapshot = below.is_snapshot
        self._drafted = contents

    @cached_property
    def files(self) -> list[str]:
        return sorted({*self._below.files, *self._drafted})

    def has(self, path: str) -> bool:
        return self._below.has(path) or any(is_under(name, path) for name in self._drafted)


class Views:
    """Of one project, with the draft so far laid over each."""

    def __init__(self, root: Path, draft: Draft, options: Options) -> None:
        self.root = root
        self._draft = draft
        self._options = options._replace(root=str(root))
        self._disk = working_tree(str(root))

    def _opened(self, tree: Tree, options: Options) -> AbstractContextManager[Project]:
        unadded = (path for path in self._draft.essential if not self._draft.is_tracked(path))
        return open_project(options, _Drafted(tree, self._draft.contents_under(self.root, unadded)))

    def on_disk(self) -> AbstractContextManager[Project]:
        return self._opened(self._disk, self._options)

    def every(self) -> Iterator[AbstractContextManager[Project]]:
        """The disk comes first. The index counts because the first commit may take nothing but `init`'s files."""
        yield self.on_disk()
        if (git := self._disk.git) is not None:
            yield self._opened(Cloned(self._disk), self._options._replace(view="uncommitted"))
            yield self._opened(
                Snapshot(str(self.root), git, git.staged_entries()), self._options._replace(view="index")
            )
