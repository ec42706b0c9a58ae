"""Positions for the page's SVG: a graph in columns, related ADRs in a list with arcs, and verdicts as stacked bars."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from magi_lint.base.ordering import Order
from magi_lint.decisions.graphs import KINDS, Arrow, Graph, Node
from magi_lint.decisions.statistics import FAILED
from magi_lint.kinds.deliberation.verdicts import VERDICTS
from magi_lint.report.text import clip

BOX_WIDTH, BOX_HEIGHT = 200, 32
_COLUMN, _ROW, _MARGIN, _LABEL_CELLS = 250, 46, 4, 26
#: A larger graph is shown as its list of edges alone.
_MOST_NODES, _MOST_ARCS = 60, 150
_ROOM_BENEATH = 26
_ADR_WIDTH, _LOG_WIDTH, _GAP, _LIST_ROW, _CELL_WIDTH = 480, 290, 44, 38, 6.6
_NARROWEST_ARC, _ARC_STEP, _WIDEST_ARC = 16, 15, 150
CHART_HEIGHT, BAR_WIDTH = 150, 48


class Box(NamedTuple):
    id: str
    x: int
    y: int
    width: int
    text: str
    node: Node
    in_cycle: bool


class Curve(NamedTuple):
    path: str
    edge: Arrow


class Drawing(NamedTuple):
    width: int
    height: int
    boxes: list[Box]
    curves: list[Curve]


def draw(graph: Graph) -> Drawing | None:
    if not 0 < len(graph.nodes) <= _MOST_NODES:
        return None
    place = {node: number for number, node in enumerate(graph.nodes)}
    # A cycle is laid out along its forward edges.
    forward = (edge[:2] for edge in graph.edges if not edge.in_cycle or place[edge.earlier] < place[edge.later])
    corners = {
        node: (_MARGIN + column * _COLUMN, _MARGIN + row * _ROW)
        for column, wave in enumerate(Order(graph.nodes, forward).waves())
        for row, node in enumerate(wave)
    }
    in_cycles = {node for cycle in graph.cycles for node in cycle}
    boxes = [
        Box(id, *corners[id], BOX_WIDTH, clip(node.label, _LABEL_CELLS), node, id in in_cycles)
        for id, node in graph.nodes.items()
    ]
    curves = [Curve(_curve(corners[edge.earlier], corners[edge.later]), edge) for edge in graph.edges]
    return _drawing(boxes, curves, _ROOM_BENEATH)


def _drawing(boxes: list[Box], curves: list[Curve], beneath: int) -> Drawing:
    width, height = max(box.x + box.width for box in boxes), max(box.y for box in boxes) + BOX_HEIGHT
    return Drawing(width + _MARGIN, height + beneath, boxes, curves)


def draw_relations(graph: Graph) -> Drawing | None:
    """Records that have a relation, in their order, joined by arcs on the left; the logs stand on the right.

    Citations make a web that no layout in columns shows well. The weakest kinds are left out until the rest fit.
    """
    edges = list(graph.edges)
    for kind in reversed(KINDS):
        if len(_ends(edges)) > _MOST_NODES or len(edges) > _MOST_ARCS:
            edges = [edge for edge in edges if edge.kind != kind]
    if not (related := _ends(edges)):
        return None
    adrs = [id for id, node in graph.nodes.items() if id in related and node.kind != "log"]
    rows = {id: row for row, id in enumerate(adrs)}
    arcs = [abs(rows[edge.earlier] - rows[edge.later]) for edge in edges if edge.later in rows]
    step = min(_ARC_STEP, _WIDEST_ARC / max([1, *arcs]))
    left = _MARGIN + (round(_NARROWEST_ARC + max(arcs) * step) if arcs else 0)
    log_rows: dict[str, int] = {}
    for edge in sorted((edge for edge in edges if edge.later not in rows), key=lambda edge: rows[edge.earlier]):
        log_rows.setdefault(edge.later, max([rows[edge.earlier], *(row + 1 for row in log_rows.values())]))
    in_cycles = {id for cycle in graph.cycles for id in cycle}

    def box(id: str, x: int, row: int, width: int) -> Box:
        text = clip(graph.nodes[id].label, int(width / _CELL_WIDTH) - len(" ... "))
        return Box(id, x, _MARGIN + row * _LIST_ROW, width, text, graph.nodes[id], id in in_cycles)

    boxes = {id: box(id, left, row, _ADR_WIDTH) for id, row in rows.items()}
    boxes |= {id: box(id, left + _ADR_WIDTH + _GAP, row, _LOG_WIDTH) for id, row in log_rows.items()}
    curves = [Curve(_arc(boxes[edge.earlier], boxes[edge.later], step), edge) for edge in reversed(edges)]
    return _drawing(list(boxes.values()), curves, _MARGIN)


def _ends(edges: Sequence[Arrow]) -> set[str]:
    return {id for edge in edges for id in (edge.earlier, edge.later)}


def _arc(start: Box, end: Box, step: float) -> str:
    if end.x > start.x:
        x, y1, y2 = start.x + start.width, start.y + BOX_HEIGHT // 2, end.y + BOX_HEIGHT // 2
        return f"M{x},{y1} C{x + _GAP // 2},{y1} {x + _GAP // 2},{y2} {end.x},{y2}"
    # Arcs leave a box above its middle and arrive below it, so that two arcs between one pair stay apart.
    y1, y2 = start.y + BOX_HEIGHT // 3, end.y + 2 * BOX_HEIGHT // 3
    x = round(start.x - 4 / 3 * (_NARROWEST_ARC + abs(end.y - start.y) / _LIST_ROW * step))
    return f"M{start.x},{y1} C{x},{y1} {x},{y2} {end.x},{y2}"


def _curve(start: tuple[int, int], end: tuple[int, int]) -> str:
    (x1, y1), (x2, y2) = start, end
    if x2 - x1 == _COLUMN or (x2 > x1 and y1 != y2):
        x1, y1, y2 = x1 + BOX_WIDTH, y1 + BOX_HEIGHT // 2, y2 + BOX_HEIGHT // 2
        return f"M{x1},{y1} C{x1 + 30},{y1} {x2 - 30},{y2} {x2},{y2}"
    # An edge that goes back, or skips a column of its row, passes beneath the boxes.
    x1, x2, y1, y2 = x1 + BOX_WIDTH - 30, x2 + 30, y1 + BOX_HEIGHT, y2 + BOX_HEIGHT
    low, bend = max(y1, y2) + 14, 20 if x2 > x1 else -20
    return f"M{x1},{y1} C{x1 + bend},{low} {x2 - bend},{low} {x2},{y2}"


class Segment(NamedTuple):
    verdict: str
    number: int
    y: float
    height: float


class Bar(NamedTuple):
    month: str | None
    x: int
    total: int
    segments: list[Segment]


def bars(months: Sequence[tuple[str | None, Counter[str]]]) -> list[Bar]:
    scale = (CHART_HEIGHT - 20) / max([1, *(counts.total() for _, counts in months)])
    drawn = []
    for place, (month, counts) in enumerate(months):
        segments, top = [], float(CHART_HEIGHT)
        for verdict in filter(counts.get, (*VERDICTS, FAILED)):
            top -= counts[verdict] * scale
            segments.append(Segment(verdict, counts[verdict], round(top, 1), round(counts[verdict] * scale, 1)))
        drawn.append(Bar(month, 16 + place * (BAR_WIDTH + 28), counts.total(), segments))
    return drawn
