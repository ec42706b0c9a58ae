"""Some records that have moved, as the steps that follow them see it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from magi_lint.base.paths import is_foreign, path_key
from magi_lint.base.span import Span
from magi_lint.code.living import LivingFiles
from magi_lint.commands.refactor.occurrences import Text, read_texts, texts_naming
from magi_lint.commands.refactor.revision import Revision
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.markup.links import Link


@dataclass(frozen=True, eq=False)
class Moves:
    #: In it they have their new names.
    revision: Revision
    #: The same contents, under the old names. Every path that is given to a method here is one of this project's.
    before: Project
    names: Mapping[str, str]
    #: After a move by someone else, a person may have mended some of what points at it, or written of the move.
    made: Literal["now", "staged", "committed"] = "now"

    def now(self, path: str) -> str:
        return self.names.get(path, path)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {path_key(old): old for old in self.names}

    def moved(self, path: str | None) -> str | None:
        """The old name of a file that has moved, in either Unicode form."""
        return self._by_key.get(path_key(path or ""))

    def target_of(self, link: Link) -> str | None:
        return next(filter(self.before.tree.exists, (link.path, *link.alternatives)), None)

    @cached_property
    def texts(self) -> dict[str, Text]:
        """The moved files, and those that may name one."""
        found = (*texts_naming(self.before, self.names), *read_texts(self.before, self.names))
        return {text.path: text for text in found}

    def is_living(self, path: str) -> bool:
        return path in self.before.derive(LivingFiles) or path == self.before.config.source

    def is_own(self, path: str) -> bool:
        """Whether it is the project's to change: living, or an account of the past."""
        is_included = self.before.includes(path) and not is_foreign(path.rpartition("/")[0])
        return is_included or path in self.names or self.is_living(path)

    def fix(self, path: str, span: Span, text: str) -> Fix:
        return Fix(self.now(path), span, text)

    def leave(self, path: str, line: int, reason: str) -> None:
        """What an old commit left is not told again on every run."""
        if self.made != "committed":
            self.revision.leave(self.now(path), line, reason)
