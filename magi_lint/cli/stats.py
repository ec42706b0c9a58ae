from datetime import datetime

import click

from magi_lint.cli import options, terminal
from magi_lint.commands.projects import require_records
from magi_lint.report.safety import json_text
from magi_lint.report.stats import as_table, statistics

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command("stats")
@options.root
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="The first day to count.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="The last day to count.")
@options.format("text", "json")
def command(root: str | None, since: datetime | None, until: datetime | None, format: str) -> int:
    """Show the probe figures, by month and in total."""

    if since and until and since > until:
        raise click.UsageError("--since is after --until.")
    with options.project_at(root) as project:
        stats = statistics(project, *(day.date().isoformat() if day else None for day in (since, until)))
        if stats["metrics"]["state"] == "absent":
            require_records(project)
    terminal.emit(json_text(stats) if format == "json" else as_table(stats))
    return int(bool(stats["unreadable"]))
