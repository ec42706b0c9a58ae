"""The Python API."""

import os
from collections.abc import Iterable

from magi_lint.engine.finding import Finding, Report

StrPath = str | os.PathLike[str]


def run(
    root: StrPath = ".",
    paths: Iterable[StrPath] = (),
    *,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    metrics_optional: bool = False,
    allow_empty: bool = False,
    staged: bool = False,
    base: str | None = None,
    baseline: bool = True,
    cache: bool = True,
    lang: str | None = None,
) -> Report:
    """Lint the project at `root`, and give the findings with the summary of what was and was not checked.

    The arguments are the flags of `magi-lint check`. What is exit status 2 there raises UsageError here.
    """
    from magi_lint.engine.project import Options, open_project, refuse_empty
    from magi_lint.engine.run import lint
    from magi_lint.errors import UsageError
    from magi_lint.kinds import KINDS
    from magi_lint.language import LANGUAGES

    if lang not in (None, *LANGUAGES):
        raise UsageError(f"lang is {lang!r}, but must be one of {', '.join(LANGUAGES)}")
    options = Options(
        os.fspath(root),
        _names(paths),
        _names(select),
        _names(ignore),
        metrics_optional,
        view="index" if staged else "disk",
        base=base,
        use_baseline=baseline,
        use_cache=cache,
        language=lang,
    )
    with open_project(KINDS, options) as project:
        report = lint(project).report
    if not allow_empty:
        refuse_empty(report)
    return report


def check(
    root: StrPath = ".",
    paths: Iterable[StrPath] = (),
    *,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    metrics_optional: bool = False,
    allow_empty: bool = False,
    staged: bool = False,
    base: str | None = None,
    baseline: bool = True,
    cache: bool = True,
    lang: str | None = None,
) -> list[Finding]:
    """The findings of `run`, in order of path, line and rule."""
    return run(
        root,
        paths,
        select=select,
        ignore=ignore,
        metrics_optional=metrics_optional,
        allow_empty=allow_empty,
        staged=staged,
        base=base,
        baseline=baseline,
        cache=cache,
        lang=lang,
    ).findings


def _names(given: Iterable[StrPath] | StrPath) -> list[str]:
    return [os.fspath(name) for name in ([given] if isinstance(given, str | os.PathLike) else given)]
