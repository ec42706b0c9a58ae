"""All writing to standard output and standard error."""

import errno
import io
import os
import sys
from collections.abc import Iterable, Iterator
from typing import TextIO, TypeVar

import click

from magi_lint.report.safety import inert_lines

_T = TypeVar("_T")
_PIPE_CLOSED = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
_FILES_WORTH_A_BAR = 500


def use_utf8() -> None:
    """Under a hook the streams are pipes, for which Windows would pick a code page that lacks many characters."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def _write(stream: TextIO | None, text: str) -> None:
    if stream is None:
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        if error.errno not in _PIPE_CLOSED:
            raise
        # The pipe is closed. Discard the rest, so that the run still ends with its own exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def emit(text: str) -> None:
    """Writes to standard output as it is. The caller must have escaped any control characters."""
    _write(sys.stdout, text)


def show(line: str) -> None:
    """Writes a line to standard output, with control characters escaped."""
    emit(inert_lines(line) + "\n")


def notify(line: str) -> None:
    """Writes a line to standard error, with control characters escaped."""
    _write(sys.stderr, inert_lines(line) + "\n")


def wants_colour() -> bool:
    return (
        not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb" and bool(sys.stdout and sys.stdout.isatty())
    )


def with_progress(items: Iterable[_T], length: int, label: str) -> Iterator[_T]:
    """A bar shows on a terminal, when there are enough files for the wait to be noticed."""
    if length < _FILES_WORTH_A_BAR or not (sys.stderr and sys.stderr.isatty()):
        yield from items
        return
    with click.progressbar(items, length, label=label, show_pos=True, file=sys.stderr) as bar:
        yield from bar
