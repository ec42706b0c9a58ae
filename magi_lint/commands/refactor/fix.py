"""`check --fix`: follow the records that git saw renamed, then make the fixes that findings carry."""

import posixpath
from collections.abc import Iterator, Sequence

from magi_lint.base.language import say
from magi_lint.code.enforce.check_files import check_files_of
from magi_lint.commands.projects import lint
from magi_lint.commands.refactor.move import attached_moves, update_references
from magi_lint.commands.refactor.moved_records import MovedRecords
from magi_lint.commands.refactor.numbering import NumberSearch
from magi_lint.commands.refactor.renames import Rename, find_renames
from magi_lint.commands.refactor.revision import Revision, revise
from magi_lint.core.finding import Finding, Report
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.names import stem
from magi_lint.report.changes import WriteResult

#: The rules that report references to an old name. If `--select` names none of them, no rename is followed.
STALE_REFERENCE_RULES = ("ref/broken-by-change", "ref/missing-record", "baseline/stale", "metrics/orphan-line")
#: The rules that a rename can trip in the renamed record itself.
_RENAMED_RECORD_RULES = ("adr/number-mismatch", "adr/broken-link", "adr/unknown-record", "metrics/probe-unlogged")


def fix_project(options: Options, *, dry_run: bool = False) -> WriteResult:
    def plan(revision: Revision) -> None:
        report = lint(revision.project, options).report
        unsure = {rename.old for rename in follow_renames(revision, report) if not rename.is_sure}
        findings = (lint(revision.project, options).report if revision.changes else report).findings
        listed = {(left.path, left.line) for left in revision.left}
        fixes = (fix for finding in findings if unsure.isdisjoint(finding.involves) for fix in finding.fixes)
        # Git still lists the files that have just moved, so a rule may have read one under its old name.
        moved = revision.moves
        revision.edit(fix for fix in fixes if (fix.path, fix.span.line) not in listed and fix.path not in moved)

    # The findings must be those that `check` shows, which judges what is uncommitted.
    return revise(options._replace(view="uncommitted"), plan, dry_run=dry_run)


def follow_renames(revision: Revision, report: Report) -> list[Rename]:
    """Updates the references to records that were surely renamed, if that caused a finding. Returns every rename."""
    project, select = revision.project, revision.options.select
    if not report.findings:
        return []
    # In a file with a stale baseline entry, another entry may be letting off what the rename left.
    stale = {path for it in report.findings if it.rule == "baseline/stale" for path in it.involves}
    findings = [*report.findings, *(it for it, by, _ in report.let_off if by == "baseline" and it.path in stale)]
    found = project.derive(find_renames)
    if select and not any(project.rules[name].is_named_by(select) for name in STALE_REFERENCE_RULES):
        return found
    wanted = [it for it in found if project.in_scope(it.new) and _caused_a_finding(it, findings)]
    for group in _groups([rename for rename in wanted if rename.is_sure]):
        _follow_group(revision, group)
    for old, new, is_committed, is_sure in wanted:
        if not (is_sure or is_committed):
            revision.leave(new, 1, say("git takes it for {old} renamed, but they differ too much to be sure", old=old))
    return found


def _caused_a_finding(rename: Rename, findings: Sequence[Finding]) -> bool:
    """Whether some finding is about the old name or number, or is one that a rename causes in the record."""
    old, new = rename[:2]
    name, number = stem(old) if stem(old) != stem(new) else old, NumberSearch.of_move(old, new)
    # A baseline entry goes stale when its fault comes to be reported under the new name.
    has_stale_entry = any(finding.rule == "baseline/stale" for finding in findings)
    return any(
        old in finding.involves
        or finding.path in check_files_of(old)
        or name in (text := f"{finding.message}\n{finding.source}")
        or (number and number.is_in(text))
        or (new in finding.involves and (finding.rule in _RENAMED_RECORD_RULES or has_stale_entry))
        or (finding.rule.startswith("plan/") and posixpath.dirname(finding.path) in map(posixpath.dirname, (old, new)))
        for finding in findings
    )


def _groups(found: list[Rename]) -> Iterator[list[Rename]]:
    """Renames that can be followed together. A record that was renamed twice has one old name at a time."""
    while found:
        group: dict[str, Rename] = {}
        for rename in found:
            if rename.is_committed == found[0].is_committed:
                group.setdefault(rename.new, rename)
        yield list(group.values())
        found = [rename for rename in found if group.get(rename.new) is not rename]


def _follow_group(revision: Revision, group: list[Rename]) -> None:
    names = {rename.old: rename.new for rename in group}
    before = revision.without_moves(names)
    for old, new in attached_moves(before, names).items():
        if revision.project.tree.has(old) and not revision.project.tree.has(new):
            revision.move(old, new)
            names[old] = new
    update_references(MovedRecords(revision, before, names, "committed" if group[0].is_committed else "staged"))
    revision.update_baseline(names, before)
