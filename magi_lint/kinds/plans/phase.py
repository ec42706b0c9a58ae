"""One folder of plans: its files, and the order in which GSD would run them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from magi_lint.base.ordering import Order
from magi_lint.base.pattern import pattern
from magi_lint.config.settings import Config
from magi_lint.core.project import Project
from magi_lint.kinds.plans.ids import Id, PlanResolver, folder_numbers, full_id, id_of, phase_named_by, summary_names
from magi_lint.kinds.plans.layout import (
    FOLDERS,
    Area,
    is_context,
    is_run_by_gsd,
    is_summary,
    locate,
    may_be_stray,
    split,
)
from magi_lint.kinds.plans.model import DependsOn, Plan, PlanSummary, RoadmapListing
from magi_lint.kinds.plans.overlap import Overlap, Write, Writers
from magi_lint.repository.tree import Tree

_DIGITS = pattern(r"\d+")
_WIDEST_NUMBER = 10


def planning_roots(config: Config) -> Sequence[str]:
    return config.folders.get("plan", FOLDERS)


def planning_files(tree: Tree, config: Config) -> list[str]:
    return [path for folder in planning_roots(config) for path in tree.under(folder)]


class Folder(NamedTuple):
    """The files of one folder of plans, classified by name. `plans` and `summaries` map a path to its name."""

    area: Area
    #: Includes those that are excluded or cannot be read, since GSD runs them all the same.
    plans: Mapping[str, str]
    summaries: Mapping[str, str]
    #: By plan, the summaries that would finish it, the most specific first.
    summaries_of: Mapping[str, Sequence[str]]
    contexts: Sequence[str]
    #: The other files that could hold a plan.
    others: Sequence[str]


def _folder(area: Area, names: dict[str, str]) -> Folder:
    plans = {path: name for path, name in names.items() if is_run_by_gsd(path)}
    summaries = {path: name for path, name in names.items() if is_summary(name)}
    by_name = {name: path for path, name in summaries.items()}

    def finishing(name: str) -> list[str]:
        quick = (f"{full_id(name)}-SUMMARY.md", "SUMMARY.md") if area.kind == "quick" else ()
        return [by_name[summary] for summary in dict.fromkeys((*summary_names(name), *quick)) if summary in by_name]

    return Folder(
        area=area,
        plans=plans,
        summaries=summaries,
        summaries_of={path: found for path, name in plans.items() if summaries and (found := finishing(name))},
        contexts=[path for path, name in names.items() if is_context(name)],
        others=[path for path in names if path not in plans and may_be_stray(path)],
    )


def folders(project: Project) -> dict[str, Folder]:
    """Every phase and quick task, and any other folder in which a plan was found."""
    plans = project.of(Plan)
    with_plans = {plan.folder for plan in plans}
    files: dict[Area, dict[str, str]] = {}
    for path in (*project.found["plan"], *(plan.path for plan in plans)):
        area, name = locate(path)
        if area.kind != "other" or area.folder in with_plans:
            files.setdefault(area, {})[path] = name
    return {area.folder: _folder(area, files[area]) for area in sorted(files, key=lambda area: area.folder)}


class ResolvedDependency(NamedTuple):
    dependency: DependsOn
    #: The file in the same phase that it names, as its author meant it.
    path: str | None
    #: Whether GSD understands it.
    honoured: bool


class Conflict(NamedTuple):
    earlier: Plan
    later: Plan
    overlaps: list[Overlap]

    @property
    def files(self) -> list[str]:
        return [overlap.file for overlap in self.overlaps]


def _natural_key(name: str) -> str:
    """A sort key that puts `2` before `10`."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(_WIDEST_NUMBER), name.lower())


def _waves(order: Order, plans: Iterable[Plan]) -> dict[str, int]:
    first = 0 if any(plan.starts_at_zero for plan in plans) else 1
    return {path: first + depth for path, depth in order.depth.items() if depth is not None}


