import sys

import click

from magi_lint.cli.agent_answer import answer


@click.command("agent-hook")
def command() -> int:
    """Answer a Claude Code hook event, given as JSON on standard input.

    After a Write or Edit it reports what is already wrong in that record; on Stop, every error in the records
    changed since HEAD. Findings go to standard error, with exit status 2.
    """

    return answer(sys.stdin.buffer.read())
