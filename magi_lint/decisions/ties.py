"""Which decisions bear on which files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from magi_lint.base.paths import is_under, path_key
from magi_lint.base.span import line_of
from magi_lint.code.citations import Citation, Citations, Resolver
from magi_lint.code.files import FileIndex
from magi_lint.code.search import Search
from magi_lint.core.project import Project
from magi_lint.decisions.why import Via
from magi_lint.decisions.writes import declared_writes, fits
from magi_lint.kinds.adr.model import Adr


class Tie(NamedTuple):
    record: str
    via: Via
    #: Where the record states the tie; None where the file does.
    line: int | None
    #: What the atom decides, for a log.
    atom: str = ""


class Naming(NamedTuple):
    #: A file or a folder, in NFC.
    path: str
    adr: str
    line: int


def namings(project: Project) -> list[Naming]:
    """A top-level folder is too wide to say anything of a file in it, and other records are relations."""
    files, folders = project.derive(FileIndex), set(map(path_key, project.tree.folders))
    records, found = set(map(path_key, project.records)), []
    for adr in project.of(Adr):
        texts = {named.text: named.span.line for named in reversed(adr.ties.named)}
        paths = [(files.named_by(text, adr.path), line) for text, line in texts.items()]
        paths += [(path_key(link.path), link.line) for link in adr.links if project.tree.exists(link.path)]
        for path, line in sorted(paths, key=lambda it: it[1]):
            if path and path not in records and path != "." and ("/" in path or path not in folders):
                found.append(Naming(path, adr.path, line))
    return found


class DecisionsForFiles:
    """The ties of some files. Only these are read, so the size of the tree hardly counts."""

    def __init__(self, project: Project, paths: Sequence[str]) -> None:
        self._project = project
        self._resolver = project.derive(Resolver)
        self.search = Search(project, self._resolver.settings).among(paths)
        self._scans = self.search.scans
        if project.change and (removed := [path for path in paths if not project.tree.has(path)]):
            earlier = Search(replace(project, tree=project.change.before), self._resolver.settings).among(removed)
            self._scans = earlier.scans | self._scans

    @cached_property
    def _namings(self) -> dict[str, list[Naming]]:
        found: dict[str, list[Naming]] = {}
        for naming in self._project.derive(namings):
            found.setdefault(naming.path, []).append(naming)
        return found

    def of(self, path: str) -> list[Tie]:
        """The strongest tie of each record, the strongest first."""
        strongest: dict[str, Tie] = {}
        for tie in self._ties(path):
            if tie.record != path:
                strongest.setdefault(tie.record, tie)
        return list(strongest.values())

    def _ties(self, path: str) -> Iterator[Tie]:
        project, key = self._project, path_key(path)
        files = project.derive(FileIndex)
        for adr in project.of(Adr):
            if glob := files.scope_over(adr, key):
                yield Tie(adr.path, "scope", line_of(glob.place))
        mentions = self._scans[path].mentions if path in self._scans else []
        for citation in self._resolver.citations(path, mentions):
            yield from (Tie(record, "cited", None) for record in citation.records if record in project.records)
        yield from (Tie(it.adr, "named", it.line) for it in self._namings.get(key, ()))
        if not project.tree.exists(path):
            for adr in project.of(Adr):
                yield from (Tie(adr.path, "named", it.span.line) for it in adr.ties.named if path_key(it.text) == key)
        yield from (Tie(it.adr, "named", it.line) for it in self._namings.get(key.rpartition("/")[0], ()))
        for log, atom, form in project.derive(declared_writes):
            if fits(form, key):
                yield Tie(log, "written", atom.line, atom.title)


class AdrFiles(NamedTuple):
    #: By its scope or by name.
    bears_on: tuple[str, ...]
    #: The first citation in each living file.
    cited_by: tuple[Citation, ...]


def files_of_adrs(project: Project) -> dict[str, AdrFiles]:
    files = project.derive(FileIndex)
    bears_on: dict[str, set[str]] = {adr.path: set() for adr in project.of(Adr)}
    for adr in project.of(Adr):
        covered = {path for it in adr.ties.scope if not it.negated for path in files.matching(it, files.base_of(adr))}
        bears_on[adr.path].update(path for path in covered if files.scope_over(adr, path))
    for path, record, _ in project.derive(namings):
        inside = (it for it in files.starting(path) if is_under(it, path) and "/" not in it[len(path) + 1 :])
        bears_on[record].update(inside)
    cited_by: dict[str, dict[str, Citation]] = {}
    for citation in project.derive(Citations).living:
        for record in citation.records:
            if record != citation.path:
                cited_by.setdefault(record, {}).setdefault(citation.path, citation)
    return {
        path: AdrFiles(tuple(sorted(found - {path})), tuple(cited_by.get(path, {}).values()))
        for path, found in bears_on.items()
    }
