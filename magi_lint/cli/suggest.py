"""The `suggest` command."""

import textwrap
from collections.abc import Iterator
from itertools import groupby

import click

from magi_lint.base.language import count, say, shorten, use_language
from magi_lint.cli import options, terminal
from magi_lint.cli.refactor import show
from magi_lint.commands.suggest import Suggested, as_yaml, suggest, write_suggestions
from magi_lint.engine.options import Options
from magi_lint.report.changes import left_lines
from magi_lint.report.safety import json_text

_LONGEST_SENTENCE = 300


@click.command("suggest")
@click.argument("adrs", nargs=-1, metavar="[ADR]...")
@click.option("--write", is_flag=True, help="Add the checks that hold today to their ADRs.")
@click.option("--beside", is_flag=True, help="With --write, put them in <stem>.enforce.yaml, and edit no record.")
@options.dry_run
@options.root
@options.format("text", "json")
@options.lang
def command(
    adrs: tuple[str, ...], write: bool, beside: bool, dry_run: bool, root: str | None, format: str, lang: str | None
) -> None:
    """Draft checks from what ADRs name and what the repository has or had, and say which hold today.

    ADR is a number or a path; the default is every ADR in force. A check that fails often means a stale record.
    """
    if (beside or dry_run) and not write:
        raise click.UsageError("--beside and --dry-run need --write")
    run_options = options.for_command_line(Options(root=root, language=lang))
    if write:
        found = write_suggestions(run_options, adrs, beside=beside, dry_run=dry_run)
    else:
        found = suggest(run_options, adrs)
    with use_language(found.language):
        if format == "json":
            terminal.emit(_json(found))
            for line in (*found.changed.notices, *left_lines(found.changed)) if found.changed else ():
                terminal.notify(line)
            return
        for line in _lines(found):
            terminal.show(line)
        if found.changed:
            show(found.changed)
        elif any(suggestion.holds for suggestion in found.suggestions):
            terminal.show(say("Read them first; `magi-lint suggest --write` adds those that hold."))


def _json(found: Suggested) -> str:
    suggestions = [
        {"path": it.path, "line": it.line, "sentence": it.sentence, "check": it.check, "holds": it.holds}
        for it in found.suggestions
    ]
    written = {"written": [change.path for change in found.changed.changes]} if found.changed else {}
    return json_text({"version": 1, "suggestions": suggestions, **written})


def _lines(found: Suggested) -> Iterator[str]:
    for (path, line, sentence), suggestions in groupby(found.suggestions, key=lambda it: it[:3]):
        yield f"{path}:{line}: {shorten(sentence, _LONGEST_SENTENCE)}"
        for suggestion in suggestions:
            first, _, rest = textwrap.indent(as_yaml([suggestion]), "  ").partition("\n")
            verdict = say("holds") if suggestion.holds else say("fails today: the record may be stale")
            yield from filter(None, [f"{first}  # {verdict}", rest])
        yield ""
    failing = sum(not suggestion.holds for suggestion in found.suggestions)
    yield count(
        found.records,
        "Read {n} ADR. Suggestions: {holding} that hold, {failing} that fail.",
        "Read {n} ADRs. Suggestions: {holding} that hold, {failing} that fail.",
        holding=len(found.suggestions) - failing,
        failing=failing,
    )
