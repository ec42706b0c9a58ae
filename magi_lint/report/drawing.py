"""Positions for the page's SVG: a graph in columns, and verdicts as stacked bars."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from magi_lint.base.ordering import Order
from magi_lint.kinds.across.graphs import Graph
from magi_lint.kinds.deliberation.verdicts import VERDICTS
from magi_lint.report.text import clip

BOX_WIDTH, BOX_HEIGHT = 200, 32
_COLUMN, _ROW, _MARGIN, _LABEL_CELLS = 250, 46, 4, 26
#: A larger graph is shown as its list of edges alone.
_MOST_NODES = 60
CHART_HEIGHT, BAR_WIDTH = 150, 48


class Box(NamedTuple):
    x: int
    y: int
    text: str
    label: str
    in_circle: bool


class Curve(NamedTuple):
    path: str
    label: str
    in_circle: bool


class Drawing(NamedTuple):
    width: int
    height: int
    boxes: list[Box]
    curves: list[Curve]


def draw(graph: Graph) -> Drawing | None:
    if not 0 < len(graph.nodes) <= _MOST_NODES:
        return None
    place = {node: number for number, node in enumerate(graph.nodes)}
    # A circle is laid out along its forward edges.
    forward = (edge[:2] for edge in graph.edges if not edge.in_circle or place[edge.earlier] < place[edge.later])
    corners = {
        node: (_MARGIN + column * _COLUMN, _MARGIN + row * _ROW)
        for column, wave in enumerate(Order(graph.nodes, forward).waves())
        for row, node in enumerate(wave)
    }
    circling = {node for cycle in graph.cycles for node in cycle}
    boxes = [
        Box(*corners[node], clip(label, _LABEL_CELLS), label, node in circling) for node, label in graph.nodes.items()
    ]
    curves = [
        Curve(
            _curve(corners[edge.earlier], corners[edge.later]),
            f"{edge.earlier} → {edge.later}: {edge.reason}",
            edge.in_circle,
        )
        for edge in graph.edges
    ]
    return Drawing(
        max(box.x for box in boxes) + BOX_WIDTH + _MARGIN, max(box.y for box in boxes) + BOX_HEIGHT + 26, boxes, curves
    )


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
    month: str
    x: int
    total: int
    segments: list[Segment]


def bars(months: Sequence[tuple[str, Counter[str]]]) -> list[Bar]:
    scale = (CHART_HEIGHT - 20) / max([1, *(counts.total() for _, counts in months)])
    drawn = []
    for place, (month, counts) in enumerate(months):
        segments, top = [], float(CHART_HEIGHT)
        for verdict in filter(counts.get, (*VERDICTS, "failed")):
            top -= counts[verdict] * scale
            segments.append(Segment(verdict, counts[verdict], round(top, 1), round(counts[verdict] * scale, 1)))
        drawn.append(Bar(month, 16 + place * (BAR_WIDTH + 28), counts.total(), segments))
    return drawn
