"""All the records under a root, and their context. The engine loads everything, and then nothing changes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from magi_lint.base.language import say
from magi_lint.base.paths import is_foreign, is_markup, is_under, matches_any, path_key
from magi_lint.base.storage import Memo
from magi_lint.config.settings import Config
from magi_lint.core.reading import Companion, Reading, Record
from magi_lint.core.rule import Rule
from magi_lint.repository.change import Change
from magi_lint.repository.commits import FirstCommits
from magi_lint.repository.history import History
from magi_lint.repository.tree import Tree

_T = TypeVar("_T")
#: Given items, their number and a label, yields the items and shows a progress bar.
Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]
_EXAMPLE_FOLDERS = frozenset({"example", "examples", "sample", "samples", "template", "templates"})


class Boundary(NamedTuple):
    """Which files under a root are the project's own."""

    exclude: Sequence[str]
    #: The folders that have a config file of their own.
    with_own_config: Sequence[str]
    #: The folders whose decisions hold here, and that are neither linted nor changed.
    inherited: Sequence[str] = ()

    def inherits(self, path: str) -> bool:
        return bool(self.inherited) and any(is_under(path, folder) for folder in self.inherited)

    def excludes(self, path: str) -> bool:
        return bool(self.exclude) and matches_any(path, self.exclude)

    def includes(self, path: str) -> bool:
        is_nested = any(is_under(path, folder) for folder in self.with_own_config)
        return not (is_nested or self.excludes(path) or self.inherits(path))


def may_be_a_project(folder: str) -> bool:
    """Whether the folder may hold a real project. Examples, test data and vendored code do not."""
    return _EXAMPLE_FOLDERS.isdisjoint(folder.split("/")) and not is_foreign(folder)


def no_progress(items: Iterable[_T], total: int, label: str) -> Iterable[_T]:
    return items


@dataclass(frozen=True, eq=False)
class Project:
    rules: Mapping[str, Rule]
    tree: Tree
    config: Config
    change: Change | None
    boundary: Boundary
    #: The paths that the user asked about; empty for all.
    named: tuple[str, ...]
    #: By kind, every file in that kind's folders, including excluded files and files that are not records.
    found: Mapping[str, Sequence[str]]
    #: Every file that was read, companions too.
    readings: Mapping[str, Reading]
    records: Mapping[str, Record]
    #: Given a kind's name and some paths, reads them as they were before the change under check.
    read_before_change: Callable[[str, Sequence[str]], Mapping[str, Reading]]
    #: The cache, for results that are worth keeping between runs.
    memo: Memo
    #: Like `map`, in worker processes. The function must be module-level, and the work large enough to pay off.
    parallel_map: Callable[..., Iterable[Any]] = map
    #: The file that caches this root's readings; None if there is no such cache.
    cache_path: str | None = None
    progress: Progress = no_progress
    companions: Mapping[str, Companion] = field(default_factory=lambda: MappingProxyType({}))
    #: Folders below the root that are projects of their own.
    nested_roots: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    in_hook: bool = False
    #: False for a run on commits (`--base`, CI), whose clone need not have the author's ignored files.
    sees_ignored_files: bool = True
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def adds(self, path: str) -> bool:
        """Whether the change adds this file. A rename is no addition."""
        return self.change is not None and self.change.adds(path)

    def adds_line(self, path: str, line: int) -> bool:
        """Whether the change adds this file, or adds or rewrites this line of it."""
        return self.change is not None and self.change.adds_line(path, line)

    def is_inherited(self, path: str) -> bool:
        """Whether the file belongs to a folder that `inherit` names, so that it must not be changed."""
        return self.boundary.inherits(path)

    def includes(self, path: str) -> bool:
        return self.boundary.includes(path)

    @cached_property
    def _named_keys(self) -> list[str]:
        return list(map(path_key, self.named))

    def in_scope(self, *paths: str) -> bool:
        """Whether any of these lies under a path on the command line; true if none was given."""
        return not self.named or any(is_under(path_key(path), named) for path in paths for named in self._named_keys)

    def records_in_scope(self) -> list[Record]:
        """The records that were named, or that belong with a named file."""
        related = {path for other in self.companions.values() if self.in_scope(other.path) for path in other.records}
        return [record for path, record in self.records.items() if path in related or self.in_scope(path)]

    def of(self, record_type: type[_T]) -> Sequence[_T]:
        """The records of one type, in order of path."""
        if record_type not in self._derived:
            self._derived[record_type] = tuple(item for item in self.records.values() if isinstance(item, record_type))
        found: Sequence[_T] = self._derived[record_type]
        return found

    def companions_of(self, value_type: type[_T]) -> dict[str, _T]:
        """By path, the companions that were read as this type."""
        values = ((path, self.readings[path].record) for path in self.companions)
        return {path: value for path, value in values if isinstance(value, value_type)}

    def derive(self, function: "Callable[[Project], _T]") -> _T:
        """The function's result for this project, computed once and shared by all rules."""
        if function not in self._derived:
            self._derived[function] = function(self)
        view: _T = self._derived[function]
        return view

    @cached_property
    def history(self) -> History | None:
        """What the commits under check added and removed. None without git."""
        git = self.tree.git
        return History(git, self.memo, self.change.tip if self.change else git.tip()) if git else None

    @cached_property
    def first_commits(self) -> FirstCommits | None:
        git = self.tree.git
        return FirstCommits(git, self.memo, self.change, self.history) if git and self.history else None

    @cached_property
    def unreadable(self) -> Mapping[str, Reading]:
        return MappingProxyType({path: reading for path, reading in self.readings.items() if reading.cause})

    def unread_in_scope(self) -> dict[str, Reading]:
        return {path: reading for path, reading in self.unreadable.items() if self.in_scope(path)}

    def skipped(self) -> Iterator[str]:
        """A notice for each named file that holds no record."""
        known = set(map(path_key, (*self.records, *self.companions, *self.unreadable)))
        for named in self.named:
            if self.is_inherited(named):
                yield say("skipped {path}: it is inherited", path=named)
            elif not any(is_under(path, path_key(named)) for path in known):
                if self.boundary.excludes(named):
                    yield say("skipped {path}: the config excludes it", path=named)
                elif not self.tree.has(named):
                    yield say("skipped {path}: it is not staged", path=named)
                elif self.records and not is_markup(named):
                    yield say(
                        "checked {path} against the decisions; it is no record, so record rules were skipped",
                        path=named,
                    )
                else:
                    yield say("skipped {path}: no record was found in it", path=named)
