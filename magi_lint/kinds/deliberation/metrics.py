"""The lines of the metrics file, one JSON object each, and which line belongs to which probe."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from magi_lint.base import storage
from magi_lint.base.span import Place, Span
from magi_lint.kinds.deliberation.model import ROUNDING, Output, Probe
from magi_lint.kinds.deliberation.verdicts import BY_ACTION, FORMAT_ERROR, TIMEOUT, Situation, branch_for

SCHEMA = "metrics-line.schema.json"

#: With more candidate pairs than this, probes and lines are paired in file order.
_MOST_PAIRS = 50_000


@storage.storable
class Run(NamedTuple):
    """What a line says of a run of gabriel, without its time and anchor. Many lines share one."""

    invoked: bool = False
    gate: str | None = None
    #: None when the line has no output at all.
    output: Output | None = None
    action: str | None = None
    round: int | None = None
    backfilled: bool = False

    def right_actions(self, elapsed_ms: int | None, limit_seconds: int) -> list[str]:
        """The actions that the verdict table allows for the line's own values; empty if too few are given."""
        limit, output = limit_seconds * 1000, self.output or Output()
        if elapsed_ms is not None and elapsed_ms > limit:
            situations = [Situation(TIMEOUT)]
        else:
            rounds = (False, True) if self.round is None else (self.round > 0,)
            situations = [
                Situation(None, output.recommended_action, output.verdict, output.severity, after) for after in rounds
            ]
            # A failure is written with no verdict, or as inconclusive.
            if output.verdict in (None, "inconclusive"):
                situations.append(Situation(FORMAT_ERROR))
                if elapsed_ms in (None, limit):
                    situations.append(Situation(TIMEOUT))
        return list(dict.fromkeys(branch.action for branch in map(branch_for, situations) if branch))

    @property
    def failure(self) -> str | None:
        return BY_ACTION[self.action].when.failure if self.action in BY_ACTION else None


class Line(NamedTuple):
    number: int
    run: Run
    anchor: str | None
    date: str | None
    elapsed_ms: int | None
    #: Why it is invalid; empty if it is not.
    flaw: str
    #: Its text, if it is invalid.
    source: str
    #: Columns within the quotes, or 0. Plain numbers load several times faster than spans.
    anchor_start: int
    anchor_end: int
    action_start: int

    @property
    def anchor_span(self) -> Span | None:
        return Span(self.number, self.anchor_start, self.anchor_end) if self.anchor_start else None

    @property
    def action_place(self) -> Place:
        end = self.action_start + len(self.run.action or "")
        return Span(self.number, self.action_start, end) if self.action_start else self.number


class MetricsFile(NamedTuple):
    lines: list[Line]
    encoding: str
    has_guessed_encoding: bool


def as_line(entry: dict[str, Any], encoding: str = "utf-8") -> str:
    """An entry as a line for a file in this encoding.

    In Unicode only invisible characters are escaped, so that a search for a file's name finds its line. A legacy
    encoding may have been misjudged, and escapes read the same in all of them.
    """
    text = json.dumps(entry, ensure_ascii=not encoding.lower().startswith("utf"))
    return "".join(character if character.isprintable() else json.dumps(character)[1:-1] for character in text)


def summary_of(output: Output) -> dict[str, Any]:
    """The short form of an output, as a line holds it under `gabriel_output`."""
    return {
        "verdict": output.verdict,
        "severity": output.severity,
        "affected_atoms_count": output.atom_count,
        "recommended_action": output.recommended_action,
        "confidence": output.confidence,
    }


class Comparison(NamedTuple):
    field: str
    in_log: object
    in_line: object
    agrees: bool


def comparisons(probe: Probe, round: int, run: Run) -> Iterator[Comparison]:
    """Compare each value that both the probe and its line state."""
    stated, logged = probe.stated, run.output or Output()
    if run.failure and not probe.failure:
        logged = logged._replace(verdict="inconclusive")  # which is how the protocol treats a failure
    for name in ("verdict", "severity", "recommended_action", "confidence", "atom_count"):
        one, other = getattr(stated, name), getattr(logged, name)
        if one is not None and other is not None:
            yield Comparison(name, one, other, abs(one - other) < ROUNDING if name == "confidence" else one == other)
    if stated.atom_count == logged.atom_count:
        yield from (Comparison(*it, False) for it in stated.differences(logged) if it[0] == "affected_atoms")
    if run.round is not None:
        yield Comparison("retry_count", round, run.round, round == run.round)


def _agreement(probe: Probe, round: int, run: Run) -> int:
    """How many values agree, less how many differ."""
    agreements = [comparison.agrees for comparison in comparisons(probe, round, run)]
    if probe.failure:
        agreements.append(probe.failure == run.failure)
    return agreements.count(True) - agreements.count(False)


def pair(probes: Sequence[Probe], lines: Sequence[Line]) -> list[Line | None]:
    """Each probe's line. The pairs that agree most are made first, and file order breaks ties."""
    if len(probes) == 1 == len(lines):
        return [lines[0]]
    alike: dict[Run, list[Line]] = {}
    for line in lines:
        if len(same := alike.setdefault(line.run, [])) < len(probes):
            same.append(line)
    candidates = [line for same in alike.values() for line in same]
    if len(probes) * len(candidates) > _MOST_PAIRS:
        return [*lines[: len(probes)], *[None] * (len(probes) - len(lines))]
    weighed = sorted(
        (-_agreement(probe, round, line.run), round, line.number, line)
        for round, probe in enumerate(probes)
        for line in candidates
    )
    paired: list[Line | None] = [None] * len(probes)
    taken = set()
    for _, round, number, line in weighed:
        if paired[round] is None and number not in taken:
            paired[round] = line
            taken.add(number)
    return paired
