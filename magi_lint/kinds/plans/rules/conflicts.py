"""Rules on what runs side by side."""

from magi_lint.base.language import listing, say
from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.plans.model import Plan
from magi_lint.kinds.plans.overlap import Write, Writers
from magi_lint.kinds.plans.phase import Conflict, Phase
from magi_lint.kinds.plans.rules import subject_of
from magi_lint.kinds.plans.schedule import phases
from magi_lint.markup.text import Stated

RULES = RuleSet()


def _stated_in(plan: Plan, write: Write) -> Related:
    if write.summary:
        return Related(write.summary, write.entry.line, say("the summary of {plan} lists it", plan=plan.name))
    return Related(plan.path, write.entry.line, say("also listed here"))


def _conflict_fault(conflict: Conflict, message: str, help: str) -> Fault:
    earlier, later, overlaps = conflict
    # The subject has the files that both plans list, so a summary that adds one does not make a new finding.
    main = [overlap for overlap in overlaps if overlap.is_named_by_both] or overlaps
    first = main[0]
    return Fault(
        later.path,
        later.files_line if first.later.summary else first.later.entry.place,
        message,
        help,
        subject=f"{earlier.id} {subject_of([overlap.file for overlap in main])}",
        related=(
            _stated_in(earlier, first.earlier),
            *([_stated_in(later, first.later)] if first.later.summary else []),
        ),
        involves=(earlier.path,) if first.earlier.summary else (),
    )


def _message_values(phase: Phase, conflict: Conflict) -> dict[str, object]:
    return {
        "one": conflict.earlier.name,
        "other": conflict.later.name,
        "wave": phase.waves[conflict.later.path],
        "files": listing(conflict.files),
    }


def _ordering_help(phase: Phase, first: Plan, then: Plan) -> str:
    if entry := phase.names.entry_for(first.path):
        return say('add "{entry}" to `depends_on` of {other}', entry=entry, other=then.name)
    return say(
        "give {path} an id of its own, and add that to `depends_on` of {other}", path=first.path, other=then.name
    )


@RULES.add("plan/write-conflict", "error")
def write_conflict(project: Project) -> Faults:
    """Two unfinished plans that share a computed wave write one file.

    GSD's scheduler does not notice. Its orchestrating agent is told to compare `files_modified`, and then to run the
    whole wave one plan at a time; an overlap that it misses is written from both sides at once. Waves go by
    `depends_on`, so a later declared wave keeps nothing apart. A folder or a glob overlaps the paths that it covers.
    The rule is silent when `config.json` turns `parallelization` off.

    Bad:
        ---
        files_modified: [src/app.py]
        ---
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        files_modified: [src/app.py]
        ---

    Good:
        ---
        files_modified: [src/app.py]
        ---
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        depends_on: ["01-01"]
        files_modified: [src/app.py]
        ---
    """
    for phase in phases(project):
        for conflict in phase.conflicts(finished=False):
            message = say(
                "{one} and {other} both run in wave {wave}, and both write {files}", **_message_values(phase, conflict)
            )
            yield _conflict_fault(conflict, message, _ordering_help(phase, conflict.earlier, conflict.later))


@RULES.add("plan/past-write-conflict", "warning")
def past_write_conflict(project: Project) -> Faults:
    """Two finished plans of one planning round share a computed wave and a file.

    Nothing in the plans orders the two changes; whether they ran side by side is not known. A plan's files include
    the `key-files` of its summary. Gap-closure plans are left out, since their rounds cannot be told apart. Like
    every finding on a finished plan it is history, which `check --all` shows.

    Bad:
        ---
        files_modified: [src/app.py]
        ---
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        files_modified: [src/app.py]
        ---
        --- .planning/phases/01-base/01-01-SUMMARY.md
        --- .planning/phases/01-base/01-02-SUMMARY.md

    Good:
        ---
        files_modified: [src/app.py]
        ---
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        files_modified: [src/cli.py]
        ---
        --- .planning/phases/01-base/01-01-SUMMARY.md
        --- .planning/phases/01-base/01-02-SUMMARY.md
    """
    for phase in phases(project):
        for conflict in phase.conflicts(finished=True):
            message = say(
                "{one} and {other} share wave {wave}, and both list {files}", **_message_values(phase, conflict)
            )
            help = say("nothing orders the two plans; check that the file holds both changes")
            yield _conflict_fault(conflict, message, help)._replace(history=True)


def _justifies_coupling(phase: Phase, plan: Plan, other: Plan) -> bool:
    """Whether an entry of `coupling_justified` names the other plan, or gives a reason and names no plan."""
    found = ((name, phase.names.find(name)) for name in plan.coupling_justified)
    return any(path == other.path or not (path or name[:1].isdigit()) for name, path in found)


def _unordered_reads(phase: Phase, plan: Plan, writers: Writers) -> dict[str, list[tuple[Stated, Write]]]:
    """What the plan reads and another of its wave writes, by the path of that other plan."""
    found: dict[str, list[tuple[Stated, Write]]] = {}
    for read in plan.reads:
        names = writers.names_for(read.text)
        if writers.by_plan[plan.path].keys().isdisjoint(names):  # else it has `plan/write-conflict`
            for writer, name in ((phase.by_path[path], it) for it in names for path in writers.by_name[it]):
                if not _justifies_coupling(phase, plan, writer) and not _justifies_coupling(phase, writer, plan):
                    found.setdefault(writer.path, []).append((read, writers.by_plan[writer.path][name]))
                    break
    return found


@RULES.add("plan/undeclared-dependency", "warning")
def undeclared_dependency(project: Project) -> Faults:
    """An unfinished plan reads a file that another plan of its wave writes.

    Whether it sees the change is left to chance. An entry of `coupling_justified`, in either plan, that names the
    other says that this does not matter.

    Bad:
        ---
        files_modified: [src/app.py]
        ---
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        depends_on: []
        ---
        <read_first>src/app.py</read_first>

    Good:
        ---
        files_modified: [src/app.py]
        ---
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        depends_on: ["01-01"]
        ---
        <read_first>src/app.py</read_first>
    """
    for phase in phases(project):
        for plan, writers in ((phase.by_path[path], wave) for wave in phase.unfinished_waves for path in wave.by_plan):
            for path, reads in _unordered_reads(phase, plan, writers).items():
                writer, (first, write) = phase.by_path[path], reads[0]
                message = say(
                    "{plan} reads {files}, which {writer} writes in the same wave",
                    plan=plan.name,
                    files=listing(read.text for read, _ in reads),
                    writer=writer.name,
                )
                related = (Related(writer.path, write.entry.line, say("written here")),)
                help = _ordering_help(phase, writer, plan)
                yield Fault(plan.path, first.place, message, help, subject=writer.id, related=related)
