"""All the ADRs of a project, and how references between them resolve."""

import posixpath
from collections.abc import Iterable
from functools import cached_property
from os.path import commonprefix

from magi_lint.base.folding import squeeze
from magi_lint.base.ordering import Order
from magi_lint.base.paths import MARKUP_SUFFIXES, path_key
from magi_lint.base.pattern import pattern
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.model import RETIRED, Adr, Index, Reference
from magi_lint.markup.text import Stated
from magi_lint.repository.searching import remote_names

_FILE_ON_A_FORGE = pattern(r"://(?:[^/]+/){2,8}?([^/]+)/(?:-/)?(?:blob|tree)/")


def companions(adrs: Iterable[Adr]) -> dict[str, str]:
    """For each file that has neither a status nor a decision, the record beside it that has its number and has one."""
    sharing: dict[tuple[str, str, int | None], list[Adr]] = {}
    for adr in (adr for adr in adrs if adr.number is not None):
        sharing.setdefault((adr.folder, adr.series, adr.number), []).append(adr)
    found = {}
    for group in (group for group in sharing.values() if len(group) > 1):
        translations = names.translations(adr.path for adr in group)
        deciding = {translations.get(it.path, it.path) for it in group if it.status or it.decision_line}
        for adr in group if deciding else ():
            if translations.get(adr.path, adr.path) not in deciding:
                found[adr.path] = max(sorted(deciding), key=lambda path: len(commonprefix([path, adr.path])))
    return found


