"""One run of the rules over a project."""

import traceback
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from magi_lint.base import language
from magi_lint.base.errors import InternalError, UsageError
from magi_lint.base.language import count, say
from magi_lint.config.settings import check_rule_names
from magi_lint.core.finding import Finding, LetOff, NotChecked, Report, Severity, Summary
from magi_lint.core.kind import Catalogue, Count
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Rule
from magi_lint.engine.excuses import Excuse, Excuses
from magi_lint.engine.gaps import general_gaps
from magi_lint.engine.locating import Locator
from magi_lint.engine.options import Options
from magi_lint.engine.own_rules import LATE_RULES

_Judged = tuple[Rule, Fault, Excuse | None]


class Outcome(NamedTuple):
    report: Report
    excuses: Excuses
    #: The findings that a baseline may hold.
    excusable: list[Finding]


def _severities(project: Project, options: Options) -> dict[str, Severity]:
    """The rules that are on. One that is off by default comes on by its own name alone, not its family's."""
    select, ignore, levels = options.select, options.ignore, project.config.rules
    check_rule_names((*select, *ignore), list(project.rules), say("--select or --ignore"))
    chosen: dict[str, Severity] = {}
    for rule in project.rules.values():
        level = levels.get(rule.name) or ("off" if rule.default == "off" else levels.get(rule.family, rule.default))
        if level == "off" and rule.name in select:
            level = rule.default
        elif level == "off" or (select and not rule.is_named_by(select) and rule.name != "file/unreadable"):
            continue
        if rule.name not in ignore and (rule.family not in ignore or rule.name in select):
            chosen[rule.name] = "error" if level == "error" else "warning"
    return chosen


def _apply(rules: Iterable[Rule], subject: object, gaps: list[NotChecked]) -> Iterator[tuple[Rule, Fault]]:
    for rule in rules:
        try:
            results = list(rule.check(subject))
        except (UsageError, InternalError):
            raise
        except Exception as error:
            raise InternalError(f"in the rule {rule.name}{_file_in_hand(error)}: {error!r}") from error
        gaps.extend(result for result in results if isinstance(result, NotChecked))
        yield from ((rule, result) for result in results if isinstance(result, Fault))


def _file_in_hand(error: Exception) -> str:

    values = (value for frame, _ in traceback.walk_tb(error.__traceback__) for value in frame.f_locals.values())
    paths = [
        path for value in values if isinstance(value, tuple) and isinstance(path := getattr(value, "path", 0), str)
    ]
    return f", on {paths[-1]}" if paths else ""


def _involving(
    changed: set[str], judged: list[_Judged], on: dict[str, Severity], gaps: list[NotChecked]
) -> list[_Judged]:
    kept = [
        (rule, fault, excuse)
        for rule, fault, excuse in judged
        if excuse or not rule.ambient or on[rule.name] == "error" or not changed.isdisjoint(fault.paths)
    ]
    if hidden := len(judged) - len(kept):
        message = count(
            hidden,
            "{n} warning on a file that this change leaves alone; `magi-lint check` shows it",
            "{n} warnings on files that this change leaves alone; `magi-lint check` shows them",
        )
        gaps.append(NotChecked("outside-change", hidden, message))
    return kept


def lint(catalogue: Catalogue, project: Project, options: Options) -> Outcome:
    on = _severities(project, options)
    surveyed = [result for kind in catalogue.kinds for result in kind.survey(project)]
    gaps = [result for result in surveyed if isinstance(result, NotChecked)]
    running = [rule for rule in project.rules.values() if rule.name in on and (project.change or not rule.needs_change)]
    faults = list(_apply((rule for rule in running if rule not in LATE_RULES), project, gaps))
    excuses = Excuses(project, {rule.name for rule in running}, gaps, use_baseline=options.use_baseline)
    judged = [(rule, fault, excuses.excuse(rule, fault)) for rule, fault in faults]
    judged += [(*late, None) for late in _apply((rule for rule in running if rule in LATE_RULES), excuses, gaps)]
    judged.sort(key=lambda item: (item[1].path, item[1].line, item[0].name))

    locator = Locator(project)
    judged = [(rule, fault, excuse) for rule, fault, excuse in judged if project.in_scope(*fault.paths)]
    if project.in_hook and project.change:
        judged = _involving(project.change.paths, judged, on, gaps)
    locator.prepare([fault for _, fault, excuse in judged if excuse is None])
    findings, let_off, excusable = [], [], []
    for rule, fault, excuse in judged:
        places = [(fault.path, fault.line), *((other.path, other.line) for other in fault.related)]
        new = fault.new or rule.needs_change or any(project.adds_line(*place) for place in places)
        strict = new and rule.error_when_new and not rule.is_named_by(project.config.rules)
        finding = locator.finding(rule.name, "error" if strict else on[rule.name], fault)._replace(new=new)
        if excuse:
            let_off.append(LetOff(finding, *excuse))
            continue
        findings.append(finding)
        if rule.excusable and fault.excusable and not rule.needs_change:
            excusable.append(finding)

    severities = Counter(finding.severity for finding in findings)
    excused = Counter(item.by for item in let_off)
    kinds = Counter(catalogue.kind_of(record).name for record in project.asked_about())
    reported = ((rule, fault) for rule, fault, excuse in judged if excuse is None)
    summary = Summary(
        records={kind.name: kinds[kind.name] for kind in catalogue.kinds},
        counts={result.key: result.number for result in surveyed if isinstance(result, Count)},
        errors=severities["error"],
        warnings=severities["warning"],
        waived=excused["waiver"],
        baselined=excused["baseline"],
        before_since=excused["since"],
        not_checked=(*dict.fromkeys(gaps), *general_gaps(project, on)),
        older_than_rule=sum(excuses.predates(fault, rule.introduced) for rule, fault in reported if rule.introduced),
    )
    named = [path for path in project.named if project.includes(path) and project.tree.has(path)]
    report = Report(
        root=project.tree.root,
        findings=findings,
        summary=summary,
        let_off=let_off,
        notices=[*project.notices, *project.skipped()],
        language=language.current(),
        prefix=project.tree.git.prefix if project.tree.git else "",
        checked_citations=bool(named and project.records),
    )
    return Outcome(report, excuses, excusable)
