"""Writing the baseline."""

from collections import Counter
from typing import NamedTuple

from magi_lint.base.errors import UsageError
from magi_lint.commands.projects import lint
from magi_lint.core.finding import Finding, Report
from magi_lint.core.project import Project
from magi_lint.engine.baseline import Known, load_baseline, render_baseline
from magi_lint.engine.options import Options


class Draft(NamedTuple):
    content: bytes
    entries: int
    added: int
    dropped: int
    #: The errors that no baseline may hold.
    remaining: list[Finding]
    report: Report


def draft_baseline(project: Project, *, prune: bool = False) -> Draft:
    try:
        old = load_baseline(project)
    except UsageError:
        if prune:
            raise
        old = Counter()  # writing it anew is the way to mend a corrupt one
    outcome = lint(project, Options(use_baseline=False))
    found = Counter(Known.of(finding.path, finding.rule, finding.subject) for finding in outcome.excusable)
    # An entry whose rule could not run here may still be needed elsewhere.
    unjudged = Counter(
        {
            known: number
            for known, number in old.items()
            if known.rule in project.rules and not outcome.excuses.was_judged(known.rule, known.path)
        }
    )
    entries = (found & old if prune else found) | unjudged
    excusable = {finding.fingerprint for finding in outcome.excusable}
    remaining = [
        finding
        for finding in outcome.report.findings
        if finding.severity == "error" and finding.fingerprint not in excusable
    ]
    return Draft(
        render_baseline(entries),
        entries.total(),
        (entries - old).total(),
        (old - entries).total(),
        remaining,
        outcome.report,
    )
