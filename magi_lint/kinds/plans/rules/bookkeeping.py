"""Rules on a plan's own fields, and on the files around it."""

from magi_lint.base.language import count, listing, say, shorten
from magi_lint.base.ordering import users
from magi_lint.base.paths import is_under
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.plans.layout import FOLDERS, LOCKS, NUMBERED_SUMMARY, phase_number, place_of, split, unpadded
from magi_lint.kinds.plans.model import Plan
from magi_lint.kinds.plans.schedule import Schedule, phases

RULES = RuleSet()


@RULES.add("plan/invalid-front-matter", "error")
def invalid_front_matter(project: Project) -> Faults:
    """The front matter is not YAML, or a phase plan has none.

    GSD then reads it as empty, and runs the plan first, whatever it depends on. Each top-level key is still read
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
    for plan in project.of(Plan):
        if problem := plan.front_matter_problem:
            yield Fault(plan.path, problem.line, say("the front matter is not valid YAML"), problem.text)
        elif not plan.has_front_matter and not plan.is_quick:
            help = say("start the file with `---`, the keys `wave`, `depends_on` and `files_modified`, and `---`")
            yield Fault(plan.path, 1, say("this plan has no front matter, so GSD runs it first"), help)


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
        for short, (first, *rest) in users(
            {plan.path: [phase.ids[plan.path].short.lower()] for plan in phase.scheduled}
        ).items():
            for path in rest:
                message = say("the id {id} is also that of {other}", id=short, other=split(first)[1])
                related = (Related(first, 1, say("has the same id")),)
                yield Fault(path, 1, message, say("give this plan the next free number"), short, related=related)


@RULES.add("plan/unattended-checkpoint", "warning")
def unattended_checkpoint(project: Project) -> Faults:
    """A plan has a checkpoint task, and is not `autonomous: false`.

    GSD starts it with nobody there to answer.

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
    for plan in project.of(Plan):
        if plan.checkpoint and not plan.attended and not plan.superseded and plan.has_front_matter:
            message = say("this checkpoint needs a person, but the plan runs unattended")
            yield Fault(plan.path, plan.checkpoint, message, say("set `autonomous: false` in the front matter"))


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
    for plan in project.of(Plan):
        folder = split(plan.folder)[1]
        if (
            plan.phase
            and not plan.is_quick
            and (stated := phase_number(plan.phase.text))
            and (actual := phase_number(folder))
        ):
            # A project code may stand on one side only: `CK-01` and `01`.
            if stated.rpartition("-")[2] != actual.rpartition("-")[2]:
                message = say(
                    "the plan says phase {stated}, but lies in {folder}",
                    stated=shorten(plan.phase.text),
                    folder=shorten(folder),
                )
                yield Fault(
                    plan.path,
                    plan.phase.line,
                    message,
                    say("correct `phase:`, or move the plan"),
                    stated,
                    plan.phase.text,
                )


@RULES.add("plan/orphan-summary", "warning")
def orphan_summary(project: Project) -> Faults:
    """An `NN-PP-SUMMARY.md` has no plan.

    GSD counts summaries to tell whether a phase is done, so a stray one can hide an unfinished plan.

    Bad:
        --- .planning/phases/01-base/01-01-PLAN.md
        --- .planning/phases/01-base/01-02-SUMMARY.md

    Good:
        --- .planning/phases/01-base/01-01-PLAN.md
        --- .planning/phases/01-base/01-01-SUMMARY.md
    """
    for phase in phases(project):
        planned = {unpadded(name) for found in phase.ids.values() for name in (found.short, found.full)}
        for path, summary in phase.summaries.items():
            numbered = NUMBERED_SUMMARY.fullmatch(split(path)[1]) and place_of(path) == "phase"
            if numbered and planned.isdisjoint(map(unpadded, summary)) and project.includes(path):
                message = say("there is no plan {name} for this summary", name=summary.short)
                yield Fault(path, 1, message, say("restore the plan, or rename the summary"))


@RULES.add("plan/unknown-requirement", "warning")
def unknown_requirement(project: Project) -> Faults:
    """A phase plan's requirement ids are in no current or archived REQUIREMENTS file.

    The work cannot be traced to anything that was asked for.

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
    known = project.derive(Schedule).requirements
    plans = [plan for phase in phases(project) for plan in phase.scheduled if plan.requirements]
    if known is None:
        if plans := [plan for plan in plans if project.in_scope(plan.path)]:
            message = count(
                len(plans),
                "the requirement ids of {n} plan were not looked up: no REQUIREMENTS file could be read",
                "the requirement ids of {n} plans were not looked up: no REQUIREMENTS file could be read",
            )
            yield NotChecked("no-requirements", len(plans), message, ("plan/unknown-requirement",))
        return
    for plan in plans:
        if unknown := [stated for stated in plan.requirements if unpadded(stated.text) not in known]:
            names = [stated.text for stated in unknown]
            message = say("no REQUIREMENTS file has {ids}", ids=listing(names))
            yield Fault(
                plan.path,
                unknown[0].line,
                message,
                say("correct the id, or add the requirement"),
                " ".join(names[:20]),
                names[0],
            )


def _is_cited(decision: str, cited: set[str]) -> bool:
    series, _, number = decision.upper().rpartition("-")
    series, number = series + "-" + number.rstrip("0123456789") * (not number[:1].isdigit()), unpadded(number)
    ranges = (name.removeprefix(series).partition("..") for name in cited if ".." in name and name.startswith(series))
    in_range = number.isdigit() and any(
        low.isdigit() and int(low) <= int(number) <= int(high) for low, _, high in ranges
    )
    return in_range or series + number.lstrip("abcdefghijklmnopqrstuvwxyz") in cited


@RULES.add("plan/uncovered-decision", "warning")
def uncovered_decision(project: Project) -> Faults:
    """In a phase with no finished plan yet, some decisions of its CONTEXT are cited by no plan.

    What the user decided will not be built. Decisions tagged informational, folded or deferred, and those under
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
    for phase in phases(project):
        if phase.context and len(phase.plans) == len(phase.ids):
            path, context = phase.context
            cited = {name for plan in phase.scheduled for name in plan.cited}
            if uncovered := [stated for stated in context.decisions if not _is_cited(stated.text, cited)]:
                names = [stated.text for stated in uncovered]
                yield Fault(
                    path,
                    uncovered[0].line,
                    say("no plan of this phase cites {ids}", ids=listing(names)),
                    say("cite each in the plan that carries it out, or tag it `[deferred]`"),
                    " ".join(names[:20]),
                    names[0],
                    involves=tuple(phase.ids),
                    pending=True,
                )


@RULES.add("plan/lock-committed", "error")
def lock_committed(project: Project) -> Faults:
    """Git tracks `STATE.md.lock` or `.planning/.lock`.

    Every clone then starts with the state locked by a process that is long gone.

    Bad:
        --- .planning/STATE.md.lock
        1234

    Good:
        --- .planning/STATE.md.lock (untracked)
        1234
    """
    tree, roots = project.tree, project.config.folders.get("plan", FOLDERS)
    locks = [
        path
        for path in tree.files
        if path.endswith(".lock") and split(path)[1] in LOCKS and any(is_under(path, root) for root in roots)
    ]
    for path in locks:
        if tree.git and (tree.is_snapshot or path in tree.git.index) and project.includes(path):
            help = say("run `git rm --cached {path}`, and add it to .gitignore", path=path)
            yield Fault(path, 1, say("git tracks this lock file"), help)
