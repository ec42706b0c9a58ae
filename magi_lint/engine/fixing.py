"""Applying the edits that findings carry. Every other byte of a file stays as it is."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magi_lint import limits
from magi_lint.engine.finding import Edit, Finding
from magi_lint.repository.decoding import Decoded, decode, lines_with_ends
from magi_lint.repository.disk import DiskTree


class Mended(NamedTuple):
    path: str
    before: bytes
    after: bytes

    def diff(self) -> str:
        import difflib

        before, after = (lines_with_ends(decode(data).text) for data in (self.before, self.after))
        lines = difflib.unified_diff(before, after, f"a/{self.path}", f"b/{self.path}")
        return "".join(line if line[-1] in "\r\n" else line + "\n\\ No newline at end of file\n" for line in lines)


def mend(root: str, findings: Sequence[Finding]) -> Iterator[Mended]:
    edits: dict[str, list[Edit]] = {}
    for finding in findings:
        if finding.edits:
            edits.setdefault(finding.path, []).extend(finding.edits)
    for path, file_edits in edits.items():
        before = DiskTree(root, None).read(path, limits.RECORD_BYTES)
        if (after := apply_edits(before, file_edits)) != before:
            yield Mended(path, before, after)


def apply_edits(data: bytes, edits: Sequence[Edit]) -> bytes:
    decoded = decode(data)
    lines = lines_with_ends(decoded.text)
    offsets = [len(decoded.mark)]
    for line in lines:
        offsets.append(offsets[-1] + len(decoded.encode(line)))
    # Bytes are spliced, not encoded anew: CP932 has two codes for some characters.
    splices = [
        splice
        for edit in dict.fromkeys(edits)
        if edit.line <= len(lines) and (splice := _splice(decoded, lines[edit.line - 1], offsets[edit.line - 1], edit))
    ]
    pieces, position = [], 0
    for start, stop, new in sorted(splices, key=lambda splice: splice[0]):
        if start >= position:
            pieces += [data[position:start], new]
            position = stop
    return b"".join([*pieces, data[position:]])


def _splice(decoded: Decoded, line: str, offset: int, edit: Edit) -> tuple[int, int, bytes] | None:
    if not edit.old:
        text = line.rstrip("\r\n")
        end = offset + len(decoded.encode(text))
        line_end = line[len(text) :] or decoded.line_end
        return end, end, decoded.encode(("\n" + edit.new).replace("\n", line_end))
    column = line.find(edit.old, edit.column)
    if column < 0:
        return None
    start = offset + len(decoded.encode(line[:column]))
    return start, start + len(decoded.encode(edit.old)), decoded.encode(edit.new)
