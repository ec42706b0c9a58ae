"""What the engine needs to know of a kind of record."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from magi_lint.base.language import count, listing
from magi_lint.base.paths import is_markdown
from magi_lint.config.settings import Config
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.core.reading import Companion, Reader, Record
from magi_lint.core.rule import Rule
from magi_lint.repository.tree import Tree

NOT_A_RECORD = "not-a-record"


class Count(NamedTuple):
    """How many things of one sort, such as probes, were checked."""

    key: str
    number: int


class Kind(NamedTuple):
    name: str
    record_type: type
    #: Lists the files in this kind's folders. `Project.found` keeps them.
    find: Callable[[Tree, Config], Iterable[str]]
    read: Reader
    rules: Sequence[Rule]
    #: A record's facts for `inspect --format json`, and as (line, text) for `inspect`.
    describe: Callable[[Project, Any], dict[str, Any]]
    outline: Callable[[Project, Any], Iterable[tuple[int, str]]]
    #: Puts a count into words for the summary, such as "3 logs". It is given the kind's name or one of `counts`.
    phrase: Callable[[str, int], str]
    #: Yields this kind's counts and gaps for the summary.
    summarise: Callable[[Project], Iterable[Count | NotChecked]] = lambda project: ()
    #: The keys that `summarise` counts.
    counts: Sequence[str] = ()
    #: For a path that can only be a record in the standard layout, the root of its project.
    project_root: Callable[[str], str | None] = lambda path: None
    #: Whether a file that `find` gave is to be read as a record.
    may_be_record: Callable[[str], bool] = lambda path: True
    #: Given all the records that were read, the paths to drop, such as a review named after its ADR.
    not_records: Callable[[Tree, Config, Sequence[Any]], Iterable[str]] = lambda tree, config, records: ()
    #: Whether `inherit` brings in records of this kind.
    is_inheritable: bool = False
    #: The other files that its rules need. It is given the project with the records alone.
    companions: Callable[[Project], Iterable[Companion]] = lambda project: ()


class Catalogue(NamedTuple):
    """Every kind and every rule, as they are handed to the engine."""

    kinds: Sequence[Kind]
    #: The rules that belong to no one kind.
    shared_rules: Sequence[Rule] = ()

    def kind_of(self, record: Record) -> Kind:
        return next(kind for kind in self.kinds if isinstance(record, kind.record_type))


def unrecognised_files(project: Project, paths: Iterable[str]) -> Iterator[NotChecked]:
    """The gap for files in a kind's folders that were not recognised as records."""
    if paths := tuple(filter(project.in_scope, paths)):
        message = count(
            len(paths),
            "{n} file among the records was not taken for one: {names}",
            "{n} files among the records were not taken for any: {names}",
            names=listing(paths, 3),
        )
        yield NotChecked(NOT_A_RECORD, len(paths), message, paths=paths)


def markdown_under(tree: Tree, folders: Iterable[str]) -> list[str]:
    """The Markdown files in these folders, and any sub-folder that cannot be listed, so that it is reported."""
    return [path for folder in folders for path in tree.under(folder) if is_markdown(path) or path.endswith("/")]
