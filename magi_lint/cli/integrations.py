"""`agent-hook` and `server`, which agents and editors start."""

import os
import sys
from importlib.util import find_spec

import click

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.cli import options, terminal
from magi_lint.commands.agent.hook import respond
from magi_lint.report.safety import json_text


class _NeverBlocking(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A wrong option exits with 1: an agent takes the usual 2 to mean that it may not stop."""
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            error.show()
            ctx.exit(1)


@click.command("agent-hook", cls=_NeverBlocking)
@options.lang
def agent_hook(lang: str | None) -> int:
    """Answer a coding agent's hook event, given as JSON on standard input.

    It serves Claude Code, Codex, Gemini CLI and Cursor; `init --agent NAME` registers it. The agent is told which
    decisions bear on a file that it reads, and what is wrong in a file that it edits. When it stops, it is sent back
    once for each error in what it changed or committed, and for each way in which it loosened the checks.
    """
    reply = respond(sys.stdin.buffer.read() if sys.stdin else b"", os.environ, lang)
    if reply.output is not None:
        terminal.emit(json_text(reply.output))
    if reply.message:
        terminal.notify(reply.message)
    return reply.status


@click.command("server")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some clients add it to every server's command
@options.lang
def server(lang: str | None) -> int:
    """Run the language server, over standard input and output.

    It needs the `lsp` extra. Each file that the editor opens is checked in the project around it.
    """
    if find_spec("pygls") is None:
        raise UsageError(
            say(
                "the language server needs the `lsp` extra. Install it with "
                '`pip install "magi-lint[lsp] @ git+URL"`, where URL is that of the magi-lint repository, '
                'or with `pip install ".[lsp]"` in a checkout.'
            )
        )
    from magi_lint.server.app import serve  # noqa: PLC0415  (the extra, which `--help` must do without)

    return serve(lang)
