"""The cells between a table's delimiters, as rows."""

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.markup.respelling import Grid, Piece, separated

_BORDER = pattern(
    r"(?:(?<!\S)(?:(?P<across>\d{1,3})?(?:\.(?P<down>\d{1,2}))?(?P<operator>[+*]))?[<^>]?(?:\.[<^>])?[adehlms]?)?"
    r"(?<!\\)\|"
)
_COLUMNS = pattern(r"""\bcols=(?:"([^"]*)"|'([^']*)'|([^,\]]*))""")
_REPEATED = pattern(r" ?(\d{1,3})\*")
_CSV = pattern(r"format=\"?csv")


def grid_of(delimiter: str, attributes: str, lines: list[Piece]) -> Grid:
    if delimiter[0] != "|" or _CSV.search(attributes):
        return [separated(line, ":" if delimiter[0] == ":" else ",") for line in lines if line.text.string]
    cells = _cells(lines)
    width = _stated_width(attributes) or sum(
        across for pieces, across, _ in cells if pieces[0].line == cells[0][0][0].line
    )
    grid: Grid = []
    #: For each row, how many of its columns are taken, by its own cells and by tall ones above.
    taken: dict[int, int] = {}
    for pieces, across, down in cells:
        if not grid or taken[len(grid)] >= width:
            grid.append([])
        grid[-1].append(pieces)
        for row in range(len(grid), len(grid) + down):
            taken[row] = taken.get(row, 0) + across
    return grid


def _cells(lines: list[Piece]) -> list[tuple[list[Piece], int, int]]:
    """Each with the columns and the rows that it spans."""
    cells: list[tuple[list[Piece], int, int]] = []
    for line in lines:
        borders = list(_BORDER.finditer(line.text.string))
        limits.enforce(len(cells) + len(borders), limits.TABLE_CELLS, say("table cells"), line.line)
        stops = [*(border.start() for border in borders), len(line.text.string)]
        if cells and (continued := line.text.cut(0, stops[0]).stripped()).string:
            cells[-1][0].append(line.saying(continued))
        for border, stop in zip(borders, stops[1:], strict=True):
            empty = line._replace(column=line.text.column(border.end() - 1) + 1)
            piece = empty.saying(line.text.cut(border.end(), stop).stripped())
            cells.append(([piece], int(border["across"] or 1) or 1, int(border["down"] or 1) or 1))
    return cells


def _stated_width(attributes: str) -> int:
    found = _COLUMNS.search(attributes)
    columns = (found[1] or found[2] or found[3] or "").strip() if found else ""
    if not columns:
        return 0
    if columns.isdecimal() and len(columns) <= len(str(limits.TABLE_COLUMNS)):
        return int(columns)
    specifiers = columns.replace(";", ",").split(",")
    return sum(int(repeated[1]) if (repeated := _REPEATED.match(one)) else 1 for one in specifiers)
