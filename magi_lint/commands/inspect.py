"""Showing what was read."""

from magi_lint.catalogue import CATALOGUE
from magi_lint.core.finding import NotChecked
from magi_lint.core.kind import NOT_A_RECORD
from magi_lint.core.project import Project
from magi_lint.core.reading import Record
from magi_lint.report.inspection import Inspected, Inspection


def inspect(project: Project) -> Inspection:
    gaps = (gap for kind in CATALOGUE.kinds for gap in kind.survey(project) if isinstance(gap, NotChecked))
    return Inspection(
        records=[_inspected(project, record) for record in project.records_in_scope()],
        unreadable=project.unread_in_scope(),
        passed_over=[path for gap in gaps if gap.reason == NOT_A_RECORD for path in gap.paths],
    )


def _inspected(project: Project, record: Record) -> Inspected:
    kind = CATALOGUE.kind_of(record)
    outline = sorted(kind.outline(project, record), key=lambda item: item[0])
    return Inspected(kind.name, record.path, kind.describe(project, record), outline)
