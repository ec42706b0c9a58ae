"""Which earlier lines of the metrics file the change under check alters or drops."""

import json
from collections import Counter
from typing import Any, NamedTuple

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import path_key
from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import anchored_path, ledger, metrics_content
from magi_lint.kinds.deliberation.read.metrics import parse_line, read_text


class Loss(NamedTuple):
    #: As they were numbered before the change.
    lines: list[int]
    #: The line of today's file that is nearest to the first of them.
    place: int


def loss(project: Project) -> Loss | None:
    change, path = project.change, project.config.metrics_path
    if change is None or path not in change.paths or path in change.added:
        return None
    if project.derive(ledger).state == "unreadable":
        return None
    old_path = next((old for old, new in change.renamed.items() if new == path), path)
    try:
        old = change.before.read(old_path, limits.METRICS_BYTES)
        new = (metrics_content(project)[0] if project.tree.has(path) else None) or b""
        if new.startswith(old) and (old.endswith(b"\n") or new[len(old) :][:1] in b"\r\n"):
            return None
        lost = _lost_lines(project, read_text(old).lines, read_text(new).lines)
    except Unreadable:
        return None  # what could not be read before can only have been mended
    return Loss(lost, min(lost[0], max(new.count(b"\n"), 1))) if lost else None


def _lost_lines(project: Project, old: list[str], new: list[str]) -> list[int]:
    """Order and spelling are free: a union merge changes the one, and a formatter the other."""
    fresh = Counter(map(str.strip, new))
    changed = []
    for number, text in enumerate(map(str.strip, old), 1):
        fresh[text] -= 1
        if text and fresh[text] < 0:
            changed.append((number, text))
    keys = set(map(path_key, project.records))

    def meaning(entry: dict[str, Any]) -> tuple[str, str]:
        rest = json.dumps({key: value for key, value in entry.items() if key != "anchor"}, sort_keys=True)
        return rest, anchored_path(anchor, project.tree, keys) if isinstance(anchor := entry.get("anchor"), str) else ""

    anchors: dict[str, list[str]] = {}
    for rest, anchor in (meaning(parse_line(text)[0]) for text in fresh.elements() if text):
        anchors.setdefault(rest, []).append(anchor)
    lost = []
    for number, text in changed:
        entry, flaw = parse_line(text)
        if not flaw:
            rest, anchor = meaning(entry)
            offers = anchors.get(rest, [])
            dangling = not anchor or not project.tree.exists(anchor)
            heir = (
                anchor
                if anchor in offers
                else next((offer for offer in offers if dangling and offer and project.tree.exists(offer)), None)
            )
            if heir is None:
                lost.append(number)
            else:
                offers.remove(heir)
    return lost
