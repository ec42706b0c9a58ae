"""Finding, opening and linting a project of the known kinds, for every command."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress

from magi_lint.base.errors import UsageError
from magi_lint.base.language import from_locale, say, use_language
from magi_lint.base.paths import is_under, path_key
from magi_lint.base.storage import Memo
from magi_lint.catalogue import CATALOGUE
from magi_lint.config.settings import Config
from magi_lint.core.finding import Report
from magi_lint.core.project import Project
from magi_lint.engine import opening, run
from magi_lint.engine.not_checked import NO_CHANGE
from magi_lint.engine.options import Options
from magi_lint.repository.disk import working_tree
from magi_lint.repository.root import CONFIG_NAMES, find_root, is_within
from magi_lint.repository.tree import Tree

_DEFAULT_OPTIONS = Options()


def open_project(
    options: Options, tree: Tree | None = None, memo: Memo | None = None
) -> AbstractContextManager[Project]:
    return opening.open_project(CATALOGUE, options, tree, memo)


def open_root(options: Options, tree: Tree | None = None) -> tuple[Tree, Config]:
    return opening.open_root(CATALOGUE, options, tree)


def lint(project: Project, options: Options = _DEFAULT_OPTIONS) -> run.Outcome:
    """Runs the rules on an open project."""
    return run.lint(CATALOGUE, project, options)


def check(options: Options, outputs: Iterable[str] = ()) -> Report:
    """`magi-lint check`. Raises if one of `outputs`, the files for the report, is itself checked."""
    if options.view == "disk" and options.base is None:
        options = options._replace(view="uncommitted")
    with open_project(options) as project:
        for output in outputs:
            refuse_to_overwrite(project, output)
        return run.lint_with_nested(CATALOGUE, project, options)


def language_of(options: Options) -> str:
    """The language for messages. A broken config does not raise here; the locale then decides."""
    with suppress(UsageError):
        return options.language or open_root(options)[1].language or from_locale()
    return from_locale()


def _nothing_found(root: str, notes: Iterable[str]) -> UsageError:
    message = say(
        "no record was found under {root}. Pass --root, or set `folders` in .magi-lint.yaml; "
        "--allow-empty lets `check` pass with none.",
        root=root,
    )
    return UsageError("\n".join([message, *notes]))


def refuse_empty(report: Report) -> None:
    if report.is_empty:
        gaps = (gap.message for gap in report.summary.not_checked if gap.reason != NO_CHANGE)
        warnings = (f"{finding.path}:{finding.line}: {finding.message}" for finding in report.findings)
        with use_language(report.language):
            raise _nothing_found(report.root, (*report.notices, *gaps, *warnings))


def require_records(project: Project) -> None:
    if not project.records_in_scope() and not project.unread_in_scope():
        raise _nothing_found(project.tree.root, project.skipped())


def refuse_to_overwrite(project: Project, output: str) -> None:
    """Raises if the output is a file that this project, or any other in the repository, reads."""
    tree, full = project.tree, os.path.realpath(output)
    if not is_within(full, tree.git.top if tree.git else tree.root):
        return
    nested = (os.path.join(tree.root, folder) for folder in project.nested_roots)
    others = {root for root in (*nested, find_root(None, [full])) if root != tree.root and is_within(full, root)}
    with ExitStack() as stack:
        owners = [project, *(stack.enter_context(open_project(Options(), working_tree(root))) for root in others)]
        is_read = any(_reads(owner, full) for owner in owners)
    if is_read:
        raise UsageError(say("{path} is a file that magi-lint reads; nothing was written", path=output))


def _reads(project: Project, full: str) -> bool:
    """Whether the project reads the file, or would if the config did not exclude it."""
    settings = (project.config.metrics_path, project.config.baseline, *CONFIG_NAMES, "pyproject.toml")
    excluded = (path for found in project.found.values() for path in found if project.boundary.excludes(path))
    path = full.removeprefix(os.path.join(project.tree.root, "")).replace(os.sep, "/")
    known = (*project.records, *project.companions, *project.unreadable, *settings, *excluded)
    return path_key(path) in map(path_key, known)


def root_around(path: str) -> str | None:
    """The root of a file's project, or None if that would be the whole home folder and there is no config."""
    root = find_root(None, [path])
    holds_home = is_within(os.path.realpath(os.path.expanduser("~")), root)
    return None if holds_home and not _has_config(root) else root


def roots_above(project: Project) -> Iterator[str]:
    """The roots of the projects that hold this one, the nearest first, as far as the top of the repository."""
    folder, git = project.tree.root, project.tree.git
    while (parent := os.path.dirname(folder)) != folder and (git is None or is_within(parent, git.top)):
        if _has_config(parent) or (git and find_root(None, [parent]) == parent):
            yield parent
        folder = parent


def _has_config(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in CONFIG_NAMES)


def absolute_path(root: str, path: str) -> str:
    return os.path.normpath(os.path.join(root, path))


def relative_path(file: str, start: str) -> str:
    """As `os.path.relpath`, but always with `/`."""
    return os.path.relpath(file, start).replace(os.sep, "/")


def with_real_folder(file: str) -> str:
    """The path with the symbolic links among its folders resolved. The file itself may still be a link."""
    return os.path.join(os.path.realpath(os.path.dirname(file)), os.path.basename(file))


def path_within(root: str, file: str) -> str | None:
    """A file's path relative to the root, or None if it lies outside. It need not exist, and a link is not followed."""
    real = with_real_folder(file)
    return relative_path(real, root) if is_within(real, root) else None


def inner_root(project: Project, path: str) -> str | None:
    """The root of the nested project that holds a file which this project does not read."""
    if path in project.readings:
        return None
    holders = [folder for folder in project.nested_roots if is_under(path, folder)]
    return absolute_path(project.tree.root, max(holders, key=len)) if holders else None
