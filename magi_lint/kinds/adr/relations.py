"""Every relation between records, resolved."""

from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.paths import path_key
from magi_lint.core.project import Project
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import Adr, RelationKind
from magi_lint.kinds.adr.names import stem
from magi_lint.markup.text import Stated


class Edge(NamedTuple):
    """Read as a sentence: `subject` supersedes, amends or cites `object`."""

    subject: str
    kind: RelationKind
    object: str
    #: The first record that says so, and its line.
    stated_in: str
    line: int


def edges(project: Project) -> list[Edge]:
    """One for each pair and kind. Two records that have a closer relation are not said to cite each other."""
    collection = project.derive(AdrCollection)
    found: dict[tuple[str, RelationKind, str], Edge] = {}
    for (old, new), sides in collection.claims.items():
        speaker, reference = next(iter(sides.items()))
        found[new, "supersedes", old] = Edge(new, "supersedes", old, speaker, reference.line)
    for adr in (adr for adr in collection.adrs.values() if collection.original(adr.path) == adr.path):
        for kind, reference, passive in adr.relations:
            named = collection.resolve(reference, adr.path) if kind != "supersedes" else ()
            others = list(map(collection.original, named))
            if len(others) == 1 and others[0] != adr.path:
                subject, other = (others[0], adr.path) if passive else (adr.path, others[0])
                found.setdefault((subject, kind, other), Edge(subject, kind, other, adr.path, reference.line))
    close = {frozenset((subject, other)) for subject, kind, other in found if kind != "cites"}
    return [it for it in found.values() if it.kind != "cites" or frozenset((it.subject, it.object)) not in close]


def cited_logs(project: Project) -> dict[str, dict[str, Stated]]:
    """By the path of an ADR, the path of each MAGI log that it cites, with the first citation."""
    logs = set(project.found["magi"])
    by_path = {path_key(path): path for path in project.records if path in logs}
    by_stem: dict[str, list[str]] = {}
    for key in by_path:
        by_stem.setdefault(stem(key), []).append(key)

    def citations(adr: Adr) -> Iterator[tuple[str, Stated]]:
        for link in adr.links:
            if path := by_path.get(path_key(link.path)):
                yield path, Stated.at(link.written, link.span)
        for name in adr.log_names:
            written = path_key(name.text).removesuffix(".md") + ".md"
            tail = "/" + written.rpartition("../")[2].removeprefix("./").lstrip("/")
            fitting = [key for key in by_stem.get(stem(written), ()) if f"/{key}".endswith(tail)]
            if len(fitting) == 1:
                yield by_path[fitting[0]], name

    found: dict[str, dict[str, Stated]] = {}
    for adr in project.of(Adr) if by_path else ():
        for path, citation in sorted(citations(adr), key=lambda cited: cited[1].line):
            found.setdefault(adr.path, {}).setdefault(path, citation)
    return found
