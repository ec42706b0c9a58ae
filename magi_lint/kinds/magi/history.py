"""What is gone: deleted logs, altered metrics lines, and the files that anchors name."""

import json
from collections import Counter
from typing import Any, NamedTuple

from magi_lint.base import limits
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import is_markdown, is_under, path_key
from magi_lint.core.project import Project, may_be_a_project
from magi_lint.kinds.deliberation.ledger import anchored_path, ledger
from magi_lint.kinds.deliberation.metrics import Line
from magi_lint.kinds.deliberation.protocol import LOG_FOLDERS
from magi_lint.kinds.deliberation.read.metrics import parse_line, text_lines
from magi_lint.kinds.magi.model import date_in_name, project_root
from magi_lint.repository.change import Change

#: A longer anchor is shortened, in messages and in the baseline.
LONGEST_ANCHOR = 200


def _were_logs(project: Project, paths: list[str]) -> list[str]:
    readings = project.read_before_change("magi", paths)
    return [path for path, reading in readings.items() if reading.record or date_in_name(path)]


def _is_in_log_folder(project: Project, path: str) -> bool:
    """Whether it lies among this project's logs, or those of a nested project that is deleted as a whole."""
    if not (is_markdown(path) and project.includes(path)):
        return False
    if any(is_under(path, folder) for folder in project.config.folders.get("magi", LOG_FOLDERS)):
        return True
    folder = project_root(path)
    return bool(folder and may_be_a_project(folder) and folder not in project.nested_roots)


def deleted_logs(project: Project) -> list[str]:
    if (change := project.change) is None:
        return []
    return _were_logs(project, change.deleted({path for path in change.paths if _is_in_log_folder(project, path)}))


def renamed_to_no_log(project: Project, change: Change) -> list[str]:
    """The new paths of logs that the change renames so that they are no longer read."""
    moved = [
        old
        for old, new in change.renamed.items()
        if new not in project.records
        and new not in project.unreadable
        and _is_in_log_folder(project, old)
        and not any(is_under(new, root) for root in project.nested_roots)
    ]
    return [change.renamed[old] for old in _were_logs(project, moved)]


class LostLines(NamedTuple):
    """Valid lines of the metrics file that a change alters or drops."""

    #: Their numbers before the change.
    numbers: list[int]
    #: The line of today's file that is nearest to the first of them.
    place: int


def lost_lines(project: Project) -> LostLines | None:
    """The earlier valid lines of the metrics file that the change alters or drops."""
    change, path = project.change, project.config.metrics_path
    if change is None or path not in change.paths or path in change.added:
        return None
    if project.derive(ledger).state == "unreadable":
        return None
    old_path = next((old for old, new in change.renamed.items() if new == path), path)
    try:
        old = change.before.read(old_path, limits.METRICS_BYTES)
        new = project.tree.read(path, limits.METRICS_BYTES) if project.tree.has(path) else b""
        if new.startswith(old) and (old.endswith(b"\n") or new[len(old) :][:1] in b"\r\n"):
            return None
        lost = _unmatched(project, text_lines(decode(old)), text_lines(decode(new)))
    except Unreadable:
        return None  # what could not be read before can only have been mended
    return LostLines(lost, min(lost[0], max(new.count(b"\n"), 1))) if lost else None


def _unmatched(project: Project, old: list[str], new: list[str]) -> list[int]:
    """The old lines with no equal among the new. A union merge may reorder lines, and a formatter respell them."""
    fresh = Counter(map(str.strip, new))
    changed = []
    for number, text in enumerate(map(str.strip, old), 1):
        fresh[text] -= 1
        if text and fresh[text] < 0:
            changed.append((number, text))
    keys = set(map(path_key, project.records))

    def comparable(entry: dict[str, Any]) -> tuple[str, str]:
        rest = json.dumps({key: value for key, value in entry.items() if key != "anchor"}, sort_keys=True)
        return rest, anchored_path(anchor, project.tree, keys) if isinstance(anchor := entry.get("anchor"), str) else ""

    anchors: dict[str, list[str]] = {}
    for rest, anchor in (comparable(parse_line(text)[0]) for text in fresh.elements() if text):
        anchors.setdefault(rest, []).append(anchor)
    lost = []
    for number, text in changed:
        entry, flaw = parse_line(text)
        if not flaw:
            rest, anchor = comparable(entry)
            candidates = anchors.get(rest, [])
            if anchor not in candidates and not (anchor and project.tree.exists(anchor)):
                # An anchor that names no file may be pointed at one that exists, as after a rename.
                anchor = next(filter(project.tree.exists, filter(None, candidates)), anchor)
            if anchor in candidates:
                candidates.remove(anchor)
            else:
                lost.append(number)
    return lost


def dangling_anchors(project: Project) -> dict[str, list[Line]]:
    """Lines whose anchor names no file, and no log that was deleted on purpose."""
    gone = project.config.deleted_logs
    return {
        path: lines
        for path, lines in project.derive(ledger).elsewhere.items()
        if not project.tree.exists(path) and not any(path == log or path.endswith("/" + log) for log in gone)
    }
