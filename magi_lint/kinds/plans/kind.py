"""GSD plans as a kind of record: their companion files, and what `inspect` and the summary say of them."""

from collections.abc import Iterable, Iterator
from typing import Any

from magi_lint.base.language import count, listing, say
from magi_lint.base.span import line_of
from magi_lint.core.finding import NotChecked
from magi_lint.core.kind import Kind, unrecognised_files
from magi_lint.core.project import Project
from magi_lint.core.reading import Companion, Source
from magi_lint.kinds.plans.layout import (
    FOLDERS,
    is_plan_like,
    is_run_by_gsd,
    is_workstream,
    locate,
    may_be_plan,
    roadmap_area,
    split,
)
from magi_lint.kinds.plans.model import Plan
from magi_lint.kinds.plans.phase import folders, planning_files, planning_roots
from magi_lint.kinds.plans.rules import bookkeeping, conflicts, dependencies, fields
from magi_lint.kinds.plans.schedule import Schedule, phases

_DEPENDENCIES_SHOWN = 20
_NAMES_SHOWN = 3
_NO_VALUE = "-"
_NEED_SUMMARIES = (
    "plan/write-conflict",
    "plan/past-write-conflict",
    "plan/undeclared-dependency",
    "plan/roadmap-drift",
)
_NEED_ROADMAPS = ("plan/roadmap-drift", "plan/past-write-conflict", "plan/wave-order")


def describe(project: Project, plan: Plan) -> dict[str, Any]:
    phase = project.derive(Schedule).phases[plan.folder]
    resolved, writes = phase.dependencies[plan.path], list(phase.writes(plan))
    return {
        "id": plan.id,
        "declared_wave": plan.wave,
        "computed_wave": phase.waves.get(plan.path),
        "gsd_wave": phase.gsd_waves.get(plan.path),
        "depends_on": sorted({phase.ids[found.path].full for found in resolved if found.path}),
        "dropped": [found.dependency.text for found in resolved if plan.is_blank_to_gsd or not found.honoured],
        "files_modified": plan.files_modified,
        "writes": [write.entry.text for write in writes if not write.summary],
        "summary_writes": [write.entry.text for write in writes if write.summary],
        "reads": [file.text for file in plan.reads],
        "finished": plan.path in phase.finished,
        "scheduled": plan.is_scheduled,
    }


def _title(plan: Plan, *, finished: bool) -> str:
    name = plan.id or _NO_VALUE
    if plan.is_stray:
        return say("id {id}, not run by GSD", id=name)
    if plan.superseded:
        return say("id {id}, superseded", id=name)
    title = say("id {id}, finished", id=name) if finished else say("id {id}, unfinished", id=name)
    return say("{plan}, quick task", plan=title) if plan.is_quick else title


def outline(project: Project, plan: Plan) -> Iterator[tuple[int, str]]:
    phase, facts = project.derive(Schedule).phases[plan.folder], describe(project, plan)
    yield 1, _title(plan, finished=facts["finished"])
    if not plan.is_quick:
        declared, computed, actual = (
            _NO_VALUE if facts[key] is None else facts[key] for key in ("declared_wave", "computed_wave", "gsd_wave")
        )
        line = line_of(plan.wave_place)
        yield line, say("wave: declared {declared}, computed {computed}", declared=declared, computed=computed)
        if actual not in (computed, _NO_VALUE):
            yield line, say("GSD runs it in wave {wave}, because of what it drops", wave=actual)
    if plan.depends_on:
        line = plan.depends_on[0].line
        ids = listing(facts["depends_on"], _DEPENDENCIES_SHOWN) or say("nothing in this folder")
        yield line, say("depends on: {ids}", ids=ids)
        if facts["dropped"]:
            yield line, say("GSD drops: {ids}", ids=listing(facts["dropped"], _DEPENDENCIES_SHOWN))
    for (path, line, _), summary in phase.writes(plan):
        if summary is None:
            yield line, say("writes {path}", path=path)
        elif path not in facts["writes"]:
            yield plan.files_line, say("wrote {path}, by its summary", path=path)
    yield from ((line, say("reads {path}", path=path)) for path, line, _ in plan.reads)
    if plan.checkpoint:
        yield plan.checkpoint.line, say("checkpoint task")


def read(source: Source) -> Plan | None:
    from magi_lint.kinds.plans.read.plan import read_plan  # noqa: PLC0415  (on the first cache miss)

    return read_plan(source)


