"""The last step of a change: the baseline follows, and the project is judged as it would be."""

from collections import Counter
from collections.abc import Mapping

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.commands.projects import lint
from magi_lint.commands.refactor.bookkeeping import follow_baseline
from magi_lint.commands.refactor.revision import Revision
from magi_lint.core.finding import Finding
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.engine.run import Outcome

#: The `ref/` rules ask git, which knows nothing of a change that is still in memory.
_ON_THE_RECORDS = Options(ignore=["ref"])


def judged(project: Project) -> Outcome:
    return lint(project, _ON_THE_RECORDS)


def settle(revision: Revision, moves: Mapping[str, str], before: Outcome) -> list[Finding]:
    """The findings that the change would bring."""
    follow_baseline(revision, moves, before, judged(revision.project))
    had = Counter((moves.get(it.path, it.path), it.rule) for it in before.report.findings)
    findings = judged(revision.project).report.findings
    # Counted by rule too, since a fault of several records may now be reported on another of them.
    more = Counter(it.rule for it in findings) - Counter(it.rule for it in before.report.findings)
    brought = []
    # A file's old findings are told from its new ones by their words, where those have stayed.
    worded = {it.message for it in before.report.findings}
    for finding in sorted(findings, key=lambda it: it.message not in worded):
        had[finding.path, finding.rule] -= 1
        if had[finding.path, finding.rule] < 0 and finding.rule in more:
            brought.append(finding)
    return brought


def refuse_errors(findings: list[Finding]) -> None:
    if errors := [f"  {it.path}:{it.line}: {it.rule}: {it.message}" for it in findings if it.severity == "error"]:
        raise UsageError("\n".join([say("nothing was written, because the change would bring errors:"), *errors]))


def leave_findings(revision: Revision, findings: list[Finding]) -> None:
    for finding in findings:
        revision.leave(finding.path, finding.line, f"{finding.rule}: {finding.message}")
