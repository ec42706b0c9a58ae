import click

from magi_lint.cli import options, terminal
from magi_lint.commands.inspect import inspect
from magi_lint.commands.projects import require_records
from magi_lint.report.inspection import as_json, as_text


@click.command("inspect")
@options.paths
@options.root
@options.format("text", "json")
@options.allow_empty
@options.lang
def command(paths: tuple[str, ...], root: str | None, format: str, allow_empty: bool, lang: str | None) -> int:
    """Show what was read from each record, with line numbers."""

    with options.project_at(root, paths, language=lang) as project:
        inspection = inspect(project)
        if not allow_empty:
            require_records(project)
        for notice in (*project.notices, *project.skipped()):
            terminal.notify(notice)
        terminal.emit(as_json(inspection) if format == "json" else as_text(inspection))
    optional = {path for path, companion in project.companions.items() if companion.optional}
    return int(bool(inspection.unreadable.keys() - optional))
