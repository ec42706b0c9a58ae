"""What `inspect` shows of a deliberation, and what each conclusion rests on."""

from collections.abc import Iterator
from typing import Any

from magi_lint.base.language import listing, say, shorten
from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import Case, JudgedProbe, cases
from magi_lint.kinds.deliberation.model import Ending, Handling
from magi_lint.kinds.deliberation.verdicts import cause_of


def _cases_by_path(project: Project) -> dict[str, Case]:
    return {case.path: case for case in cases(project)}


def describe_deliberation(project: Project, path: str) -> dict[str, Any]:
    """A record's atom tables and probes, for `inspect` as JSON."""
    if (case := project.derive(_cases_by_path).get(path)) is None:
        return {"atom_tables": [], "probes": []}
    tables = [
        {"line": table.line, "atoms": [atom.id for atom in table.atoms], "edges": [edge[:2] for edge in table.edges]}
        for table in case.deliberation.tables
    ]
    probes = [
        {"line": judged.probe.line, **_facts(judged), "rests_on": _evidence(case, judged)} for judged in case.probes
    ]
    return {"atom_tables": tables, "probes": probes}


def _facts(judged: JudgedProbe) -> dict[str, Any]:
    stated = judged.probe.stated
    return {
        "verdict": stated.verdict,
        "severity": stated.severity,
        "recommended_action": stated.recommended_action,
        "confidence": stated.confidence,
        "affected_atoms": stated.affected_atoms,
        "required_action": judged.branch.action if judged.branch else None,
        "stated_outcome": judged.stated_outcome,
        "metrics_line": judged.line.number if judged.line else None,
    }


def _ending_if_escalated(case: Case, judged: JudgedProbe) -> Ending:
    """The log's ending if this is its last probe and calls for escalation; otherwise an empty one."""
    escalates = judged is case.probes[-1] and judged.due_outcome == "escalate"
    return case.deliberation.ending if escalates else Ending()


def _fields_from_elsewhere(judged: JudgedProbe) -> list[str]:
    """The fields that decide the branch, and that the probe's own section omits."""
    names = ("severity", "recommended_action")
    return [name for name in names if getattr(judged.output, name) and not getattr(judged.probe.output, name)]


def _evidence(case: Case, judged: JudgedProbe) -> dict[str, Any]:
    """The lines and words from which a probe's branch and outcome were read."""
    probe, handling, ending = judged.probe, judged.probe.handling, _ending_if_escalated(case, judged)
    return {
        "verdict": probe.verdict_line if probe.is_readable else None,
        "borrowed_fields": _fields_from_elsewhere(judged),
        "handling": handling
        and {
            "line": handling.line,
            "basis": handling.basis,
            "text": handling.stated.text,
            **{name: getattr(handling, name) for name in ("affirmed", "denied", "mentioned", "supported")},
        },
        "further_round": probe.further_round and probe.further_round._asdict(),
        "recap": probe.recap and probe.recap.line,
        "hold": ending.hold,
        "ruling": ending.ruling,
        "conclusion": ending.conclusion,
    }


def outline_deliberation(project: Project, path: str) -> Iterator[tuple[int, str]]:
    """Each line at which something was read, and what was read there."""
    if (case := project.derive(_cases_by_path).get(path)) is None:
        return
    deliberation = case.deliberation
    for table in deliberation.tables:
        atoms = ", ".join(atom.id for atom in table.atoms)
        edges = ", ".join(f"{edge.earlier} -> {edge.later}" for edge in table.edges) or say("no edges")
        yield table.line, say("atom table: {atoms}; {edges}", atoms=atoms, edges=edges)
    for section in deliberation.sections:
        voices = ", ".join(section.voices) or say("no voices")
        yield section.line, say("section of {atoms}: {voices}", atoms=", ".join(section.atoms), voices=voices)
    yield from ((miss.line, say("not a table: {cause}", cause=miss.text)) for miss in deliberation.broken_tables)
    yield from ((opt_out.line, "opt-out") for opt_out in deliberation.opt_outs)
    for judged in case.probes:
        yield from _outline_probe(judged)
        ending = _ending_if_escalated(case, judged)
        events = (
            (ending.hold, say("the conclusion is marked as on hold")),
            (ending.ruling, say("a ruling is given")),
            (ending.conclusion, say("a conclusion that is not itself on hold")),
        )
        yield from ((line, text) for line, text in events if line)


def _outline_probe(judged: JudgedProbe) -> Iterator[tuple[int, str]]:
    probe, number = judged.probe, judged.round + 1
    facts = ", ".join(
        f"{name} [{' '.join(value)}]" if isinstance(value, tuple) else f"{name} {value}"
        for name, value in _facts(judged).items()
        if value is not None
    )
    shown = facts if probe.is_readable else probe.hidden_by or say("no verdict")
    yield probe.line, f"probe {number}: {shown}"
    if judged.branch:
        text = say("{cause} calls for `{action}`", cause=cause_of(judged.branch), action=judged.branch.action)
        if fields := _fields_from_elsewhere(judged):
            text += say(" ({fields} taken from its recap, notice or metrics line)", fields=listing(fields))
        yield probe.verdict_line, text
    if probe.handling:
        yield probe.handling.line, _describe_handling(probe.handling)
    if probe.recap:
        yield probe.recap.line, say("recap of probe {n}", n=number)
    if probe.further_round_line:
        yield probe.further_round_line, say("further round")
    elif probe.further_round:
        yield probe.further_round.line, say("no further round: the heading is empty, or says that it was not held")


def _describe_handling(handling: Handling) -> str:
    bases = {"handling": say("handling"), "notice": say("no handling, only a notice")}
    readings = (
        handling.affirmed and say("affirms {outcomes}", outcomes=listing(handling.affirmed)),
        handling.denied and say("denies {outcomes}", outcomes=listing(handling.denied)),
        handling.mentioned and say("only mentions {outcomes}", outcomes=listing(handling.mentioned)),
        handling.supported and say("would fit {outcomes}", outcomes=listing(handling.supported)),
    )
    reading = "; ".join(text for text in readings if text) or say("has no known word")
    return f'{bases[handling.basis]} "{shorten(handling.stated.text)}": {reading}'
