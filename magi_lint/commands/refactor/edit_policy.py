"""Decide whether an edit may be made. Programs and data are never changed.

Documents, comments and doc strings may be rewritten. Anywhere else, only a record's exact path may.
"""

import posixpath
from collections.abc import Collection
from functools import cached_property
from urllib.parse import unquote

from magi_lint.base.decoding import decode
from magi_lint.base.language import say
from magi_lint.base.paths import is_markup, path_key
from magi_lint.base.pattern import unicode_pattern
from magi_lint.code.comments import PROSE, Regions
from magi_lint.code.living import is_generated, is_vendored
from magi_lint.core.finding import Fix

_CONFIG_SUFFIXES = (".yaml", ".yml", ".toml", ".json")
_SQL_MIGRATION = unicode_pattern(r"(?i)(?:^|/)(?:migrat(?:e|ions?)/.*|V[\d._]+__[^/]*)\.sql$")
#: Characters that might end a string, a comment or a shell word.
_SPECIAL = unicode_pattern(r"[^\w./%-]")


class EditPolicy:
    """Which edits of one file are allowed. Raises `Unreadable` if it is no text."""

    def __init__(self, path: str, data: bytes, records: Collection[str], *, is_own: bool, is_marked: bool) -> None:
        """`records` are paths after the change. `is_own` is for a record, the metrics file or the baseline.

        `is_marked` is for a file that `.gitattributes` calls generated or vendored.
        """
        self._path = path
        self._data = data
        self._decoded = decode(data)
        self._regions = Regions(path, self._decoded.text)
        self._records = records
        self._is_own = is_own
        self._is_marked = is_marked

    def refusal_reason(self, fix: Fix) -> str | None:
        """Why the edit must be left to a person, or None if it may be made."""
        if self._is_own:
            return None
        if self._is_marked or is_vendored(self._path) or self._is_generated:
            return say("the file is generated or vendored")
        if _SQL_MIGRATION.search(self._path):
            return say("a migration's checksum would change")
        line, start, end = fix.span
        regions = {self._regions.at(line, column) for column in (start, max(start, end - 1))}
        if regions == {"document"}:
            return None
        if "unknown" in regions:
            return say("comments cannot be told from data in this kind of file")
        is_prose = regions.issubset(PROSE) and not self._regions.is_read_by_a_program(line, start)
        if not (is_prose or self.record_named(fix)):
            return say("it is code or data")
        return say("the new name would need quoting here") if self._needs_quoting(fix) else None

    @cached_property
    def _is_generated(self) -> bool:
        return is_generated(self._path, self._decoded.text)

    def record_named(self, fix: Fix) -> str | None:
        """The record whose exact path the new text is: from the root, from this file, or in an address."""
        written = path_key(unquote(fix.text).replace("\\", "/"))
        from_here = posixpath.normpath(posixpath.join(posixpath.dirname(self._path), written))
        from_root = written.removeprefix("./").removeprefix("/")
        # A site's config gives paths from its folder of pages.
        may_be_tail = "/" in from_root and self._path.endswith(_CONFIG_SUFFIXES)
        for record in self._records:
            key = path_key(record)
            if (
                key == from_here
                or f"/{from_root}".endswith(f"/{key}")
                or (may_be_tail and key.endswith(f"/{from_root}"))
            ):
                return record
        return None

    def _needs_quoting(self, fix: Fix) -> bool:
        line, start, end = fix.span
        source = self._regions.lines[line - 1]
        added = set(_SPECIAL.findall(fix.text)).difference(source[start:end])
        is_quoted = source[:start][-1:] == source[end : end + 1] in ("'", '"')
        return bool(added - set(" ()" if is_quoted else ""))

    def can_encode(self, fix: Fix) -> bool:
        """Whether the file's encoding holds the new text. In a program, a guess at the encoding is not enough."""
        if self._decoded.is_guess and not (fix.text.isascii() or is_markup(self._path)):
            return False
        try:
            fix.text.encode(self._decoded.encoding)
        except UnicodeEncodeError:
            return False
        return self._keeps_offsets

    @cached_property
    def _keeps_offsets(self) -> bool:
        """EUC-JP has a few characters with codes of two lengths, after which an edit would be misplaced."""
        return len(self._decoded.mark + self._decoded.encode(self._decoded.text)) == len(self._data)
