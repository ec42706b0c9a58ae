"""The pages beside the records that rules need: possible indexes, one-file logs, and the headings that links name."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial

from magi_lint.base import limits
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import is_changelog, is_foreign, is_markup
from magi_lint.base.storage import cached, digest
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.model import Adr
from magi_lint.markup.document import open_document
from magi_lint.markup.links import anchors

#: Stands for the folder of records that are named `adr-1-x.md`, which may be linked to without their folder.
_LOOSE = ""
_LOOSE_NAME = rb"\b(?i:adr)[-_]?\d[\w.-]*\.(?:mdx?|rst|adoc|html)"
#: Enough of a blob's id to tell it from the others of one tree.
_ID_LENGTH = 14


def pages_to_read(project: Project) -> list[str]:
    """Every page that may be an index or a one-file log."""
    adrs, in_folders = [it for it in project.of(Adr) if not project.is_inherited(it.path)], set(project.found["adr"])
    pages = [
        path
        for path in project.tree.files
        if (is_markup(path) or names.is_navigation(path)) and path not in project.records
    ]
    loose = {adr.folder for adr in adrs if names.has_loose_name(adr.path)}
    by_name = [
        path
        for path in pages
        if path in in_folders or names.is_log_name(path) or (posixpath.dirname(path) in loose and names.is_index(path))
    ]
    # A page that git ignores counts too, if it lies in a folder that the config names.
    by_name += (path for path in in_folders if names.is_index(path))
    return [
        path
        for path in dict.fromkeys([*by_name, *(_possible_indexes(project, adrs, pages) if adrs else ())])
        if project.includes(path)
        if path in in_folders or not (is_foreign(posixpath.dirname(path)) or is_changelog(path))
        if not (names.name_of(path) and path in in_folders)
        if not (names.is_template(path) or path in project.unreadable) and project.tree.has(path)
    ]


def _possible_indexes(project: Project, adrs: Sequence[Adr], pages: list[str]) -> list[str]:
    """The pages that name enough files of an ADR folder to be its index. Each blob is searched once."""
    sizes = Counter((adr.folder, names.has_loose_name(adr.path), names.translated_name(adr.path)[1]) for adr in adrs)
    fewest: dict[str, int] = {}
    for (folder, is_loose, _), size in sizes.items():
        for name in {posixpath.basename(folder), *[_LOOSE] * is_loose}:
            fewest[name] = min(fewest.get(name, size), max((size + 1) // 2, 2))
    key = digest("records named by pages", *sorted(fewest))
    stored: dict[str, dict[str, int]] = json.loads(project.memo.get(key) or "{}")
    blobs = {path: (project.tree.content_id(path) or "")[:_ID_LENGTH] for path in pages}
    unknown = [path for path in pages if blobs[path] not in stored]
    counts = {path: stored[blob] for path, blob in blobs.items() if blob in stored}
    for path, content in zip(unknown, project.tree.read_all(unknown, limits.RECORD_BYTES), strict=True):
        counts[path] = _count_named_files(content, fewest) if isinstance(content, bytes) else {}
    if any(blobs[path] for path in unknown):
        project.memo.put(key, json.dumps({blob: counts[path] for path, blob in blobs.items() if blob}))
    return [path for path in pages if any(count >= fewest[name] for name, count in counts[path].items())]


def _count_named_files(content: bytes, folders: Collection[str]) -> dict[str, int]:
    """By a folder's name, how many different files in it a page names, if that is more than one."""
    searches = {name: re.escape(name.encode(errors="replace")) + rb"/[^\s)\]>#\"']+" for name in folders}
    searches |= {_LOOSE: _LOOSE_NAME} if _LOOSE in folders else {}
    counts = {name: len(set(re.findall(search, content))) for name, search in searches.items()}
    return {name: count for name, count in counts.items() if count > 1}


def anchors_of(project: Project, paths: Sequence[str]) -> dict[str, Collection[str]]:
    """The anchors of each of these Markdown files, for those where they can be known."""
    keys = {path: digest("anchors", blob) for path in paths if (blob := project.tree.content_id(path))}
    found = {path: json.loads(text) for path, key in keys.items() if (text := project.memo.get(key))}
    unknown = [path for path in paths if path not in found]
    for path, content in zip(unknown, project.tree.read_all(unknown, limits.RECORD_BYTES), strict=True):
        if isinstance(content, bytes):
            key = keys.get(path) or digest("anchors", content)
            found[path] = cached(project.memo, key, partial(_read_anchors, path, content))
    return {path: set(known) for path, known in found.items() if known is not None}


def _read_anchors(path: str, content: bytes) -> list[str] | None:
    try:
        found = anchors(open_document(path, decode(content).text))
    except Unreadable:
        return None
    return None if found is None else sorted(found)
