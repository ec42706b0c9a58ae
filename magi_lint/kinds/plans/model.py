"""A plan, and the files around it, as they were read."""

from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Place, Span
from magi_lint.base.storage import storable
from magi_lint.markup.text import Stated

#: Square brackets are a wildcard only around a range: web frameworks have files named `[id].tsx`.
WILDCARD = pattern(r"\*\*/|[*?]|\[(?:\w-\w)+\]")
#: The time that a glob can take to fail grows with the power of this.
MOST_STARS = 8
BRACES = pattern(r"\{([^{}]*,[^{}]*)\}")
_MOST_BRACE_FORMS = 256


def expand_braces(path: str) -> Iterator[str]:
    """`src/{a,b}.py` gives `src/a.py` and `src/b.py`."""
    forms = [path]
    for form in forms:
        if (braces := BRACES.search(form)) and len(forms) < _MOST_BRACE_FORMS:
            forms += [form[: braces.start()] + choice.strip() + form[braces.end() :] for choice in braces[1].split(",")]
        else:
            yield form


def is_glob(path: str) -> bool:
    return WILDCARD.search(path) is not None


@storable
class DependsOn(NamedTuple):
    """One name in a plan's `depends_on`."""

    text: str
    line: int
    span: Span | None
    #: Whether it is a whole item of `depends_on`, exactly as written. GSD resolves nothing else.
    is_entry: bool

    @property
    def place(self) -> Place:
        return self.span or self.line


@storable
class FrontMatterProblem(NamedTuple):
    cause: Stated
    #: Whether it is valid YAML all the same.
    is_yaml: bool
    #: Whether GSD reads the front matter as empty.
    is_dropped: bool


@storable
class Plan(NamedTuple):
    path: str
    date: str | None
    id: str
    #: The phase's folder, which is not the parent of a plan under `plans/`.
    folder: str
    is_quick: bool
    #: It lies in a phase, under a name or in a place that GSD does not run.
    is_stray: bool
    has_front_matter: bool
    front_matter_problem: FrontMatterProblem | None
    phase: Stated | None
    wave: int | None
    wave_place: Place
    #: GSD takes any wave that starts with a lone 0 for wave 0.
    starts_at_zero: bool
    depends_on: tuple[DependsOn, ...]
    #: What each entry of `coupling_justified` starts with, which should be a plan's id.
    coupling_justified: tuple[str, ...]
    files_modified: tuple[str, ...]
    #: The line of `files_modified`.
    files_line: int
    #: Files, globs, and folders with a final `/`.
    writes: tuple[Stated, ...]
    #: Items of `<files>` that may be prose: they count if a file of that name is known.
    may_write: tuple[Stated, ...]
    reads: tuple[Stated, ...]
    superseded: bool
    gap_closure: bool
    #: It says `autonomous: false`.
    needs_person: bool
    checkpoint: Span | None
    requirements: tuple[Stated, ...]
    #: The decision ids that it cites, unpadded and in lower case, with ranges expanded.
    cited: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.id or self.folder.rpartition("/")[2]

    @property
    def is_scheduled(self) -> bool:
        """Whether GSD gives it a wave."""
        return not (self.is_stray or self.superseded or self.is_quick)

    @property
    def is_blank_to_gsd(self) -> bool:
        """Whether GSD reads its front matter as empty."""
        return self.front_matter_problem is not None and self.front_matter_problem.is_dropped


@storable
class PlanSummary(NamedTuple):
    blocked: bool
    written: tuple[Stated, ...]


@storable
class PhaseMention(NamedTuple):
    """How a roadmap names a phase."""

    #: Without padding or project code.
    number: str
    title: str = ""
    milestone: str = ""
    #: It stands inside `<details>`, where GSD puts shipped milestones. A later one may use its number again.
    is_collapsed: bool = False


@storable
class ListedPlan(NamedTuple):
    """A roadmap line such as `- [x] 01-02-PLAN.md`."""

    phase: PhaseMention
    name: Stated
    is_ticked: bool
    wave: int | None
    #: The line that starts the list of that wave; two planning rounds may each have a wave 1.
    wave_line: int


@storable
class ProgressRow(NamedTuple):
    phase: PhaseMention
    #: Its `n/m`; None if the cell holds no count.
    cell: Stated | None
    finished: int | None
    #: None for `0/TBD`.
    total: int | None
    #: Its status, if that calls the phase complete.
    complete: Stated | None


@storable
class Roadmap(NamedTuple):
    plans: tuple[ListedPlan, ...]
    rows: tuple[ProgressRow, ...]
    #: The phases that it has a heading or a bullet for.
    phases: tuple[PhaseMention, ...]


class RoadmapListing(NamedTuple):
    """What one roadmap says of one phase."""

    path: str
    is_current: bool
    plans: list[ListedPlan]
    rows: list[ProgressRow]


@storable
class PhaseDecision(NamedTuple):
    """A `D-nn` bullet of a phase's CONTEXT."""

    id: Stated
    #: What follows the id inside the bold label, if anything.
    title: str
    #: The rest of the bullet, with its sub-items, as Markdown on one line.
    text: str
    #: The bullet's last line.
    end: int
    #: `informational`, `folded`, `deferred`, or `optional` under a heading such as "Claude's Discretion"; else empty.
    tag: str

    @property
    def needs_plan(self) -> bool:
        return not self.tag


@storable
class PhaseContext(NamedTuple):
    """A phase's CONTEXT.md."""

    decisions: tuple[PhaseDecision, ...]


@storable
class Requirements(NamedTuple):
    ids: tuple[str, ...]


@storable
class GsdConfig(NamedTuple):
    """What one config.json says of `parallelization`."""

    #: None where it says nothing.
    parallel: bool | None
    #: An object is merged with another in the root's config, and replaces any other value.
    is_object: bool
