"""The files that may name a record."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import is_markup
from magi_lint.code.search import text_of
from magi_lint.core.project import Project
from magi_lint.kinds.adr.names import stem
from magi_lint.markup.formats import open_document
from magi_lint.markup.links import Link, links
from magi_lint.repository.searching import Tracked


class Text(NamedTuple):
    path: str
    text: str
    lines: list[str]
    links: list[Link]


def is_link(project: Project, path: str) -> bool:
    return os.path.islink(os.path.join(project.tree.root, path))


def read_texts(project: Project, paths: Iterable[str], needles: Iterable[str] = ("",)) -> Iterator[Text]:
    """Those that are text, and hold one of the needles. A symbolic link is met under its target's name."""
    paths = [
        path for path in paths if project.tree.has(path) and (path in project.records or not is_link(project, path))
    ]
    needles = list(needles)
    for path, data in zip(paths, project.tree.read_all(paths, limits.RECORD_BYTES), strict=True):
        reading = project.readings.get(path)
        text = text_of(data, reading.encoding if reading else "") if isinstance(data, bytes) else None
        if text is not None and "\0" not in text and any(needle in text for needle in needles):
            yield Text(path, text, split_lines(text), _links(path, text))


def _links(path: str, text: str) -> list[Link]:
    try:
        return list(links(open_document(path, text).blocks, path)) if is_markup(path) else []
    except Unreadable:
        return []  # its paths are still found, as in any other text


def texts_naming(project: Project, records: Iterable[str]) -> Iterator[Text]:
    """With some that do not: only the part of a name that every encoding and escape leaves alone is sought."""
    needles = sorted({max(re.findall(r"[A-Za-z0-9-]*", stem(path)), key=len) for path in records})
    tree = project.tree
    paths = [path for path in dict.fromkeys((*tree.files, *project.readings)) if not path.endswith("/")]
    if tree.git:
        tracked = Tracked(tree, tree.git)
        lacking = tracked.lacking(list(tracked.blobs), needles, limits.RECORD_BYTES)
        paths = [path for path in paths if path not in lacking]
    bookkeeping = (project.config.baseline, project.config.metrics_path)
    return read_texts(project, (path for path in paths if path not in bookkeeping), needles)
