"""Apply edits to a file's bytes, keeping its encoding, its line ends and every other byte."""

from collections.abc import Iterable
from itertools import accumulate

from magi_lint.base.decoding import Decoded, decode, lines_with_ends
from magi_lint.base.paths import is_markdown
from magi_lint.core.finding import Fix


def apply_fixes(data: bytes, fixes: Iterable[Fix]) -> bytes:
    """Of two fixes that overlap, the one that starts first is applied."""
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
    new = fix.text.replace("\n", line[len(text) :] or decoded.line_end)
    if is_markdown(fix.path):  # which renders character references
        new = new.encode(decoded.encoding, "xmlcharrefreplace").decode(decoded.encoding)
    return start, stop, decoded.encode(new)


def replace_lines(data: bytes, first: int, last: int, new: list[str]) -> bytes:
    """`data` with the lines `first` to `last`, which count from 1, replaced."""
    decoded = decode(data)
    old = lines_with_ends(decoded.text)
    start, stop = (len(decoded.mark + decoded.encode("".join(old[:count]))) for count in (first - 1, last))
    ending = old[last - 1][len(old[last - 1].rstrip("\r\n")) :]
    return data[:start] + decoded.encode(decoded.line_end.join(new) + ending) + data[stop:]
