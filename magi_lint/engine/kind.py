"""What the engine needs to know of a kind of record."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from magi_lint.config import Config
from magi_lint.engine.finding import NotChecked
from magi_lint.engine.rule import Rule
from magi_lint.language import count, listing
from magi_lint.markdown.document import Document
from magi_lint.repository.paths import is_markdown
from magi_lint.repository.tree import Tree

if TYPE_CHECKING:
    from magi_lint.engine.project import Project


class Record(Protocol):
    @property
    def path(self) -> str: ...

    @property
    def date(self) -> str | None: ...


class Source(NamedTuple):
    path: str
    document: Document
    config: Config
    #: False for a file that the user named outside the kind's folders: only its content can tell what it is.
    placed: bool = True


#: Gives a `@storable` value, or None for a file that is not of its kind. It is a pure function of the source.
Reader = Callable[[Source], Any]


class Count(NamedTuple):
    key: str
    number: int


class Kind(NamedTuple):
    name: str
    record_type: type
    #: The files that may be records of this kind.
    find: Callable[[Tree, Config], Iterable[str]]
    read: Reader
    rules: Sequence[Rule]
    #: A record's facts for `inspect --format json`, and as (line, text) for `inspect`.
    describe: Callable[["Project", Any], dict[str, Any]]
    outline: Callable[["Project", Any], Iterable[tuple[int, str]]]
    #: "3 logs", for its own name and for each of `counts`.
    phrase: Callable[[str, int], str]
    #: Reads the files that belong with the records, and says what there was to check.
    survey: Callable[["Project"], Iterable[Count | NotChecked]] = lambda project: ()
    #: The keys that `survey` counts.
    counts: Sequence[str] = ()
    #: The folder that a file would have for its root, if the file is unmistakably a record in the standard layout.
    home: Callable[[str], str | None] = lambda path: None


def passed_over(project: "Project", paths: Iterable[str]) -> Iterator[NotChecked]:
    """For a survey: the files in a kind's own folders that were not taken for records."""
    if paths := tuple(filter(project.in_scope, paths)):
        message = count(
            len(paths),
            "{n} file among the records was not taken for one: {names}",
            "{n} files among the records were not taken for any: {names}",
            names=listing(paths, 3),
        )
        yield NotChecked("not-a-record", len(paths), message, paths=paths)


def markdown_under(tree: Tree, folders: Iterable[str]) -> list[str]:
    """With any sub-folder that cannot be listed, so that it is reported."""
    return [path for folder in folders for path in tree.under(folder) if is_markdown(path) or path.endswith("/")]
