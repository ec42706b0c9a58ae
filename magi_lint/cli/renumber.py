import click

from magi_lint.cli import changed, options
from magi_lint.commands.changing.moving import renumber
from magi_lint.engine.options import Options
from magi_lint.repository.root import find_root


@click.command("renumber")
@click.argument("path")
@click.argument("number", type=click.IntRange(min=0), required=False)
@options.dry_run
@options.lang
@options.root
def command(path: str, number: int | None, dry_run: bool, lang: str | None, root: str | None) -> None:
    """Give an ADR another number: its file name, title, front matter, index row and citations.

    Without NUMBER it gets the next one that no local or remote-tracking branch has.
    """
    asked = options.for_command_line(Options(root=find_root(root, [path]), language=lang))
    changed.show(renumber(asked, path, number, dry_run=dry_run))
