import click

from magi_lint.base.language import say, speaking
from magi_lint.cli import options, terminal
from magi_lint.commands.baseline import write_baseline
from magi_lint.engine.options import Options


@click.command("baseline")
@options.root
@click.option("--prune", is_flag=True, help="Only drop the entries that no longer match; add none.")
@options.metrics_optional
@options.allow_empty
@options.dry_run
@options.lang
def command(
    root: str | None, prune: bool, metrics_optional: bool, allow_empty: bool, dry_run: bool, lang: str | None
) -> None:
    """Write today's faults to the baseline, so that `check` reports only new ones."""
    asked = options.for_command_line(Options(root, metrics_optional=metrics_optional, language=lang))
    done = write_baseline(asked, prune=prune, allow_empty=allow_empty, dry_run=dry_run)
    with speaking(done.language):
        for notice in done.notices:
            terminal.notify(notice)
        deed = say("Would write {path}.", path=done.path) if dry_run else say("Wrote {path}.", path=done.path)
        entries = say(
            "Entries: {n} ({added} added, {dropped} dropped).", n=done.entries, added=done.added, dropped=done.dropped
        )
        terminal.show(f"{deed} {entries}")
        for finding in done.remaining:
            fact = say(
                "A baseline cannot hold {rule}, so `check` still fails: {message}",
                rule=finding.rule,
                message=finding.message,
            )
            terminal.notify(f"{fact}\n  {finding.help}")
