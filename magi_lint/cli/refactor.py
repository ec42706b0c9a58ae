"""The commands that change existing records, and `check --fix`."""

from datetime import date

import click

from magi_lint.base.language import count, say, use_language
from magi_lint.cli import options, terminal
from magi_lint.commands.projects import check
from magi_lint.commands.refactor import fix, indexes, move, status
from magi_lint.core.finding import Report
from magi_lint.engine.options import Options
from magi_lint.report.changes import WriteResult, change_lines, left_lines, lines
from magi_lint.report.safety import inert_patch
from magi_lint.report.summary import summary_lines
from magi_lint.repository.root import find_root, relative_to


def show(changed: WriteResult) -> None:
    with use_language(changed.language):
        for notice in changed.notices:
            terminal.notify(notice)
        for line in lines(changed):
            terminal.show(line)


def _options(root: str | None, lang: str | None, path: str) -> Options:
    return options.for_command_line(Options(root=find_root(root, [path]), language=lang))


@click.command("mv")
@click.argument("old")
@click.argument("new")
@options.for_writing
def mv(old: str, new: str, dry_run: bool, lang: str | None, root: str | None) -> None:
    """Rename a record, and follow it in links, citations, indexes, metrics anchors, the baseline and the config.

    NEW may be a folder. Translations, companions, checks and a plan's summary go along. Programs are never changed,
    but for the record's exact path.
    """
    show(move.move(_options(root, lang, old), old, new, dry_run=dry_run))


@click.command("renumber")
@click.argument("path")
@click.argument("number", type=click.IntRange(min=0), required=False)
@options.for_writing
def renumber(path: str, number: int | None, dry_run: bool, lang: str | None, root: str | None) -> None:
    """Give an ADR another number: its file name, title, front matter, index row and citations.

    Without NUMBER it gets the next one that no local or remote-tracking branch has or had.
    """
    show(move.renumber(_options(root, lang, path), path, number, dry_run=dry_run))


@click.command("supersede")
@click.argument("old")
@click.argument("new")
@options.for_writing
def supersede(old: str, new: str, dry_run: bool, lang: str | None, root: str | None) -> None:
    """Mark the ADR OLD as superseded by the ADR NEW, in both records and in the index.

    Each is a number or a path.
    """
    show(status.supersede(_options(root, lang, old), old, new, date.today(), dry_run=dry_run))


@click.command("set-status")
@click.argument("adr")
@click.argument(
    "state",
    metavar="STATUS",
    type=click.Choice(["proposed", "accepted", "rejected", "deprecated"], case_sensitive=False),
)
@options.for_writing
def set_status(adr: str, state: str, dry_run: bool, lang: str | None, root: str | None) -> None:
    """Mark an ADR as accepted, rejected, deprecated or proposed, in the record and in the index.

    ADR is a number or a path. A status history is added to.
    """
    show(status.set_status(_options(root, lang, adr), adr, state, date.today(), dry_run=dry_run))


@click.command("index")
@click.argument("folder", required=False)
@options.for_writing
def index(folder: str | None, dry_run: bool, lang: str | None, root: str | None) -> None:
    """Write an index for FOLDER, or for each ADR folder that has none. `check` then keeps it true."""
    run_options = _options(root, lang, folder or ".")
    show(indexes.write_indexes(run_options, folder and relative_to(str(run_options.root), folder), dry_run=dry_run))


def fix_and_check(report: Report, run_options: Options) -> Report:
    """Makes the fixes, and returns the report on the files as they then are."""
    changed = fix.fix_project(run_options)
    edits = (line for change in changed.changes for line in change_lines(change, dry_run=False))
    total = count(len(changed.changes), "mended {n} file", "mended {n} files")
    terminal.notify("\n".join([*changed.notices, *edits, *left_lines(changed), total]))
    return check(run_options) if changed.changes or changed.notices else report


def show_diff(report: Report, output: str | None, run_options: Options) -> bool:
    """Prints what `--fix` would change, and returns whether that is anything."""
    changed = fix.fix_project(run_options, dry_run=True)
    patch = changed.diff()
    if output is not None:
        options.write_output(output, patch)
    else:
        terminal.emit(shown := inert_patch(patch))
        if shown != patch:
            terminal.notify(say("control sequences are escaped in this diff; --output writes one that applies"))
    total = count(len(changed.changes), "{n} file would change", "{n} files would change")
    terminal.notify("\n".join([*left_lines(changed), total, *report.notices, *summary_lines(report)]))
    return bool(changed.changes)
