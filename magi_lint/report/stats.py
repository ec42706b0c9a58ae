"""The figures of the protocol's monthly review."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any

from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import Judged, ledger
from magi_lint.kinds.deliberation.metrics import Line
from magi_lint.kinds.deliberation.verdicts import BY_ACTION, VERDICTS
from magi_lint.report.safety import inert

#: The protocol reviews gabriel's rubric when more than this share of its probes is inconclusive.
INCONCLUSIVE_LIMIT = 0.2


def _rate(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _of_lines(lines: Sequence[Line]) -> dict[str, Any]:
    probes = [line for line in lines if line.run.invoked]
    verdicts = Counter(line.run.output.verdict for line in probes if line.run.output)
    actions, gates = Counter(line.run.action for line in probes), Counter(line.run.gate for line in lines)
    times = [line.elapsed_ms for line in probes if line.elapsed_ms is not None]
    return {
        "probes": len(probes),
        **{verdict: verdicts[verdict] for verdict in VERDICTS},
        "refuted_rate": _rate(verdicts["refuted"], len(probes)),
        "inconclusive_rate": _rate(verdicts["inconclusive"], len(probes)),
        "actions": {action: actions[action] for action in BY_ACTION},
        "timeouts": actions["handle_timeout"],
        "format_errors": actions["handle_format_error"],
        "median_ms": median(times) if times else None,
        "longest_ms": max(times, default=None),
        "opt_outs": gates["skip_opt_out"],
        "rejected_opt_outs": gates["reject_opt_out"],
    }


def _figures(lines: Sequence[Line], probes: Sequence[Judged], *, has_file: bool) -> dict[str, Any]:
    figures = _of_lines([line for line in lines if not line.run.backfilled])
    covered = [judged.line for judged in probes if judged.line]
    return figures | {
        "review_rubric": (figures["inconclusive_rate"] or 0) > INCONCLUSIVE_LIMIT,
        "backfilled": _of_lines([line for line in lines if line.run.backfilled]),
        "coverage": {
            "probes_in_logs": len(probes),
            "with_line": len(covered),
            "with_backfilled_line": sum(line.run.backfilled for line in covered),
            "rate": _rate(len(covered), len(probes)) if has_file else None,
        },
    }


def statistics(project: Project, since: str | None = None, until: str | None = None) -> dict[str, Any]:
    """A line counts on the day of its timestamp, and a probe in a log on the log's date."""

    def in_range(date: str | None) -> bool:
        return (since or "") <= date <= (until or "9") if date else not (since or until)

    book = project.derive(ledger)
    lines = [line for line in book.lines if not line.flaw and in_range(line.date)]
    dated = [(project.records[case.path].date, judged) for case in book.cases for judged in case.probes]
    months: dict[str, tuple[list[Line], list[Judged]]] = {}
    for line in lines:
        months.setdefault(str(line.date)[:7], ([], []))[0].append(line)
    for date, judged in dated:
        if date and in_range(date):
            months.setdefault(date[:7], ([], []))[1].append(judged)
    has_file = book.state == "present"
    return {
        "version": 1,
        "since": since,
        "until": until,
        "metrics": {"path": book.path, "state": book.state},
        "months": [{"month": month, **_figures(*months[month], has_file=has_file)} for month in sorted(months)],
        "total": _figures(lines, [judged for date, judged in dated if in_range(date)], has_file=has_file),
        "invalid_lines": [{"line": line.number, "message": line.flaw} for line in book.lines if line.flaw],
        "undated_probes": sum(date is None for date, _ in dated),
        "unreadable": list(project.unreadable),
    }


def percent(rate: float | None) -> str:
    return "no data" if rate is None else f"{rate * 100:.1f}".removesuffix(".0") + "%"


def _seconds(milliseconds: float | None) -> str:
    return "no data" if milliseconds is None else f"{milliseconds / 1000:.1f} s"


def _column(figures: dict[str, Any]) -> dict[str, object]:
    coverage, backfilled = figures["coverage"], figures["backfilled"]
    return {
        "probes run": figures["probes"],
        "refuted": percent(figures["refuted_rate"]),
        "inconclusive": percent(figures["inconclusive_rate"]),
        **{f"  {action}": number for action, number in figures["actions"].items()},
        "time-outs": figures["timeouts"],
        "format errors": figures["format_errors"],
        "median time": _seconds(figures["median_ms"]),
        "longest time": _seconds(figures["longest_ms"]),
        "opt-outs": figures["opt_outs"],
        "rejected opt-outs": figures["rejected_opt_outs"],
        "backfilled, not counted above": backfilled["probes"],
        "  refuted": percent(backfilled["refuted_rate"]),
        "  inconclusive": percent(backfilled["inconclusive_rate"]),
        "probes in logs": coverage["probes_in_logs"],
        "  with a line": coverage["with_line"],
        "  with a backfilled line": coverage["with_backfilled_line"],
        "coverage": percent(coverage["rate"]),
    }


def notes(stats: dict[str, Any]) -> Iterator[str]:
    path = stats["metrics"]["path"]
    if stats["metrics"]["state"] != "present":
        yield f"{path} is {stats['metrics']['state']}, so there are no figures from it."
    periods = [*((month["month"], month) for month in stats["months"]), ("the total", stats["total"])]
    if high := [name for name, figures in periods if figures["review_rubric"]]:
        limit = percent(INCONCLUSIVE_LIMIT)
        yield f"Inconclusive passes {limit} in {', '.join(high)}: the protocol asks for a review of gabriel's rubric."
    if stats["invalid_lines"]:
        yield f"Invalid lines, left out of the figures: {len(stats['invalid_lines'])}"
        yield from (f"  {path}:{line['line']}: {line['message']}" for line in stats["invalid_lines"])
    if stats["undated_probes"]:
        yield f"Probes in records with no date, which are in no month or range: {stats['undated_probes']}"
    yield from (f"{unread} could not be read." for unread in stats["unreadable"] if unread != path)


def as_table(stats: dict[str, Any]) -> str:
    columns = {month["month"]: _column(month) for month in stats["months"]} | {"total": _column(stats["total"])}
    rows = [["", *columns], *([name, *(str(column[name]) for column in columns.values())] for name in columns["total"])]
    lines = [f"{name:<30}" + "".join(f"{cell:>10}" for cell in cells) for name, *cells in rows]
    return "".join(inert(line) + "\n" for line in (*lines, *notes(stats)))
