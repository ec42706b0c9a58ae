"""Which tables and lists declare atoms, and what each of their columns holds."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, IS_ID, LEADING_ID, prefix
from magi_lint.kinds.deliberation.model import AtomTable
from magi_lint.kinds.deliberation.read.headings import decomposition_above, is_decomposition
from magi_lint.kinds.deliberation.read.lines import TextLine, continuation
from magi_lint.kinds.deliberation.read.state import Cells, atom_table
from magi_lint.markup.blocks import Block, cells
from magi_lint.markup.document import Row, Section, rows
from magi_lint.markup.text import Stated, key, plain, undecorated, without_remarks

#: The config's own column names, under keys such as `read-columns`.
Vocabulary = Mapping[str, Sequence[str]]
#: For each kind of column, its positions in the table.
Columns = dict[str, list[int]]

_STATE = {"read", "write"}
_DESCRIBING = {"decision", *_STATE}
_COLUMN = pattern("|".join(f"(?P<{kind}>{source})" for kind, source in words.COLUMNS.items()))
_ONLY_IDS = pattern(ID_LIST)
_LABEL = pattern(r"(?:^|(?<=[/|、,;。.(—–] )|(?<=[/|、,;。(]))([^:/|、,;。.(—–]{1,24}):")
_LONGEST_ID = 40


class _Candidate(NamedTuple):
    """A table with an id column, which may or may not declare atoms."""

    section: Section
    block_index: int
    columns: Columns
    has_atom_header: bool
    prefixes: set[str]


def _column_kind(name: str, vocabulary: Vocabulary) -> str | None:
    whole = undecorated(key(name))
    bare = without_remarks(whole)
    for kind in words.COLUMNS:
        if bare in map(key, vocabulary.get(f"{kind}-columns", ())):
            return kind
    if found := _COLUMN.match(bare.replace("_", " ")) or _COLUMN.match(whole):
        return found.lastgroup
    return "voice" if bare.startswith(words.VOICE_SPELLINGS) else None


def _columns(header: list[str], body: Sequence[list[str]], vocabulary: Vocabulary) -> Columns:
    """The positions of each kind of column that a table has."""
    found: Columns = {}
    unknown = []
    for index, name in enumerate(header):
        kind = _column_kind(name, vocabulary)
        if kind and (index < 2 if kind == "id" else index):
            found.setdefault(kind, []).append(index)
        elif index:
            unknown.append(index)
    paired = {
        kind: indexes
        for kind, names in words.PAIRED_COLUMNS.items()
        if (indexes := [index for index in unknown if key(header[index]).startswith(names)])
    }
    if (paired | found).keys() >= _STATE:
        found = paired | found
        # Beside the state, a column of atom ids declares an order, whatever it is called.
        for index in sorted({*unknown} - {found["read"][0], found["write"][0]}):
            if any(_ONLY_IDS.fullmatch(plain(row[index])) for row in body if index < len(row)):
                found.setdefault("dependency", [index])
    return found


def is_atom_header(header: list[str], vocabulary: Vocabulary) -> bool:
    """Whether a header alone shows a decomposition table."""
    columns = _columns(header, (), vocabulary).keys()
    return "id" in columns and bool(columns & _DESCRIBING)


def _candidates(sections: list[Section], vocabulary: Vocabulary) -> Iterator[_Candidate]:
    for section in sections:
        for index, block in enumerate(section.blocks):
            if block.kind == "table":
                header, *body = rows(block)
                columns = _columns(header.cells, [row.cells for row in body], vocabulary)
                firsts = (LEADING_ID.match(undecorated(plain(row.cells[0]))) for row in body if row.cells)
                ids = [found[1] for found in firsts if found]
                if "id" in columns or 2 * len(ids) > len(body):
                    yield _Candidate(section, index, {"id": [0]} | columns, "id" in columns, set(map(prefix, ids)))


def read_tables(
    sections: list[Section], lines: Sequence[TextLine], path: str, vocabulary: Vocabulary
) -> list[AtomTable]:
    """The tables and lists that declare atoms, in order."""
    candidates = list(_candidates(sections, vocabulary))
    clearest = next(filter(_is_clearly_atoms, candidates), None)
    tables: list[AtomTable] = []
    with_table: set[Section | None] = set()
    for candidate in candidates:
        section = candidate.section
        if _declares_atoms(candidate, clearest, is_first=not tables):
            with_table.add(decomposition_above(section))
            tables.append(_read_table(section.blocks, candidate.block_index, candidate.columns, path, vocabulary))
    return sorted([*tables, *_read_lists(lines, with_table, path, vocabulary)])


def _is_clearly_atoms(table: _Candidate) -> bool:
    return table.columns.keys() >= _STATE or (table.has_atom_header and bool(table.columns.keys() & _DESCRIBING))


def _declares_atoms(table: _Candidate, clearest: _Candidate | None, *, is_first: bool) -> bool:
    """Whether a table with ids is a decomposition, and not a table of results, a schedule or a list of facts."""
    section, has = table.section, table.columns.keys()
    decomposition = decomposition_above(section)
    titles = (above.key for above in section.lineage() if above.level > 1 or above is section)
    concludes = decomposition is not section and any(words.has_any(title, words.CONCLUDING) for title in titles)
    has_atom_ids = table.has_atom_header or clearest is None or bool(table.prefixes & clearest.prefixes)
    is_placed = table.has_atom_header or decomposition is not None
    if has >= _STATE:
        is_schedule = "dependency" in has and "decision" not in has and not decomposition
        return (has_atom_ids or decomposition is not None) and (is_first or not (concludes or is_schedule))
    if concludes or not has_atom_ids or "voice" in has:
        return False
    if not is_first:
        declares = is_placed and bool(has & {*_STATE, "dependency"})
        return "decision" in has and (declares or (decomposition is section and "result" not in has))
    is_only_one = clearest is None and decomposition is not None and (decomposition is section or "result" not in has)
    return (is_only_one and table.has_atom_header) or (is_placed and bool(has & _DESCRIBING))


def _read_table(blocks: list[Block], index: int, columns: Columns, path: str, vocabulary: Vocabulary) -> AtomTable:
    header, *body = rows(blocks[index])
    damage, atoms = [], []
    for block in map(blocks.__getitem__, range(index + 1, len(blocks))):
        if block.kind != "text" or block.lines[0][:1] != "|" or not IS_ID.match(plain(block.lines[0]).lstrip("| ")):
            break
        damage.append(Stated(say("a blank line or a comment cuts these rows off from their table"), block.line))
        body += [Row(number, cells(text), block) for number, text in enumerate(block.lines, block.line)]
    if blocks[index].lines[0].rstrip(" \t").endswith("\u3000"):
        damage.append(Stated(say("GitHub shows no table when a full-width space follows the header"), header.line))
    for row in body:
        found = list(map(Stated.at, row.cells, row.spans))
        if cause := _damage(row, len(header.cells)):
            damage.append(Stated(cause, row.line))
            found = [Stated(text, row.line) for text in _cells_as_meant(row.cells)]
        if any(cell.text for cell in found[1:]) or (found and IS_ID.fullmatch(plain(found[0].text))):
            atom = {kind: found[at[0]] if at[0] < len(found) else Stated("", row.line) for kind, at in columns.items()}
            if _STATE.isdisjoint(columns):
                atom |= _state_in_one_cell(found, vocabulary)
            named = LEADING_ID.match(undecorated(first := plain(atom["id"].text)))
            name = named[1] if named else first[:_LONGEST_ID] or f"({row.line})"
            atoms.append(atom | {"id": atom["id"]._replace(text=name)})
    declared = [Stated.at(header.cells[at], header.spans[at]) for at in columns.get("dependency", ())]
    has = {*columns, *(kind for atom in atoms for kind in atom)}
    return atom_table(header.line, atoms, has, declared, path)._replace(damage=tuple(damage))


def _state_in_one_cell(row: list[Stated], vocabulary: Vocabulary) -> Cells:
    """The read and write state of a row that gives both under labels within a cell."""
    parts = ((cell, _labelled_parts(plain(cell.text).replace("<br>", "; "), vocabulary)) for cell in row)
    return {kind: cell._replace(text=value) for cell, found in parts for kind, value in found if kind in _STATE}


def _damage(row: Row, width: int) -> str | None:
    """Why a row does not render as it was meant; None if it does."""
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


def _cells_as_meant(row: list[str]) -> list[str]:
    """The cells of a damaged row: divided at full-width pipes, and not within code spans."""
    merged: list[list[str]] = []
    in_code = False
    for cell in cells("|".join(cell.replace("|", "\\|") for cell in row).replace("｜", "|")):
        if in_code:
            merged[-1].append(cell)
        else:
            merged.append([cell])
        in_code ^= cell.count("`") % 2 == 1
    return ["|".join(parts) for parts in merged]


def _read_lists(
    lines: Sequence[TextLine], with_table: Collection[Section | None], path: str, vocabulary: Vocabulary
) -> Iterator[AtomTable]:
    """Lists of atoms with read and write labels. In a log with no table, the list may stand anywhere."""
    decompositions = {section: decomposition_above(section) for section in {line.section for line in lines}}
    for decomposition, group in groupby(lines, lambda line: decompositions[line.section]):
        if with_table and (decomposition is None or decomposition in with_table):
            continue
        atoms = _listed_atoms([line for line in group if line.block.kind in ("text", "heading")], vocabulary)
        has = {kind for atom in atoms for kind in atom} & {*_STATE, "dependency"}
        is_due = not with_table and decomposition is not None and is_decomposition(decomposition)
        if has >= _STATE or (has and is_due):
            # An id that leads a line again is no second atom.
            declared = {atom["id"].text for atom in atoms if atom.keys() & has}
            atoms = [atom for atom in atoms if atom.keys() & has or (is_due and atom["id"].text not in declared)]
            ordering = [atom["dependency"] for atom in atoms if "dependency" in atom]
            yield atom_table(atoms[0]["id"].line, atoms, has, ordering[:1], path)


def _listed_atoms(lines: Sequence[TextLine], vocabulary: Vocabulary) -> list[Cells]:
    atoms: list[Cells] = []
    for index, line in enumerate(lines):
        text = undecorated(line.text)
        if (found := LEADING_ID.match(text)) and not (atoms and atoms[-1]["id"].text == found[1]):
            name = Stated(found[1], line.line, line.span_of(found[1]))
            atoms.append({"id": name, "decision": line.as_stated(text[found.end() :].strip(" :—-"))})
        for kind, value in _labelled_parts(text, vocabulary) if atoms and ":" in text else ():
            nested = (other.text for other in continuation(lines, index) if other.block.level > line.block.level)
            atoms[-1].setdefault(kind, line.as_stated(value or " / ".join(nested).strip()))
    return atoms


def _labelled_parts(text: str, vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """Each kind of column and its value in `reads: survey; writes: policy`. A dependency's value is its label."""
    labels = [(label, kind) for label in _LABEL.finditer(text) if (kind := _column_kind(label[1], vocabulary))]
    stops = [*(label.start() for label, _ in labels[1:]), len(text)]
    for (label, kind), stop in zip(labels, stops, strict=False):
        value = label[1] if kind == "dependency" else text[label.end() : stop]
        yield kind, value.strip(" /|、,;。")
