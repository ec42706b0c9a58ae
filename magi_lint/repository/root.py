"""Finding the project's root."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from unicodedata import normalize

from magi_lint.base import limits
from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import path_key

CONFIG_NAMES = (".magi-lint.yaml", ".magi-lint.yml")


def mentions_our_table(pyproject: bytes) -> bool:
    """A quick test that spares parsing the TOML. It may be true of a file that only mentions the table."""
    return b"tool.magi-lint" in pyproject or b'tool."magi-lint"' in pyproject


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def _has_root_marker(folder: str) -> bool:
    if any(os.path.lexists(os.path.join(folder, name)) for name in (*CONFIG_NAMES, ".git")):
        return True
    pyproject = os.path.join(folder, "pyproject.toml")
    if not os.path.isfile(pyproject) or not os.access(pyproject, os.R_OK):
        return False
    with open(pyproject, "rb") as file:
        return mentions_our_table(file.read(limits.RECORD_BYTES))


def find_root(given: str | None, paths: Sequence[str] = ()) -> str:
    """`--root`; else the nearest folder with a config or `.git`; else one that holds `docs/` or `.planning/`."""
    if given is not None:
        if not os.path.isdir(given):
            raise UsageError(
                say("the root {path} is no folder; give --root the folder that holds docs/ or .planning/", path=given)
            )
        return os.path.realpath(given)
    try:
        start = os.path.commonpath([os.path.abspath(path) for path in paths] or [os.getcwd()])
    except ValueError:
        raise UsageError(say("the paths lie on different drives; check one project at a time")) from None
    folders = list(_upwards(start if os.path.isdir(start) else os.path.dirname(start)))
    marked = next(filter(_has_root_marker, folders), None)
    if marked is None:
        parents = (os.path.dirname(folder) for folder in folders if os.path.basename(folder) in ("docs", ".planning"))
        holds_records = any(os.path.isdir(os.path.join(folders[0], name)) for name in ("docs", ".planning"))
        marked = folders[0] if holds_records else next(parents, None)
    if marked is None:
        marked = os.getcwd() if os.getcwd() in folders else folders[0]
    return os.path.realpath(marked)


def is_within(full: str, folder: str) -> bool:
    """Unlike a common path, this has an answer for two drives."""
    return os.path.normcase(os.path.join(full, "")).startswith(os.path.normcase(os.path.join(folder, "")))


def as_on_disk(root: str, path: str) -> str:
    """The path with each part in the case that the disk has. Windows and macOS find a name in any case."""
    parts: list[str] = []
    for part in path.split("/"):
        names = []
        with suppress(OSError):
            names = os.listdir(os.path.join(root, *parts))
        matches = (name for name in names if path_key(name).casefold() == path_key(part).casefold())
        is_alias = part not in names and os.path.lexists(os.path.join(root, *parts, part))
        parts.append(next(matches, part) if is_alias else part)
    return "/".join(parts)


def relative_to(root: str, given: str) -> str:
    """A path from the command line, relative to the root. It may be given from here or from the root."""
    # A name that came from a Mac is decomposed on disk, and nobody types it so.
    spellings = (given, normalize("NFC", given), normalize("NFD", given))
    for full in (os.path.abspath(os.path.join(start, name)) for name in spellings for start in ("", root)):
        if os.path.lexists(full):
            # The last part stays as it is: a linked record is reported under its own name.
            real = os.path.join(os.path.realpath(os.path.dirname(full)), os.path.basename(full))
            real = root if os.path.realpath(full) == root else real
            if is_within(real, root):
                return as_on_disk(root, os.path.relpath(real, root).replace(os.sep, "/"))
    if os.path.lexists(given):
        raise UsageError(
            say("{path} is outside the root {root}; pass --root, or check one project at a time", path=given, root=root)
        )
    raise UsageError(say("{path} does not exist", path=given))
