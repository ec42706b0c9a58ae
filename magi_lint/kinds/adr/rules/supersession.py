"""Rules on supersession and amendment."""

from magi_lint.base.language import count, listing, say
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.links import edges
from magi_lint.kinds.adr.model import RETIRED, Adr
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.adr.rules import MOST_IN_A_SUBJECT, MOST_RELATED

RULES = RuleSet()


@RULES.add("adr/no-successor", "error")
def no_successor(project: Project) -> Faults:
    """A record is superseded, and neither it nor any other record says by what.

    A reader learns that the decision is void, and not what holds in its place. A pull request, an address or an
    explanation in its status will do as well as a record.

    Bad:
        Status: Superseded

    Good:
        Status: Superseded by ADR-0002
        --- docs/adr/0002-queue.md
        Status: Accepted. Supersedes ADR-0001.
    """
    collection = project.derive(AdrCollection)
    orphans = [
        adr
        for adr in collection.adrs.values()
        if collection.original(adr.path) == adr.path
        if adr.state == "superseded" and not (adr.names_successor or any(it.passive for it in adr.relations))
    ]
    mentioned = {
        path
        for adr in (collection.adrs.values() if orphans else ())
        for reference in (*(it.reference for it in adr.relations if it.is_replacing and not it.passive), *adr.mentioned)
        for path in collection.resolve(reference, adr.path)
        if path != adr.path
    }
    unread = {path.rpartition("/")[0] for path in project.unreadable}
    orphans = [adr for adr in orphans if adr.path not in mentioned]
    if unsure := tuple(adr.path for adr in orphans if adr.folder in unread):
        message = count(
            len(unsure),
            "the successor of {n} record may be named in a file that cannot be read",
            "the successors of {n} records may be named in a file that cannot be read",
        )
        yield NotChecked("unread-neighbour", len(unsure), message, ("adr/no-successor",), unsure)
    for adr in orphans:
        if adr.status and adr.folder not in unread:
            message = say("this record is superseded, but nothing says by what")
            help = say("write `Superseded by` with a link to its successor, or call it deprecated")
            yield Fault(adr.path, adr.status.place, message, help, pending=True)


@RULES.add("adr/supersession-cycle", "error")
def supersession_cycle(project: Project) -> Faults:
    """Records supersede each other in a cycle.

    None of them is the one that holds.

    Bad:
        Status: Superseded by ADR-0002
        --- docs/adr/0002-queue.md
        Status: Superseded by ADR-0001

    Good:
        Status: Superseded by ADR-0002
        --- docs/adr/0002-queue.md
        Status: Accepted. Supersedes ADR-0001.
    """
    collection = project.derive(AdrCollection)
    for cycle in collection.order.cycles if collection.claims else ():
        members = set(cycle)
        pairs = ((old, new) for old in cycle for new in collection.order.after[old] if new in members)
        places = {(path, it.line): it.place for pair in pairs for path, it in collection.claims[pair].items()}
        first, *rest = sorted(places)
        yield Fault(
            first[0],
            places[first],
            say("{records} supersede each other in a cycle", records=listing(map(stem, cycle))),
            say("check the direction: the old record is `superseded by` the new, and the new `supersedes` the old"),
            " ".join(map(stem, cycle[:MOST_IN_A_SUBJECT])),
            related=tuple(Related(*place, say("part of the cycle")) for place in rest[:MOST_RELATED]),
            involves=tuple(cycle),
        )


@RULES.add("adr/one-sided-supersession", "warning")
def one_sided(project: Project) -> Faults:
    """A record is superseded by another's word, and does not say so itself.

    A reader of the old record follows a void decision. Nothing is due while the successor is only proposed, and the
    successor need not repeat what the old record says.

    Bad:
        Status: Accepted
        --- docs/adr/0002-queue.md
        Status: Accepted. Supersedes ADR-0001.

    Good:
        Status: Superseded by ADR-0002
        --- docs/adr/0002-queue.md
        Status: Accepted. Supersedes ADR-0001.
    """
    collection = project.derive(AdrCollection)
    in_cycles = {path for cycle in collection.order.cycles for path in cycle} if collection.claims else set()
    for pair, sides in collection.claims.items():
        old, new = map(collection.adrs.get, pair)
        if (
            old
            and new
            and new.has_taken_effect
            and not in_cycles.issuperset(pair)
            and not _says_it_is_replaced(collection, old, new)
        ):
            name = stem(new.path)
            yield Fault(
                old.path,
                old.status.place if old.status else old.title_line,
                say("{other} supersedes this record, which does not say so", other=name),
                say(
                    "make its status `Superseded by`, with a link to {other}; "
                    "if only a part is replaced, write `Supersedes (in part)` there",
                    other=name,
                ),
                name,
                related=(Related(new.path, sides[new.path].line, say("said here")),),
                pending=True,
            )


def _says_it_is_replaced(collection: AdrCollection, old: Adr, new: Adr) -> bool:
    if old.state in ("superseded", "rejected") or old.superseded_by:
        return True
    return old.standing in RETIRED and bool(collection.relations(old.path, new.path))


@RULES.add("adr/one-sided-amendment", "off")
def one_sided_amendment(project: Project) -> Faults:
    """A record is amended or partly superseded by another, and does not name it.

    For teams that keep links in both directions: a reader of the earlier record would follow a part that has changed.
    Nothing is due while the later record is only proposed.

    Bad:
        Status: Accepted
        --- docs/adr/0002-queue.md
        Status: Accepted. Amends ADR-0001.

    Good:
        Status: Accepted. Amended by ADR-0002.
        --- docs/adr/0002-queue.md
        Status: Accepted. Amends ADR-0001.
    """
    collection = project.derive(AdrCollection)
    changes = {(it.object, it.subject): it for it in edges(project) if it.kind in ("amends", "partly supersedes")}
    for (earlier, later), edge in changes.items():
        old, new = collection.adrs.get(earlier), collection.adrs.get(later)
        if not (old and new and new.has_taken_effect) or collection.is_retired(earlier):
            continue
        if not collection.relations(earlier, later):
            yield Fault(
                earlier,
                old.status.place if old.status else old.title_line,
                say("{other} changes a part of this record, which does not name it", other=stem(later)),
                say("add `Amended by`, with a link to {other}", other=stem(later)),
                stem(later),
                related=(Related(edge.stated_in, edge.line, say("said here")),),
                pending=True,
                group=earlier,
            )
