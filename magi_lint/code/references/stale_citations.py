"""The citations in living files that lead nowhere or to a retired ADR, with the evidence that each is a fault.

Most dead citations are no fault: an abandoned numbering, another project's records, an example.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse
from typing import Literal, NamedTuple

from magi_lint.base.paths import is_under, path_key
from magi_lint.base.pattern import pattern
from magi_lint.code.references.citations import Citation, Citations, Resolver, cited_by_path
from magi_lint.code.references.path_history import PathHistory
from magi_lint.code.references.record_index import Id, RecordIndex, id_of
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.indexes import checked_indexes
from magi_lint.kinds.adr.links import dead_links
from magi_lint.kinds.plans.model import Plan

_YEAR = pattern(r"(?:19|20)\d\d")


class DeadCitation(NamedTuple):
    citation: Citation
    #: `change`: the change under check took the record away. `history`: a commit did. `place`: the path has a
    #: record's name and folder. `added`: the change adds the line.
    evidence: Literal["change", "history", "place", "added"]
    #: The record that it meant, under the path that it had then.
    old_path: str | None = None
    new_path: str | None = None


def is_on_added_line(project: Project, citation: Citation) -> bool:
    if project.change and not project.adds(citation.path) and project.change.added_lines(citation.path) is None:
        project.derive(PathHistory).mark_incomplete()
    return project.adds_line(citation.path, citation.span.line)


class DeadCitations:
    """The dead citations, split between `ref/broken-by-change` and `ref/missing-record`."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._resolver = project.derive(Resolver)
        self._folders = self._resolver.folders
        self._ids = {*self._resolver.index.ids.values(), *self._resolver.logged}
        self._collection = project.derive(AdrCollection)
        citations = project.derive(Citations)
        #: The candidates in living files that are dead, or that the change may break.
        self._at_risk = [
            citation
            for path, (mentions, _) in citations.scans.items()
            if (unknown := list(filterfalse(self._resolver.is_known_id, mentions))) and citations.is_living(path)
            for citation in self._resolver.candidates(path, unknown)
        ]
        self._cited_by_path = cited_by_path(self._at_risk)
        self._lost_in_change = self._confirmed(filter(None, map(self._by_change, self._at_risk)))

    def _is_error(self, dead: DeadCitation) -> bool:
        """Not if the citation is doubtful, or on a line that the change adds, which may describe the removal."""
        citation = dead.citation
        return not (citation.is_doubtful or self._project.adds_line(citation.path, citation.span.line))

    def broken(self) -> Iterator[DeadCitation]:
        """The citations that were valid until this change."""
        return self._without_duplicates(filter(self._is_error, self._lost_in_change))

    def missing(self) -> Iterator[DeadCitation]:
        """The other dead citations for which there is evidence of a fault."""
        unresolved = (it for it in self._at_risk if not (it.records or self._by_change(it)))
        judged = (self._by_number(it, it.id) if it.id else self._by_path(it) for it in unresolved)
        rows = {(path, it.reference.line) for path, index in self._collection.indexes.items() for it in index.entries}
        found = self._confirmed(
            dead for dead in judged if dead and (dead.citation.path, dead.citation.span.line) not in rows
        )
        found = [dead for dead in found if dead.evidence == "history" or not dead.citation.is_doubtful]
        return self._without_duplicates([*found, *filterfalse(self._is_error, self._lost_in_change)])

    def _confirmed(self, found: Iterable[DeadCitation]) -> list[DeadCitation]:
        """Drops the names in code. A path is never such a name, so its file is lexed only if there may be a fix."""
        by_place = {dead.citation[:2]: dead for dead in found}
        paths = [dead for dead in by_place.values() if not (dead.citation.id or dead.new_path)]
        others = self._resolver.confirmed(it.citation for it in by_place.values() if it.citation.id or it.new_path)
        return [*paths, *(by_place[citation[:2]]._replace(citation=citation) for citation in others)]

    def _by_change(self, citation: Citation) -> DeadCitation | None:
        """The citation as a dead one, if the change removes or renames its record."""
        removed = self._resolver.removed
        if citation.id is None:
            old_path = citation.target
            return DeadCitation(citation, "change", old_path, removed[old_path]) if old_path in removed else None
        # An original's path is shorter than its translations'.
        meant = sorted(self._resolver.before.nearest(citation.id, citation.path), key=len) if removed else []
        if not (meant or citation.records) and (log := self._resolver.logged_before.get(citation.id)):
            # Logs that are kept one to a task each start their numbers anew.
            logs = {*self._resolver.logged.values(), *self._resolver.logged_before.values()}
            is_sure = len(logs) == 1 or is_under(citation.path, log.rpartition("/")[0])
            return DeadCitation(citation._replace(is_doubtful=citation.is_doubtful or not is_sure), "change", log)
        if not meant or not removed.keys() >= set(meant) or self._number_survives(meant[0]):
            return None
        # It may name another of this project's packages, and then resolves there.
        is_qualified = citation.records and citation.mention.owner and not citation.is_doubtful
        # Another record may have the same number, and the file may give its path.
        lines = self._cited_by_path.get((citation.path, citation.id), {})
        if is_qualified or citation.span.line in lines:
            return None
        citation = citation._replace(is_doubtful=citation.is_doubtful or bool(lines))
        return DeadCitation(citation, "change", meant[0], removed[meant[0]])

    def _number_survives(self, old_path: str) -> bool:
        """Whether a record still has a removed one's number: itself moved, a new one, or another in its folder."""
        cited, home, new_path = id_of(old_path), self._folders.adr_folder_of(old_path), self._resolver.removed[old_path]
        holders = self._resolver.index.holders(cited) if cited else []
        return cited in self._resolver.logged or any(
            path == new_path or self._project.adds(path) or self._folders.adr_folder_of(path) == home
            for path in holders
        )

    @cached_property
    def _removed_adrs(self) -> RecordIndex:
        """The ADRs that history removed from a series which is still in use."""
        ids = self._resolver.index.ids
        in_use = {(self._folders.adr_folder_of(path), cited.prefix) for path, cited in ids.items()}
        removed = (path for path in self._project.derive(PathHistory).removals if self._folders.kind_of(path) == "adr")
        used = (
            it for it in removed if (cited := id_of(it)) and (self._folders.adr_folder_of(it), cited.prefix) in in_use
        )
        return RecordIndex(self._folders, used)

    def _by_number(self, citation: Citation, cited: Id) -> DeadCitation | None:
        if not self._ids or citation.mention.is_sample:
            return None
        history = self._project.derive(PathHistory)
        if not (meant := self._removed_adrs.nearest(cited, citation.path)):
            is_new = self._may_be_ours(citation, cited) and is_on_added_line(self._project, citation)
            return DeadCitation(citation, "added") if is_new else None
        old_path = min(meant, key=history.removals.__getitem__)
        return DeadCitation(citation, "history", old_path, history.destination(old_path))

    def _by_path(self, citation: Citation) -> DeadCitation | None:
        history, target = self._project.derive(PathHistory), str(citation.target)
        if target in history.removals:
            return DeadCitation(citation, "history", target, history.destination(target))
        is_planned = any(target in plan.files_modified for plan in self._project.of(Plan))
        if target.rpartition("/")[0] not in self._folders.folders or citation.mention.is_sample or is_planned:
            return None
        # Any file may be named `68-setup.md`. With no folder, it is an ADR only as a link, or by a number in use.
        is_bare = "/" not in citation.written and not citation.mention.is_linked
        is_unsure = is_bare and self._folders.kind_of(target) == "adr" and id_of(target) not in self._ids
        return None if is_unsure else DeadCitation(citation, "place")

    def _may_be_ours(self, citation: Citation, cited: Id) -> bool:
        """Whether an unknown number is written like the ids of one of this project's series."""
        index, digits = self._resolver.index, citation.mention.digits
        if cited.prefix and cited.prefix not in index.prefixes:
            return False
        if _YEAR.fullmatch(digits) and not any(_YEAR.fullmatch(str(it.number)) for it in self._ids):
            return False
        # `RFC-7231` is the IETF's, though the project's own series is `RFC-001`.
        widths = {len(name.digits) for name in self._collection.named.values()}
        return not cited.prefix or (digits[0] == "0" and len(digits) in widths)

    def _without_duplicates(self, found: Iterable[DeadCitation]) -> Iterator[DeadCitation]:
        """Drops a link's label if its target is reported too, and whatever an `adr/` rule reports."""
        seen: set[tuple[str, int, object]] = set()
        for dead in sorted(found, key=lambda dead: dead.citation.target is None):
            citation = dead.citation
            cited = citation.id or id_of(str(citation.target))
            place = (citation.path, citation.span.line)
            key = (*place, citation.target or cited)
            if key not in seen and not self._is_reported(citation):
                yield dead
            seen |= {key, (*place, cited)}

    def _is_reported(self, citation: Citation) -> bool:
        """Whether an `adr/` rule reports it: as a row of an index, a dead link, or an unknown supersession."""
        line, target = citation.span.line, citation.target
        index = self._project.derive(checked_indexes).get(citation.path)
        if index and (listed := next((link.path for link in index.dead if link.line == line), None)):
            return path_key(target) == path_key(listed) if target else citation.id == id_of(listed)
        if (adr := self._collection.adrs.get(citation.path)) is None:
            return False
        links = [dead.link for dead in self._project.derive(dead_links).get(adr.path, ())]
        claims = [it for it in (*adr.supersedes, *adr.superseded_by) if not self._collection.resolve(it, adr.path)]
        beside = [link.path for link in links if link.line == line]
        if target is None:
            # An ADR's title may still have the number from before its file was renamed.
            is_own_title = any(number.line == line for number in adr.stated_numbers)
            is_claimed = any(it.number == citation.number for it in claims)
            return is_own_title or is_claimed or citation.id in map(id_of, beside)
        named = {path_key(it.path or "") for it in links} | {path_key(it.path or "") for it in claims}
        return path_key(target) in named or names.stem(target) in map(names.stem, beside)


