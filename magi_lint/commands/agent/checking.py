"""Checking an agent's change: what is uncommitted, and the commits since it began."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from magi_lint.base.language import current
from magi_lint.base.storage import digest
from magi_lint.catalogue import CATALOGUE
from magi_lint.commands.projects import absolute_path, lint, open_project, open_root
from magi_lint.core.finding import Finding, Loosening
from magi_lint.core.project import Project
from magi_lint.engine.opening import nested_tree
from magi_lint.engine.options import Options
from magi_lint.engine.run import lint_with_nested
from magi_lint.repository.change import Change
from magi_lint.repository.commits import committed_since, unmerged_branches
from magi_lint.repository.disk import working_tree
from magi_lint.repository.root import is_within


class Problems(NamedTuple):
    """What one project holds for the agent to mend or to confirm."""

    root: str
    language: str
    errors: Sequence[Finding]
    loosenings: Sequence[Loosening] = ()
    #: Files that many records involve, such as the metrics file. Editing one does not bring in their errors.
    shared: Collection[str] = ()
    #: Empty for what is checked out.
    branch: str = ""

    def involving(self, paths: Collection[str]) -> "Problems":
        """Only the problems that are in these files, or involve them."""
        own = set(paths).difference(self.shared)
        return self._replace(
            errors=[error for error in self.errors if error.path in paths or not own.isdisjoint(error.involves)],
            loosenings=[loosening for loosening in self.loosenings if loosening.path in paths],
        )

    @property
    def paths(self) -> set[str]:
        return {path for error in self.errors for path in error.involves} | {it.path for it in self.loosenings}

    @property
    def identities(self) -> set[str]:
        return {self._identity(problem) for problems in (self.errors, self.loosenings) for problem in problems}

    def without(self, identities: Collection[str]) -> "Problems":
        return self._only(lambda problem: self._identity(problem) not in identities)

    def outside(self, folders: Collection[str]) -> "Problems":
        return self._only(lambda it: not any(is_within(absolute_path(self.root, it.path), top) for top in folders))

    def without_pending(self) -> "Problems":
        """Without the errors that only mean unfinished work, such as a probe that is still to come."""
        return self._replace(errors=[error for error in self.errors if not error.pending])

    def _only(self, is_kept: Callable[[Finding | Loosening], bool]) -> "Problems":
        errors, loosenings = filter(is_kept, self.errors), filter(is_kept, self.loosenings)
        return self._replace(errors=list(errors), loosenings=list(loosenings))

    def _identity(self, problem: Finding | Loosening) -> str:
        """A key that stays the same when the problem's line moves."""
        key = problem.fingerprint if isinstance(problem, Finding) else problem.key
        return digest(absolute_path(self.root, problem.path), key)


class AgentChange:
    """The change in one project. `start_tips` are the branch tips from when the agent began."""

    def __init__(self, root: str, start_tips: Sequence[str] | None, language: str | None) -> None:
        self._tree = working_tree(root)
        self._start_tips = start_tips or ()
        git = self._tree.git
        #: The top of its work tree.
        self.top = git.top if git else root
        self._committed = committed_since(git, start_tips) if git and start_tips is not None else None
        base = self._committed.base if self._committed else None
        self._options = Options(root, view="uncommitted", base=base, nested=True, language=language)

    def open(self) -> AbstractContextManager[Project]:
        return open_project(self._options, self._tree)

    def problems(self, project: Project, was_edited: Callable[[str], bool], *, nested: bool = True) -> Problems:
        """The problems that involve a changed file, or an edited one that git ignores. Outside git, all problems."""
        options = self._options._replace(nested=nested)
        if self._tree.git is None or self._committed is None or project.change is None:
            return _all_problems(project, options)
        # The project's change also holds what was merged in from branches that are older than the session.
        uncommitted = Change(self._tree, self._tree.git) if self._committed.base else project.change
        changed = self._committed.paths | uncommitted.paths
        changed.update(filter(was_edited, project.readings.keys() - self._tree.git.index.keys()))
        if not changed:
            return Problems(self._tree.root, current(), ())
        return _all_problems(project, options).involving(changed)

    def problems_on_other_branches(self) -> Iterator[Problems]:
        """The problems in what the agent committed on branches that are no longer checked out."""
        if not (self._start_tips and (git := self._tree.git)):
            return
        for branch in unmerged_branches(git, self._start_tips):
            if (committed := committed_since(git, self._start_tips, branch)).paths:
                options = self._options._replace(base=committed.base, head=branch)
                with open_project(options) as project:
                    found = _all_problems(project, options).involving(committed.paths)
                yield found._replace(branch=branch.removeprefix("refs/heads/"))


def errors_after_edit(project: Project, paths: Collection[str]) -> Problems:
    """The errors that involve these files. Those of unfinished work are told only when the agent stops."""
    report = lint(project).report
    errors = [finding for finding in report.findings if finding.severity == "error"]
    return Problems(report.root, report.language, errors, shared=project.companions).without_pending().involving(paths)


def _all_problems(project: Project, options: Options) -> Problems:
    report = lint_with_nested(CATALOGUE, project, options)
    shared = set(project.companions)
    for folder in project.nested_roots if options.nested else ():
        _, config = open_root(options, nested_tree(project, folder, options))
        shared.add(f"{folder}/{config.metrics_path}")
    errors = [finding for finding in report.findings if finding.severity == "error"]
    return Problems(report.root, report.language, errors, report.loosenings, shared)
