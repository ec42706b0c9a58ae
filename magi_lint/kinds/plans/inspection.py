"""What `inspect` shows of a plan."""

from collections.abc import Iterator
from typing import Any

from magi_lint.base.language import listing, say
from magi_lint.base.span import line_of
from magi_lint.core.project import Project
from magi_lint.kinds.plans.model import Plan
from magi_lint.kinds.plans.schedule import Schedule

_DEPENDENCIES_SHOWN = 20
_NO_VALUE = "-"


def describe(project: Project, plan: Plan) -> dict[str, Any]:
    phase = project.derive(Schedule).phases[plan.folder]
    resolved = list(map(phase.resolve, plan.depends_on))
    writes = list(phase.writes(plan))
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
        "scheduled": not (plan.is_stray or plan.superseded or plan.is_quick),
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
