"""`new magi`, `new adr` and `new debate`."""

from datetime import date
from pathlib import Path

import click

from magi_lint.base.language import use_language
from magi_lint.cli import options, terminal
from magi_lint.commands.new.adr import new_adr
from magi_lint.commands.new.logs import new_debate, new_log
from magi_lint.engine.options import Options
from magi_lint.report.changes import WriteResult, change_lines, left_lines

_title = click.argument("words", nargs=-1, required=True, metavar="TITLE")


@click.group("new")
def command() -> None:
    """Start a record. It fails `check --strict` until it is filled in."""


def _options(root: str | None, lang: str | None) -> Options:
    return options.for_command_line(Options(root=root, language=lang))


def _show(changed: WriteResult) -> None:
    """Standard output holds the new file's path alone, for a script or an editor to open."""
    created, *others = changed.changes
    full = Path(changed.root, created.path)
    terminal.show((full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full).as_posix())
    with use_language(changed.language):
        listed = changed.changes if changed.dry_run else others
        edits = [line for change in listed for line in change_lines(change, dry_run=changed.dry_run)]
        for line in (*edits, *changed.notices, *left_lines(changed)):
            terminal.notify(line)


@command.command()
@_title
@click.option(
    "--mode", type=click.Choice(["aot", "lightweight"], case_sensitive=False), default="aot", show_default=True
)
@options.for_writing
def magi(words: tuple[str, ...], mode: str, dry_run: bool, lang: str | None, root: str | None) -> None:
    """Start a MAGI log, with the nearest earlier decisions to scan first."""
    _show(new_log(_options(root, lang), " ".join(words), date.today(), mode, dry_run=dry_run))


@command.command()
@_title
@click.option("--supersedes", multiple=True, metavar="ADR", help="A number or path; that record is updated too.")
@click.option(
    "--folder", metavar="DIR", help="The ADR folder, from the root.  [default: the configured one, else the fullest]"
)
@options.for_writing
def adr(
    words: tuple[str, ...],
    supersedes: tuple[str, ...],
    folder: str | None,
    dry_run: bool,
    lang: str | None,
    root: str | None,
) -> None:
    """Start an ADR with the next number, in its folder's own style."""
    run_options, title = _options(root, lang), " ".join(words)
    _show(new_adr(run_options, title, date.today(), folder=folder, supersedes=supersedes, dry_run=dry_run))


@command.command()
@_title
@click.option(
    "--participants", default="Claude,Codex,Gemini,Cursor", show_default=True, help="Their names, comma-separated."
)
@options.for_writing
def debate(words: tuple[str, ...], participants: str, dry_run: bool, lang: str | None, root: str | None) -> None:
    """Start a debate record."""
    names = [name for name in options.comma_separated([participants]) if name]
    _show(new_debate(_options(root, lang), " ".join(words), date.today(), names, dry_run=dry_run))
