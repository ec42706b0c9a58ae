"""A reader's input and output."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from magi_lint.base.storage import storable
from magi_lint.config.settings import ReaderSettings
from magi_lint.core.rule import Waiver
from magi_lint.markup.document import Document


class Record(Protocol):
    @property
    def path(self) -> str: ...

    @property
    def date(self) -> str | None: ...


class Source(NamedTuple):
    """What a reader is given."""

    path: str
    document: Document
    settings: ReaderSettings
    #: False for a file that the user named outside the kind's folders: only its content can tell what it is.
    in_record_folder: bool = True


#: Gives a `@storable` value, or None for a file that is not of its kind. It is a pure function of the source.
Reader = Callable[[Source], Any]
#: The readers to try on a file, in order, each with whether the file lies in that reader's folders.
Readers = Sequence[tuple[Reader, bool]]


@storable
class Reading(NamedTuple):
    """The result of reading one file, as the cache holds it. `record` is None if no reader recognised the file."""

    record: Any = None
    waivers: tuple[Waiver, ...] = ()
    #: Why the file could not be read, and where.
    cause: str = ""
    line: int = 1
    #: The digest of the file's bytes; empty if they could not be read.
    content: str = ""
    #: Kept so that quoting a line needs no second detection.
    encoding: str = ""
    has_guessed_encoding: bool = False


class Companion(NamedTuple):
    """A file that is no record, and that rules need: the metrics file, an index, a phase's CONTEXT."""

    path: str
    #: Its reader, or the finished reading if the kind reads the file itself.
    read: Reader | Reading
    #: The records to report on when this file is named on the command line.
    records: Sequence[str] = ()
    #: If it cannot be read, that is a gap in the summary and not a finding.
    optional: bool = False
