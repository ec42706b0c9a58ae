"""The metrics file: one JSON object a line."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from magi_lint.base import limits, storage, strict_json, validation
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import current, say
from magi_lint.base.memo import Memo, digest
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.verdicts import BY_ACTION, FORMAT_ERROR, TIMEOUT, Situation, branch_for

SCHEMA = "metrics-line.schema.json"
#: The file only grows, so all but its last stretch of lines comes from the cache.
_LINES_IN_A_STRETCH = 500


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
    #: A digest of its text, if it is invalid.
    identity: str


@storage.storable
class _Stretch(NamedTuple):
    """Lines as columns, which load several times faster than one object each."""

    runs: tuple[Run, ...]
    numbers: tuple[int, ...]
    run_places: tuple[int, ...]
    anchors: tuple[str | None, ...]
    dates: tuple[str | None, ...]
    elapsed: tuple[int | None, ...]
    flaws: tuple[str, ...]
    identities: tuple[str, ...]


def text_lines(data: bytes) -> list[str]:
    """One damaged line, cut short within a character or appended in another encoding, spoils no other."""
    try:
        text = decode(data).text
    except Unreadable:
        if not data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b'{"'):
            raise
        text = "\n".join(map(_decode_line, data.split(b"\n")))
    lines = split_lines(text)
    if "<<<<<<< " in text:
        for number, line in enumerate(lines, 1):
            if line.startswith("<<<<<<< "):
                raise Unreadable(say("it has an unresolved merge conflict"), number)
    return lines


def _decode_line(data: bytes) -> str:
    try:
        return decode(data).text
    except Unreadable:
        return "\0" if data.strip(b"\0\r") else ""


def read_metrics(data: bytes, memo: Memo) -> list[Line]:
    texts = text_lines(data)
    lines: list[Line] = []
    for start in range(0, len(texts), _LINES_IN_A_STRETCH):
        part = texts[start : start + _LINES_IN_A_STRETCH]
        if (stored := memo.get(key := digest("metrics", current(), str(start), "\n".join(part)))) is None:
            memo.put(key, storage.dumps(stretch := _read_stretch(part, start + 1)))
        else:
            stretch = storage.loads(stored)
        lines += map(Line, stretch.numbers, map(stretch.runs.__getitem__, stretch.run_places), *stretch[3:])
    return lines


def _read_stretch(texts: list[str], first: int) -> _Stretch:
    lines = list(_read_lines(texts, first))
    places = {run: place for place, run in enumerate(dict.fromkeys(line.run for line in lines))}
    numbers, runs, *rest = zip(*lines, strict=True) if lines else [()] * len(Line._fields)
    return _Stretch(tuple(places), numbers, tuple(map(places.__getitem__, runs)), *rest)


def _read_lines(texts: list[str], first: int) -> Iterator[Line]:
    for number, text in enumerate(texts, first):
        if text := text.strip().lstrip("\ufeff"):
            entry, flaw = parse_line(text)
            yield Line(
                number,
                _run(entry),
                _typed(entry, "anchor", str),
                _date(entry.get("timestamp")),
                _count(entry, "elapsed_ms"),
                flaw,
                digest(text)[:12] if flaw else "",
            )


def parse_line(text: str) -> tuple[dict[str, Any], str]:
    """The object as far as there is one, and its flaws."""
    try:
        if "\0" in text:
            raise Unreadable(say("its bytes are in another encoding than the rest of the file, or cut short"))
        limits.enforce(len(text), limits.LINE_CHARACTERS, say("characters in a line"))
        entry = strict_json.loads(text)
        flaw = "; ".join(fault.message for fault in validation.faults(SCHEMA, entry)[:4])
    except Unreadable as problem:
        return {}, problem.cause
    except RecursionError:
        return {}, say("it holds a number too long, or nesting too deep, to read")
    return entry if isinstance(entry, dict) else {}, flaw


def _typed(entry: dict[str, Any], key: str, *types: type) -> Any:
    value = entry.get(key)
    return value if type(value) in types else None


def _count(entry: dict[str, Any], key: str) -> int | None:
    value = _typed(entry, key, int, float)
    return int(value) if value is not None and 0 <= value < 1e15 else None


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
            _typed(given, "verdict", str),
            _typed(given, "severity", str),
            _typed(given, "recommended_action", str),
            float(confidence) if confidence is not None and 0 <= confidence <= 1 else None,
            atom_count=_count(given, "affected_atoms_count") if atoms is None else len(atoms),
        )
    return Run(
        entry.get("invoked") is True,
        _typed(entry, "gate_decision", str),
        output,
        _typed(entry, "resolved_action", str),
        _count(entry, "retry_count"),
        entry.get("backfilled") is True,
    )
