"""Read and search any file of the project, in any encoding, with its links."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from magi_lint.base import limits
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.folding import squeeze
from magi_lint.base.paths import is_markup
from magi_lint.base.pattern import unicode_pattern
from magi_lint.base.span import Span
from magi_lint.core.project import Project
from magi_lint.kinds.adr.links import candidate_files
from magi_lint.markup.document import Document, open_document
from magi_lint.markup.links import Link, file_target, links
from magi_lint.markup.text import without_links
from magi_lint.repository.tree import Content

_PATH = unicode_pattern(r"(?<![\w./%:~$@}-])(?:\.{1,2}/)*+[\w%-][\w./%-]{0,300}+(?<!\.)")
_DEFINITION = unicode_pattern(r"\s*\[([^\[\]]+)\]:")
#: The start of an HTML attribute or a style that holds paths, and that `links` does not read.
_OTHER_ATTRIBUTE = unicode_pattern(r"""(?:\b(?:srcset|poster|data)=|\burl\()["']?[^"'<>)]*$""")


@dataclass(frozen=True)
class TextFile:
    path: str
    text: str
    #: False for a file that is binary, too large or in no known encoding. It is searched, and never rewritten.
    is_editable: bool = True

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def _document(self) -> Document | None:
        try:
            document = open_document(self.path, self.text) if is_markup(self.path) and self.is_editable else None
            return document if document and document.blocks is not None else None
        except Unreadable:
            return None  # its paths are still found, as in any other text

    @cached_property
    def links(self) -> list[Link]:
        return list(links(self._document.blocks, self.path)) if self._document else []

    @cached_property
    def fragment_links(self) -> list[Link]:
        """Its links to a place in a page, its own included."""
        found = links(self._document.blocks, self.path, within_page=True) if self._document else ()
        return [link for link in found if link.fragment]

    @cached_property
    def headings(self) -> dict[str, int]:
        """The line of each heading, by the letters and digits that its anchor is made of."""
        blocks = (block for block in self._document.blocks if block.kind == "heading") if self._document else ()
        return {squeeze(without_links(" ".join(block.lines))): block.line for block in blocks}

    @cached_property
    def code_lines(self) -> set[int]:
        """The lines of a document's code blocks."""
        blocks = (it for it in self._document.blocks if it.kind in ("fence", "code")) if self._document else ()
        return {line for block in blocks for line in range(block.line, block.end + 1)}

    def link_texts(self, link: Link) -> Iterator[Span]:
        """Where a link's text stands. For a definition, that is its name, and the text and name at each use."""
        line = self.lines[link.line - 1]
        if link.label:
            start = line.rfind(link.label, 0, link.span.start)
            start = start if start >= 0 else line.find(link.label, link.span.end)
            if start >= 0:
                yield Span(link.line, start, start + len(link.label))
        elif defined := _DEFINITION.match(line):
            use = re.compile(rf"(?i)(?:\[([^\[\]]+)\])?\[({re.escape(defined[1])})\](?!\(|\[[^\]])")
            # A name such as `[2]` only counts the page's links.
            groups = (1,) if defined[1].isdigit() and not defined[1].startswith("0") else (1, 2)
            for number, text in enumerate(self.lines, 1):
                for found in use.finditer(text) if "]" in text else ():
                    yield from (Span(number, *found.span(group)) for group in groups if found[group])

    def links_and_paths(self, project: Project) -> list[Link]:
        """Its links, and the relative paths in its front matter, HTML and prose that lead to a file."""
        linked = [link.span for link in self.links]
        paths = (it for it in self._relative_paths(project) if not any(overlap(it.span, span) for span in linked))
        return [*self.links, *paths]

    def _relative_paths(self, project: Project) -> Iterator[Link]:
        if (document := self._document) is None:
            return
        for number, line in enumerate(self.lines, 1):
            for found in _PATH.finditer(line) if number not in self.code_lines else ():
                written = found[0]
                # Without a leading dot it may be a word, or a path from the root.
                is_in_attribute = _OTHER_ATTRIBUTE.search(line, max(found.start() - 1000, 0), found.start())
                is_plain_path = (number - 1 in document.front_matter or is_in_attribute) and "." in written
                if written.startswith(".") or (is_plain_path and not project.tree.exists(written)):
                    if (path := file_target(written, self.path)) and project.tree.exists(path):
                        yield Link(Span(number, *found.span()), written, path, renders=False)

    def at(self, span: Span) -> str:
        return "".join(self.lines[span.line - 1 : span.line])[span.start : span.end]


def overlap(one: Span, other: Span) -> bool:
    return one.line == other.line and one.start < other.end and other.start < one.end


def link_target(project: Project, link: Link) -> str | None:
    return next(filter(project.tree.exists, candidate_files(link)), None)


def is_symlink(project: Project, path: str) -> bool:
    return os.path.islink(os.path.join(project.tree.root, path))


def read_texts(project: Project, paths: Iterable[str]) -> Iterator[TextFile]:
    return (_text(path, data) for path, data in _contents(project, paths) if isinstance(data, bytes))


def search(project: Project, is_match: Callable[[str], bool]) -> tuple[dict[str, TextFile], list[str]]:
    """The files that have a match, and those that could not be opened. What git ignores is not searched."""
    paths = dict.fromkeys((*project.tree.files, *project.readings))
    found, unread = {}, []
    for path, data in _contents(project, paths):
        if not isinstance(data, bytes):
            if not os.path.isdir(os.path.join(project.tree.root, path)):
                unread.append(path)
        # Most files are ASCII and have no match, and need no decoding to show it.
        elif (not data.isascii() or is_match(_lossy(data))) and is_match((text := _text(path, data)).text):
            found[path] = text
    return found, unread


def _contents(project: Project, paths: Iterable[str]) -> Iterator[tuple[str, Content]]:
    """The baseline and the metrics file are skipped, which are updated apart; so is a link, whose target is read."""
    tree, own = project.tree, (project.config.baseline, project.config.metrics_path)
    present = (path for path in paths if path not in own and tree.has(path))
    paths = [path for path in present if path in project.records or not is_symlink(project, path)]
    return zip(paths, tree.read_all(paths, limits.METRICS_BYTES), strict=True)


def _text(path: str, data: bytes) -> TextFile:
    if len(data) <= limits.RECORD_BYTES:
        with suppress(Unreadable):
            return TextFile(path, decode(data).text)
    return TextFile(path, _lossy(data), is_editable=False)


def _lossy(data: bytes) -> str:
    """Enough of any file to search it. Without its NULs, UTF-16 with no byte-order mark shows its ASCII too."""
    return data.replace(b"\0", b"").decode(errors="replace")
