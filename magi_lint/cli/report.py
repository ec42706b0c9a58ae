"""`report`. It has a module of its own, so that no other command loads Jinja."""

import click

from magi_lint.base.language import count, listing, say
from magi_lint.cli import options, terminal
from magi_lint.commands.projects import lint, refuse_empty, refuse_to_overwrite
from magi_lint.report.page import render_page, untracked_records


@click.command("report")
@options.root
@click.option("--output", required=True, metavar="FILE", help="The HTML file to write.")
@options.metrics_optional
@options.lang
def command(root: str | None, output: str, metrics_optional: bool, lang: str | None) -> None:
    """Write the decision log as one self-contained HTML page. Findings do not change its exit status."""
    with options.project_at(root, metrics_optional=metrics_optional, language=lang) as project:
        report = lint(project).report
        refuse_empty(report)
        refuse_to_overwrite(project, output)
        options.write_output(output, render_page(project, report))
        if untracked := untracked_records(project):
            terminal.notify(
                count(
                    len(untracked),
                    "The text of {n} record is left out, because git does not track it: {names}",
                    "The text of {n} records is left out, because git does not track them: {names}",
                    names=listing(untracked, 3),
                )
            )
        terminal.notify(say("Wrote {path}", path=output))
