"""The read and write cells of an atom table, the order that follows from them, and the order that the log claims."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from unicodedata import normalize

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.base.ordering import Order, invert
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, IS_ID, mentions
from magi_lint.kinds.deliberation.model import Atom, AtomTable, Cell, DrawnArrow, DrawnGraph, Edge, ParallelClaim
from magi_lint.kinds.deliberation.read.lines import BRACKETS_AND_DASHES, TextLine, is_blank_or_todo, without_struck_text
from magi_lint.markup.blocks import Block
from magi_lint.markup.text import (
    LONGEST,
    Stated,
    key,
    mask_code,
    mask_remarks,
    plain,
    without_emphasis,
    without_remarks,
)

#: An atom's cells, by the kind of their column.
Cells = dict[str, Stated]

_SEPARATOR = pattern(
    r"(?<=[ \0])/|/(?= )|(?<=[^\x01-\x7f])[/+]|[/+](?=[^\x01-\x7f])|(?<= )\+|[、,;。]|・(?![ァ-ン])"
    r"|<br ?/?>|(?<=\0) ?(?:と|and|および) ?(?=\0)"
)
_BOLD = pattern(r"(?<!/)\*\*(?!/)|`")
_FILE = pattern(r"(?<![\w./*-])[\w./-]*[A-Za-z]\w\.[a-z]{1,5}(?![\w/*]|\.\w)")
_LONGEST_CELL, _LONGEST_PATH = 20_000, 300
_DASHES = "-—–―ー−‐_ "
_WANTS = pattern(
    rf"(?P<before>(?i:{words.CONCLUSION_OF[0]}))?(?<![A-Za-z0-9-])(?P<ids>{ID_LIST})(?(before)|(?:{words.CONCLUSION_OF[1]}))"
)
_PATH = pattern(r"((?:[^\s/*?{}<>$~:()\[\]]+/)+[^\s/*?{}<>$~:()\[\]#]*)(?::\d[\d-]*|#\S*)?")
_CLAUSE_END = pattern(r"。|[.;] |ため|ので|が、|, (?:but|so|while|then) |「[^「」]*」|\"[^\"]*\"")
_PARALLEL = "|".join(words.PARALLEL)
#: `ids` are called parallel: with each other, or with the `others`, which Japanese names first and English last.
_CLAIM = pattern(
    rf"(?<![A-Za-z0-9])(?P<ids>{ID_LIST})[}})]? ?(?:[はがもを:]|(?:are|is|can|may|runs?)\b)"
    rf"(?: ?(?P<others>{ID_LIST}) ?(?:と|から)は?)?[^A-Z、,→]{{0,24}}?(?:{_PARALLEL})"
    rf"(?:\w* (?:of|with|to|from) (?P<later_others>{ID_LIST})|[^、,]{{0,16}})"
    rf"|^(?i:{_PARALLEL})(?:実行)?(?:可能?)?: ?(?P<listed>{ID_LIST})"
)
_MOST_ATOMS_IN_A_CLAIM = 50
#: In Mermaid: a node's text, an edge's text, a comment and a class.
_MERMAID_TEXT = pattern(r'"[^"]*"|\[[^\]]*\]+|\([^)]*\)+|\{[^}]*\}+|\|[^|]*\||%%.*|:::\w+')
_MERMAID_ARROW = pattern(r"(?:(?:--|==|-\.) [^>]{0,80}?)?(?:-{2,}|={2,}|-?\.+-)>")


def atom_table(line: int, rows: list[Cells], columns: set[str], declared: list[Stated], path: str) -> AtomTable:
    """A table with its derived edges. `declared` are the names of its dependency columns."""
    atoms: list[Atom] = []
    for row in rows:
        blank = {kind: Stated("", row["id"].line) for kind in columns & {"read", "write"}}
        atoms.append(_read_atom(blank | row, atoms[-1] if atoms else None, path))
    edges = _derive_edges(atoms, line)
    return AtomTable(line, "read" in columns, "write" in columns, tuple(declared), tuple(atoms), edges)


def _read_atom(cells: Cells, above: Atom | None, path: str) -> Atom:
    reads = _read_cell(cells["read"], above and above.reads, path) if "read" in cells else None
    return Atom(
        id=cells["id"].text,
        line=cells["id"].line,
        span=cells["id"].span,
        title=without_emphasis(cells["decision"].text) if "decision" in cells else "",
        reads=reads,
        writes=_read_cell(cells["write"], above and above.writes, path) if "write" in cells else None,
        wants=tuple(_locate(cells["read"], name) for name in _wanted_conclusions(reads)) if reads else (),
        named_paths=tuple(_locate(cells["read"], name) for name in _plain_paths(reads)) if reads else (),
    )


def _locate(cell: Stated, word: str) -> Stated:
    """A word of a cell, with its own span if the cell's text is as in the source."""
    start = cell.text.find(word)
    is_verbatim = cell.span and start >= 0 and cell.span.end - cell.span.start == len(cell.text)
    return Stated(word, cell.line, cell.span.part(start, start + len(word)) if cell.span and is_verbatim else cell.span)


