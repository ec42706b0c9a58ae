import os
import sys

import click

from magi_lint.cli import options, terminal
from magi_lint.commands.agent.hook import respond
from magi_lint.report.safety import json_text


@click.command("agent-hook")
@options.lang
def command(lang: str | None) -> int:
    """Answer a coding agent's hook event, given as JSON on standard input.

    It serves Claude Code, Codex, Gemini CLI and Cursor; `init --agent NAME` registers it. The agent is told which
    decisions bear on a file that it reads, and what is wrong in a file that it edits. When it stops, it is sent back
    once for each error in what it changed or committed, and for each way in which it loosened the checks.
    """
    reply = respond(sys.stdin.buffer.read(), os.environ, lang)
    if reply.output is not None:
        terminal.emit(json_text(reply.output))
    if reply.message:
        terminal.notify(reply.message)
    return reply.status
