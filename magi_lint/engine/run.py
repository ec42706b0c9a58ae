"""One run of the rules over a project."""

import inspect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from magi_lint.base import language
from magi_lint.base.errors import InternalError, UsageError
from magi_lint.base.language import say
from magi_lint.config.settings import check_rule_names
from magi_lint.core.finding import Finding, LetOff, NotChecked, Related, Report, Summary
from magi_lint.core.kind import Catalogue, Count
from magi_lint.core.project import Project
from magi_lint.core.rule import RETIRED_RULES, Fault, Rule
from magi_lint.engine.findings import Locator, folded, with_nested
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

#: This many old findings of one rule and group are a flood, and are reported as one.
_FLOOD = 3


class Outcome(NamedTuple):
    report: Report
    suppressions: Suppressions
    #: The findings that a baseline may hold. History is not among them.
    suppressible: list[Finding]


class _Result(NamedTuple):
    """A fault, and what the engine has decided about it."""

    rule: Rule
    fault: Fault
    new: bool
    suppression: Suppression | None

    @property
    def is_spared_as_old(self) -> bool:
        if self.suppression:
            return self.suppression.by == "history" and not self.fault.history
        return self.rule.error_when_new and not self.new


def lint_with_nested(catalogue: Catalogue, project: Project, options: Options) -> Report:
    """The report on the project and, if the options ask for it, on the projects in its sub-folders."""
    report = lint(catalogue, project, options).report
    for folder in project.nested_roots if options.nested and not options.paths else ():
        with open_project(catalogue, options, nested_tree(project, folder, options)) as inner:
            report = with_nested(report, folder, lint(catalogue, inner, options).report)
    return report


