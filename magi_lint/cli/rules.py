import click

from magi_lint.cli import options, terminal
from magi_lint.kinds.catalogue import RULES
from magi_lint.report.manual import reference
from magi_lint.report.safety import json_text


@click.command("rules")
@options.format("text", "json", "markdown")
def command(format: str) -> None:
    """List the rules, with their default severity."""

    rules = RULES.values()
    if format == "markdown":
        terminal.emit(reference(rules))
    elif format == "json":
        listed = [{"name": rule.name, "severity": rule.default, "summary": rule.manual.summary} for rule in rules]
        terminal.emit(json_text({"version": 1, "rules": listed}))
    else:
        terminal.emit("".join(f"{rule.name:<30}{rule.default:<9}{rule.manual.summary}\n" for rule in rules))
