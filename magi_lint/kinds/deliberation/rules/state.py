"""Rules on what atoms read and write."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from magi_lint.base.language import count, listing, say
from magi_lint.base.ordering import overlaps
from magi_lint.base.paths import leaves_root, normalise_path
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.deliberation.atom_ids import prefix, stem, subject_of
from magi_lint.kinds.deliberation.ledger import atom_tables, cases
from magi_lint.kinds.deliberation.model import Atom

RULES = RuleSet()
_MOST_RELATED = 5


def _rows(path: str, atoms: Sequence[Atom], message: str) -> tuple[Related, ...]:
    return tuple(Related(path, atom.line, message) for atom in atoms[:_MOST_RELATED])


@RULES.add("atoms/cycle", "error")
def cycle(project: Project) -> Faults:
    """Atoms read each other's conclusions in a cycle.

    None of them can be decided first.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | the conclusion of A2 | storage policy |
        | A2 | Size it | the conclusion of A1 | capacity plan |

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
        | A2 | Size it | the conclusion of A1 | capacity plan |
    """
    for case, table in atom_tables(project):
        by_id = {atom.id: atom for atom in table.atoms}
        # A cycle has an edge that runs against the order of the ids; with an id twice, edges mean nothing.
        may_cycle = len(by_id) == len(table.atoms) and any(edge.earlier > edge.later for edge in table.edges)
        for ids in table.order(named_only=True).cycles if may_cycle else ():
            first, *rest = (by_id[name] for name in ids)
            yield Fault(
                case.path,
                first.place_of(first.reads),
                say("{atoms} read each other's conclusions in a cycle", atoms=listing(ids)),
                say("merge them into one atom, or let one of them read facts only"),
                subject_of(ids),
                related=_rows(case.path, rest, say("part of the cycle")),
            )


@RULES.add("atoms/unknown-reference", "warning", error_when_new=True)
def unknown_reference(project: Project) -> Faults:
    """A read cell wants the conclusion of an atom that the log does not have.

    The id is mistyped, or the atom was dropped and its readers were not revisited.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Size the store | the conclusion of A4 | capacity plan |

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Size the store | load figures | capacity plan |
    """
    for case in cases(project):
        stems = set(map(stem, case.deliberation.atom_ids))
        for atom in case.deliberation.atoms:
            for wanted in atom.wants:
                name = wanted.text
                if prefix(name) == prefix(atom.id) and stem(name) not in stems:
                    message = say(
                        "{atom} reads the conclusion of {other}, which this log does not have", atom=atom.id, other=name
                    )
                    help = say("correct the id, or add the atom")
                    yield Fault(case.path, wanted.place, message, help, f"{atom.id} {name}")


@RULES.add("atoms/write-overlap", "warning")
def write_overlap(project: Project) -> Faults:
    """Two atoms with no order between them write one item.

    Each is decided without knowing the other's conclusion, and the later write undoes the earlier.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Set the limit | load figures | `app.toml` |
        | A2 | Set the retries | outage report | `app.toml` |

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Set the limit | load figures | `app.toml` |
        | A2 | Set the retries | the conclusion of A1 | `app.toml` |
    """
    for case, table in atom_tables(project):
        by_id = {atom.id: atom for atom in table.atoms}
        for ids, items in overlaps(table.writes, table.order().unordered_among).items():
            *others, last = (by_id[name] for name in ids)
            yield Fault(
                case.path,
                last.place_of(last.writes),
                say("{atoms} all write {items}, with no order between them", atoms=listing(ids), items=listing(items)),
                say("let one read the other's conclusion, or merge them"),
                subject_of(ids),
                related=_rows(case.path, others, say("also written here")),
            )


@RULES.add("atoms/false-parallel", "warning")
def false_parallel(project: Project) -> Faults:
    """The prose calls atoms parallel or independent, and the table shows otherwise.

    Work that is split on that claim runs on a conclusion that is not there yet.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
        | A2 | Size it | the conclusion of A1 | capacity plan |

        A1 and A2 are independent.

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
        | A2 | Size it | the conclusion of A1 | capacity plan |

        A2 follows A1.
    """
    for case, table in atom_tables(project):
        order = table.order()
        writes = {atom.id: {*atom.writes.items, *atom.writes.files} for atom in table.atoms if atom.writes}
        reported = set()
        for claim in table.claims:
            named = claim.atoms
            reasons = [
                say("{later} depends on {earlier}", earlier=one, later=other)
                for one, other in permutations(named, 2)
                if order.leads_to(one, other)
            ]
            shared = overlaps({name: sorted(writes[name]) for name in named})
            reasons += [say("both write {items}", items=listing(items)) for items in shared.values()]
            if reasons and claim.line not in reported:
                reported.add(claim.line)
                yield Fault(
                    case.path,
                    claim.line,
                    say("{atoms} are called parallel, but {reason}", atoms=listing(named), reason=reasons[0]),
                    say("correct the claim, or the table; `magi-lint graph` shows the derived order"),
                    subject_of(named),
                )


@RULES.add("atoms/graph-mismatch", "warning")
def graph_mismatch(project: Project) -> Faults:
    """The log's Mermaid graph of its atoms has an id that the log lacks, or an arrow against the derived order.

    Readers trust the picture and skip the table. `magi-lint graph` draws one that agrees with it.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
        | A2 | Size it | the conclusion of A1 | capacity plan |

        ```mermaid
        graph TD
          A2 --> A1
        ```

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Pick a store | load figures | storage policy |
        | A2 | Size it | the conclusion of A1 | capacity plan |

        ```mermaid
        graph TD
          A1 --> A2
        ```
    """
    help = say("correct the graph, or the table; `magi-lint graph` draws the derived order")
    for case in cases(project):
        deliberation = case.deliberation
        for graph in deliberation.graphs if deliberation.tables else ():
            stems = set(map(stem, deliberation.atom_ids))
            if stems.isdisjoint(stem(node.text) for node in graph.nodes):
                continue  # a graph of something else
            prefixes = set(map(prefix, stems))
            for name, node in {node.text: node for node in reversed(graph.nodes)}.items():
                if prefix(name) in prefixes and stem(name) not in stems:
                    message = say("the graph has {atom}, which this log does not have", atom=name)
                    yield Fault(case.path, node.line, message, help, name)
            above = [table for table in deliberation.tables if table.line < graph.line]
            order = (above[-1] if above else deliberation.tables[0]).order()
            for line, source, target in graph.arrows:
                is_known = source in order.after and target in order.after
                if is_known and order.leads_to(target, source) and not order.leads_to(source, target):
                    message = say(
                        "the graph puts {later} before {earlier}, but {later} depends on {earlier}",
                        earlier=target,
                        later=source,
                    )
                    yield Fault(case.path, line, message, help, f"{source} {target}")


@RULES.add("atoms/missing-path", "warning")
def missing_path(project: Project) -> Faults:
    """A read cell names a repository path that is not there, and was not when the log was committed.

    The atom cannot have read it. Only plain paths whose first folder exists are judged, and none that an atom
    writes or that git ignores.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Set the limit | `docs/limts.md` | limit policy |
        --- docs/limits.md
        Ten requests a second.

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Set the limit | `docs/limits.md` | limit policy |
        --- docs/limits.md
        Ten requests a second.
    """
    missing = list(_absent_paths(project))
    if missing and (git := project.tree.git):
        ignored = git.ignored({path for _, _, path in missing})
        commits = git.commits_touching({record.rpartition("/")[0] or "." for record, _, _ in missing})
        existed = git.existed([(commit, path) for record, _, path in missing for commit in commits.get(record, ())])
        missing = [
            (record, atom, path)
            for record, atom, path in missing
            if path not in ignored and not any((commit, path) in existed for commit in commits.get(record, ()))
        ]
        if (unknown := [item for item in missing if item[0] in commits]) and git.tip().is_shallow:
            message = count(
                len(unknown),
                "{n} absent path in a read cell was not looked up, because this clone has no history",
                "{n} absent paths in read cells were not looked up, because this clone has no history",
            )
            yield NotChecked("no-history", len(unknown), message, ("atoms/missing-path",))
            missing = [item for item in missing if item[0] not in commits]
    for record, atom, path in missing:
        place = next(named.place for named in atom.named_paths if normalise_path(named.text) == path)
        message = say("{atom} reads {path}, which does not exist", atom=atom.id, path=path)
        yield Fault(record, place, message, say("correct the path"), f"{atom.id} {path}")


def _absent_paths(project: Project) -> Iterator[tuple[str, Atom, str]]:
    for case in cases(project):
        atoms = case.deliberation.atoms
        written = {
            normalise_path(word)
            for atom in atoms
            if atom.writes
            for item in atom.writes.items
            for word in item.replace("(", " ").split()
        }
        for atom in atoms:
            for path in map(normalise_path, atom.paths):
                folders = (path[:place] for place, character in enumerate(path + "/") if character == "/")
                if not leaves_root(path) and not project.tree.exists(path) and written.isdisjoint(folders):
                    if path.partition("/")[0] in project.tree.folders:
                        yield case.path, atom, path
