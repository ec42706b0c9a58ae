"""All that points at a record follows it."""

from collections.abc import Iterator

from magi_lint.base.paths import markup_of
from magi_lint.base.span import LINE_END, Span
from magi_lint.commands.refactor.bookkeeping import anchor_fixes
from magi_lint.commands.refactor.moves import Moves
from magi_lint.commands.refactor.number_references import number_fixes
from magi_lint.commands.refactor.path_references import path_fixes
from magi_lint.commands.refactor.plans import plan_fixes
from magi_lint.commands.refactor.revision import Revision
from magi_lint.core.finding import Fix
from magi_lint.markup.syntax import syntax_of


def follow(moves: Moves) -> None:
    """But for the baseline, which needs to see the outcome."""
    revision = moves.revision
    fixes = [
        *plan_fixes(revision, moves.before, moves.names),
        *path_fixes(moves),
        *number_fixes(moves),
        *anchor_fixes(revision.project, moves.names),
    ]
    titles = list(_underlined(revision, fixes))
    revision.edit(fixes)
    for path, line in titles:
        refitted = syntax_of(path).refit(revision.document(path).lines, line)
        revision.edit(Fix(path, Span(number, 0, LINE_END), text) for number, text in refitted.items())


def _underlined(revision: Revision, fixes: list[Fix]) -> Iterator[tuple[str, int]]:
    """The titles of records that the fixes may make too long for their underlines."""
    edited = {(fix.path, fix.span.line) for fix in fixes}
    for path in dict.fromkeys(path for path, _ in edited):
        if markup_of(path) != "markdown" and path in revision.project.records:
            yield from ((path, it.line) for it in revision.document(path).sections if (path, it.line) in edited)
