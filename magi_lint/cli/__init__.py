"""The command line: a module for each command, or group of commands."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn


def main() -> NoReturn:
    # A run makes many small objects and no cycles worth collecting.
    gc.set_threshold(100_000, 50, 100)
    exit_status: list[int] = []  # empty until the run has ended normally
    atexit.register(_skip_teardown, exit_status)  # before any library's handler, so it runs after them
    exit_status.append(status := run(sys.argv[1:]))
    sys.exit(status)


def _skip_teardown(exit_status: Sequence[int]) -> None:
    """Ends the process without freeing its objects one by one, unless the run ended in a traceback."""
    for status in exit_status:
        try:
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
        except OSError:
            os._exit(2)
        os._exit(status)


def run(arguments: Sequence[str]) -> int:
    from magi_lint.cli.group import exit_status_of  # noqa: PLC0415  (after `main` has tuned the garbage collector)

    return exit_status_of(arguments)
