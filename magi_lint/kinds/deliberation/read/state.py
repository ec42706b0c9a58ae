"""The read and write cells of an atom table, and the order that follows from them."""

from collections.abc import Iterator, Mapping, Sequence
from unicodedata import normalize

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.base.ordering import Order, users
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, mentions, prefix
from magi_lint.kinds.deliberation.model import Atom, AtomTable, Cell, Edge
from magi_lint.kinds.deliberation.read.lines import is_unwritten, unstruck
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

_SEPARATOR = pattern(
    r"(?<=[ \0])/|/(?= )|(?<=[^\x01-\x7f])[/+]|[/+](?=[^\x01-\x7f])|(?<= )\+|[、,;。]|・(?![ァ-ン])"
    r"|<br ?/?>|(?<=\0) ?(?:と|and|および) ?(?=\0)"
)
_BOLD = pattern(r"(?<!/)\*\*(?!/)|`")
_FILE_OR_CODE = pattern(r"`|(?!(?i:n/a)\b)[A-Za-z][./_][A-Za-z]")
_FILE = pattern(r"(?<![\w./*-])[\w./-]*[A-Za-z]\w\.[a-z]{1,5}(?![\w/*]|\.\w)")
_LONGEST_CELL, _LONGEST_PATH = 20_000, 300
_CLAIMS_REACH = 16
_DASHES = "-—–―ー−‐_ "
_COLUMN_NAME = pattern(rf"[(\[<{{]*(?:{words.STATE_COLUMN_NAMES})[)\]>}}]*|&nbsp;|<br>")
_WANTS = pattern(
    rf"(?P<before>(?i:{words.CONCLUSION_OF[0]}))?(?<![A-Za-z0-9-])(?P<ids>{ID_LIST})(?(before)|(?:{words.CONCLUSION_OF[1]}))"
)
_PATH = pattern(r"((?:[^\s/*?{}<>$~:()\[\]]+/)+[^\s/*?{}<>$~:()\[\]#]*)(?::\d[\d-]*|#\S*)?")


def atom_table(
    line: int, items: list[dict[str, Stated]], has: set[str], declared: list[Stated], path: str
) -> AtomTable:
    """Each item holds an atom's cells by their kind. `declared` are the names of dependency columns."""
    atoms: list[Atom] = []
    for item in items:
        atoms.append(_read_atom(item, atoms[-1] if atoms else None, path))
    return AtomTable(line, "read" in has, "write" in has, tuple(declared), tuple(atoms), derive_edges(atoms, line))


def _read_atom(cells: Mapping[str, Stated], above: Atom | None, path: str) -> Atom:
    reads = _read_cell(cells["read"], above and above.reads, path) if "read" in cells else None
    return Atom(
        id=cells["id"].text,
        line=cells["id"].line,
        span=cells["id"].span,
        title=without_emphasis(cells["decision"].text) if "decision" in cells else "",
        reads=reads,
        writes=_read_cell(cells["write"], above and above.writes, path) if "write" in cells else None,
        wants=tuple(_within(cells["read"], name) for name in _wanted_conclusions(reads)) if reads else (),
        named_paths=tuple(_within(cells["read"], name) for name in _plain_paths(reads)) if reads else (),
        claim=next((cell for kind, cell in cells.items() if _claims_an_order(kind, cell.text, cells["id"].text)), None),
    )


def _claims_an_order(kind: str, text: str, own: str) -> bool:
    if kind in ("id", "dependency", "unclear") or not words.DECLARES_AN_ORDER.search(text.lower()):
        return False
    near = (
        item[max(found.start() - _CLAIMS_REACH, 0) : found.end() + _CLAIMS_REACH]
        for item in _items(text)
        for found in words.DECLARES_AN_ORDER.finditer(item.lower())
    )
    names_another = any(name != own and prefix(name) == prefix(own) for part in near for name in mentions(part))
    return names_another or bool(words.CAN_RUN_IN_PARALLEL.search(text.lower()))


def _within(cell: Stated, word: str) -> Stated:
    start = cell.text.find(word)
    is_verbatim = cell.span and start >= 0 and cell.span.end - cell.span.start == len(cell.text)
    return Stated(word, cell.line, cell.span.part(start, start + len(word)) if cell.span and is_verbatim else cell.span)


