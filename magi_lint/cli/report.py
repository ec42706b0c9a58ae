import click

from magi_lint.base.language import say
from magi_lint.cli import options, terminal
from magi_lint.commands.projects import lint, refuse_empty, refuse_to_overwrite
from magi_lint.report.page import render_page
from magi_lint.repository.writing import write_atomically


@click.command("report")
@options.root
@click.option("--output", required=True, metavar="FILE", help="The HTML file to write.")
@options.metrics_optional
@options.lang
def command(root: str | None, output: str, metrics_optional: bool, lang: str | None) -> None:
    """Write one self-contained HTML page on all the records. Findings do not change its exit status."""

    with options.project_at(root, metrics_optional=metrics_optional, language=lang) as project:
        report = lint(project).report
        refuse_empty(report)
        refuse_to_overwrite(project, output)
        write_atomically(output, render_page(project, report).encode(errors="backslashreplace"))
        terminal.notify(say("Wrote {path}", path=output))
