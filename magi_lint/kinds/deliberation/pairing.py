"""Which metrics line belongs to which probe."""

from collections.abc import Iterator, Sequence

from magi_lint.kinds.deliberation.metrics import Line, Run
from magi_lint.kinds.deliberation.model import ROUNDING, Output, Probe

#: Past this many pairs to weigh, file order alone decides.
_MOST_PAIRS = 50_000


def comparisons(probe: Probe, round: int, run: Run) -> Iterator[tuple[str, object, object, bool]]:
    """For each value that both sides state: its name, the log's, the line's, and whether they agree."""
    stated, logged = probe.stated, run.output or Output()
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
