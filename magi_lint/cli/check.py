"""`check`, the default command."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import click

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say, speaking
from magi_lint.cli import options, terminal
from magi_lint.commands.projects import check, refuse_empty
from magi_lint.core.finding import Report
from magi_lint.engine.options import Options, View
from magi_lint.report.formats import FORMATS, render
from magi_lint.report.summary import Style, summary_lines
from magi_lint.report.text import render_statistics, statistics_rows


class _Request(NamedTuple):
    paths: Sequence[str]
    root: str | None
    format: str
    output: str | None
    select: Sequence[str]
    ignore: Sequence[str]
    strict: bool
    metrics_optional: bool
    allow_empty: bool
    staged: bool
    base: str | None
    hook: bool
    no_baseline: bool
    all: bool
    no_cache: bool
    fix: bool
    diff: bool
    statistics: bool
    sarif_file: str | None
    github_event: bool
    lang: str | None


@click.command("check")
@options.paths
@options.root
@options.format(*FORMATS)
@click.option("--output", metavar="FILE", help="Write the report to FILE, as UTF-8.")
@click.option("--sarif-file", metavar="FILE", help="Also write a SARIF report to FILE.")
@click.option("--statistics", is_flag=True, help="Show a count for each rule, in place of the findings.")
@click.option("--select", multiple=True, metavar="RULES", help="Run only these rules or families (comma-separated).")
@click.option("--ignore", multiple=True, metavar="RULES", help="Do not run these rules or families.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.metrics_optional
@options.allow_empty
@click.option("--staged", is_flag=True, help="Judge the index, and its change from HEAD.")
@click.option("--base", metavar="REF", help="Also judge the change since the merge base with REF.")
@click.option(
    "--github-event", is_flag=True, help="Fetch missing history, and take the base from the workflow's event."
)
@click.option("--hook", is_flag=True, help="Run as a git hook: judge the index, and be quiet when all is well.")
@click.option("--all", is_flag=True, help="Report history too: finished plans, and records older than their rule.")
@click.option("--no-baseline", is_flag=True, help="Report the faults in the baseline too.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
@click.option("--fix", is_flag=True, help="Mend what is mechanical and changes no claim.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and change nothing.")
@options.lang
def command(**flags: Any) -> int:
    """Lint the records.

    With PATHs, the whole project is still the context, and the findings that involve those files are reported.
    """
    request = _Request(**flags)
    if (request.fix or request.diff) and (request.staged or request.hook):
        raise UsageError(say("--fix and --diff work on the files on disk; leave out --staged and --hook"))
    run_options = _options(request)
    if request.github_event:
        from magi_lint.cli.github import with_event_base  # noqa: PLC0415  (only on GitHub)

        run_options = with_event_base(run_options)
    report = check(run_options, filter(None, (request.output, request.sarif_file)))
    if not (request.allow_empty or request.hook):
        refuse_empty(report)
    with speaking(report.language):
        if request.fix or request.diff:
            from magi_lint.cli import refactor  # noqa: PLC0415  (a command of its own, in all but name)

            if request.diff:
                return int(refactor.show_diff(report, request.output, run_options) or _fails(report, request))
            report = refactor.fix_and_check(report, run_options)
        _deliver(report, request)
        if request.format == "github" and (path := os.environ.get("GITHUB_STEP_SUMMARY")):
            from magi_lint.cli.github import add_job_summary  # noqa: PLC0415  (only on GitHub)

            add_job_summary(path, report, run_options)
    return int(_fails(report, request))


def _view(request: _Request) -> View:
    if request.hook and not request.staged and os.environ.get("PRE_COMMIT"):
        return "checked-out"
    return "index" if request.hook or request.staged else "disk"


def _options(request: _Request) -> Options:
    run_options = Options(
        root=request.root,
        paths=request.paths,
        select=options.comma_separated(request.select),
        ignore=options.comma_separated(request.ignore),
        metrics_optional=request.metrics_optional,
        view=_view(request),
        base=request.base,
        use_baseline=not request.no_baseline,
        show_history=request.all,
        in_ci=os.environ.get("CI", "").lower() not in ("", "0", "false"),
        use_cache=not request.no_cache,
        language=request.lang,
    )
    if request.hook:
        # A hook is started once, at the top of its project; prek's nested projects have no other mark.
        run_options = run_options._replace(root=request.root or ".", nested=request.root is None, hook=True)
        # For a push that holds the root commit, pre-commit gives no range and names only the branch.
        pushed = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
        if request.base is None:
            run_options = run_options._replace(base=os.environ.get("PRE_COMMIT_FROM_REF") or None, head=pushed or None)
    return options.for_command_line(run_options)


def _fails(report: Report, request: _Request) -> bool:
    return bool(report.summary.errors or (request.strict and report.summary.warnings))


def _deliver(report: Report, request: _Request) -> None:
    style = Style(
        colour=request.output is None and terminal.wants_colour(),
        quiet=request.hook,
        shows_loosening=bool(request.hook or request.staged or request.base or request.github_event),
    )
    for notice in report.notices:
        terminal.notify(notice)
    if request.hook and report.is_empty:
        terminal.notify(say("magi-lint: no records to check yet"))
    if request.sarif_file:
        options.write_output(request.sarif_file, render("sarif", report, style))
    for_people = request.format in ("text", "concise")
    text = (
        render_statistics(report, style) if request.statistics and for_people else render(request.format, report, style)
    )
    if request.output is None:
        terminal.emit(text)
    else:
        options.write_output(request.output, text)
    if request.statistics and not for_people:
        terminal.notify("\n".join(statistics_rows(report, Style())))
    if request.output is not None or request.format in ("sarif", "gitlab"):
        terminal.notify("\n".join(summary_lines(report)))
