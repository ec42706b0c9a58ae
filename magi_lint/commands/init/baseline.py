"""The baseline step. It must hold the findings of the disk, of the index and of a fresh clone, which can differ."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from magi_lint.base import limits
from magi_lint.base.errors import UsageError
from magi_lint.base.language import count, say
from magi_lint.commands.baseline import AsCloned, entries_for, lint_without_baseline, unsuppressible_errors
from magi_lint.commands.init.choices import Choices
from magi_lint.commands.init.draft import Draft
from magi_lint.commands.init.git_hooks import PRE_COMMIT_CONFIGS
from magi_lint.commands.projects import open_project
from magi_lint.core.finding import Finding
from magi_lint.core.project import Project
from magi_lint.engine.baseline import BaselineKey, load_baseline, render_baseline
from magi_lint.engine.options import Options
from magi_lint.repository.buffers import Buffers
from magi_lint.repository.disk import working_tree
from magi_lint.repository.git import Entry, Git
from magi_lint.repository.root import CONFIG_NAMES
from magi_lint.repository.snapshot import Snapshot
from magi_lint.repository.tree import Content

_NO_BLOB_YET = Entry("100644", "")
#: `init` stages the file, which mends this.
_FIXED_BY_STAGING = "metrics/untracked"


class _Drafted(Buffers):
    """A tree with the draft's files in it, even those that git ignores."""

    @cached_property
    def files(self) -> list[str]:
        return sorted({*self._below.files, *self.unsaved})


class _DraftedSnapshot(Snapshot):
    """The index or a commit, with the draft's files in it."""

    def __init__(self, root: str, git: Git, entries: Mapping[str, Entry], contents: Mapping[str, bytes]) -> None:
        super().__init__(root, git, {**entries, **dict.fromkeys(contents, _NO_BLOB_YET)})
        self.unsaved = contents

    def read_all(self, paths: Sequence[str], limit: int) -> Iterator[Content]:
        staged = super().read_all([path for path in paths if path not in self.unsaved], limit)
        return (self.unsaved[path] if path in self.unsaved else next(staged) for path in paths)


class ProjectViews:
    """Opens one project as the user, the hook and a clone will see it, with the draft's files laid over it."""

    def __init__(self, root: Path, draft: Draft, options: Options) -> None:
        self.root = root
        self._draft = draft
        self._options = options._replace(root=str(root))
        self._disk = working_tree(str(root))
        git = self._disk.git
        self.adopted_commit = _adopted_commit(str(root), git) if git else None

    def on_disk(self) -> AbstractContextManager[Project]:
        return open_project(self._options, _Drafted(self._disk, self._draft.contents_under(self.root)))

    def as_committed(self) -> Iterator[AbstractContextManager[Project]]:
        """The project after a commit of everything, and after a commit of only what is staged."""
        if (git := self._disk.git) is not None:
            tree = _Drafted(AsCloned(self._disk), self._draft.contents_under(self.root))
            yield open_project(self._options._replace(view="uncommitted"), tree)
            yield self._snapshot(git, git.staged_entries())

    def findings_at(self, commit: str) -> Counter[BaselineKey]:
        git = self._disk.git
        assert git is not None
        with self._snapshot(git, git.entries_at(commit)) as project:
            return entries_for(lint_without_baseline(project).suppressible)

    def _snapshot(self, git: Git, entries: Mapping[str, Entry]) -> AbstractContextManager[Project]:
        tree = _DraftedSnapshot(str(self.root), git, entries, self._draft.contents_under(self.root))
        return open_project(self._options._replace(view="index"), tree)