def _read_cell(stated: Stated, above: Cell | None, own_path: str) -> Cell:
    text = without_struck_text(stated.text).strip()
    whole = key(text)
    bare = whole.replace("&nbsp;", "").replace("<br>", "")
    is_column_name = bare.strip(BRACKETS_AND_DASHES + ":") in words.STATE_COLUMN_NAMES
    if is_blank_or_todo(bare) or is_column_name or (whole in words.DITTO and not above):
        return Cell(text, lack="template" if whole.strip(_DASHES) else "blank", span=stated.span)
    if above and whole in words.DITTO:
        return above._replace(lack=None, span=stated.span)
    own_names = (own_path, own_path.rpartition("/")[2])
    shared = tuple(item for item in _items(text) if _is_shared(item) and item not in own_names)
    files = tuple(dict.fromkeys(name for item in shared for name in _FILE.findall(without_remarks(item[:LONGEST]))))
    return Cell(text, shared, span=stated.span, files=files)


def _items(text: str) -> Iterator[str]:
    """The items of state that a cell lists."""
    text = normalize("NFKC", text[:_LONGEST_CELL].replace("＋", " + "))
    start = 0
    for separator in _SEPARATOR.finditer(mask_remarks(mask_code(text, "\0")) + ","):
        item = " ".join(_BOLD.sub("", text[start : separator.start()]).split())
        # `src/a.py（新規）` is that file.
        bare = without_remarks(item) if item.endswith(")") else item
        item = bare if bare.isascii() and " " not in bare and ("/" in bare or "." in bare) else item
        yield (item[1:-1] if item[:1] + item[-1:] == "「」" else item).removeprefix("./").removesuffix(".")
        start = separator.end()


def _is_shared(item: str) -> bool:
    """Whether an item is state that another atom could use: neither "none" nor the log itself."""
    bare = without_remarks(item.lower())
    return bool(bare.strip(_DASHES)) and not words.NOTHING.fullmatch(bare) and not bare.startswith(words.THE_LOG_ITSELF)


def _wanted_conclusions(cell: Cell) -> tuple[str, ...]:
    items = (plain(item) for item in cell.items if not words.has_any(item.lower(), words.ANOTHER_RECORD))
    lists = (found["ids"] for item in items for found in _WANTS.finditer(item))
    return tuple(dict.fromkeys(name for names in lists for name in mentions(names)))


def _plain_paths(cell: Cell) -> tuple[str, ...]:
    """The paths that its items are, or start with; none if the cell says that something is not there."""
    paths = tuple(filter(None, (_plain_path(item) for item in cell.items if "/" in item)))
    return () if paths and words.has_any(key(mask_code(cell.text[:LONGEST])), words.NO_SUCH_FILE) else paths


def _plain_path(item: str) -> str | None:
    found = _PATH.fullmatch(without_remarks(item[:_LONGEST_PATH]).partition(" ")[0])
    if found is None or "..." in found[1]:
        return None
    # Japanese runs on from a path with no space: `src/a.pyの設定`.
    return found[1] if found[1][-1:].isascii() else None


def _folded(item: str) -> str:
    """An item as it is compared: letter case matters in a file's name, but not in a phrase."""
    return item.lower() if " " in item else item


