"""The counts of ADRs, and the probe figures of the protocol's monthly review.

Field names are the keys of `stats --format json`.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple, get_args

from magi_lint.core.project import Project
from magi_lint.decisions.entries import STATUSES, Attention, Guard, listed_decisions
from magi_lint.kinds.deliberation.ledger import JudgedProbe, ledger
from magi_lint.kinds.deliberation.metrics import Line
from magi_lint.kinds.deliberation.verdicts import BY_ACTION, VERDICTS

#: The protocol reviews gabriel's rubric when more than this share of its probes is inconclusive.
INCONCLUSIVE_LIMIT = 0.2
#: In place of a verdict, for a time-out or a format error.
FAILED = "failed"


class ProbeCounts(NamedTuple):
    """The totals of some metrics lines."""

    probes: int
    confirmed: int
    refuted: int
    inconclusive: int
    refuted_rate: float | None
    inconclusive_rate: float | None
    actions: dict[str, int]
    timeouts: int
    format_errors: int
    median_ms: float | None
    longest_ms: float | None
    opt_outs: int
    rejected_opt_outs: int


class Coverage(NamedTuple):
    probes_in_logs: int
    with_line: int
    with_backfilled_line: int
    rate: float | None


class Figures(NamedTuple):
    recorded: ProbeCounts
    backfilled: ProbeCounts
    coverage: Coverage

    @property
    def review_rubric(self) -> bool:
        return (self.recorded.inconclusive_rate or 0) > INCONCLUSIVE_LIMIT


class AdrCounts(NamedTuple):
    total: int
    #: By status; `none` for those that state none.
    status: dict[str, int]
    guard: dict[Guard, int]
    attention: dict[Attention, int]


class Statistics(NamedTuple):
    since: str | None
    until: str | None
    metrics_path: str
    metrics_state: str
    months: dict[str, Figures]
    total: Figures
    invalid_lines: list[Line]
    undated_probes: int
    unreadable: list[str]

    @property
    def has_probes(self) -> bool:
        """Whether there is anything for the probe table to show."""
        return bool(self.months or self.total.coverage.probes_in_logs)


def adr_counts(project: Project) -> AdrCounts:
    adrs = [row for row in project.derive(listed_decisions) if row.kind == "adr"]
    statuses, guards = Counter(row.status or "none" for row in adrs), Counter(row.guard for row in adrs)
    reasons = Counter(reason for row in adrs for reason in row.attention)
    return AdrCounts(
        total=len(adrs),
        status={status: statuses[status] for status in STATUSES},
        guard={guard: guards[guard] for guard in get_args(Guard)},
        attention={reason: reasons[reason] for reason in get_args(Attention)},
    )


def _rate(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _month(date: str) -> str:
    return date[: len("YYYY-MM")]


def _probe_counts(lines: Sequence[Line]) -> ProbeCounts:
    probes = [line for line in lines if line.run.invoked]
    verdicts = Counter(line.run.output.verdict for line in probes if line.run.output)
    actions, gates = Counter(line.run.action for line in probes), Counter(line.run.gate for line in lines)
    times = [line.elapsed_ms for line in probes if line.elapsed_ms is not None]
    return ProbeCounts(
        probes=len(probes),
        confirmed=verdicts["confirmed"],
        refuted=verdicts["refuted"],
        inconclusive=verdicts["inconclusive"],
        refuted_rate=_rate(verdicts["refuted"], len(probes)),
        inconclusive_rate=_rate(verdicts["inconclusive"], len(probes)),
        actions={action: actions[action] for action in BY_ACTION},
        timeouts=actions["handle_timeout"],
        format_errors=actions["handle_format_error"],
        median_ms=median(times) if times else None,
        longest_ms=max(times, default=None),
        opt_outs=gates["skip_opt_out"],
        rejected_opt_outs=gates["reject_opt_out"],
    )


def _figures(lines: Sequence[Line], probes: Sequence[JudgedProbe], *, has_file: bool) -> Figures:
    covered = [judged.line for judged in probes if judged.line]
    return Figures(
        recorded=_probe_counts([line for line in lines if not line.run.backfilled]),
        backfilled=_probe_counts([line for line in lines if line.run.backfilled]),
        coverage=Coverage(
            probes_in_logs=len(probes),
            with_line=len(covered),
            with_backfilled_line=sum(line.run.backfilled for line in covered),
            rate=_rate(len(covered), len(probes)) if has_file else None,
        ),
    )


def statistics(project: Project, since: str | None = None, until: str | None = None) -> Statistics:
    """The probe figures. A metrics line counts on the day of its timestamp, and a log's probe on the log's date."""

    def in_range(date: str | None) -> bool:
        return (since or date) <= date <= (until or date) if date else not (since or until)

    metrics = project.derive(ledger)
    lines = [line for line in metrics.lines if not line.flaw and in_range(line.date)]
    dated = [(project.records[case.path].date, judged) for case in metrics.cases for judged in case.probes]
    months: defaultdict[str, tuple[list[Line], list[JudgedProbe]]] = defaultdict(lambda: ([], []))
    for line in lines:
        months[_month(str(line.date))][0].append(line)
    for date, judged in dated:
        if date and in_range(date):
            months[_month(date)][1].append(judged)
    has_file = metrics.state == "present"
    return Statistics(
        since=since,
        until=until,
        metrics_path=metrics.path,
        metrics_state=metrics.state,
        months={month: _figures(*months[month], has_file=has_file) for month in sorted(months)},
        total=_figures(lines, [judged for date, judged in dated if in_range(date)], has_file=has_file),
        invalid_lines=[line for line in metrics.lines if line.flaw],
        undated_probes=sum(date is None for date, _ in dated),
        unreadable=list(project.unreadable),
    )


def verdicts_by_month(project: Project) -> list[tuple[str | None, Counter[str]]]:
    """The verdicts of each month, the undated last. A probe counts once, whether a log, a line or both have it."""
    metrics = project.derive(ledger)
    probes = [
        (project.records[case.path].date, FAILED if judged.probe.failure else judged.output.verdict)
        for case in metrics.cases
        for judged in case.probes
    ]
    paired = {judged.line.number for case in metrics.cases for judged in case.probes if judged.line}
    lines = (line for line in metrics.lines if line.run.invoked and not line.flaw and line.number not in paired)
    probes += [
        (line.date, FAILED if line.run.failure or not line.run.output else line.run.output.verdict) for line in lines
    ]
    months: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for date, verdict in probes:
        if verdict in (*VERDICTS, FAILED):
            months[date and _month(date)][verdict] += 1
    return sorted(months.items(), key=lambda month: (month[0] is None, month[0]))
