"""All the ADRs of a project, and how references between them resolve."""

import posixpath
from collections.abc import Iterable, Sequence
from functools import cached_property

from magi_lint.base.folding import fold, squeeze
from magi_lint.base.ordering import Order
from magi_lint.base.paths import MARKUP_SUFFIXES, is_under, path_key
from magi_lint.base.pattern import pattern
from magi_lint.config.settings import Config
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.model import RETIRED, Adr, Index, LoggedAdr, Reference, Relation
from magi_lint.markup.text import Stated
from magi_lint.repository.searching import remote_names
from magi_lint.repository.tree import Tree

_FILE_ON_A_FORGE = pattern(r"://(?:[^/]+/){2,8}?([^/]+)/(?:-/)?(?:blob|tree)/")


def not_records(tree: Tree, config: Config, adrs: Sequence[Adr]) -> list[str]:
    """The files that read as ADRs, but beside their neighbours are companions or notes named after an ADR."""
    without_status = {adr.folder for adr in adrs} - {adr.folder for adr in adrs if adr.status}
    homes = names.folders(tree, config) if without_status else []
    loose = {folder for folder in without_status if not any(is_under(folder, home) for home in homes)}
    return [*_companions(adrs), *(adr.path for adr in adrs if adr.folder in loose and names.has_loose_name(adr.path))]


def sharing_a_number(adrs: Iterable[Adr]) -> list[list[Adr]]:
    groups: dict[tuple[str, str, int | None], list[Adr]] = {}
    for adr in (adr for adr in adrs if adr.number is not None):
        groups.setdefault((adr.folder, adr.series, adr.number), []).append(adr)
    return [group for group in groups.values() if len(group) > 1]


def _companions(adrs: Iterable[Adr]) -> dict[str, str]:
    """For each spec, plan or review that shares a record's number, that record."""
    found = {}
    for group in sharing_a_number(adrs):
        translations = names.translations(adr.path for adr in group)
        originals = sorted((adr for adr in group if adr.path not in translations), key=_completeness, reverse=True)
        for adr in originals:
            if owner := next((it for it in originals if _accompanies(adr, it)), None):
                found[adr.path] = owner.path
        found |= {path: found[original] for path, original in translations.items() if original in found}
    return found


def _completeness(adr: Adr) -> int:
    return (adr.status is not None) + adr.has_decision


def _accompanies(adr: Adr, record: Adr) -> bool:
    """Whether it is the record's companion: it lacks status and decision, or lacks one and is titled after it."""
    is_about = adr.has_unpunctuated_id and not record.has_unpunctuated_id
    return _completeness(adr) < _completeness(record) and (is_about or not _completeness(adr))


