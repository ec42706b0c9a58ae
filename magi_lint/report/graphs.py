"""Graphs as text, Mermaid, DOT and JSON."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.decisions.graphs import CITES, DECIDED_IN, SUPERSEDES, Arrow, Graph, Node
from magi_lint.report.safety import as_lines, inert, json_text

_RED, _GREY = "#d1242f", "#818b98"


def _text_lines(graph: Graph) -> Iterator[str]:
    def names(*nodes: str) -> str:
        return say(", ").join(graph.nodes[node].name for node in nodes)

    waves = {node: number for number, wave in enumerate(graph.waves, graph.first_wave) for node in wave}
    for node in sorted(graph.nodes, key=lambda node: waves.get(node, len(graph.nodes) + 1)):
        label = graph.nodes[node].label
        yield say("wave {n}  {node}", n=waves[node], node=label) if node in waves else label
    for edge in graph.edges:
        yield f"{names(edge.earlier)} -> {names(edge.later)}: {edge.reason}" + say(" [in a cycle]") * edge.in_cycle
    yield from (say("cycle: {nodes}", nodes=names(*cycle)) for cycle in graph.cycles)
    partners: dict[str, list[str]] = {}
    for one, other in graph.parallel or ():
        partners.setdefault(one, []).append(other)
    for node, others in partners.items():
        yield say("parallel: {node} with {others}", node=node, others=names(*others))
    for nodes, items in graph.overlaps:
        yield say("overlapping writes: {nodes} write {items}", nodes=names(*nodes), items=say(", ").join(items))
    yield from (say("hint: {hint}", hint=hint) for hint in graph.hints)


def as_text(graphs: Sequence[Graph]) -> str:
    return "\n".join(as_lines(graph.title, *(f"  {line}" for line in _text_lines(graph))) for graph in graphs)


def as_json(graphs: Sequence[Graph]) -> str:
    described = [
        graph._asdict()
        | {
            "nodes": [
                {"id": id, "label": node.label, "kind": node.kind, "status": node.status}
                for id, node in graph.nodes.items()
            ],
            "edges": list(map(_edge_json, graph.edges)),
            "overlaps": [found._asdict() for found in graph.overlaps],
        }
        for graph in graphs
    ]
    return json_text({"version": 1, "graphs": described})


def _edge_json(edge: Arrow) -> dict[str, object]:
    return {
        "from": edge.earlier,
        "to": edge.later,
        "reason": CITES if edge.kind == DECIDED_IN else edge.reason,  # version 1 calls every edge to a log so
        "in_circle": edge.in_cycle,
        "kind": edge.kind or None,
    }


class _Stroke(NamedTuple):
    mermaid: str
    dot: str


_PLAIN = _Stroke("-->", "")
_OVERLAP = _Stroke("-.-", ", style=dashed, dir=none")
_BY_KIND = {SUPERSEDES: _Stroke("==>", ", style=bold"), CITES: _Stroke("-.->", ", style=dotted")}


class _Link(NamedTuple):
    """An edge or an overlap. Its ends are generated ids, since a record's own names may be any text."""

    start: str
    end: str
    label: str
    in_cycle: bool
    stroke: _Stroke


def _nodes_and_links(graph: Graph, number: int) -> tuple[dict[str, Node], list[_Link]]:
    ids = {node: f"g{number}n{place}" for place, node in enumerate(graph.nodes)}
    links = [
        _Link(
            start=ids[edge.earlier],
            end=ids[edge.later],
            label=edge.reason + say(" (cycle)") * edge.in_cycle,
            in_cycle=edge.in_cycle,
            stroke=_BY_KIND.get(edge.kind, _PLAIN),
        )
        for edge in graph.edges
    ]
    for (first, *others), items in graph.overlaps:
        label = say("both write {items}", items=say(", ").join(items))
        links += [_Link(ids[first], ids[other], label, in_cycle=False, stroke=_OVERLAP) for other in others]
    return {ids[id]: node for id, node in graph.nodes.items()}, links


def _mermaid_string(text: str) -> str:
    return '"' + re.sub(r"[!-'*+;-@\[-`{-~]|:(?=\S)", lambda found: f"#{ord(found[0])};", inert(text) or " ") + '"'


def as_mermaid(graphs: Sequence[Graph]) -> str:
    lines, drawn = ["flowchart LR"], 0
    for number, graph in enumerate(graphs):
        nodes, links = _nodes_and_links(graph, number)
        lines.append(f"  subgraph g{number}[{_mermaid_string(graph.title)}]")
        for id, node in nodes.items():
            box = f"[{_mermaid_string(node.label)}]"
            lines.append(f"    {id}({box})" if node.kind == "log" else f"    {id}{box}")
        lines.append("  end")
        lines += [f"  style {id} color:{_GREY},stroke-dasharray:4" for id, node in nodes.items() if node.is_retired]
        for link in links:
            lines.append(f"  {link.start} {link.stroke.mermaid}|{_mermaid_string(link.label)}| {link.end}")
            lines += [f"  linkStyle {drawn} stroke:{_RED},stroke-width:3px"] * link.in_cycle
            drawn += 1
    return "\n".join(lines) + "\n"


def _dot_string(text: str) -> str:
    return '"' + inert(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'


def as_dot(graphs: Sequence[Graph]) -> str:
    lines = ["digraph records {", "  rankdir=LR;", "  node [shape=box];"]
    for number, graph in enumerate(graphs):
        nodes, links = _nodes_and_links(graph, number)
        lines += [f"  subgraph cluster_{number} {{", f"    label={_dot_string(graph.title)};"]
        for id, node in nodes.items():
            style = ", shape=note" * (node.kind == "log") + f', style=dashed, fontcolor="{_GREY}"' * node.is_retired
            lines.append(f"    {id} [label={_dot_string(node.label)}{style}];")
        for link in links:
            style = f', color="{_RED}", penwidth=3' * link.in_cycle + link.stroke.dot
            lines.append(f"    {link.start} -> {link.end} [label={_dot_string(link.label)}{style}];")
        lines.append("  }")
    return "\n".join([*lines, "}"]) + "\n"


GRAPH_FORMATS = {"text": as_text, "mermaid": as_mermaid, "dot": as_dot, "json": as_json}
