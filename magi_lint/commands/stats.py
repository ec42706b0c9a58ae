"""The probe figures of a period."""

from datetime import date

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.commands.projects import require_records
from magi_lint.core.project import Project
from magi_lint.kinds.across.statistics import Statistics, statistics


def stats(project: Project, since: date | None, until: date | None) -> Statistics:
    if since and until and since > until:
        raise UsageError(say("--since is after --until."))
    found = statistics(project, *(day.isoformat() if day else None for day in (since, until)))
    if found.metrics_state == "absent":
        require_records(project)
    return found
