"""The plans of each folder, as GSD would run them."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from magi_lint.base.ordering import Order, overlaps
from magi_lint.base.pattern import pattern
from magi_lint.config.settings import Config
from magi_lint.core.project import Project
from magi_lint.kinds.plans.layout import FOLDERS, Id, id_of, place_of, split, stem_of, unpadded
from magi_lint.kinds.plans.model import Context, Dependency, Plan, Requirements, Settings
from magi_lint.repository.tree import Tree

_DECORATION = pattern(r"^(?:plan|quick)[ -]?|-plan(?:\.md)?$|\.md$|[ (#].*")
#: `02-core/01` and `02-core-01`
_IN_A_PHASE = pattern(r"^(\d{1,4}(?:\.\d{1,4})?)-[a-z][a-z-]*[/-](\d{1,3})$")
_DIGITS = pattern(r"\d+")


def planning_files(tree: Tree, config: Config) -> list[str]:
    return [path for folder in config.folders.get("plan", FOLDERS) for path in tree.under(folder)]


class Resolved(NamedTuple):
    dependency: Dependency
    #: The plan in the same folder, if there is one.
    path: str | None
    #: Whether GSD understands it.
    honoured: bool


class Conflict(NamedTuple):
    earlier: Plan
    later: Plan
    files: list[str]


def _as_meant(text: str) -> str:
    name = _IN_A_PHASE.sub(r"\1-\2", text[:300].lower().replace("\\", "/"))
    return unpadded(_DECORATION.sub("", name.rpartition("/")[2]))


class Phase:
    """One folder of plans."""

    def __init__(self, folder: str, plans: list[Plan], files: list[str]) -> None:
        self.folder = folder
        self.plans = sorted(plans, key=lambda plan: _DIGITS.sub(lambda digits: digits[0].zfill(10), plan.id.lower()))
        self.by_path = {plan.path: plan for plan in plans}
        #: By name, so that a plan that cannot be read can still be depended on.
        self.ids: dict[str, Id] = {
            path: id_of(stem, folder) for path in files if (stem := stem_of(path, "PLAN")) is not None
        }
        self.summaries = {path: id_of(stem, folder) for path in files if (stem := stem_of(path, "SUMMARY")) is not None}
        self.scheduled = [plan for plan in self.plans if not plan.superseded and not plan.is_quick]
        self.parallel = True
        self.context: tuple[str, Context] | None = None
        self._exact: dict[str, str] = {}
        # A live plan goes before a superseded one with the same short id.
        paths = sorted(self.ids, key=lambda path: path in self.by_path and self.by_path[path].superseded)
        for form in range(len(Id._fields)):
            for path in paths:
                self._exact.setdefault(self.ids[path][form].lower(), path)
        self._meant = {unpadded(name): path for name, path in reversed(self._exact.items())}

    @cached_property
    def finished(self) -> set[str]:
        done = {name.lower() for summary in self.summaries.values() for name in (summary.full, summary.short)}
        return {
            plan.path
            for plan in self.plans
            if self.ids[plan.path].short.lower() in done or (plan.is_quick and "" in done)
        }

    def _resolve(self, dependency: Dependency) -> Resolved:
        if dependency.text and (path := self._exact.get(dependency.text.lower())):
            return Resolved(dependency, path, dependency.alone)
        meant = _as_meant(dependency.text)
        path = self._meant.get(meant) or self._meant.get(id_of(meant, self.folder).short) if meant else None
        return Resolved(dependency, path, False)

    @cached_property
    def dependencies(self) -> dict[str, list[Resolved]]:
        return {plan.path: list(map(self._resolve, plan.depends_on)) for plan in self.plans}

    @cached_property
    def order(self) -> Order:
        live = dict.fromkeys(plan.path for plan in self.scheduled)
        live.update(dict.fromkeys(path for path in self.ids if path not in self.by_path))
        edges = (
            (found.path, plan.path)
            for plan in self.scheduled
            for found in self.dependencies[plan.path]
            if found.path in live
        )
        return Order(live, dict.fromkeys((str(earlier), later) for earlier, later in edges))

    @cached_property
    def waves(self) -> dict[str, int]:
        """Absent for a plan that is out of the schedule, in a circle, or behind one."""
        first = 0 if any(plan.wave == 0 for plan in self.scheduled) else 1
        return {path: first + depth for path, depth in self.order.depth.items() if depth is not None}

    @cached_property
    def rounds(self) -> dict[str, int]:
        rounds, number = {}, 0
        for before, plan in zip([None, *self.scheduled], self.scheduled, strict=False):
            if before:
                falls_back = plan.wave is not None and plan.wave <= 1 and plan.wave < (before.wave or 0)
                number += falls_back or plan.gap_closure != before.gap_closure
            rounds[plan.path] = number
        return rounds

    def peers(self, *, finished: bool) -> list[list[Plan]]:
        """The groups of plans that run, or ran, side by side."""
        groups: dict[tuple[int, int], list[Plan]] = {}
        for plan in self.scheduled if self.parallel else ():
            if (
                plan.path in self.waves
                and (plan.path in self.finished) == finished
                and not (finished and plan.gap_closure)
            ):
                groups.setdefault((self.waves[plan.path], self.rounds[plan.path] if finished else 0), []).append(plan)
        return [group for group in groups.values() if len(group) > 1]

    def conflicts(self, *, finished: bool) -> Iterator[Conflict]:
        """Each writer of a file against the one before it: ordering those pairs orders them all."""
        for group in self.peers(finished=finished):
            pairs: dict[tuple[str, str], list[str]] = {}
            for writers, files in overlaps({plan.path: [file.text for file in plan.writes] for plan in group}).items():
                for pair in pairwise(writers):
                    pairs.setdefault(pair, []).extend(files)
            yield from (
                Conflict(self.by_path[one], self.by_path[other], sorted(files)) for (one, other), files in pairs.items()
            )


class Schedule:
    def __init__(self, project: Project) -> None:
        self.files = project.found["plan"]
        plans: dict[str, list[Plan]] = {}
        for plan in project.of(Plan):
            plans.setdefault(plan.folder, []).append(plan)
        by_folder: dict[str, list[str]] = {folder: [plan.path for plan in group] for folder, group in plans.items()}
        for path in self.files:
            if split(path)[0] in plans or place_of(path):
                by_folder.setdefault(split(path)[0], []).append(path)
        self.phases = {
            folder: Phase(folder, plans.get(folder, []), files) for folder, files in sorted(by_folder.items())
        }
        self.requirements: set[str] | None = None
        for path, settings in project.companions_of(Settings).items():
            for phase in self.phases.values():
                if phase.folder.startswith(split(path)[0] + "/"):
                    phase.parallel &= settings.parallel
        lists = project.companions_of(Requirements)
        if lists and not any(path.endswith("REQUIREMENTS.md") for path in project.unreadable):
            self.requirements = {unpadded(name) for found in lists.values() for name in found.ids}
        for path, context in project.companions_of(Context).items():
            self.phases[split(path)[0]].context = path, context

    @cached_property
    def _anywhere(self) -> set[str]:
        ids = (name for phase in self.phases.values() for found in phase.ids.values() for name in found[:2])
        tasks = (split(folder)[1] for folder in self.phases if place_of(folder + "/") == "quick")
        return set(map(unpadded, (*ids, *tasks)))

    def exists_anywhere(self, dependency: Dependency) -> bool:
        meant = _as_meant(dependency.text)
        return bool(meant) and not self._anywhere.isdisjoint((meant, id_of(meant, "").short))


def phases(project: Project) -> list[Phase]:
    return list(project.derive(Schedule).phases.values())
