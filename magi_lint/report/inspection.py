"""What was read from each record."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from magi_lint.base.language import say
from magi_lint.core.reading import Reading
from magi_lint.report.safety import inert, json_text


class Inspected(NamedTuple):
    kind: str
    path: str
    facts: Mapping[str, Any]
    outline: Sequence[tuple[int, str]]


class Inspection(NamedTuple):
    records: Sequence[Inspected]
    unreadable: Mapping[str, Reading]
    #: Files in a kind's own folders that were not taken for records.
    passed_over: Sequence[str]


def as_json(inspection: Inspection) -> str:
    records = [{"kind": record.kind, "path": record.path, **record.facts} for record in inspection.records]
    unread = [{"path": path, "line": read.line, "cause": read.cause} for path, read in inspection.unreadable.items()]
    return json_text({"version": 1, "records": records, "unreadable": unread, "not_records": inspection.passed_over})


def as_text(inspection: Inspection) -> str:
    lines = []
    for record in inspection.records:
        lines += [f"{record.path} ({record.kind})", *(f"{line:>6}  {text}" for line, text in record.outline)]
    for path, reading in inspection.unreadable.items():
        lines.append(say("{path}:{line}: cannot be read: {cause}", path=path, line=reading.line, cause=reading.cause))
    lines += [say("{path}: not taken for a record", path=path) for path in inspection.passed_over]
    return "".join(inert(line) + "\n" for line in lines)