def lint(catalogue: Catalogue, project: Project, options: Options) -> Outcome:
    """Runs the rules on one project, and reports the faults that nothing suppresses."""
    enabled = _enabled_rules(project, options)
    surveyed = [item for kind in catalogue.kinds for item in kind.survey(project)]
    gaps = [item for item in surveyed if isinstance(item, NotChecked)]
    results, suppressions = _run_rules(project, enabled, options, gaps)
    results = [result for result in results if project.in_scope(*result.fault.paths)]
    for index in _brought_by_edits(catalogue, project, options, results):
        results[index] = results[index]._replace(new=True, suppression=None)
    results = [result for result in results if result.new or not result.fault.only_when_new]
    gaps = [gap for gap in gaps if not is_about_inherited_files(project, gap)]
    gaps += shallow_clone_gap(sorted(filter(project.in_scope, suppressions.undated)))
    if options.hook and not options.show_history:
        old = _old_warnings(catalogue, project, options, results)
        gaps += old_warnings_gap(len(_floods([results[index] for index in old])))
        results = [result for index, result in enumerate(results) if index not in old]

    findings, let_off, suppressible = _findings(project, results)
    severities = Counter(finding.severity for finding in findings)
    suppressed = Counter(item.by for item in let_off)
    kinds = Counter(catalogue.kind_of(record).name for record in project.records_in_scope())
    dated = ((it.fault, it.rule.introduced) for it in results if it.rule.introduced and it.suppression is None)
    summary = Summary(
        records={kind.name: kinds[kind.name] for kind in catalogue.kinds},
        counts={item.key: item.number for item in surveyed if isinstance(item, Count)},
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


def _findings(project: Project, results: Sequence[_Result]) -> tuple[list[Finding], list[LetOff], list[Finding]]:
    """Those to report, with floods folded; those that are suppressed; and those that a baseline may hold."""
    reported = [result for result in results if result.suppression is None]
    locator = Locator(project, [result.fault for result in reported])
    findings, let_off, suppressible = [], [], []
    for rule, fault, new, suppression in results:
        finding = locator.finding(rule.name, rule.severity(project.config, new=new), fault, new=new)
        if suppression:
            let_off.append(LetOff(finding, *suppression))
            continue
        findings.append(finding)
        if rule.suppressible and fault.suppressible and not rule.needs_change:
            suppressible.append(finding)
    return [folded([findings[index] for index in flood]) for flood in _floods(reported)], let_off, suppressible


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
    results = [_judge(rule, fault, suppressions, options) for rule, fault in _without_inherited(project, faults, gaps)]
    late_faults = _faults((rule for rule in rules if rule in LATE_RULES), suppressions, gaps)
    results += [
        _judge(rule, fault, suppressions, options) for rule, fault in _without_inherited(project, late_faults, gaps)
    ]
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
    values = (value for step in inspect.trace(0) for value in step.frame.f_locals.values())
    paths = [
        path for value in values if isinstance(value, tuple) and isinstance(path := getattr(value, "path", 0), str)
    ]
    return f", on {paths[-1]}" if paths else ""


def _judge(rule: Rule, fault: Fault, suppressions: Suppressions, options: Options) -> _Result:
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


def _floods(results: Sequence[_Result]) -> list[list[int]]:
    """The indexes in `results`, with those of a flood of old findings gathered in one list and the others alone."""
    groups: dict[object, list[int]] = {}
    for index, (rule, fault, new, _) in enumerate(results):
        may_fold = fault.group and (fault.is_always_folded or not new)
        groups.setdefault((rule.name, fault.group) if may_fold else index, []).append(index)
    floods = {key: it for key, it in groups.items() if len(it) >= _FLOOD or results[it[0]].fault.is_always_folded}
    return sorted([*floods.values(), *([index] for key, it in groups.items() if key not in floods for index in it)])


def _old_warnings(catalogue: Catalogue, project: Project, options: Options, results: Sequence[_Result]) -> set[int]:
    """The indexes in `results` of the warnings that are not new, and that the change does not cause."""
    change = project.change
    old = {
        index
        for index, (rule, _, new, suppression) in enumerate(results)
        if not (new or suppression) and rule.severity(project.config) == "warning"
    }
    if change is None or not old:
        return set()
    # A removal or a new setting can bring a warning to any file; an edit, only to one that names the edited file.
    settings = (project.config.source, project.config.baseline)
    is_wide = any(found.status in "DR" or found.path in settings for found in change.differences)
    suspects = sorted(index for index in old if is_wide or not change.paths.isdisjoint(results[index].fault.paths))
    before, _ = _run_before(catalogue, project, options, [results[index].rule for index in suspects])
    return old - _not_among(change, [result for result in before if result.suppression is None], results, suspects)


def _brought_by_edits(catalogue: Catalogue, project: Project, options: Options, results: Sequence[_Result]) -> set[int]:
    """The indexes of the faults that would pass for old, but that came with an edit of their file, as a deletion."""
    change = project.change
    if change is None:
        return set()
    edits = cache(change.edits)
    suspects = [index for index, it in enumerate(results) if it.is_spared_as_old and edits(it.fault.path)]
    rules = [results[index].rule for index in suspects]
    before, earlier = _run_before(catalogue, project, options._replace(select=[rule.name for rule in rules]), rules)
    old_paths = {new: old for old, new in change.renamed.items()}

    def was_judged(result: _Result) -> bool:
        """Otherwise the fault may have been there all along."""
        path = old_paths.get(result.fault.path, result.fault.path)
        return earlier is not None and path in earlier.project.records and earlier.was_judged(result.rule.name, path)

    return _not_among(change, before, results, [index for index in suspects if was_judged(results[index])])


def _not_among(change: Change, before: Iterable[_Result], results: Sequence[_Result], indexes: list[int]) -> set[int]:
    """Those of the indexes in `results` whose fault was not there before the change."""
    known = Counter((it.rule.name, change.renamed.get(it.fault.path, it.fault.path), it.fault.subject) for it in before)
    absent = set()
    for index in indexes:
        rule, fault = results[index][:2]
        known[key := (rule.name, fault.path, fault.subject)] -= 1
        if known[key] < 0:
            absent.add(index)
    return absent


def _run_before(
    catalogue: Catalogue, project: Project, options: Options, rules: Sequence[Rule]
) -> tuple[list[_Result], Suppressions | None]:
    """As `_run_rules`, where the change starts. None if nothing can be run there."""
    change = project.change
    if not rules or change is None or change.start is None:
        return [], None
    at_start = options._replace(paths=(), base=change.start, base_is_start=True, head=change.start, progress=None)
    # The late rules judge what all the others leave unmatched.
    names = project.rules if any(rule in LATE_RULES for rule in rules) else {rule.name for rule in rules}
    try:
        with open_project(catalogue, at_start, change.before, project.memo) as before:
            enabled = [rule for rule in _enabled_rules(before, options) if rule.name in names]
            gaps = [it for kind in catalogue.kinds for it in kind.survey(before) if isinstance(it, NotChecked)]
            return _run_rules(before, enabled, options, gaps)
    except UsageError:  # the change mends a broken config or baseline
        return [], None
