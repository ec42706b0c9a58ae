"""From the metrics file's bytes to its lines: what each says, and what is wrong with it."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any

from magi_lint.base import limits, storage, strict_json, validation
from magi_lint.base.decoding import Decoded, decode, split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import current, say
from magi_lint.base.pattern import pattern
from magi_lint.base.storage import Memo, digest
from magi_lint.kinds.deliberation.metrics import SCHEMA, Line, MetricsFile, Run
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.verdicts import BY_ACTION, FORMAT_ERROR, TIMEOUT
from magi_lint.repository.tree import Version

_LINES_IN_A_CHUNK = 500
_MOST_FLAWS = 20
_LARGEST_COUNT = 1e15
_SHAPES_REMEMBERED = 20_000
_STRING_VALUE = r'\s*:\s*"((?:[^"\\]|\\.)*)"'
_ANCHOR = pattern(rf'(?<!\\)"anchor"{_STRING_VALUE}')
_ACTION = pattern(rf'(?<!\\)"resolved_action"{_STRING_VALUE}')

_GATE_RUNS = {"run": True, "reject_opt_out": True, "skip_lightweight": False, "skip_opt_out": False}


def read_metrics(file: Version, memo: Memo) -> MetricsFile:
    """Read the file through the cache, in chunks of lines. It only grows, so all but its last chunk was read before."""
    file_key = digest("metrics chunks", current(), file.id)
    if known := memo.get(file_key):
        encoding, is_guess, keys = json.loads(known)
        if len(stored := list(filter(None, map(memo.get, keys)))) == len(keys):
            return MetricsFile(_unpacked(stored), encoding, is_guess)
    decoded, chunks = decode(file.read()), {}
    texts = text_lines(decoded)
    for start in range(0, len(texts), _LINES_IN_A_CHUNK):
        part = texts[start : start + _LINES_IN_A_CHUNK]
        if (chunk := memo.get(key := digest("metrics chunk", current(), str(start), "\n".join(part)))) is None:
            memo.put(key, chunk := _packed(list(_read_lines(part, start + 1))))
        chunks[key] = chunk
    memo.put(file_key, json.dumps([decoded.encoding, decoded.is_guess, list(chunks)]))
    return MetricsFile(_unpacked(chunks.values()), decoded.encoding, decoded.is_guess)


def _packed(lines: list[Line]) -> str:
    """Lines as columns, with each distinct Run stored once. That loads several times faster than one object each."""
    indexes = {run: index for index, run in enumerate(dict.fromkeys(line.run for line in lines))}
    numbers, runs, *rest = zip(*lines, strict=True) if lines else [()] * len(Line._fields)
    return storage.dumps((tuple(indexes), numbers, tuple(map(indexes.__getitem__, runs)), *rest))


def _unpacked(chunks: Iterable[str]) -> list[Line]:
    lines: list[Line] = []
    for runs, numbers, indexes, *rest in map(storage.loads, chunks):
        lines += map(Line, numbers, map(runs.__getitem__, indexes), *rest)
    return lines


def text_lines(decoded: Decoded) -> list[str]:
    """The file's lines. Raises Unreadable for a merge conflict."""
    lines = split_lines(decoded.text)
    for number, line in enumerate(lines, 1):
        if line.startswith("<<<<<<< "):
            raise Unreadable(say("it has an unresolved merge conflict"), number)
    return lines


def _read_lines(texts: list[str], first: int) -> Iterator[Line]:
    for number, source in enumerate(texts, first):
        if text := source.strip().lstrip("\ufeff"):
            entry, flaw = parse_line(text)
            entry = normalised_entry(entry or _lenient_object(text)) if flaw else entry
            anchor, action = _ANCHOR.search(source), _ACTION.search(source)
            yield Line(
                number=number,
                run=run_of(entry),
                anchor=_typed(entry, "anchor", str),
                date=_date(entry.get("timestamp")),
                elapsed_ms=_count(entry, "elapsed_ms"),
                flaw=flaw,
                source=text if flaw else "",
                anchor_start=anchor.start(1) if anchor else 0,
                anchor_end=anchor.end(1) if anchor else 0,
                action_start=action.start(1) if action else 0,
            )


def parse_line(text: str) -> tuple[dict[str, Any], str]:
    """The line's object, empty if it holds none, and its flaws as one text."""
    try:
        limits.enforce(len(text), limits.LINE_CHARACTERS, say("characters in a line"))
        if text.startswith("{") and "}" not in text:
            raise Unreadable(say("its object is cut short, or runs over several lines"))
        entry = strict_json.loads(text)
        is_valid = isinstance(entry, dict) and _is_sound(json.dumps(_shape(entry)))
        flaws = [] if is_valid else flaws_of(entry)
    except Unreadable as problem:
        return {}, problem.cause
    except RecursionError:
        return {}, say("it holds a number too long, or nesting too deep, to read")
    return entry if isinstance(entry, dict) else {}, "; ".join(flaws[:_MOST_FLAWS])


def _lenient_object(text: str) -> dict[str, Any]:
    """The object of a line that is refused for a repeated key or a NaN. Such a line still covers its probe."""
    try:
        entry = json.loads(text) if len(text) <= limits.LINE_CHARACTERS else None
    except (ValueError, RecursionError):
        return {}
    return entry if isinstance(entry, dict) else {}


