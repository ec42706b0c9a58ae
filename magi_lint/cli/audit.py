import click

from magi_lint.cli import options, terminal
from magi_lint.commands.audit import audit
from magi_lint.report.audit import FORMATS
from magi_lint.repository.root import relative_to


@click.command("audit")
@click.argument("record")
@click.option("--commits", required=True, metavar="RANGE", help="A range such as main..HEAD, or one commit.")
@options.root
@options.format(*FORMATS)
@options.lang
def command(record: str, commits: str, root: str | None, format: str, lang: str | None) -> int:
    """Hold the writes that a log or plan declares against the commits that carried it out.

    Exit status 1 means that a file was written and not declared.
    """

    with options.project_at(root, [record], language=lang) as project:
        result = audit(project, relative_to(project.tree.root, record), commits)
        terminal.emit(FORMATS[format](result))
    return int(bool(result.undeclared))
