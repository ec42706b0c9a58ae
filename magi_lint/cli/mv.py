import click

from magi_lint.cli import changed, options
from magi_lint.commands.changing.moving import move
from magi_lint.engine.options import Options
from magi_lint.repository.root import find_root


@click.command("mv")
@click.argument("old")
@click.argument("new")
@options.dry_run
@options.lang
@options.root
def command(old: str, new: str, dry_run: bool, lang: str | None, root: str | None) -> None:
    """Rename a record, and follow it in links, citations, indexes, metrics anchors, the baseline and the config.

    NEW may be a folder. A plan's summary goes with it.
    """
    asked = options.for_command_line(Options(root=find_root(root, [old]), language=lang))
    changed.show(move(asked, old, new, dry_run=dry_run))
