"""The `magi-lint` group. A command's module is imported only when it is asked for."""

import os
from collections.abc import Sequence
from importlib import import_module

import click

from magi_lint.base.errors import InternalError, UsageError, nearest
from magi_lint.base.language import from_locale, use_language
from magi_lint.base.version import __version__
from magi_lint.cli import terminal

#: Each command as `module:function`, in the order of `--help`.
COMMANDS = {
    "check": "check:command",
    "list": "decisions:list_decisions",
    "search": "decisions:search",
    "why": "decisions:why",
    "inspect": "explain:inspect",
    "rules": "explain:rules",
    "explain": "explain:explain",
    "init": "init:init",
    "baseline": "init:baseline",
    "probe": "probe:command",
    "new": "new:command",
    "mv": "refactor:mv",
    "renumber": "refactor:renumber",
    "supersede": "refactor:supersede",
    "set-status": "refactor:set_status",
    "index": "refactor:index",
    "suggest": "suggest:command",
    "graph": "figures:graph",
    "stats": "figures:stats",
    "report": "report:command",
    "audit": "figures:audit",
    "server": "integrations:server",
    "agent-hook": "integrations:agent_hook",
}
_OWN_OPTIONS = ("-h", "--help", "--version")
_INTERRUPTED = 130


def _misplaced_command(args: list[str]) -> str | None:
    """A command's name that `check` would take for a path, where there is no such path."""
    check = import_module("magi_lint.cli.check").command
    paths = check.make_context("check", list(args), resilient_parsing=True).params["paths"] or ()
    return next((path for path in paths if path in COMMANDS and not os.path.lexists(path)), None)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module, _, function = COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"magi_lint.cli.{module}"), function)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = args[0] if args else ""
        if first not in (*COMMANDS, *_OWN_OPTIONS):
            if first.isalpha() and not os.path.lexists(first) and (guess := nearest(first, COMMANDS)):
                ctx.fail(f"{first!r} is no command and no path. Did you mean `{guess}`?")
            if first.startswith("-") and any(word in COMMANDS for word in args) and (name := _misplaced_command(args)):
                ctx.fail(f"Options follow their command: `magi-lint {name} {first} ...`")
            args = ["check", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="magi-lint %(version)s")
def group() -> None:
    """Lint decision records: MAGI logs, ADRs, GSD plans and debate records.

    With no command, `check` runs. Exit status: 0 no errors, 1 errors were found, 2 the run itself is wrong.
    """


def exit_status_of(arguments: Sequence[str]) -> int:
    """Runs the command, and turns every way of ending into an exit status."""
    terminal.use_utf8()
    try:
        return _run(arguments)
    except OSError:  # not even the error could be written
        return 2


def _run(arguments: Sequence[str]) -> int:
    try:
        with use_language(from_locale()):
            return int(group.main(list(arguments), "magi-lint", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
    except UsageError as error:
        terminal.notify(f"magi-lint: error: {error}")
    except OSError as error:
        terminal.notify(f"magi-lint: error: {error.filename or 'output'}: {error.strerror}")
    except (KeyboardInterrupt, click.Abort):
        terminal.notify("magi-lint: interrupted")
        return _INTERRUPTED
    except Exception as error:
        if os.environ.get("MAGI_LINT_DEBUG"):
            raise
        detail = str(error) if isinstance(error, InternalError) else repr(error)
        terminal.notify(
            f"magi-lint: internal error {detail}\nThis is a bug in magi-lint, and nothing was judged. "
            "MAGI_LINT_DEBUG=1 shows the traceback; `exclude` in the config steps around the file."
        )
    return 2