def flaws_of(entry: object) -> list[str]:
    """All that is wrong with a line. A missing key comes with its allowed values."""
    faults = validation.faults(SCHEMA, entry)
    if isinstance(entry, dict) and "invoked" not in entry and implied_invoked(entry):
        faults += validation.faults(SCHEMA, entry | {"invoked": True})  # the keys that a run needs besides
    return list(dict.fromkeys(fault.message + _allowed_values(fault) for fault in faults))


def _allowed_values(fault: validation.SchemaFault) -> str:
    if fault.code != "required":
        return ""
    line = validation.schema(SCHEMA)["properties"]
    keys = line | line["opt_out"]["properties"] | line["gabriel_output"]["else"]["properties"]
    described = {
        "timestamp": say("an ISO 8601 time"),
        "session_id": say("text"),
        "reason": say("text"),
        "invoked": say("true or false"),
        "affected_atoms_count": say("a whole number"),
        "confidence": say("a number from 0 to 1"),
        "gabriel_output": ", ".join(line["gabriel_output"]["else"]["required"]),
    }
    key = fault.path[-1]
    words = described.get(key) or ", ".join(filter(None, keys.get(key, {}).get("enum", ())))
    return f" ({words})" if words else ""


def _shape(entry: dict[str, Any]) -> dict[str, Any]:
    """The entry without the differences that the schema ignores, so that similar lines are validated once."""
    known = validation.schema(SCHEMA)["properties"]
    shape = {
        key: "" if isinstance(value, str) and known[key].keys() == {"type"} else value
        for key, value in entry.items()
        if key in known
    }
    if _date(shape.get("timestamp")):
        shape["timestamp"] = "2000-01-01"
    if type(shape.get("elapsed_ms")) is int:
        shape["elapsed_ms"] = min(shape["elapsed_ms"], 0)
    return shape


@lru_cache(_SHAPES_REMEMBERED)
def _is_sound(shape: str) -> bool:
    return not validation.faults(SCHEMA, json.loads(shape))


def _typed(entry: dict[str, Any], key: str, *types: type) -> Any:
    value = entry.get(key)
    return value if type(value) in types else None


def _count(entry: dict[str, Any], key: str) -> int | None:
    value = _typed(entry, key, int, float)
    return int(value) if value is not None and 0 <= value < _LARGEST_COUNT else None


def _date(timestamp: object) -> str | None:
    try:
        return datetime.fromisoformat(timestamp).date().isoformat() if isinstance(timestamp, str) else None
    except ValueError:
        return None


def run_of(entry: dict[str, Any]) -> Run:
    """What an entry says of gabriel's run. A value of the wrong type counts as absent."""
    given, output = _typed(entry, "gabriel_output", dict), None
    if given is not None:
        atoms, confidence = _typed(given, "affected_atoms", list), _typed(given, "confidence", int, float)
        output = Output(
            verdict=_typed(given, "verdict", str),
            severity=_typed(given, "severity", str),
            recommended_action=_typed(given, "recommended_action", str),
            confidence=float(confidence) if confidence is not None and 0 <= confidence <= 1 else None,
            affected_atoms=None if atoms is None else tuple(map(str, atoms)),
            atom_count=_count(given, "affected_atoms_count") if atoms is None else len(atoms),
        )
    return Run(
        invoked=bool(implied_invoked(entry)),
        gate=_typed(entry, "gate_decision", str),
        output=output,
        action=_typed(entry, "resolved_action", str),
        round=_count(entry, "retry_count"),
        backfilled=entry.get("backfilled") is True,
    )


def normalised_entry(entry: dict[str, Any]) -> dict[str, Any]:
    """A copy with letter case corrected, and gabriel's fields under `gabriel_output` if they stand at the top."""
    entry = _with_right_case(entry, keys := validation.schema(SCHEMA)["properties"])
    if isinstance(entry.get("opt_out"), dict):
        entry["opt_out"] = _with_right_case(entry["opt_out"], keys["opt_out"]["properties"])
    fields = validation.schema("gabriel-output.schema.json")["properties"]
    if "verdict" in entry and "gabriel_output" not in entry:
        entry["gabriel_output"] = {key: entry[key] for key in entry if key in (*fields, "affected_atoms_count")}
    if isinstance(entry.get("gabriel_output"), dict):
        entry["gabriel_output"] = output = _with_right_case(entry["gabriel_output"], fields)
        # With no reasoning it is the summary, which needs the count. With one, it is held to gabriel's contract.
        if isinstance(output.get("affected_atoms"), list) and "reasoning" not in output:
            output.setdefault("affected_atoms_count", len(output["affected_atoms"]))
    return entry


def implied_invoked(entry: dict[str, Any]) -> bool | None:
    """Whether gabriel ran, by `invoked` or else by the other keys; None if nothing tells."""
    invoked, gate, action = map(entry.get, ("invoked", "gate_decision", "resolved_action"))
    if isinstance(invoked, bool):
        return invoked
    if entry.get("gabriel_output") or str(action) in BY_ACTION:
        return True
    # A probe that failed has no output. The line tells of it in some key or value.
    texts = (key if value is True else str(value) for key, value in entry.items() if key != "subject")
    return _GATE_RUNS.get(str(gate), any(text.endswith((TIMEOUT, FORMAT_ERROR)) for text in texts) or None)


def _with_right_case(values: dict[str, Any], schemas: dict[str, Any]) -> dict[str, Any]:
    def with_right_case(key: str, value: Any) -> Any:
        words = filter(None, schemas.get(key, {}).get("enum", ())) if isinstance(value, str) else ()
        return next((word for word in words if word.lower() == value.lower()), value)

    return {key: with_right_case(key, value) for key, value in values.items()}
