"""How long each proposal has waited, counted to the newest commit and not to today."""

from datetime import date

from magi_lint.core.project import Project
from magi_lint.kinds.adr.model import Adr
from magi_lint.repository.commit_dates import days_added, newest_commit_day


def proposal_ages(project: Project) -> dict[str, int | None]:
    """In days, by path; None without git's history. A record with no date counts from the commit that added it."""
    waiting = [adr for adr in project.of(Adr) if adr.status and adr.status.standing == "proposed"]
    git = project.tree.git
    newest = newest_commit_day(git) if git and waiting else None
    if git is None or newest is None:
        return dict.fromkeys(adr.path for adr in waiting)
    added = days_added(git, [adr.path for adr in waiting if not adr.date])
    return {
        adr.path: (newest - (date.fromisoformat(adr.date) if adr.date else added.get(adr.path, newest))).days
        for adr in waiting
    }