def _adopted_commit(root: str, git: Git) -> str | None:
    """The merge base with the default branch, or else HEAD, if magi-lint is set up in that commit.

    In a fresh clone the hooks are missing though the project is adopted. Faults since that commit count as new.
    """
    branch, head = git.default_branch(), git.commit("HEAD")
    for commit in filter(None, (branch and head and git.merge_base(branch, head), head)):
        tree = Snapshot(root, git, git.entries_at(commit))
        shared = tree.read_all(list(filter(tree.has, ("pyproject.toml", *PRE_COMMIT_CONFIGS))), limits.RECORD_BYTES)
        if any(map(tree.has, CONFIG_NAMES)) or any(isinstance(it, bytes) and b"magi-lint" in it for it in shared):
            return commit
    return None


def plan_baseline(
    views: ProjectViews, draft: Draft, choices: Choices, *, default: bool, adopted_commit: str | None
) -> None:
    """Offers a baseline of today's findings, less history, and names the errors that will remain."""
    with views.on_disk() as project:
        path = views.root / project.config.baseline
        try:
            existing = load_baseline(project)
        except UsageError as corrupt:
            draft.todo.append(str(corrupt))
            return
        outcomes = [lint_without_baseline(project)]
    for view in views.as_committed():
        with view as project:
            outcomes.append(lint_without_baseline(project))
    found, errors = Counter[BaselineKey](), Counter[BaselineKey]()
    blocking: dict[tuple[str, str, str], Finding] = {}
    for outcome in outcomes:
        lasting = [finding for finding in outcome.suppressible if finding.rule != _FIXED_BY_STAGING]
        found |= entries_for(lasting)
        errors |= entries_for(finding for finding in lasting if finding.severity == "error")
        for finding in unsuppressible_errors(outcome):
            blocking.setdefault((finding.rule, finding.path, finding.subject), finding)

    if found and adopted_commit and not choices.answer("baseline"):
        found &= views.findings_at(adopted_commit)
    exists, number = draft.exists(path), (found - existing).total()
    if exists:
        default = default and not (adopted_commit and draft.is_tracked(path))
        wanted = bool((errors & found) - existing) and _wants_more_entries(choices, number, default=default)
    else:
        wanted = bool(found) and _wants_new_baseline(choices, number, default=default)
    if wanted:
        existing |= found
        draft.put(path, render_baseline(existing))
        draft.notes.append(
            count(
                number,
                "{path} lets today's {n} finding off.",
                "{path} lets today's {n} findings off.",
                path=draft.shown(path),
            )
        )
    if number := (errors - existing).total():
        draft.todo.append(
            count(
                number,
                "`check` will still fail on {n} error. Mend it, or run `magi-lint baseline`.",
                "`check` will still fail on {n} errors. Mend them, or run `magi-lint baseline`.",
            )
        )
    if wanted or exists:
        draft.to_commit.add(path)
    draft.todo.extend(
        _still_fails_message(views.root, draft, finding)
        for finding in blocking.values()
        if finding.rule not in draft.explained
    )


def _wants_new_baseline(choices: Choices, number: int, *, default: bool) -> bool:
    question = count(
        number, "Let today's {n} finding off, by a baseline?", "Let today's {n} findings off, by a baseline?"
    )
    hint = count(
        number,
        "`magi-lint init --baseline` adds a baseline of today's {n} finding.",
        "`magi-lint init --baseline` adds a baseline of today's {n} findings.",
    )
    return bool(choices.wants("baseline", question, hint, default=default))


def _wants_more_entries(choices: Choices, number: int, *, default: bool) -> bool:
    """`--baseline` only ever creates one: a script that runs it again must not let new faults off."""
    question = count(number, "Add {n} more finding to the baseline?", "Add {n} more findings to the baseline?")
    is_declined = choices.answer("baseline") is False
    return not is_declined and bool(choices.wants("baseline more", question, "", default=default))


def _still_fails_message(root: Path, draft: Draft, finding: Finding) -> str:
    place = f"{draft.shown(root / finding.path)}:{finding.line}"
    fact = say(
        "No baseline can hold {rule}, so a check will still fail at {place}: {message}",
        rule=finding.rule,
        place=place,
        message=finding.message,
    )
    return f"{fact}\n  {finding.help}"
