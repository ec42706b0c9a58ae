"""The answer of `why`, for a terminal, a program and a pull request."""

from collections.abc import Callable, Iterator

from magi_lint.base.language import count, listing, say
from magi_lint.decisions.why import STRONGEST_FIRST, Answer, Decision
from magi_lint.report.safety import inert, json_text, markdown_text

_FILES_SHOWN = 5
#: Room for the lines that follow the last decision.
_CLOSING_BYTES = 200


def _tie(decision: Decision) -> str:
    return {
        "scope": say("in its scope"),
        "cited": say("cited by the file"),
        "named": say("named in it"),
        "written": say("written by an atom"),
    }[decision.via]


def _standing(decision: Decision) -> str:
    if decision.successors:
        return say("superseded by {names}", names=listing(decision.successors))
    kinds = {"magi": say("MAGI log"), "plan": say("plan"), "debate": say("debate")}
    return decision.status or kinds.get(decision.kind, say("no status"))


def _gaps(answer: Answer) -> Iterator[str]:
    return (say("Not checked: {what}.", what=gap.message) for gap in answer.not_checked)


def as_text(answer: Answer) -> str:
    lines = []
    for path, decisions in answer.paths:
        lines.append(path)
        for decision in decisions:
            lines.append(f"  {decision.title} ({_standing(decision)})")
            lines.append(f"    {decision.path}:{decision.line}: {_tie(decision)}")
            lines += [f"    {decision.opening}"] * bool(decision.opening)
        lines += ["  " + say("No decision bears on it.")] * (not decisions)
    lines += [say("The change has no files.")] * (not answer.paths)
    return "".join(inert(line) + "\n" for line in (*lines, *_gaps(answer)))


def as_json(answer: Answer) -> str:
    paths = [{"path": path, "decisions": [it._asdict() for it in decisions]} for path, decisions in answer.paths]
    gaps = [{"reason": gap.reason, "count": gap.count, "message": gap.message} for gap in answer.not_checked]
    return json_text({"version": 1, "paths": paths, "not_checked": gaps})


def as_markdown(answer: Answer, most_bytes: int | None = None) -> str:
    """By decision, since a pull request has many files for each. Past `most_bytes` the rest are counted."""
    by_record: dict[str, list[tuple[str, Decision]]] = {}
    for path, decisions in answer.paths:
        for decision in decisions:
            by_record.setdefault(decision.path, []).append((path, decision))
    ordered = sorted(by_record.values(), key=_rank)
    text = f"### {say('Decisions that bear on these files')}\n\n"
    closing = "".join(f"\n{markdown_text(gap)}\n" for gap in _gaps(answer))
    size = len((text + closing).encode()) + _CLOSING_BYTES
    for shown, ties in enumerate(ordered):
        item = _item(ties)
        if most_bytes is not None and (size := size + len(item.encode())) > most_bytes:
            left = len(ordered) - shown
            text += f"- {count(left, '{n} more decision', '{n} more decisions')}\n"
            break
        text += item
    if not ordered:
        text += say("No decision bears on them.") + "\n"
    return text + closing


def _rank(ties: list[tuple[str, Decision]]) -> tuple[bool, int, str]:
    first = ties[0][1]
    return first.retired, min(STRONGEST_FIRST.index(decision.via) for _, decision in ties), first.path


def _item(ties: list[tuple[str, Decision]]) -> str:
    decision = ties[0][1]
    files = [f"{path} ({_tie(tie)})" for path, tie in ties]
    title, standing, path = map(markdown_text, (decision.title, _standing(decision), decision.path))
    details = [decision.opening, listing(files, _FILES_SHOWN)]
    return f"- **{title}** ({standing}), {path}\n" + "".join(f"  - {markdown_text(it)}\n" for it in details if it)


FORMATS: dict[str, Callable[[Answer], str]] = {"text": as_text, "json": as_json, "markdown": as_markdown}