def _derive_edges(atoms: Sequence[Atom], line: int) -> tuple[Edge, ...]:
    """An atom comes after those that its read cell names, and after those that write an item that it reads."""
    ids = dict.fromkeys(atom.id for atom in atoms)
    edges: dict[tuple[str, str], str | None] = {}

    def add(earlier: str, later: str, item: str | None) -> None:
        edges.setdefault((earlier, later), item)
        if len(edges) > limits.EDGES:
            limits.enforce(len(edges), limits.EDGES, say("dependencies between atoms"), line)

    for atom in atoms:
        # The apostrophe of "A1's conclusion" is not the prime of the id `A1'`.
        for name in mentions(plain(atom.reads.text).replace("'s ", " ") if atom.reads else "", ids):
            if name in ids and name != atom.id:
                add(name, atom.id, None)
    named = Order(ids, edges)
    writers = invert({atom.id: map(_folded, atom.writes.items) for atom in atoms if atom.writes})
    for atom in atoms:
        for item in dict.fromkeys(atom.reads.items if atom.reads else ()):
            for writer in writers.get(_folded(item), ()):
                # An atom may read a file as it stands before a later atom changes it.
                if not named.leads_to(atom.id, writer):
                    add(writer, atom.id, item)
    return tuple(Edge(*pair, edges[pair]) for pair in sorted(edges))


def parallel_claims(table: AtomTable, lines: Iterable[TextLine]) -> Iterator[ParallelClaim]:
    """The clauses that call atoms of the table parallel or independent."""
    ids = dict.fromkeys(atom.id for atom in table.atoms)

    def atoms_in(text: str | None) -> list[str]:
        return [name for name in dict.fromkeys(mentions(text or "", ids)) if name in ids][:_MOST_ATOMS_IN_A_CLAIM]

    for line in lines:
        if line.block.kind != "text" or not (words.has_any(line.lowered, words.PARALLEL) and IS_ID.search(line.text)):
            continue
        for claim in (claim for clause in _CLAUSE_END.split(line.text) for claim in _CLAIM.finditer(clause)):
            named, others = atoms_in(claim["ids"] or claim["listed"]), claim["others"] or claim["later_others"]
            # "A3 is independent of A1 and A2" says nothing of A1 against A2.
            groups: Iterable[Sequence[str]] = product(named, atoms_in(others)) if others else [named]
            if not (words.has_any(claim[0], words.NEGATION) or claim[0].endswith(("か", "?"))):
                yield from (ParallelClaim(line.line, tuple(atoms)) for atoms in groups if len(set(atoms)) > 1)


def drawn_graphs(blocks: Iterable[Block]) -> Iterator[DrawnGraph]:
    """The Mermaid flowcharts that have atom ids for nodes."""
    for block in blocks:
        is_mermaid = block.kind == "fence" and block.lines[0].strip("`~ ").lower() == "mermaid"
        if not (is_mermaid and any(text.strip().startswith(("graph", "flowchart")) for text in block.lines)):
            continue
        nodes, arrows = [], []
        for number, text in enumerate(block.lines, block.line):
            # An arrow marked "depends on" or "reads" points at the earlier atom, or may.
            is_worded = "|" in text or " -- " in text
            is_reversible = is_worded and words.has_any(text.lower(), words.BACKWARD_ARROWS)
            for statement in _MERMAID_TEXT.sub("", text[:LONGEST]).split(";"):
                steps = [part.replace("&", " ").split() for part in _MERMAID_ARROW.split(statement)]
                steps = [[name for name in names if IS_ID.fullmatch(name)] for names in steps]
                if not statement.strip().startswith(("subgraph", "style", "class")):
                    nodes += [Stated(name, number) for names in steps for name in names]
                pairs = (pair for sources, targets in pairwise(steps) for pair in product(sources, targets))
                arrows += [DrawnArrow(number, *pair) for pair in pairs if not is_reversible]
                limits.enforce(len(arrows), limits.EDGES, say("dependencies between atoms"), number)
        if nodes:
            yield DrawnGraph(block.line, tuple(nodes), tuple(arrows))
