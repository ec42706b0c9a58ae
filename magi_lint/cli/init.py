"""`init` and `baseline`."""

import sys
from collections.abc import Iterator, Sequence

import click

from magi_lint.base.language import listing, say, use_language
from magi_lint.cli import options, terminal
from magi_lint.commands.baseline import write_baseline
from magi_lint.commands.init.agents import AGENTS, agent_flag
from magi_lint.commands.init.choices import Choices
from magi_lint.commands.init.metrics import OPTIONAL, TRACK
from magi_lint.commands.init.steps import InitResult, set_up
from magi_lint.engine.options import Options
from magi_lint.report.safety import inert_lines


@click.command("init")
@options.root
@click.option("-y", "--yes", is_flag=True, help="Take every step that leaves the repository passing and guarded.")
@click.option(
    "--metrics", type=click.Choice(["optional", "track"]), help="Allow the metrics file to be absent, or commit it."
)
@click.option("--baseline/--no-baseline", default=None, help="Write a baseline of today's findings.")
@click.option("--hooks/--no-hooks", default=None, help="Install the git hooks, and stage the files that they need.")
@click.option("--workflow/--no-workflow", default=None, help="Add a GitHub Actions workflow.")
@click.option(
    "--agent", "agents", type=click.Choice(AGENTS), multiple=True, help="Add a coding agent's hook; repeatable."
)
@click.option("--repo", metavar="URL", help="The git URL that the hook and the workflow get magi-lint from.")
@click.option("--rev", metavar="REVISION", help="The tag or commit of --repo.")
@options.dry_run
@options.lang
def init(
    root: str | None,
    yes: bool,
    metrics: str | None,
    agents: Sequence[str],
    repo: str | None,
    rev: str | None,
    dry_run: bool,
    lang: str | None,
    **steps: bool | None,
) -> None:
    """Adopt magi-lint in a repository.

    With --yes it lets today's faults off and installs the git hooks, so that the next new fault is stopped. On a
    terminal it offers those steps one by one. Elsewhere it writes a minimal config and the pre-commit entry, and
    names the flags. It only adds, and does nothing the second time.
    """
    flags = steps | {agent_flag(name): True for name in agents}
    if metrics:
        flags |= {TRACK: metrics == "track", OPTIONAL: metrics == "optional"}
    choices = Choices(
        {flag: answer for flag, answer in flags.items() if answer is not None},
        yes=yes,
        ask=_ask if _is_terminal() and not dry_run else None,
    )
    result = set_up(options.for_command_line(Options(root, language=lang)), choices, repo, rev, dry_run=dry_run)
    with use_language(result.language):
        terminal.show("\n".join(filter(None, _lines(result, dry_run))))


def _is_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def _ask(question: str, default: bool) -> bool:
    return click.confirm(inert_lines(question), default)


def _lines(result: InitResult, dry_run: bool) -> Iterator[str]:
    yield result.found
    for path in result.created:
        yield say("Would create {path}", path=path) if dry_run else say("Created {path}", path=path)
    for path in result.added_to:
        yield say("Would add to {path}", path=path) if dry_run else say("Added to {path}", path=path)
    if not (result.created or result.added_to or result.switched_on):
        yield say("Nothing to write.")
    yield from result.notes
    if result.staged:
        paths = listing(result.staged, len(result.staged))
        yield say("Would stage {paths}.", paths=paths) if dry_run else say("Staged {paths}.", paths=paths)
    yield from result.hints
    if result.todo:
        yield "\n" + say("Left for you:")
        yield from ("- " + item for item in result.todo)


@click.command("baseline")
@options.root
@click.option("--prune", is_flag=True, help="Only drop the entries that no longer match; add none.")
@options.metrics_optional
@options.allow_empty
@options.dry_run
@options.lang
def baseline(
    root: str | None, prune: bool, metrics_optional: bool, allow_empty: bool, dry_run: bool, lang: str | None
) -> None:
    """Write today's faults to the baseline, so that `check` reports only new ones."""
    run_options = options.for_command_line(Options(root, metrics_optional=metrics_optional, language=lang))
    result = write_baseline(run_options, prune=prune, allow_empty=allow_empty, dry_run=dry_run)
    with use_language(result.language):
        for notice in result.notices:
            terminal.notify(notice)
        written = say("Would write {path}.", path=result.path) if dry_run else say("Wrote {path}.", path=result.path)
        entries = say(
            "Entries: {n} ({added} added, {dropped} dropped).",
            n=result.entries,
            added=result.added,
            dropped=result.dropped,
        )
        terminal.show(f"{written} {entries}")
        for finding in result.remaining:
            fact = say(
                "A baseline cannot hold {rule}, so `check` still fails: {message}",
                rule=finding.rule,
                message=finding.message,
            )
            terminal.notify(f"{fact}\n  {finding.help}")
