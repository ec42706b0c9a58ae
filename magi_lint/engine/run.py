"""One run of the rules over a project."""

import inspect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from magi_lint.base import language
from magi_lint.base.errors import InternalError, UsageError
from magi_lint.base.language import say
from magi_lint.config.settings import check_rule_names
from magi_lint.core.finding import Finding, NotChecked, Related, Report, Summary, SuppressedFinding
from magi_lint.core.kind import Catalogue, Count
from magi_lint.core.project import Project
from magi_lint.core.rule import RETIRED_RULES, Fault, Rule
from magi_lint.engine.findings import FindingBuilder, fold_findings, merge_nested_report
from magi_lint.engine.loosening import loosenings
from magi_lint.engine.not_checked import (
    INHERITED_FILE,
    general_gaps,
    is_about_inherited_files,
    old_warnings_gap,
    shallow_clone_gap,
)
from magi_lint.engine.opening import nested_tree, open_project
from magi_lint.engine.options import Options
from magi_lint.engine.rules import LATE_RULES
from magi_lint.engine.suppression import Suppression, Suppressions
from magi_lint.repository.change import Change

#: This many old findings of one rule and group are folded into one.
_FEWEST_TO_FOLD = 3


class Outcome(NamedTuple):
    report: Report
    suppressions: Suppressions
    #: The findings that a baseline may hold. History is not among them.
    suppressible: list[Finding]


@dataclass(eq=False)
class _Result:
    """A fault, and what the engine has decided about it. Two equal faults are still two results."""

    rule: Rule
    fault: Fault
    new: bool
    suppression: Suppression | None

    @property
    def may_be_baselined(self) -> bool:
        return self.rule.suppressible and self.fault.suppressible and not self.rule.needs_change

    @property
    def is_excused_as_old(self) -> bool:
        """Whether it is suppressed, or is only a warning, just because it is not new."""
        if self.suppression:
            return self.suppression.by == "history" and not self.fault.history
        return self.rule.error_when_new and not self.new


def lint_with_nested(catalogue: Catalogue, project: Project, options: Options) -> Report:
    """The report on the project and, if the options ask for it, on the projects in its sub-folders."""
    report = lint(catalogue, project, options).report
    for folder in project.nested_roots if options.nested and not options.paths else ():
        with open_project(catalogue, options, nested_tree(project, folder, options)) as inner:
            report = merge_nested_report(report, folder, lint(catalogue, inner, options).report)
    return report


def lint(catalogue: Catalogue, project: Project, options: Options) -> Outcome:
    """Runs the rules on one project, and reports the faults that nothing suppresses."""
    enabled = _enabled_rules(project, options)
    summarised = [item for kind in catalogue.kinds for item in kind.summarise(project)]
    gaps = [item for item in summarised if isinstance(item, NotChecked)]
    results, suppressions = _run_rules(project, enabled, options, gaps)
    results = [result for result in results if project.in_scope(*result.fault.paths)]
    for result in _caused_by_edits(catalogue, project, options, results):
        result.new, result.suppression = True, None
    results = [result for result in results if result.new or not result.fault.only_when_new]
    gaps = [gap for gap in gaps if not is_about_inherited_files(project, gap)]
    gaps += shallow_clone_gap(sorted(filter(project.in_scope, suppressions.undated)))
    if options.hook and not options.show_history:
        old = _old_warnings(catalogue, project, options, results)
        gaps += old_warnings_gap(len(_group_for_folding([result for result in results if result in old])))
        results = [result for result in results if result not in old]

    findings, let_off, suppressible = _findings(project, results)
    severities = Counter(finding.severity for finding in findings)
    suppressed = Counter(item.by for item in let_off)
    kinds = Counter(catalogue.kind_of(record).name for record in project.records_in_scope())
    dated = ((it.fault, it.rule.introduced) for it in results if it.rule.introduced and it.suppression is None)
    summary = Summary(
        records={kind.name: kinds[kind.name] for kind in catalogue.kinds},
        counts={item.key: item.number for item in summarised if isinstance(item, Count)},
        errors=severities["error"],
        warnings=severities["warning"],
        waived=suppressed["waiver"],
        baselined=suppressed["baseline"],
        before_since=suppressed["since"],
        history=suppressed["history"],
        older_than_rule=sum(suppressions.predates(fault, day) for fault, day in dated),
        not_checked=(*dict.fromkeys(gaps), *general_gaps(project, [rule.name for rule in enabled], options)),
    )
    named = [path for path in project.named if project.includes(path) and project.tree.has(path)]
    loosened = (item for item in loosenings(catalogue, suppressions, findings) if project.in_scope(item.path))
    report = Report(
        root=project.tree.root,
        findings=findings,
        summary=summary,
        let_off=let_off,
        notices=[*project.notices, *project.skipped()],
        language=language.current(),
        prefix=project.tree.git.prefix if project.tree.git else "",
        checked_citations=bool(named and project.records),
        loosenings=tuple({item.key: item for item in loosened}.values()),
    )
    return Outcome(report, suppressions, suppressible)


