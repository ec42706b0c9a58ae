import click

from magi_lint.cli import options, terminal
from magi_lint.commands.projects import require_records
from magi_lint.report.inspection import Inspection


@click.command("inspect")
@options.paths
@options.root
@options.format("text", "json")
@options.allow_empty
@options.lang
def command(paths: tuple[str, ...], root: str | None, format: str, allow_empty: bool, lang: str | None) -> int:
    """Show what was read from each record, with line numbers."""

    with options.project_at(root, paths, language=lang) as project:
        inspection = Inspection(project)
        if not allow_empty:
            require_records(project)
        for notice in (*project.notices, *project.skipped()):
            terminal.notify(notice)
        terminal.emit(inspection.as_json() if format == "json" else inspection.as_text())
    return int(bool(inspection.unreadable))
