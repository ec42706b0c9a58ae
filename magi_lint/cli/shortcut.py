"""The few command lines that run on every commit. Importing click would take half of their time."""

from collections.abc import Sequence
from typing import Any

from magi_lint.report import FORMATS

SWITCHES = ("--hook", "--staged", "--strict", "--metrics-optional", "--allow-empty", "--no-cache")


def plain_check(arguments: Sequence[str]) -> dict[str, Any] | None:
    """The flags of a `check` that has nothing but switches, a root and a format; None for all else."""
    request: dict[str, Any] = {}
    words = iter(arguments[1:] if arguments and arguments[0] == "check" else arguments)
    for word in words:
        if word in SWITCHES:
            request[word[2:].replace("-", "_")] = True
        elif word in ("--root", "--format") and (value := next(words, None)) and (word == "--root" or value in FORMATS):
            request[word[2:]] = value
        else:
            return None
    return request
