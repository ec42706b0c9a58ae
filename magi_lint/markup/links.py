"""Links to other files."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.base.storage import storable
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document
from magi_lint.markup.text import LONGEST, Stated, mask_code

_LONGEST_LABEL = 300
_DESTINATION = r"(?:<([^<>\n]{1,500})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,500}+))"
INLINE_LINK = pattern(rf"\]\(\s?{_DESTINATION}(?:\s+[\"'(][^\n]{{0,200}}?[\"')])?\s?\)")
_DEFINITION = pattern(rf"\[[^\]^][^\]]{{0,300}}\]:\s*{_DESTINATION}")
_REFERENCE_USE = pattern(r"\[([^\[\]]{1,300})\]\[([^\[\]]{0,100})\]")
_HTML_LINK = pattern(r"<(?:a|img)\s[^<>]{0,300}?(?:href|src)=\"([^\"]{1,500})\"")
_NEARLY_A_LINK = pattern(r"\](?:（([^（）]{1,300}\.md)）|\(([^()<>\"\s]{1,200}(?: [^()<>\"\s]{1,100}){1,9}\.md)\))")
_NO_FILE = pattern(r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.|[#?@{$<%]|[^/@]*@|.*[{}]|\.{3}$")


@storable
class Link(NamedTuple):
    #: Of the destination.
    span: Span
    written: str
    #: From the root, percent-decoded, less `#` and `?`. It may lead out of the root.
    path: str
    #: False when Markdown shows it as plain text.
    renders: bool = True
    #: What stands in its square brackets.
    label: str = ""

    @property
    def line(self) -> int:
        return self.span.line


def file_target(written: str, source: str) -> str | None:
    """The file that a destination in the file `source` names; None for a URL, a handle or a fragment."""
    if _NO_FILE.match(written) and not (written[0] == "%" and written[1:3].isalnum()):
        return None
    target = written.partition("#")[0].partition("?")[0].replace("\\_", "_")
    if "%" in target:
        target = unquote(target)
    if "\0" in target:
        return None
    folder = "" if target.startswith("/") else posixpath.dirname(source)
    return posixpath.normpath(posixpath.join(folder, target.lstrip("/")))


def links(blocks: list[Block], source: str) -> Iterator[Link]:
    for block in blocks:
        if block.kind in ("fence", "code"):
            continue
        for number, text in enumerate(block.lines, block.line):
            for found, renders in _destinations(text, block):
                group = 1 if found[1] else 2
                if (path := file_target(found[group], source)) is not None:
                    span = block.span(number, *found.span(group))
                    yield Link(span, found[group], path, renders, _label(text, found))


def _label(text: str, found: re.Match[str]) -> str:
    opener = text.rfind("[", max(found.start() - _LONGEST_LABEL, 0), found.start())
    return text[opener + 1 : found.start()] if found[0][0] == "]" and opener >= 0 else ""


def _destinations(text: str, block: Block) -> Iterator[tuple[re.Match[str], bool]]:
    if block.kind == "definition":
        found = _DEFINITION.match(text)
        # `[NOTE]: 要確認` is a definition too, but nobody meant a file.
        if (
            found
            and (written := found[1] or found[2])
            and ("/" in written[:3] or posixpath.splitext(written)[1][1:3].isalpha())
        ):
            if posixpath.splitext(written.partition("#")[0])[1].isascii():
                yield found, True
        return
    if "](" in text or "]（" in text:
        masked = mask_code(text)
        yield from ((found, True) for found in INLINE_LINK.finditer(masked))
        if ".md" in masked:
            yield from ((found, False) for found in _NEARLY_A_LINK.finditer(masked))
    if "<a " in text or "<img " in text:
        yield from ((found, True) for found in _HTML_LINK.finditer(mask_code(text)))


def with_inline_links(part: Stated, document: Document) -> Stated:
    """`[text][label]` as `[text](destination)`."""
    if "][" not in part.text:
        return part
    return part._replace(text=_REFERENCE_USE.sub(lambda use: _inline(use, document.definitions), part.text[:LONGEST]))


def _inline(use: re.Match[str], definitions: dict[str, str]) -> str:
    destination = definitions.get((use[2] or use[1]).lower())
    return f"[{use[1]}]({destination})" if destination else use[0]
