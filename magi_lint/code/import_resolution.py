"""Remembers which imports lead into a forbidden part of the repository, since finding that out indexes the tree."""

import json
from collections.abc import Mapping
from functools import cached_property

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.memo import Memo, digest
from magi_lint.code.imports import Import
from magi_lint.code.imports_local import LocalImports
from magi_lint.code.search import text_of
from magi_lint.repository.tree import Tree


class ImportResolution:
    """The answers hold until a file is added or removed, or one that was consulted, such as `go.mod`, is edited."""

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
        question = "\n".join((entry, source, found.language, found.module, *found.names))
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
        return text_of(self._content(path))

    def _content_id(self, path: str) -> str:
        return self._blobs.get(path) or digest(self._content(path))

    def _content(self, path: str) -> bytes:
        (content,) = self._tree.read_all([path], limits.RECORD_BYTES)
        return content if isinstance(content, bytes) else b""
