"""A new row for an index, in the form of one that is there."""

import posixpath
import re

from magi_lint.base.pattern import pattern
from magi_lint.kinds.adr.model import Adr, IndexEntry
from magi_lint.kinds.adr.names import stem
from magi_lint.markup.blocks import cells

_LINK = pattern(r"\[([^\[\]]{0,300})\]\(([^()]{1,500})\)")
_NUMBERED = pattern(r"(\D{0,30}?)(\d{1,7})(\W{0,4})(.*)")
_MARKUP = pattern(r"[\[\]|<]")


def link_to(path: str, source: str) -> str:
    relative = posixpath.relpath(path, posixpath.dirname(source) or ".")
    return re.sub(r"[ ()#?%|]", lambda found: f"%{ord(found[0]):02X}", relative)


def _padding(digits: str) -> int:
    return len(digits) if digits[0] == "0" else 1


def row_like(model: IndexEntry, adr: Adr, index_path: str) -> str:
    title = _MARKUP.sub(r"\\\g<0>", adr.title.text if adr.title else stem(adr.path))
    status = adr.status.word if adr.status and adr.state else ""

    def imitate(text: str) -> str:
        """A link text or cell that holds a file name, an id, a title, or an id and a title."""
        if model.reference.path and text in (posixpath.basename(model.reference.path), stem(model.reference.path)):
            return posixpath.basename(adr.path) if text.endswith(".md") else stem(adr.path)
        found = _NUMBERED.fullmatch(text)
        if found and adr.number is not None and int(found[2]) == model.reference.number:
            return found[1] + str(adr.number).zfill(_padding(found[2])) + found[3] + (title if found[4] else "")
        return title

    def link(found: re.Match[str]) -> str:
        return f"[{imitate(found[1])}]({'./' * found[2].startswith('./')}{link_to(adr.path, index_path)})"

    if not model.columns:
        found = _LINK.search(model.source)
        if found is None:
            return ""
        lead, rest = model.source[: found.start()], model.source[found.end() :].strip()
        if model.reference.number is not None and adr.number is not None:
            lead = re.sub(
                rf"(?<!\d)0*{model.reference.number}(?!\d)", lambda number: f"{adr.number:0{len(number[0])}}", lead
            )
        tail = f" - {title}" if rest and title not in link(found) else ""
        return lead.replace("*[", "[") + link(found) + tail + (f" ({status})" if model.status and status else "")
    row = []
    for place, (column, cell) in enumerate(zip(model.columns, [*cells(model.source), *model.columns], strict=False)):
        if column in ("status", "date"):
            row.append(status if column == "status" else adr.stated_date or "")
        elif place < 3 and (found := _LINK.fullmatch(cell)):
            row.append(link(found))
        else:
            row.append(title if column == "title" else imitate(cell) if place == 0 else "")
    return f"{model.source[: len(model.source) - len(model.source.lstrip(' >'))]}| {' | '.join(row)} |"
