"""Opening and judging a project of the known kinds, for every use case."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager

from magi_lint.base.errors import UsageError
from magi_lint.base.memo import Memo
from magi_lint.base.paths import path_key
from magi_lint.config.settings import Config
from magi_lint.core.finding import Report
from magi_lint.core.project import Project
from magi_lint.engine import opening, run
from magi_lint.engine.options import Options
from magi_lint.kinds.catalogue import CATALOGUE
from magi_lint.repository.root import CONFIG_NAMES
from magi_lint.repository.tree import Tree

_EVERY_RULE = Options()


def open_project(
    options: Options, tree: Tree | None = None, memo: Memo | None = None
) -> AbstractContextManager[Project]:
    return opening.open_project(CATALOGUE, options, tree, memo)


def open_root(options: Options) -> tuple[Tree, Config]:
    return opening.open_root(CATALOGUE, options)


def lint(project: Project, options: Options = _EVERY_RULE) -> run.Outcome:
    """Of the options, `select`, `ignore` and `use_baseline` count here."""
    return run.lint(CATALOGUE, project, options)


def _nothing_found(root: str, notes: Iterable[str]) -> UsageError:
    advice = "Pass --root, or set `folders` in .magi-lint.yaml; --allow-empty lets `check` pass with none."
    return UsageError("\n".join([f"no record was found under {root}. {advice}", *notes]))


def refuse_empty(report: Report) -> None:
    if report.is_empty:
        raise _nothing_found(report.root, (*report.notices, *(gap.message for gap in report.summary.not_checked)))


def require_records(project: Project) -> None:
    if not project.asked_about() and not project.unread_in_scope():
        raise _nothing_found(project.tree.root, project.skipped())


def refuse_to_overwrite(project: Project, output: str) -> None:
    settings = (project.config.metrics_path, project.config.baseline, *CONFIG_NAMES, "pyproject.toml")
    path = os.path.realpath(output).removeprefix(os.path.join(project.tree.root, "")).replace(os.sep, "/")
    if path_key(path) in map(path_key, (*project.records, *project.companions, *project.unreadable, *settings)):
        raise UsageError(f"--output {output} names a file that magi-lint reads; nothing was written")
