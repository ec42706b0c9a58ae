"""Which tables hold atoms, and their rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import IS_ID, LEADING_ID, prefix
from magi_lint.kinds.deliberation.model import AtomTable
from magi_lint.kinds.deliberation.read.atom_lists import labelled_parts, read_lists
from magi_lint.kinds.deliberation.read.columns import DESCRIBING, STATE, Columns, Vocabulary, columns_of
from magi_lint.kinds.deliberation.read.headings import home_of
from magi_lint.kinds.deliberation.read.lines import Said
from magi_lint.kinds.deliberation.read.state import atom_table
from magi_lint.markup.blocks import Block, cells
from magi_lint.markup.document import Row, Section, rows
from magi_lint.markup.text import Stated, plain, undecorated

_LONGEST_ID = 40


class _Candidate(NamedTuple):
    section: Section
    place: int
    columns: Columns
    #: Whether its id column is headed `Atom`.
    is_named: bool
    prefixes: set[str]


def is_atom_header(header: list[str], vocabulary: Vocabulary) -> bool:
    """Whether a header alone shows a decomposition table."""
    columns = columns_of(header, (), vocabulary).keys()
    return "id" in columns and bool(columns & DESCRIBING)


def _candidates(sections: list[Section], vocabulary: Vocabulary) -> Iterator[_Candidate]:
    for section in sections:
        for place, block in enumerate(section.blocks):
            if block.kind == "table":
                header, *body = rows(block)
                columns = columns_of(header.cells, [row.cells for row in body], vocabulary)
                ids = [
                    found[1]
                    for row in body
                    if row.cells and (found := LEADING_ID.match(undecorated(plain(row.cells[0]))))
                ]
                if "id" in columns or 2 * len(ids) > len(body):
                    yield _Candidate(section, place, {"id": [0]} | columns, "id" in columns, set(map(prefix, ids)))


def read_tables(sections: list[Section], lines: Sequence[Said], path: str, vocabulary: Vocabulary) -> list[AtomTable]:
    candidates = list(_candidates(sections, vocabulary))
    named = [one for one in candidates if "guessed" not in one.columns]
    sure = [one for one in named if one.columns.keys() >= STATE or (one.is_named and one.columns.keys() & DESCRIBING)]
    tables: list[AtomTable] = []
    served: set[Section | None] = set()
    for section, place, columns, is_named, prefixes in candidates:
        home = home_of(section)
        if "guessed" in columns and (sure or tables or not (is_named or home or prefixes == {"A"})):
            columns = {kind: at for kind, at in columns.items() if kind in ("id", "decision")}
        has = columns.keys()
        concludes = home is not section and any(
            words.CONCLUDING.search(above.key) for above in section.lineage() if above.level > 1 or above is section
        )
        # Facts and steps have ids too, but not those of the atoms.
        holds_atoms = is_named or not sure or any(prefixes & one.prefixes for one in sure[:1])
        if has >= STATE:
            is_schedule = "dependency" in has and "decision" not in has and not home
            accepted = (holds_atoms or bool(home)) and not (tables and (concludes or is_schedule))
        elif concludes or not holds_atoms or "voice" in has:
            accepted = False
        elif tables:
            accepted = "decision" in has and (
                bool(has & {*STATE, "dependency"} and (is_named or home)) or (home is section and "result" not in has)
            )
        else:
            is_bare = home is not None and not sure and (is_named and (home is section or "result" not in has))
            accepted = is_bare or (bool(has & DESCRIBING) and (is_named or home is not None))
        if accepted:
            served.add(home)
            tables.append(_read_table(section.blocks, place, columns, path, vocabulary))
    return sorted([*tables, *read_lists(lines, served, path, vocabulary)])


def _read_table(blocks: list[Block], place: int, columns: Columns, path: str, vocabulary: Vocabulary) -> AtomTable:
    header, *body = rows(blocks[place])
    damage, items = [], []
    for block in map(blocks.__getitem__, range(place + 1, len(blocks))):
        if block.kind != "text" or block.lines[0][:1] != "|" or not IS_ID.match(plain(block.lines[0]).lstrip("| ")):
            break
        damage.append(Stated(say("a blank line or a comment cuts these rows off from their table"), block.line))
        body += [Row(number, cells(text), block) for number, text in enumerate(block.lines, block.line)]
    if blocks[place].lines[0].rstrip(" \t").endswith("\u3000"):
        damage.append(Stated(say("GitHub shows no table when a full-width space follows the header"), header.line))
    for row in body:
        found = list(map(Stated.at, row.cells, row.spans))
        if cause := _damage(row, len(header.cells)):
            damage.append(Stated(cause, row.line))
            found = [Stated(text, row.line) for text in _mended(row.cells)]
        if any(cell.text for cell in found[1:]) or (found and IS_ID.fullmatch(plain(found[0].text))):
            item = {kind: found[at[0]] if at[0] < len(found) else Stated("", row.line) for kind, at in columns.items()}
            item |= {} if columns.keys() & STATE else _state_in_one_cell(found, vocabulary)
            named = LEADING_ID.match(undecorated(first := plain(item["id"].text)))
            items.append(
                item | {"id": item["id"]._replace(text=named[1] if named else first[:_LONGEST_ID] or f"({row.line})")}
            )
    declared, guessed, unclear = (
        [Stated.at(header.cells[at], header.spans[at]) for at in columns.get(kind, ())]
        for kind in ("dependency", "guessed", "unclear")
    )
    labelled = STATE & {kind for item in items for kind in item}
    items = [{kind: Stated("", item["id"].line) for kind in labelled} | item for item in items]
    return atom_table(header.line, items, {*columns, *labelled}, declared, path)._replace(
        damage=tuple(damage), guessed_columns=tuple(guessed), unclear_columns=tuple(unclear)
    )


def _state_in_one_cell(row: list[Stated], vocabulary: Vocabulary) -> dict[str, Stated]:
    parts = ((cell, labelled_parts(plain(cell.text).replace("<br>", "; "), vocabulary)) for cell in row)
    return {kind: cell._replace(text=value) for cell, found in parts for kind, value in found if kind in STATE}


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
