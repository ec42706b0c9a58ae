"""GSD plans, as the engine sees them."""

from collections.abc import Iterator
from typing import Any

from magi_lint.base.language import count, listing
from magi_lint.core.finding import NotChecked
from magi_lint.core.kind import Kind, passed_over
from magi_lint.core.project import Project
from magi_lint.core.reading import Companion, Source
from magi_lint.kinds.plans.layout import FOLDERS, place_of, stem_of
from magi_lint.kinds.plans.model import Context, Plan, Requirements, Settings
from magi_lint.kinds.plans.rules import bookkeeping, waves
from magi_lint.kinds.plans.schedule import Schedule, phases, planning_files


def read(source: Source) -> Plan | None:
    from magi_lint.kinds.plans.read.plan import read_plan  # noqa: PLC0415  (on the first cache miss)

    return read_plan(source)


def read_companion(source: Source) -> Context | Requirements | Settings:
    from magi_lint.kinds.plans.read import companions  # noqa: PLC0415  (on the first cache miss)

    if source.path.endswith(".json"):
        return companions.read_settings(source)
    return (companions.read_requirements if source.path.endswith("REQUIREMENTS.md") else companions.read_context)(
        source
    )


def companions(project: Project) -> Iterator[Companion]:
    if not project.of(Plan):
        return
    roots = project.config.folders.get("plan", FOLDERS)
    waiting = {phase.folder: list(phase.by_path) for phase in phases(project) if phase.scheduled and not phase.finished}
    for path in filter(project.includes, project.found["plan"]):
        folder, _, name = path.rpartition("/")
        is_config = name == "config.json" and (folder in roots or path.split("/")[-3:-2] == ["workstreams"])
        if is_config or name.endswith("REQUIREMENTS.md"):
            yield Companion(path, read_companion)
        elif folder in waiting and stem_of(path, "CONTEXT") is not None:
            yield Companion(path, read_companion, waiting[folder])


def home(path: str) -> str | None:
    folder, found, _ = path.partition(f"/{FOLDERS[0]}/")
    return folder if found and place_of(path) and stem_of(path, "PLAN") is not None else None


def describe(project: Project, plan: Plan) -> dict[str, Any]:
    phase = project.derive(Schedule).phases[plan.folder]
    return {
        "id": plan.id,
        "declared_wave": plan.wave,
        "computed_wave": phase.waves.get(plan.path),
        "depends_on": sorted({phase.ids[found.path].full for found in phase.dependencies[plan.path] if found.path}),
        "files_modified": plan.files_modified,
        "writes": [file.text for file in plan.writes],
        "reads": [file.text for file in plan.reads],
        "finished": plan.path in phase.finished,
    }


def outline(project: Project, plan: Plan) -> Iterator[tuple[int, str]]:
    facts = describe(project, plan)
    state = "superseded" if plan.superseded else "finished" if facts["finished"] else "unfinished"
    yield 1, f"id {plan.id or 'none'}, {state}{', quick task' * plan.is_quick}"
    if not plan.is_quick:
        yield plan.wave_line, f"wave: declared {plan.wave}, computed {facts['computed_wave']}"
    if plan.depends_on:
        yield plan.depends_on[0].line, f"depends on: {listing(facts['depends_on'], 20) or 'nothing in this folder'}"
    yield from ((line, f"writes {path}") for path, line, _ in plan.writes)
    yield from ((line, f"reads {path}") for path, line, _ in plan.reads)
    if plan.checkpoint:
        yield plan.checkpoint, "checkpoint task"


def survey(project: Project) -> Iterator[NotChecked]:
    files = project.derive(Schedule).files
    near = (path for path in files if path[-7:].upper() == "PLAN.MD" and project.includes(path))
    return passed_over(
        project, (path for path in near if path not in project.records and path not in project.unreadable)
    )


PLANS = Kind(
    "plan",
    Plan,
    planning_files,
    read,
    [*waves.RULES, *bookkeeping.RULES],
    describe,
    outline,
    lambda key, number: count(number, "{n} plan", "{n} plans"),
    survey,
    home=home,
    may_be_record=lambda path: stem_of(path, "PLAN") is not None,
    companions=companions,
)
