"""The lines of the metrics file, one JSON object each, and which line belongs to which probe."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from magi_lint.base import storage
from magi_lint.base.span import Place, Span
from magi_lint.kinds.deliberation.model import ROUNDING, Output, Probe
from magi_lint.kinds.deliberation.verdicts import BY_ACTION, FORMAT_ERROR, TIMEOUT, Situation, branch_for

SCHEMA = "metrics-line.schema.json"

#: Past this many pairs to weigh, file order alone decides.
_MOST_PAIRS = 50_000


@storage.storable
class Run(NamedTuple):
    """The values of a line that many lines share."""

    invoked: bool = False
    gate: str | None = None
    #: None when the line has no output at all.
    output: Output | None = None
    action: str | None = None
    round: int | None = None
    backfilled: bool = False

    def right_actions(self, elapsed_ms: int | None, limit_seconds: int) -> list[str]:
        """What the table gives for the line's own values; empty if they do not tell."""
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
                situations += [Situation(FORMAT_ERROR)] + [Situation(TIMEOUT)] * (elapsed_ms in (None, limit))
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


def as_line(entry: dict[str, Any]) -> str:
    """Readable, so that a search for a file's name finds its line. What cannot be seen is escaped."""
    text = json.dumps(entry, ensure_ascii=False)
    return "".join(character if character.isprintable() else json.dumps(character)[1:-1] for character in text)


def comparisons(probe: Probe, round: int, run: Run) -> Iterator[tuple[str, object, object, bool]]:
    """For each value that both sides state: its name, the log's, the line's, and whether they agree."""
    stated, logged = probe.stated, run.output or Output()
    if run.failure and not probe.failure:
        logged = logged._replace(verdict="inconclusive")  # which is how the protocol treats a failure
    broken = {breach.field for breach in probe.breaches}
    for name in ("verdict", "severity", "recommended_action", "confidence", "atom_count"):
        mine, theirs = getattr(stated, name), getattr(logged, name)
        if mine is not None and theirs is not None and name.replace("atom_count", "affected_atoms") not in broken:
            yield name, mine, theirs, abs(mine - theirs) < ROUNDING if name == "confidence" else mine == theirs
    if run.round is not None:
        yield "retry_count", round, run.round, round == run.round


def _agreement(probe: Probe, round: int, run: Run) -> int:
    failures = [probe.failure == run.failure] if probe.failure else []
    return sum(1 if agrees else -1 for agrees in (*failures, *(row[3] for row in comparisons(probe, round, run))))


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
