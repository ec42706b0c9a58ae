"""The commands that draw or count what the records hold: `graph`, `stats` and `audit`."""

from datetime import datetime

import click

from magi_lint.base.language import current, say, use_language
from magi_lint.cli import options, terminal
from magi_lint.commands import decisions
from magi_lint.commands.projects import require_records
from magi_lint.decisions.graphs import graphs
from magi_lint.report.figures import AUDIT_FORMATS, STATS_FORMATS
from magi_lint.report.graphs import GRAPH_FORMATS
from magi_lint.repository.root import relative_to

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command("stats")
@options.root
@click.option("--since", type=_DAY, metavar="YYYY-MM-DD", help="The first day to count.")
@click.option("--until", type=_DAY, metavar="YYYY-MM-DD", help="The last day to count.")
@options.format(*STATS_FORMATS)
@options.lang
def stats(root: str | None, since: datetime | None, until: datetime | None, format: str, lang: str | None) -> int:
    """Count the ADRs by status and guard, and show the probe figures by month."""
    with options.project_at(root, language=lang) as project:
        adrs, probes = decisions.stats(project, *(day.date() if day else None for day in (since, until)))
        terminal.emit(STATS_FORMATS[format](adrs, probes))
    return int(bool(probes.unreadable))


@click.command("graph")
@options.paths
@options.root
@options.format(*GRAPH_FORMATS)
@options.lang
def graph(paths: tuple[str, ...], root: str | None, format: str, lang: str | None) -> int:
    """Show the derived order of a log's atoms or a GSD phase's plans, or the relations of the ADRs."""
    with options.project_at(root, paths, language=lang) as project:
        require_records(project)
        with use_language("en" if format == "json" else current()):  # programs match on an edge's `reason`
            found = list(graphs(project))
        unread = project.unread_in_scope()
        for notice in project.skipped():
            terminal.notify(notice)
        for path, reading in unread.items():
            terminal.notify(say("{path} cannot be read: {cause}", path=path, cause=reading.cause))
        if not found:
            terminal.notify(say("There is no atom table, phase or ADR to draw."))
        terminal.emit(GRAPH_FORMATS[format](found))
    return int(bool(unread))


@click.command("audit")
@click.argument("record")
@click.option("--commits", required=True, metavar="RANGE", help="A range such as main..HEAD, or one commit.")
@options.root
@options.format(*AUDIT_FORMATS)
@options.lang
def audit(record: str, commits: str, root: str | None, format: str, lang: str | None) -> int:
    """Hold the writes that a log or plan declares against the commits that carried it out.

    Exit status 1 means that a file was written and not declared.
    """
    with options.project_at(root, [record], language=lang) as project:
        result = decisions.audit(project, relative_to(project.tree.root, record), commits)
        terminal.emit(AUDIT_FORMATS[format](result))
    return int(bool(result.undeclared))