class Shelf:
    def __init__(self, project: Project) -> None:
        self._tree = project.tree
        self.adrs = {adr.path: adr for adr in project.of(Adr)}
        files = project.found["adr"]
        #: Every file with a record's name. One that is excluded or unreadable still exists.
        self.named = {path: name for path in (*files, *self.adrs) if (name := names.name_of(path))}
        self.others = [
            path
            for path in files
            if path not in project.records and path not in project.unreadable
            if project.includes(path) and (names.is_folders_record(path) or not names.is_plainly_no_record(path))
        ]
        self.folders = {path.rpartition("/")[0] for path in (*files, *self.adrs)}
        self.by_folder: dict[str, list[Adr]] = {}
        for adr in self.adrs.values():
            self.by_folder.setdefault(adr.folder, []).append(adr)
        self._by_key = {path_key(path): path for path in self.named}
        self.by_number: dict[int | None, list[str]] = {}
        self._by_stem: dict[str, list[str]] = {}
        for path, name in self.named.items():
            self.by_number.setdefault(name.number, []).append(path)
            self._by_stem.setdefault(path_key(names.stem(path)), []).append(path)
        self.indexes = project.companions_of(Index)
        read = [it.record for it in project.readings.values() if isinstance(it.record, Adr)]
        self._translations = names.translations({*self.named, *self.adrs})
        self._companions = companions(read)

    def original(self, path: str) -> str:
        """The record that a translation or a companion belongs to. Any other path gives itself."""
        path = self._translations.get(path, path)
        return self._companions.get(path, path)

    def translations(self, path: str) -> list[str]:
        return sorted(other for other, original in self._translations.items() if original == path)

    def companions(self, path: str) -> list[str]:
        return sorted(other for other in self._companions if self.original(other) == path)

    def at(self, path: str) -> str | None:
        return self._by_key.get(path_key(path))

    def linked(self, path: str) -> str | None:
        """The record that a link leads to, be it by the name under which a site serves it."""
        page = path.removesuffix(".html")
        return self.at(path) or next(filter(None, (self.at(page + suffix) for suffix in MARKUP_SUFFIXES)), None)

    def series_of(self, path: str) -> str:
        return self.adrs[path].series if path in self.adrs else self.named[path].series

    def is_records_place(self, path: str) -> bool:
        """Whether a file there would be a record. Where records lie loose, it must be named as they are."""
        folder = path.rpartition("/")[0]
        if folder not in self.folders or names.name_of(path) is None:
            return False
        return names.has_loose_name(path) or folder in self._with_plain_names or folder not in self.by_folder

    @cached_property
    def _with_plain_names(self) -> set[str]:
        return {path.rpartition("/")[0] for path in self.named if not names.has_loose_name(path)}

    @cached_property
    def _by_slug(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path, name in self.named.items():
            found.setdefault(squeeze(name.slug), []).append(path)
        return found

    @cached_property
    def _series(self) -> set[str]:
        in_names = (names.series_key(name.prefix) for name in self.named.values())
        yearly = (name.series for name in self.named.values() if name.series.endswith("-"))
        return {"", *in_names, *yearly, *(adr.title_series for adr in self.adrs.values())}

    def is_foreign(self, reference: Reference) -> bool:
        """Whether it may well be no ADR of this repository: by its own word, by its series, or by its folder."""
        if reference.remote or reference.path is None:
            return reference.remote or reference.series not in self._series
        folder = posixpath.basename(posixpath.dirname(reference.path))
        return not (reference.is_called_adr or folder in self._folder_names)

    @cached_property
    def _folder_names(self) -> set[str]:
        return set(map(posixpath.basename, self.folders)) | names.FOLDER_NAMES

    def by_slug(self, path: str) -> list[str]:
        """The records that have the slug of this file's name, whatever their id and suffix."""
        name = names.name_of(posixpath.splitext(path)[0] + ".md")
        return self._by_slug.get(squeeze(name.slug), []) if name and squeeze(name.slug) else []

    def resolve(self, reference: Reference, source: str) -> list[str]:
        """By path, by slug, then by number, nearest first. More than one means that the number is used twice."""
        candidates: list[str] = []
        if reference.remote and self._is_in_another_repository(reference.written):
            return []
        if reference.path is not None:
            if found := self.linked(reference.path):
                return [found]
            if self._tree.exists(reference.path) and not reference.is_called_adr:
                return []  # a design note or a spec, with a number of its own
            candidates = self._by_stem.get(path_key(names.stem(reference.path)), [])
            if not candidates and not self.is_foreign(reference):
                candidates = [path for path in self.by_slug(reference.path) if path != source]
        if not candidates and reference.number is not None and not self.is_foreign(reference):
            candidates = self.by_number.get(reference.number, [])
        return self._nearest(candidates, reference, source) if len(candidates) > 1 else candidates

    def _is_in_another_repository(self, address: str) -> bool:
        """By the repository's name alone, since a fork has another owner."""
        found = _FILE_ON_A_FORGE.search(address.lower())
        return bool(found and self.remotes and all(name.rpartition("/")[2] != found[1] for name in self.remotes))

    @cached_property
    def remotes(self) -> set[str]:
        return remote_names(self._tree.git) if self._tree.git else set()

    def _nearest(self, candidates: list[str], reference: Reference, source: str) -> list[str]:
        folder = source.rpartition("/")[0]
        series = reference.series or (self.named[source].series if source in self.named else "")
        for narrower in (
            lambda path: self.original(path) == path,
            lambda path: path != self.original(source),
            lambda path: self.named[path].number == reference.number,
            lambda path: reference.letter and self.series_of(path) == reference.series + reference.letter,
            lambda path: self.named[path].series == series,
            lambda path: path.rpartition("/")[0] == folder,
        ):
            candidates = list(filter(narrower, candidates)) or candidates
        return candidates

    def title_id(self, adr: Adr) -> Stated | None:
        """A bare number at the start of its title is an id if a file in its folder has that number."""
        number = adr.loose_number
        holders = self.by_number.get(int(number.text), ()) if number else ()
        return number if any(path.rpartition("/")[0] == adr.folder for path in holders) else None

    def title_of(self, adr: Adr) -> str | None:
        number = self.title_id(adr)
        return adr.title.text.removeprefix(number.text if number else "").lstrip() if adr.title else None

    def label(self, path: str) -> int | str:
        number = self.named[path].number
        return names.stem(path) if number is None else number

    def declared(self, adr: Adr, references: tuple[Reference, ...]) -> list[int | str]:
        labels: set[int | str] = set()
        for reference in references:
            if found := self.resolve(reference, adr.path):
                labels.add(self.label(found[0]))
            elif not (self.is_foreign(reference) or reference.implied):
                labels.add(names.stem(reference.path or "") if reference.number is None else reference.number)
        return sorted(labels, key=lambda label: (isinstance(label, str), label))

    @cached_property
    def claims(self) -> dict[tuple[str, str], dict[str, Reference]]:
        """For each (old, new) pair, which of the two declare it, and where."""
        stated = [
            (adr.path, reference, is_old, list(map(self.original, self.resolve(reference, adr.path))))
            for adr in self.adrs.values()
            if self.original(adr.path) == adr.path
            for is_old, references in ((True, adr.superseded_by), (False, adr.supersedes))
            for reference in references
        ]
        claims: dict[tuple[str, str], dict[str, Reference]] = {}
        # An ambiguous number can confirm what the other side says, and claims nothing by itself.
        for path, reference, is_old, others in sorted(stated, key=lambda claim: len(claim[3])):
            for pair in ((path, other) if is_old else (other, path) for other in others):
                if len(others) == 1 or pair in claims:
                    claims.setdefault(pair, {})[path] = reference
        return claims

    @cached_property
    def order(self) -> Order:
        return Order(self.named, self.claims)

    def successors(self, path: str) -> list[str]:
        """The records that supersede this one, by the word of either. One that is proposed or rejected does not."""
        later = self.order.after.get(self.original(path), ())
        return [new for new in later if new not in self.adrs or self.adrs[new].has_taken_effect]

    def is_retired(self, path: str) -> bool:
        return (path in self.adrs and self.adrs[path].state in RETIRED) or bool(self.successors(path))
