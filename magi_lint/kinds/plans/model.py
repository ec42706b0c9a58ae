"""A plan, and the files around it, as they were read."""

from typing import NamedTuple

from magi_lint.base.storage import storable
from magi_lint.markup.text import Stated


@storable
class Dependency(NamedTuple):
    text: str
    line: int
    column: int
    #: False when it shares one YAML value with others.
    alone: bool = True


@storable
class Plan(NamedTuple):
    path: str
    date: str | None
    id: str
    is_quick: bool
    has_front_matter: bool
    front_matter_problem: Stated | None
    phase: Stated | None
    wave: int | None
    wave_line: int
    depends_on: tuple[Dependency, ...]
    files_modified: tuple[str, ...]
    writes: tuple[Stated, ...]
    reads: tuple[Stated, ...]
    superseded: bool
    gap_closure: bool
    attended: bool
    checkpoint: int | None
    requirements: tuple[Stated, ...]
    #: Decision ids, less their padding; a range as `D-4..9`.
    cited: tuple[str, ...]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def folders_and_globs(self) -> list[str]:
        return [path for path in self.files_modified if path.endswith("/") or "*" in path.rpartition("/")[2]]

    @property
    def name(self) -> str:
        return self.id or self.folder.rpartition("/")[2]


@storable
class Context(NamedTuple):
    #: Those that need a plan.
    decisions: tuple[Stated, ...]


@storable
class Requirements(NamedTuple):
    ids: tuple[str, ...]


@storable
class Settings(NamedTuple):
    parallel: bool
