"""Changes to several files, held in memory, so that the project can be read and checked as it would be."""

from collections.abc import Collection, Iterable, Mapping

from magi_lint.base import language, limits
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import is_markup
from magi_lint.commands.projects import open_project
from magi_lint.commands.refactor.edit_policy import EditPolicy
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.engine.fixing import apply_fixes
from magi_lint.engine.options import Options
from magi_lint.markup.document import Document, open_document
from magi_lint.report.changes import Left
from magi_lint.repository.buffers import Buffers
from magi_lint.repository.provenance import generated_or_vendored
from magi_lint.repository.transaction import FileChange, vet


class Revision:
    """A planned change. Its methods take each file's path after the change."""

    def __init__(self, project: Project, options: Options) -> None:
        #: As it is on disk.
        self.original = project
        self.options = options
        self.notices: list[str] = []
        #: Documents that may link to a moved file, by their paths on disk. Their links are verified too.
        self.referrers: set[str] = set()
        #: Set once an edit that was called for had to be left.
        self.has_stale_references = False
        self._left: dict[tuple[str, int], str] = {}
        self._changes: dict[str, FileChange] = {}
        self._project: Project | None = project

    @property
    def project(self) -> Project:
        """The project with the changes so far."""
        if self._project is None:
            self._project = self._open(self.options, {path: self.read(path) for path in self._changes}, self.moves)
        return self._project

    def without_moves(self, moves: Mapping[str, str]) -> Project:
        """The project with these files, which were moved outside this revision, back at their old names."""
        old_names = {new: old for old, new in moves.items()}
        contents = {old_names.get(path, path): self.read(path) for path in (*self._changes, *old_names)}
        return self._open(self.options._replace(paths=(), base=None, view="disk"), contents, {*old_names, *self.moves})

    def original_without(self, paths: Collection[str]) -> Project:
        return self._open(self.options, {}, paths)

    def _open(self, options: Options, contents: Mapping[str, bytes], removed: Collection[str]) -> Project:
        tree = Buffers(self.original.tree, contents, removed)
        with open_project(options._replace(language=language.current()), tree, self.original.memo) as project:
            return project

    def read(self, path: str) -> bytes:
        if path in self._changes:
            return self._changes[path].after or b""
        try:
            return self.original.tree.read(path, limits.METRICS_BYTES)
        except Unreadable as problem:
            raise _unreadable(path, problem) from None

    def on_disk(self, path: str) -> bytes:
        """A file's content before this revision."""
        return self._change_of(path).before or b""

    def document(self, path: str) -> Document:
        try:
            document = open_document(path, decode(self.read(path)).text)
            document.refuse_conflict()
            _ = document.blocks  # so that a malformed file is named here
        except Unreadable as problem:
            raise _unreadable(path, problem) from None
        return document

    def _put(self, path: str, change: FileChange) -> None:
        if inherited := next(filter(self.original.is_inherited, (change.path, path)), None):
            raise UsageError(say("{path} is inherited; change it in its own repository", path=inherited))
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
        """For a record, or a file of magi-lint's own. Any other file is changed through `edit`."""
        if content != (change := self._change_of(path)).after:
            self._put(path, change._replace(after=content))

    def edit(self, fixes: Iterable[Fix]) -> None:
        """Makes the edits that `EditPolicy` allows, and lists the others."""
        by_path: dict[str, list[Fix]] = {}
        for fix in fixes:
            by_path.setdefault(fix.path, []).append(fix)
        records = {*self.original.records, *self.moves.values()}
        config, git = self.original.config, self.original.tree.git
        marked = generated_or_vendored(git, by_path) if git and by_path else set()
        for path, own in by_path.items():
            is_own = (path in records and is_markup(path)) or path in (config.metrics_path, config.baseline)
            try:
                policy = EditPolicy(path, data := self.read(path), records, is_own=is_own, is_marked=path in marked)
            except Unreadable as problem:
                for fix in own:
                    self.leave(path, fix.span.line, _instead(fix, problem.cause))
            else:
                self.write(path, apply_fixes(data, [fix for fix in own if self._is_allowed(policy, fix)]))

    def _is_allowed(self, policy: EditPolicy, fix: Fix) -> bool:
        objection = say("the file is inherited") if self.original.is_inherited(fix.path) else policy.objection(fix)
        if objection is None and not policy.can_encode(fix):
            objection = say("the file's encoding cannot hold that")
            if policy.record_named(fix) in self.moves.values():
                place = f"{fix.path}:{fix.span.line}: {_instead(fix, objection)}"
                raise UsageError(say("nothing was written, because these would lead nowhere:") + f"\n  {place}")
        if objection:
            self.has_stale_references = True
            self.leave(fix.path, fix.span.line, _instead(fix, objection))
        return objection is None

    def leave(self, path: str, line: int, reason: str) -> None:
        """Lists a line for a person to look at. A line keeps its first reason."""
        self._left.setdefault((path, line), reason)

    @property
    def left(self) -> list[Left]:
        return [Left(path, line, reason) for (path, line), reason in sorted(self._left.items())]

    @property
    def changes(self) -> list[FileChange]:
        return list(self._changes.values())

    @property
    def moves(self) -> dict[str, str]:
        return {change.path: change.moved_to for change in self._changes.values() if change.moved_to}


def _instead(fix: Fix, objection: str) -> str:
    return say("should have {text}, but {objection}", text=" ".join(fix.text.split()), objection=objection)


def _unreadable(path: str, problem: Unreadable) -> UsageError:
    return UsageError(say("{path} cannot be read: {cause}. Nothing was written.", path=path, cause=problem.cause))
