"""Graphs of a log's atoms, a phase's plans, and the relations between ADRs and logs."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.base.ordering import Order, overlaps
from magi_lint.core.project import Project
from magi_lint.decisions.entries import state_name
from magi_lint.decisions.writes import glob_matcher, in_any_folder
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.links import cited_logs, edges
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.deliberation.ledger import cases
from magi_lint.kinds.deliberation.model import AtomTable
from magi_lint.kinds.plans.phase import Phase
from magi_lint.kinds.plans.schedule import phases

CITES, SUPERSEDES, DECIDED_IN = "cites", "supersedes", "decided in"
#: The closest first.
KINDS = (SUPERSEDES, "partly supersedes", "amends", "extends", DECIDED_IN, CITES)
#: Past this many nodes, pairs are too many to list; the waves still say what runs side by side.
_MOST_FOR_PAIRS = 100


class RelationLabel(NamedTuple):
    """Read as a sentence: `subject` supersedes, cites or was decided in `object`."""

    subject: str
    kind: str
    object: str


def relation_labels(project: Project) -> list[RelationLabel]:
    """Every relation between ADRs, and from ADRs to logs, the closest kind first.

    An ADR was decided in a log if one of its fields cites the log, or if it cites no other.
    """
    found = [RelationLabel(edge.subject, edge.kind, edge.object) for edge in project.derive(edges)]
    for path, logs in project.derive(cited_logs).items():
        in_fields = {value.line for field in project.derive(AdrCollection).adrs[path].fields for value in field.values}
        for log, citation in logs.items():
            kind = DECIDED_IN if len(logs) == 1 or citation.line in in_fields else CITES
            found.append(RelationLabel(path, kind, log))
    return sorted(found, key=lambda relation: KINDS.index(relation.kind))


def short_names(project: Project) -> dict[str, str]:
    """Maps each ADR's path to `ADR-7`, or to its file's stem if it has no number that is unique in its folder."""
    collection = project.derive(AdrCollection)
    named = collection.named
    ids = {
        path: f"{name.series or 'ADR'}-{name.number}".upper()
        for path, name in named.items()
        if name.number is not None and collection.original(path) == path
    }
    in_folder = Counter((path.rpartition("/")[0], id) for path, id in ids.items())
    return {
        path: ids[path] if in_folder[path.rpartition("/")[0], ids.get(path, "")] == 1 else stem(path) for path in named
    }


def verbs(kind: str) -> tuple[str, str]:
    """The active and the passive verb of a kind of relation."""
    return {
        SUPERSEDES: (say("supersedes"), say("superseded by")),
        "partly supersedes": (say("partly supersedes"), say("partly superseded by")),
        "amends": (say("amends"), say("amended by")),
        "extends": (say("extends"), say("extended by")),
        DECIDED_IN: (say("decided in"), say("decided")),
        CITES: (say("cites"), say("cited by")),
    }[kind]


class Arrow(NamedTuple):
    """An edge, between the ids of two nodes."""

    earlier: str
    later: str
    reason: str
    in_cycle: bool = False
    #: Between ADRs and logs, one of `KINDS`.
    kind: str = ""

    @property
    def orders(self) -> bool:
        """Whether the edge orders its nodes, and so can make a cycle. Two records may cite or amend each other."""
        return self.kind in ("", SUPERSEDES)


class Node(NamedTuple):
    #: Its short name, as the text format's edges show it.
    name: str
    label: str
    kind: str  # atom, plan, adr or log
    status: str | None = None
    is_retired: bool = False


class Overlap(NamedTuple):
    """Nodes with no order between them that write the same items."""

    nodes: Sequence[str]
    items: Sequence[str]


class Graph(NamedTuple):
    kind: str
    path: str
    line: int | None
    nodes: Mapping[str, Node]
    edges: Sequence[Arrow]
    cycles: Sequence[Sequence[str]]
    waves: Sequence[Sequence[str]] = ()
    first_wave: int = 1
    parallel: Sequence[tuple[str, str]] | None = None
    overlaps: Sequence[Overlap] = ()
    hints: Sequence[str] = ()

    @property
    def title(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path or "."


def _graph(
    kind: str,
    path: str,
    line: int | None,
    nodes: Mapping[str, Node],
    edges: Sequence[Arrow],
    writes: Mapping[str, Sequence[str]] | None,
) -> Graph:
    """A graph with its cycles; and, if each node's `writes` are known, its waves, parallel pairs and overlaps."""
    order = Order(nodes, (edge[:2] for edge in edges if edge.orders))
    cycle_of = {node: place for place, cycle in enumerate(order.cycles) for node in cycle}
    edges = [
        edge._replace(in_cycle=edge.orders and cycle_of.get(edge.earlier, -1) == cycle_of.get(edge.later))
        for edge in edges
    ]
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
    nodes = {atom.id: Node(atom.id, f"{atom.id}: {atom.title}".removesuffix(": "), "atom") for atom in table.atoms}
    edges = [
        Arrow(earlier, later, say("reads {item}", item=item) if item else say("names {atom}", atom=earlier))
        for earlier, later, item in table.edges
    ]
    if not (table.has_reads and table.has_writes):
        hint = say("the table does not declare read and write state, so its order cannot be derived")
        return _graph("magi", path, table.line, nodes, edges, None)._replace(hints=[hint])
    graph = _graph("magi", path, table.line, nodes, edges, table.writes)
    return graph._replace(hints=list(_glob_hints(table)) if len(nodes) <= _MOST_FOR_PAIRS else [])


