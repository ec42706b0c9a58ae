import click

from magi_lint.base.language import current, say, speaking
from magi_lint.cli import options, terminal
from magi_lint.commands.projects import require_records
from magi_lint.kinds.across.graphs import graphs
from magi_lint.report.graph_formats import FORMATS


@click.command("graph")
@options.paths
@options.root
@options.format(*FORMATS)
@options.lang
def command(paths: tuple[str, ...], root: str | None, format: str, lang: str | None) -> int:
    """Show the derived order of a log's atoms or a GSD phase's plans, or the relations of the ADRs."""

    with options.project_at(root, paths, language=lang) as project:
        require_records(project)
        with speaking("en" if format == "json" else current()):  # programs match on an edge's `reason`
            found = list(graphs(project))
        unread = project.unread_in_scope()
        for notice in project.skipped():
            terminal.notify(notice)
        for path, reading in unread.items():
            terminal.notify(say("{path} cannot be read: {cause}", path=path, cause=reading.cause))
        if not found:
            terminal.notify(say("There is no atom table, phase or ADR to draw."))
        terminal.emit(FORMATS[format](found))
    return int(bool(unread))
