import click

from magi_lint import terminal
from magi_lint.cli import options


@click.command("report")
@options.root
@click.option("--output", required=True, metavar="FILE", help="The HTML file to write.")
@options.metrics_optional
@options.lang
def command(root: str | None, output: str, metrics_optional: bool, lang: str | None) -> None:
    """Write one self-contained HTML page on all the records. Findings do not change its exit status."""
    from magi_lint.engine.project import refuse_empty
    from magi_lint.engine.run import lint
    from magi_lint.insight.page import render_page
    from magi_lint.repository.writing import write_atomically

    with options.project_at(root, metrics_optional=metrics_optional, language=lang) as project:
        report = lint(project).report
        refuse_empty(report)
        project.refuse_to_overwrite(output)
        write_atomically(output, render_page(project, report).encode(errors="backslashreplace"))
    terminal.notify(f"Wrote {output}")