def _glob_hints(table: AtomTable) -> Iterator[str]:
    """Warnings that a glob may hide an edge or an overlap, since the order is derived from equal items only."""
    for writer in table.atoms:
        for written in writer.writes.items if writer.writes else ():
            for other in (other for other in table.atoms if other is not writer):
                names = {"writer": writer.id, "glob": written, "other": other.id}
                for item in other.reads.items if other.reads else ():
                    if item != written and (_covers(written, item) or _covers(item, written)):
                        yield say(
                            "{writer} writes {glob}, which may overlap {item}, which {other} reads", item=item, **names
                        )
                for item in other.writes.items if other.writes else ():
                    if item != written and _covers(written, item):
                        yield say(
                            "{writer} writes {glob}, which may overlap {item}, which {other} writes", item=item, **names
                        )


def _covers(glob: str, item: str) -> bool:
    glob = glob.partition(" ")[0]
    return "*" in glob and bool(glob_matcher([in_any_folder(glob)])(item.partition(" ")[0]))


def phase_graph(phase: Phase) -> Graph:
    names = {path: phase.ids[path].full or "PLAN" for path in phase.order.after}
    nodes = {
        name: Node(name, say("{plan} (finished)", plan=name) if path in phase.finished else name, "plan")
        for path, name in names.items()
    }
    edges = {
        (found.path, plan.path): Arrow(
            names[found.path],
            names[plan.path],
            f"depends_on: {found.dependency.text}" + ("" if found.honoured else say(" (GSD drops this form)")),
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
    hint = say("it was planned in {n} rounds; plans of different rounds did not run together", n=rounds)
    graph = graph._replace(first_wave=min(phase.waves.values(), default=1), hints=[hint] if rounds > 1 else [])
    return _with_conflicts(graph, phase, names)


def _with_conflicts(graph: Graph, phase: Phase, names: Mapping[str, str]) -> Graph:
    """The graph with the overlaps that come from folders, globs and summaries, which equal paths do not show."""
    if graph.parallel is None:
        return graph
    files = {
        frozenset((names[conflict.earlier.path], names[conflict.later.path])): conflict.files
        for finished in (False, True)
        for conflict in phase.conflicts(finished=finished)
    }
    hidden = [Overlap(pair, files[frozenset(pair)]) for pair in graph.parallel if frozenset(pair) in files]
    parallel = [pair for pair in graph.parallel if frozenset(pair) not in files]
    return graph._replace(parallel=parallel, overlaps=[*graph.overlaps, *hidden])


def adr_graph(project: Project, folder: str) -> Graph:
    """The ADRs of a folder that the user asked about, with every record that they have a relation to."""
    collection = project.derive(AdrCollection)
    asked = dict.fromkeys(
        collection.original(it.path) for it in collection.by_folder[folder] if project.in_scope(it.path)
    )
    edges = [
        _arrow(found) for found in project.derive(relation_labels) if found.subject in asked or found.object in asked
    ]
    paths = (*asked, *(path for edge in edges for path in (edge.earlier, edge.later)))
    return _graph("adr", folder, None, {path: node_of(project, path, folder) for path in paths}, edges, None)


def _arrow(relation: RelationLabel) -> Arrow:
    """A supersession or amendment points from the old record to the new; a citation points at what it cites."""
    subject, kind, other = relation
    active, passive = verbs(kind)
    if kind in (CITES, DECIDED_IN):
        return Arrow(subject, other, active, kind=kind)
    return Arrow(other, subject, passive, kind=kind)


def node_of(project: Project, path: str, seen_from: str) -> Node:
    """The node of an ADR or a log. An ADR in another folder than `seen_from` has its folder in its name."""
    collection, folder = project.derive(AdrCollection), path.rpartition("/")[0]
    if path not in collection.named:
        return Node(stem(path), stem(path), "log")
    name = project.derive(short_names)[path]
    name = name if folder == seen_from else posixpath.join(folder, name)
    if (adr := collection.adrs.get(path)) is None:
        return Node(name, name, "adr")
    title = adr.title.text if adr.title else stem(path)
    label = title if adr.number is None else f"{name}: {title}"
    label = say("{title} ({status})", title=label, status=state_name(adr.state, adr.status.word if adr.status else ""))
    return Node(name, label, "adr", adr.state, collection.is_retired(path))


def graphs(project: Project) -> Iterator[Graph]:
    """A graph for each atom table, GSD phase and ADR folder that the user asked about."""
    for case in cases(project):
        if project.in_scope(case.path):
            yield from (table_graph(case.path, table) for table in case.deliberation.tables)
    for phase in phases(project):
        if phase.scheduled and project.in_scope(*phase.by_path):
            yield phase_graph(phase)
    for folder, adrs in project.derive(AdrCollection).by_folder.items():
        if project.in_scope(*(adr.path for adr in adrs)):
            yield adr_graph(project, folder)
