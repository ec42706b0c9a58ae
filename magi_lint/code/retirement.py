"""The citations of retired ADRs, and the ADRs that the change retires."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from magi_lint.code.citations import Citation
from magi_lint.core.project import Project
from magi_lint.kinds.adr.collection import AdrCollection


def all_successors(collection: AdrCollection, record: str) -> list[str]:
    found = collection.successors(record)
    for path in found:
        found += [later for later in collection.successors(path) if later not in found]
    return found


def newly_retired(project: Project) -> list[str]:
    """The ADRs that held before the change, and that it retires by their own word or a successor's."""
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
    earlier = project.earlier("adr", [old_paths.get(path, path) for path in touched if path not in change.added])
    records = {path: record for path, record in project.records.items() if path not in touched}
    for old_path, reading in earlier.items():
        if reading.record:
            path = change.renamed.get(old_path, old_path)
            records[path] = reading.record._replace(path=path)
    before = AdrCollection(replace(project, records=records))
    return [path for path in suspects if not before.is_retired(path)]


def stale_citations(collection: AdrCollection, path: str, citations: Sequence[Citation]) -> Iterator[Citation]:
    """Those in one file that cite a retired ADR, with no successor on the same line.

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
