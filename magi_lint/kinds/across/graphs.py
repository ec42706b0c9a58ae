"""The derived order of a log's atoms, a phase's plans, or the ADRs."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import combinations
from typing import NamedTuple

from magi_lint.base.ordering import Order, overlaps
from magi_lint.base.paths import path_key
from magi_lint.core.project import Project
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.kinds.deliberation.ledger import cases
from magi_lint.kinds.deliberation.model import AtomTable, Log
from magi_lint.kinds.plans.schedule import Phase, phases

#: Past this many nodes, pairs are too many to list; the waves still say what runs side by side.
_MOST_FOR_PAIRS = 100


class Arrow(NamedTuple):
    earlier: str
    later: str
    reason: str
    in_circle: bool = False


class Overlap(NamedTuple):
    nodes: Sequence[str]
    items: Sequence[str]


class Graph(NamedTuple):
    kind: str
    path: str
    line: int | None
    #: Each node's label.
    nodes: Mapping[str, str]
    edges: Sequence[Arrow]
    cycles: Sequence[Sequence[str]]
    waves: Sequence[Sequence[str]] = ()
    first_wave: int = 1
    parallel: Sequence[tuple[str, str]] | None = None
    overlaps: Sequence[Overlap] = ()
    hints: Sequence[str] = ()

    @property
    def title(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


def _graph(
    kind: str,
    path: str,
    line: int | None,
    nodes: Mapping[str, str],
    edges: Sequence[Arrow],
    writes: Mapping[str, Sequence[str]] | None,
) -> Graph:
    """With no `writes` there is nothing to prove parallel work by, so none is claimed."""
    order = Order(nodes, (edge[:2] for edge in edges))
    knot = {node: place for place, cycle in enumerate(order.cycles) for node in cycle}
    edges = [edge._replace(in_circle=knot.get(edge.earlier, -1) == knot.get(edge.later)) for edge in edges]
    graph = Graph(kind, path, line, nodes, edges, order.cycles)
    if writes is None:
        return graph
    if len(nodes) <= _MOST_FOR_PAIRS:
        free = ((a, b) for a, b in combinations(nodes, 2) if not order.ordered(a, b))
        graph = graph._replace(parallel=[(a, b) for a, b in free if set(writes[a]).isdisjoint(writes[b])])
    return graph._replace(
        waves=order.waves(),
        overlaps=[Overlap(*found) for found in overlaps(writes, order.unordered_among).items()],
    )


def table_graph(path: str, table: AtomTable) -> Graph:
    nodes = {atom.id: f"{atom.id}: {atom.title}".removesuffix(": ") for atom in table.atoms}
    edges = [
        Arrow(earlier, later, f"reads {item}" if item else f"names {earlier}") for earlier, later, item in table.edges
    ]
    if not (table.has_reads and table.has_writes):
        hint = "the table does not declare read and write state, so its order cannot be derived"
        return _graph("magi", path, table.line, nodes, edges, None)._replace(hints=[hint])
    graph = _graph("magi", path, table.line, nodes, edges, table.writes)
    return graph._replace(hints=list(_glob_hints(table)) if len(nodes) <= _MOST_FOR_PAIRS else [])


def _glob_hints(table: AtomTable) -> Iterator[str]:
    for writer in table.atoms:
        for written in writer.writes.items if writer.writes else ():
            for other in (other for other in table.atoms if other is not writer):
                for verb, cell in (("reads", other.reads), ("writes", other.writes)):
                    for item in cell.items if cell else ():
                        if item != written and (_covers(written, item) or (verb == "reads" and _covers(item, written))):
                            yield f"{writer.id} writes {written}, which may overlap {item}, which {other.id} {verb}"


def _covers(glob: str, item: str) -> bool:
    glob = glob.partition(" ")[0]
    return "*" in glob and len(glob) < 200 and fnmatchcase(item.partition(" ")[0], glob)


def phase_graph(phase: Phase) -> Graph:
    names = {path: phase.ids[path].full or "PLAN" for path in phase.order.after}
    nodes = {name: name + " (finished)" * (path in phase.finished) for path, name in names.items()}
    edges = {
        (found.path, plan.path): Arrow(
            names[found.path],
            names[plan.path],
            f"depends_on: {found.dependency.text}" + " (GSD drops this form)" * (not found.honoured),
        )
        for plan in phase.scheduled
        for found in phase.dependencies[plan.path]
        if found.path in names
    }
    writes = {
        name: [file.text for file in phase.by_path[path].writes] if path in phase.by_path else []
        for path, name in names.items()
    }
    graph = _graph("plan", phase.folder, None, nodes, list(edges.values()), writes)
    rounds = len(set(phase.rounds.values()))
    hints = [f"it was planned in {rounds} rounds; plans of different rounds did not run together"] * (rounds > 1)
    return graph._replace(first_wave=min(phase.waves.values(), default=1), hints=hints)


def adr_graph(project: Project, folder: str) -> Graph:
    shelf, logs = project.derive(Shelf), {path_key(log.path): log for log in project.of(Log)}
    asked = {adr.path: adr for adr in shelf.by_folder[folder] if project.in_scope(adr.path)}
    edges = [Arrow(*pair, "superseded by") for pair in shelf.claims if not asked.keys().isdisjoint(pair)]
    for adr in asked.values():
        cited = dict.fromkeys(logs[path_key(link.path)].path for link in adr.links if path_key(link.path) in logs)
        edges += [Arrow(adr.path, path, "cites") for path in cited]

    def label(path: str) -> str:
        if (adr := shelf.adrs.get(path)) is None:
            return stem(path)
        number = f"ADR-{adr.number}: " if adr.number is not None else ""
        return f"{number}{adr.title.text if adr.title else stem(path)} ({adr.state or 'no status'})"

    return _graph(
        "adr",
        folder,
        None,
        {path: label(path) for path in (*asked, *(path for edge in edges for path in edge[:2]))},
        edges,
        None,
    )


def graphs(project: Project) -> Iterator[Graph]:
    for case in cases(project):
        if project.in_scope(case.path):
            yield from (table_graph(case.path, table) for table in case.deliberation.tables)
    for phase in phases(project):
        if phase.scheduled and project.in_scope(*phase.by_path):
            yield phase_graph(phase)
    for folder, adrs in project.derive(Shelf).by_folder.items():
        if project.in_scope(*(adr.path for adr in adrs)):
            yield adr_graph(project, folder)
