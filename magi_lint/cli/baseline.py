import click

from magi_lint.cli import options, terminal
from magi_lint.commands.adoption.baseline import draft_baseline
from magi_lint.commands.projects import refuse_empty
from magi_lint.repository.writing import inside, write_atomically


@click.command("baseline")
@options.root
@click.option("--prune", is_flag=True, help="Only drop the entries that no longer match; add none.")
@options.metrics_optional
@options.allow_empty
@options.dry_run
def command(root: str | None, prune: bool, metrics_optional: bool, allow_empty: bool, dry_run: bool) -> None:
    """Write today's faults to the baseline, so that `check` reports only new ones."""

    with options.project_at(root, use_baseline=False, metrics_optional=metrics_optional) as project:
        draft, path = draft_baseline(project, prune=prune), project.config.baseline
    if not (allow_empty or prune):
        refuse_empty(draft.report)
    if not dry_run:
        write_atomically(inside(project.tree.root, path), draft.content)
    verb = "Would write" if dry_run else "Wrote"
    terminal.show(f"{verb} {path}. Entries: {draft.entries} ({draft.added} added, {draft.dropped} dropped).")
    for finding in draft.remaining:
        terminal.notify(
            f"A baseline cannot hold {finding.rule}, so `check` still fails: {finding.message}\n  {finding.help}"
        )