def read_companion(source: Source) -> object:
    from magi_lint.kinds.plans.read.companions import read_companion_file  # noqa: PLC0415  (on the first cache miss)

    return read_companion_file(source)


def _companions(project: Project) -> Iterator[Companion]:
    homes: dict[str, list[str]] = {}
    for folder in project.derive(folders).values():
        plans = [path for path in folder.plans if path in project.records]
        # A file that the user named has been tried as a plan already.
        yield from (Companion(path, read, optional=True) for path in folder.others if path not in project.readings)
        for plan, summaries in folder.summaries_of.items():
            yield from (Companion(path, read_companion, [plan], optional=True) for path in summaries)
        if plans and folder.area.kind == "phase":
            homes.setdefault(folder.area.home, []).extend(plans)
        if folder.area.kind != "quick":
            # They are always read, for `list` and `search`. The rules need them only until a plan has a summary.
            is_optional = bool(folder.summaries_of) or not plans
            yield from (Companion(path, read_companion, plans, is_optional) for path in folder.contexts)
    roots = planning_roots(project.config)
    for path in project.found["plan"] if project.of(Plan) else ():
        parent, name = split(path)
        is_config = name == "config.json" and (parent in roots or is_workstream(parent))
        if is_config or name.endswith("REQUIREMENTS.md"):
            yield Companion(path, read_companion)
        elif (area := roadmap_area(path)) and area.home in homes:
            yield Companion(path, read_companion, homes[area.home], optional=True)


def project_root(path: str) -> str | None:
    folder, found, _ = path.partition(f"/{FOLDERS[0]}/")
    return folder if found and locate(path)[0].kind != "other" and is_run_by_gsd(path) else None


def _unreadable_gaps(project: Project) -> Iterator[NotChecked]:
    """A gap for each sort of optional file that could not be read: roadmaps, summaries, and a phase's other files."""
    optional = [other for path in project.unreadable if (other := project.companions.get(path)) and other.optional]
    if not (wanted := {other.path for other in optional if project.in_scope(other.path, *other.records)}):
        return

    def gap(
        reason: str, paths: list[str], consequence: str, rules: tuple[str, ...], affected: Iterable[str] = ()
    ) -> NotChecked:
        message = say("{names} could not be read, so {loss}", names=listing(paths, _NAMES_SHOWN), loss=consequence)
        return NotChecked(reason, len(paths), message, rules, (*paths, *dict.fromkeys(affected)))

    if roadmaps := [path for path in project.found["plan"] if roadmap_area(path) and path in wanted]:
        plans = (plan for path in roadmaps for plan in project.companions[path].records)
        yield gap("roadmap-unreadable", roadmaps, say("plans were not held against a roadmap"), _NEED_ROADMAPS, plans)
    lacking = [phase for phase in phases(project) if not wanted.isdisjoint(phase.files.summaries)]
    if summaries := [path for phase in lacking for path in phase.files.summaries if path in wanted]:
        affected = (path for phase in lacking for path in (*phase.by_path, *(found.path for found in phase.listings)))
        consequence = say("a plan counts as finished, and what it wrote is not known")
        yield gap("summary-unreadable", summaries, consequence, _NEED_SUMMARIES, affected)
    if others := [path for phase in phases(project) for path in phase.files.others if path in wanted]:
        consequence = say("a plan that GSD does not run may have been missed")
        yield gap("phase-file-unreadable", others, consequence, ("plan/not-scheduled",))


def summarise(project: Project) -> Iterator[NotChecked]:
    known = {*project.records, *project.unreadable, *project.companions_of(Plan)}
    plan_like = (path for path in project.found["plan"] if path not in known and is_plan_like(split(path)[1]))
    yield from unrecognised_files(project, filter(project.includes, plan_like))
    yield from _unreadable_gaps(project)


PLANS = Kind(
    name="plan",
    record_type=Plan,
    find=planning_files,
    read=read,
    rules=[*conflicts.RULES, *dependencies.RULES, *fields.RULES, *bookkeeping.RULES],
    describe=describe,
    outline=outline,
    phrase=lambda key, number: count(number, "{n} plan", "{n} plans"),
    summarise=summarise,
    project_root=project_root,
    may_be_record=may_be_plan,
    companions=lambda project: (found for found in _companions(project) if project.includes(found.path)),
)
