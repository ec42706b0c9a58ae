"""Mending what is mechanical."""

from collections.abc import Iterator

from magi_lint.base.language import say
from magi_lint.commands.projects import lint
from magi_lint.commands.refactor.following import follow
from magi_lint.commands.refactor.moves import Moves
from magi_lint.commands.refactor.plans import summary_moves
from magi_lint.commands.refactor.renames import Rename, renames
from magi_lint.commands.refactor.revision import Revision, revise
from magi_lint.commands.refactor.verification import judged, settle
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.report.changes import Changed

#: The rules that report what a rename leaves behind. To select none of them is to ask for other fixes.
AFTER_A_RENAME = ("ref/broken-by-change", "ref/missing-record", "baseline/stale", "metrics/orphan-line")


def mend(options: Options, *, dry_run: bool = False) -> Changed:
    """Follows the records that git saw renamed, and then makes the fixes that the findings carry."""

    def plan(revision: Revision) -> None:
        doubted = {rename.old for rename in follow_renames(revision) if not rename.is_sure}
        findings = lint(revision.project, options).report.findings
        revision.edit(fix for finding in findings if doubted.isdisjoint(finding.involves) for fix in finding.fixes)

    return revise(options, plan, dry_run=dry_run)


def follow_renames(revision: Revision) -> list[Rename]:
    """Those that the options ask about, and that are sure. It gives all that git saw."""
    found = renames(revision.project)
    wanted = _wanted(revision.project, revision.options, found)
    for group in _groups([rename for rename in wanted if rename.is_sure]):
        _follow(revision, group)
    for old, new, is_committed, is_sure in wanted:
        if not (is_sure or is_committed):
            revision.leave(new, 1, say("git takes it for {old} renamed, but they differ too much to be sure", old=old))
    return found


def _wanted(project: Project, options: Options, found: list[Rename]) -> list[Rename]:
    rules = [project.rules[name] for name in AFTER_A_RENAME]
    if options.select and not any(rule.is_named_by(options.select) for rule in rules):
        return []
    return [rename for rename in found if project.in_scope(rename.new)]


def _groups(found: list[Rename]) -> Iterator[list[Rename]]:
    """Those that can be undone together: a record that was renamed twice has one old name at a time."""
    while found:
        group: dict[str, Rename] = {}
        for rename in found:
            if rename.is_committed == found[0].is_committed:
                group.setdefault(rename.new, rename)
        yield list(group.values())
        found = [rename for rename in found if group.get(rename.new) is not rename]


def _follow(revision: Revision, group: list[Rename]) -> None:
    names = {rename.old: rename.new for rename in group}
    before = revision.without_moves(names)
    for old, new in summary_moves(before, names).items():
        if not revision.project.tree.has(new):
            revision.move(old, new)
            names[old] = new
    follow(Moves(revision, before, names, "committed" if group[0].is_committed else "staged"))
    if before.tree.has(before.config.baseline):
        settle(revision, names, judged(before))
