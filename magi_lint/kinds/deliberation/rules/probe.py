"""Rules on probes and opt-outs."""

from magi_lint.base.language import listing, say, shorten
from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.deliberation import protocol
from magi_lint.kinds.deliberation.atom_ids import IS_ID, prefix, stem
from magi_lint.kinds.deliberation.ledger import cases, contract_breaches
from magi_lint.kinds.deliberation.verdicts import SEVERITIES

RULES = RuleSet()
_SAMPLES = {"severity": "warning", "affected_atoms": "[A1]"}


@RULES.add("probe/unreadable", "error", introduced=protocol.PROBES)
def unreadable(project: Project) -> Faults:
    """A probe section has no verdict that can be read.

    Without the verdict, neither the branch nor the metrics line can be checked.

    Bad:
        ## gabriel probe

        It went well.

    Good:
        ## gabriel probe

        - verdict: confirmed
    """
    for case in cases(project):
        for judged in case.probes:
            probe = judged.probe
            if probe.is_readable:
                continue
            if probe.hidden_by:
                message = say("Markdown does not see this probe's heading")
                yield Fault(case.path, probe.line, message, probe.hidden_by, judged.name)
            else:
                message = say("this probe has no verdict that can be read")
                help = say("add a line such as `- verdict: confirmed`")
                pending = judged is case.probes[-1] and probe.handling is None
                yield Fault(case.path, probe.line, message, help, judged.name, pending=pending)


@RULES.add("probe/invalid-output", "error", introduced=protocol.PROBES)
def invalid_output(project: Project) -> Faults:
    """A field that the probe states breaks gabriel's output contract.

    The verdict table is defined only for outputs that keep the contract. Except under abort, a refuted probe must
    also state its severity and the affected atoms.

    Bad:
        ## gabriel probe

        - verdict: confirmed / confidence: 0.2

    Good:
        ## gabriel probe

        - verdict: inconclusive / confidence: 0.2
    """
    help = say("copy the value from gabriel's output; if that was itself invalid, record a format error")
    for case in cases(project):
        for judged in case.probes:
            probe, aborts = judged.probe, judged.output.recommended_action == "abort"
            for (field, *_), _, message in () if probe.failure else project.derive(contract_breaches)[probe.written]:
                if not (aborts and field == "severity" and probe.output.severity in SEVERITIES):
                    line = next((one.line for one in probe.field_lines if one.text == field), probe.verdict_line)
                    yield Fault(case.path, line, message, help, f"{judged.name} {field}")
            is_replaced = probe.handling and "inconclusive" in probe.handling.stated.text.lower()
            if probe.failure and probe.output.verdict not in (None, "inconclusive") and not is_replaced:
                message = say("after a timeout or a format error, the verdict is inconclusive")
                fix = say("write `- verdict: inconclusive`, or remove the note of the failure")
                yield Fault(case.path, probe.verdict_line, message, fix, f"{judged.name} verdict")
            lacking = [name for name in ("severity", "affected_atoms") if getattr(probe.stated, name) is None]
            if probe.output.verdict == "refuted" and lacking and not aborts and not probe.failure:
                message = say("a refuted probe must state {fields}", fields=listing(lacking))
                lines = listing(f"`- {name}: {_SAMPLES[name]}`" for name in lacking)
                add = say("add {lines}, with gabriel's values", lines=lines)
                yield Fault(case.path, probe.verdict_line, message, add, " ".join([judged.name, *lacking]))


@RULES.add("probe/invalid-opt-out", "error", introduced=protocol.PROBES)
def invalid_opt_out(project: Project) -> Faults:
    """No probe followed an opt-out that is incomplete, or that came from someone who may not declare one.

    Only the user or L1 may skip the probe, with a reason and a date. The voices, gabriel and the autonomous loop
    may not excuse themselves.

    Bad:
        ## gabriel opt-out

        - Reason: The release is within the hour.
        - Declared by: CASPAR
        - Date: 2026-03-02

    Good:
        ## gabriel opt-out

        - Reason: The release is within the hour.
        - Declared by: the user
        - Date: 2026-03-02
    """
    names = {"reason": say("reason"), "declarer": say("declarer"), "date": say("date")}
    for case in cases(project):
        if not case.is_lightweight and (opt_out := case.deliberation.standing_opt_out):
            if opt_out.forbidden:
                message = say("`{declarer}` may not opt out of the probe", declarer=shorten(opt_out.forbidden))
                help = say("run the probe, or have the user declare the opt-out")
                yield Fault(case.path, opt_out.line, message, help, "declarer")
            elif opt_out.lacks:
                message = say("the opt-out lacks its {fields}", fields=listing(names[name] for name in opt_out.lacks))
                help = say("write the lines `- Reason: ...`, `- Declared by: ...` and `- Date: ...`, or run the probe")
                yield Fault(case.path, opt_out.line, message, help, " ".join(opt_out.lacks))


@RULES.add("probe/recap-mismatch", "error", introduced=protocol.PROBES)
def recap_mismatch(project: Project) -> Faults:
    """The synthesis restates the last probe with another value.

    Most readers see the synthesis alone.

    Bad:
        ## gabriel probe

        - verdict: inconclusive

        ## Synthesis

        **gabriel probe result**:
        - verdict: confirmed

    Good:
        ## gabriel probe

        - verdict: inconclusive

        ## Synthesis

        **gabriel probe result**:
        - verdict: inconclusive
    """
    for case in cases(project):
        for judged in case.probes:
            probe = judged.probe
            if probe.recap:
                pairs = probe.output.differences(probe.recap.output)
                if differing := [f"{name} {said} / {again}" for name, said, again in pairs]:
                    yield Fault(
                        case.path,
                        probe.verdict_line,
                        say("the probe and its recap in the synthesis differ: {values}", values=listing(differing)),
                        say("correct whichever of the two does not match gabriel's output"),
                        judged.name,
                        related=(Related(case.path, probe.recap.line, say("the recap")),),
                    )


@RULES.add("probe/unknown-atom", "warning", introduced=protocol.PROBES, error_when_new=True)
def unknown_atom(project: Project) -> Faults:
    """An affected entry looks like an atom id, and is in no table or section.

    The finding cannot be traced to a conclusion.

    Bad:
        ## Atom A1: Pick a store

        ## gabriel probe

        - verdict: refuted / severity: info / affected_atoms: A7

    Good:
        ## Atom A1: Pick a store

        ## gabriel probe

        - verdict: refuted / severity: info / affected_atoms: A1
    """
    for case in cases(project):
        stems = set(map(stem, case.deliberation.atom_ids))
        for judged in case.probes if stems else ():
            entries = judged.probe.affected
            # `G3` beside atoms that all start with A is some other thing's id, unless nothing else was named.
            doubtful = [entry for entry in entries if IS_ID.fullmatch(entry.text) and stem(entry.text) not in stems]
            for entry in doubtful:
                if prefix(entry.text) in map(prefix, stems) or len(doubtful) == len(entries):
                    message = say("the probe names {atom}, which this log does not have", atom=entry.text)
                    help = say("correct the id, or add the atom")
                    yield Fault(case.path, entry.place, message, help, f"{judged.name} {entry.text}")
