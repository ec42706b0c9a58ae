"""Graphs as text, Mermaid, DOT and JSON."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magi_lint.kinds.across.graphs import Graph
from magi_lint.report.safety import inert, json_text

_RED = "#d1242f"


def _text(graph: Graph) -> Iterator[str]:
    def name(node: str) -> str:
        return graph.nodes[node] if graph.kind == "adr" else node

    yield graph.title
    waves = {node: number for number, wave in enumerate(graph.waves, graph.first_wave) for node in wave}
    for node in sorted(graph.nodes, key=lambda node: waves.get(node, len(graph.nodes) + 1)):
        yield f"  {f'wave {waves[node]}  ' if node in waves else ''}{graph.nodes[node]}"
    for edge in graph.edges:
        yield f"  {name(edge.earlier)} -> {name(edge.later)}: {edge.reason}" + " [in a circle]" * edge.in_circle
    yield from (f"  circle: {', '.join(map(name, cycle))}" for cycle in graph.cycles)
    partners: dict[str, list[str]] = {}
    for one, other in graph.parallel or ():
        partners.setdefault(one, []).append(other)
    yield from (f"  parallel: {node} with {', '.join(others)}" for node, others in partners.items())
    yield from (
        f"  overlapping writes: {', '.join(found.nodes)} write {', '.join(found.items)}" for found in graph.overlaps
    )
    yield from (f"  hint: {hint}" for hint in graph.hints)


def as_text(graphs: Sequence[Graph]) -> str:
    return "\n".join("".join(inert(line) + "\n" for line in _text(graph)) for graph in graphs)


def as_json(graphs: Sequence[Graph]) -> str:
    described = [
        graph._asdict()
        | {
            "nodes": [{"id": node, "label": label} for node, label in graph.nodes.items()],
            "edges": [
                {"from": a, "to": b, "reason": reason, "in_circle": in_circle}
                for a, b, reason, in_circle in graph.edges
            ],
            "overlaps": [found._asdict() for found in graph.overlaps],
        }
        for graph in graphs
    ]
    return json_text({"version": 1, "graphs": described})


class _Link(NamedTuple):
    """An edge or an overlap, between nodes that have ids of our own making."""

    start: str
    end: str
    label: str
    alarming: bool
    directed: bool


def _drawn(graph: Graph, number: int) -> tuple[dict[str, str], list[_Link]]:
    ids = {node: f"g{number}n{place}" for place, node in enumerate(graph.nodes)}
    links = [
        _Link(
            ids[edge.earlier],
            ids[edge.later],
            edge.reason + " (circle)" * edge.in_circle,
            alarming=edge.in_circle,
            directed=True,
        )
        for edge in graph.edges
    ]
    for found in graph.overlaps:
        label = f"both write {', '.join(found.items)}"
        links += [
            _Link(ids[found.nodes[0]], ids[other], label, alarming=False, directed=False) for other in found.nodes[1:]
        ]
    return {ids[node]: label for node, label in graph.nodes.items()}, links


def _mermaid(text: str) -> str:
    return '"' + re.sub(r"[!-'*+;-@\[-`{-~]|:(?=\S)", lambda found: f"#{ord(found[0])};", inert(text) or " ") + '"'


def as_mermaid(graphs: Sequence[Graph]) -> str:
    lines, drawn = ["flowchart LR"], 0
    for number, graph in enumerate(graphs):
        nodes, links = _drawn(graph, number)
        lines += [
            f"  subgraph g{number}[{_mermaid(graph.title)}]",
            *(f"    {node}[{_mermaid(label)}]" for node, label in nodes.items()),
            "  end",
        ]
        for link in links:
            lines.append(f"  {link.start} {'-->' if link.directed else '-.-'}|{_mermaid(link.label)}| {link.end}")
            lines += [f"  linkStyle {drawn} stroke:{_RED},stroke-width:3px"] * link.alarming
            drawn += 1
    return "\n".join(lines) + "\n"


def _dot(text: str) -> str:
    return '"' + inert(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'


def as_dot(graphs: Sequence[Graph]) -> str:
    lines = ["digraph records {", "  rankdir=LR;", "  node [shape=box];"]
    for number, graph in enumerate(graphs):
        nodes, links = _drawn(graph, number)
        lines += [f"  subgraph cluster_{number} {{", f"    label={_dot(graph.title)};"]
        lines += [f"    {node} [label={_dot(label)}];" for node, label in nodes.items()]
        for link in links:
            style = f', color="{_RED}", penwidth=3' * link.alarming + ", style=dashed, dir=none" * (not link.directed)
            lines.append(f"    {link.start} -> {link.end} [label={_dot(link.label)}{style}];")
        lines.append("  }")
    return "\n".join([*lines, "}"]) + "\n"


FORMATS = {"text": as_text, "mermaid": as_mermaid, "dot": as_dot, "json": as_json}
