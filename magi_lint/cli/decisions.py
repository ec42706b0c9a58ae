"""The commands that find decisions: `list`, `search` and `why`."""

import os

import click

from magi_lint.base.language import use_language
from magi_lint.base.pattern import pattern
from magi_lint.cli import options, terminal
from magi_lint.commands import decisions
from magi_lint.commands.why import answer_why
from magi_lint.decisions.entries import DECISION_KINDS, STATUSES
from magi_lint.engine.options import Options
from magi_lint.report.decisions import list_json, list_text, search_json, search_text
from magi_lint.report.why import MOST_DECISIONS, as_json, as_markdown, as_text

_OPTION = pattern(r"-h|--[a-z-]*(?:=.*)?")
_kind = click.option(
    "--kind",
    "kinds",
    multiple=True,
    metavar="KIND",
    help=f"Only these kinds: {', '.join(DECISION_KINDS)} (a GSD phase's D-nn).",
)


@click.command("list")
@options.paths
@options.root
@click.option(
    "--status", multiple=True, metavar="STATUS", help=f"Only these: {', '.join(STATUSES)}, or a word that records use."
)
@_kind
@click.option("--tag", multiple=True, metavar="TAG", help="Only those with one of these tags.")
@click.option("--attention", is_flag=True, help="Only those that are violated, due for review, stale or on hold.")
@click.option("--long", "-l", is_flag=True, help="Quote what each one decides.")
@options.format("text", "json")
@options.lang
def list_decisions(
    paths: tuple[str, ...],
    root: str | None,
    status: tuple[str, ...],
    kinds: tuple[str, ...],
    tag: tuple[str, ...],
    attention: bool,
    long: bool,
    format: str,
    lang: str | None,
) -> None:
    """List the decisions, or those that need a person."""
    run_options = options.for_command_line(Options(root=root, paths=paths, language=lang))
    statuses, wanted_kinds, tags = map(options.comma_separated, (status, kinds, tag))
    listed = decisions.list_decisions(run_options, statuses, wanted_kinds, tags, attention)
    with use_language(listed.language):
        terminal.emit(list_json(listed) if format == "json" else list_text(listed, quotations=long))


class _SearchCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """An argument that cannot be a long option is a word, though it starts with a dash."""
        escaped = [f" {it}" if it.startswith("-") and not _OPTION.fullmatch(it) else it for it in args]
        return super().parse_args(ctx, escaped)


@click.command("search", cls=_SearchCommand)
@click.argument("words", nargs=-1, required=True, metavar="WORDS...")
@options.root
@_kind
@click.option("--limit", default=10, show_default=True, metavar="N", help="The most results to show.")
@options.format("text", "json")
@options.lang
def search(
    words: tuple[str, ...], root: str | None, kinds: tuple[str, ...], limit: int, format: str, lang: str | None
) -> None:
    """Search the decisions, and the options that they rejected.

    The words are plain text, in any language. Put -- before one that starts with two dashes.
    """
    run_options = options.for_command_line(Options(root=root, language=lang))
    answer = decisions.search(run_options, " ".join(words), limit, options.comma_separated(kinds))
    with use_language(answer.language):
        terminal.emit(search_json(answer) if format == "json" else search_text(answer))


@click.command("why")
@options.paths
@options.root
@options.format("text", "json", "markdown")
@click.option("--staged", is_flag=True, help="Ask about the files that are staged.")
@click.option("--base", metavar="REF", help="Ask about the files changed since the merge base with REF.")
@click.option("--all", "show_all", is_flag=True, help=f"Show more than {MOST_DECISIONS} decisions a file.")
@options.lang
def why(
    paths: tuple[str, ...],
    root: str | None,
    format: str,
    staged: bool,
    base: str | None,
    show_all: bool,
    lang: str | None,
) -> None:
    """Show the decisions that bear on each file, the strongest tie first."""
    run_options = Options(root=root, paths=paths, view="index" if staged else "disk", base=base, language=lang)
    answer = answer_why(options.for_command_line(run_options), seen_from=os.getcwd())
    most = None if show_all else MOST_DECISIONS
    with use_language(answer.language):
        if format == "json":
            terminal.emit(as_json(answer))
        else:
            terminal.emit(as_markdown(answer, most=most) if format == "markdown" else as_text(answer, most))
