"""Links to files and to headings."""

import posixpath
import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from magi_lint.base.folding import squeeze
from magi_lint.base.paths import MARKUP_SUFFIXES, is_markup, markup_of, percent_decoded, percent_encoded
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.base.storage import storable
from magi_lint.markup.blocks import Block
from magi_lint.markup.document import Document
from magi_lint.markup.text import IN_DESTINATION, mask_code, without_links

_LONGEST_LABEL = 300
_ANTORA_FAMILIES = ("pages", "images", "attachments", "assets/images")
_FILE_PART = pattern("[#?]")
_DESTINATION = rf"(?:<([^<>\n]{{1,500}})>|({IN_DESTINATION}{{1,500}}+))"
INLINE_LINK = pattern(rf"\]\(\s?{_DESTINATION}(?:\s+[\"'(][^\n]{{0,200}}?[\"')])?\s?\)")
_DEFINITION = pattern(rf"\[[^\]^][^\]]{{0,300}}\]:\s*{_DESTINATION}")
_HTML_LINK = pattern(
    r"(?i)<(?:a|img|source|video|audio|link|iframe|embed)\s(?:[^<>]{0,300}?\s)?(?:href|src) ?= ?"
    r"(?:[\"']([^\"'<>]{1,500})[\"']|([^\s\"'<>]{1,500}?)(?=\s|/?>))"
)
_NEARLY_A_LINK = pattern(r"\](?:（([^（）]{1,300}\.md)）|\(([^()<>\"\s]{1,200}(?: [^()<>\"\s]{1,100}){1,9}\.md)\))")
_NO_FILE = pattern(r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.|[#?@{$<%]|[^/@]*@|.*[{}]|\.{3}$|[a-z]+\$")
_EXPLICIT_ANCHOR = pattern(r"(?:\b(?:id|name) ?= ?[\"']?|\{:? ?#)([^\s\"'<>{}]{1,200})")
_IN_A_HEADING = pattern(r"</?[a-z][^<>]{0,200}>|\{:? ?#[^{}]{0,200}\}|&\w{2,8};")
_HTML_HEADING = pattern(r"(?is)<h[1-6][^<>]{0,200}>(.{1,300}?)</h[1-6]>")
#: A page with one of these gets further headings when its site is built.
_INCLUDE = pattern(r"(?m)--8<--|\{%-? ?include|\{\{#include|^::: \w+\.|^import .*\.mdx?['\"]|@include")
#: A line, the top of the page, a text fragment, a footnote, and MkDocs' id of a heading without Latin letters.
_NO_HEADING = pattern(r"L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|top|readme|:~:.*|fn.*|_\d+|/.*|")
_REPEAT = pattern(r"[-_]\d+$")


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
    #: Other files that it may mean, where a site's build decides. It is broken only if none is there either.
    alternatives: tuple[str, ...] = ()

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def fragment(self) -> str:
        return percent_decoded(self.written.partition("#")[2])


@lru_cache(maxsize=1 << 10)
def file_target(written: str, source: str) -> str | None:
    """The file that a destination in the file `source` names; None for a URL, a handle or a fragment."""
    if _NO_FILE.match(written) and not (written[0] == "%" and written[1:3].isalnum()):
        return None
    target = percent_decoded(written.partition("#")[0].partition("?")[0].replace("\\_", "_"))
    if "\0" in target:
        return None
    return posixpath.normpath(posixpath.join(_base(target, source), target.lstrip("/")))


def _base(target: str, source: str) -> str:
    """Sphinx starts `/a/b` at its source folder: the one above the file that holds `a`, else the top one."""
    if not target.startswith("/"):
        return posixpath.dirname(source)
    if markup_of(source) != "rst":
        return ""
    folders, first = source.split("/")[:-1], target.split("/")[1]
    return "/".join(folders[: folders.index(first) if first in folders else 1])


def _alternatives(written: str, path: str, source: str) -> tuple[str, ...]:
    format = markup_of(source)
    if format not in ("rst", "asciidoc"):
        return ()
    target, folder = written.partition("#")[0], posixpath.dirname(source)
    if format == "rst":
        above = (
            [source.rsplit("/", up)[0] for up in range(1, source.count("/") + 1)] + ["."]
            if target.startswith("/")
            else []
        )
    else:
        module, pages, _ = f"/{source}".rpartition("/pages/")
        if not pages and posixpath.basename(posixpath.dirname(folder)) == "modules":  # a module's navigation
            module, pages = f"/{folder}", "pages"
        above = [f"{module[1:] or '.'}/{family}" for family in _ANTORA_FAMILIES] if pages else []
        above += [] if is_markup(path) else [posixpath.join(folder, "images")]
    stem, suffix = posixpath.splitext(path)
    is_page = suffix == ".html" or not target.endswith(suffix)
    target = target.removesuffix(suffix).lstrip("/")
    stems = [stem, *(posixpath.normpath(f"{base}/{target}") for base in above)]
    found = (stem + other for stem in stems for other in ((suffix, *MARKUP_SUFFIXES) if is_page else (suffix,)))
    return tuple(other for other in dict.fromkeys(found) if other != path)


def retarget(link: Link, source: str, new_path: str) -> str:
    """What to write at `link.span`, in the file `source`, for it to lead to `new_path`. The link's style is kept."""
    target = _FILE_PART.split(link.written, 1)[0]
    if not target.endswith(posixpath.splitext(link.path)[1]) and is_markup(link.path):
        new_path = posixpath.splitext(new_path)[0]
    new = posixpath.relpath(f"/{new_path}", f"/{_base(target, source)}")
    if target.startswith("/"):
        new = f"/{new}"
    elif target.startswith("./") and not new.startswith("../"):
        new = f"./{new}"
    if "%" in target:
        new = percent_encoded(new)
    elif " " not in target and markup_of(source) != "rst":
        new = new.replace(" ", "%20")
    return new + link.written[len(target) :]


def listed_patterns(blocks: list[Block], source: str) -> tuple[str, ...]:
    """The globs, from the root, by which a toctree lists documents. They match a name with or without its suffix."""
    globs = (file_target(block.lines[0], source) for block in blocks if block.kind == "pattern")
    return tuple(glob if glob.endswith("*") or is_markup(glob) else f"{glob}.*" for glob in globs if glob)


def links(blocks: list[Block], source: str, *, within_page: bool = False) -> Iterator[Link]:
    """With `within_page`, also those to a heading of the same file."""
    for block in blocks:
        if block.kind in ("fence", "code"):
            continue
        for number, text in enumerate(block.lines, block.line):
            if "]" not in text and "<" not in text:
                continue
            for found, renders in _destinations(text, block):
                group = 1 if found[1] else 2
                path = source if within_page and found[group][0] == "#" else file_target(found[group], source)
                if path is not None:
                    written = block.written(number, *found.span(group))
                    yield Link(
                        span=block.span(number, *found.span(group)),
                        written=written,
                        path=path,
                        renders=renders,
                        label=_label(block, number, found),
                        alternatives=_alternatives(written, path, source),
                    )


def _label(block: Block, number: int, found: re.Match[str]) -> str:
    """The text of a link, which may start on the line above."""
    if found[0][0] != "]":
        return ""
    place = number - block.line
    before = block.lines[place][max(found.start() - _LONGEST_LABEL, 0) : found.start()]
    if "[" not in before and place and block.kind == "text":
        before = f"{block.lines[place - 1][-_LONGEST_LABEL:]} {before}".rstrip()
    return before.rpartition("[")[2] if "[" in before else ""


def _destinations(text: str, block: Block) -> Iterator[tuple[re.Match[str], bool]]:
    if block.kind == "definition":
        found = _DEFINITION.match(text)
        # `[NOTE]: 要確認` is a definition too, but nobody meant a file.
        if (
            found
            and (written := found[1] or found[2])
            and ("/" in written[: len("../")] or posixpath.splitext(written)[1][1:3].isalpha())
        ):
            if posixpath.splitext(written.partition("#")[0])[1].isascii():
                yield found, True
        return
    if "](" in text or "]（" in text:
        masked = mask_code(text)
        yield from ((found, True) for found in INLINE_LINK.finditer(masked))
        if ".md" in masked:
            yield from ((found, False) for found in _NEARLY_A_LINK.finditer(masked))
    if "<" in text and "=" in text:
        yield from ((found, True) for found in _HTML_LINK.finditer(mask_code(text)))


def anchors(document: Document) -> set[str] | None:
    """What a link's fragment may name in a Markdown page, as letters and digits alone. None if its site adds more."""
    if _INCLUDE.search(document.text):
        return None
    titles = [" ".join(block.lines) for block in document.blocks if block.kind == "heading"]
    titles = [without_links(title) for title in (*titles, *_HTML_HEADING.findall(document.text))]
    named = (*titles, *(_IN_A_HEADING.sub("", title) for title in titles), *_EXPLICIT_ANCHOR.findall(document.text))
    return set(map(squeeze, named))


def has_anchor(known: Container[str], fragment: str) -> bool:
    """Each site generator makes a heading's id in its own way, so only letters and digits are compared."""
    fragment = fragment.removeprefix("user-content-")
    return bool(_NO_HEADING.fullmatch(fragment)) or any(
        squeeze(it) in known for it in (fragment, _REPEAT.sub("", fragment))
    )
