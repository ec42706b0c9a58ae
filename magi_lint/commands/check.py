"""Checking a project."""

from magi_lint.commands.projects import open_project, refuse_to_overwrite
from magi_lint.core.finding import Report
from magi_lint.engine.nesting import report_on
from magi_lint.engine.options import Options
from magi_lint.kinds.catalogue import CATALOGUE


def check(options: Options, output: str | None = None) -> Report:
    """`output` is where the report will be written, which must be no file that is checked."""
    with open_project(options) as project:
        if output is not None:
            refuse_to_overwrite(project, output)
        return report_on(CATALOGUE, project, options)
