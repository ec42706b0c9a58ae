"""Rules on the files around the plans: summaries, requirements, decisions, locks and the roadmap."""

from magi_lint.base.language import count, listing, say
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.ids import NUMBERED_SUMMARY, full_id, summary_names, unpadded
from magi_lint.kinds.plans.layout import is_workstream, split
from magi_lint.kinds.plans.model import PhaseContext, ProgressRow, Requirements, RoadmapListing
from magi_lint.kinds.plans.phase import Phase, planning_roots
from magi_lint.kinds.plans.rules import subject_of
from magi_lint.kinds.plans.schedule import phase_decisions, phases
from magi_lint.markup.text import Stated

RULES = RuleSet()

_TICKS_SHOWN = 6


def _orphan_fault(phase: Phase, path: str, name: str) -> Fault | None:
    """The fault of a summary that finishes no plan; None for a free-form note."""
    stem = name.removesuffix("-SUMMARY.md")
    plan = phase.names.find(name.replace("SUMMARY", "PLAN"))
    is_numbered = NUMBERED_SUMMARY.fullmatch(name)
    if plan is None and is_numbered:
        message = say("there is no plan {name} for this summary", name=stem)
        return Fault(path, 1, message, say("restore the plan, or rename it or the summary so that the two match"))
    if plan and plan in phase.files.plans and plan not in phase.files.summaries_of:
        own = phase.files.plans[plan]
        if is_numbered or stem == full_id(own):
            message = say("GSD does not take this for the summary of {plan}, which stays unfinished", plan=full_id(own))
            help = say("rename it to {name}", name=min(summary_names(own), key=len))
            return Fault(path, 1, message, help, involves=(plan,))
    return None


@RULES.add("plan/orphan-summary", "warning")
def orphan_summary(project: Project) -> Faults:
    """An `NN-PP-SUMMARY.md` has no plan.

    It finishes nothing. Either its plan is gone, or GSD does not match the two names and takes the plan for
    unfinished.

    Bad:
        --- .planning/phases/01-base/01-01-PLAN.md
        --- .planning/phases/01-base/01-02-SUMMARY.md

    Good:
        --- .planning/phases/01-base/01-01-PLAN.md
        --- .planning/phases/01-base/01-01-SUMMARY.md
    """
    for phase in phases(project):
        claimed = {path for paths in phase.files.summaries_of.values() for path in paths}
        for path, name in phase.files.summaries.items() if phase.files.area.kind == "phase" else ():
            if path not in claimed and project.includes(path) and (fault := _orphan_fault(phase, path, name)):
                yield fault


@RULES.add("plan/unknown-requirement", "warning")
def unknown_requirement(project: Project) -> Faults:
    """A phase plan's requirement ids are in no current or archived REQUIREMENTS file.

    The work cannot be traced to anything that was asked for. A decision in the phase's CONTEXT counts as asked for.

    Bad:
        ---
        requirements: [AUTH-07]
        ---
        --- .planning/REQUIREMENTS.md
        - **AUTH-01**: Sign in by mail.

    Good:
        ---
        requirements: [AUTH-01]
        ---
        --- .planning/REQUIREMENTS.md
        - **AUTH-01**: Sign in by mail.
    """
    files = project.companions_of(Requirements).values()
    plans = [(phase, plan) for phase in phases(project) for plan in phase.scheduled if plan.requirements]
    if not files or any(path.endswith("REQUIREMENTS.md") for path in project.unreadable):
        if number := sum(project.in_scope(plan.path) for _, plan in plans):
            message = count(
                number,
                "the requirement ids of {n} plan were not looked up: no REQUIREMENTS file could be read",
                "the requirement ids of {n} plans were not looked up: no REQUIREMENTS file could be read",
            )
            yield NotChecked("no-requirements", number, message, ("plan/unknown-requirement",))
        return
    known = {unpadded(name) for file in files for name in file.ids}
    decided = {(phase, unpadded(decision.id.text)) for _, phase, decision in phase_decisions(project)}
    for phase, plan in plans:
        unlisted = (stated for stated in plan.requirements if unpadded(stated.text) not in known)
        if unknown := [stated for stated in unlisted if (phase, unpadded(stated.text)) not in decided]:
            names = [stated.text for stated in unknown]
            message = say("no REQUIREMENTS file has {ids}", ids=listing(names))
            help = say("correct the id, or add the requirement")
            is_finished = plan.path in phase.finished
            yield Fault(plan.path, unknown[0].place, message, help, subject_of(names), history=is_finished)


