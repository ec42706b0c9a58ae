import os
import sys

import click

from magi_lint.cli import options, terminal
from magi_lint.commands.adoption.init import Write, steps
from magi_lint.commands.adoption.origin import find_origin
from magi_lint.repository.writing import create, write_atomically


@click.command("init")
@options.root
@click.option("--workflow/--no-workflow", default=None, help="Add a GitHub Actions workflow.")
@click.option("--baseline/--no-baseline", default=None, help="Write a baseline of today's findings.")
@click.option("--claude-hook/--no-claude-hook", default=None, help="Add the Claude Code hook to .claude/settings.json.")
@click.option("--repo", metavar="URL", help="The git URL that the hook and the workflow get magi-lint from.")
@click.option("--rev", metavar="REVISION", help="The tag or commit of --repo.")
@options.dry_run
def command(root: str | None, repo: str | None, rev: str | None, dry_run: bool, **wanted: bool | None) -> None:
    """Adopt magi-lint in a repository.

    It writes a minimal config and adds the pre-commit hook. On a terminal it asks about the rest; elsewhere it
    names the flags. It never overwrites, and does nothing the second time.
    """

    offers = []

    def offer(flag: str, thing: str) -> bool:
        answer = wanted[flag.replace("-", "_")]
        if answer is None and sys.stdin.isatty() and sys.stdout.isatty() and not dry_run:
            return click.confirm(f"Add {thing}?")
        if answer is None:
            offers.append(f"`magi-lint init --{flag}` adds {thing}.")
        return bool(answer)

    with options.project_at(root, use_baseline=False, language="en") as project:
        planned = list(steps(project, find_origin(repo, rev), offer))
    for step in planned:
        if isinstance(step, Write):
            if not dry_run:
                (create if step.is_new else write_atomically)(step.path, step.content)
            verb = (
                ("Would create" if step.is_new else "Would add to")
                if dry_run
                else ("Created" if step.is_new else "Added to")
            )
            terminal.show(f"{verb} {os.path.relpath(step.path, project.tree.root)}")
        else:
            terminal.show(step)
    if not any(isinstance(step, Write) for step in planned):
        terminal.show("Nothing to write.")
    for line in offers:
        terminal.show(line)