class AdrCollection:
    """A project's ADRs by path, folder and number, with their translations, companions and successors."""

    def __init__(self, project: Project) -> None:
        self._tree, self._is_inherited = project.tree, project.is_inherited
        self._other_projects = set(map(fold, project.config.other_projects))
        self.adrs = {adr.path: adr for adr in project.of(Adr)}
        self.indexes = project.companions_of(Index)
        files, readings = project.found["adr"], project.readings
        self._companions = _companions(it.record for it in readings.values() if isinstance(it.record, Adr))
        #: Every record and companion, and every file with an id that is excluded or unreadable, and so still exists.
        self.named = {
            path: names.record_name(path)
            for path in (*files, *self.adrs)
            if path in self.adrs
            or path in self._companions
            or (names.name_of(path) and (path not in readings or path in project.unreadable))
        }
        self._translations = names.translations(self.named)
        #: The files among the records that were not taken for records, less those that plainly are none.
        self.others = [
            path
            for path in files
            if path not in project.records and path not in project.unreadable and project.includes(path)
            if names.is_record_folder_index(path) or not (names.is_plainly_no_record(path) or self._lists_records(path))
        ]
        notes = {path for path in self.others if path in readings and isinstance(readings[path].record, Adr)}
        self.folders = {path.rpartition("/")[0] for path in (*files, *self.adrs) if path not in notes}
        self.by_folder: dict[str, list[Adr]] = {}
        for adr in self.adrs.values():
            self.by_folder.setdefault(adr.folder, []).append(adr)
        self._by_key = {path_key(path): path for path in self.named}
        self.by_number: dict[int | None, list[str]] = {}
        self._by_stem: dict[str, list[str]] = {}
        for path, name in self.named.items():
            self.by_number.setdefault(name.number, []).append(path)
            self._by_stem.setdefault(path_key(names.stem(path)), []).append(path)

    def _lists_records(self, path: str) -> bool:
        return path in self.indexes and bool(self.indexes[path].entries or self.indexes[path].logged)

    @cached_property
    def logged(self) -> list[LoggedAdr]:
        """The ADRs of one-file logs. A heading that stands for a record's file beside the page is none."""
        found = (adr for page in self.indexes.values() for adr in page.logged)
        return [adr for adr in found if not self._has_file(adr)]

    def _has_file(self, logged: LoggedAdr) -> bool:
        adrs = (self.adrs[path] for path in self.by_number.get(logged.number, ()) if path in self.adrs)
        folder, title = posixpath.dirname(logged.path), squeeze(logged.title)
        return any(adr.folder == folder or (adr.title and squeeze(adr.title.text) == title) for adr in adrs)

    def is_logged(self, number: int | None, series: str = "") -> bool:
        """Whether a one-file log has a heading with this number."""
        return any((adr.number, adr.series) == (number, series) for adr in self.logged)

    def original(self, path: str) -> str:
        """The record that a translation or a companion belongs to. Any other path gives itself."""
        path = self._translations.get(path, path)
        return self._companions.get(path, path)

    def translations(self, path: str) -> list[str]:
        return sorted(other for other, original in self._translations.items() if original == path)

    def companions(self, path: str) -> list[str]:
        return sorted(other for other in self._companions if self.original(other) == path)

    def at(self, path: str) -> str | None:
        """The record at this path, whichever Unicode form it is given in."""
        return self._by_key.get(path_key(path))

    def linked(self, path: str) -> str | None:
        """The record that a link leads to, also where the link has `.html` or no suffix."""
        page = path.removesuffix(".html")
        return self.at(path) or next(filter(None, (self.at(page + suffix) for suffix in MARKUP_SUFFIXES)), None)

    def series_of(self, path: str) -> str:
        return self.adrs[path].series if path in self.adrs else self.named[path].series

    def is_record_path(self, path: str) -> bool:
        """Whether a file there would be a record. Where records lie loose, it must be named as they are."""
        folder = path.rpartition("/")[0]
        if folder not in self.folders or not names.may_be_record(path):
            return False
        if names.name_of(path) is None:
            return folder in self.by_folder and not any(names.name_of(adr.path) for adr in self.by_folder[folder])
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
        """Whether it seems to name no ADR of this repository: it says so, or has an unknown series or folder."""
        if reference.remote or reference.path is None:
            return (
                reference.remote or reference.series not in self._series or reference.qualifier in self._other_projects
            )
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
        """The records that a reference names: by path, by slug, then by number. Several mean a duplicate number."""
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
        return self._best_candidates(candidates, reference, source) if len(candidates) > 1 else candidates

    def _is_in_another_repository(self, address: str) -> bool:
        """Only the repository's name is compared, since a fork has another owner."""
        found = _FILE_ON_A_FORGE.search(address.lower())
        return bool(found and self.remotes and all(name.rpartition("/")[2] != found[1] for name in self.remotes))

    @cached_property
    def remotes(self) -> set[str]:
        return remote_names(self._tree.git) if self._tree.git else set()

    def _best_candidates(self, candidates: list[str], reference: Reference, source: str) -> list[str]:
        folder = source.rpartition("/")[0]
        series = reference.series or (self.named[source].series if source in self.named else "")
        for is_preferred in (
            lambda path: self.original(path) == path,
            lambda path: path != self.original(source),
            lambda path: self.named[path].number == reference.number,
            lambda path: reference.letter and self.series_of(path) == reference.series + reference.letter,
            lambda path: self.named[path].series == series,
            lambda path: self._is_inherited(path) == self._is_inherited(source),
            lambda path: path.rpartition("/")[0] == folder,
        ):
            candidates = list(filter(is_preferred, candidates)) or candidates
        return candidates

    def title_id(self, adr: Adr) -> Stated | None:
        """The bare number at the start of its title, if a file in its folder has that number."""
        number = adr.loose_number
        holders = self.by_number.get(int(number.text), ()) if number else ()
        return number if any(path.rpartition("/")[0] == adr.folder for path in holders) else None

    def is_bare_number_an_id(self, adr: Adr) -> bool:
        """Whether the number that opens its title is an id, and no count as in "3 tiers". Its neighbours tell."""
        number = adr.loose_number.text if adr.loose_number else str(adr.number)
        if names.record_name(adr.path).slug.startswith(number):
            return False
        others = [other for other in self.by_folder[adr.folder] if other.path != adr.path]
        has_ids = any(it.line == other.title_line for other in others for it in other.stated_numbers)
        return self.has_bare_ids_beside(adr) or (has_ids and (self.title_of(adr) or "")[:1].isupper())

    def has_bare_ids_beside(self, adr: Adr) -> bool:
        """Whether most other titles in its folder open with their number and no mark."""
        others = [other.has_bare_number for other in self.by_folder[adr.folder] if other.path != adr.path]
        return 2 * sum(others) > len(others)

    def title_of(self, adr: Adr) -> str | None:
        number = self.title_id(adr)
        return adr.title.text.removeprefix(number.text if number else "").lstrip() if adr.title else None

    def label(self, path: str) -> int | str:
        """Its number, or else its file's stem."""
        number = self.named[path].number
        return names.stem(path) if number is None else number

    def declared(self, adr: Adr, references: tuple[Reference, ...]) -> list[int | str]:
        """The labels of the records that these references name, and the numbers of those that are missing."""
        labels: set[int | str] = set()
        for reference in references:
            if self._is_own_version(adr.path, reference, is_old=reference in adr.superseded_by):
                continue
            if found := self.resolve(reference, adr.path):
                labels.add(self.label(found[0]))
            elif not (self.is_foreign(reference) or reference.implied or reference.qualifier):
                labels.add(names.stem(reference.path or "") if reference.number is None else reference.number)
        return sorted(labels, key=lambda label: (isinstance(label, str), label))

    @cached_property
    def claims(self) -> dict[tuple[str, str], dict[str, Reference]]:
        """For each supersession as an (old, new) pair, which of the two records declare it, and where."""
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
                if (len(others) == 1 or pair in claims) and not self._is_own_version(path, reference, is_old):
                    claims.setdefault(pair, {})[path] = reference
        return {pair: sides for pair, sides in claims.items() if pair[0] in sides or not self._is_partial(*pair)}

    def _is_partial(self, old: str, new: str) -> bool:
        """Whether either says that only a part is replaced, and the old one does not call itself superseded."""
        relations = (*self.relations(old, new), *self.relations(new, old))
        is_superseded = old in self.adrs and self.adrs[old].state == "superseded"
        return not is_superseded and any(it.kind == "partly supersedes" for it in relations)

    def relations(self, path: str, other: str) -> list[Relation]:
        """What one record says of another."""
        own = self.adrs[path].relations if path in self.adrs else ()
        return [it for it in own if other in map(self.original, self.resolve(it.reference, path))]

    def _is_own_version(self, path: str, reference: Reference, is_old: bool) -> bool:
        """Whether a record names a version of itself, as in "Supersedes ADR-2 v1.0"."""
        return (not is_old or reference.implied) and self.resolve(reference, path) == [self.original(path)]

    @cached_property
    def order(self) -> Order:
        return Order(self.named, self.claims)

    def successors(self, path: str) -> list[str]:
        """The records that supersede this one, whichever of the two says so. A proposed or rejected one does not."""
        later = self.order.after.get(self.original(path), ())
        return [new for new in later if new not in self.adrs or self.adrs[new].has_taken_effect]

    def is_retired(self, path: str) -> bool:
        adr = self.adrs.get(path) or self.adrs.get(self.original(path))
        return (adr is not None and adr.standing in RETIRED) or bool(self.successors(path))

    def is_in_force(self, path: str) -> bool:
        """Whether it is neither proposed nor retired. One that is partly superseded is in force."""
        return path in self.adrs and self.adrs[path].standing != "proposed" and not self.is_retired(path)
