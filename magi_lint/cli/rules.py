import click

from magi_lint.base.language import speaking
from magi_lint.catalogue import RULES
from magi_lint.cli import options, terminal
from magi_lint.commands.projects import language_of
from magi_lint.engine.options import Options
from magi_lint.report import manual


@click.command("rules")
@options.format("text", "json", "markdown")
@options.lang
def command(format: str, lang: str | None) -> None:
    """List the rules, with their default severity."""
    render = {"text": manual.listed, "json": manual.as_json, "markdown": manual.reference}[format]
    with speaking(language_of(Options(language=lang)) if format == "text" else "en"):
        terminal.emit(render(RULES.values()))
