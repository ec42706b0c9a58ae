"""Rules on `depends_on`, and on the order that it gives."""

from magi_lint.base.language import listing, say, shorten
from magi_lint.base.pattern import unicode_pattern
from magi_lint.base.span import line_of
from magi_lint.core.finding import Fix, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.plans.ids import phase_named_by
from magi_lint.kinds.plans.model import DependsOn, Plan
from magi_lint.kinds.plans.phase import Phase
from magi_lint.kinds.plans.rules import subject_of
from magi_lint.kinds.plans.schedule import Schedule, phases

RULES = RuleSet()

_MOST_IDS_OFFERED = 100
_MEMBERS_SHOWN = 6
#: An entry that YAML reads the same with quotes and without.
_PLAIN_ENTRY = unicode_pattern(r"\w[\w./-]*")


def _naming_help(phase: Phase, plan: Plan) -> str:
    others = phase.scheduled if len(phase.ids) < _MOST_IDS_OFFERED else []
    if entries := listing(filter(None, (phase.names.entry_for(other.path) for other in others if other is not plan))):
        return say("name a plan of this folder: {ids}", ids=entries)
    return say("correct the id, or remove it")


def _other_phase_message(project: Project, phase: Phase, dependency: DependsOn) -> str | None:
    """The message for an entry that names a plan of another phase, or a whole phase; None if it names neither."""
    name = shorten(dependency.text)
    if project.derive(Schedule).has_plan(dependency.text):
        return say("{name} is a plan of another phase, and GSD drops this dependency", name=name)
    if (number := phase_named_by(dependency.text, phase.phase_numbers)) and phase.may_have_phase(number):
        return say("{name} is a whole phase, and GSD drops this dependency", name=name)
    return None


@RULES.add("plan/unknown-dependency", "error")
def unknown_dependency(project: Project) -> Faults:
    """`depends_on` names no plan anywhere.

    GSD drops the entry, and schedules the plan as if it were not there.

    Bad:
        ---
        depends_on: ["01-09"]
        ---

    Good:
        ---
        depends_on: []
        ---
    """
    for phase in phases(project):
        for plan in (plan for plan in phase.plans if not plan.superseded):
            for dependency, path, _ in phase.dependencies[plan.path]:
                if path is None and not _other_phase_message(project, phase, dependency):
                    name = shorten(dependency.text)
                    message, help = say("there is no plan {name}", name=name), _naming_help(phase, plan)
                    is_finished = plan.path in phase.finished
                    yield Fault(plan.path, dependency.place, message, help, name, pending=True, history=is_finished)


def _fixes(phase: Phase, plan: Plan, dependency: DependsOn, entry: str) -> tuple[Fix, ...]:
    """The fix that writes `entry`; none if that would guess, lose text or give GSD a cycle."""
    is_whole = dependency.is_entry and " " not in dependency.text and not plan.is_blank_to_gsd
    is_clear = len(phase.names.best_matches(dependency.text)) == 1 and plan.path in phase.waves
    if dependency.span and is_whole and is_clear and _PLAIN_ENTRY.fullmatch(entry):
        return (Fix(plan.path, dependency.span, entry),)
    return ()


def _dropped_dependency(phase: Phase, plan: Plan, dependency: DependsOn, path: str) -> Fault:
    name, fixes = shorten(dependency.text), tuple[Fix, ...]()
    message = say("GSD does not understand `{name}` as it is written here, and drops this dependency", name=name)
    if path not in phase.files.plans:
        message = say("GSD does not run {path}, and drops this dependency", path=path)
        help = say("rename or move that file first")
    elif path not in phase.order.after:
        message = say("{name} is superseded, and GSD drops this dependency", name=name)
        help = say("name the plan that replaces it, or remove the entry")
    elif entry := phase.names.entry_for(path):
        help = say('write it as an entry of its own in `depends_on`: "{entry}"', entry=entry)
        fixes = _fixes(phase, plan, dependency, entry)
    else:
        help = say("give {path} an id of its own, and add that to `depends_on` of {other}", path=path, other=plan.name)
    return Fault(plan.path, dependency.place, message, help, name, fixes=fixes, history=plan.path in phase.finished)


@RULES.add("plan/ignored-dependency", "warning")
def ignored_dependency(project: Project) -> Faults:
    """`depends_on` names a plan in a form that GSD drops.

    GSD knows full ids, short ids and padded plan numbers, within the folder. It drops every other form, a superseded
    plan, a plan of another phase and a whole phase, so the plan may start before the one that it needs. Where it is
    clear which plan is meant, `check --fix` writes a form that GSD resolves.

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
    for phase in phases(project):
        for plan in phase.scheduled:
            for dependency, path, honoured in phase.dependencies[plan.path]:
                if path is not None and not honoured:
                    yield _dropped_dependency(phase, plan, dependency, path)
                elif path is None and (message := _other_phase_message(project, phase, dependency)):
                    help, name = say("remove it; phases are ordered in the roadmap"), shorten(dependency.text)
                    yield Fault(plan.path, dependency.place, message, help, name, history=plan.path in phase.finished)


@RULES.add("plan/cycle", "error")
def cycle(project: Project) -> Faults:
    """Plans depend on each other in a cycle.

    None of them can start, and GSD refuses to schedule a phase in which it finds a cycle.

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
            (path, entry), *rest = (
                (path, next(found.dependency for found in phase.dependencies[path] if found.path in members))
                for path in paths[:_MEMBERS_SHOWN]
            )
            names = [phase.by_path[path].name for path in paths]
            yield Fault(
                path,
                entry.place,
                say("{plans} depend on each other in a cycle", plans=listing(names))
                if rest
                else say("{plan} depends on itself", plan=names[0]),
                say("remove one of these dependencies, or merge the plans"),
                subject=subject_of(names),
                related=tuple(Related(other, its.line, say("part of the cycle")) for other, its in rest),
                involves=tuple(paths),
                # A cycle stops GSD from running any plan of the phase.
                history=all(plan.path in phase.finished for plan in phase.scheduled),
            )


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
            if plan.wave is None or plan.path not in phase.waves:
                continue
            paths = (found.path for found in phase.dependencies[plan.path] if found.path)
            earlier = [phase.by_path[path] for path in paths if phase.rounds.get(path) == phase.rounds[plan.path]]
            latest = max(earlier, key=lambda other: -1 if other.wave is None else other.wave, default=None)
            if latest and (wave := latest.wave) is not None and wave >= plan.wave:
                message = say(
                    "{plan} declares wave {wave}, but depends on {other} of wave {other_wave}",
                    plan=plan.name,
                    wave=plan.wave,
                    other=latest.name,
                    other_wave=wave,
                )
                help = say("set `wave: {wave}`", wave=max(phase.waves[plan.path], wave + 1))
                related = (Related(latest.path, line_of(latest.wave_place), say("its wave")),)
                is_finished = plan.path in phase.finished
                yield Fault(plan.path, plan.wave_place, message, help, latest.id, related, history=is_finished)
