import click

from magi_lint.cli import options, terminal
from magi_lint.commands.audit import audit
from magi_lint.report.safety import json_text
from magi_lint.repository.root import relative_to


@click.command("audit")
@click.argument("record")
@click.option("--commits", required=True, metavar="RANGE", help="A range such as main..HEAD, or one commit.")
@options.root
@options.format("text", "json")
def command(record: str, commits: str, root: str | None, format: str) -> int:
    """Hold the writes that a log or plan declares against the commits that carried it out.

    Exit status 1 means that a file was written and not declared.
    """

    with options.project_at(root, [record]) as project:
        result = audit(project, relative_to(project.tree.root, record), commits)
    terminal.emit(json_text(result.as_data()) if format == "json" else result.as_text())
    return int(bool(result.undeclared))
