"""What `inspect` shows of a deliberation."""

from collections.abc import Iterator
from typing import Any

from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import Case, Judged, cases
from magi_lint.kinds.deliberation.model import Log


def _by_path(project: Project) -> dict[str, Case]:
    return {case.path: case for case in cases(project)}


def case_of(project: Project, path: str) -> Case | None:
    return project.derive(_by_path).get(path)


def describe(project: Project, log: Log) -> dict[str, Any]:
    return {"date": log.date, "mode": log.mode.text if log.mode else None, **describe_deliberation(project, log.path)}


def describe_deliberation(project: Project, path: str) -> dict[str, Any]:
    case = case_of(project, path)
    tables = [
        {"line": table.line, "atoms": [atom.id for atom in table.atoms], "edges": [edge[:2] for edge in table.edges]}
        for table in (case.deliberation.tables if case else ())
    ]
    return {"atom_tables": tables, "probes": [_probe(judged) for judged in case.probes] if case else []}


def _probe(judged: Judged) -> dict[str, Any]:
    stated = judged.probe.stated
    return {
        "line": judged.probe.line,
        "verdict": stated.verdict,
        "severity": stated.severity,
        "recommended_action": stated.recommended_action,
        "confidence": stated.confidence,
        "affected_atoms": stated.affected_atoms,
        "required_action": judged.branch.action if judged.branch else None,
        "stated_outcome": judged.stated_outcome,
        "metrics_line": judged.line.number if judged.line else None,
    }


def outline(project: Project, log: Log) -> Iterator[tuple[int, str]]:
    yield (log.mode.line, f"mode: {log.mode.text}") if log.mode else (1, "mode: not declared")
    yield from outline_deliberation(project, log.path)
    if log.synthesis:
        yield log.synthesis.line, "synthesis"


def outline_deliberation(project: Project, path: str) -> Iterator[tuple[int, str]]:
    if (case := case_of(project, path)) is None:
        return
    for table in case.deliberation.tables:
        edges = ", ".join(f"{edge.earlier} -> {edge.later}" for edge in table.edges)
        yield table.line, f"atom table: {', '.join(atom.id for atom in table.atoms)}; edges: {edges or 'none'}"
    for section in case.deliberation.sections:
        yield section.line, f"section of {', '.join(section.atoms)}: {', '.join(section.voices) or 'no voices'}"
    yield from ((miss.line, f"not a table: {miss.text}") for miss in case.deliberation.broken_tables)
    yield from ((opt_out.line, "opt-out") for opt_out in case.deliberation.opt_outs)
    for judged in case.probes:
        probe = judged.probe
        facts = {name: value for name, value in _probe(judged).items() if name != "line" and value is not None}
        shown = ", ".join(
            f"{name} {f'[{chr(32).join(value)}]' if isinstance(value, tuple) else value}"
            for name, value in facts.items()
        )
        yield probe.line, f"probe {judged.round + 1}: {shown if probe.is_readable else probe.hidden_by or 'no verdict'}"
        if probe.recap:
            yield probe.recap.line, f"recap of probe {judged.round + 1}"
        if probe.next_round:
            yield probe.next_round, "further round"
    if case.escalation or case.deliberation.ending.ruling:
        ending = case.deliberation.ending
        yield from ((line, name) for line, name in ((ending.hold, "on hold"), (ending.ruling, "ruling")) if line)
