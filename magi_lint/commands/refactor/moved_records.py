"""A set of moved records, and the files that may refer to them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from magi_lint.base.language import count, listing
from magi_lint.base.paths import is_foreign, path_key
from magi_lint.base.span import Span
from magi_lint.code.living import LivingFiles
from magi_lint.code.references.citations import Citation, Citations, citations_in
from magi_lint.commands.refactor.numbering import NumberSearch
from magi_lint.commands.refactor.revision import Revision
from magi_lint.commands.refactor.text_files import TextFile, read_texts, search
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.names import stem


@dataclass(frozen=True, eq=False)
class MovedRecords:
    """Records that were or are being moved. Its methods take the paths from before the move."""

    #: The planned change, in which the files have their new names.
    revision: Revision
    #: The same contents under the old names.
    before: Project
    #: Old path to new path.
    names: Mapping[str, str]
    #: `now` for a move by this command, else how far a plain `git mv` has got. Some references may then be updated.
    state: Literal["now", "staged", "committed"] = "now"
    _others: dict[str, TextFile] = field(default_factory=dict, init=False)
    _citations: dict[str, list[Citation]] = field(default_factory=dict, init=False)

    def new_path(self, path: str) -> str:
        return self.names.get(path, path)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {path_key(old): old for old in self.names}

    def old_path(self, path: str | None) -> str | None:
        """If `path` is a file that moved, its path as the tree spells it, whatever the Unicode form; else None."""
        return self._by_key.get(path_key(path or ""))

    @cached_property
    def renumbered(self) -> dict[str, NumberSearch]:
        """The ADRs that get another number, without their translations and companions."""
        adrs = self.before.derive(AdrCollection)
        records = (
            old for old in self.names if old in adrs.named and adrs.original(old) not in self.names.keys() - {old}
        )
        return {old: search for old in records if (search := NumberSearch.of_move(old, self.names[old]))}

    @cached_property
    def _needles(self) -> set[str]:
        """The longest part of each file's name that every encoding and escape leaves alone."""
        return {max(re.findall(r"[A-Za-z0-9-]*", stem(old)), key=len) for old in self.names}

    def _mentions_a_name(self, text: str) -> bool:
        return any(needle in text for needle in self._needles)

    @cached_property
    def mentioning_files(self) -> list[TextFile]:
        """The moved files, and every file that may name one."""
        return [text for text in self.texts.values() if text.path in self.names or self._mentions_a_name(text.text)]

    @cached_property
    def texts(self) -> dict[str, TextFile]:
        """The moved files, and every file that may hold an old name or number."""
        numbers = self.renumbered.values()
        texts, unread = search(
            self.before, lambda text: self._mentions_a_name(text) or any(it.is_in(text) for it in numbers)
        )
        citing = (it.path for old in self.renumbered for it in self.before.derive(Citations).of_record(old))
        texts.update((text.path, text) for text in read_texts(self.before, sorted({*self.names, *citing} - set(texts))))
        if unread:
            self.revision.notices.append(
                count(
                    len(unread),
                    "{n} file is too large or cannot be read, and was not searched: {paths}",
                    "{n} files are too large or cannot be read, and were not searched: {paths}",
                    paths=listing(unread),
                )
            )
        return texts

    def text(self, path: str) -> TextFile:
        """Any file's text; an empty one if it cannot be read."""
        if path not in self.texts and path not in self._others:
            self._others[path] = next(read_texts(self.before, [path]), TextFile(path, "", is_editable=False))
        return self.texts.get(path) or self._others[path]

    def citations(self, text: TextFile) -> list[Citation]:
        if text.path not in self._citations:
            self._citations[text.path] = citations_in(self.before, text.path, text.text) if text.is_editable else []
        return self._citations[text.path]

    def is_living(self, path: str) -> bool:
        """Whether the file is kept current, and is no history. After a plain `git mv`, its new place decides."""
        project = self.before if self.state == "now" else self.revision.original
        present = path if self.state == "now" or path in self.revision.moves else self.new_path(path)
        return present in project.derive(LivingFiles) or path == project.config.source

    def is_own(self, path: str) -> bool:
        """Whether the file is the project's own, current or historical, and not vendored or excluded."""
        is_included = self.before.includes(path) and not is_foreign(path.rpartition("/")[0])
        return is_included or path in self.names or self.is_living(path)

    def fix(self, path: str, span: Span, text: str) -> Fix:
        return Fix(self.new_path(path), span, text)

    def leave(self, path: str, line: int, reason: str) -> None:
        self.revision.leave(self.new_path(path), line, reason)
