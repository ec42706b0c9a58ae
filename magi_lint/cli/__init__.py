"""The command line: one module for each command."""

import gc
import sys
from collections.abc import Sequence
from typing import NoReturn


def main() -> NoReturn:
    # A run makes many small objects and no cycles worth collecting.
    gc.set_threshold(100_000, 50, 100)
    status = run(sys.argv[1:])
    gc.freeze()  # nor does the interpreter need to look for any as it ends
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    from magi_lint.cli.group import exit_status_of  # noqa: PLC0415  (after `main` has tuned the garbage collector)

    return exit_status_of(arguments)
