"""Telling what a writing command did."""

from magi_lint.base.language import speaking
from magi_lint.cli import terminal
from magi_lint.report.changes import Changed, lines


def show(changed: Changed) -> None:
    with speaking(changed.language):
        for notice in changed.notices:
            terminal.notify(notice)
        for line in lines(changed):
            terminal.show(line)
