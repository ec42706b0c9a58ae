"""The commands that find decisions: `list`, `search` and `why`."""

import click

from magi_lint.base.language import speaking
from magi_lint.cli import options, terminal
from magi_lint.commands.why import ask
from magi_lint.engine.options import Options
from magi_lint.report.why import FORMATS


@click.command("why")
@options.paths
@options.root
@options.format("text", "json", "markdown")
@click.option("--staged", is_flag=True, help="Ask about the files that are staged.")
@click.option("--base", metavar="REF", help="Ask about the files changed since the merge base with REF.")
@options.lang
def why(paths: tuple[str, ...], root: str | None, format: str, staged: bool, base: str | None, lang: str | None) -> int:
    """Show the decisions that bear on each file, the strongest tie first."""
    asked = Options(root=root, paths=paths, view="index" if staged else "disk", base=base, language=lang)
    answer = ask(options.for_command_line(asked))
    with speaking(answer.language):
        terminal.emit(FORMATS[format](answer))
    return 0
