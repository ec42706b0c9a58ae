"""How every refactoring command writes: plan the change in memory, check the result, then write all or none."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace

from magi_lint.base import language, limits
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import is_markup
from magi_lint.commands.projects import lint, open_project, open_root
from magi_lint.commands.refactor.baseline import updated_baseline
from magi_lint.commands.refactor.edit_policy import EditPolicy
from magi_lint.commands.refactor.text_files import link_target, read_texts
from magi_lint.core.finding import Finding, Fix
from magi_lint.core.project import Project
from magi_lint.engine.fixing import apply_fixes
from magi_lint.engine.options import Options
from magi_lint.engine.run import Outcome
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.markup.document import Document, open_document
from magi_lint.report.changes import ManualStep, WriteResult
from magi_lint.repository.buffers import Buffers
from magi_lint.repository.journal import interruption
from magi_lint.repository.provenance import generated_or_vendored
from magi_lint.repository.transaction import FileChange, project_lock, validate_changes
from magi_lint.repository.writing import cannot_read

#: These rules ask git about the code, and git knows nothing of a change that is still in memory.
_CODE_FAMILIES = ("ref", "enforce")


class Revision:
    """A planned change. Its methods take each file's path after the change."""

    def __init__(self, project: Project, options: Options) -> None:
        #: As it is on disk.
        self.original = project
        self.options = options
        self.notices: list[str] = []
        #: Documents that may link to a moved file, by their paths on disk. Their links are verified too.
        self.referrers: set[str] = set()
        #: Whether some needed edit was refused, and left to the user.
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
            raise cannot_read(path, problem.cause) from None

    def on_disk(self, path: str) -> bytes:
        """A file's content before this revision."""
        return self._change_of(path).before or b""

    def document(self, path: str) -> Document:
        try:
            document = open_document(path, decode(self.read(path)).text)
            document.refuse_conflict()
            _ = document.blocks  # so that a malformed file is named here
        except Unreadable as problem:
            raise cannot_read(path, problem.cause) from None
        return document

    def _put(self, path: str, change: FileChange) -> None:
        if inherited := next(filter(self.original.is_inherited, (change.path, path)), None):
            raise UsageError(say("{path} is inherited; change it in its own repository", path=inherited))
        self._changes[path] = change
        self._project = None

    def _change_of(self, path: str) -> FileChange:
        return self._changes.get(path) or FileChange(path, content := self.read(path), content)

    def create(self, path: str, content: bytes) -> None:
        validate_changes(self.original.tree.root, [change := FileChange(path, None, content)])
        self._put(path, change)

    def move(self, old: str, new: str) -> None:
        validate_changes(self.original.tree.root, [change := self._change_of(old)._replace(moved_to=new)])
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
                    self.leave(path, fix.span.line, _skipped_edit_message(fix, problem.cause))
            else:
                self.write(path, apply_fixes(data, [fix for fix in own if self._is_allowed(policy, fix)]))

    def _is_allowed(self, policy: EditPolicy, fix: Fix) -> bool:
        objection = say("the file is inherited") if self.original.is_inherited(fix.path) else policy.refusal_reason(fix)
        if objection is None and not policy.can_encode(fix):
            objection = say("the file's encoding cannot hold that")
            if policy.record_named(fix) in self.moves.values():
                place = f"{fix.path}:{fix.span.line}: {_skipped_edit_message(fix, objection)}"
                raise UsageError(say("nothing was written, because these would lead nowhere:") + f"\n  {place}")
        if objection:
            self.has_stale_references = True
            self.leave(fix.path, fix.span.line, _skipped_edit_message(fix, objection))
        return objection is None

    def update_baseline(self, moves: Mapping[str, str], before: Project) -> None:
        """`before` is the project in which the moves are not made yet."""
        if before.tree.has(path := before.config.baseline):
            outcomes = before.derive(_lint_records), self.project.derive(_lint_records)
            self.write(path, updated_baseline(self.read(path), moves, *outcomes))

    def leave(self, path: str, line: int, reason: str) -> None:
        """Lists a line for a person to look at. A line keeps its first reason."""
        self._left.setdefault((path, line), reason)

    @property
    def left(self) -> list[ManualStep]:
        return [ManualStep(path, line, reason) for (path, line), reason in sorted(self._left.items())]

    @property
    def changes(self) -> list[FileChange]:
        return list(self._changes.values())

    @property
    def moves(self) -> dict[str, str]:
        return {change.path: change.moved_to for change in self._changes.values() if change.moved_to}


def _skipped_edit_message(fix: Fix, objection: str) -> str:
    return say("should have {text}, but {objection}", text=" ".join(fix.text.split()), objection=objection)