def _findings(
    project: Project, results: Sequence[_Result]
) -> tuple[list[Finding], list[SuppressedFinding], list[Finding]]:
    """The findings to report, with repeats folded; the suppressed ones; and those that a baseline may hold."""
    reported = [result for result in results if result.suppression is None]
    builder = FindingBuilder(project, [result.fault for result in reported])
    findings = {it: builder.finding(it.rule, it.fault, new=it.new) for it in results}
    return (
        [fold_findings([findings[it] for it in group]) for group in _group_for_folding(reported)],
        [SuppressedFinding(findings[it], *it.suppression) for it in results if it.suppression],
        [findings[it] for it in reported if it.may_be_baselined],
    )


def _enabled_rules(project: Project, options: Options) -> list[Rule]:
    """`--select` turns on a rule that is off only by its own name, not by its family's."""
    select, ignore = options.select, options.ignore
    check_rule_names((*select, *ignore), [*project.rules, *RETIRED_RULES], say("--select or --ignore"))

    def is_enabled(rule: Rule) -> bool:
        if rule.name in select:
            return rule.name not in ignore
        is_selected = not select or rule.family in select or rule.name == "file/unreadable"
        return is_selected and rule.level(project.config) != "off" and not rule.is_named_by(ignore)

    return list(filter(is_enabled, project.rules.values()))


def _run_rules(
    project: Project, enabled: Sequence[Rule], options: Options, gaps: list[NotChecked]
) -> tuple[list[_Result], Suppressions]:
    """The results in order of path, line and rule. What a rule could not check is added to `gaps`."""
    rules = [rule for rule in enabled if project.change or not rule.needs_change]
    faults = list(_faults((rule for rule in rules if rule not in LATE_RULES), project, gaps))
    unreadable = {fault.path: fault for _, fault in faults if fault.is_unreadable}
    faults = [(rule, fault) for rule, fault in faults if not fault.is_unreadable]
    faults += [(rule, fault) for rule in rules if rule.name == "file/unreadable" for fault in unreadable.values()]
    suppressions = Suppressions(project, {rule.name for rule in rules}, gaps, use_baseline=options.use_baseline)
    results = [_classify(*found, suppressions, options) for found in _without_inherited(project, faults, gaps)]
    late_faults = _faults((rule for rule in rules if rule in LATE_RULES), suppressions, gaps)
    results += [_classify(*found, suppressions, options) for found in _without_inherited(project, late_faults, gaps)]
    return sorted(results, key=lambda result: (result.fault.path, result.fault.line, result.rule.name)), suppressions


def _without_inherited(
    project: Project, faults: Iterable[tuple[Rule, Fault]], gaps: list[NotChecked]
) -> list[tuple[Rule, Fault]]:
    """Leaves out the faults and fixes that lie in inherited files, and adds a gap for each that cannot be read."""
    own = []
    for rule, fault in faults:
        if not project.is_inherited(fault.path):
            is_fixable = not any(project.is_inherited(fix.path) for fix in fault.fixes)
            own.append((rule, fault if is_fixable else fault._replace(fixes=())))
        elif rule.leaves_unchecked:
            message = say("inherited {path}:{line}: {message}", path=fault.path, line=fault.line, message=fault.message)
            gaps.append(NotChecked(INHERITED_FILE, 1, message, (rule.name,), (fault.path,)))
    return own


def _faults(rules: Iterable[Rule], argument: object, gaps: list[NotChecked]) -> Iterator[tuple[Rule, Fault]]:
    """Calls each rule on `argument`. What a rule could not check is added to `gaps`."""
    for rule in rules:
        try:
            results = list(rule.check(argument))
        except (UsageError, InternalError):
            raise
        except Exception as error:
            raise InternalError(f"in the rule {rule.name}{_file_in_traceback()}: {error!r}") from error
        gaps.extend(result for result in results if isinstance(result, NotChecked))
        yield from ((rule, result) for result in results if isinstance(result, Fault))


def _file_in_traceback() -> str:
    """`, on PATH` for the record that a crashed rule was looking at, found among its local variables."""
    values = (value for step in inspect.trace(0) for value in step.frame.f_locals.values())
    paths = [
        path for value in values if isinstance(value, tuple) and isinstance(path := getattr(value, "path", 0), str)
    ]
    return f", on {paths[-1]}" if paths else ""