@RULES.add("plan/uncovered-decision", "warning")
def uncovered_decision(project: Project) -> Faults:
    """In a phase with no finished plan yet, some decisions of its CONTEXT are cited by no plan.

    What the user decided may not get built. Decisions tagged informational, folded or deferred, and those under
    "Claude's Discretion", need no plan.

    Bad:
        Build the export.
        --- .planning/phases/01-base/01-CONTEXT.md
        ## Decisions
        - **D-01:** Export as CSV.

    Good:
        Build the export (D-01).
        --- .planning/phases/01-base/01-CONTEXT.md
        ## Decisions
        - **D-01:** Export as CSV.
    """
    contexts = project.companions_of(PhaseContext)
    for phase in phases(project):
        if phase.finished or phase.unread or not phase.scheduled:
            continue
        cited = {name for plan in phase.scheduled for name in plan.cited}
        for path in filter(contexts.__contains__, phase.files.contexts):
            due = (decision.id for decision in contexts[path].decisions if decision.needs_plan)
            if uncovered := [stated for stated in due if unpadded(stated.text) not in cited]:
                names = [stated.text for stated in uncovered]
                yield Fault(
                    path,
                    uncovered[0].place,
                    say("no plan of this phase cites {ids}", ids=listing(names)),
                    say("cite each in the plan that carries it out, or tag it `[deferred]`"),
                    subject=subject_of(names),
                    involves=tuple(phase.by_path),
                    pending=True,
                )


@RULES.add("plan/lock-committed", "error")
def lock_committed(project: Project) -> Faults:
    """Git tracks `STATE.md.lock`, `.planning/.lock` or `.planning/milestone.lock`.

    A lock belongs to one process or session on one machine. Every clone then starts with a stale one.

    Bad:
        --- .planning/STATE.md.lock
        1234

    Good:
        --- .planning/STATE.md.lock (untracked)
        1234
    """
    tree = project.tree
    for path in (path for path in project.found["plan"] if path.endswith(".lock") and project.includes(path)):
        folder, name = split(path)
        is_home = folder in planning_roots(project.config) or is_workstream(folder)
        is_lock = name == vocabulary.STATE_LOCK or (is_home and name in vocabulary.FOLDER_LOCKS)
        if is_lock and tree.git and (tree.is_snapshot or path in tree.git.index):
            help = say("run `git rm --cached {path}`, and add it to .gitignore", path=path)
            yield Fault(path, 1, say("git tracks this lock file"), help)


def _wrong_rows(phase: Phase, rows: list[ProgressRow], finished: int) -> list[Stated]:
    total = len(phase.scheduled)
    if phase.unread:
        return []  # any of those may be superseded
    # A row that counts the strays too is mended by renaming them.
    rows = [row for row in rows if not phase.strays or row.total != total + len(phase.strays)]
    return [row.cell for row in rows if row.cell and (row.finished != finished or row.total not in (None, total))]


def _drift_fault(phase: Phase, roadmap: RoadmapListing) -> Fault | None:
    unfinished = {plan.path for plan in phase.scheduled if plan.path not in phase.finished}
    finished, folder = len(phase.scheduled) - len(unfinished), split(phase.folder)[1]
    ticks = [plan.name for plan in roadmap.plans if plan.is_ticked and phase.names.find(plan.name.text) in unfinished]
    rows, right = _wrong_rows(phase, roadmap.rows, finished), f"{finished}/{len(phase.scheduled)}"
    claims = [row.complete for row in roadmap.rows if row.complete and unfinished]
    if rows:
        message = say(
            "the roadmap says {stated} for {folder}, whose plans are {actual} finished",
            stated=rows[0].text,
            folder=folder,
            actual=right,
        )
        help = say("write {actual}, or add the plans and summaries that are missing", actual=right)
    elif claims:
        waiting = [plan.name for plan in phase.scheduled if plan.path in unfinished]
        message = say(
            "the roadmap calls {folder} complete, but no summary finishes {plans}",
            folder=folder,
            plans=listing(waiting),
        )
        help = say("correct the status, write the summary, or give a plan that will not run `status: superseded`")
    elif ticks:
        message = say(
            "the roadmap ticks {plans}, which no summary finishes", plans=listing(tick.text for tick in ticks)
        )
        help = say("take the tick away, or write the summary; one with `status: blocked` does not count")
    else:
        return None
    first, *rest = (rows or claims)[:1] + ticks[:_TICKS_SHOWN]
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

    A row differs in its count, or in calling the phase complete while a plan is unfinished. People and agents read the
    roadmap to learn what is left, while GSD's scheduler goes by the summaries. There is one finding for a phase. There
    is no fix: the roadmap may be right, and a summary missing.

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
            if roadmap.is_current and (fault := _drift_fault(phase, roadmap)):
                yield fault
