"""Changes to several files, held in memory, so that the project can be read and judged as it would be."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack

from magi_lint.base import language, limits
from magi_lint.base.decoding import decode, lines_with_ends
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.commands.projects import open_project, open_root
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.engine.fixing import apply_fixes
from magi_lint.engine.options import Options
from magi_lint.markup.document import Document
from magi_lint.markup.formats import open_document
from magi_lint.report.changes import Changed, Left
from magi_lint.repository.buffers import Buffers
from magi_lint.repository.journal import interruption
from magi_lint.repository.transaction import FileChange, project_lock, vet
from magi_lint.repository.tree import Without


class Revision:
    """Files go by the names that they would have."""

    def __init__(self, project: Project, options: Options) -> None:
        #: As it is on disk.
        self.original = project
        self.options = options
        self.left: list[Left] = []
        self.notices: list[str] = []
        self._changes: dict[str, FileChange] = {}
        self._project: Project | None = project

    @property
    def project(self) -> Project:
        if self._project is None:
            self._project = self._open(self.options, {})
        return self._project

    def without_moves(self, moves: Mapping[str, str]) -> Project:
        """The project with these files, which were moved outside this revision, back at their old names."""
        return self._open(self.options._replace(paths=(), base=None), {new: old for old, new in moves.items()})

    def _open(self, options: Options, renamed: Mapping[str, str]) -> Project:
        gone = {*renamed, *(change.path for change in self._changes.values() if change.moved_to)}
        contents = {renamed.get(path, path): self.read(path) for path in (*self._changes, *renamed)}
        tree = Buffers(Without(self.original.tree, gone), contents)
        with open_project(options._replace(language=language.current()), tree, self.original.memo) as project:
            return project

    def read(self, path: str) -> bytes:
        if path in self._changes:
            return self._changes[path].after or b""
        try:
            return self.original.tree.read(path, limits.METRICS_BYTES)
        except Unreadable as problem:
            raise _unreadable(path, problem) from None

    def document(self, path: str) -> Document:
        try:
            document = open_document(path, decode(self.read(path)).text)
            document.refuse_conflict()
            _ = document.blocks  # so that a malformed file is named here
        except Unreadable as problem:
            raise _unreadable(path, problem) from None
        return document

    def _put(self, path: str, change: FileChange) -> None:
        self._changes[path] = change
        self._project = None

    def _change_of(self, path: str) -> FileChange:
        return self._changes.get(path) or FileChange(path, content := self.read(path), content)

    def create(self, path: str, content: bytes) -> None:
        vet(self.original.tree.root, [change := FileChange(path, None, content)])
        self._put(path, change)

    def move(self, old: str, new: str) -> None:
        vet(self.original.tree.root, [change := self._change_of(old)._replace(moved_to=new)])
        self._changes.pop(old, None)
        self._put(new, change)

    def write(self, path: str, content: bytes) -> None:
        if content != (change := self._change_of(path)).after:
            self._put(path, change._replace(after=content))

    def edit(self, fixes: Iterable[Fix]) -> None:
        """Of two fixes that overlap, the one that starts first is made."""
        by_path: dict[str, list[Fix]] = {}
        for fix in fixes:
            by_path.setdefault(fix.path, []).append(fix)
        for path, own in by_path.items():
            try:
                self.write(path, apply_fixes(self.read(path), own))
            except Unreadable as problem:
                raise _unreadable(path, problem) from None

    def leave(self, path: str, line: int, reason: str) -> None:
        self.left.append(Left(path, line, reason))

    @property
    def changes(self) -> list[FileChange]:
        return list(self._changes.values())


def with_lines(data: bytes, first: int, last: int, new: list[str]) -> bytes:
    """With some whole lines replaced."""
    decoded = decode(data)
    old = lines_with_ends(decoded.text)
    start, stop = (len(decoded.mark + decoded.encode("".join(old[:count]))) for count in (first - 1, last))
    ending = old[last - 1][len(old[last - 1].rstrip("\r\n")) :]
    return data[:start] + decoded.encode(decoded.line_end.join(new) + ending) + data[stop:]


def _unreadable(path: str, problem: Unreadable) -> UsageError:
    return UsageError(say("{path} cannot be read: {cause}. Nothing was written.", path=path, cause=problem.cause))


def revise(options: Options, plan: Callable[[Revision], None], *, dry_run: bool = False) -> Changed:
    """Reads the project and carries out the plan under the lock, all or none."""
    tree, config = open_root(options)
    spoken = options.language or config.language or language.from_locale()
    with ExitStack() as stack:
        stack.enter_context(language.speaking(spoken))
        lock = None if dry_run else stack.enter_context(project_lock(tree.root))
        notices = list(lock.notices if lock else filter(None, [interruption(tree.root)]))
        try:
            revision = Revision(stack.enter_context(open_project(options)), options._replace(root=tree.root))
            plan(revision)
            changes = vet(tree.root, revision.changes)
            if lock:
                lock.commit(changes)
        except UsageError as error:
            # What was undone stays undone, and may be why the request no longer fits.
            raise UsageError("\n".join([str(error), *notices])) from None
    return Changed(tree.root, spoken, changes, sorted(set(revision.left)), [*notices, *revision.notices], dry_run)
