"""All the ADRs of a project, and how references between them resolve."""

from functools import cached_property

from magi_lint.base.ordering import Order
from magi_lint.base.paths import path_key
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.model import RETIRED, Adr, Index, Reference


class Shelf:
    def __init__(self, project: Project) -> None:
        self.adrs = {adr.path: adr for adr in project.of(Adr)}
        files = project.found["adr"]
        #: Every file with a record's name. One that is excluded or unreadable still exists.
        self.named = {path: name for path in (*files, *self.adrs) if (name := names.name_of(path))}
        self.others = [
            path
            for path in files
            if project.includes(path) and path not in project.records and path not in project.unreadable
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

    def at(self, path: str) -> str | None:
        return self._by_key.get(path_key(path))

    def resolve(self, reference: Reference, source: str) -> list[str]:
        """By path, then by number, nearest first. More than one means that the number is used twice."""
        if reference.path is not None:
            if found := self.at(reference.path):
                return [found]
            if namesakes := self._by_stem.get(path_key(names.stem(reference.path))):
                return namesakes
        if reference.number is None or reference.remote:
            return []
        folder = source.rpartition("/")[0]
        series = reference.series or (self.named[source].series if source in self.named else "")
        candidates = self.by_number.get(reference.number, [])
        for narrower in (
            lambda path: path != source,
            lambda path: self.named[path].series == series,
            lambda path: path.rpartition("/")[0] == folder,
        ):
            candidates = list(filter(narrower, candidates)) or candidates
        return candidates

    def label(self, path: str) -> int | str:
        number = self.named[path].number
        return names.stem(path) if number is None else number

    def declared(self, adr: Adr, references: tuple[Reference, ...]) -> list[int | str]:
        labels: set[int | str] = set()
        for reference in references:
            if found := self.resolve(reference, adr.path):
                labels.add(self.label(found[0]))
            elif not (reference.remote or reference.implied):
                labels.add(names.stem(reference.path or "") if reference.number is None else reference.number)
        return sorted(labels, key=lambda label: (isinstance(label, str), label))

    @cached_property
    def claims(self) -> dict[tuple[str, str], dict[str, Reference]]:
        """For each (old, new) pair, which of the two declare it, and where."""
        stated = [
            (adr.path, reference, is_old, self.resolve(reference, adr.path))
            for adr in self.adrs.values()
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
        return [
            new
            for new in self.order.after.get(path, ())
            if new not in self.adrs or self.adrs[new].state not in ("proposed", "rejected")
        ]

    def is_retired(self, path: str) -> bool:
        return (path in self.adrs and self.adrs[path].state in RETIRED) or bool(self.successors(path))
