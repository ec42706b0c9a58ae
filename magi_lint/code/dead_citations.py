"""The citations in living files that lead nowhere, each with the evidence that it is a fault.

Most dead citations are none: an abandoned numbering, another project's records, an example.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from magi_lint.base.paths import path_key
from magi_lint.base.pattern import pattern
from magi_lint.code.citations import Citation, Citations, Resolver
from magi_lint.code.path_history import PathHistory
from magi_lint.code.record_index import Id, RecordIndex, id_of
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


def _is_sample_name(citation: Citation) -> bool:
    return citation.is_doubtful and citation.mention.is_sample and not citation.mention.owner


class DeadCitations:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._resolver = project.derive(Resolver)
        self._folders = self._resolver.folders
        self._collection = project.derive(AdrCollection)

    @cached_property
    def _lost_in_change(self) -> list[DeadCitation]:
        candidates = self._project.derive(Citations).at_risk if self._resolver.removed else []
        return [
            dead
            for dead in self._confirmed(filter(None, map(self._by_change, candidates)))
            if not _is_sample_name(dead.citation)
        ]

    def _is_error(self, dead: DeadCitation) -> bool:
        """A line that the change writes may well tell of the removal."""
        citation = dead.citation
        return not (citation.is_doubtful or self._project.adds_line(citation.path, citation.span.line))

    @cached_property
    def broken(self) -> list[DeadCitation]:
        """Those that surely held until the change."""
        return list(self._without_repeats(filter(self._is_error, self._lost_in_change)))

    @cached_property
    def missing(self) -> list[DeadCitation]:
        """The rest of those that evidence shows to be faults."""
        candidates = self._project.derive(Citations).at_risk
        unresolved = (it for it in candidates if not (it.records or self._by_change(it)))
        judged = (self._by_number(it, it.id) if it.id else self._by_path(it) for it in unresolved)
        found = self._confirmed(dead for dead in judged if dead and not self._is_index_row(dead.citation))
        found = [dead for dead in found if dead.evidence == "history" or not dead.citation.is_doubtful]
        return list(
            self._without_repeats([*found, *(dead for dead in self._lost_in_change if not self._is_error(dead))])
        )

    def _confirmed(self, found: Iterable[DeadCitation]) -> list[DeadCitation]:
        """Less the names in code. A dead path is dead wherever it stands, so it needs its region only for a fix."""
        by_place = {dead.citation[:2]: dead for dead in found}
        paths = [dead for dead in by_place.values() if not (dead.citation.id or dead.new_path)]
        others = self._resolver.confirmed(it.citation for it in by_place.values() if it.citation.id or it.new_path)
        return [*paths, *(by_place[citation[:2]]._replace(citation=citation) for citation in others)]

    def _by_change(self, citation: Citation) -> DeadCitation | None:
        removed = self._resolver.removed
        if citation.id is None:
            old_path = citation.target
            return DeadCitation(citation, "change", old_path, removed[old_path]) if old_path in removed else None
        # An original's path is shorter than its translations'.
        meant = sorted(self._resolver.before.nearest(citation.id, citation.path), key=len) if removed else []
        if (
            not meant
            or any(path not in removed for path in meant)
            or self._number_survives(meant[0], removed[meant[0]])
        ):
            return None
        # It may name another of this project's packages, and then resolves there.
        is_qualified = citation.records and citation.mention.owner and not citation.is_doubtful
        return None if is_qualified else DeadCitation(citation, "change", meant[0], removed[meant[0]])

    def _number_survives(self, old_path: str, new_path: str | None) -> bool:
        """Whether its number still stands for a record: the same one moved, or another in its folder."""
        cited, home = id_of(old_path), self._folders.home_of(old_path)
        if cited in self._resolver.logged:
            return True
        holders = self._resolver.index.holders(cited) if cited else []
        return any(path == new_path or self._folders.home_of(path) == home or self._is_new(path) for path in holders)

    def _is_new(self, path: str) -> bool:
        return self._project.change is not None and path in self._project.change.added

    @cached_property
    def _former(self) -> RecordIndex:
        """The ADRs that history removed from a series which is still in use."""
        ids = self._resolver.index.ids
        in_use = {(self._folders.home_of(path), cited.prefix) for path, cited in ids.items()}
        removed = (path for path in self._project.derive(PathHistory).removals if self._folders.kind_of(path) == "adr")
        known = ((path, id_of(path)) for path in removed)
        return RecordIndex(
            self._folders, (it for it, id in known if id and (self._folders.home_of(it), id.prefix) in in_use)
        )

    def _by_number(self, citation: Citation, cited: Id) -> DeadCitation | None:
        if not self._resolver.index.ids or citation.mention.is_sample:
            return None
        past = self._project.derive(PathHistory)
        if not (meant := self._former.nearest(cited, citation.path)):
            is_new = self._may_be_ours(citation, cited) and is_on_added_line(self._project, citation)
            return DeadCitation(citation, "added") if is_new else None
        old_path = min(meant, key=past.removals.__getitem__)
        return DeadCitation(citation, "history", old_path, past.destination(old_path))

    def _by_path(self, citation: Citation) -> DeadCitation | None:
        past, target = self._project.derive(PathHistory), str(citation.target)
        if target in past.removals:
            return DeadCitation(citation, "history", target, past.destination(target))
        if (
            target.rpartition("/")[0] not in self._folders.folders
            or citation.mention.is_sample
            or self._is_planned(citation)
            or self._may_be_no_record(citation)
        ):
            return None
        return DeadCitation(citation, "place")

    def _may_be_no_record(self, citation: Citation) -> bool:
        """Any file may be named `68-setup.md`. With no folder, it is an ADR only as a link, or by a number in use."""
        cited = id_of(str(citation.target)) if self._folders.kind_of(str(citation.target)) == "adr" else None
        is_bare = "/" not in citation.written and not citation.mention.is_linked
        return is_bare and cited is not None and cited not in self._resolver.index.ids.values()

    def _is_planned(self, citation: Citation) -> bool:
        """Whether a plan declares that it will write the record."""
        return any(citation.target in plan.files_modified for plan in self._project.of(Plan))

    def _may_be_ours(self, citation: Citation, cited: Id) -> bool:
        """Whether a number that no record has is written as one of a series that is in use."""
        index, digits = self._resolver.index, citation.mention.digits
        if cited.prefix and cited.prefix not in index.prefixes:
            return False
        if _YEAR.fullmatch(digits) and not any(_YEAR.fullmatch(str(it.number)) for it in index.ids.values()):
            return False
        # `RFC-7231` is the IETF's, though the project's own series is `RFC-001`.
        widths = {len(name.digits) for name in self._collection.named.values()}
        return not cited.prefix or (digits[0] == "0" and len(digits) in widths)

    def _is_index_row(self, citation: Citation) -> bool:
        index = self._collection.indexes.get(citation.path)
        return index is not None and any(entry.line == citation.span.line for entry in index.entries)

    def _without_repeats(self, found: Iterable[DeadCitation]) -> Iterator[DeadCitation]:
        """Leaves out a link's label when its target is among them, and what an `adr/` rule reports."""
        seen: set[tuple[str, int, object]] = set()
        for dead in sorted(found, key=lambda dead: dead.citation.form != "path"):
            citation = dead.citation
            cited = citation.id or id_of(str(citation.target))
            place = (citation.path, citation.span.line)
            keys = {(*place, citation.target or cited)}
            if keys.isdisjoint(seen) and not self._is_reported(citation):
                yield dead
            seen |= {*keys, (*place, cited)}

    @cached_property
    def _dead_rows(self) -> dict[tuple[str, int], str]:
        """Where each link of an index leads that `adr/index-stale` reports, by the link's file and line."""
        indexes = self._project.derive(checked_indexes)
        return {(path, link.line): link.path for path, index in indexes.items() for link in index.dead}

    def _is_reported(self, citation: Citation) -> bool:
        line, target = citation.span.line, citation.target
        if citation.path in self._collection.indexes and (listed := self._dead_rows.get((citation.path, line))):
            return path_key(target) == path_key(listed) if target else citation.id == id_of(listed)
        if (adr := self._collection.adrs.get(citation.path)) is None:
            return False
        links = [dead.link for dead in self._project.derive(dead_links).get(adr.path, ())]
        claims = [it for it in (*adr.supersedes, *adr.superseded_by) if not self._collection.resolve(it, adr.path)]
        beside = [link.path for link in links if link.line == line]
        if target is None and any(number.line == line for number in adr.stated_numbers):
            return True  # its own title, which has fallen behind its name
        if target is None:
            return citation.id in map(id_of, beside) or any(it.number == citation.number for it in claims)
        named = {path_key(it.path or "") for it in links} | {path_key(it.path or "") for it in claims}
        return path_key(target) in named or names.stem(target) in map(names.stem, beside)
