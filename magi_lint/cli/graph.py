import click

from magi_lint import terminal
from magi_lint.cli import options


@click.command("graph")
@options.paths
@options.root
@options.format("text", "mermaid", "dot", "json")
def command(paths: tuple[str, ...], root: str | None, format: str) -> int:
    """Show the derived order of a log's atoms, a GSD phase's plans, or the ADRs."""
    from magi_lint.insight.graph_formats import FORMATS
    from magi_lint.insight.graphs import graphs

    with options.project_at(root, paths) as project:
        found = list(graphs(project))
        project.require_records()
        unread = [f"{path} cannot be read: {reading.cause}" for path, reading in project.unread_in_scope().items()]
        for notice in (*project.skipped(), *unread, *["There is no atom table, phase or ADR to draw."] * (not found)):
            terminal.notify(notice)
    terminal.emit(FORMATS[format](found))
    return int(bool(unread))
