from datetime import datetime

import click

from magi_lint.cli import options, terminal
from magi_lint.commands.stats import stats
from magi_lint.report.stats import FORMATS

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command("stats")
@options.root
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="The first day to count.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="The last day to count.")
@options.format(*FORMATS)
@options.lang
def command(root: str | None, since: datetime | None, until: datetime | None, format: str, lang: str | None) -> int:
    """Show the probe figures, by month and in total."""

    with options.project_at(root, language=lang) as project:
        figures = stats(project, *(day.date() if day else None for day in (since, until)))
        terminal.emit(FORMATS[format](figures))
    return int(bool(figures.unreadable))
