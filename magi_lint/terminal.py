"""The one way out for output."""

import io
import os
import sys
import time
from typing import TextIO

from magi_lint.report.safety import inert_lines


def use_utf8() -> None:
    """Under a hook the streams are pipes, for which Windows picks a code page that lacks much of any record."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def _write(stream: TextIO | None, text: str) -> None:
    if stream is None:
        return
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:
        # The reader has left; the exit status must still tell the truth.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def emit(text: str) -> None:
    """Text that is already safe, to standard output."""
    _write(sys.stdout, text)


def show(line: str) -> None:
    emit(inert_lines(line) + "\n")


def notify(line: str) -> None:
    _write(sys.stderr, inert_lines(line) + "\n")


def wants_colour() -> bool:
    return (
        not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb" and bool(sys.stdout and sys.stdout.isatty())
    )


class ProgressBar:
    """It shows on a terminal, once a run has lasted long enough to be noticed."""

    _DELAY, _INTERVAL, _WIDTH = 0.5, 0.1, 30

    def __init__(self) -> None:
        self._next = time.monotonic() + self._DELAY
        self._shown = False

    @classmethod
    def if_terminal(cls) -> "ProgressBar | None":
        return cls() if sys.stderr and sys.stderr.isatty() else None

    def __call__(self, done: int, total: int) -> None:
        if done == total and self._shown:
            _write(sys.stderr, "\r" + " " * (self._WIDTH + 20) + "\r")
            self._shown = False
        elif done < total and time.monotonic() >= self._next:
            self._next, self._shown = time.monotonic() + self._INTERVAL, True
            _write(sys.stderr, f"\r[{'#' * (self._WIDTH * done // total):<{self._WIDTH}}] {done}/{total}")
