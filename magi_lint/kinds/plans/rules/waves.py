"""Rules on dependencies and on what runs side by side."""

from collections.abc import Iterator

from magi_lint.base.language import listing, say, shorten
from magi_lint.base.ordering import users
from magi_lint.core.finding import Edit, NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.plans.model import Plan
from magi_lint.kinds.plans.schedule import Conflict, Phase, Schedule, phases

RULES = RuleSet()


def _line_of(plan: Plan, file: str) -> int:
    return next(line for path, line, _ in plan.writes if path == file)


def _conflict(conflict: Conflict, message: str, help: str) -> Fault:
    earlier, later, files = conflict
    related = (Related(earlier.path, _line_of(earlier, files[0]), say("also written here")),)
    return Fault(
        later.path, _line_of(later, files[0]), message, help, " ".join([earlier.id, *files[:20]]), files[0], related
    )


def _names(phase: Phase, conflict: Conflict) -> dict[str, object]:
    earlier, later, files = conflict
    return {
        "one": earlier.name,
        "other": later.name,
        "wave": phase.waves[later.path],
        "files": listing(files),
        "entry": phase.ids[earlier.path].short,
    }


@RULES.add("plan/write-conflict", "error")
def write_conflict(project: Project) -> Faults:
    """Two unfinished plans that share a computed wave write one file.

    GSD runs them at once, and one overwrites the other. It goes by `depends_on`, so a later declared wave keeps
    nothing apart. The rule is silent when `config.json` turns `parallelization` off.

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
            names = _names(phase, conflict)
            message = say("{one} and {other} both run in wave {wave}, and both write {files}", **names)
            yield _conflict(conflict, message, say('add "{entry}" to `depends_on` of {other}', **names))
        for plan in (plan for group in phase.peers(finished=False) for plan in group):
            if (loose := plan.folders_and_globs) and project.in_scope(plan.path):
                message = say(
                    "{files} in {path}: folders and globs are not compared with the rest of the wave",
                    files=listing(loose),
                    path=plan.path,
                )
                yield NotChecked("plan-globs", len(loose), message, ("plan/write-conflict",), (plan.path,))


@RULES.add("plan/past-write-conflict", "warning")
def past_write_conflict(project: Project) -> Faults:
    """Two finished plans of one planning round shared a wave and wrote one file.

    One may have undone the other's work. Gap-closure plans are left out, since their rounds cannot be told apart.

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
            names = _names(phase, conflict)
            message = say("{one} and {other} both ran in wave {wave}, and both wrote {files}", **names)
            help = say(
                'check that both changes survived; "{entry}" in `depends_on` of {other} would have ordered them',
                **names,
            )
            yield _conflict(conflict, message, help)


