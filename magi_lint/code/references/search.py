"""The mentions in every file of a project. A blob is scanned once, and git says which need no scan at all."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Literal

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import count, listing, say
from magi_lint.base.ordering import invert
from magi_lint.base.storage import cached, digest
from magi_lint.code.files import UTF_16_MARKS, is_binary, text_of, tracked_files
from magi_lint.code.references.mentions import Mention, Scan, ScanSettings, scan
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.core.rule import Waiver
from magi_lint.repository.searching import Tracked, size_on_disk

#: Why a file was not searched.
SkipReason = Literal["binary", "huge", "missing"]

#: Reading this many files takes about as long as starting `git grep`.
_FILES_WORTH_A_GREP = 100
#: Scanning this many takes about as long as starting the workers.
_FILES_WORTH_WORKERS = 1000
_BYTES_IN_A_BATCH = 16_000_000
#: The tree's cache entry is rewritten once it lacks more than a few files, and more than one in this many.
_FEW_FILES, _REWRITE_RATIO = 10, 1000
#: This many digits of a blob's id tell it from the others in one tree.
_ID_LENGTH = 14
_NEED_CONTENT = ("ref/broken-by-change", "ref/missing-record", "ref/retired-record")
_NAMES_SHOWN = 3


def _may_mention(data: bytes, settings: ScanSettings) -> bool:
    lower = data.lower()
    return data.startswith(UTF_16_MARKS) or any(needle.encode() in lower for needle in settings.needles)


def _scan_content(settings: ScanSettings, content: bytes, encoding: str) -> Scan | SkipReason | None:
    if len(content) > limits.RECORD_BYTES:
        return "huge"
    if not encoding and is_binary(content):
        return "binary"
    if not _may_mention(content, settings):
        return None
    if (text := text_of(content, encoding)) is None:
        return "binary"
    found = scan(text, settings)
    return found if found.mentions or found.waivers else None


class Search:
    """Scans files for mentions. A file's result is a `Scan` or its JSON, a `SkipReason`, or None if it has none."""

    def __init__(self, project: Project, settings: ScanSettings) -> None:
        self._project = project
        self._settings = settings
        #: Only the files that have a mention or a waiver.
        self.scans: dict[str, Scan] = {}
        self.skipped: dict[str, SkipReason] = {}

    def everywhere(self) -> None:
        """Searches the tracked files, the records, and any other file that the user named, added or is editing."""
        project, tree = self._project, self._project.tree
        if not tree.files or (tracked := project.derive(tracked_files)) is None:
            self.among(path for path in tree.files if not path.endswith("/"))
            return
        self._search_tracked(tracked)
        named = (path for path in project.named if path not in tree.folders)
        added = project.change.added if project.change else ()
        others = (*project.records, *named, *added, *getattr(tree, "unsaved", ()))
        self.among(path for path in dict.fromkeys(others) if path not in tracked.blobs)

    def among(self, paths: Iterable[str]) -> "Search":
        tree = self._project.tree
        if present := [path for path in paths if path != "." and tree.has(path)]:
            for path, content in zip(present, tree.read_all(present, limits.RECORD_BYTES), strict=True):
                self._keep(path, self._scan_cached(path, content))
        return self

    def _keep(self, path: str, result: Any) -> None:
        if isinstance(result, str):
            self.skipped[path] = result  # type: ignore[assignment]
        elif result:
            mentions, waivers = result
            restored = [waiver._replace(names=tuple(waiver.names)) for waiver in map(Waiver._make, waivers)]
            self.scans[path] = Scan(list(map(Mention._make, mentions)), restored)

    def _search_tracked(self, tracked: Tracked) -> None:
        # One entry for the whole tree, so that the cache does not grow with each commit.
        key = digest("mentions", repr(self._settings))
        empty_ids, known = json.loads(self._project.memo.get(key) or '["", {}]')
        empty = set(empty_ids.split())
        ids = {path: short for path, blob in tracked.blobs.items() if (short := blob[:_ID_LENGTH]) not in empty}
        rows = {path: known[short] for path, short in ids.items() if short in known}
        unknown = [path for path in ids if path not in rows]
        # Writing the entry anew costs more than looking a few files up by their content.
        will_store = sum(bool(ids[path]) for path in unknown) > max(_FEW_FILES, len(tracked.blobs) // _REWRITE_RATIO)
        rows.update(self._read(tracked, unknown, will_store=will_store))
        for path, row in rows.items():
            self._keep(path, row)
        # A blob that is missing now may be there next time.
        if will_store and any(ids[path] and rows[path] != "missing" for path in unknown):
            found = {ids[path]: row for path, row in rows.items() if ids[path] and row and row != "missing"}
            empties = (blob[:_ID_LENGTH] for path, blob in tracked.blobs.items() if not rows.get(path))
            self._project.memo.put(key, json.dumps([" ".join(empties), found], separators=(",", ":")))

    def _read(self, tracked: Tracked, paths: Sequence[str], *, will_store: bool) -> Iterator[tuple[str, Any]]:
        is_worth_a_grep = len(paths) > _FILES_WORTH_A_GREP
        lacking = tracked.lacking(paths, self._settings.needles, limits.RECORD_BYTES) if is_worth_a_grep else set()
        yield from ((path, None) for path in lacking)
        batch: dict[str, bytes] = {}
        size = 0
        for path, content in tracked.contents([path for path in paths if path not in lacking], limits.RECORD_BYTES):
            if not (will_store and tracked.blobs[path] and isinstance(content, bytes)):
                yield path, self._scan_cached(path, content)
                continue
            batch[path] = content
            if (size := size + len(content)) > _BYTES_IN_A_BATCH:
                yield from self._scan_batch(batch)
                batch, size = {}, 0
        yield from self._scan_batch(batch)

    def _scan_batch(self, contents: Mapping[str, bytes]) -> Iterator[tuple[str, Any]]:
        spread = self._project.parallel_map if len(contents) > _FILES_WORTH_WORKERS else map
        rows = spread(partial(_scan_content, self._settings), contents.values(), map(self._encoding, contents))
        return zip(contents, rows, strict=True)

    def _encoding(self, path: str) -> str:
        reading = self._project.readings.get(path)
        return reading.encoding if reading else ""

    def _scan_cached(self, path: str, content: bytes | Unreadable | None) -> Any:
        """Scans a file that the tree's cache entry lacks, and caches the result by the file's content."""
        if not isinstance(content, bytes):
            return "huge" if content and size_on_disk(self._project.tree, path) > limits.RECORD_BYTES else "missing"
        scan_it = partial(_scan_content, self._settings, content, self._encoding(path))
        if not _may_mention(content, self._settings):
            return scan_it()
        return cached(self._project.memo, digest("mentions", repr(self._settings), content), scan_it)


def skipped_gaps(reasons: Mapping[str, str]) -> Iterator[NotChecked]:
    """A `NotChecked` for each reason that files could not be searched."""
    found = invert({path: [reasons[path]] for path in sorted(reasons)})
    causes = {"binary": say("binary"), "huge": say("too large"), "missing": say("content missing")}
    for reason, paths in sorted(found.items()):
        message = count(
            len(paths),
            "{n} file was not searched for citations ({cause}): {names}",
            "{n} files were not searched for citations ({cause}): {names}",
            cause=causes[reason],
            names=listing(paths, _NAMES_SHOWN),
        )
        rules = _NEED_CONTENT if reason == "missing" else ()
        yield NotChecked(f"{reason}-files", len(paths), message, rules, tuple(paths), routine=reason == "binary")
