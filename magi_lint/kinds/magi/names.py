"""The names of logs."""

import posixpath

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation.protocol import LOG_FOLDERS

LOG_NAME = pattern(r"(\d{4}-\d\d-\d\d)-magi-.+\.md")
FOLDERS = LOG_FOLDERS


def date_in_name(path: str) -> str | None:
    """The date of a log's name as written, whether or not that day exists; None for any other name."""
    found = LOG_NAME.fullmatch(posixpath.basename(path))
    return found[1] if found else None


def home(path: str) -> str | None:
    """The root of the nested project that a log belongs to, if it lies in that project's standard folder."""
    folder, found, _ = path.rpartition(f"/{FOLDERS[0]}/")
    return folder if found and date_in_name(path) else None