def revise(options: Options, plan: Callable[[Revision], None], *, dry_run: bool = False) -> WriteResult:
    """Runs `plan` under the project's lock. Raises `UsageError`, with nothing written, if the result is unsound."""
    tree, config = open_root(options)
    message_language = options.language or config.language or language.from_locale()
    with ExitStack() as stack:
        stack.enter_context(language.use_language(message_language))
        lock = None if dry_run else stack.enter_context(project_lock(tree.root))
        notices = list(lock.notices if lock else filter(None, [interruption(tree.root)]))
        try:
            revision = Revision(stack.enter_context(open_project(options)), options._replace(root=tree.root))
            plan(revision)
            verify(revision)
            changes = validate_changes(tree.root, revision.changes)
            if lock:
                lock.commit(changes)
        except UsageError as error:
            # The notices tell of an interrupted command that was rolled back, which may be the cause.
            raise UsageError("\n".join([str(error), *notices])) from None
    return WriteResult(tree.root, message_language, changes, revision.left, [*notices, *revision.notices], dry_run)


def verify(revision: Revision) -> None:
    """Refuses a change that breaks a link or adds an error. Updates the baseline, and lists new warnings."""
    if not revision.changes:
        return
    if broken := list(_broken_links(revision)):
        raise UsageError("\n".join([say("nothing was written, because these would lead nowhere:"), *broken]))
    revision.update_baseline(revision.moves, revision.original)
    added = _added_findings(
        revision.original.derive(_lint_records), revision.project.derive(_lint_records), revision.moves
    )
    # A new record is unfinished by design, and `check` says what it lacks.
    created = {change.path for change in revision.changes if change.before is None}
    added = [finding for finding in added if finding.path not in created or not _is_expected_in_a_skeleton(finding)]
    errors = [it for it in added if it.severity == "error" and it.path not in created]
    masked = set(_masked_by_duplicate_number(revision)) if errors else set()
    if own := [it for it in errors if (it.path, it.line, it.rule) not in masked]:
        lines = (f"  {it.path}:{it.line}: {it.rule}: {it.message}" for it in own)
        raise UsageError("\n".join([say("nothing was written, because the change would bring errors:"), *lines]))
    for finding in added:
        revision.leave(finding.path, finding.line, f"{finding.rule}: {finding.message}")


def _masked_by_duplicate_number(revision: Revision) -> Iterator[tuple[str, int, str]]:
    """The path, line and rule of the findings that a moved ADR's duplicate number was hiding.

    A reference to a duplicate number is not resolved, so ending the duplicate can reveal an older error.
    """
    collection, moves = revision.original.derive(AdrCollection), revision.moves
    findings = revision.original.derive(_lint_records).report.findings
    clashes = (it.involves for it in findings if it.rule == "adr/duplicate-number")
    duplicates = {path for paths in clashes if not moves.keys().isdisjoint(paths) for path in paths}
    for kept in duplicates:
        others = [path for path in collection.named if collection.original(path) in duplicates - {kept}]
        for it in _lint_records(revision.original_without(others)).report.findings:
            yield moves.get(it.path, it.path), it.line, it.rule


def _is_expected_in_a_skeleton(finding: Finding) -> bool:
    return finding.rule == "adr/placeholder" or not finding.rule.startswith("adr/")


def _lint_records(project: Project) -> Outcome:
    """The records' findings, regardless of what is new or history, so that two states can be compared."""
    families = [name for name in _CODE_FAMILIES if any(rule.family == name for rule in project.rules.values())]
    return lint(replace(project, change=None, named=()), Options(ignore=families, show_history=True))


def _added_findings(before: Outcome, after: Outcome, moves: Mapping[str, str]) -> list[Finding]:
    old, new = before.report.findings, after.report.findings
    had = Counter((moves.get(it.path, it.path), it.rule) for it in old)
    # Counted by rule too, since a fault of several records may now be reported on another of them.
    more = Counter(it.rule for it in new) - Counter(it.rule for it in old)
    added = []
    # Findings whose message is unchanged are matched first.
    messages = {it.message for it in old}
    for finding in sorted(new, key=lambda it: it.message not in messages):
        had[finding.path, finding.rule] -= 1
        if had[finding.path, finding.rule] < 0 and finding.rule in more:
            added.append(finding)
    return added


def _broken_links(revision: Revision) -> Iterator[str]:
    """The links that led to a file and no longer lead to it. One that is listed for a person is not counted."""
    before, after, moves = revision.original, revision.project, revision.moves
    changed = {change.path for change in revision.changes if change.before is not None}
    listed = {(left.path, left.line) for left in revision.left}
    for old in read_texts(before, sorted(changed | revision.referrers)):
        path = moves.get(old.path, old.path)
        new = next(read_texts(after, [path]), old) if old.path in changed else old
        old_links, new_links = old.links, new.links
        if old.path in moves:
            old_links, new_links = old.links_and_paths(before), new.links_and_paths(after)
        kept = Counter(link_target(after, link) for link in new_links)
        for link in old_links:
            is_left = (path, link.line) in listed and link.written in new.text
            if (target := link_target(before, link)) and not is_left:
                kept[target := moves.get(target, target)] -= 1
                if kept[target] < 0:
                    yield f"  {old.path}:{link.line}: {link.written}"
