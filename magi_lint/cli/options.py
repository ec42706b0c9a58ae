"""Options that several commands share."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

import click

from magi_lint.language import LANGUAGES

if TYPE_CHECKING:
    from magi_lint.engine.project import Project

root = click.option(
    "--root", metavar="DIR", help="The project's root.  [default: the nearest folder with a config file or .git]"
)
lang = click.option(
    "--lang", type=click.Choice(LANGUAGES), help="The language.  [default: from the config, else the locale]"
)
paths = click.argument("paths", nargs=-1, metavar="[PATH]...")
dry_run = click.option("--dry-run", is_flag=True, help="Say what would be written, and write nothing.")
metrics_optional = click.option("--metrics-optional", is_flag=True, help="Allow the metrics file to be absent.")
allow_empty = click.option("--allow-empty", is_flag=True, help="Pass when there is no record at all.")


def format(*choices: str) -> Callable[[Any], Any]:
    return click.option(
        "--format", type=click.Choice(choices), default=choices[0], show_default=True, help="The output format."
    )


def project_at(root: str | None, paths: Sequence[str] = (), **options: Any) -> "AbstractContextManager[Project]":
    from magi_lint.checking import for_command_line
    from magi_lint.engine.project import Options, open_project
    from magi_lint.kinds import KINDS

    return open_project(KINDS, for_command_line(Options(root, paths, **options)))
