"""What a writing command changed, and what it left for a person."""

import difflib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magi_lint.base.decoding import decode, lines_with_ends
from magi_lint.base.language import say
from magi_lint.repository.transaction import FileChange


class Left(NamedTuple):
    path: str
    line: int
    reason: str


class Changed(NamedTuple):
    root: str
    language: str
    #: In the order in which they were made, so a new record comes first.
    changes: Sequence[FileChange]
    left: Sequence[Left]
    notices: Sequence[str]
    dry_run: bool = False

    def diff(self) -> str:
        """`git apply` takes it. Renames come last, since each needs a header that the others must not fall under."""
        return "".join(map(_diff, sorted(self.changes, key=lambda change: change.moved_to is not None)))


def _diff(change: FileChange) -> str:
    old, new = change.path, change.moved_to
    patch = _unified(old, change.before or b"", change.after or b"")
    if new is None:
        return patch
    header = f"diff --git a/{old} b/{new}\nrename from {old}\nrename to {new}\n"
    return header + patch.replace(f"+++ b/{old}\n", f"+++ b/{new}\n", 1)


def change_line(change: FileChange, *, dry_run: bool) -> str:
    path, new = change.path, change.moved_to
    if new is not None and change.before != change.after:
        if dry_run:
            return say("Would rename {path} to {new}, and update it", path=path, new=new)
        return say("Renamed {path} to {new}, and updated it", path=path, new=new)
    if new is not None:
        if dry_run:
            return say("Would rename {path} to {new}", path=path, new=new)
        return say("Renamed {path} to {new}", path=path, new=new)
    if change.before is None:
        return say("Would create {path}", path=path) if dry_run else say("Created {path}", path=path)
    return say("Would update {path}", path=path) if dry_run else say("Updated {path}", path=path)


def left_lines(changed: Changed) -> Iterator[str]:
    if changed.left:
        yield say("Left for you:")
        yield from (f"  {left.path}:{left.line}: {left.reason}" for left in changed.left)


def lines(changed: Changed) -> Iterator[str]:
    yield from (change_line(change, dry_run=changed.dry_run) for change in changed.changes)
    if not changed.changes:
        yield say("Nothing to change.")
    yield from left_lines(changed)


def _unified(path: str, before: bytes, after: bytes) -> str:
    old, new = (lines_with_ends(decode(data).text) for data in (before, after))
    lines = difflib.unified_diff(old, new, f"a/{path}", f"b/{path}")
    return "".join(line if line[-1] in "\r\n" else line + "\n\\ No newline at end of file\n" for line in lines)
