"""The names of logs, and of the records that they cite."""

import posixpath

from magi_lint.pattern import pattern

LOG_NAME = pattern(r"(\d{4}-\d\d-\d\d)-magi-.+\.md")
ADR_CITATION = pattern(r"(?<![A-Za-z0-9-])ADR(?:-| (?=0)|(?=\d))(\d{1,5})(?!\d|-\d\d-)")
FOLDERS = ("docs/artifacts",)


def date_in_name(path: str) -> str | None:
    """The date of a log's name as written, whether or not that day exists; None for any other name."""
    found = LOG_NAME.fullmatch(posixpath.basename(path))
    return found[1] if found else None
