"""The command line: one module for each command. This one turns every way of ending into an exit status."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from magi_lint.base.errors import InternalError, UsageError
from magi_lint.base.language import from_locale, speaking
from magi_lint.cli import terminal
from magi_lint.cli.group import invoke

_INTERRUPTED = 130


def main() -> NoReturn:
    # A run makes many small objects and no cycles worth collecting.
    gc.set_threshold(100_000, 50, 100)
    status = run(sys.argv[1:])
    gc.freeze()  # nor does the interpreter need to look for any as it ends
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    terminal.use_utf8()
    try:
        with speaking(from_locale()):
            return invoke(arguments)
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
