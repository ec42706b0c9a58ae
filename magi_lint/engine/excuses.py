"""The three things that let a fault off: a waiver, a `since` date and the baseline."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Rule
from magi_lint.core.waiver import Waiver, may_be_waived
from magi_lint.engine.baseline import Known, load_baseline

#: What lets a fault off, and the reason or date given.
Excuse = tuple[Literal["waiver", "baseline", "since"], str]


class Excuses:
    def __init__(self, project: Project, ran: set[str], gaps: list[NotChecked], *, use_baseline: bool) -> None:
        self.project = project
        self._ran = ran
        self._blind = {(rule, path) for gap in gaps for rule in gap.rules for path in gap.paths or ("",)}
        #: A waiver that both a reader and a rule have met is there twice, since each gives it its own reach.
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
        self.unmatched = load_baseline(project) if use_baseline else Counter[Known]()

    def excuse(self, rule: Rule, fault: Fault) -> Excuse | None:
        if not (rule.excusable and fault.excusable):
            return None
        if self._waivers and (waiver := self._waiver(rule, fault)):
            return "waiver", waiver.reason
        if rule.needs_change:
            return None
        since = self.project.config.since
        if (start := since.get(rule.name) or since.get(rule.family)) and self.predates(fault, start):
            return "since", start
        if self.unmatched and self.unmatched[known := Known.of(fault.path, rule.name, fault.subject)] > 0:
            self.unmatched[known] -= 1
            return "baseline", ""
        return None

    def _waiver(self, rule: Rule, fault: Fault) -> Waiver | None:
        if not may_be_waived(rule, self.project.config.unwaivable):
            return None
        places = [(fault.path, fault.line), *((other.path, other.line) for other in fault.related)]
        covering = [
            (path, waiver)
            for path, line in places
            for waiver in self._waivers.get(path, ())
            if waiver.covers(rule, line) and (path, waiver) not in self.flaws
        ]
        self._used.update(covering)
        return covering[0][1] if covering else None

    def predates(self, fault: Fault, day: str) -> bool:
        """By the newest record involved: a new record that clashes with an old one is a new fault."""
        records = self.project.records
        paths = (fault.path, *(other.path for other in fault.related))
        dates = [fault.date] if fault.date else [records[path].date for path in paths if path in records]
        return bool(dates) and all(date is not None and date < day for date in dates)

    def was_judged(self, rule: str, path: str) -> bool:
        """Whether the rule's silence about the file means that the file is sound."""
        reading = self.project.readings.get(path)
        unread = reading is not None and bool(reading.cause) and rule != "file/unreadable"
        return rule in self._ran and not unread and (rule, "") not in self._blind and (rule, path) not in self._blind

    def unused_waivers(self) -> Iterator[tuple[str, Waiver]]:
        for path, reading in self.project.readings.items():
            for waiver in reading.waivers:
                rules = [rule for rule in self.project.rules.values() if rule.is_named_by(waiver.names)]
                if (path, waiver) in self.flaws or any(rule.ambient for rule in rules):
                    continue
                named = [rule.name for rule in rules]
                # A family is judged by its rules that ran; a rule named outright must have run.
                due = [name for name in named if name in waiver.names or name in self._ran]
                if (path, waiver) not in self._used and due and all(self.was_judged(name, path) for name in due):
                    yield path, waiver

    def stale_entries(self) -> list[Known]:
        return [
            known
            for known in +self.unmatched
            if known.rule not in self.project.rules or self.was_judged(known.rule, known.path)
        ]
