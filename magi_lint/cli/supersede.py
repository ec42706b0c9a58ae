import click

from magi_lint.cli import changed, options
from magi_lint.commands.changing.superseding import supersede
from magi_lint.engine.options import Options
from magi_lint.repository.root import find_root


@click.command("supersede")
@click.argument("old")
@click.argument("new")
@options.dry_run
@options.lang
@options.root
def command(old: str, new: str, dry_run: bool, lang: str | None, root: str | None) -> None:
    """Mark the ADR OLD as superseded by the ADR NEW, in both records and in the index.

    Each is a number or a path.
    """
    asked = options.for_command_line(Options(root=find_root(root, [old]), language=lang))
    changed.show(supersede(asked, old, new, dry_run=dry_run))
