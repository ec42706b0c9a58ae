"""Links to other files."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.markdown.blocks import Block
from magi_lint.markdown.document import Document
from magi_lint.markdown.text import LONGEST, Stated, mask_code
from magi_lint.pattern import pattern
from magi_lint.storage import storable

_DESTINATION = r"(?:<([^<>\n]{1,500})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,500}+))"
INLINE_LINK = pattern(rf"\]\(\s?{_DESTINATION}(?:\s+[\"'(][^\n]{{0,200}}?[\"')])?\s?\)")
_DEFINITION = pattern(rf"\[[^\]^][^\]]{{0,300}}\]:\s*{_DESTINATION}")
_REFERENCE_USE = pattern(r"\[([^\[\]]{1,300})\]\[([^\[\]]{0,100})\]")
_HTML_LINK = pattern(r"<(?:a|img)\s[^<>]{0,300}?(?:href|src)=\"([^\"]{1,500})\"")
_NEARLY_A_LINK = pattern(r"\](?:（([^（）]{1,300}\.md)）|\(([^()<>\"\s]{1,200}(?: [^()<>\"\s]{1,100}){1,9}\.md)\))")
_NO_FILE = pattern(r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.|[#?@{$<%]|[^/@]*@|.*[{}]|\.{3}$")


@storable
class Link(NamedTuple):
    line: int
    written: str
    #: From the root, percent-decoded, less `#` and `?`. It may lead out of the root.
    path: str
    #: False when Markdown shows it as plain text.
    renders: bool = True


def file_target(written: str, source: str) -> str | None:
    """The file that a destination in the file `source` names; None for a URL, a handle or a fragment."""
    if _NO_FILE.match(written) and not (written[0] == "%" and written[1:3].isalnum()):
        return None
    target = written.partition("#")[0].partition("?")[0].replace("\\_", "_")
    if "%" in target:
        from urllib.parse import unquote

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
            for written, renders in _destinations(text, block):
                if (path := file_target(written, source)) is not None:
                    yield Link(number, written, path, renders)


def _destinations(text: str, block: Block) -> Iterator[tuple[str, bool]]:
    if block.kind == "definition":
        found = _DEFINITION.match(text)
        # `[NOTE]: 要確認` is a definition too, but nobody meant a file.
        if (
            found
            and (written := found[1] or found[2])
            and ("/" in written[:3] or posixpath.splitext(written)[1][1:3].isalpha())
        ):
            if posixpath.splitext(written.partition("#")[0])[1].isascii():
                yield written, True
        return
    if "](" in text or "]（" in text:
        masked = mask_code(text)
        yield from ((found[1] or found[2], True) for found in INLINE_LINK.finditer(masked))
        if ".md" in masked:
            yield from ((found[1] or found[2], False) for found in _NEARLY_A_LINK.finditer(masked))
    if "<a " in text or "<img " in text:
        yield from ((found[1], True) for found in _HTML_LINK.finditer(mask_code(text)))


def with_inline_links(part: Stated, document: Document) -> Stated:
    """`[text][label]` as `[text](destination)`."""
    if "][" not in part.text:
        return part
    return part._replace(text=_REFERENCE_USE.sub(lambda use: _inline(use, document.definitions), part.text[:LONGEST]))


def _inline(use: re.Match[str], definitions: dict[str, str]) -> str:
    destination = definitions.get((use[2] or use[1]).lower())
    return f"[{use[1]}]({destination})" if destination else use[0]
