"""One report on a project and on the projects in its sub-folders."""

from collections import Counter
from collections.abc import Iterable, Sequence

from magi_lint.core.finding import Finding, NotChecked, Report
from magi_lint.core.kind import Catalogue
from magi_lint.core.project import Project
from magi_lint.engine.gaps import NESTED_PROJECT, OLD_WARNINGS, old_warnings_gap
from magi_lint.engine.opening import nested_tree, open_project
from magi_lint.engine.options import Options
from magi_lint.engine.run import lint


def report_on(catalogue: Catalogue, project: Project, options: Options) -> Report:
    report = lint(catalogue, project, options).report
    if not options.nested or options.paths:
        return report
    report = report._replace(summary=report.summary._replace(not_checked=_less_nested(report.summary.not_checked)))
    for folder in project.nested_roots:
        with open_project(catalogue, options, nested_tree(project, folder, options)) as inner:
            report = _merged(report, folder, lint(catalogue, inner, options).report)
    return report


def _less_nested(gaps: Iterable[NotChecked]) -> tuple[NotChecked, ...]:
    return tuple(gap for gap in gaps if gap.reason != NESTED_PROJECT)


def _merged(outer: Report, folder: str, inner: Report) -> Report:
    # A folder with no config of its own lies in both projects, so both may find a fault in it.
    moved = (_moved_into(folder, finding) for finding in inner.findings)
    findings = {(f.path, f.line, f.rule, f.subject): f for f in (*moved, *outer.findings)}
    ours, theirs = outer.summary, inner.summary
    severities = Counter(finding.severity for finding in findings.values())
    summary = ours._replace(
        records={kind: number + theirs.records[kind] for kind, number in ours.records.items()},
        counts={key: number + theirs.counts[key] for key, number in ours.counts.items()},
        errors=severities["error"],
        warnings=severities["warning"],
        waived=ours.waived + theirs.waived,
        baselined=ours.baselined + theirs.baselined,
        before_since=ours.before_since + theirs.before_since,
        history=ours.history + theirs.history,
        older_than_rule=ours.older_than_rule + theirs.older_than_rule,
        not_checked=_merged_gaps(ours.not_checked + _less_nested(theirs.not_checked)),
    )
    loosenings = (it._replace(path=f"{folder}/{it.path}", key=f"{folder} {it.key}") for it in inner.loosenings)
    return outer._replace(
        findings=[findings[key] for key in sorted(findings)],
        summary=summary,
        let_off=outer.let_off + [item._replace(finding=_moved_into(folder, item.finding)) for item in inner.let_off],
        notices=outer.notices + inner.notices,
        loosenings=tuple({(it.path, it.line, it.message): it for it in (*loosenings, *outer.loosenings)}.values()),
    )


def _merged_gaps(gaps: Sequence[NotChecked]) -> tuple[NotChecked, ...]:
    old_warnings = sum(gap.count for gap in gaps if gap.reason == OLD_WARNINGS)
    return (*dict.fromkeys(gap for gap in gaps if gap.reason != OLD_WARNINGS), *old_warnings_gap(old_warnings))


def _moved_into(folder: str, finding: Finding) -> Finding:
    return finding._replace(
        path=f"{folder}/{finding.path}",
        related=tuple(other._replace(path=f"{folder}/{other.path}") for other in finding.related),
        involves=tuple(f"{folder}/{path}" for path in finding.involves),
        fixes=tuple(fix._replace(path=f"{folder}/{fix.path}") for fix in finding.fixes),
    )
