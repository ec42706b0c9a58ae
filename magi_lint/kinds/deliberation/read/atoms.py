"""Decomposition tables, and lists that serve as one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID, IS_ID, prefix
from magi_lint.kinds.deliberation.model import Atom, AtomTable
from magi_lint.kinds.deliberation.read.columns import DESCRIBING, STATE, Columns, Vocabulary, column_named, columns_of
from magi_lint.kinds.deliberation.read.headings import Role, role_of
from magi_lint.kinds.deliberation.read.lines import Said, span_within, value_at
from magi_lint.kinds.deliberation.read.state import derive_edges, read_atom
from magi_lint.markup.blocks import Block, cells
from magi_lint.markup.document import Row, Section, rows
from magi_lint.markup.text import Stated, key, plain, undecorated

_ROW_ID = pattern(rf"(?:(?i:atom) ?)?({ID}(?:[-.]\w{{1,3}})?)(?![A-Za-z0-9])")
_LABEL = pattern(r"(?:^|(?<=[/|、,;。.(—–] )|(?<=[/|、,;。(]))([^:/|、,;。.(—–]{1,24}):")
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


def _home(section: Section) -> Section | None:
    """The decomposition or re-MAGI heading that a section stands under."""
    above = (above for above in section.lineage() if above.level > 1 or above.line > 1)
    return next(
        (
            home
            for home in above
            if words.DECOMPOSITION.search(home.key or key(home.title)) or role_of(home.key) is Role.RE_MAGI
        ),
        None,
    )


def _candidates(sections: list[Section], vocabulary: Vocabulary) -> Iterator[_Candidate]:
    for section in sections:
        for place, block in enumerate(section.blocks):
            if block.kind == "table":
                header, *body = rows(block)
                columns = columns_of(header.cells, [row.cells for row in body], vocabulary)
                ids = [
                    found[1] for row in body if row.cells and (found := _ROW_ID.match(undecorated(plain(row.cells[0]))))
                ]
                if "id" in columns or 2 * len(ids) > len(body):
                    yield _Candidate(section, place, {"id": [0]} | columns, "id" in columns, set(map(prefix, ids)))


def read_tables(sections: list[Section], lines: Sequence[Said], path: str, vocabulary: Vocabulary) -> list[AtomTable]:
    candidates = list(_candidates(sections, vocabulary))
    named = [one for one in candidates if "guessed" not in one.columns]
    sure = [one for one in named if one.columns.keys() >= STATE or (one.is_named and one.columns.keys() & DESCRIBING)]
    tables: list[AtomTable] = []
    for section, place, columns, is_named, prefixes in candidates:
        home = _home(section)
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
            tables.append(_read_table(section.blocks, place, columns, path))
    return sorted([*tables, *_lists(lines, path, vocabulary, is_first=not tables)])


def _lists(lines: Sequence[Said], path: str, vocabulary: Vocabulary, *, is_first: bool) -> Iterator[AtomTable]:
    homes = {
        section: _home(section) or (lines[0].section if is_first else None)
        for section in {said.section for said in lines}
    }
    items: dict[Section, list[dict[str, Stated]]] = {}
    for place, said in enumerate(lines):
        if (home := homes[said.section]) is None or said.block.kind not in ("text", "heading"):
            continue
        text = undecorated(said.text)
        if (found := _ROW_ID.match(text)) and not (home in items and items[home][-1]["id"].text == found[1]):
            title = text[found.end() :].strip(" :—-")
            items.setdefault(home, []).append(
                {"id": Stated(found[1], said.line, span_within(said, found[1])), "decision": said.states(title)}
            )
        labels = [(label, kind) for label in _LABEL.finditer(text) if (kind := column_named(label[1], vocabulary))]
        for (label, kind), stop in zip(labels, [*(label.start() for label, _ in labels[1:]), len(text)], strict=False):
            value = text[label.end() : stop].strip(" /|、,;。") or (
                value_at(lines, place)
                if label.start() == 0
                and not said.labelled[1]
                and place + 1 < len(lines)
                and lines[place + 1].block.level > said.block.level
                else ""
            )
            for item in items.get(home, [])[-1:]:
                item.setdefault(kind, said.states(value) if kind != "dependency" else said.states(label[1].strip()))
    for home, listed in items.items():
        has = {kind for item in listed for kind in item} & {*STATE, "dependency"}
        if has >= STATE or (is_first and has and words.DECOMPOSITION.search(home.key or key(home.title))):
            listed = [
                item
                for item in listed
                if item.keys() & has
                or item["id"].text not in {other["id"].text for other in listed if other.keys() & has}
            ]
            blanks = [{kind: Stated("", item["id"].line) for kind in has & STATE} | item for item in listed]
            declared = [item["dependency"] for item in listed if "dependency" in item][:1]
            yield _table(listed[0]["id"].line, blanks, has, declared, path)


def _table(line: int, items: list[dict[str, Stated]], has: set[str], declared: list[Stated], path: str) -> AtomTable:
    atoms: list[Atom] = []
    for item in items:
        atoms.append(read_atom(item, atoms[-1] if atoms else None, path))
    return AtomTable(
        line,
        "read" in has,
        "write" in has,
        tuple(declared),
        tuple(atoms),
        derive_edges(atoms, line),
    )


def _read_table(blocks: list[Block], place: int, columns: Columns, path: str) -> AtomTable:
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
            named = _ROW_ID.match(undecorated(first := plain(item["id"].text)))
            items.append(
                item | {"id": item["id"]._replace(text=named[1] if named else first[:_LONGEST_ID] or f"({row.line})")}
            )
    declared, guessed = (
        [Stated.at(header.cells[at], header.spans[at]) for at in columns.get(kind, ())]
        for kind in ("dependency", "guessed")
    )
    return _table(header.line, items, set(columns), declared, path)._replace(
        damage=tuple(damage), guessed_columns=tuple(guessed)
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
