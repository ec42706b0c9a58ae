"""Checking a project."""

from collections.abc import Iterable

from magi_lint.catalogue import CATALOGUE
from magi_lint.commands.projects import open_project, refuse_to_overwrite
from magi_lint.core.finding import Report
from magi_lint.engine.options import Options
from magi_lint.engine.run import lint_with_nested


def check(options: Options, outputs: Iterable[str] = ()) -> Report:
    """`outputs` are where the report will be written; none may be a file that is checked."""
    if options.view == "disk" and options.base is None:
        options = options._replace(view="uncommitted")
    with open_project(options) as project:
        for output in outputs:
            refuse_to_overwrite(project, output)
        return lint_with_nested(CATALOGUE, project, options)
