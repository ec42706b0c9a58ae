"""What the page shows of each ADR."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from magi_lint.core.project import Project
from magi_lint.decisions.graphs import Node, node_of, relation_labels, verbs
from magi_lint.decisions.ties import files_of_adrs
from magi_lint.kinds.adr.model import STATES, Adr

#: An ADR may govern a whole tree.
MOST_FILES = 200


class Card(NamedTuple):
    adr: Adr
    name: str
    #: By kind and verb, the other records by their paths.
    relations: dict[tuple[str, str], dict[str, Node]]
    bears_on: Sequence[str]
    #: Each as `path:line`, less the records that `relations` has.
    cited_by: Sequence[str]


def cards_by_state(project: Project) -> dict[str | None, list[Card]]:
    relations: defaultdict[str, dict[tuple[str, str], dict[str, Node]]] = defaultdict(dict)
    for subject, kind, other in project.derive(relation_labels):
        for one, verb, two in zip((subject, other), verbs(kind), (other, subject), strict=True):
            relations[one].setdefault((kind, verb), {})[two] = node_of(project, two, one.rpartition("/")[0])
    cards: dict[str | None, list[Card]] = {state: [] for state in (*STATES, None)}
    for adr in project.of(Adr):
        files = project.derive(files_of_adrs)[adr.path]
        related = {path for others in relations[adr.path].values() for path in others}
        cards[adr.state].append(
            Card(
                adr=adr,
                name=node_of(project, adr.path, adr.folder).name,
                relations=relations[adr.path],
                bears_on=files.bears_on,
                cited_by=[
                    f"{citation.path}:{citation.span.line}"
                    for citation in files.cited_by
                    if citation.path not in related
                ],
            )
        )
    return {state: group for state, group in cards.items() if group}
