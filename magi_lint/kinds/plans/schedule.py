"""All the phases of a project, and what is known across them."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from magi_lint.core.project import Project
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.folders import folders, planning_roots
from magi_lint.kinds.plans.ids import as_meant, folder_numbers, id_of, unpadded, without_code
from magi_lint.kinds.plans.layout import is_workstream, split
from magi_lint.kinds.plans.model import Dependency, Plan, PlanSummary, Requirements, Roadmap, Settings
from magi_lint.kinds.plans.phase import Phase
from magi_lint.kinds.plans.roadmaps import listings

__all__ = ["Phase", "Schedule", "phases", "tracked_locks"]


def _is_parallel(folder: str, configs: Mapping[str, Settings]) -> bool:
    """A workstream's own setting wins over the root's."""
    parallel, is_object = True, False
    for path in sorted(configs, key=len):
        settings = configs[path]
        if not folder.startswith(split(path)[0] + "/") or (settings.parallel is None and not settings.is_object):
            continue
        if settings.parallel is not None or not is_object:
            parallel = settings.parallel is not False
        is_object = settings.is_object
    return parallel


class Schedule:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def phases(self) -> Mapping[str, Phase]:
        project = self._project
        files = project.derive(folders)
        plans: dict[str, list[Plan]] = {}
        for plan in (*project.of(Plan), *project.companions_of(Plan).values()):
            plans.setdefault(plan.folder, []).append(plan)
        summaries, configs = project.companions_of(PlanSummary), project.companions_of(Settings)
        areas = (folder.area for folder in files.values() if folder.area.kind == "phase")
        listed = listings(project.companions_of(Roadmap), areas)
        return {
            path: Phase(
                files=folder,
                found=plans.get(path, ()),
                summaries={name: summaries[name] for name in folder.summaries if name in summaries},
                listings=listed.get(path, ()),
                parallel=_is_parallel(path, configs),
                tree=project.tree,
            )
            for path, folder in files.items()
        }

    @cached_property
    def requirements(self) -> frozenset[str] | None:
        """None unless there is a REQUIREMENTS file, and all could be read."""
        lists = self._project.companions_of(Requirements)
        if not lists or any(path.endswith("REQUIREMENTS.md") for path in self._project.unreadable):
            return None
        return frozenset(unpadded(name) for found in lists.values() for name in found.ids)

    def _names(self) -> Iterator[str]:
        for folder, phase in self.phases.items():
            if phase.files.area.kind == "quick":
                yield unpadded(split(folder)[1])
            numbers = folder_numbers(folder) if phase.files.area.kind == "phase" else []
            for found in phase.ids.values():
                yield from (as_meant(found.full), as_meant(found.short), without_code(as_meant(found.short)))
                yield from (f"{number}-{unpadded(found.number)}" for number in numbers[-1:] if found.number)

    @cached_property
    def _anywhere(self) -> frozenset[str]:
        return frozenset(self._names())

    def exists_anywhere(self, dependency: Dependency) -> bool:
        meant = as_meant(dependency.text)
        return bool(meant) and not self._anywhere.isdisjoint((meant, id_of(meant).short))


def phases(project: Project) -> list[Phase]:
    return list(project.derive(Schedule).phases.values())


def tracked_locks(project: Project) -> list[str]:
    tree, roots = project.tree, planning_roots(project.config)

    def is_lock(folder: str, name: str) -> bool:
        is_home = folder in roots or is_workstream(folder)
        return name == vocabulary.STATE_LOCK or (is_home and name in vocabulary.FOLDER_LOCKS)

    locks = (path for path in project.found["plan"] if path.endswith(".lock") and is_lock(*split(path)))
    return [path for path in locks if tree.git and (tree.is_snapshot or path in tree.git.index)]
