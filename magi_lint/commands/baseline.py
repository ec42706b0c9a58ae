"""`baseline`: writes today's findings to the baseline file."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.errors import UsageError
from magi_lint.base.language import use_language
from magi_lint.commands.projects import language_of, lint, open_project, refuse_empty
from magi_lint.core.finding import Finding
from magi_lint.core.project import Project
from magi_lint.engine.baseline import BaselineKey, load_baseline, render_baseline
from magi_lint.engine.options import Options
from magi_lint.engine.run import Outcome
from magi_lint.repository.root import find_root
from magi_lint.repository.transaction import FileChange, project_lock, validate_changes
from magi_lint.repository.tree import Content, Tree
from magi_lint.repository.writing import current_content


class AsCloned(Tree):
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


class BaselineResult(NamedTuple):
    path: str
    entries: int
    added: int
    dropped: int
    #: The errors that no baseline may hold.
    remaining: list[Finding]
    notices: list[str]
    language: str


def lint_without_baseline(project: Project) -> Outcome:
    return lint(project, Options(use_baseline=False))


def entries_for(findings: Iterable[Finding]) -> Counter[BaselineKey]:
    return Counter(BaselineKey.of(finding.path, finding.rule, finding.subject) for finding in findings)


def unsuppressible_errors(outcome: Outcome) -> list[Finding]:
    """The errors that a baseline may not hold."""
    suppressible = {finding.fingerprint for finding in outcome.suppressible}
    errors = (finding for finding in outcome.report.findings if finding.severity == "error")
    return [finding for finding in errors if finding.fingerprint not in suppressible]


def write_baseline(options: Options, *, prune: bool, allow_empty: bool, dry_run: bool) -> BaselineResult:
    root, options = find_root(options.root), options._replace(view="uncommitted")
    with (
        use_language(language_of(options)),
        nullcontext() if dry_run else project_lock(root) as lock,
        open_project(options) as project,
    ):
        path, old = project.config.baseline, _old_entries(project, prune=prune)
        outcome = lint_without_baseline(project)
        if not (allow_empty or prune):
            refuse_empty(outcome.report)
        found = entries_for(outcome.suppressible) | _entries_in_a_clone(project, options)
        # An entry whose rule could not run here may still be needed elsewhere.
        unchecked = Counter(
            {
                key: number
                for key, number in old.items()
                if key.rule in project.rules and not outcome.suppressions.was_checked(key.rule, key.path)
            }
        )
        # A shallow clone cannot date a record, so it still needs the entries of faults that are let off as history.
        history = entries_for(item.finding for item in outcome.report.let_off if item.by == "history")
        # An entry under an earlier release's key is not among those found, and may still let a fault off.
        needed = (found & old) | lint(project).suppressions.matched if prune else found
        entries = needed | unchecked | (history & old)
        before = current_content(root, path, limits.METRICS_BYTES) if project.tree.has(path) else None
        changes = validate_changes(root, [FileChange(path, before, render_baseline(entries))])
        if lock:
            lock.commit(changes)
        return BaselineResult(
            path=path,
            entries=entries.total(),
            added=(entries - old).total(),
            dropped=(old - entries).total(),
            remaining=unsuppressible_errors(outcome),
            notices=list(lock.notices) if lock else [],
            language=outcome.report.language,
        )


def _old_entries(project: Project, *, prune: bool) -> Counter[BaselineKey]:
    try:
        return load_baseline(project)
    except UsageError:
        if prune:
            raise
        return Counter()  # writing it anew is the way to mend a corrupt one


def _entries_in_a_clone(project: Project, options: Options) -> Counter[BaselineKey]:
    """The findings of a fresh clone, which lacks ignored files. Empty if it would lack the config too."""
    clone, source = AsCloned(project.tree), project.config.source
    if project.tree.git is None or (source and not clone.has(source)):
        return Counter()
    with open_project(options, clone) as cloned:
        return entries_for(lint_without_baseline(cloned).suppressible)
