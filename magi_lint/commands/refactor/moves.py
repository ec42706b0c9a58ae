"""A set of moved records, and the files that may refer to them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from magi_lint.base.language import count, listing
from magi_lint.base.paths import is_foreign, path_key
from magi_lint.base.span import Span
from magi_lint.code.citations import Citation, Citations, citations_in
from magi_lint.code.living import LivingFiles
from magi_lint.commands.refactor.occurrences import Text, name_needle, number_needle, read_texts, search
from magi_lint.commands.refactor.revision import Revision
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.names import name_of


@dataclass(frozen=True, eq=False)
class Moves:
    """Methods take paths as they were before the moves."""

    #: In it, the files have their new names.
    revision: Revision
    #: The same contents under the old names.
    before: Project
    #: Old path to new path.
    names: Mapping[str, str]
    #: `now` for a move by this command. After a plain `git mv`, a person may have updated some references already.
    made: Literal["now", "staged", "committed"] = "now"
    _citations: dict[str, list[Citation]] = field(default_factory=dict, init=False)

    def new_path(self, path: str) -> str:
        return self.names.get(path, path)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {path_key(old): old for old in self.names}

    def moved(self, path: str | None) -> str | None:
        """The file's own spelling of `path` if it moved, whichever Unicode form `path` is in."""
        return self._by_key.get(path_key(path or ""))

    @cached_property
    def renumbered(self) -> list[str]:
        """The ADRs that get another number, without their translations and companions."""
        shelf = self.before.derive(AdrCollection)
        adrs = (old for old, new in self.names.items() if old in shelf.named and old_number_needle(old, new))
        return [old for old in adrs if shelf.original(old) == old or shelf.original(old) not in self.names]

    @cached_property
    def texts(self) -> dict[str, Text]:
        """The moved files, and every file that may name one or hold an old number."""
        numbers = (old_number_needle(old, self.names[old]) for old in self.renumbered)
        pattern = re.compile("|".join([*map(name_needle, self.names), *filter(None, numbers)]))
        texts, unread = search(self.before, pattern)
        citing = (it.path for old in self.renumbered for it in self.before.derive(Citations).of_record(old))
        others = {*self.names, *citing, *self.before.derive(AdrCollection).indexes}
        if self.renumbered:  # whose fields may hold a bare number
            others.update(self.before.derive(AdrCollection).adrs)
        texts.update((text.path, text) for text in read_texts(self.before, sorted(others.difference(texts))))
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

    def citations(self, text: Text) -> list[Citation]:
        if text.path not in self._citations:
            self._citations[text.path] = citations_in(self.before, text.path, text.text) if text.is_editable else []
        return self._citations[text.path]

    def is_living(self, path: str) -> bool:
        return path in self.before.derive(LivingFiles) or path == self.before.config.source or path in self.attached

    @cached_property
    def attached(self) -> set[str]:
        """The moved files that go with a record, and are none themselves."""
        return {path for path in self.names if path not in self.before.records}

    def is_own(self, path: str) -> bool:
        """Whether the file is the project's own, be it living or an account of the past."""
        is_included = self.before.includes(path) and not is_foreign(path.rpartition("/")[0])
        return is_included or path in self.names or self.is_living(path)

    def fix(self, path: str, span: Span, text: str) -> Fix:
        return Fix(self.new_path(path), span, text)

    def leave(self, path: str, line: int, reason: str) -> None:
        self.revision.leave(self.new_path(path), line, reason)


def old_number_needle(old: str, new: str) -> str | None:
    """`number_needle` for the old name's number, if the new name has another."""
    was, now = name_of(old), name_of(new)
    if was and now and was.digits and now.digits and was.number != now.number:
        return number_needle(was.prefix, was.digits)
    return None
