"""Decomposition tables."""

from collections.abc import Iterator, Mapping, Sequence

from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID, IS_ID
from magi_lint.kinds.deliberation.model import Atom, AtomTable, Cell
from magi_lint.kinds.deliberation.read.state import derive_edges, plain_paths, read_cell, wanted_conclusions
from magi_lint.markup.blocks import Block, cells
from magi_lint.markup.document import Row, Section, rows
from magi_lint.markup.text import Stated, key, plain, undecorated, without_emphasis, without_remarks

_ATOM_COLUMN = pattern(words.ATOM_COLUMN)
_COLUMNS = {name: pattern(source) for name, source in words.COLUMNS.items()}
_DECOMPOSITION = pattern(words.DECOMPOSITION)
_CONCLUDING = pattern(rf"{words.SYNTHESIS}|結論|conclusion|action item")
_ROW_ID = pattern(rf"(?:(?i:atom) ?)?({ID}(?:[-.]\w{{1,3}})?)(?![A-Za-z0-9])")

Vocabulary = Mapping[str, Sequence[str]]
#: For each kind of column, where the table has it.
Columns = dict[str, list[int]]


def columns_of(header: list[str], vocabulary: Vocabulary) -> Columns:
    found: Columns = {}
    for place, name in enumerate(header[1:], 1):
        bare = without_remarks(undecorated(key(name)))
        own = (kind for kind in _COLUMNS if bare in map(key, vocabulary.get(f"{kind}-columns", ())))
        if kind := next(own, None) or next((kind for kind, form in _COLUMNS.items() if form.match(bare)), None):
            found.setdefault(kind, []).append(place)
    return found


def is_atom_header(header: list[str], vocabulary: Vocabulary) -> bool:
    """Whether a header alone shows a decomposition table."""
    columns = columns_of(header, vocabulary)
    return bool(header and _ATOM_COLUMN.fullmatch(header[0]) and columns.keys() & {"decision", "read", "write"})


def read_tables(sections: list[Section], path: str, vocabulary: Vocabulary) -> list[AtomTable]:
    tables: list[AtomTable] = []
    served: set[Section | None] = set()
    for section in sections:
        candidates = list(_candidates(section, vocabulary))
        if not candidates:
            continue
        home = next((above for above in section.lineage() if _DECOMPOSITION.search(above.key)), None)
        concluding = home is not section and any(
            _CONCLUDING.search(s.key) for s in section.lineage() if s.parent and (s is section or s.level > 1)
        )
        described = any(columns.keys() & {"decision", "read", "write"} for _, columns, _ in candidates)
        for place, columns, first_column_is_atom in candidates:
            has = columns.keys()
            first_of_home = home is not None and home not in served
            if not first_column_is_atom:
                accepted = first_of_home and bool(has & {"decision", "read", "write"})
            elif has >= {"read", "write"}:
                accepted = not (concluding and tables) and (
                    "decision" in has or first_of_home or not tables or "dependency" not in has
                )
            elif concluding:
                accepted = False
            elif first_of_home:
                accepted = bool(has & {"decision", "read", "write"}) or (
                    not described and (home is section or "result" not in has)
                )
            elif tables:
                accepted = "decision" in has and bool(has & {"read", "write", "dependency"})
            else:
                accepted = bool(has & {"decision", "read", "write"})
            if accepted:
                served.add(home)
                tables.append(_read_table(section.blocks, place, columns, path))
    return tables


def _candidates(section: Section, vocabulary: Vocabulary) -> Iterator[tuple[int, Columns, bool]]:
    for place, block in enumerate(section.blocks):
        if block.kind == "table" and (header := cells(block.lines[0])):
            first = without_remarks(key(header[0]))
            if _ATOM_COLUMN.fullmatch(first):
                yield place, columns_of(header, vocabulary), True
            elif first in words.ID_COLUMNS and len(block.lines) > 2 and _starts_with_id(block.lines[2]):
                yield place, columns_of(header, vocabulary), False


def _starts_with_id(row: str) -> bool:
    return bool(IS_ID.match(plain(row[:40]).lstrip("| ")))


def _read_table(blocks: list[Block], place: int, columns: Columns, path: str) -> AtomTable:
    header, *body = rows(blocks[place])
    damage = []
    for block in map(blocks.__getitem__, range(place + 1, len(blocks))):
        if block.kind != "text" or block.lines[0].lstrip()[:1] != "|" or not _starts_with_id(block.lines[0]):
            break
        damage.append(Stated(say("a blank line or a comment cuts these rows off from their table"), block.line))
        body += [Row(number, cells(text), block) for number, text in enumerate(block.lines, block.line)]
    if blocks[place].lines[0].rstrip(" \t").endswith("\u3000"):
        damage.append(Stated(say("GitHub shows no table when a full-width space follows the header"), header.line))

    atoms: list[Atom] = []
    for row in body:
        if cause := _damage(row, len(header.cells)):
            damage.append(Stated(cause, row.line))
            row = row._replace(cells=_mended(row.cells))
        if (len(row.cells) > 1 and any(row.cells[1:])) or (row.cells and IS_ID.fullmatch(plain(row.cells[0]))):
            atoms.append(_read_atom(row, columns, atoms[-1] if atoms else None, path))
    dependency_columns = tuple(header.cells[column] for column in columns.get("dependency", ()))
    edges = derive_edges(atoms, header.line)
    return AtomTable(
        header.line, "read" in columns, "write" in columns, dependency_columns, tuple(atoms), edges, (), tuple(damage)
    )


def _damage(row: Row, width: int) -> str | None:
    if len(row.cells) < width and any("｜" in cell for cell in row.cells):
        return say("a full-width pipe (｜) does not divide cells; use |")
    if len(row.cells) == 1 and not IS_ID.fullmatch(plain(row.cells[0])):
        return say("this text becomes a row of the table; add a blank line above it")
    if len(row.cells) >= width and sum(cell.count("`") % 2 for cell in row.cells) > 1:
        return say("a pipe divides cells even in a code span; write it as \\|")
    if any(row.cells[width:]):
        return say(
            "this row has {cells} cells and the header {header}, so its end is dropped",
            cells=len(row.cells),
            header=width,
        )
    return None


def _mended(row: list[str]) -> list[str]:
    """The cells as their writer meant them."""
    mended: list[list[str]] = []
    in_code = False
    for cell in cells("|".join(cell.replace("|", "\\|") for cell in row).replace("｜", "|")):
        if in_code:
            mended[-1].append(cell)
        else:
            mended.append([cell])
        in_code ^= cell.count("`") % 2 == 1
    return ["|".join(parts) for parts in mended]


def _read_atom(row: Row, columns: Columns, above: Atom | None, path: str) -> Atom:
    def text(kind: str) -> str:
        return next((row.cells[column] for column in columns.get(kind, ()) if column < len(row.cells)), "")

    def state(kind: str, cell_above: Cell | None) -> Cell | None:
        return read_cell(text(kind), cell_above, path) if kind in columns else None

    first = plain(row.cells[0])
    named = _ROW_ID.match(undecorated(first))
    reads, writes = state("read", above.reads if above else None), state("write", above.writes if above else None)
    return Atom(
        named[1] if named else first[:40] or f"({row.line})",
        row.line,
        without_emphasis(text("decision")),
        reads,
        writes,
        wanted_conclusions(reads) if reads else (),
        plain_paths(reads) if reads else (),
    )
