import click

from magi_lint.cli import options, terminal
from magi_lint.commands.projects import require_records
from magi_lint.kinds.across.graphs import graphs
from magi_lint.report.graph_formats import FORMATS


@click.command("graph")
@options.paths
@options.root
@options.format("text", "mermaid", "dot", "json")
def command(paths: tuple[str, ...], root: str | None, format: str) -> int:
    """Show the derived order of a log's atoms, a GSD phase's plans, or the ADRs."""

    with options.project_at(root, paths) as project:
        found = list(graphs(project))
        require_records(project)
        unread = [f"{path} cannot be read: {reading.cause}" for path, reading in project.unread_in_scope().items()]
        for notice in (*project.skipped(), *unread, *["There is no atom table, phase or ADR to draw."] * (not found)):
            terminal.notify(notice)
    terminal.emit(FORMATS[format](found))
    return int(bool(unread))
