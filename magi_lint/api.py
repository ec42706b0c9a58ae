"""The Python API."""

import os
from collections.abc import Iterable

from magi_lint.base.errors import UsageError
from magi_lint.base.language import LANGUAGES
from magi_lint.commands import decisions, projects
from magi_lint.commands.why import answer_why
from magi_lint.core.finding import Finding, Report
from magi_lint.decisions.entries import Listing
from magi_lint.decisions.search import SearchAnswer
from magi_lint.decisions.why import Answer
from magi_lint.engine.options import Options, View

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
    history: bool = False,
    cache: bool = True,
    lang: str | None = None,
    nested: bool = False,
) -> Report:
    """Lint the project at `root`, and give the findings with the summary of what was and was not checked.

    The arguments are the flags of `magi-lint check`. What is exit status 2 there raises UsageError here.
    `history` is `--all`. `nested` checks the projects in sub-folders too, as the hook does.
    """
    options = Options(
        os.fspath(root),
        _names(paths),
        _names(select),
        _names(ignore),
        metrics_optional,
        view="index" if staged else "disk",
        base=base,
        use_baseline=baseline,
        show_history=history,
        use_cache=cache,
        language=_language(lang),
        nested=nested,
    )
    report = projects.check(options)
    if not allow_empty:
        projects.refuse_empty(report)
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
    history: bool = False,
    cache: bool = True,
    lang: str | None = None,
    nested: bool = False,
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
        history=history,
        cache=cache,
        lang=lang,
        nested=nested,
    ).findings


def why(
    root: StrPath = ".",
    paths: Iterable[StrPath] = (),
    *,
    staged: bool = False,
    base: str | None = None,
    cache: bool = True,
    lang: str | None = None,
) -> Answer:
    """The decisions that bear on each of `paths`, or on each file of the change that `staged` or `base` gives.

    The arguments are the flags of `magi-lint why`. What is exit status 2 there raises UsageError here.
    """
    view: View = "index" if staged else "disk"
    options = Options(os.fspath(root), _names(paths), view=view, base=base, use_cache=cache, language=_language(lang))
    return answer_why(options)


def list_decisions(
    root: StrPath = ".",
    paths: Iterable[StrPath] = (),
    *,
    status: Iterable[str] = (),
    kind: Iterable[str] = (),
    tag: Iterable[str] = (),
    attention: bool = False,
    cache: bool = True,
    lang: str | None = None,
) -> Listing:
    """The decisions that pass every filter. The arguments are the flags of `magi-lint list`."""
    options = Options(os.fspath(root), _names(paths), use_cache=cache, language=_language(lang))
    return decisions.list_decisions(options, _names(status), _names(kind), _names(tag), attention)


def search(
    root: StrPath,
    query: str,
    *,
    kind: Iterable[str] = (),
    limit: int = 10,
    cache: bool = True,
    lang: str | None = None,
) -> SearchAnswer:
    """The decisions that match the words of `query`, best first. The arguments are the flags of `magi-lint search`."""
    options = Options(os.fspath(root), use_cache=cache, language=_language(lang))
    return decisions.search(options, query, limit, _names(kind))


def _language(lang: str | None) -> str | None:
    if lang not in (None, *LANGUAGES):
        raise UsageError(f"lang is {lang!r}, but must be one of {', '.join(LANGUAGES)}")
    return lang


def _names(given: Iterable[StrPath] | StrPath) -> list[str]:
    return [os.fspath(name) for name in ([given] if isinstance(given, str | os.PathLike) else given)]
