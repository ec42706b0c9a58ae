"""The metrics file's anchors follow their records."""

import json
from collections.abc import Iterator, Mapping

from magi_lint.base.paths import path_key
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.ledger import anchored_path, ledger


def anchor_fixes(project: Project, moves: Mapping[str, str]) -> Iterator[Fix]:
    """`project` is the one in which the files have moved."""
    book = project.derive(ledger)
    targets = {path_key(old): new for old, new in moves.items()}
    known = {*targets, *map(path_key, project.records)}
    for line in book.lines:
        if line.anchor and line.anchor_span and (old := anchored_path(line.anchor, project.tree, known)) in targets:
            is_unicode = project.readings[book.path].encoding.startswith("utf")
            text = json.dumps(_repointed(line.anchor, old, targets[old]), ensure_ascii=not is_unicode)
            yield Fix(book.path, line.anchor_span, text[1:-1])


def _repointed(anchor: str, old: str, new: str) -> str:
    """What stands around the path stays: a folder above the root, or a fragment."""
    before, found, after = path_key(anchor).replace("\\", "/").rpartition(old)
    return before + new + after if found else new + "".join(anchor.partition("#")[1:])
