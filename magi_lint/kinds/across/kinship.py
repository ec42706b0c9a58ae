"""How ADRs stand to each other and to the logs, in the words that `graph` and the page use."""

from collections import Counter
from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.core.project import Project
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.adr.relations import cited_logs, edges
from magi_lint.kinds.adr.shelf import Shelf

CITES, SUPERSEDES, DECIDED_IN = "cites", "supersedes", "decided in"
#: The closest first.
KINDS = (SUPERSEDES, "partly supersedes", "amends", "extends", DECIDED_IN, CITES)


class Kinship(NamedTuple):
    """Read as a sentence: `subject` supersedes, cites or was decided in `object`."""

    subject: str
    kind: str
    object: str


def kinships(project: Project) -> list[Kinship]:
    """A log decided an ADR if one of the ADR's fields cites it, or if it is the only log that the ADR cites."""
    found = [Kinship(edge.subject, edge.kind, edge.object) for edge in project.derive(edges)]
    for path, logs in project.derive(cited_logs).items():
        in_fields = {value.line for field in project.derive(Shelf).adrs[path].fields for value in field.values}
        for log, citation in logs.items():
            found.append(Kinship(path, DECIDED_IN if len(logs) == 1 or citation.line in in_fields else CITES, log))
    return sorted(found, key=lambda kinship: KINDS.index(kinship.kind))


def short_names(project: Project) -> dict[str, str]:
    """By an ADR's path: `ADR-7`, or its file's stem where no number tells it apart in its folder."""
    named = project.derive(Shelf).named
    ids = {
        path: f"{name.series or 'ADR'}-{name.number}".upper() for path, name in named.items() if name.number is not None
    }
    in_folder = Counter((path.rpartition("/")[0], id) for path, id in ids.items())
    return {
        path: ids[path] if in_folder[path.rpartition("/")[0], ids.get(path, "")] == 1 else stem(path) for path in named
    }


def verbs(kind: str) -> tuple[str, str]:
    """What is said of the subject, and of the object."""
    return {
        SUPERSEDES: (say("supersedes"), say("superseded by")),
        "partly supersedes": (say("partly supersedes"), say("partly superseded by")),
        "amends": (say("amends"), say("amended by")),
        "extends": (say("extends"), say("extended by")),
        DECIDED_IN: (say("decided in"), say("decided")),
        CITES: (say("cites"), say("cited by")),
    }[kind]


def state_name(state: str | None) -> str:
    return {
        "proposed": say("proposed"),
        "accepted": say("accepted"),
        "rejected": say("rejected"),
        "deprecated": say("deprecated"),
        "superseded": say("superseded"),
        "other": say("other"),
        None: say("no status"),
    }[state]