def _read_cell(stated: Stated, above: Cell | None, own_path: str) -> Cell:
    text = unstruck(stated.text).strip()
    whole = key(text)
    if is_unwritten(whole) or _COLUMN_NAME.fullmatch(whole) or (words.DITTO.fullmatch(whole) and not above):
        return Cell(text, lack="template" if whole.strip(_DASHES) else "blank", span=stated.span)
    if above and words.DITTO.fullmatch(whole):
        return above._replace(lack=None, span=stated.span)
    own_names = (own_path, own_path.rpartition("/")[2])
    shared = tuple(item for item in _items(text) if _is_shared(item) and item not in own_names)
    files = tuple(dict.fromkeys(name for item in shared for name in _FILE.findall(without_remarks(item[:LONGEST]))))
    return Cell(text, shared, span=stated.span, is_unclear=_names_nothing(text), files=files)


def _names_nothing(text: str) -> bool:
    """Whether a cell opens with something other than a noun phrase, and has no path or code to make up for it."""
    whole = key(text[:LONGEST])
    first, *others = _items(without_remarks(whole) or whole.strip("()"))
    if _FILE_OR_CODE.search(text[:LONGEST]) or words.NAMES_STATE.match(first):
        return False
    is_taken_back = "(" in whole and not others and is_unwritten(whole.partition("(")[2])
    return is_taken_back or (_is_shared(first) and (is_unwritten(first) or bool(words.NO_NOUN_PHRASE.search(first))))


def _items(text: str) -> Iterator[str]:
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
    bare = without_remarks(item.lower())
    return bool(bare.strip(_DASHES)) and not words.NOTHING.fullmatch(bare) and not words.THE_LOG_ITSELF.match(bare)


def _wanted_conclusions(cell: Cell) -> tuple[str, ...]:
    items = (plain(item) for item in cell.items if not words.ELSEWHERE.search(item.lower()))
    lists = (found["ids"] for item in items for found in _WANTS.finditer(item))
    return tuple(dict.fromkeys(name for names in lists for name in mentions(names)))


def _plain_paths(cell: Cell) -> tuple[str, ...]:
    """The paths that its items are, or start with; none if the cell says that something is not there."""
    paths = tuple(filter(None, (_plain_path(item) for item in cell.items if "/" in item)))
    return () if paths and words.ABSENT.search(mask_code(cell.text[:LONGEST]).lower()) else paths


def _plain_path(item: str) -> str | None:
    found = _PATH.fullmatch(without_remarks(item[:_LONGEST_PATH]).partition(" ")[0])
    if found is None or "..." in found[1]:
        return None
    # Japanese runs on from a path with no space: `src/a.pyの設定`.
    return found[1] if found[1][-1:].isascii() else None


def _folded(item: str) -> str:
    """Letter case tells files apart, and not phrases."""
    return item.lower() if " " in item else item


def derive_edges(atoms: Sequence[Atom], line: int) -> tuple[Edge, ...]:
    ids = dict.fromkeys(atom.id for atom in atoms)
    edges: dict[tuple[str, str], str | None] = {}

    def add(earlier: str, later: str, item: str | None) -> None:
        edges.setdefault((earlier, later), item)
        if len(edges) > limits.EDGES:
            limits.enforce(len(edges), limits.EDGES, say("dependencies between atoms"), line)

    for atom in atoms:
        # In "A1's conclusion" the mark is no prime.
        for name in mentions(plain(atom.reads.text).replace("'s ", " ") if atom.reads else "", ids):
            if name in ids and name != atom.id:
                add(name, atom.id, None)
    named = Order(ids, edges)
    writers = users({atom.id: map(_folded, atom.writes.items) for atom in atoms if atom.writes})
    for atom in atoms:
        for item in dict.fromkeys(atom.reads.items if atom.reads else ()):
            for writer in writers.get(_folded(item), ()):
                # An atom may read a file as it stands before a later atom changes it.
                if not named.leads_to(atom.id, writer):
                    add(writer, atom.id, item)
    return tuple(Edge(*pair, edges[pair]) for pair in sorted(edges))
