import click

from magi_lint.cli import terminal
from magi_lint.config.settings import check_rule_names
from magi_lint.kinds.catalogue import RULES
from magi_lint.report.manual import explanation


@click.command("explain")
@click.argument("name", metavar="RULE")
def command(name: str) -> None:
    """Show a rule's reason, a failing example and the mended one."""

    rules = RULES
    check_rule_names([name], list(rules), "explain")
    terminal.emit("\n".join(explanation(rule) for rule in rules.values() if rule.is_named_by([name])))