def _classify(rule: Rule, fault: Fault, suppressions: Suppressions, options: Options) -> _Result:
    """Decides whether the fault is new, and whether something suppresses it."""
    project = suppressions.project
    new = fault.new or rule.needs_change or any(project.adds_line(*place) for place in fault.places)
    suppression = suppressions.by_user(rule, fault)
    if suppression is None and not (new or fault.only_when_new or options.show_history):
        suppression = suppressions.by_history(rule, fault)
    if suppression is None and (refused := suppressions.refused_waivers(rule, fault)):
        note = say("a new waiver does not silence this rule")
        fault = fault._replace(related=(*fault.related, *(Related(path, it.line, note) for path, it in refused)))
    return _Result(rule, fault, new, suppression)


def _group_for_folding(results: Sequence[_Result]) -> list[list[_Result]]:
    """One list for each finding to report, in order: results that are folded together, or a single one."""
    similar: dict[tuple[str, str], list[_Result]] = {}
    for result in results:
        if result.fault.group and (result.fault.is_always_folded or not result.new):
            similar.setdefault((result.rule.name, result.fault.group), []).append(result)
    groups = {result: [result] for result in results}
    for first, *rest in similar.values():
        if 1 + len(rest) >= _FEWEST_TO_FOLD or first.fault.is_always_folded:
            for result in rest:
                groups[first] += groups.pop(result)
    return list(groups.values())


def _old_warnings(catalogue: Catalogue, project: Project, options: Options, results: Sequence[_Result]) -> set[_Result]:
    """The warnings that are not new, and that the change does not cause."""
    change = project.change
    old = [it for it in results if not (it.new or it.suppression) and it.rule.severity(project.config) == "warning"]
    if change is None or not old:
        return set()
    # A removal or a new setting can cause a warning in any file; an edit, only one that involves the edited file.
    settings = (project.config.source, project.config.baseline)
    affects_any_file = any(found.status in "DR" or found.path in settings for found in change.differences)
    suspects = [it for it in old if affects_any_file or not change.paths.isdisjoint(it.fault.paths)]
    before, _ = _run_before(catalogue, project, options, [it.rule for it in suspects])
    return set(old) - _absent_before(change, suspects, [it for it in before if it.suppression is None])


def _caused_by_edits(catalogue: Catalogue, project: Project, options: Options, results: list[_Result]) -> set[_Result]:
    """The faults that lie on no added line, but that came with an edit of their file, such as a deleted line."""
    change = project.change
    if change is None:
        return set()
    is_edited = cache(change.edits)
    suspects = [it for it in results if it.is_excused_as_old and is_edited(it.fault.path)]
    rules = [it.rule for it in suspects]
    before, earlier = _run_before(catalogue, project, options._replace(select=[rule.name for rule in rules]), rules)
    old_paths = {new: old for old, new in change.renamed.items()}

    def was_checked_before(result: _Result) -> bool:
        """If not, the fault may have been there all along."""
        path = old_paths.get(result.fault.path, result.fault.path)
        return earlier is not None and path in earlier.project.records and earlier.was_checked(result.rule.name, path)

    return _absent_before(change, filter(was_checked_before, suspects), before)


def _absent_before(change: Change, results: Iterable[_Result], before: Iterable[_Result]) -> set[_Result]:
    """The results that have no counterpart in `before`, by rule, path and subject."""
    known = Counter((it.rule.name, change.renamed.get(it.fault.path, it.fault.path), it.fault.subject) for it in before)
    absent = set()
    for result in results:
        key = (result.rule.name, result.fault.path, result.fault.subject)
        known[key] -= 1
        if known[key] < 0:
            absent.add(result)
    return absent


def _run_before(
    catalogue: Catalogue, project: Project, options: Options, rules: Sequence[Rule]
) -> tuple[list[_Result], Suppressions | None]:
    """As `_run_rules`, on the project as it was before the change. `([], None)` if nothing can be run there."""
    change = project.change
    if not rules or change is None or change.start is None:
        return [], None
    at_start = options._replace(paths=(), base=change.start, base_is_start=True, head=change.start, progress=None)
    # The late rules report the waivers and baseline entries that no other rule used, so they need all to run.
    names = project.rules if any(rule in LATE_RULES for rule in rules) else {rule.name for rule in rules}
    try:
        with open_project(catalogue, at_start, change.before, project.memo) as before:
            enabled = [rule for rule in _enabled_rules(before, options) if rule.name in names]
            gaps = [it for kind in catalogue.kinds for it in kind.summarise(before) if isinstance(it, NotChecked)]
            return _run_rules(before, enabled, options, gaps)
    except UsageError:  # the change repairs a broken config or baseline
        return [], None
