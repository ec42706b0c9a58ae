"""`rules`, `explain` and `inspect`: what magi-lint checks, and what it has read."""

import click

from magi_lint.base.language import use_language
from magi_lint.catalogue import RULES
from magi_lint.cli import options, terminal
from magi_lint.commands.projects import language_of, require_records
from magi_lint.config.settings import check_rule_names
from magi_lint.engine.options import Options
from magi_lint.report import inspection, manual


@click.command("rules")
@options.format("text", "json", "markdown")
@options.lang
def rules(format: str, lang: str | None) -> None:
    """List the rules, with their default severity."""
    render = {"text": manual.listed, "json": manual.as_json, "markdown": manual.reference}[format]
    with use_language(language_of(Options(language=lang)) if format == "text" else "en"):
        terminal.emit(render(RULES.values()))


@click.command("explain")
@click.argument("name", metavar="RULE")
@options.lang
@options.root
def explain(name: str, lang: str | None, root: str | None) -> None:
    """Show a rule's reason, a failing example and the mended one."""
    with use_language(language_of(Options(root, language=lang))):
        check_rule_names([name], list(RULES), "explain")
        terminal.emit("\n".join(manual.explanation(rule) for rule in RULES.values() if rule.is_named_by([name])))


@click.command("inspect")
@options.paths
@options.root
@options.format("text", "json")
@options.allow_empty
@options.lang
def inspect(paths: tuple[str, ...], root: str | None, format: str, allow_empty: bool, lang: str | None) -> int:
    """Show what was read from each record, with line numbers."""
    with options.project_at(root, paths, language=lang) as project:
        found = inspection.inspect(project)
        if not allow_empty:
            require_records(project)
        for notice in (*project.notices, *project.skipped()):
            terminal.notify(notice)
        terminal.emit(inspection.as_json(found) if format == "json" else inspection.as_text(found))
    optional = {path for path, companion in project.companions.items() if companion.optional}
    return int(bool(found.unreadable.keys() - optional))
