"""`rules` and `explain`."""

import click

from magi_lint.base.language import speaking
from magi_lint.catalogue import RULES
from magi_lint.cli import options, terminal
from magi_lint.commands.projects import language_of
from magi_lint.config.settings import check_rule_names
from magi_lint.engine.options import Options
from magi_lint.report import manual


@click.command("rules")
@options.format("text", "json", "markdown")
@options.lang
def rules(format: str, lang: str | None) -> None:
    """List the rules, with their default severity."""
    render = {"text": manual.listed, "json": manual.as_json, "markdown": manual.reference}[format]
    with speaking(language_of(Options(language=lang)) if format == "text" else "en"):
        terminal.emit(render(RULES.values()))


@click.command("explain")
@click.argument("name", metavar="RULE")
@options.lang
@options.root
def explain(name: str, lang: str | None, root: str | None) -> None:
    """Show a rule's reason, a failing example and the mended one."""
    with speaking(language_of(Options(root, language=lang))):
        check_rule_names([name], list(RULES), "explain")
        terminal.emit("\n".join(manual.explanation(rule) for rule in RULES.values() if rule.is_named_by([name])))