@RULES.add("plan/undeclared-dependency", "warning")
def undeclared_dependency(project: Project) -> Faults:
    """An unfinished plan reads a file that another plan of its wave writes.

    It may see the file before, during or after the change.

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
        for group in phase.peers(finished=False):
            writers = users({plan.path: [file.text for file in plan.writes] for plan in group})
            for plan in group:
                own = {file.text for file in plan.writes}  # those have `plan/write-conflict`
                read = [file for file in plan.reads if file.text in writers and file.text not in own]
                lines = {file.text: file.line for file in read}
                for path, files in users({file.text: writers[file.text][:1] for file in read}).items():
                    writer = phase.by_path[path]
                    yield Fault(
                        plan.path,
                        lines[files[0]],
                        say(
                            "{plan} reads {files}, which {writer} writes in the same wave",
                            plan=plan.name,
                            files=listing(files),
                            writer=writer.name,
                        ),
                        say('add "{entry}" to `depends_on` of {other}', entry=phase.ids[path].short, other=plan.name),
                        writer.id,
                        files[0],
                        (Related(path, _line_of(writer, files[0]), say("written here")),),
                    )


@RULES.add("plan/unknown-dependency", "error")
def unknown_dependency(project: Project) -> Faults:
    """`depends_on` names no plan anywhere.

    GSD drops the entry, and runs the plan too early.

    Bad:
        ---
        depends_on: ["01-09"]
        ---

    Good:
        ---
        depends_on: []
        ---
    """
    schedule = project.derive(Schedule)
    for phase in phases(project):
        for plan in (plan for plan in phase.plans if not plan.superseded):
            for dependency, path, _ in phase.dependencies[plan.path]:
                if path is None and not schedule.exists_anywhere(dependency):
                    name = shorten(dependency.text)
                    others = (
                        listing(found.short for other, found in phase.ids.items() if other != plan.path and found.short)
                        if len(phase.ids) < 100
                        else ""
                    )
                    help = (
                        say("name a plan of this folder: {ids}", ids=others)
                        if others
                        else say("correct the id, or remove it")
                    )
                    yield Fault(
                        plan.path,
                        dependency.line,
                        say("there is no plan {name}", name=name),
                        help,
                        name,
                        dependency.text,
                        pending=True,
                    )


@RULES.add("plan/ignored-dependency", "warning")
def ignored_dependency(project: Project) -> Faults:
    """`depends_on` names a plan in a form that GSD drops.

    GSD knows full ids, short ids and padded plan numbers, within the folder. It drops an unpadded number, a file
    name, and a plan of another phase. `check --fix` rewrites the first two.

    Bad:
        --- .planning/phases/01-base/01-01-PLAN.md
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        depends_on: [1]
        ---

    Good:
        --- .planning/phases/01-base/01-01-PLAN.md
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        depends_on: [01-01]
        ---
    """
    schedule = project.derive(Schedule)
    for phase in phases(project):
        for plan in phase.scheduled:
            for dependency, path, honoured in phase.dependencies[plan.path]:
                name = shorten(dependency.text)
                if path is not None and not honoured:
                    right = phase.ids[path].short
                    mendable = dependency.alone and plan.front_matter_problem is None and " " not in dependency.text
                    yield Fault(
                        plan.path,
                        dependency.line,
                        say(
                            "GSD does not understand `{name}` as it is written here, and drops this dependency",
                            name=name,
                        ),
                        say('write it as an entry of its own: "{entry}"', entry=right),
                        name,
                        dependency.text,
                        edits=(Edit(dependency.line, dependency.text, right, dependency.column),) if mendable else (),
                    )
                # Once the plan has run, nothing is left to do about the order of phases.
                elif path is None and schedule.exists_anywhere(dependency) and plan.path not in phase.finished:
                    message = say("{name} is a plan of another phase, and GSD drops this dependency", name=name)
                    yield Fault(
                        plan.path,
                        dependency.line,
                        message,
                        say("remove it; phases are ordered in the roadmap"),
                        name,
                        dependency.text,
                    )


@RULES.add("plan/cycle", "error")
def cycle(project: Project) -> Faults:
    """Plans depend on each other in a circle.

    None of them can start.

    Bad:
        ---
        depends_on: ["01-02"]
        ---
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        depends_on: ["01-01"]
        ---

    Good:
        ---
        depends_on: []
        ---
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        depends_on: ["01-01"]
        ---
    """
    for phase in phases(project):
        for paths in phase.order.cycles:
            members = set(paths)
            first, *rest = (
                (path, next(found.dependency.line for found in phase.dependencies[path] if found.path in members))
                for path in paths[:6]
            )
            names = [phase.by_path[path].name for path in paths]
            yield Fault(
                *first,
                say("{plans} depend on each other in a circle", plans=listing(names))
                if rest
                else say("{plan} depends on itself", plan=names[0]),
                say("remove one of these dependencies, or merge the plans"),
                " ".join(names[:20]),
                related=tuple(Related(*place, say("part of the circle")) for place in rest),
                involves=tuple(paths),
            )


def _earlier_in_round(phase: Phase, plan: Plan) -> Iterator[Plan]:
    paths = (found.path for found in phase.dependencies[plan.path])
    return (phase.by_path[path] for path in paths if path and phase.rounds.get(path) == phase.rounds[plan.path])


@RULES.add("plan/wave-order", "error")
def wave_order(project: Project) -> Faults:
    """The declared wave is not after that of a dependency from the same planning round.

    The plan tells its reader one schedule, and GSD runs another.

    Bad:
        ---
        wave: 1
        ---
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        wave: 1
        depends_on: ["01-01"]
        ---

    Good:
        ---
        wave: 1
        ---
        --- .planning/phases/01-base/01-02-PLAN.md
        ---
        wave: 2
        depends_on: ["01-01"]
        ---
    """
    for phase in phases(project):
        for plan in phase.scheduled:
            if plan.wave is not None and plan.path in phase.waves:
                late = [
                    other
                    for other in _earlier_in_round(phase, plan)
                    if other.wave is not None and other.wave >= plan.wave
                ]
                if latest := max(late, key=lambda other: other.wave or 0, default=None):
                    yield Fault(
                        plan.path,
                        plan.wave_line,
                        say(
                            "{plan} declares wave {wave}, but depends on {other} of wave {other_wave}",
                            plan=plan.name,
                            wave=plan.wave,
                            other=latest.name,
                            other_wave=latest.wave,
                        ),
                        say("set `wave: {wave}`", wave=max(phase.waves[plan.path], (latest.wave or 0) + 1)),
                        latest.id,
                        related=(Related(latest.path, latest.wave_line, say("its wave")),),
                    )
