"""The command line: one module for each command. This one turns every way of ending into an exit status."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from magi_lint import terminal
from magi_lint.errors import InternalError, UsageError

_INTERRUPTED = 130


def main() -> NoReturn:
    # A run makes many small objects and no cycles worth collecting.
    gc.set_threshold(100_000, 50, 100)
    status = run(sys.argv[1:])
    if "multiprocessing" in sys.modules or "click" in sys.modules:
        sys.exit(status)
    # All output is flushed. Taking the interpreter apart would cost a commit's run a twentieth of its time.
    os._exit(status)


def run(arguments: Sequence[str]) -> int:
    terminal.use_utf8()
    try:
        return _dispatch(arguments)
    except UsageError as error:
        terminal.notify(f"magi-lint: error: {error}")
    except OSError as error:
        terminal.notify(f"magi-lint: error: {error.filename or 'output'}: {error.strerror}")
    except KeyboardInterrupt:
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


def _dispatch(arguments: Sequence[str]) -> int:
    from magi_lint.cli.shortcut import plain_check

    if list(arguments) == ["agent-hook"]:
        from magi_lint.agent_hook import answer

        return answer(sys.stdin.buffer.read())
    if (request := plain_check(arguments)) is not None:
        from magi_lint.checking import Request, run_check

        return run_check(Request(**request))
    from magi_lint.cli.group import invoke

    return invoke(arguments)
