"""Find the files that may name a record, in any encoding, with their links."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from magi_lint.base import limits
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import MARKUP_SUFFIXES, is_markup
from magi_lint.base.pattern import unicode_pattern
from magi_lint.base.span import Span
from magi_lint.core.project import Project
from magi_lint.markup.document import Document, open_document
from magi_lint.markup.links import Link, file_target, links
from magi_lint.repository.tree import Content

_PATH = unicode_pattern(r"(?<![\w./%:~$@}-])(?:\.{1,2}/)*+[\w%-][\w./%-]{0,300}+(?<!\.)")
_LINE_NUMBER = unicode_pattern(r":[\d:-]+$")


@dataclass(frozen=True)
class Text:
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

    def links_and_paths(self, project: Project) -> list[Link]:
        """Its links, and the relative paths in its front matter and prose that lead to a file."""
        linked = [link.span for link in self.links]
        paths = (it for it in self._relative_paths(project) if not any(overlap(it.span, span) for span in linked))
        return [*self.links, *paths]

    def _relative_paths(self, project: Project) -> Iterator[Link]:
        if (document := self._document) is None:
            return
        code = {n for it in document.blocks if it.kind in ("fence", "code") for n in range(it.line, it.end + 1)}
        for number, line in enumerate(self.lines, 1):
            for found in _PATH.finditer(line) if number not in code else ():
                written = found[0]
                # Without a leading dot it may be a word, or a path from the root.
                is_plain_path = number - 1 in document.front_matter and "." in written
                if written.startswith(".") or (is_plain_path and not project.tree.exists(written)):
                    if (path := file_target(written, self.path)) and project.tree.exists(path):
                        yield Link(Span(number, *found.span()), written, path, renders=False)

    def at(self, span: Span) -> str:
        return "".join(self.lines[span.line - 1 : span.line])[span.start : span.end]

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
        """Each match, with the number of its line."""
        for number, line in enumerate(self.lines if pattern.search(self.text) else (), 1):
            yield from ((number, found) for found in pattern.finditer(line))


def overlap(one: Span, other: Span) -> bool:
    return one.line == other.line and one.start < other.end and other.start < one.end


def link_target(project: Project, link: Link) -> str | None:
    """The file that a link leads to. A site serves `page.md` as `page` or `page.html`; editors open `code.py:12`."""
    pages = (link.path.removesuffix(".html") + suffix for suffix in MARKUP_SUFFIXES)
    paths = (link.path, *link.alternatives, *pages, _LINE_NUMBER.sub("", link.path))
    return next(filter(project.tree.exists, paths), None)


def is_symlink(project: Project, path: str) -> bool:
    return os.path.islink(os.path.join(project.tree.root, path))


def read_texts(project: Project, paths: Iterable[str]) -> Iterator[Text]:
    return (_text(path, data) for path, data in _contents(project, paths) if isinstance(data, bytes))


def search(project: Project, pattern: re.Pattern[str]) -> tuple[dict[str, Text], list[str]]:
    """The files that have a match, and those that could not be opened. What git ignores is not searched."""
    own = (project.config.baseline, project.config.metrics_path)
    paths = (path for path in dict.fromkeys((*project.tree.files, *project.readings)) if path not in own)
    found, unread = {}, []
    for path, data in _contents(project, paths):
        if not isinstance(data, bytes):
            unread += [path] * (not os.path.isdir(os.path.join(project.tree.root, path)))
        # Most files are ASCII and have no match, and need no decoding to show it.
        elif (not data.isascii() or pattern.search(_lossy(data))) and pattern.search((text := _text(path, data)).text):
            found[path] = text
    return found, unread


def _contents(project: Project, paths: Iterable[str]) -> Iterator[tuple[str, Content]]:
    """A symbolic link is skipped, since its target is read."""
    tree = project.tree
    paths = [path for path in paths if tree.has(path) and (path in project.records or not is_symlink(project, path))]
    return zip(paths, tree.read_all(paths, limits.METRICS_BYTES), strict=True)


def _text(path: str, data: bytes) -> Text:
    if len(data) <= limits.RECORD_BYTES:
        with suppress(Unreadable):
            return Text(path, decode(data).text)
    return Text(path, _lossy(data), is_editable=False)


def _lossy(data: bytes) -> str:
    """Enough of any file to search it. Without its NULs, UTF-16 with no byte-order mark shows its ASCII too."""
    return data.replace(b"\0", b"").decode(errors="replace")


def name_needle(path: str) -> str:
    """A pattern for the part of a file's name that every encoding and escape leaves alone."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    runs: list[str] = re.findall(r"[A-Za-z0-9-]*", stem)
    return re.escape(max(runs, key=len))


def number_needle(prefix: str, digits: str) -> str:
    """A pattern for whatever might mean an ADR's number, which is the last group that matched.

    It only selects lines to show, so it is generous: `adr_7`, `Adr007`, `ADRs 3 and 7`, `decision no. 7`, `0007`.
    """
    number, zero, digit = _any_width(str(int(digits))), _any_width("0"), "[0-9０-９]"
    own = re.findall(r"[A-Za-z]+", prefix)[-1:]
    words = "|".join(map(_any_width, dict.fromkeys(["adr", "decision", *map(str.lower, own)])))
    gap = r"(?:[^\w\n]|_)"
    others = rf"(?:{digit}+(?:,? (?:and|or|to|through) | ?[,/&+·・、とや~〜–] ?)#?){{0,20}}"
    named = rf"(?:{words}|decision record|決定)s?{gap}{{0,4}}(?:(?:no|number){gap}{{1,2}}|第)?{others}({zero}*{number})"
    # After another prefix, as in `REQ-007`, or inside a figure, the digits are something else's.
    padded = rf"(?<![0-9A-Za-z０-９])(?<![0-9A-Za-z][-_.,:])({_any_width(digits)})(?![A-Za-z]|[.,:]{digit})"
    is_distinctive = digits.startswith("0") and len(digits) > len("07")
    return rf"(?i:{named}|{padded})(?!{digit})" if is_distinctive else rf"(?i:{named})(?!{digit})"


def _any_width(text: str) -> str:
    return "".join(f"[{character}{chr(ord(character) + ord('０') - ord('0'))}]" for character in text)
