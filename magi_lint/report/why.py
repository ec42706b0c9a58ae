"""The answer of `why`, for a terminal, a program and a pull request."""

from collections.abc import Iterator, Sequence

from magi_lint.base.language import count, listing, say
from magi_lint.base.pattern import pattern
from magi_lint.decisions.ties import STRONGEST_FIRST
from magi_lint.decisions.why import Answer, Decision, DecisionChange
from magi_lint.report.decisions import heading, status_label
from magi_lint.report.safety import as_lines, inert, json_text, markdown_text
from magi_lint.report.summary import gap_lines, gaps_json

#: The decisions shown for a file, unless all are asked for.
MOST_DECISIONS = 5
_FILES_SHOWN = 5
#: Room for the lines that count what did not fit.
_CLOSING_BYTES = 200
_CODE_SPAN = pattern(r"(?<!`)(`[^`]+`)(?!`)")


def _why_it_applies(decision: Decision) -> str:
    if decision.named_as:
        return say("names {name}", name=decision.named_as)
    return {
        "enforced": say("checked by it"),
        "scope": say("in its scope"),
        "cited": say("cited by the file"),
        "named": say("named in it"),
        "written": say("written by an atom"),
        "words": say("found by its words"),
    }[decision.via]


def _effect(change: DecisionChange) -> str:
    return {
        "violates": say("Violates"),
        "deletes": say("Deletes"),
        "supersedes": say("Supersedes"),
        "deprecates": say("Deprecates"),
        "rejects": say("Rejects"),
        "accepts": say("Accepts"),
        "adds": say("Adds"),
        "edits": say("Edits"),
        "renames": say("Renames"),
    }[change.change]


def _paths_text(change: DecisionChange, mark: str = "") -> str:
    """The record and the places that the change involves, each between a pair of `mark`."""
    path = mark + change.path + mark
    if not change.others:
        return path
    others = listing((mark + other + mark for other in change.others), _FILES_SHOWN)
    if change.change == "violates":
        return say("{path}, at {places}", path=path, places=others)
    if change.change == "renames":
        return say("{path}, from {old}", path=path, old=others)
    return say("{path}, by {successors}", path=path, successors=others)


def as_text(answer: Answer, most: int | None = MOST_DECISIONS) -> str:
    lines = [say("What the change does to the decisions")] if answer.changes else []
    for change in answer.changes:
        lines += [f"  {_effect(change)}: {change.title}", f"    {_paths_text(change)}"]
    for path, decisions in answer.paths:
        lines.append(path)
        lines += [line for decision in decisions[:most] for line in _decision_lines(decision, "  ")]
        if more := len(decisions) - len(decisions[:most]):
            lines.append("  " + say("{n} more; --all shows them.", n=more))
        lines += ["  " + say("No decision bears on it.")] * (not decisions)
        if related := answer.related.get(path):
            lines.append("  " + say("Perhaps related:"))
            lines += [line for decision in related for line in _decision_lines(decision, "    ")]
    lines += [say("The change has no files.")] * (not answer.paths)
    return as_lines(*lines, *gap_lines(answer.not_checked))


def _decision_lines(decision: Decision, indent: str) -> Iterator[str]:
    yield f"{indent}{heading(decision, decision.opening)} ({status_label(decision)})"
    for line in (f"{decision.path}:{decision.line}: {_why_it_applies(decision)}", *_decision_and_checks(decision)):
        yield f"{indent}  {line}"


def _decision_and_checks(decision: Decision) -> Iterator[str]:
    if decision.opening:
        yield decision.opening
    yield from (say("Check: {words}", words=check) for check in decision.checks)


def as_json(answer: Answer) -> str:
    paths = [
        {
            "path": path,
            "decisions": [it._asdict() for it in decisions],
            "related": [it._asdict() for it in answer.related.get(path, ())],
        }
        for path, decisions in answer.paths
    ]
    changes = [change._asdict() for change in answer.changes]
    return json_text({"version": 1, "changes": changes, "paths": paths, "not_checked": gaps_json(answer.not_checked)})


def as_markdown(answer: Answer, most_bytes: int | None = None, most: int | None = MOST_DECISIONS) -> str:
    """By decision, since a pull request has many files for each. Past `most_bytes` the rest are counted."""
    changes = [
        f"- {_effect(it)}: **{_markdown(it.title)}**, {_markdown(_paths_text(it, mark='`'))}\n" for it in answer.changes
    ]
    applying = {(it.path, it.id) for _, decisions in answer.paths for it in decisions}
    shown = _by_decision([(path, it) for path, decisions in answer.paths for it in decisions[:most]])
    related = _by_decision(
        [(path, it) for path, found in answer.related.items() for it in found if (it.path, it.id) not in applying]
    )[:most]
    closing = "".join(f"\n{markdown_text(gap)}\n" for gap in gap_lines(answer.not_checked))
    room = float("inf") if most_bytes is None else most_bytes - len(closing.encode()) - _CLOSING_BYTES
    sections: list[str] = []
    for title, items, total in (
        (say("What the change does to the decisions"), changes, len(changes)),
        (say("Decisions that bear on these files"), shown, len(applying)),
        (say("Perhaps related, by their words"), related, len(related)),
    ):
        if items:
            sections.append(_section(title, items, total, room - len("".join(sections).encode())))
        elif items is shown:
            others = say("No other decision bears on them.") if changes else say("No decision bears on them.")
            sections.append(f"### {title}\n\n{others}\n")
    return "\n".join(sections) + closing


def _markdown(text: str) -> str:
    """The text escaped, except for its code spans, inside which nothing is markup."""
    parts = _CODE_SPAN.split(inert(text).strip())
    parts[::2] = [part.replace(part.strip(), markdown_text(part), 1) for part in parts[::2]]
    return "".join(parts)


def _section(title: str, items: Sequence[str], total: int, room: float) -> str:
    lines = [f"### {title}\n\n"]
    room -= len(lines[0].encode())
    for item in items:
        if (room := room - len(item.encode())) < 0:
            break
        lines.append(item)
    if left := total - len(lines) + 1:
        lines.append(f"- {count(left, '{n} more decision', '{n} more decisions')}\n")
    return "".join(lines)


def _by_decision(ties: Sequence[tuple[str, Decision]]) -> list[str]:
    """One list item for each decision, with its files."""
    groups: dict[tuple[str, str], list[tuple[str, Decision]]] = {}
    for path, decision in sorted(ties, key=lambda it: (it[1].retired, STRONGEST_FIRST.index(it[1].via))):
        groups.setdefault((decision.path, decision.id), []).append((path, decision))
    return list(map(_list_item, groups.values()))


def _list_item(ties: list[tuple[str, Decision]]) -> str:
    decision = ties[0][1]
    statements = dict.fromkeys(line for _, tie in ties for line in _decision_and_checks(tie))
    files = listing((f"`{path}` ({_why_it_applies(tie)})" for path, tie in ties), _FILES_SHOWN)
    title, status = _markdown(heading(decision, decision.opening)), _markdown(status_label(decision))
    path = _markdown(f"`{decision.path}`")
    return f"- **{title}** ({status}), {path}\n" + "".join(f"  - {_markdown(it)}\n" for it in (*statements, files))
