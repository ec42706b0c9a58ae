"""Which files under a root are the project's own."""

from collections.abc import Sequence
from typing import NamedTuple

from magi_lint.base.paths import is_foreign, is_under, matches_any

_SHOWCASES = frozenset({"example", "examples", "sample", "samples", "template", "templates"})


class Territory(NamedTuple):
    exclude: Sequence[str]
    #: The folders that have a config file of their own.
    self_configured: Sequence[str]

    def excludes(self, path: str) -> bool:
        return bool(self.exclude) and matches_any(path, self.exclude)

    def includes(self, path: str) -> bool:
        return not (self.excludes(path) or any(is_under(path, folder) for folder in self.self_configured))


def may_be_a_project(folder: str) -> bool:
    """Whether records in the standard layout below this folder are real ones, and no samples."""
    return _SHOWCASES.isdisjoint(folder.split("/")) and not is_foreign(folder)
