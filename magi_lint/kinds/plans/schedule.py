"""All the phases of a project, and which folder each line of a roadmap refers to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from magi_lint.base.ordering import invert
from magi_lint.base.pattern import unicode_pattern
from magi_lint.core.project import Project
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.ids import folder_numbers, folder_title, id_of, normalise_name, unpadded, without_code
from magi_lint.kinds.plans.layout import Area, roadmap_area, split
from magi_lint.kinds.plans.model import (
    GsdConfig,
    PhaseContext,
    PhaseDecision,
    PhaseMention,
    Plan,
    PlanSummary,
    Roadmap,
    RoadmapListing,
)
from magi_lint.kinds.plans.phase import Phase, folders

_WORD = unicode_pattern(r"[^\W_]+")


def _words(title: str) -> set[str]:
    return set(_WORD.findall(title.lower())) - vocabulary.FILLER_WORDS


def _titles_agree(title: str, other: str) -> bool:
    """Whether more than half of the shorter title's words are in the other."""
    one, two = _words(title), _words(other)
    return 2 * len(one & two) > min(len(one), len(two))


def _version(milestone: str) -> str:
    return milestone.lower().removeprefix("v")


def _reused_numbers(mentions: Iterable[PhaseMention]) -> set[str]:
    """The numbers that these mentions give to two different phases."""
    first: dict[str, PhaseMention] = {}
    return {
        mention.number
        for mention in mentions
        if (other := first.setdefault(mention.number, mention)).milestone != mention.milestone
        or (_words(other.title) and _words(mention.title) and not _titles_agree(other.title, mention.title))
    }


def _listings_of(
    path: str, roadmap: Roadmap, origin: Area, phases: list[Area], shipped: set[str]
) -> dict[str, RoadmapListing]:
    """What one roadmap says of each phase, by the phase's folder. `shipped` has the archived milestones' versions."""
    by_folder = {area.folder: area for area in phases}
    by_number = invert({folder: folder_numbers(folder) for folder in by_folder})
    reused = _reused_numbers(roadmap.phases) | _reused_numbers(row.phase for row in roadmap.rows)

    @cache
    def folder_for(mention: PhaseMention) -> str | None:
        """The one folder that fits. A number alone does not name it, since a milestone may start again at 1."""
        areas = [by_folder[folder] for folder in by_number.get(mention.number, ())]
        version = _version(mention.milestone or origin.milestone)
        archived = [area for area in areas if version and _version(area.milestone) == version]
        if mention.milestone:
            areas = archived or [area for area in areas if not area.milestone]
        is_old = mention.is_collapsed or version in shipped
        expected = archived or [area for area in areas if bool(area.milestone) == is_old]
        named = [area for area in areas if _titles_agree(mention.title, folder_title(area.folder))]
        # A title may be reworded, so the number decides alone where nothing else could be meant.
        is_unambiguous = bool(archived) or not (is_old or mention.number in reused)
        found = [area for area in named if area in expected] or named or (expected if is_unambiguous else [])
        return found[0].folder if len(found) == 1 else None

    is_current = not origin.milestone and "milestones" not in origin.folder.split("/")
    listings: dict[str | None, RoadmapListing] = defaultdict(lambda: RoadmapListing(path, is_current, [], []))
    for plan in roadmap.plans:
        listings[folder_for(plan.phase)].plans.append(plan)
    for row in roadmap.rows:
        listings[folder_for(row.phase)].rows.append(row)
    return {folder: listing for folder, listing in listings.items() if folder}


def _listings(roadmaps: Mapping[str, Roadmap], phases: list[Area]) -> list[dict[str, RoadmapListing]]:
    """The listings of each roadmap. A roadmap covers only the phases of its own project or workstream."""
    origins = {path: area for path in roadmaps if (area := roadmap_area(path))}
    found = []
    for path, origin in origins.items():
        own = [area for area in phases if area.home == origin.home]
        shipped = {_version(area.milestone) for area in (*own, *origins.values()) if area.home == origin.home} - {""}
        found.append(_listings_of(path, roadmaps[path], origin, own, shipped))
    return found


def _is_parallel(folder: str, configs: Mapping[str, GsdConfig]) -> bool:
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
    """Every phase and quick task of a project, by folder."""

    def __init__(self, project: Project) -> None:
        files, roadmaps = project.derive(folders), project.companions_of(Roadmap)
        summaries, configs = project.companions_of(PlanSummary), project.companions_of(GsdConfig)
        plans: dict[str, list[Plan]] = {}
        for plan in (*project.of(Plan), *project.companions_of(Plan).values()):
            plans.setdefault(plan.folder, []).append(plan)
        areas = [folder.area for folder in files.values() if folder.area.kind == "phase"]
        listings = _listings(roadmaps, areas)
        mentions = [
            it for roadmap in roadmaps.values() for it in (*roadmap.phases, *(row.phase for row in roadmap.rows))
        ]
        numbers = frozenset(number for area in areas for number in folder_numbers(area.folder))
        numbers |= {mention.number for mention in mentions}
        self.phases = {
            path: Phase(
                files=folder,
                all_plans=plans.get(path, ()),
                summaries={name: summaries[name] for name in folder.summaries if name in summaries},
                listings=[listed[path] for listed in listings if path in listed],
                phase_numbers=numbers,
                parallel=_is_parallel(path, configs),
                tree=project.tree,
            )
            for path, folder in files.items()
        }

    @cached_property
    def _plan_names(self) -> set[str]:
        names = set()
        for folder, phase in self.phases.items():
            if phase.files.area.kind == "quick":
                names.add(unpadded(split(folder)[1]))
            numbers = folder_numbers(folder) if phase.files.area.kind == "phase" else []
            for found in phase.ids.values():
                short = normalise_name(found.short)
                names |= {normalise_name(found.full), short, without_code(short)}
                names |= {f"{number}-{unpadded(found.number)}" for number in numbers[-1:] if found.number}
        return names

    def has_plan(self, name: str) -> bool:
        """Whether the name could mean a plan of any phase, or a quick task."""
        normalised = normalise_name(name)
        return bool(normalised) and not self._plan_names.isdisjoint((normalised, id_of(normalised).short))


def phases(project: Project) -> list[Phase]:
    return list(project.derive(Schedule).phases.values())


def phase_decisions(project: Project) -> list[tuple[str, Phase, PhaseDecision]]:
    """Every `D-nn`, with the path of its CONTEXT file and its phase."""
    contexts = project.companions_of(PhaseContext)
    return [
        (path, phase, decision)
        for phase in phases(project)
        for path in phase.files.contexts
        if path in contexts
        for decision in contexts[path].decisions
    ]
