"""The output of `list` and `search`, and the lines that `why` shares with them."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from magi_lint.base.language import count, listing, say
from magi_lint.decisions.entries import ListedDecision, Listing, attention_name, guard_name, kind_name, state_name
from magi_lint.report.safety import as_lines, inert, json_text
from magi_lint.report.summary import gap_lines, gaps_json
from magi_lint.report.text import width

if TYPE_CHECKING:
    from magi_lint.decisions.search import SearchAnswer, SearchResult
    from magi_lint.decisions.why import Decision


def status_label(decision: "Decision | SearchResult | ListedDecision") -> str:
    """An ADR's status or its successors; for any other decision, its kind."""
    if decision.successors:
        return say("superseded by {names}", names=listing(decision.successors))
    return state_name(decision.status, decision.status_word) if decision.kind == "adr" else kind_name(decision.kind)


def heading(decision: "Decision | SearchResult", quotation: str = "") -> str:
    """Its title. A `D-nn` has its id too, and only that where its title is just the start of the quotation."""
    if decision.kind != "plan" or decision.id == decision.title:
        return decision.title
    is_repeated = quotation.startswith(decision.title.removesuffix("..."))
    return decision.id if is_repeated else f"{decision.id}: {decision.title}"


def list_text(listed: Listing, *, quotations: bool = False) -> str:
    """A table for each folder, or for each file that holds several decisions."""
    groups: dict[str, list[ListedDecision]] = {}
    for row in listed.decisions:
        groups.setdefault(row.path if row.kind == "plan" else row.path.rpartition("/")[0] or ".", []).append(row)
    lines = [line for place, rows in groups.items() for line in (place, *_table(rows, quotations=quotations), "")]
    total = len(listed.decisions)
    closing = count(total, "{n} decision.", "{n} decisions.") if total else say("No decision matches.")
    return as_lines(*lines, closing, *gap_lines(listed.not_checked))


def _table(rows: Sequence[ListedDecision], *, quotations: bool) -> Iterator[str]:
    cells = [[inert(cell) for cell in _cells(row)] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    for row, own in zip(rows, cells, strict=True):
        start = "  " + "".join(it + " " * (room - width(it) + 2) for it, room in zip(own, widths, strict=True) if room)
        notes = dict.fromkeys(_notes(row))
        yield start + row.title + (f"  [{say(', ').join(notes)}]" if notes else "")
        if quotations and row.beyond_title:
            yield f"      {row.beyond_title}"


def _notes(row: ListedDecision) -> Iterator[str]:
    if row.guard != "none":
        yield guard_name(row.guard)
    yield from map(attention_name, row.attention)
    if row.successors:
        yield status_label(row)


def _cells(row: ListedDecision) -> tuple[str, str, str]:
    """A dated file's name starts with its date, so it needs no other."""
    is_dated = row.id.replace("-", "").startswith((row.date or "?").replace("-", ""))
    return (
        row.id,
        state_name(row.status, row.status_word) if row.kind == "adr" else "",
        "" if is_dated else row.date or "",
    )


def list_json(listed: Listing) -> str:
    decisions = [row._asdict() for row in listed.decisions]
    return json_text({"version": 1, "decisions": decisions, "not_checked": gaps_json(listed.not_checked)})


def search_text(answer: "SearchAnswer") -> str:
    lines = [line for result in answer.results for line in (*_result_lines(result), "")]
    if more := answer.total - len(answer.results):
        lines.append(say("{n} more match less well; --limit shows them.", n=more))
    lines = (lines if more else lines[:-1]) or [say("No decision matches.")]
    return as_lines(*lines, *gap_lines(answer.not_checked))


def _result_lines(result: "SearchResult") -> Iterator[str]:
    yield f"{heading(result, result.snippet)} ({status_label(result)})"
    yield f"  {result.path}:{result.line}"
    if result.match == "rejected":
        yield "  " + say("In an option that it rejected: {text}", text=result.snippet)
    elif result.snippet != heading(result, result.snippet):
        yield f"  {result.snippet}"
    if result.match in ("rejected", "text") and result.quotation not in result.snippet:
        yield "  " + say("Decided: {text}", text=result.quotation)


def search_json(answer: "SearchAnswer") -> str:
    results = [result._asdict() for result in answer.results]
    gaps = gaps_json(answer.not_checked)
    return json_text({"version": 1, "results": results, "total": answer.total, "not_checked": gaps})


def nearest_lines(results: Sequence["SearchResult"]) -> list[str]:
    """What `new` says of the earlier decisions that are near its title."""
    lines = [say("Earlier decisions that may bear on this one:")] if results else []
    for result in results:
        lines.append(f"  {result.path}:{result.line}: {heading(result)} ({status_label(result)})")
        if result.match == "rejected":
            lines.append("    " + say("In an option that it rejected: {text}", text=result.snippet))
    return list(map(inert, lines))
