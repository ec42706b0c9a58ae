"""From the metrics file's bytes to its lines."""

import json
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from magi_lint.base import limits, strict_json, validation
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.memo import digest
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation.metrics import SCHEMA, Line, Run
from magi_lint.kinds.deliberation.model import Output

_MOST_FLAWS = 4
_IDENTITY_LENGTH = 12
_LARGEST_COUNT = 1e15
_SHAPES_REMEMBERED = 20_000
#: Stands for a line whose bytes are no text.
_DAMAGED = "\0"
_STRING_OF = {key: pattern(rf'(?<!\\)"{key}"\s*:\s*"((?:[^"\\]|\\.)*)"') for key in ("anchor", "resolved_action")}
_BEYOND_ASCII = pattern(r"[a-z]{0,20}[\x80-\xff][\x40-\xff]*")


class Text(NamedTuple):
    lines: list[str]
    #: Empty if no one encoding reads the whole file.
    encoding: str


def read_text(data: bytes) -> Text:
    """One damaged line, cut short within a character or appended in another encoding, spoils no other."""
    is_by_line = data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
    parts = list(_parts(data)) if is_by_line else [decode(data)[:2]]
    lines = [line for text, _ in parts for line in split_lines(text)]
    for number, line in enumerate(lines, 1):
        if line.startswith("<<<<<<< "):
            raise Unreadable(say("it has an unresolved merge conflict"), number)
    encodings = {encoding for text, encoding in parts if not text.isascii() or not encoding} or {parts[0][1]}
    return Text(lines, encodings.pop() if len(encodings) == 1 else "")


def _parts(data: bytes) -> Iterator[tuple[str, str]]:
    """The text and encoding of runs of lines. Only UTF-8 proves itself; any other reading is a guess at one line."""
    lines = data.split(b"\n")
    try:
        # Alone among a line's English keys, a Japanese file name would be taken for Windows-1252.
        sample = data if len(lines) > 1 else " ".join(_BEYOND_ASCII.findall(data.decode("latin-1"))).encode("latin-1")
        encoding = decode(sample).encoding
        text = data.decode(encoding)
    except (Unreadable, UnicodeError):
        text, encoding = _DAMAGED, ""
    if len(lines) == 1 or encoding.startswith("utf-8"):
        yield text, encoding
    else:
        for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :]):
            yield from _parts(b"\n".join(half).removesuffix(b"\r"))


def read_lines(texts: list[str], first: int) -> Iterator[Line]:
    for number, source in enumerate(texts, first):
        if text := source.strip().lstrip("\ufeff"):
            entry, flaw = parse_line(text)
            anchor, action = (form.search(source) for form in _STRING_OF.values())
            yield Line(
                number=number,
                run=_run(entry),
                anchor=_typed(entry, "anchor", str),
                date=_date(entry.get("timestamp")),
                elapsed_ms=_count(entry, "elapsed_ms"),
                flaw=flaw,
                identity=digest(text)[:_IDENTITY_LENGTH] if flaw else "",
                anchor_start=anchor.start(1) if anchor else 0,
                anchor_end=anchor.end(1) if anchor else 0,
                action_start=action.start(1) if action else 0,
            )


def parse_line(text: str) -> tuple[dict[str, Any], str]:
    """The object as far as there is one, and its flaws."""
    try:
        if _DAMAGED in text:
            raise Unreadable(say("its bytes are in another encoding than the rest of the file, or cut short"))
        limits.enforce(len(text), limits.LINE_CHARACTERS, say("characters in a line"))
        if text.startswith("{") and "}" not in text:
            raise Unreadable(say("its object is cut short, or runs over several lines"))
        entry = strict_json.loads(text)
        is_sound = isinstance(entry, dict) and _is_sound(json.dumps(_shape(entry)))
        faults = () if is_sound else validation.faults(SCHEMA, entry)
    except Unreadable as problem:
        return {}, problem.cause
    except RecursionError:
        return {}, say("it holds a number too long, or nesting too deep, to read")
    return entry if isinstance(entry, dict) else {}, "; ".join(fault.message for fault in faults[:_MOST_FLAWS])


def _shape(entry: dict[str, Any]) -> dict[str, Any]:
    """The entry with one value for all that the schema cannot tell apart, so that like lines are validated once."""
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


def _run(entry: dict[str, Any]) -> Run:
    given, output = _typed(entry, "gabriel_output", dict), None
    if given is not None:
        atoms, confidence = _typed(given, "affected_atoms", list), _typed(given, "confidence", int, float)
        output = Output(
            verdict=_typed(given, "verdict", str),
            severity=_typed(given, "severity", str),
            recommended_action=_typed(given, "recommended_action", str),
            confidence=float(confidence) if confidence is not None and 0 <= confidence <= 1 else None,
            atom_count=_count(given, "affected_atoms_count") if atoms is None else len(atoms),
        )
    return Run(
        invoked=entry.get("invoked") is True,
        gate=_typed(entry, "gate_decision", str),
        output=output,
        action=_typed(entry, "resolved_action", str),
        round=_count(entry, "retry_count"),
        backfilled=entry.get("backfilled") is True,
    )
