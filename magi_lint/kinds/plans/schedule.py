"""All the phases of a project, and which folder each line of a roadmap speaks of."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, partial

from magi_lint.base.ordering import users
from magi_lint.base.pattern import unicode_pattern
from magi_lint.core.project import Project
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.ids import (
    as_meant,
    folder_numbers,
    folder_title,
    id_of,
    says_phase,
    unpadded,
    whole_phase,
    without_code,
)
from magi_lint.kinds.plans.layout import Area, is_workstream, roadmap_area, split
from magi_lint.kinds.plans.model import (
    Context,
    DependsOn,
    ListedPlan,
    Listing,
    PhaseDecision,
    PhaseMention,
    Plan,
    PlanSummary,
    ProgressRow,
    Requirements,
    Roadmap,
    Settings,
)
from magi_lint.kinds.plans.phase import Phase, folders, planning_roots

_WORD = unicode_pattern(r"[^\W_]+")


def _words(title: str) -> set[str]:
    return set(_WORD.findall(title.lower())) - vocabulary.FILLER_WORDS


def _agree(title: str, other: str) -> bool:
    """Whether more than half of the shorter title's words are in the other."""
    one, two = _words(title), _words(other)
    return 2 * len(one & two) > min(len(one), len(two))


def _version(milestone: str) -> str:
    return milestone.lower().removeprefix("v")


class _PhaseFolders:
    """The phases, current and archived, of the project or of one workstream.

    A number alone does not name one, since a milestone may start again at 1.
    """

    def __init__(self, areas: list[Area], shipped: Iterable[str]) -> None:
        self._areas = {area.folder: area for area in areas}
        self._by_number = users({area.folder: folder_numbers(area.folder) for area in areas})
        self._shipped = {_version(milestone) for milestone in (*shipped, *(area.milestone for area in areas))} - {""}

    def folder_for(self, mention: PhaseMention, *, milestone: str, reused: set[str]) -> str | None:
        """The folder that a roadmap's line means, if only one fits.

        `milestone` is that of an archived roadmap, and `reused` has the numbers that it gives to two phases.
        """
        areas = [self._areas[folder] for folder in self._by_number.get(mention.number, ())]
        version = _version(mention.milestone or milestone)
        archived = [area for area in areas if version and _version(area.milestone) == version]
        if mention.milestone:
            areas = archived or [area for area in areas if not area.milestone]
        is_old = mention.is_folded or version in self._shipped
        expected = archived or [area for area in areas if bool(area.milestone) == is_old]
        named = [area for area in areas if _agree(mention.title, folder_title(area.folder))]
        # A title may be reworded, so the number decides alone where nothing else could be meant.
        is_plain = bool(archived) or not (is_old or mention.number in reused)
        found = [area for area in named if area in expected] or named or (expected if is_plain else [])
        return found[0].folder if len(found) == 1 else None


def _reused(mentions: Iterable[PhaseMention]) -> set[str]:
    first: dict[str, PhaseMention] = {}
    return {
        mention.number
        for mention in mentions
        if (other := first.setdefault(mention.number, mention)).milestone != mention.milestone
        or (_words(other.title) and _words(mention.title) and not _agree(other.title, mention.title))
    }


def listings(roadmaps: Mapping[str, Roadmap], phases: Iterable[Area]) -> dict[str, list[Listing]]:
    """What each roadmap says of each phase, by the phase's folder."""
    places = {path: area for path in roadmaps if (area := roadmap_area(path))}
    areas = list(phases)
    homes = {
        home: _PhaseFolders(
            [area for area in areas if area.home == home],
            (place.milestone for place in places.values() if place.home == home),
        )
        for home in {place.home for place in places.values()}
    }
    found: dict[str, list[Listing]] = {}
    for path, place in places.items():
        roadmap, is_current = roadmaps[path], not place.milestone and "milestones" not in place.folder.split("/")
        reused = _reused(roadmap.phases) | _reused(row.phase for row in roadmap.rows)
        folder_for = cache(partial(homes[place.home].folder_for, milestone=place.milestone, reused=reused))
        own: dict[str, Listing] = {}
        lines: list[ListedPlan | ProgressRow] = [*roadmap.plans, *roadmap.rows]
        for line in lines:
            if folder := folder_for(line.phase):
                listing = own.setdefault(folder, Listing(path, is_current, [], []))
                if isinstance(line, ListedPlan):
                    listing.plans.append(line)
                else:
                    listing.rows.append(line)
        for folder, listing in own.items():
            found.setdefault(folder, []).append(listing)
    return found


def _is_parallel(folder: str, configs: Mapping[str, Settings]) -> bool:
    """Whether GSD runs this folder's plans in parallel. A workstream's own setting wins over the root's."""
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
                phase_numbers=self._phase_numbers,
                parallel=_is_parallel(path, configs),
                tree=project.tree,
            )
            for path, folder in files.items()
        }

    @cached_property
    def requirements(self) -> frozenset[str] | None:
        """The known requirement ids; None unless there is a REQUIREMENTS file, and all could be read."""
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

    @cached_property
    def _phase_numbers(self) -> frozenset[str]:
        """The numbers of the phases that have a folder, or that a roadmap names."""
        paths = (path for path, folder in self._project.derive(folders).items() if folder.area.kind == "phase")
        roadmaps = self._project.companions_of(Roadmap).values()
        listed = (
            mention for roadmap in roadmaps for mention in (*roadmap.phases, *(row.phase for row in roadmap.rows))
        )
        return frozenset(
            (*(number for path in paths for number in folder_numbers(path)), *(it.number for it in listed))
        )

    def is_finished(self, plan: Plan) -> bool:
        return plan.path in self.phases[plan.folder].finished

    def names_a_phase(self, dependency: DependsOn) -> bool:
        """Whether it says "phase", or gives the number or folder of one."""
        return says_phase(dependency.text) or whole_phase(dependency.text) in self._phase_numbers

    def names_a_plan(self, dependency: DependsOn) -> bool:
        """Whether it names a plan of any phase."""
        meant = as_meant(dependency.text)
        return bool(meant) and not self._anywhere.isdisjoint((meant, id_of(meant).short))


def phases(project: Project) -> list[Phase]:
    return list(project.derive(Schedule).phases.values())


def phase_decisions(project: Project) -> list[tuple[str, Phase, PhaseDecision]]:
    """Every `D-nn`, with the path of its CONTEXT file and its phase."""
    contexts = project.companions_of(Context)
    return [
        (path, phase, decision)
        for phase in phases(project)
        for path in phase.files.contexts
        if path in contexts
        for decision in contexts[path].decisions
    ]


def tracked_locks(project: Project) -> list[str]:
    tree, roots = project.tree, planning_roots(project.config)

    def is_lock(folder: str, name: str) -> bool:
        is_home = folder in roots or is_workstream(folder)
        return name == vocabulary.STATE_LOCK or (is_home and name in vocabulary.FOLDER_LOCKS)

    locks = (path for path in project.found["plan"] if path.endswith(".lock") and is_lock(*split(path)))
    return [path for path in locks if tree.git and (tree.is_snapshot or path in tree.git.index)]
