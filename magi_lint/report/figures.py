"""The output of `stats` and `audit`, as text and as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from magi_lint.base.language import count, say
from magi_lint.decisions.entries import attention_name, guard_name, state_name
from magi_lint.decisions.statistics import INCONCLUSIVE_LIMIT, AdrCounts, Figures, Statistics
from magi_lint.decisions.writes import Audit, Declared
from magi_lint.report.safety import as_lines, json_text
from magi_lint.report.text import width

_NAME_CELLS, _FIGURE_CELLS = 30, 10


def stats_json(adrs: AdrCounts, stats: Statistics) -> str:
    return json_text(
        {
            "version": 1,
            "adrs": adrs._asdict(),
            "since": stats.since,
            "until": stats.until,
            "metrics": {"path": stats.metrics_path, "state": stats.metrics_state},
            "months": [{"month": month, **_figures_json(figures)} for month, figures in stats.months.items()],
            "total": _figures_json(stats.total),
            "invalid_lines": [{"line": line.number, "message": line.flaw} for line in stats.invalid_lines],
            "undated_probes": stats.undated_probes,
            "unreadable": stats.unreadable,
        }
    )


def _figures_json(figures: Figures) -> dict[str, Any]:
    return {
        **figures.recorded._asdict(),
        "review_rubric": figures.review_rubric,
        "backfilled": figures.backfilled._asdict(),
        "coverage": figures.coverage._asdict(),
    }


def percent(rate: float | None) -> str:
    return say("no data") if rate is None else f"{rate * 100:.1f}".removesuffix(".0") + "%"


def _seconds(milliseconds: float | None) -> str:
    return say("no data") if milliseconds is None else say("{seconds} s", seconds=f"{milliseconds / 1000:.1f}")


def _column(figures: Figures) -> list[tuple[str, object]]:
    recorded, backfilled, coverage = figures
    return [
        (say("probes run"), recorded.probes),
        (say("refuted"), percent(recorded.refuted_rate)),
        (say("inconclusive"), percent(recorded.inconclusive_rate)),
        *((f"  {action}", number) for action, number in recorded.actions.items()),
        (say("time-outs"), recorded.timeouts),
        (say("format errors"), recorded.format_errors),
        (say("median time"), _seconds(recorded.median_ms)),
        (say("longest time"), _seconds(recorded.longest_ms)),
        (say("opt-outs"), recorded.opt_outs),
        (say("rejected opt-outs"), recorded.rejected_opt_outs),
        (say("backfilled, not counted above"), backfilled.probes),
        ("  " + say("refuted"), percent(backfilled.refuted_rate)),
        ("  " + say("inconclusive"), percent(backfilled.inconclusive_rate)),
        (say("probes in logs"), coverage.probes_in_logs),
        ("  " + say("with a line"), coverage.with_line),
        ("  " + say("with a backfilled line"), coverage.with_backfilled_line),
        (say("coverage"), percent(coverage.rate)),
    ]


def notes(stats: Statistics) -> Iterator[str]:
    path = stats.metrics_path
    if stats.metrics_state == "absent" and stats.has_probes:
        yield say("{path} is absent, so there are no figures from it.", path=path)
    elif stats.metrics_state == "unreadable":
        yield say("{path} is unreadable, so there are no figures from it.", path=path)
    periods = stats.months | {say("the total"): stats.total}
    if high := [name for name, figures in periods.items() if figures.review_rubric]:
        yield say(
            "Inconclusive passes {limit} in {periods}: the protocol asks for a review of gabriel's rubric.",
            limit=percent(INCONCLUSIVE_LIMIT),
            periods=say(", ").join(high),
        )
    if stats.invalid_lines:
        yield say("Invalid lines, left out of the figures: {n}", n=len(stats.invalid_lines))
        yield from (f"  {path}:{line.number}: {line.flaw}" for line in stats.invalid_lines)
    if stats.undated_probes:
        yield say("Probes in records with no date, which are in no month or range: {n}", n=stats.undated_probes)
    yield from (say("{path} could not be read.", path=unread) for unread in stats.unreadable if unread != path)


def stats_text(adrs: AdrCounts, stats: Statistics) -> str:
    """A part with nothing to count is left out."""
    lines = list(_table(_adr_rows(adrs))) if adrs.total else []
    if stats.has_probes:
        lines += [""] * bool(lines) + list(_table(_probe_rows(stats)))
    elif stats.since or stats.until or not lines:
        lines.append(say("There is no probe to count."))
    return as_lines(*lines, *notes(stats))


def _adr_rows(adrs: AdrCounts) -> Iterator[Sequence[object]]:
    yield (count(adrs.total, "{n} ADR", "{n} ADRs"),)
    for heading, counts in (
        (say("by status"), {state_name(None if it == "none" else it): n for it, n in adrs.status.items() if n}),
        (say("by guard"), {guard_name(it): n for it, n in adrs.guard.items()}),
        (say("need attention"), {attention_name(it): n for it, n in adrs.attention.items() if n}),
    ):
        yield from [(f"  {heading}",)] * bool(counts)
        yield from ((f"    {name}", number) for name, number in counts.items())


def _probe_rows(stats: Statistics) -> Iterator[Sequence[object]]:
    periods = stats.months | {say("total"): stats.total}
    names = ["", *(name for name, _ in _column(stats.total))]
    columns = [[period, *(value for _, value in _column(figures))] for period, figures in periods.items()]
    return zip(names, *columns, strict=True)


def _table(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    for name, *cells in (map(str, row) for row in rows):
        figures = "".join(_padding(cell, _FIGURE_CELLS) + cell for cell in cells)
        yield (name + _padding(name, _NAME_CELLS) + figures).rstrip()


def _padding(text: str, cells: int) -> str:
    return " " * max(cells - width(text), 1)


def audit_json(audit: Audit) -> str:
    return json_text(
        {
            "version": 1,
            **audit._asdict(),
            "declared": [item._asdict() for item in audit.declared],
            "never_made": [item._asdict() for item in audit.never_made],
            "prose": [{"text": item.path, "by": item.by, "line": item.line} for item in audit.prose],
        }
    )


def audit_text(audit: Audit) -> str:
    groups = {
        say("Written, and not declared"): audit.undeclared,
        say("Declared, and never written"): list(map(_declared, audit.never_made)),
        say("Prose, which could not be compared"): list(map(_declared, audit.prose)),
        say("Records and bookkeeping, which need no declaration"): audit.exempt,
    }
    lines = [
        say(
            "{record} against {range} (commits: {commits}, declared paths: {paths})",
            record=audit.record,
            range=audit.revisions,
            commits=audit.commits,
            paths=len(audit.declared),
        )
    ]
    for title, items in groups.items():
        lines += [f"{title}: {len(items)}", *(f"  {item}" for item in items)]
    return as_lines(*lines)


def _declared(item: Declared) -> str:
    return say("{path} ({by}, line {line})", path=item.path, by=item.by, line=item.line)


STATS_FORMATS = {"text": stats_text, "json": stats_json}
AUDIT_FORMATS = {"text": audit_text, "json": audit_json}
