"""The rule that holds the roadmap against the phases' folders."""

from magi_lint.base.language import listing, say
from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.plans.layout import split
from magi_lint.kinds.plans.model import ProgressRow
from magi_lint.kinds.plans.phase import Phase
from magi_lint.kinds.plans.roadmaps import Listing
from magi_lint.kinds.plans.schedule import phases
from magi_lint.markup.text import Stated

RULES = RuleSet()

_TICKS_SHOWN = 6


def _wrong_rows(phase: Phase, rows: list[ProgressRow], finished: int) -> list[Stated]:
    total = len(phase.scheduled)
    if phase.unread:
        return []  # any of those may be superseded
    # A row that counts the strays too is mended by renaming them.
    rows = [row for row in rows if not phase.strays or row.total != total + len(phase.strays)]
    return [row.cell for row in rows if row.finished != finished or row.total not in (None, total)]


def _drift(phase: Phase, roadmap: Listing) -> Fault | None:
    unfinished = {plan.path for plan in phase.scheduled if plan.path not in phase.finished}
    finished, folder = len(phase.scheduled) - len(unfinished), split(phase.folder)[1]
    ticks = [plan.name for plan in roadmap.plans if plan.is_ticked and phase.names.find(plan.name.text) in unfinished]
    rows, right = _wrong_rows(phase, roadmap.rows, finished), f"{finished}/{len(phase.scheduled)}"
    if rows:
        message = say(
            "the roadmap says {stated} for {folder}, whose plans are {actual} finished",
            stated=rows[0].text,
            folder=folder,
            actual=right,
        )
        help = say("write {actual}, or add the plans and summaries that are missing", actual=right)
    elif ticks:
        message = say(
            "the roadmap ticks {plans}, which no summary finishes", plans=listing(tick.text for tick in ticks)
        )
        help = say("take the tick away, or write the summary; one with `status: blocked` does not count")
    else:
        return None
    first, *rest = rows[:1] + ticks[:_TICKS_SHOWN]
    return Fault(
        roadmap.path,
        first.place,
        message,
        help,
        subject=folder,
        related=tuple(Related(roadmap.path, tick.line, say("ticked, but not finished")) for tick in rest),
        involves=(*phase.by_path, *phase.files.summaries),
        pending=True,
    )


@RULES.add("plan/roadmap-drift", "warning")
def roadmap_drift(project: Project) -> Faults:
    """The current `ROADMAP.md` ticks a plan that is not finished, or its progress row differs from the phase's folder.

    People and agents read the roadmap to learn what is left, while GSD's scheduler goes by the summaries. There is one
    finding for a phase. There is no fix: the roadmap may be right, and a summary missing.

    Bad:
        --- .planning/phases/01-base/01-01-PLAN.md
        --- .planning/ROADMAP.md
        | Phase | Plans Complete | Status | Completed |
        |---|---|---|---|
        | 1. Base | 1/1 | In progress | - |

    Good:
        --- .planning/phases/01-base/01-01-PLAN.md
        --- .planning/ROADMAP.md
        | Phase | Plans Complete | Status | Completed |
        |---|---|---|---|
        | 1. Base | 0/1 | In progress | - |
    """
    for phase in phases(project):
        for roadmap in phase.listings if phase.scheduled else ():
            if roadmap.is_current and (fault := _drift(phase, roadmap)):
                yield fault
