"""Fixes, for an editor to apply."""

from collections.abc import Iterable

from magi_lint.base import limits
from magi_lint.base.decoding import Decoded, decode
from magi_lint.base.errors import UsageError
from magi_lint.commands.refactor.fix import follow_renames
from magi_lint.commands.refactor.revision import Revision
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.repository.transaction import FileChange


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


def after_renames(project: Project) -> list[FileChange]:
    """What `--fix` does about records that git saw renamed. No finding carries it. It is for `Project.derive`."""
    revision = Revision(project, Options(project.tree.root))
    try:
        follow_renames(revision)
    except UsageError:  # `check --fix` tells why; an editor asks for actions at every move of the cursor
        return []
    return revision.changes
