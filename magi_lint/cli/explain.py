import click

from magi_lint import terminal


@click.command("explain")
@click.argument("name", metavar="RULE")
def command(name: str) -> None:
    """Show a rule's reason, a failing example and the mended one."""
    from magi_lint.config import check_rule_names
    from magi_lint.engine.project import all_rules
    from magi_lint.kinds import KINDS
    from magi_lint.report.manual import explanation

    rules = all_rules(KINDS)
    check_rule_names([name], list(rules), "explain")
    terminal.emit("\n".join(explanation(rule) for rule in rules.values() if rule.is_named_by([name])))
