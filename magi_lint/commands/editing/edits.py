"""Fixes, for an editor to apply."""

from collections.abc import Iterable

from magi_lint.base import limits
from magi_lint.base.decoding import Decoded, decode
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project


def text_of(project: Project, path: str) -> Decoded:
    """The file as it was checked, saved or not. Raises `Unreadable`."""
    return decode(project.tree.read(path, limits.METRICS_BYTES))


def compatible(fixes: Iterable[Fix]) -> dict[str, list[Fix]]:
    """By file, in order. Of two that overlap the first is kept, as under `--fix`."""
    by_path: dict[str, list[Fix]] = {}
    for fix in sorted(dict.fromkeys(fixes), key=lambda fix: (fix.span.line, fix.span.start)):
        kept = by_path.setdefault(fix.path, [])
        last = kept[-1].span if kept else None
        if last is None or last.line < fix.span.line or last.end <= fix.span.start:
            kept.append(fix)
    return by_path
