"""Options that several commands share."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import click

from magi_lint.base.language import LANGUAGES, use_language
from magi_lint.cli import terminal
from magi_lint.commands.projects import open_project
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.repository.writing import write_atomically

_MOST_WORKERS = 8


def _set_language(context: click.Context, _: click.Parameter, language: str | None) -> str | None:
    """Takes effect at once, so that errors from before the project is open are translated too."""
    if language:
        context.with_resource(use_language(language))
    return language


root = click.option(
    "--root", metavar="DIR", help="The project's root.  [default: the nearest folder with a config file or .git]"
)
lang = click.option(
    "--lang",
    type=click.Choice(LANGUAGES),
    callback=_set_language,
    help="The language.  [default: from the config, else the locale]",
)
paths = click.argument("paths", nargs=-1, metavar="[PATH]...")
dry_run = click.option("--dry-run", is_flag=True, help="Say what would be written, and write nothing.")
metrics_optional = click.option("--metrics-optional", is_flag=True, help="Allow the metrics file to be absent.")
allow_empty = click.option("--allow-empty", is_flag=True, help="Pass when there is no record at all.")


def format(*choices: str) -> Callable[[Any], Any]:
    return click.option(
        "--format", type=click.Choice(choices), default=choices[0], show_default=True, help="The output format."
    )


def for_writing(command: Callable[..., None]) -> Callable[..., None]:
    """The options of every command that edits or creates records."""
    return dry_run(lang(root(command)))


def for_command_line(options: Options) -> Options:
    """Adds what the API does without: worker processes and a progress bar."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return options._replace(workers=min(cores, _MOST_WORKERS), progress=terminal.with_progress)


def project_at(root: str | None, paths: Sequence[str] = (), **options: Any) -> AbstractContextManager[Project]:
    return open_project(for_command_line(Options(root, paths, **options)))


def write_output(path: str, text: str) -> None:
    write_atomically(path, text.encode(errors="backslashreplace"))


def comma_separated(given: Iterable[str]) -> list[str]:
    """The values of an option that may be repeated, or hold a list with commas."""
    return [value.strip() for values in given for value in values.split(",")]
