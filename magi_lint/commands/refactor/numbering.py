"""ADR numbers: which are free, which record one means, and where a text may hold one."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import UsageError
from magi_lint.base.language import listing, say
from magi_lint.base.paths import is_markup, is_under, normalise_path
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import Adr
from magi_lint.repository.git import GitError
from magi_lint.repository.provenance import files_ever_under, files_on_branches
from magi_lint.repository.root import relative_to

_ARCHIVES = ("archive", "archived", "deprecated", "rejected", "superseded")
_OTHER_DOCUMENTS = (".org", ".txt", ".html", ".pdf", ".doc", ".docx", ".odt", ".tex", ".typ")
_MOST_DIGITS = 7
_FIRST_YEAR = 1900


class NumberedFile(NamedTuple):
    path: str
    name: names.Name
    #: Empty for a file in the work tree.
    branch: str = ""
    #: It is only in git's history.
    is_deleted: bool = False


def unarchived_folder(folder: str) -> str:
    """The folder above an archive, which takes no new record; any other folder itself."""
    above, _, name = folder.rpartition("/")
    return above if name.lower() in _ARCHIVES else folder


class Numbering:
    """The numbers of one ADR folder and its sub-folders: in any format, now and before, on any branch."""

    def __init__(self, project: Project, folder: str) -> None:
        self._project = project
        self._folder = unarchived_folder(folder)
        adr_folders = [it for it in names.folders(project.tree, project.config) if is_under(self._folder, it)]
        #: Records that lie among other documents have no folder of their own, and no sub-folders.
        self._is_among_other_documents = not adr_folders or adr_folders == ["."]
        self._top = self._folder if self._is_among_other_documents else max(adr_folders, key=len)
        self._separate = self._numbered_separately()
        known = {*project.derive(AdrCollection).named, *project.tree.files}
        #: Those of the work tree come first.
        self.files = list(self._numbered(known))
        if git := project.tree.git:
            branches = files_on_branches(git.offline, self._top)
            self.files += (it._replace(branch=branches[it.path]) for it in self._numbered(branches.keys() - known))
            with suppress(GitError):  # a partial clone may lack old trees
                past = set(files_ever_under(git.offline, self._top)).difference(known, branches)
                self.files += (it._replace(is_deleted=True) for it in self._numbered(past))

    def _numbered(self, paths: Iterable[str]) -> Iterator[NumberedFile]:
        adrs = self._project.derive(AdrCollection).named
        for path in sorted(paths):
            if self._shares_numbers(path) and (name := _name_in_any_format(path, self._top)):
                if not self._is_among_other_documents or "adr" in name.prefix.lower() or path in adrs:
                    yield NumberedFile(path, name)

    def _shares_numbers(self, path: str) -> bool:
        folder = unarchived_folder(posixpath.dirname(path))
        if self._is_among_other_documents:
            return folder == self._top
        return is_under(path, self._top) and folder not in self._separate

    def _numbered_separately(self) -> set[str]:
        """The folders beside or above this one that use some of its numbers for other records."""
        records = [(unarchived_folder(it.folder), it) for it in self._project.derive(AdrCollection).adrs.values()]
        own = {(it.series, it.number) for folder, it in records if folder == self._folder and it.number}
        clashing = {folder for folder, it in records if (it.series, it.number) in own}
        return {folder for folder in clashing if not is_under(folder, self._folder)}

    def _in_one_file_logs(self) -> Iterator[NumberedFile]:
        """The headings of a one-file log, such as `DECISIONS.md`, that lies in this folder or above it."""
        for adr in self._project.derive(AdrCollection).logged:
            if is_under(self._folder, posixpath.dirname(adr.path) or "."):
                yield NumberedFile(adr.path, names.Name(adr.series, str(adr.number), adr.series, ""))

    def _last(self, prefix: str) -> NumberedFile | None:
        series = names.series_key(prefix)
        files = (*self.files, *self._in_one_file_logs())
        alike = (it for it in files if it.name.digits and names.series_key(it.name.prefix) == series)
        return max(alike, key=lambda it: it.name.number or 0, default=None)

    def next_number(self, prefix: str) -> int:
        return 1 + ((last.name.number or 0) if (last := self._last(prefix)) else 0)

    def gap_notices(self, prefix: str) -> Iterator[str]:
        """Says why the next number skips some: a branch or a deleted file has used them."""
        if (last := self._last(prefix)) is None:
            return
        if last.branch:
            yield say("{branch} has the number {number} already.", branch=last.branch, number=last.name.number)
        elif last.is_deleted:
            yield say("{path} once had the number {number}.", path=last.path, number=last.name.number)

    def refuse_taken(self, old: str, new: str, moving: Collection[str]) -> None:
        """Raises if another record has the new name's number. A deleted record's number may be taken."""
        before, after = names.name_of(old), names.name_of(new)
        if before is None or after is None or after.number is None:
            return
        if self._shares_numbers(old) and (before.series, before.number) == (after.series, after.number):
            return
        for other in self.files:
            is_same = (other.name.series, other.name.number) == (after.series, after.number)
            # A branch may have this very record under the number.
            if is_same and is_markup(other.path) and not other.is_deleted and other.path not in moving:
                place = f"{other.branch}:{other.path}" if other.branch else other.path
                message = say("the number {n} is taken by {path}; nothing was written", n=after.number, path=place)
                raise UsageError(message)


def _name_in_any_format(path: str, top: str) -> names.Name | None:
    """The id of a record in any format, or of one that is a folder. `404.png` and `2024-plan.pdf` have none."""
    if is_markup(path) and not names.is_index(path):
        return names.name_of(path)
    for part in path.removeprefix(f"{top}/").split("/"):
        name = names.name_of(f"{names.stem(part)}.md")
        if name and name.digits and (name.prefix or name.digits.startswith("0")):
            return name
        if name and part.lower().endswith(_OTHER_DOCUMENTS) and (name.number or _FIRST_YEAR) < _FIRST_YEAR:
            return name
    return None


def padded(number: int, like: str) -> str:
    """A number with the leading zeros and the character width of `like`."""
    digits = str(number).zfill(len(like) if like.startswith(("0", "０")) else 1)
    return digits if like.isascii() else _full_width(digits)


def with_number(path: str, number: int) -> str:
    """The path with another number in its file name."""
    (folder, file), name = posixpath.split(path), names.name_of(path)
    assert name is not None
    # A year may stand before the number, and hold the same digits.
    start = next(run.start() for run in re.finditer(r"\d+", file) if run[0] == name.digits)
    return posixpath.join(folder, file[:start] + padded(number, name.digits) + file[start + len(name.digits) :])


def find_adr(project: Project, given: str, folder: str | None = None) -> Adr:
    """The ADR that the user means by a path, number, id or file name. A translation gives its original."""
    collection = project.derive(AdrCollection)
    if os.path.isfile(given) and (path := collection.at(relative_to(project.tree.root, given))) in collection.adrs:
        return collection.adrs.get(collection.original(path), collection.adrs[path])
    prefix = given.rstrip("0123456789")
    digits = given[len(prefix) :]
    numbered = collection.by_number.get(int(digits), []) if 0 < len(digits) <= _MOST_DIGITS else []
    series = names.series_key(prefix)
    found = [it for it in numbered if collection.named[it].series == series] or ([] if series else numbered)
    found += [it for it in collection.named if normalise_path(given) in (it, names.stem(it), posixpath.basename(it))]
    found = [collection.original(it) for it in [it for it in found if not project.is_inherited(it)] or found]
    found = list(
        dict.fromkeys([it for it in found if folder and posixpath.dirname(it) == normalise_path(folder)] or found)
    )
    if len(found) > 1:
        raise UsageError(say("{name} could be {paths}; give the path", name=given, paths=listing(found)))
    if not found:
        raise UsageError(say("{name} is no ADR of this project", name=given))
    if found[0] not in collection.adrs:
        raise UsageError(say("{path} is excluded, or cannot be read; nothing was written", path=found[0]))
    return collection.adrs[found[0]]


class NumberSearch:
    """Finds whatever might mean an ADR's number: `adr_7`, `Adr007`, `ADRs 3 and 7`, `decision no. 7`, `0007`.

    It only selects lines to show, so it is generous. In a match, the last group is the digits.
    """

    def __init__(self, name: names.Name) -> None:
        own = re.findall(r"[a-z]+", name.prefix.lower())[-1:]
        is_distinctive = name.digits.startswith("0") and len(name.digits) > len("07")
        number, clues = str(name.number), {"adr", "decision", *own, *[name.digits] * is_distinctive}
        self._numbers = (number, _full_width(number))
        self._clues = {"決定", *clues, *map(_full_width, clues)}
        words = "|".join(map(_any_width, dict.fromkeys(["adr", "decision", *own])))
        gap, digit = r"(?:[^\w\n]|_)", "[0-9０-９]"
        earlier = rf"(?:{digit}+(?:,? (?:and|or|to|through) | ?[,/&+·・、とや~〜–-] ?)#?){{0,20}}"
        forms = [
            rf"(?:{words}|decision record|決定)s?{gap}{{0,4}}(?:(?:no|number){gap}{{1,2}}|第)?{earlier}"
            rf"([0０]*{_any_width(number)})"
        ]
        if is_distinctive:  # but after another prefix, as in `REQ-007`, or inside a figure, it is something else
            alone = r"(?<![0-9A-Za-z０-９])(?<![0-9A-Za-z][-_.,:])"
            forms.append(rf"{alone}({_any_width(name.digits)})(?![A-Za-z]|[.,:]{digit})")
        self._pattern = re.compile(rf"(?i)(?:{'|'.join(forms)})(?!{digit})")

    @classmethod
    def of_move(cls, old: str, new: str) -> "NumberSearch | None":
        """For the old name's number, if the new name has another."""
        was, now = names.name_of(old), names.name_of(new)
        return cls(was) if was and now and was.digits and now.digits and was.number != now.number else None

    def matches(self, text: str) -> Iterator[tuple[int, re.Match[str]]]:
        """Each match, with the number of its line."""
        # The pattern is slow, and plain search rules out nearly every line.
        for number, line in enumerate(split_lines(text) if self._may_match(text) else (), 1):
            if self._may_match(line):
                yield from ((number, found) for found in self._pattern.finditer(line))

    def is_in(self, text: str) -> bool:
        return any(self.matches(text))

    def _may_match(self, text: str) -> bool:
        return any(map(text.__contains__, self._numbers)) and any(map(text.lower().__contains__, self._clues))


def _full_width(text: str) -> str:
    """ASCII letters and digits in the form that Japanese text often has."""
    return "".join(chr(ord(character) + ord("０") - ord("0")) for character in text)


def _any_width(text: str) -> str:
    """A pattern for ASCII letters and digits in either width."""
    return "".join(f"[{character}{_full_width(character)}]" for character in text)
