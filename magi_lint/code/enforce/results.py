"""What the checks of a project's ADRs find."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from magi_lint.base.errors import Unreadable
from magi_lint.base.storage import Memo, NoMemo
from magi_lint.code.enforce.checks import Checks, bind
from magi_lint.code.enforce.manifests import may_be_other_text
from magi_lint.code.enforce.model import AdrCheck, Verdict, Violation
from magi_lint.code.references.mentions import is_waived
from magi_lint.core.project import Project
from magi_lint.core.rule import Waiver
from magi_lint.kinds.adr.collection import AdrCollection


class Results(NamedTuple):
    verdicts: list[Verdict]
    #: The waivers in the files that break a check.
    waivers: dict[str, Sequence[Waiver]]
    #: The manifests and configs that cannot be parsed.
    unparsed: dict[str, Unreadable]
    #: The files whose content could not be had, and those that cannot be parsed and need not be.
    unread: dict[str, Unreadable]


def _run(project: Project, declared: Sequence[AdrCheck], memo: Memo) -> Results:
    if not declared:
        return Results([], {}, {}, {})
    from magi_lint.code.enforce.run import CheckRun  # noqa: PLC0415  (only for a project that has checks)

    run = CheckRun(project, declared, memo)
    verdicts = run.verdicts()
    samples = {path: problem for path, problem in run.unparsed.items() if may_be_other_text(path)}
    return Results(
        verdicts=verdicts,
        waivers={path: it.waivers for it, paths in run.outcomes if it.waivers for path in paths},
        unparsed={path: problem for path, problem in run.unparsed.items() if path not in samples},
        unread=samples | {path: problem for path, (problem, _) in run.unread.items()},
    )


def results_in_force(project: Project) -> Results:
    return _run(project, project.derive(Checks).in_force, project.memo)


def results_proposed(project: Project) -> Results:
    """Proposed checks run separately, so that drafting one does not invalidate the cache of those in force."""
    return _run(project, project.derive(Checks).proposed, project.memo)


def unwaived(project: Project, results: Results, verdict: Verdict) -> list[Violation]:
    """A check's violations, less those that a comment waives."""
    places = ((it, *it.place(verdict.declared)) for it in verdict.violations)
    rule = "enforce/violated"
    return [it for it, path, line in places if not is_waived(project, rule, results.waivers.get(path, ()), line)]


def violations(project: Project) -> list[tuple[str, str, int]]:
    """The ADR, file and line of each violation of a check in force, less those that a comment waives."""
    results = project.derive(results_in_force)
    found = ((verdict.declared, it) for verdict in results.verdicts for it in unwaived(project, results, verdict))
    return [(declared.adr, *it.place(declared)) for declared, it in found]


def try_checks(project: Project, drafts: Sequence[tuple[str, Mapping[str, Any]]]) -> list[Verdict | None]:
    """Runs checks that are not written down yet, each given with its ADR. None stands for an invalid one."""
    from magi_lint.code.enforce.reader import read_draft  # noqa: PLC0415  (loads the YAML and schema libraries)

    adrs = project.derive(AdrCollection).adrs
    checks = [(adrs[path], read_draft(draft)) for path, draft in drafts]
    declared = [bind(project, adr, adr.path, check) for adr, check in checks if check]
    verdicts = iter(_run(project, declared, NoMemo()).verdicts)
    return [next(verdicts) if check else None for _, check in checks]
