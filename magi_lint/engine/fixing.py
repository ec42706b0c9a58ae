"""Applying the fixes that findings carry. Every other byte of a file stays as it is."""

import difflib
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.decoding import Decoded, decode, lines_with_ends
from magi_lint.base.span import Span
from magi_lint.core.finding import Edit, Fix
from magi_lint.repository.tree import Tree


class Mended(NamedTuple):
    path: str
    before: bytes
    after: bytes

    def diff(self) -> str:

        before, after = (lines_with_ends(decode(data).text) for data in (self.before, self.after))
        lines = difflib.unified_diff(before, after, f"a/{self.path}", f"b/{self.path}")
        return "".join(line if line[-1] in "\r\n" else line + "\n\\ No newline at end of file\n" for line in lines)


def mend(tree: Tree, fixes: Iterable[Fix]) -> Iterator[Mended]:
    by_path: dict[str, list[Fix]] = {}
    for fix in fixes:
        by_path.setdefault(fix.path, []).append(fix)
    for path, own in by_path.items():
        before = tree.read(path, limits.METRICS_BYTES)
        if (after := apply_fixes(before, own)) != before:
            yield Mended(path, before, after)


def apply_fixes(data: bytes, fixes: Iterable[Fix]) -> bytes:
    """Of two fixes that overlap, the first is applied; the next run brings the other up again."""
    decoded = decode(data)
    lines = lines_with_ends(decoded.text) or [""]
    offsets = list(accumulate((len(decoded.encode(line)) for line in lines), initial=len(decoded.mark)))
    # Bytes are spliced, not encoded anew: CP932 has two codes for some characters.
    splices = [
        _splice(decoded, lines[fix.span.line - 1], offsets[fix.span.line - 1], fix)
        for fix in dict.fromkeys(fixes)
        if fix.span.line <= len(lines)
    ]
    pieces, position = [], 0
    for start, stop, new in sorted(splices, key=lambda splice: splice[0]):
        if start >= position:
            pieces += [data[position:start], new]
            position = stop
    return b"".join([*pieces, data[position:]])


def _splice(decoded: Decoded, line: str, offset: int, fix: Fix) -> tuple[int, int, bytes]:
    text = line.rstrip("\r\n")
    start, stop = (offset + len(decoded.encode(text[:column])) for column in fix.span[1:])
    return start, stop, decoded.encode(fix.text.replace("\n", line[len(text) :] or decoded.line_end))


def as_fix(path: str, source: str, edit: Edit) -> Fix | None:
    if not edit.old:
        return Fix.below(path, edit.line, edit.new)
    column = source.find(edit.old, edit.column)
    return Fix(path, Span(edit.line, column, column + len(edit.old)), edit.new) if column >= 0 else None


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    lines = lines_with_ends(decode(data).text)
    fixes = (as_fix("", lines[edit.line - 1], edit) for edit in edits if edit.line <= len(lines))
    return apply_fixes(data, filter(None, fixes))
