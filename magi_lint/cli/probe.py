"""`probe record`, `probe opt-out`, `probe ruling` and `probe backfill`."""

from collections.abc import Callable
from typing import IO, Any

import click

from magi_lint.base import limits
from magi_lint.base.language import from_locale, say, use_language
from magi_lint.cli import options, terminal
from magi_lint.commands.probe.answer import read_answer
from magi_lint.commands.probe.log import Target
from magi_lint.commands.probe.metrics_file import backfill as add_lines
from magi_lint.commands.probe.record import Recorded, record_opt_out, record_probe, record_ruling
from magi_lint.commands.projects import open_root, require_records
from magi_lint.engine.options import Options
from magi_lint.kinds.deliberation.metrics import as_line
from magi_lint.kinds.deliberation.verdicts import FORMAT_ERROR, TIMEOUT
from magi_lint.report.safety import json_text
from magi_lint.repository.root import relative_to


@click.group("probe")
def command() -> None:
    """Record gabriel's probes, and the user's rulings, in a log and the metrics file."""


def _log_and_metrics_options(function: Callable[..., None]) -> Callable[..., None]:
    """The arguments of a command that writes both a section and a metrics line."""
    for option in (
        options.lang,
        options.root,
        options.format("text", "json"),
        click.option("--phase", type=click.Choice(["standard", "AUTONOMOUS"]), default="standard", show_default=True),
        click.option(
            "--session-id",
            default="unknown",
            envvar="MAGI_LINT_SESSION_ID",
            show_envvar=True,
            help="The `session_id` field.",
        ),
        click.argument("log"),
    ):
        function = option(function)
    return function


def _record(
    action: Callable[[Target], Recorded],
    log: str,
    root: str | None,
    format: str,
    lang: str | None,
    session_id: str = "",
    phase: str = "",
) -> None:
    tree, config = open_root(Options(root, [log], language=lang))
    with use_language(lang or config.language or from_locale()):
        target = Target(tree, config, relative_to(tree.root, log), session_id, phase)
        recorded = action(target)
        for notice in recorded.notices:
            terminal.notify(notice)
        if format == "json":
            facts = {key: value for key, value in recorded._asdict().items() if key != "notices"}
            terminal.emit(json_text({"version": 1, "path": target.path, **facts}))
        else:
            values = {"path": target.path, "action": recorded.action, "step": recorded.next}
            terminal.show(say("Recorded in {path}: {action}\nNext: {step}.", **values))


@command.command()
@_log_and_metrics_options
@click.option("--input", "source", type=click.File("rb"), help="gabriel's JSON; - for standard input.")
@click.option("--elapsed-ms", type=click.IntRange(0, 10**12), metavar="N", help="How long the probe took.")
@click.option("--timeout", is_flag=True, help="gabriel did not answer in time.")
@click.option("--format-error", is_flag=True, help="gabriel's answer was unusable.")
@click.option(
    "--rejected-opt-out", metavar="REASON", help="The autonomous loop tried to opt out first, for this reason."
)
def record(
    source: IO[bytes] | None,
    elapsed_ms: int | None,
    timeout: bool,
    format_error: bool,
    rejected_opt_out: str | None,
    **shared: Any,
) -> None:
    """Record one run of gabriel on LOG, and say what to do next."""

    def action(target: Target) -> Recorded:
        if (source is not None) + timeout + format_error != 1:
            raise click.UsageError(say("Give one of --input, --timeout and --format-error."))
        given = read_answer(source.read(limits.RECORD_BYTES)) if source else None
        failure = TIMEOUT if timeout else FORMAT_ERROR if format_error else None
        return record_probe(target, given, failure, elapsed_ms, rejected_opt_out)

    _record(action, **shared)


@command.command("opt-out")
@_log_and_metrics_options
@click.option("--reason", required=True, help="Why the probe is skipped.")
@click.option("--declarer", required=True, type=click.Choice(["user", "L1", "autonomous"]), help="Who says so.")
def opt_out(reason: str, declarer: str, **shared: Any) -> None:
    """Record that the user or L1 skips the probe of LOG."""

    _record(lambda target: record_opt_out(target, reason, declarer), **shared)


@command.command()
@click.argument("log")
@click.option("--text", required=True, help="What the user decided.")
@options.format("text", "json")
@options.root
@options.lang
def ruling(text: str, **shared: Any) -> None:
    """Record the user's ruling on an escalation in LOG, and lift the hold."""

    _record(lambda target: record_ruling(target, text), **shared)


@command.command()
@options.paths
@options.root
@options.lang
@options.dry_run
def backfill(paths: tuple[str, ...], root: str | None, lang: str | None, dry_run: bool) -> int:
    """Add metrics lines for probes that are in logs already.

    They hold only what the log states, and are marked "backfilled". Exit status 1 means that some probe was left.
    """

    with options.project_at(root, paths, language=lang) as project:
        result = add_lines(project, dry_run=dry_run)
        require_records(project)
        path, number = project.config.metrics_path, len(result.entries)
        if dry_run:
            done = say("Lines to add to {path}: {n}.", path=path, n=number)
        else:
            done = say("Lines added to {path}: {n}.", path=path, n=number)
    for entry in result.entries:
        terminal.show(as_line(entry))
    terminal.notify("\n".join([*result.notices, *result.left, done]))
    return int(bool(result.left))
