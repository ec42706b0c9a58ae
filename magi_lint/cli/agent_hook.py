import os
import sys

import click

from magi_lint.cli import options, terminal
from magi_lint.commands.agents.answering import respond
from magi_lint.report.safety import json_text


@click.command("agent-hook")
@options.lang
def command(lang: str | None) -> int:
    """Answer a coding agent's hook event, given as JSON on standard input.

    It serves Claude Code, Codex, Gemini CLI and Cursor; `init --agent NAME` registers it. The agent is told which
    accepted decisions bear on a file that it reads, what is already wrong in a record that it edits, and, when it
    stops, every error in what it changed or committed.
    """
    reply = respond(sys.stdin.buffer.read(), os.environ, lang)
    if reply.output is not None:
        terminal.emit(json_text(reply.output))
    if reply.message:
        terminal.notify(reply.message)
    return reply.status
