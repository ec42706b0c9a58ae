"""What was read from each record."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from magi_lint.base.language import say
from magi_lint.catalogue import CATALOGUE
from magi_lint.core.finding import NotChecked
from magi_lint.core.kind import NOT_A_RECORD
from magi_lint.core.project import Project
from magi_lint.core.reading import Reading, Record
from magi_lint.report.safety import as_lines, json_text


class Inspected(NamedTuple):
    kind: str
    path: str
    facts: Mapping[str, Any]
    outline: Sequence[tuple[int, str]]


class Inspection(NamedTuple):
    records: Sequence[Inspected]
    unreadable: Mapping[str, Reading]
    #: Files in a kind's own folders that were not taken for records.
    not_records: Sequence[str]


def inspect(project: Project) -> Inspection:
    gaps = (gap for kind in CATALOGUE.kinds for gap in kind.summarise(project) if isinstance(gap, NotChecked))
    return Inspection(
        records=[_inspected(project, record) for record in project.records_in_scope()],
        unreadable=project.unread_in_scope(),
        not_records=[path for gap in gaps if gap.reason == NOT_A_RECORD for path in gap.paths],
    )


def _inspected(project: Project, record: Record) -> Inspected:
    kind = CATALOGUE.kind_of(record)
    outline = sorted(kind.outline(project, record), key=lambda item: item[0])
    return Inspected(kind.name, record.path, kind.describe(project, record), outline)


def as_json(inspection: Inspection) -> str:
    records = [{"kind": record.kind, "path": record.path, **record.facts} for record in inspection.records]
    unread = [{"path": path, "line": read.line, "cause": read.cause} for path, read in inspection.unreadable.items()]
    return json_text({"version": 1, "records": records, "unreadable": unread, "not_records": inspection.not_records})


def as_text(inspection: Inspection) -> str:
    lines = []
    for record in inspection.records:
        lines += [f"{record.path} ({record.kind})", *(f"{line:>6}  {text}" for line, text in record.outline)]
    for path, reading in inspection.unreadable.items():
        lines.append(say("{path}:{line}: cannot be read: {cause}", path=path, line=reading.line, cause=reading.cause))
    lines += [say("{path}: not taken for a record", path=path) for path in inspection.not_records]
    return as_lines(*lines)
