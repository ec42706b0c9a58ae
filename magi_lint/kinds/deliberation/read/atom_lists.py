"""Lists of atoms with read and write labels, which serve as a decomposition table."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, zip_longest

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation.atom_ids import LEADING_ID
from magi_lint.kinds.deliberation.model import AtomTable
from magi_lint.kinds.deliberation.read.columns import STATE, Vocabulary, column_named
from magi_lint.kinds.deliberation.read.headings import home_of, is_decomposition
from magi_lint.kinds.deliberation.read.lines import Said, below, span_within
from magi_lint.kinds.deliberation.read.state import atom_table
from magi_lint.markup.document import Section
from magi_lint.markup.text import Stated, undecorated

_LABEL = pattern(r"(?:^|(?<=[/|、,;。.(—–] )|(?<=[/|、,;。(]))([^:/|、,;。.(—–]{1,24}):")
_DECLARING = {*STATE, "dependency"}


def read_lists(
    lines: Sequence[Said], served: Collection[Section | None], path: str, vocabulary: Vocabulary
) -> Iterator[AtomTable]:
    """`served` are the headings that have a table. In a log with none, the list may stand anywhere."""
    homes = {section: home_of(section) for section in {said.section for said in lines}}
    for home, group in groupby(lines, lambda said: homes[said.section]):
        if served and (home is None or home in served):
            continue
        items = _items([said for said in group if said.block.kind in ("text", "heading")], vocabulary)
        has = {kind for item in items for kind in item} & _DECLARING
        is_due = not served and home is not None and is_decomposition(home)
        if has >= STATE or (has and is_due):
            # An id that leads a line again is no second atom.
            declared = {item["id"].text for item in items if item.keys() & has}
            items = [item for item in items if item.keys() & has or (is_due and item["id"].text not in declared)]
            items = [{kind: Stated("", item["id"].line) for kind in has & STATE} | item for item in items]
            ordering = [item["dependency"] for item in items if "dependency" in item]
            yield atom_table(items[0]["id"].line, items, has, ordering[:1], path)


def _items(lines: Sequence[Said], vocabulary: Vocabulary) -> list[dict[str, Stated]]:
    items: list[dict[str, Stated]] = []
    for place, said in enumerate(lines):
        text = undecorated(said.text)
        if (found := LEADING_ID.match(text)) and not (items and items[-1]["id"].text == found[1]):
            name = Stated(found[1], said.line, span_within(said, found[1]))
            items.append({"id": name, "decision": said.states(text[found.end() :].strip(" :—-"))})
        for kind, value in labelled_parts(text, vocabulary) if items else ():
            nested = (other.text for other in below(lines, place) if other.block.level > said.block.level)
            items[-1].setdefault(kind, said.states(value or " / ".join(nested).strip()))
    return items


def labelled_parts(text: str, vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """The cells in `reads: survey; writes: policy`. A dependency is given by its label."""
    labels = [label for label in _LABEL.finditer(text) if column_named(label[1], vocabulary)]
    for label, following in zip_longest(labels, labels[1:]):
        kind, value = str(column_named(label[1], vocabulary)), text[label.end() : following and following.start()]
        yield kind, (label[1] if kind == "dependency" else value).strip(" /|、,;。")
