"""The read and write cells of an atom table, and the order that follows from them."""

from collections.abc import Iterator, Sequence
from unicodedata import normalize

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.base.ordering import Order, users
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, mentions
from magi_lint.kinds.deliberation.model import Atom, Cell, Edge
from magi_lint.markup.text import LONGEST, key, mask_code, mask_remarks, plain, without_remarks

_SEPARATOR = pattern(
    r"(?<=[ \0])/|/(?= )|(?<=[^\x01-\x7f])[/+]|[/+](?=[^\x01-\x7f])|(?<= )\+|[、,;。]|・(?![ァ-ン])"
    r"|<br ?/?>|(?<=\0) ?(?:と|and|および) ?(?=\0)"
)
_BOLD = pattern(r"(?<!/)\*\*(?!/)|`")
_DASHES = "-—–―ー−‐_ "
_NOTHING = pattern(words.NOTHING)
_DITTO = pattern(words.DITTO)
_LOG_ITSELF = pattern(words.THE_LOG_ITSELF)
_UNDECIDED = pattern(words.UNDECIDED)
_TEMPLATE = pattern(words.TEMPLATE_TEXT)
_WANTS = pattern(
    rf"(?P<before>(?i:{words.CONCLUSION_OF[0]}))?(?<![A-Za-z0-9-])(?P<ids>{ID_LIST})(?(before)|(?:{words.CONCLUSION_OF[1]}))"
)
_ELSEWHERE = pattern(words.ELSEWHERE)
_ABSENT = pattern(words.ABSENT)
_PATH = pattern(r"((?:[^\s/*?{}<>$~:()\[\]]+/)+[^\s/*?{}<>$~:()\[\]#]*)(?::\d[\d-]*|#\S*)?")


def is_template(text: str) -> bool:
    """Whether a lower-case plain value is one of the protocol's bracketed prompts."""
    return text[:1] == "[" and text[-1:] == "]" and "]" not in text[:-1] and bool(_TEMPLATE.search(text[1:-1]))


def read_cell(text: str, above: Cell | None, own_path: str) -> Cell:
    whole = key(text)
    if not whole.strip(_DASHES) or whole in ("&nbsp;", "<br>"):
        return Cell(text, lack="blank")
    if is_template(whole) or _UNDECIDED.fullmatch(whole):
        return Cell(text, lack="template")
    if _DITTO.fullmatch(whole):
        return above._replace(lack=None) if above else Cell(text, lack="blank")
    own_names = (own_path, own_path.rpartition("/")[2])
    return Cell(text, tuple(item for item in _items(text) if _is_shared(item) and item not in own_names))


def _items(text: str) -> Iterator[str]:
    text = normalize("NFKC", text[: 10 * LONGEST].replace("＋", " + "))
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
    return bool(bare.strip(_DASHES)) and not _NOTHING.fullmatch(bare) and not _LOG_ITSELF.match(bare)


def wanted_conclusions(cell: Cell) -> tuple[str, ...]:
    items = (plain(item) for item in cell.items if not _ELSEWHERE.search(item.lower()))
    lists = (found["ids"] for item in items for found in _WANTS.finditer(item))
    return tuple(dict.fromkeys(name for names in lists for name in mentions(names)))


def plain_paths(cell: Cell) -> tuple[str, ...]:
    """The paths that its items are, or start with; none if the cell says that something is not there."""
    paths = tuple(filter(None, (_plain_path(item) for item in cell.items if "/" in item)))
    return () if paths and _ABSENT.search(mask_code(cell.text[:LONGEST]).lower()) else paths


def _plain_path(item: str) -> str | None:
    found = _PATH.fullmatch(without_remarks(item[:300]).partition(" ")[0])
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
