"""`check`, the default command."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import click

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say, use_language
from magi_lint.cli import options, terminal
from magi_lint.commands.projects import check, refuse_empty
from magi_lint.core.finding import Report
from magi_lint.engine.options import Options, View
from magi_lint.report.formats import FORMATS, render
from magi_lint.report.summary import Style, summary_lines
from magi_lint.report.text import render_statistics, statistics_rows


class _Flags(NamedTuple):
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
def command(**given: Any) -> int:
    """Lint the records.

    With PATHs, the whole project is still the context, and the findings that involve those files are reported.
    """
    flags = _Flags(**given)
    if (flags.fix or flags.diff) and (flags.staged or flags.hook):
        raise UsageError(say("--fix and --diff work on the files on disk; leave out --staged and --hook"))
    run_options = _options(flags)
    if flags.github_event:
        from magi_lint.cli.github import with_event_base  # noqa: PLC0415  (only on GitHub)

        run_options = with_event_base(run_options)
    report = check(run_options, filter(None, (flags.output, flags.sarif_file)))
    if not (flags.allow_empty or flags.hook):
        refuse_empty(report)
    with use_language(report.language):
        if flags.fix or flags.diff:
            from magi_lint.cli import refactor  # noqa: PLC0415  (only for --fix and --diff)

            if flags.diff:
                return int(refactor.show_diff(report, flags.output, run_options) or _fails(report, flags))
            report = refactor.fix_and_check(report, run_options)
        _write_report(report, flags)
        if flags.format == "github" and (path := os.environ.get("GITHUB_STEP_SUMMARY")):
            from magi_lint.cli.github import add_job_summary  # noqa: PLC0415  (only on GitHub)

            add_job_summary(path, report, run_options)
    return int(_fails(report, flags))


def _view(flags: _Flags) -> View:
    if flags.hook and not flags.staged and os.environ.get("PRE_COMMIT"):
        return "checked-out"
    return "index" if flags.hook or flags.staged else "disk"


def _options(flags: _Flags) -> Options:
    run_options = Options(
        root=flags.root,
        paths=flags.paths,
        select=options.comma_separated(flags.select),
        ignore=options.comma_separated(flags.ignore),
        metrics_optional=flags.metrics_optional,
        view=_view(flags),
        base=flags.base,
        use_baseline=not flags.no_baseline,
        show_history=flags.all,
        in_ci=os.environ.get("CI", "").lower() not in ("", "0", "false"),
        use_cache=not flags.no_cache,
        language=flags.lang,
    )
    if flags.hook:
        # The root is where the hook was started: nothing else marks the root of one of prek's nested projects.
        run_options = run_options._replace(root=flags.root or ".", nested=flags.root is None, hook=True)
        # For a push that holds the root commit, pre-commit gives no range and names only the branch.
        pushed = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
        if flags.base is None:
            run_options = run_options._replace(base=os.environ.get("PRE_COMMIT_FROM_REF") or None, head=pushed or None)
    return options.for_command_line(run_options)


def _fails(report: Report, flags: _Flags) -> bool:
    return bool(report.summary.errors or (flags.strict and report.summary.warnings))


def _write_report(report: Report, flags: _Flags) -> None:
    style = Style(
        colour=flags.output is None and terminal.wants_colour(),
        quiet=flags.hook,
        shows_loosening=bool(flags.hook or flags.staged or flags.base or flags.github_event),
    )
    for notice in report.notices:
        terminal.notify(notice)
    if flags.hook and report.is_empty:
        terminal.notify(say("magi-lint: no records to check yet"))
    if flags.sarif_file:
        options.write_output(flags.sarif_file, render("sarif", report, style))
    is_plain_text = flags.format in ("text", "concise")
    text = (
        render_statistics(report, style) if flags.statistics and is_plain_text else render(flags.format, report, style)
    )
    if flags.output is None:
        terminal.emit(text)
    else:
        options.write_output(flags.output, text)
    if flags.statistics and not is_plain_text:
        terminal.notify("\n".join(statistics_rows(report, Style())))
    if flags.output is not None or flags.format in ("sarif", "gitlab"):
        terminal.notify("\n".join(summary_lines(report)))