def all_successors(collection: AdrCollection, record: str) -> list[str]:
    """The records that supersede this one, directly or through others."""
    found = collection.successors(record)
    for path in found:
        found += [later for later in collection.successors(path) if later not in found]
    return found


def newly_retired(project: Project) -> list[str]:
    """The ADRs that the change retires, by editing their status or by adding or editing a successor."""
    collection, change = project.derive(AdrCollection), project.change
    if change is None or not (edited := change.authored.intersection(collection.adrs)):
        return []
    suspects = [
        path
        for path in collection.adrs
        if collection.is_retired(path)
        and path not in change.added
        and not edited.isdisjoint([path, *collection.successors(path)])
    ]
    if not suspects:
        return []
    old_paths = {new: old for old, new in change.renamed.items()}
    touched = change.paths.intersection(collection.adrs)
    earlier = project.read_before_change(
        "adr", [old_paths.get(path, path) for path in touched if path not in change.added]
    )
    records = {path: record for path, record in project.records.items() if path not in touched}
    for old_path, reading in earlier.items():
        if reading.record:
            path = change.renamed.get(old_path, old_path)
            records[path] = reading.record._replace(path=path)
    before = AdrCollection(replace(project, records=records))
    return [path for path in suspects if not before.is_retired(path)]


def stale_citations(collection: AdrCollection, path: str, citations: Sequence[Citation]) -> Iterator[Citation]:
    """The citations in one file of a retired ADR, with no successor on the same line.

    A retired ADR, an index and a successor cite retired ADRs as a matter of course.
    """
    if path in collection.indexes or (path in collection.adrs and collection.is_retired(path)):
        return
    cited = {(it.span.line, record) for it in citations for record in it.records}
    for citation in citations:
        line, records = citation.span.line, citation.records
        if len(records) == 1 and records[0] in collection.adrs and collection.is_retired(records[0]):
            # One that is still proposed has to name what it would replace.
            successors = {*all_successors(collection, records[0]), *collection.order.after.get(records[0], ())}
            if path not in successors and not any((line, new) in cited for new in successors):
                yield citation
