"""`magi-lint init`. It plans every step, then writes all of the files or none. It only ever adds."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from magi_lint.base import language
from magi_lint.base.errors import UsageError
from magi_lint.base.language import listing, say
from magi_lint.catalogue import CATALOGUE
from magi_lint.commands.init.agents import plan_agents
from magi_lint.commands.init.baseline import ProjectViews, plan_baseline
from magi_lint.commands.init.choices import Choices, Origin, find_origin
from magi_lint.commands.init.draft import Draft, ensure_config
from magi_lint.commands.init.git_hooks import Activation, GitHooks
from magi_lint.commands.init.metrics import TRACK, plan_metrics
from magi_lint.commands.init.workflow import plan_workflow
from magi_lint.commands.projects import language_of, open_project, open_root
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.repository.git import Git
from magi_lint.repository.staging import stage, unstaged
from magi_lint.repository.transaction import Lock, project_lock, validate_changes

_SHARED_CONFIG = "pyproject.toml"


class InitResult(NamedTuple):
    """What `init` did, or would do. Paths are from the root."""

    found: str
    created: list[str]
    added_to: list[str]
    staged: list[str]
    #: Whether pre-commit or prek was told to install its hooks.
    switched_on: bool
    notes: list[str]
    #: What is left for the user to do.
    todo: list[str]
    #: How to get each step that was not taken.
    hints: list[str]
    language: str


class _Plan(NamedTuple):
    draft: Draft
    activation: Activation
    to_stage: list[str]


def set_up(options: Options, choices: Choices, repo: str | None, rev: str | None, *, dry_run: bool) -> InitResult:
    with language.use_language(language_of(options)), ExitStack() as stack:
        origin, options = find_origin(repo, rev), options._replace(language=language.current())
        tree, _ = open_root(options)
        if choices.is_interactive:
            # A first pass asks the questions, so that no lock is held while the user thinks.
            _plan(options, choices, origin, lambda folder: None)
        locks: dict[Path, Lock] = {}

        def lock(folder: Path) -> None:
            if not dry_run and folder not in locks:
                locks[folder] = stack.enter_context(project_lock(str(folder)))

        lock(Path(tree.git.top if tree.git else tree.root))
        lock(Path(tree.root))
        draft, activation, to_stage = _plan(options, choices, origin, lock)
        if dry_run:
            validate_changes(str(draft.top), draft.files.values())
        else:
            locks[draft.top].commit(draft.files.values())
            if draft.git:
                _activate(draft.git, activation, to_stage)
        return InitResult(
            found="" if choices.has_asked else choices.preface,
            created=[draft.shown(path) for path, file in draft.files.items() if file.before is None],
            added_to=[draft.shown(path) for path, file in draft.files.items() if file.before is not None],
            staged=[draft.shown(draft.top / path) for path in to_stage],
            switched_on=bool(activation.events),
            notes=[*(notice for held in locks.values() for notice in held.notices), *dict.fromkeys(draft.notes)],
            todo=list(dict.fromkeys(draft.todo)),
            hints=list(choices.hints.values()),
            language=language.current(),
        )


def _plan(options: Options, choices: Choices, origin: Origin | None, lock: Callable[[Path], None]) -> _Plan:
    """Drafts every step. `lock` is called for each nested project before it is read."""
    with open_project(options) as project:
        git, draft = project.tree.git, Draft(project.tree.root, project.tree.git)
        choices.preface = _records_found(project)
        ensure_config(project, draft)
    hooks = git and GitHooks(git, draft)
    # Once the hooks are on, any finding is new, and a second `init` must not put it in the baseline unasked.
    is_adopted = hooks.is_on if hooks else project.tree.has(project.config.baseline)
    default = not (is_adopted and project.config.source)

    # A hook at the top checks the projects below it too. They go first, since a config takes one out of the outer.
    covers_nested = git is not None and not git.prefix and choices.is_implied("hooks")
    nested = [draft.root / folder for folder in project.nested_roots] if covers_nested else []
    nested = [root for root in nested if root.is_dir()]  # a sparse checkout may lack it
    for root in nested:
        lock(root)
    outer = ProjectViews(draft.root, draft, options)
    for views in (*(ProjectViews(root, draft, options) for root in reversed(nested)), outer):
        with views.on_disk() as part:
            if part.config.source:
                ensure_config(part, draft)
            plan_metrics(part, draft, choices)
        plan_baseline(
            views, draft, choices, default=default, adopted_commit=views.adopted_commit or outer.adopted_commit
        )

    activation = hooks.plan(choices, origin) if hooks else None
    if git:
        draft.todo += _advice_for_clones(project, git) if activation else ()
        plan_workflow(git, draft, choices, origin, has_records=bool(project.records))
    else:
        draft.notes.append(say("This is no git repository, so no hook or workflow is added."))
    plan_agents(draft, choices)
    needs_staging = activation is not None or choices.answer(TRACK)
    to_stage = list(_to_stage(draft.git, draft)) if needs_staging and draft.git else []
    return _Plan(draft, activation or Activation(), to_stage)


def _advice_for_clones(project: Project, git: Git) -> Iterator[str]:
    if untracked := [path for path in project.records if path not in git.index]:
        yield say("A clone lacks these records until you `git add` them: {paths}", paths=listing(untracked))
    if project.nested_roots and not project.records:
        folders = listing(project.nested_roots)
        yield say("Outside a hook, check each of these projects with `--root`: {paths}", paths=folders)


def _records_found(project: Project) -> str:
    numbers = Counter(CATALOGUE.kind_of(record).name for record in project.records.values())
    found = [kind.phrase(kind.name, numbers[kind.name]) for kind in CATALOGUE.kinds if numbers[kind.name]]
    return say("Found {records}.", records=say(", ").join(found)) if found else say("Found no records yet.")


def _to_stage(git: Git, draft: Draft) -> Iterator[str]:
    """The files that the hook needs in the index, less other tools' files that also hold the user's edits."""
    paths = {draft.from_top(path): path for path in (*draft.files, *draft.to_commit) if path.is_relative_to(draft.top)}
    names = sorted(name for name in paths if not name.startswith(".git/"))
    edited, ignored = unstaged(git, names), git.ignored(names)
    for name in names:
        path, file = paths[name], draft.files.get(paths[name])
        is_ours = path in draft.to_commit and path.name != _SHARED_CONFIG
        if name not in git.index:
            if path in draft.to_commit or (file and file.before is None and name not in ignored):
                yield name
        elif name in edited and not is_ours:
            if file:
                todo = say("{path} also holds edits of yours, so `git add` it yourself.", path=draft.shown(path))
                draft.todo.append(todo)
        elif file or name in edited:
            yield name


def _activate(git: Git, activation: Activation, to_stage: list[str]) -> None:
    try:
        stage(git, to_stage)
        activation.run(git)
    except UsageError as error:
        advice = say("The files are written, but the hooks are not on. Mend that, and run the same command again.")
        raise UsageError(f"{error}\n{advice}") from None
