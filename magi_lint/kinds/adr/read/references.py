"""Where a text names another record: by a link, a file name or a number."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from magi_lint.base.paths import is_markup
from magi_lint.base.pattern import pattern
from magi_lint.kinds.adr.model import Reference
from magi_lint.kinds.adr.names import COUNTER, YEAR, Name, may_be_record, name_of, series_key
from magi_lint.kinds.adr.read.head import Passage
from magi_lint.markup.document import Document
from magi_lint.markup.links import file_target
from magi_lint.markup.text import IN_DESTINATION, Stated, mask_code, plain

#: A bare number from here on may as well be a year.
_FIRST_YEAR = 1900

_LINK = (
    r"\[(?P<text>(?:[^\[\]]|\[[^\[\]]{0,100}\]){0,300}+)\]"
    rf"(?:\(\s?(?:<(?P<spaced>[^<>\n]{{1,500}})>|(?P<target>(?:(?![<>]){IN_DESTINATION}){{0,500}}+))[^()]{{0,100}}\)"
    r"|\[(?P<label>[^\[\]]{0,100})\])?"
)
_FILE = (
    r"(?P<file>(?:https?://)?[\w./-]{1,200}+(?:(?<=\.md)|(?<=\.rst)|(?<=\.adoc)|(?<=\.md\.))"
    r"|(?:19|20)\d{6}-[\w-]{1,200}|0\d{2,4}-[a-z][\w-]{0,200}|(?<=\[\[)\d[\w-]{1,200})"
)
#: Every mention has one of these in its first word. Each starts with a plain character, so the search is quick.
_SIGN = r"\[|\.(?:md|rst|adoc)|-(?<=\d\d\d-)|a[dD][rR]|A[dD][rR]"
_ADR = r"(?:[A-Z]+-){0,3}(?i:adr)(?:-[A-Za-z]+){0,2}"
_NUMBER = (
    rf"s?[-_ #‑\xa0\n]{{0,2}}(?P<year>{YEAR})?"
    rf"(?P<number>\d{{1,7}})(?!\d|-\d\d-|{COUNTER})(?:-?(?P<letter>[A-Za-z])(?![\w'-]))?"
)
_BARE = pattern(r"(?<![\w./-])(#?)(0\d{2,4}(?![\w/-])|\d{1,4}(?=\s*(?:$|[,;)|]|\.(?!\d)|and |&| \()))")
_LEADING_NUMBER = pattern(r"\W{0,3}(0\d{1,4}(?![\d.]\d)|\d{1,5}(?=[.:](?!\d)|$| [-—–]))")
#: Straight before a number, a repository's address or its name in code.
_REPOSITORY = pattern(
    r"(?:[a-z][\w.-]*/[\w.-]*[a-z][\w.-]*`?(?:'s)?(?:[ #:]| ?の ?)|`[\w.-]+`'s |[\w`] ?リポジトリの ?)$"
)
_LONGEST_REPOSITORY = 80
_SLUG = pattern(r"[a-z][a-z0-9]*(?:[-_][a-z0-9]+)+")
_VERSION = pattern(r"[ (]{1,2}(?:v|version |rev\.? ?|revision )\d")


class Mention(NamedTuple):
    start: int
    end: int
    reference: Reference
    #: Whether it is inside a code span that holds more than the record's name.
    quoted: bool = False


@lru_cache(maxsize=64)
def _patterns(prefix: str) -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    """A sign of a mention, an id, and any mention. A series is also cited by its own prefix: `ARCH-001`."""
    or_prefix = f"|{re.escape(prefix)}" if prefix else ""
    by_number = rf"(?P<series>{_ADR}{or_prefix}){_NUMBER}"
    return (
        pattern(_SIGN + or_prefix),
        pattern(f"(?<![A-Za-z0-9-]){by_number}"),
        pattern(rf"{_LINK}|(?<![A-Za-z0-9-])(?:(?<![\w./:]){_FILE}|{by_number})"),
    )


class Mentions:
    """Finds the mentions of records in the passages of one file."""

    def __init__(self, path: str, document: Document) -> None:
        self._path = path
        self._definitions = document.definitions
        name = name_of(path)
        prefix = name.prefix.rstrip("-_ ").upper() if name and "adr" not in name.prefix.lower() else ""
        self._has_id = name is not None
        self._sign, self._id, self._any = _patterns(prefix)

    def within(self, passage: Passage) -> list[Mention]:
        text, position = passage.text, 0
        found: list[Mention] = []
        masked = ""
        while match := self._next_match(text, position):
            mention = self._mention(match, passage)
            # Square brackets that lead to no record may still hold an id.
            is_opaque = mention or match["text"] is None or self._destination(match)
            position = match.end() if is_opaque else match.start() + 1
            if mention is None:
                continue
            masked = masked or mask_code(text, "\0")
            if masked[mention.start] == "\0":
                is_alone = text[mention.start - 1 : mention.start] == "`" == text[mention.end : mention.end + 1]
                mention = mention._replace(start=mention.start - is_alone, end=mention.end + is_alone)
                mention = mention._replace(quoted=not is_alone)
            found.append(mention)
        return found

    def _next_match(self, text: str, position: int) -> re.Match[str] | None:
        """The full pattern is slow, so it starts at the first word that has a sign."""
        sign = self._sign.search(text, position - 1)  # the bracket of `[[2-queue]]` stands before its name
        return self._any.search(text, max(position, text.rfind(" ", 0, sign.start()))) if sign else None

    def as_slug(self, value: Passage) -> list[Mention]:
        """The whole of a field's value, if it may be the name of a record without an id: `supersedes: one-queue`."""
        written, is_slug = value.at(value.text), _SLUG.fullmatch(value.text)
        reference = self._by_path(value.text + posixpath.splitext(self._path)[1], written) if is_slug else None
        return [Mention(0, len(value.text), reference)] if reference and reference.implied else []

    def _destination(self, match: re.Match[str]) -> str:
        label = (match["label"] or match["text"]).lower()
        return match["spaced"] or match["target"] or self._definitions.get(label, "")

    def _mention(self, match: re.Match[str], passage: Passage) -> Mention | None:
        if match["number"]:
            before = passage.text[max(match.start() - _LONGEST_REPOSITORY, 0) : match.start()]
            remote = ("/" in before or "`" in before or "リポジトリ" in before) and bool(_REPOSITORY.search(before))
            is_version = _VERSION.match(passage.text, match.end()) is not None
            numbered = _by_number(match, passage, 0)
            return Mention(*match.span(), numbered._replace(remote=remote, implied=is_version))
        if written := match["file"]:
            written = written.removesuffix(".")
            end = match.start() + len(written)
            target = written if is_markup(written) else written + posixpath.splitext(self._path)[1]
            reference = self._by_path(target, passage.at(written, match.start(), end))
            return Mention(match.start(), end, reference) if reference else None
        return self._link(match, passage)

    def _link(self, match: re.Match[str], passage: Passage) -> Mention | None:
        destination, text = self._destination(match), plain(match["text"])
        group = next((group for group in ("spaced", "target") if match[group]), "text")
        numbered, leading = self._id.search(match["text"]), _LEADING_NUMBER.match(text)
        reference = self._by_path(destination, passage.at(destination, *match.span(group))) if destination else None
        if reference and not (reference.implied and (numbered or leading)):
            ids = list(self._id.finditer(text))
            opening = ids[0]["number"] if len(ids) == 1 and not ids[0].start() else not ids and leading and leading[1]
            if opening and not reference.remote and reference.number not in (None, int(opening)):
                reference = reference._replace(other_number=int(opening))
            return Mention(*match.span(), reference._replace(is_called_adr=bool(ids)))
        remote = "://" in destination
        path = (
            file_target(destination.rpartition("/")[2] if remote else destination, self._path) if destination else None
        )
        if numbered and (destination or numbered.start() == 0):
            reference = _by_number(numbered, passage, match.start("text"))
            return Mention(*match.span(), reference._replace(path=path, remote=remote, is_called_adr=True))
        if leading and path and not remote:
            _, line, span = passage.at(text, *match.span("text"))
            return Mention(*match.span(), Reference(line, match["text"], path, int(leading[1]), span=span))
        return None

    def _by_path(self, target: str, written: Stated) -> Reference | None:
        remote = "://" in target
        target = target.rstrip("/").rpartition("/")[2] if remote else target
        path = file_target(target, self._path) if target else None
        if path is None:
            return None
        if name := _name_served_as(path):
            return Reference(written.line, written.text, path, name.number, name.series, remote, span=written.span)
        if remote or not self._may_be_unnumbered_record(path):
            return None
        # Only the project can tell whether a page without an id is a record.
        return Reference(written.line, written.text, path, None, implied=True, span=written.span)

    def _may_be_unnumbered_record(self, path: str) -> bool:
        if self._has_id and posixpath.dirname(path) != posixpath.dirname(self._path):
            return False
        return path != self._path and may_be_record(path)


