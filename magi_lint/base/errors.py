"""The three ways in which a run goes wrong."""

from collections.abc import Iterable


class UsageError(Exception):
    """The run itself is wrong: a bad flag, config, path or ref. The message says how to fix it."""


class InternalError(Exception):
    """A bug in magi-lint. The message names the file or rule that hit it."""


class Unreadable(Exception):
    """One file cannot be read. It becomes a finding, and the run goes on."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that `word` was most likely meant to be."""
    import difflib  # noqa: PLC0415  (only for a message about a typo)

    return next(iter(difflib.get_close_matches(word[:300], list(choices), 1, cutoff)), None)
