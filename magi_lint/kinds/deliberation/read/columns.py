"""What each column of an atom table holds."""

from collections.abc import Mapping, Sequence

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST, LEADING_ID
from magi_lint.markup.text import key, plain, undecorated, without_remarks

Vocabulary = Mapping[str, Sequence[str]]
#: For each kind of column, where the table has it. `guessed` has those that only their position names.
Columns = dict[str, list[int]]
STATE = {"read", "write"}
DESCRIBING = {"decision", *STATE}

_NAMES = {"id": rf"(?:{words.ATOM_COLUMN})$", "voice": words.VOICE.pattern, **words.COLUMNS}
_KINDS = {kind: pattern(source) for kind, source in _NAMES.items()}
_LOOSE = {kind: pattern(source) for kind, source in words.LOOSE_COLUMNS.items()}
_ORDER = pattern(
    rf"{ID_LIST}(?:$|{words.COMES_AFTER})"
    rf"|.*(?:{ID_LIST}).*(?:{words.PARALLEL}|{words.PARALLEL_ENGLISH})|(?i:after|with) {ID_LIST}$"
)


def column_named(name: str, vocabulary: Vocabulary) -> str | None:
    whole = undecorated(key(name))
    bare = without_remarks(whole)
    own = (kind for kind in _KINDS if bare in map(key, vocabulary.get(f"{kind}-columns", ())))
    usual = (kind for text in (bare, whole) for kind, form in _KINDS.items() if form.match(text.replace("_", " ")))
    return next(own, None) or next(usual, None)


def _may_be_an_order(name: str, cells: Sequence[str]) -> bool:
    is_ranked = bool(cells) and all(words.FLAG_OR_RANK.match(cell.lower()) for cell in cells)
    return is_ranked or bool(words.LIKE_AN_ORDER.search(key(name))) or any(map(LEADING_ID.match, cells))


def columns_of(header: list[str], body: Sequence[list[str]], vocabulary: Vocabulary) -> Columns:
    """By their names; failing that, by their cells, and then by the template's order."""
    found: Columns = {}
    for place, name in enumerate(header):
        if (kind := column_named(name, vocabulary)) and (place < 2 if kind == "id" else place):
            found.setdefault(kind, []).append(place)
    known = {0, *(place for places in found.values() for place in places)}
    unknown = [
        place for place, name in enumerate(header) if place not in known and not words.OTHER_COLUMNS.search(key(name))
    ]
    loose = {
        kind: at
        for kind, form in _LOOSE.items()
        if (at := [place for place in unknown if form.search(key(header[place]))])
    }
    if (loose | found).keys() >= STATE:
        found = loose | found
        for place in (place for place in unknown if place not in (found["read"][0], found["write"][0])):
            cells = [plain("".join(row[place : place + 1])) for row in body]
            if any(map(_ORDER.match, cells)):
                found.setdefault("dependency", [place])
            elif _may_be_an_order(header[place], cells):
                found.setdefault("unclear", [place])
    elif found.keys() <= {"id", "decision"} and len(rest := unknown[("decision" not in found) :]) == len(STATE):
        found |= {"read": rest[:1], "write": rest[1:], "guessed": rest}
    return found
