"""What suppresses a fault: a waiver, a `since` date, the baseline, or a record that is older than the rule."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple

from magi_lint.core.finding import NotChecked, SuppressedBy
from magi_lint.core.project import Project
from magi_lint.core.rule import RETIRED_RULES, Fault, Rule, Waiver, may_be_waived
from magi_lint.engine.baseline import BaselineKey, load_baseline


class Suppression(NamedTuple):
    by: SuppressedBy
    #: The waiver's reason, or the date that the fault is older than.
    reason: str = ""


def _baseline_keys(rule: Rule, fault: Fault) -> Iterator[BaselineKey]:
    """The key that a baseline has for the fault, and then those that an earlier release may have written."""
    yield BaselineKey.of(fault.path, rule.name, fault.subject)
    if fault.baseline_path:
        yield BaselineKey.of(fault.baseline_path, rule.name, fault.subject)
    if fault.renamed_in_subject:
        old, new = fault.renamed_in_subject
        yield BaselineKey.of(fault.path, rule.name, fault.subject.removesuffix(new) + old)
    for retired, successor in RETIRED_RULES.items():
        if successor == rule.name:
            # A successor adds its details to the subject after a colon.
            yield BaselineKey.of(fault.path, retired, fault.subject.partition(":")[0])


class Suppressions:
    """Finds what suppresses each fault, and keeps track of the waivers and baseline entries that were used."""

    def __init__(self, project: Project, ran: set[str], gaps: list[NotChecked], *, use_baseline: bool) -> None:
        self.project = project
        self._ran = ran
        #: Each (rule, path) that went unchecked. An empty path stands for every file.
        self._unchecked = {(rule, path) for gap in gaps for rule in gap.rules for path in gap.paths or ("",)}
        #: A waiver that both a reader and a rule found is there twice, since each gives it its own range of lines.
        self._waivers = {path: list(reading.waivers) for path, reading in project.readings.items() if reading.waivers}
        for find in dict.fromkeys(filter(None, (project.rules[name].waivers for name in ran))):
            for path, waivers in find(project).items():
                self._waivers.setdefault(path, []).extend(waivers)
        self.flaws = {
            (path, waiver): flaw
            for path, waivers in self._waivers.items()
            for waiver in waivers
            if (flaw := waiver.flaw(project.rules, project.config.unwaivable))
        }
        self._used: set[tuple[str, Waiver]] = set()
        #: The baseline's entries that have suppressed a fault, and the others.
        self.matched = Counter[BaselineKey]()
        self.unmatched = load_baseline(project) if use_baseline else Counter[BaselineKey]()
        #: The matched entries whose file has been renamed, with its old and its present path.
        self.moved: dict[BaselineKey, tuple[str, str]] = {}
        #: The records that may be older than a rule, but whose first commit a shallow clone lacks.
        self.undated: set[str] = set()

    def by_user(self, rule: Rule, fault: Fault) -> Suppression | None:
        """The waiver, `since` date or baseline entry that suppresses the fault. A baseline entry is used up."""
        if not (rule.suppressible and fault.suppressible):
            return None
        for path, waiver in self._covering_waivers(rule, fault):
            if not (rule.refuses_new_waivers and (path, waiver) in self.new_waivers):
                return Suppression("waiver", waiver.reason)
        if rule.needs_change:
            return None
        if (start := rule.since(self.project.config)) and self.predates(fault, start):
            return Suppression("since", start)
        for key in _baseline_keys(rule, fault) if self.unmatched else ():
            if self.unmatched[key] > 0:
                self.unmatched[key] -= 1
                self.matched[key] += 1
                if not self.project.tree.exists(key.path):
                    self.moved[key] = (key.path, fault.path)
                elif fault.renamed_in_subject and key.subject.endswith(f" {fault.renamed_in_subject[0]}"):
                    self.moved[key] = fault.renamed_in_subject
                return Suppression("baseline")
        return None

    def _covering_waivers(self, rule: Rule, fault: Fault) -> list[tuple[str, Waiver]]:
        """The valid waivers over any of the fault's places. They count as used."""
        if not self._waivers or not may_be_waived(rule, self.project.config.unwaivable):
            return []
        covering = [
            (path, waiver)
            for path, line in fault.places
            for waiver in self._waivers.get(path, ())
            if waiver.covers(rule, line) and (path, waiver) not in self.flaws
        ]
        self._used.update(covering)
        return covering

    def refused_waivers(self, rule: Rule, fault: Fault) -> list[tuple[str, Waiver]]:
        """The waivers that would silence the fault, had they been committed before."""
        covering = self._covering_waivers(rule, fault) if rule.refuses_new_waivers else []
        return [found for found in dict.fromkeys(covering) if found in self.new_waivers]

    @cached_property
    def new_waivers(self) -> set[tuple[str, Waiver]]:
        """The valid waivers that the change adds. One that is only moved, or given another reason, is not new."""
        change = self.project.change
        if change is None or not self._waivers:
            return set()
        new: set[tuple[str, Waiver]] = set()
        for path in change.authored.intersection(self._waivers):
            if (old_texts := change.old_texts(path)) is None:
                continue
            text, valid = change.text(path), [it for it in self._waivers[path] if (path, it) not in self.flaws]
            more = [it for it in valid if it.count_in(text) > max(map(it.count_in, old_texts), default=0)]
            on_added_lines = [it for it in more if change.adds_line(path, it.line)]
            new.update((path, it) for it in on_added_lines or more)
        return new

    def _records_of(self, fault: Fault) -> list[str]:
        return [path for path, _ in fault.places if path in self.project.records]

    def predates(self, fault: Fault, day: str) -> bool:
        """Whether every record involved is dated before the day. A record that the change adds is dated today."""
        paths = self._records_of(fault)
        dates = [fault.date] if fault.date else [self.project.records[path].date for path in paths]
        if not dates or not all(stated is not None and stated < day for stated in dates):
            return False
        return date.today().isoformat() < day or not any(map(self.project.adds, paths))

    def by_history(self, rule: Rule, fault: Fault) -> Suppression | None:
        """For a fault that is not new: whether its rule calls it history, or its records are older than the rule."""
        if fault.history:
            return Suppression("history")
        if not rule.introduced or not (paths := self._records_of(fault)) or not (first := self.project.first_commits):
            return None
        later = [path for path in paths if (first.day(path) or rule.introduced) >= rule.introduced]
        if later and first.is_incomplete and self.predates(fault, rule.introduced):
            self.undated.update(later)
        return None if later else Suppression("history", rule.introduced)

    def was_checked(self, rule: str, path: str) -> bool:
        """Whether the rule did check the file, so that no fault means that there is none."""
        reading = self.project.readings.get(path)
        unread = reading is not None and bool(reading.cause) and rule != "file/unreadable"
        return rule in self._ran and not unread and self._unchecked.isdisjoint([(rule, ""), (rule, path)])

    def unused_waivers(self) -> Iterator[tuple[str, Waiver]]:
        for path, reading in self.project.readings.items():
            for waiver in reading.waivers:
                rules = [rule for rule in self.project.rules.values() if rule.is_named_by(waiver.names)]
                if (path, waiver) in self.flaws or any(rule.reads_any_file for rule in rules):
                    continue
                # Such a rule reports nothing once the change is committed, so its waiver would always look unused.
                if any(rule.needs_change and rule.name in waiver.names for rule in rules):
                    continue
                # Of a family, only the rules that ran count; a rule that is named itself must have run.
                waived = [rule.name for rule in rules if rule.name in waiver.names or rule.name in self._ran]
                if (path, waiver) not in self._used and waived and all(self.was_checked(name, path) for name in waived):
                    yield path, waiver

    def stale_entries(self) -> list[BaselineKey]:
        return [
            key
            for key in +self.unmatched
            if key.rule not in (*self.project.rules, *RETIRED_RULES) or self.was_checked(key.rule, key.path)
        ]
