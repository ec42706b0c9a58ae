"""What `check` does only in a GitHub Actions run."""

import os

from magi_lint.cli import terminal
from magi_lint.commands.github_event import with_event
from magi_lint.commands.why import answer_why
from magi_lint.core.finding import Report
from magi_lint.engine.options import Options
from magi_lint.report.github import SUMMARY_BYTES, job_summary


def with_event_base(run_options: Options) -> Options:
    run_options, notice = with_event(run_options, os.environ)
    if notice:
        terminal.notify(notice)
    return run_options


def add_job_summary(path: str, report: Report, run_options: Options) -> None:
    decisions = answer_why(run_options) if run_options.base else None
    with open(path, "ab") as file:
        file.write(job_summary(report, SUMMARY_BYTES - file.tell(), decisions))