def _by_number(found: re.Match[str], passage: Passage, shift: int) -> Reference:
    written, line, span = passage.at(" ".join(found[0].split()), found.start() + shift, found.end() + shift)
    series, letter = series_key(found["series"]) + (found["year"] or ""), (found["letter"] or "").lower()
    return Reference(line, written, None, int(found["number"]), series, span=span, letter=letter)


def _name_served_as(path: str) -> Name | None:
    """A site serves a record as `.html`, or with no suffix."""
    page = path.removesuffix(".html")
    return name_of(path) or (name_of(page + ".md") if page != path or "." not in posixpath.basename(path) else None)


def bare_numbers(passage: Passage) -> Iterator[Mention]:
    """The numbers that stand alone. Only the words before one can tell whether it is a record's."""
    for found in _BARE.finditer(mask_code(passage.text)):
        written, line, span = passage.at(found[0], *found.span())
        # `#305` may as well be a pull request, and so may `305 (merged)`.
        is_glossed = bool(found[1]) or passage.text.startswith(" (", found.end())
        unsure = found[2][0] != "0" and (is_glossed or int(found[2]) >= _FIRST_YEAR)
        yield Mention(*found.span(), Reference(line, written, None, int(found[2]), implied=unsure, span=span))


def mismatched_links(mentions: list[Mention]) -> list[Reference]:
    return [it.reference for it in mentions if it.reference.other_number is not None and not it.quoted]
