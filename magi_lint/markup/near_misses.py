"""Text that was meant as a heading or a table, but does not parse as one."""

from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.base.storage import storable
from magi_lint.markup.blocks import Block, cells
from magi_lint.markup.document import Document, prose
from magi_lint.markup.text import heading_key, key

_HASHES = pattern("[ \t\u3000]*([#＃]{1,6})(?![#＃])(.*)")
_EQUALS = pattern("[=＝]{2,6}([^=＝].*)")
_UNDERLINE = pattern(r"([-=~^*#+])\1+")
_RULE_CELL = pattern("[-:ー－—―：\u3000 ]+")
#: As far as a heading's marks, and the space after them, can reach.
_OPENING = 8
_CODE_INDENT = 4


@storable
class NearMiss(NamedTuple):
    line: int  # where to mend it
    is_table: bool
    key: str  # the heading's key, or the header's cells joined by |
    cause: str
    #: False where it may as well be a quotation, so that it serves only as a hint.
    certain: bool = True


def near_misses(document: Document) -> list[NearMiss]:
    if document.format != "markdown":
        return list(_titles_as_text(document))
    found: list[NearMiss] = []
    for block in document.blocks:
        if block.kind == "text":
            for place, text in enumerate(block.lines):
                if text[:1] in "#＃\u3000" and (hashes := _HASHES.match(text)):
                    found.append(NearMiss(block.line + place, False, heading_key(hashes[2]), _heading_cause(text)))
                elif _is_row(text) and not (place and _is_row(block.lines[place - 1])):
                    found.append(NearMiss(block.line + place, True, _header(text), _table_cause(block, place)))
        elif block.kind == "html":
            cause = say("the HTML block that opens here hides what follows; add a blank line after the tag")
            certain = not block.lines[0].lstrip().startswith(("<pre", "<script", "<textarea"))
            found.extend(miss._replace(certain=certain) for miss in _hidden(block.line, block.lines, cause))
        elif block.kind == "code":
            cause = say("four spaces or a tab in front make this code; unindent it")
            found.extend(miss._replace(certain=False) for miss in _hidden(block.line, block.lines, cause))
        elif block.kind == "fence" and _is_unclosed(block):
            found.extend(_hidden(block.line, block.lines, say("the code fence that opens here is never closed")))
    for comment in document.comments:
        if not comment.closed:
            cause = say("the comment that opens here is never closed")
            found.extend(_hidden(comment.line, tuple(comment.text.split("\n")), cause))
    return found


def _titles_as_text(document: Document) -> Iterator[NearMiss]:
    for line in prose(document.blocks, ("text",)):
        if document.format == "asciidoc" and (title := _EQUALS.match(line.text)):
            yield NearMiss(line.number, False, heading_key(title[1]), say("a title needs a plain space after its ="))
        elif document.format == "rst" and not line.starts_block and _UNDERLINE.fullmatch(line.text):
            cause = say("a title needs a blank line above it, and an underline at least as wide as itself")
            above = line.block.lines[line.number - line.block.line - 1]
            yield NearMiss(line.number - 1, False, heading_key(above), cause)


def _is_unclosed(fence: Block) -> bool:
    last = fence.lines[-1].strip()
    return len(fence.lines) == 1 or len(last) < len("```") or bool(last.strip(fence.lines[0][:1]))


def _hidden(opener: int, lines: tuple[str, ...], cause: str) -> Iterator[NearMiss]:
    for place, text in enumerate(lines):
        if text.startswith("#") and (hashes := _HASHES.match(text)):
            yield NearMiss(opener, False, heading_key(hashes[2]), cause)
        elif _is_row(text) and not (place and _is_row(lines[place - 1])):
            yield NearMiss(opener, True, _header(text), cause)


def _is_row(text: str) -> bool:
    return text[:_CODE_INDENT].lstrip()[:1] in ("|", "｜") and text.count("|") + text.count("｜") > 1


def _header(text: str) -> str:
    return "|".join(cells(key(text)))


def _heading_cause(text: str) -> str:
    if "＃" in text[:_OPENING]:
        return say("a full-width ＃ makes no heading; use #")
    if "\u3000" in text[:_OPENING]:
        return say("a full-width space beside # makes no heading; use a plain space")
    if "\xa0" in text[:_OPENING]:
        return say("a no-break space after # makes no heading; use a plain space")
    return say("a heading needs a space after its #")


def _table_cause(block: Block, place: int) -> str:
    header, delimiter = (*block.lines[place : place + 2], "")[:2]
    if "｜" in header + delimiter:
        return say("full-width pipes (｜) make no table; use |")
    marks = cells(delimiter)
    if not marks or not all(map(_RULE_CELL.fullmatch, marks)):
        return say("no |---| row follows this line, or a blank line or comment cuts it off from its table")
    if not delimiter.isascii():
        return say("the |---| row holds full-width characters; use plain hyphens and spaces")
    if len(marks) != len(cells(header)):
        return say(
            "the header has {header} cells and the |---| row {marks}", header=len(cells(header)), marks=len(marks)
        )
    return say("the table runs on from the list item or quote above; add a blank line before it")
