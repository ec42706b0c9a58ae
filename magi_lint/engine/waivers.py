"""`magi-lint: ignore RULE -- reason` in a comment of any format, and the lines that it covers."""

from bisect import bisect_right

from magi_lint.base.pattern import pattern
from magi_lint.core.waiver import Waiver
from magi_lint.markup.document import Document
from magi_lint.markup.text import LONGEST

_DIRECTIVE = pattern(r"(?is)magi-lint ?[:：] ?(\S*)(.*)")
_REASON_MARK = pattern(r" --+|[—–―]+|-- ")


def read_waivers(document: Document) -> tuple[Waiver, ...]:
    if "magi-lint" not in document.text.lower():
        return ()
    found = [
        (comment, directive)
        for comment in document.comments
        if comment.closed and (directive := _DIRECTIVE.match(" ".join(comment.text[:LONGEST].split())))
    ]
    starts, ends = [block.line for block in document.blocks], _ends(document)
    waivers = []
    for comment, directive in found:
        verb = directive[1].lower()
        names, reason = (*_REASON_MARK.split(directive[2], 1), "")[:2]
        place = bisect_right(starts, comment.end)
        within = document.blocks[place - 1] if place and document.blocks[place - 1].end >= comment.end else None
        if verb == "ignore-file":
            first, last = 1, len(document.lines)
        elif within and within.kind == "heading":
            first, last = within.line, ends[place - 1]
        elif within and comment.inline:
            is_header = within.kind == "table" and comment.end == within.line
            first, last = comment.line, within.end if is_header else comment.end
        elif within and within.end > comment.end:
            first, last = comment.line, within.end
        else:
            first, last = comment.line, ends[place] if place < len(ends) else comment.end
        waivers.append(Waiver(comment.line, verb, tuple(names.replace(",", " ").split()), reason.strip(), first, last))
    return tuple(waivers)


def _ends(document: Document) -> list[int]:
    """For each block, the last line of the section, list or quote that it starts; else its own."""
    sections = {section.line: section.end for section in document.sections}
    ends: list[int] = []
    following = None
    for block in reversed(document.blocks):
        if block.kind == "heading":
            ends.append(sections.get(block.line, block.end))
            following = None
            continue
        runs_on = following is not None and ((block.level and following.level) or (block.quoted and following.quoted))
        ends.append(ends[-1] if runs_on else block.end)
        following = block
    return ends[::-1]
