"""Rules on supersession."""

from magi_lint.base.language import listing, say, shorten
from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import name_of, stem
from magi_lint.kinds.adr.rules.record import leads_somewhere, names_a_record
from magi_lint.kinds.adr.shelf import Shelf

RULES = RuleSet()


@RULES.add("adr/no-successor", "error")
def no_successor(project: Project) -> Faults:
    """A record is superseded, and neither it nor any other record says by what.

    A reader learns that the decision is void, and not what holds in its place.

    Bad:
        Status: Superseded

    Good:
        Status: Superseded by ADR-0002
        --- docs/adr/0002-queue.md
        Status: Accepted. Supersedes ADR-0001.
    """
    shelf = project.derive(Shelf)
    orphans = [
        adr
        for adr in shelf.adrs.values()
        if adr.state == "superseded" and not (adr.superseded_by or adr.names_successor)
    ]
    mentioned = {
        path
        for adr in (shelf.adrs.values() if orphans else ())
        for reference in (*adr.supersedes, *adr.mentioned)
        for path in shelf.resolve(reference, adr.path)
        if path != adr.path
    }
    unread = {path.rpartition("/")[0] for path in project.unreadable}
    for adr in orphans:
        if adr.status and adr.path not in mentioned and adr.folder not in unread:
            message = say("this record is superseded, but nothing says by what")
            help = say("write `Superseded by` with a link to its successor, or call it deprecated")
            yield Fault(adr.path, adr.status.line, message, help, mark=adr.status.word, pending=True)


@RULES.add("adr/unknown-record", "error")
def unknown_record(project: Project) -> Faults:
    """A supersession, or a link into an ADR folder, names a record that does not exist.

    The trail of decisions ends there.

    Bad:
        Status: Superseded by ADR-0002

    Good:
        Status: Superseded by ADR-0002
        --- docs/adr/0002-queue.md
        Status: Accepted. Supersedes ADR-0001.
    """
    shelf = project.derive(Shelf)
    for adr in project.of(Adr):
        unknown: dict[str, tuple[int, str]] = {}
        for link in adr.links:
            if names_a_record(shelf, link) and not leads_somewhere(project, link):
                unknown.setdefault(link.path, (link.line, link.written))
        for reference in (*adr.supersedes, *adr.superseded_by):
            elsewhere = reference.remote or (
                reference.path is not None and (reference.path.startswith("../") or project.tree.exists(reference.path))
            )
            if not (elsewhere or reference.implied) and not shelf.resolve(reference, adr.path):
                unknown.setdefault(reference.path or reference.written, (reference.line, reference.written))
        for name, (line, written) in unknown.items():
            namesakes = (
                shelf.by_number.get(found.number, []) if (found := name_of(name)) and found.number is not None else []
            )
            help = (
                say("did you mean {name}?", name=namesakes[0])
                if namesakes
                else say("correct the name, or add the record")
            )
            message = say("there is no record {name}", name=shorten(written, 120))
            yield Fault(
                adr.path, line, message, help, shorten(name, 200), written, involves=(name,), pending=not namesakes
            )


@RULES.add("adr/supersession-cycle", "error")
def supersession_cycle(project: Project) -> Faults:
    """Records supersede each other in a circle.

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
    shelf = project.derive(Shelf)
    for cycle in shelf.order.cycles if shelf.claims else ():
        members = set(cycle)
        pairs = ((old, new) for old in cycle for new in shelf.order.after[old] if new in members)
        first, *rest = sorted(
            {(path, reference.line) for pair in pairs for path, reference in shelf.claims[pair].items()}
        )
        yield Fault(
            *first,
            say("{records} supersede each other in a circle", records=listing(map(stem, cycle))),
            say("check the direction: the old record is `superseded by` the new, and the new `supersedes` the old"),
            " ".join(map(stem, cycle[:20])),
            related=tuple(Related(*place, say("part of the circle")) for place in rest[:5]),
            involves=tuple(cycle),
        )


@RULES.add("adr/one-sided-supersession", "warning")
def one_sided(project: Project) -> Faults:
    """Only one of two records says that the one supersedes the other.

    A reader of the old record follows a void decision, or a reader of the new one misses what it replaced. Nothing
    is due while the successor is only proposed.

    Bad:
        Status: Accepted
        --- docs/adr/0002-queue.md
        Status: Accepted. Supersedes ADR-0001.

    Good:
        Status: Superseded by ADR-0002
        --- docs/adr/0002-queue.md
        Status: Accepted. Supersedes ADR-0001.
    """
    shelf = project.derive(Shelf)
    circling = {path for cycle in shelf.order.cycles for path in cycle} if shelf.claims else set()
    for pair, sides in shelf.claims.items():
        old, new = map(shelf.adrs.get, pair)
        if (
            old
            and new
            and len(sides) == 1
            and new.state not in ("proposed", "rejected")
            and not circling.issuperset(pair)
        ):
            ((speaker, reference),) = sides.items()
            silent, other = (new, old) if speaker == old.path else (old, new)
            if silent is old:
                message = say("{other} supersedes this record, which does not say so", other=stem(other.path))
                help = say("make its status `Superseded by`, with a link to {other}", other=stem(other.path))
            else:
                message = say("{other} is superseded by this record, which does not say so", other=stem(other.path))
                help = say("add `Supersedes`, with a link to {other}", other=stem(other.path))
            line = silent.status.line if silent.status else silent.title_line
            related = (Related(speaker, reference.line, say("said here")),)
            yield Fault(silent.path, line, message, help, stem(other.path), related=related, pending=True)
