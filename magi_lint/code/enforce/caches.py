"""The caches of the checks: each file's outcome, and where imports lead."""

import json
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple

from magi_lint.base.errors import Unreadable
from magi_lint.base.storage import Memo, digest
from magi_lint.code.enforce.imports import Import
from magi_lint.code.enforce.local_imports import LocalImports, part_named
from magi_lint.code.files import content_of, text_of
from magi_lint.repository.tree import Tree

_FILES_IN_A_CHUNK = 256
_ID_LENGTH = 16
_UNKNOWN = -1


class _Chunk(NamedTuple):
    """Consecutive files, in order of path. A commit changes few chunks, and one digest validates each of the rest."""

    first_path: str
    digest: str
    #: The number of each file's outcome.
    outcomes: "array[int]"


class OutcomeCache:
    """Each file's outcome, as JSON, by its path and content."""

    def __init__(self, memo: Memo, key: str, contents: Mapping[str, str]) -> None:
        """`contents` gives an id of each file's content."""
        self._memo, self._key = memo, key
        chunks, numbers = json.loads(memo.get(key) or '[[["", "", ""]], {}]')
        #: Most files share a few outcomes, so each is stored once, under a number.
        self._numbers: dict[str, int] = numbers
        self._new_numbers = count(max(numbers.values(), default=0) + 1)
        self._chunks: list[tuple[_Chunk, list[str]]] = []
        #: The ids of each changed chunk's files. They are entries of their own, since a run needs few of them.
        self._fresh_ids: dict[str, str] = {}
        #: Each file that has no outcome yet, with its chunk and its position there.
        self.missing: dict[str, tuple[_Chunk, int]] = {}
        paths = sorted(contents)
        ids = list(contents.values() if paths == list(contents) else map(contents.__getitem__, paths))
        bounds = [0, *(bisect_left(paths, it[0]) for it in chunks[1:]), len(paths)]
        for (first_path, checksum, outcomes), (start, end) in zip(chunks, pairwise(bounds), strict=True):
            stored = _Chunk(first_path, checksum, array("i", bytes.fromhex(outcomes)))
            self._chunks += self._updated(stored, paths[start:end], ids[start:end])
        self._is_changed = False

    def _digest(self, paths: list[str], contents: list[str]) -> str:
        return digest(self._key, "\0".join(paths), " ".join(contents))

    def _updated(self, stored: _Chunk, paths: list[str], contents: list[str]) -> Iterator[tuple[_Chunk, list[str]]]:
        """The stored chunk if its files are unchanged, else new chunks that keep the outcomes still valid."""
        if stored.digest == self._digest(paths, contents) and _UNKNOWN not in stored.outcomes:
            yield stored, paths
            return
        old_ids = self._memo.get(stored.digest) if stored.outcomes else None
        known = dict(zip(old_ids.split(), stored.outcomes, strict=True)) if old_ids else {}
        for start in range(0, len(paths), _FILES_IN_A_CHUNK):
            part, own = paths[start : start + _FILES_IN_A_CHUNK], contents[start : start + _FILES_IN_A_CHUNK]
            ids = [digest(*file)[:_ID_LENGTH] for file in zip(part, own, strict=True)]
            chunk = _Chunk(part[0], self._digest(part, own), array("i", (known.get(it, _UNKNOWN) for it in ids)))
            self._fresh_ids[chunk.digest] = " ".join(ids)
            self.missing |= {part[at]: (chunk, at) for at, it in enumerate(chunk.outcomes) if it == _UNKNOWN}
            yield chunk, part

    def put(self, path: str, outcome: str) -> None:
        if outcome not in self._numbers:
            self._numbers[outcome] = next(self._new_numbers)
        chunk, position = self.missing[path]
        chunk.outcomes[position] = self._numbers[outcome]
        self._is_changed = True

    @cached_property
    def grouped(self) -> dict[str, list[str]]:
        """Each distinct outcome, with its files."""
        groups: dict[int, list[str]] = {number: [] for number in (_UNKNOWN, *self._numbers.values())}
        for chunk, paths in self._chunks:
            for number, path in zip(chunk.outcomes, paths, strict=True):
                groups[number].append(path)
        return {outcome: groups[number] for outcome, number in self._numbers.items() if groups[number]}

    def save(self) -> None:
        if self._is_changed:
            chunks = [(it.first_path, it.digest, it.outcomes.tobytes().hex()) for it, _ in self._chunks]
            numbers = {outcome: self._numbers[outcome] for outcome in self.grouped}
            self._memo.put(self._key, json.dumps([chunks, numbers], separators=(",", ":")))
            for key, ids in self._fresh_ids.items():
                self._memo.put(key, ids)


class ImportResolution:
    """Remembers which imports lead into a forbidden part of the repository, since finding out indexes the tree.

    The answers hold until a file is added or removed, or one that was consulted, such as `go.mod`, is edited.
    """

    def __init__(self, tree: Tree, blobs: Mapping[str, str], memo: Memo, key: str) -> None:
        self._tree, self._blobs, self._memo = tree, blobs, memo
        self._key = digest("import resolution", key)
        self._listing = digest("\0".join(tree.files))
        listing, consulted, answers = json.loads(memo.get(self._key) or '["", {}, {}]')
        holds = listing == self._listing and all(self._content_id(path) == it for path, it in consulted.items())
        self._consulted: dict[str, str] = consulted if holds else {}
        self._answers: dict[str, int] = answers if holds else {}
        self._stored = len(self._answers)

    def covers(self, entry: str, path: str, found: Import) -> bool:
        # Only in Rust does the file's own name matter.
        source = path if found.language == "rust" else path.rpartition("/")[0]
        own = part_named(entry, path) if "*" in entry else None
        question = "\n".join((entry, source, repr(own), found.language, found.module, *found.names))
        if question not in self._answers:
            self._answers[question] = int(self._resolver.covers(entry, path, found))
        return bool(self._answers[question])

    @property
    def unparsed(self) -> dict[str, Unreadable]:
        """The configs that were consulted, and cannot be parsed."""
        return self._resolver.unparsed if len(self._answers) > self._stored else {}

    def save(self) -> None:
        # Answers given without a config that could not be parsed are not kept, so that each run reports it.
        if len(self._answers) > self._stored and not self.unparsed:
            self._memo.put(
                self._key, json.dumps([self._listing, self._consulted, self._answers], separators=(",", ":"))
            )

    @cached_property
    def _resolver(self) -> LocalImports:
        return LocalImports(self._tree.files, self._consult)

    def _consult(self, path: str) -> str | None:
        self._consulted[path] = self._content_id(path)
        return text_of(content_of(self._tree, path))

    def _content_id(self, path: str) -> str:
        return self._blobs.get(path) or digest(content_of(self._tree, path))
