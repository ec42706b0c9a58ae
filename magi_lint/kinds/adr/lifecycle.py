"""What git shows of ADRs: how long proposals have waited, and what the change does to accepted records."""

import json
from collections.abc import Sequence
from datetime import date
from itertools import accumulate

from magi_lint.base.storage import digest
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import Adr
from magi_lint.repository.commits import days_added, newest_commit_day


def proposal_ages(project: Project) -> dict[str, int | None]:
    """How many days each proposal has waited by the newest commit; None without git's history.

    A record with no date counts from the commit that added it.
    """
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


def in_order_of_adding(project: Project, adrs: Sequence[Adr]) -> list[Adr]:
    """The oldest first. What the change adds is the newest; where git cannot tell, the records' own dates decide."""
    committed = [adr.path for adr in adrs if not project.adds(adr.path)]
    ages = _ages(project, committed) if len(committed) > 1 else {}
    return sorted(adrs, key=lambda adr: (adr.path not in committed, -ages.get(adr.path, 0), adr.date or "", adr.path))


def _ages(project: Project, paths: list[str]) -> dict[str, int]:
    """A rank for the commit that added each file: the higher, the older."""
    git = project.tree.git
    if git is None or (head := project.change.start if project.change else git.commit("HEAD")) is None:
        return {}
    key = digest("order of adding", head, *paths)
    if (stored := project.memo.get(key)) is None:
        # Along the first parent, a record that came with a merge is the later one, whenever it was written.
        asked = ("-z", "--name-only", "--no-renames", "--diff-filter=A", "--first-parent", "-m", "--format=/%h", head)
        fields = git.offline.fields("log", "--no-show-signature", *asked, paths=paths)
        ranked = zip(
            git.local(it.lstrip("\n") for it in fields), accumulate(it[0] == "/" for it in fields), strict=True
        )
        project.memo.put(key, stored := json.dumps(dict(reversed(list(ranked)))))
    ages: dict[str, int] = json.loads(stored)
    return ages


def rewritten_decisions(project: Project) -> list[Adr]:
    """The records that were accepted before the change, and whose decision it rewrites. Adding to one is allowed."""
    adrs, differences = project.derive(AdrCollection).adrs, project.change.differences if project.change else ()
    edited = {found.old_path: adrs[found.path] for found in differences if found.status in "MR" and found.path in adrs}
    before = ((reading.record, edited[path]) for path, reading in project.earlier("adr", list(edited)).items())
    return [
        new
        for old, new in before
        if old and old.standing == "accepted" and not set(old.decision_checksums) <= set(new.decision_checksums)
    ]


def deleted_records(project: Project) -> list[Adr]:
    """The records that the change deletes, or moves to where none is looked for, each as it was before."""
    if (change := project.change) is None:
        return []
    collection = project.derive(AdrCollection)
    gone = [it.old_path for it in change.differences if it.status in "DR" and it.path not in collection.named]
    gone = [
        path for path in gone if names.may_be_record(path) and project.includes(path) and not project.tree.has(path)
    ]
    placed = set(names.files(change.before, project.config)) if gone else set()
    readings = project.earlier("adr", [path for path in gone if path in placed])
    added = [collection.adrs[path] for path in change.added if path in collection.adrs]
    originals = {names.translated_name(path)[0] for path in collection.adrs}
    return [
        old
        for old in (reading.record for reading in readings.values())
        if old and names.translated_name(old.path)[0] not in originals and not any(_is_moved(old, it) for it in added)
    ]


def _is_moved(old: Adr, new: Adr) -> bool:
    """Git sees no rename while the new file is untracked, or when much of it has changed."""
    slug = names.record_name(old.path).slug
    has_same_title = old.title is not None and new.title is not None and old.title.text == new.title.text
    return has_same_title or (slug != "" and slug == names.record_name(new.path).slug)