@dataclass(frozen=True, eq=False, kw_only=True)
class Phase:
    """A folder of plans, with the dependencies, waves and write conflicts that follow from them."""

    files: Folder
    #: Every plan that was read in it, strays too.
    all_plans: Sequence[Plan]
    #: The summaries that could be read.
    summaries: Mapping[str, PlanSummary]
    listings: Sequence[RoadmapListing]
    #: The numbers of all the project's phases.
    phase_numbers: frozenset[str]
    parallel: bool
    tree: Tree

    @property
    def folder(self) -> str:
        return self.files.area.folder

    @property
    def number(self) -> str:
        """The number in the folder's name, with no padding or project code; empty if there is none."""
        return next(iter(folder_numbers(self.folder)), "")

    def may_have_phase(self, number: str) -> bool:
        """Whether a phase of this number exists, or may have: GSD clears the folders of a finished milestone."""
        return number in self.phase_numbers or _natural_key(number) < _natural_key(self.number)

    @cached_property
    def plans(self) -> list[Plan]:
        return sorted((plan for plan in self.all_plans if not plan.is_stray), key=lambda plan: _natural_key(plan.id))

    @cached_property
    def strays(self) -> list[Plan]:
        """The plans that GSD does not run because of their name or place."""
        return [plan for plan in self.all_plans if plan.is_stray and not plan.superseded]

    @cached_property
    def by_path(self) -> dict[str, Plan]:
        return {plan.path: plan for plan in self.plans}

    @cached_property
    def scheduled(self) -> list[Plan]:
        return [plan for plan in self.plans if plan.is_scheduled]

    @cached_property
    def unread(self) -> list[str]:
        """The plans that are known by name alone. They can still be depended on."""
        return [path for path in self.files.plans if path not in self.by_path]

    @cached_property
    def ids(self) -> dict[str, Id]:
        full = {path: full_id(name) for path, name in self.files.plans.items()}
        full.update((plan.path, plan.id) for plan in self.all_plans)
        return {path: id_of(name, self.folder) for path, name in full.items()}

    @cached_property
    def names(self) -> PlanResolver:
        runnable = [*(plan.path for plan in self.plans if not plan.superseded), *self.unread]
        return PlanResolver(self.folder, self.ids, runnable)

    @cached_property
    def finished(self) -> dict[str, str]:
        """Each finished plan's summary. One that cannot be read finishes its plan, as it does for GSD."""
        blocked = {path for path, summary in self.summaries.items() if summary.blocked}
        return {
            path: summary
            for path, summaries in self.files.summaries_of.items()
            if (summary := next((other for other in summaries if other not in blocked), None))
        }

    def _resolve(self, plan: Plan, dependency: DependsOn) -> ResolvedDependency:
        if path := self.names.by_gsd(dependency.text):
            return ResolvedDependency(dependency, path, dependency.is_entry)
        path = self.names.find(dependency.text)
        is_phase = path and self._means_a_phase(plan, dependency.text, path)
        return ResolvedDependency(dependency, None if is_phase else path, honoured=False)

    def _means_a_phase(self, plan: Plan, text: str, path: str) -> bool:
        """Whether an entry that could mean the plan at `path` means a whole phase instead."""
        if phase_named_by(text):
            return True
        if not phase_named_by(text, self.phase_numbers):
            return False
        if text.isdigit():  # a plan does not wait for itself, nor as a rule for a later one
            return path in self.by_path and _natural_key(self.by_path[path].id) >= _natural_key(plan.id)
        return f"{split(self.folder)[0]}/{text.rstrip('/')}" in self.tree.folders

    @cached_property
    def dependencies(self) -> dict[str, list[ResolvedDependency]]:
        return {plan.path: [self._resolve(plan, entry) for entry in plan.depends_on] for plan in self.all_plans}

    def _order(self, plans: Iterable[Plan], *, with_dropped: bool) -> Order:
        runnable = dict.fromkeys((*(plan.path for plan in self.scheduled), *self.unread))
        edges = (
            (found.path, plan.path)
            for plan in plans
            for found in self.dependencies[plan.path]
            if found.path and found.path in runnable and (with_dropped or found.honoured)
        )
        return Order(runnable, dict.fromkeys(edges))

    @cached_property
    def order(self) -> Order:
        """The order that the author meant, with the dependencies that GSD drops, since those are reported apart."""
        return self._order(self.scheduled, with_dropped=True)

    @cached_property
    def waves(self) -> dict[str, int]:
        """Each plan's computed wave. A plan has none if it is out of the schedule, in a cycle, or after one."""
        return _waves(self.order, self.scheduled)

    @cached_property
    def gsd_waves(self) -> dict[str, int]:
        """Each plan's wave as GSD computes it, without the dependencies that it drops; empty if it finds a cycle."""
        readable = [plan for plan in self.scheduled if not plan.is_blank_to_gsd]
        order = self._order(readable, with_dropped=False)
        return {} if order.cycles else _waves(order, readable)

    @cached_property
    def rounds(self) -> dict[str, int]:
        """The planning round of each plan, from 0. A round starts where waves restart, or `gap_closure` changes."""
        rounds, number, last_wave = {plan.path: 0 for plan in self.scheduled}, 0, 0
        for before, plan in pairwise(self.scheduled):
            last_wave = last_wave if before.wave is None else before.wave
            restarts = plan.wave is not None and plan.wave <= 1 and plan.wave < last_wave
            number += restarts or plan.gap_closure != before.gap_closure
            rounds[plan.path] = number
        if not number:
            return rounds
        # Rounds that share a wave in a roadmap are merged. With an edge each way, each such group is a cycle.
        links = [(str(rounds[one]), str(rounds[other])) for one, other in self._listed_together()]
        joined = Order(map(str, range(number + 1)), [*links, *(link[::-1] for link in links)]).cycles
        first = {int(member): int(members[0]) for members in joined for member in members}
        return {path: first.get(own, own) for path, own in rounds.items()}

    def _listed_together(self) -> Iterator[tuple[str, str]]:
        """Pairs of plans that a roadmap lists under one wave, unless a plan itself declares another."""
        waves: dict[tuple[str, int, int], list[str]] = {}
        for listing in self.listings:
            for listed in listing.plans:
                plan = self.by_path.get(self.names.find(listed.name.text) or "")
                if plan and not plan.superseded and listed.wave is not None and plan.wave in (None, listed.wave):
                    waves.setdefault((listing.path, listed.wave_line, listed.wave), []).append(plan.path)
        return (pair for paths in waves.values() for pair in pairwise(paths))

    @cached_property
    def _declared_writes(self) -> set[str]:
        return {entry.text for plan in self.plans for entry in plan.writes}

    @cached_property
    def _plans_finished_by(self) -> Counter[str]:
        return Counter(self.finished.values())

    def writes(self, plan: Plan) -> Iterator[Write]:
        """What the plan declares that it writes, and then what its summary says that it wrote."""
        yield from map(Write, plan.writes)
        for entry in plan.may_write:
            if entry.text in self._declared_writes or (
                self.tree.has(entry.text) and entry.text not in self.tree.folders
            ):
                yield Write(entry)
        path = self.finished.get(plan.path, "")
        # A summary of two plans does not say which of them wrote what.
        if path in self.summaries and self._plans_finished_by[path] == 1:
            yield from (Write(entry, path) for entry in self.summaries[path].written)

    def _writers_by_wave(self, *, finished: bool) -> list[Writers]:
        """The writes of each group of finished, or of unfinished, plans that share a wave."""
        groups: dict[tuple[int, int], list[Plan]] = {}
        for plan in self.scheduled if self.parallel else ():
            if plan.path in self.waves and (plan.path in self.finished) == finished:
                if not finished:
                    groups.setdefault((self.waves[plan.path], 0), []).append(plan)
                elif not plan.gap_closure:
                    groups.setdefault((self.waves[plan.path], self.rounds[plan.path]), []).append(plan)
        return [Writers({plan.path: self.writes(plan) for plan in group}) for group in groups.values() if group[1:]]

    @cached_property
    def unfinished_waves(self) -> list[Writers]:
        """The writes of each group of unfinished plans that will run side by side."""
        return self._writers_by_wave(finished=False)

    def conflicts(self, *, finished: bool) -> Iterator[Conflict]:
        for writers in self._writers_by_wave(finished=True) if finished else self.unfinished_waves:
            for (one, other), overlaps in writers.overlaps(None if finished else self.tree).items():
                yield Conflict(self.by_path[one], self.by_path[other], overlaps)
