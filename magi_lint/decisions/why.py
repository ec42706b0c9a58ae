"""What `why` answers."""

from typing import Literal, NamedTuple

from magi_lint.core.finding import NotChecked

Via = Literal["scope", "cited", "named", "written"]
STRONGEST_FIRST: tuple[Via, ...] = ("scope", "cited", "named", "written")


class Decision(NamedTuple):
    #: The record, from the root.
    path: str
    #: Where the record states the tie; its title's line if the file does.
    line: int
    kind: str
    title: str
    #: None for a record that states none.
    status: str | None
    via: Via
    #: The first sentences of an ADR's decision, or what the atom of a log decides.
    opening: str = ""
    retired: bool = False
    #: The paths of the records that supersede it, and of those that supersede them.
    successors: tuple[str, ...] = ()


class Reasons(NamedTuple):
    path: str
    #: The strongest tie first, and retired ones last.
    decisions: list[Decision]


class Answer(NamedTuple):
    paths: list[Reasons]
    #: What could not be read, and so may hide a decision.
    not_checked: tuple[NotChecked, ...] = ()
    language: str = "en"
