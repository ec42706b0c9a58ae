"""GSD plans, as the engine sees them."""

from collections.abc import Iterator
from typing import Any

from magi_lint.config import Config
from magi_lint.engine.finding import NotChecked
from magi_lint.engine.kind import Kind, Source, passed_over
from magi_lint.engine.project import Project
from magi_lint.language import count, listing
from magi_lint.plans.layout import FOLDERS, place_of, stem_of
from magi_lint.plans.model import Plan
from magi_lint.plans.rules import bookkeeping, waves
from magi_lint.plans.schedule import Schedule, planning_files
from magi_lint.repository.tree import Tree


def find(tree: Tree, config: Config) -> list[str]:
    return [path for path in planning_files(tree, config) if path.endswith("/") or stem_of(path, "PLAN") is not None]


def read(source: Source) -> Plan | None:
    from magi_lint.plans.reader import read_plan

    return read_plan(source)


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
    yield from ((line, f"writes {path}") for path, line in plan.writes)
    yield from ((line, f"reads {path}") for path, line in plan.reads)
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
    find,
    read,
    [*waves.RULES, *bookkeeping.RULES],
    describe,
    outline,
    lambda key, number: count(number, "{n} plan", "{n} plans"),
    survey,
    home=home,
)
