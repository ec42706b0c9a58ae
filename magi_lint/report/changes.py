"""What a writing command changed, and what it left for a person."""

import difflib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magi_lint.base.decoding import decode, lines_with_ends, split_lines
from magi_lint.base.language import say
from magi_lint.repository.transaction import FileChange

_EXCERPT_LENGTH = 100


class ManualStep(NamedTuple):
    """A line that may need a change, which the command did not make."""

    path: str
    line: int
    reason: str


class WriteResult(NamedTuple):
    root: str
    language: str
    #: In the order in which they were made, so a new record comes first.
    changes: Sequence[FileChange]
    left: Sequence[ManualStep]
    notices: Sequence[str]
    dry_run: bool = False

    def diff(self) -> str:
        """`git apply` takes it. Renames come last, since each needs a header that the others must not fall under."""
        return "".join(map(_diff, sorted(self.changes, key=lambda change: change.moved_to is not None)))


def _diff(change: FileChange) -> str:
    old, new = change.path, change.moved_to
    before, after = (lines_with_ends(decode(data or b"").text) for data in (change.before, change.after))
    lines = difflib.unified_diff(before, after, f"a/{old}", f"b/{old}")
    patch = "".join(line if line[-1] in "\r\n" else line + "\n\\ No newline at end of file\n" for line in lines)
    if new is None:
        return patch
    header = f"diff --git a/{old} b/{new}\nrename from {old}\nrename to {new}\n"
    return header + patch.replace(f"+++ b/{old}\n", f"+++ b/{new}\n", 1)


def change_lines(change: FileChange, *, dry_run: bool) -> Iterator[str]:
    """What became of a file, with each changed line as `path:line`."""
    path, new = change.path, change.moved_to
    if change.before is None:
        yield say("Would create {path}", path=path) if dry_run else say("Created {path}", path=path)
        return
    if new is not None and dry_run:
        yield say("Would rename {path} to {new}", path=path, new=new)
    elif new is not None:
        yield say("Renamed {path} to {new}", path=path, new=new)
    for number, text in _changed_lines(change.before, change.after or b""):
        place = f"{new or path}:{number}" + f": {text}" * bool(text)
        yield say("Would update {path}", path=place) if dry_run else say("Updated {path}", path=place)


def _changed_lines(before: bytes, after: bytes) -> Iterator[tuple[int, str]]:
    """The number and new text of each line that was changed or added. A removal has the next line's, and no text."""
    if before == after:
        return
    old, new = (split_lines(decode(data).text) for data in (before, after))
    if len(old) == len(new):  # as after every rename, and far quicker than a diff
        yield from ((n, _excerpt(was, now)) for n, (was, now) in enumerate(zip(old, new, strict=True), 1) if was != now)
        return
    for action, _, _, start, stop in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if action == "delete":
            yield start + 1, ""
        elif action != "equal":
            yield from ((n + 1, _excerpt("", new[n])) for n in range(start, stop) if new[n].strip())


def _excerpt(old: str, new: str) -> str:
    """The line, or the part of a long one around its first change."""
    same = next((n for n, (was, now) in enumerate(zip(old, new, strict=False)) if was != now), len(old))
    start = max(same - _EXCERPT_LENGTH // 2, 0) if len(new) > _EXCERPT_LENGTH else 0
    return "…" * bool(start) + new[start : start + _EXCERPT_LENGTH].strip() + "…" * (len(new) > start + _EXCERPT_LENGTH)


def left_lines(changed: WriteResult) -> Iterator[str]:
    if changed.left:
        yield say("Left for you:")
        yield from (f"  {left.path}:{left.line}: {left.reason}" for left in changed.left)


def lines(changed: WriteResult) -> Iterator[str]:
    for change in changed.changes:
        yield from change_lines(change, dry_run=changed.dry_run)
    if not changed.changes:
        yield say("Nothing to change.")
    yield from left_lines(changed)
