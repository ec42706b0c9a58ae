"""Rules on a plan's own name and fields."""

from collections.abc import Iterator

from magi_lint.base.language import say, shorten
from magi_lint.base.ordering import invert
from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.plans.ids import phase_number, without_code
from magi_lint.kinds.plans.layout import split
from magi_lint.kinds.plans.model import Plan
from magi_lint.kinds.plans.schedule import phases

RULES = RuleSet()


def _plans(project: Project) -> Iterator[tuple[Plan, bool]]:
    """Each plan that GSD runs, and whether it is finished. Any other gets only `plan/not-scheduled`."""
    return ((plan, plan.path in phase.finished) for phase in phases(project) for plan in phase.plans)


@RULES.add("plan/invalid-front-matter", "error")
def invalid_front_matter(project: Project) -> Faults:
    """The front matter is not YAML, GSD reads it as empty, or a phase plan has none.

    GSD reads it as empty when anything stands before it, when it uses anchors, and after most YAML faults; the plan
    then runs in the first wave, whatever it depends on. It puts up with a repeated key and with a colon in a
    top-level value, which other YAML readers refuse. The message says which it is. Each top-level key is still read
    here, on its own.

    Bad:
        ---
        pattern: "open\\(path"
        ---

    Good:
        ---
        pattern: 'open\\(path'
        ---
    """
    for plan, is_finished in _plans(project):
        if problem := plan.front_matter_problem:
            if problem.is_yaml:
                message = say("GSD reads this front matter as empty")
            elif problem.is_dropped:
                message = say("the front matter is not valid YAML, and GSD reads it as empty")
            else:
                message = say("the front matter is not valid YAML")
            yield Fault(plan.path, problem.cause.place, message, problem.cause.text, history=is_finished)
        elif not plan.has_front_matter and not plan.is_quick:
            help = say("start the file with `---`, the keys `wave`, `depends_on` and `files_modified`, and `---`")
            message = say("this plan has no front matter, so GSD runs it first")
            yield Fault(plan.path, 1, message, help, history=is_finished)


@RULES.add("plan/not-scheduled", "warning")
def not_scheduled(project: Project) -> Faults:
    """A file in a phase has a plan's front matter, under a name or in a place that GSD does not run.

    GSD runs `PLAN.md` and `*-PLAN.md` in the phase's folder, and `plans/PLAN-NN-slug.md`. Any other file is in no
    wave, so its work is not done. `status: superseded` says that this is meant.

    Bad:
        --- .planning/phases/01-base/01-PLAN-01-api.md
        ---
        wave: 1
        ---

    Good:
        --- .planning/phases/01-base/01-01-api-PLAN.md
        ---
        wave: 1
        ---
    """
    for phase in phases(project):
        for plan in phase.strays:
            message = say("this file has a plan's front matter, but GSD does not run it")
            help = say("name it `NN-PP-PLAN.md` or `plans/PLAN-PP-slug.md` in its phase's folder")
            folder, name = split(plan.path)
            summary = f"{folder}/{name.replace('PLAN', 'SUMMARY')}"
            yield Fault(plan.path, 1, message, help, history=summary != plan.path and project.tree.has(summary))


@RULES.add("plan/duplicate-id", "error")
def duplicate_id(project: Project) -> Faults:
    """Two plans in a folder have one short id, ignoring case.

    A dependency on that id, and the summary that finishes it, could mean either.

    Bad:
        --- .planning/phases/01-base/01-01-api-PLAN.md
        --- .planning/phases/01-base/01-01-cli-PLAN.md

    Good:
        --- .planning/phases/01-base/01-01-api-PLAN.md
        --- .planning/phases/01-base/01-02-cli-PLAN.md
    """
    for phase in phases(project):
        for first, *rest in invert({plan.path: [phase.ids[plan.path].key] for plan in phase.scheduled}).values():
            for path in rest:
                short = phase.ids[path].short.lower()
                message = say("the id {id} is also that of {other}", id=short, other=split(first)[1])
                related = (Related(first, 1, say("has the same id")),)
                help, is_finished = say("give this plan the next free number"), {first, path} <= phase.finished.keys()
                yield Fault(path, 1, message, help, short, related, history=is_finished)


@RULES.add("plan/unattended-checkpoint", "warning")
def unattended_checkpoint(project: Project) -> Faults:
    """A plan has a checkpoint task, and is not `autonomous: false`.

    GSD goes by `autonomous`, and not by the tasks, to tell which plans need a person.

    Bad:
        ---
        autonomous: true
        ---
        <task type="checkpoint:human-verify">

    Good:
        ---
        autonomous: false
        ---
        <task type="checkpoint:human-verify">
    """
    for plan, is_finished in _plans(project):
        if plan.checkpoint and not plan.needs_person and not plan.superseded and plan.has_front_matter:
            message = say("this checkpoint needs a person, but the plan is not `autonomous: false`")
            help = say("set `autonomous: false` in the front matter")
            yield Fault(plan.path, plan.checkpoint, message, help, history=is_finished)


@RULES.add("plan/wrong-phase", "warning")
def wrong_phase(project: Project) -> Faults:
    """The number in `phase:` is not the folder's.

    The phase was renumbered, or the plan was copied from another.

    Bad:
        ---
        phase: 02-base
        ---

    Good:
        ---
        phase: 01-base
        ---
    """
    for plan, is_finished in _plans(project):
        folder = split(plan.folder)[1]
        if plan.phase and not plan.is_quick:
            stated, actual = phase_number(plan.phase.text), phase_number(folder)
            # A project code may stand on one side only: `CK-01` and `01`.
            if stated and actual and without_code(stated) != without_code(actual):
                message = say(
                    "the plan says phase {stated}, but lies in {folder}",
                    stated=shorten(plan.phase.text),
                    folder=shorten(folder),
                )
                help = say("correct `phase:`, or move the plan")
                yield Fault(plan.path, plan.phase.place, message, help, stated, history=is_finished)
