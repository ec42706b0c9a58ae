"""Rules on the links of ADRs."""

from posixpath import basename

from magi_lint.base.language import count, say, shorten
from magi_lint.base.paths import leaves_root
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.dead_links import dead_links, missing_records
from magi_lint.kinds.adr.model import Adr, Index
from magi_lint.kinds.adr.names import name_of, stem
from magi_lint.kinds.adr.rules.limits import LONGEST_SHOWN, LONGEST_SUBJECT
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.markup.links import Link
from magi_lint.markup.text import Stated

RULES = RuleSet()


@RULES.add("adr/broken-link", "warning")
def broken_link(project: Project) -> Faults:
    """A link to a file leads nowhere.

    The evidence for the decision cannot be found. A link that starts with `/` is from the root; web addresses,
    handles and mail addresses are not followed. Under a site generator, a route that a page serves is no fault.

    Bad:
        See [the load test](../load-test.md).

    Good:
        See [the load test](../load-test.md).
        --- docs/load-test.md
        Ten requests a second.
    """
    for path, dead in project.derive(dead_links).items():
        for link in {it.link.path: it.link for it in reversed(dead) if not it.names_record}.values():
            message = say("the link to {target} leads nowhere", target=shorten(link.written, LONGEST_SHOWN))
            subject = shorten(link.path, LONGEST_SUBJECT)
            yield Fault(path, link.span, message, _mending(link), subject, involves=(link.path,), pending=link.renders)
    asked = (adr for adr in project.of(Adr) if project.in_scope(adr.path))
    if outside := sum(leaves_root(link.path) for adr in asked for link in adr.links):
        message = count(outside, "{n} link leads out of the root", "{n} links lead out of the root")
        yield NotChecked("outside-root", outside, message)


def _mending(link: Link) -> str:
    if not link.renders:
        return say("Markdown sees no link here: use plain round brackets, and write a space as %20")
    if "\\" in link.written:
        return say("a link divides folders with /, on Windows too")
    return say("correct the path, or link to the file as it was in a commit")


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
    shelf, dead = project.derive(Shelf), project.derive(dead_links)
    for adr in project.of(Adr):
        links = dead.get(adr.path, ())
        unknown = {it.link.path: Stated.at(it.link.written, it.link.span) for it in reversed(links) if it.names_record}
        for reference in missing_records(project, adr):
            stated = Stated(reference.written, reference.line, reference.span)
            unknown.setdefault(reference.path or reference.written, stated)
        for name, stated in unknown.items():
            number = found.number if (found := name_of(name)) else None
            meant = shelf.by_slug(name) or (shelf.by_number.get(number, []) if number is not None else [])
            yield Fault(
                adr.path,
                stated.place,
                say("there is no record {name}", name=shorten(stated.text, LONGEST_SHOWN)),
                say("did you mean {name}?", name=meant[0]) if meant else say("correct the name, or add the record"),
                shorten(name, LONGEST_SUBJECT),
                involves=(name,),
                pending=not meant,
            )


@RULES.add("adr/link-mismatch", "warning")
def link_mismatch(project: Project) -> Faults:
    """A link's text names one number, and its target is another record.

    Whoever reads the text and whoever follows the link are led to different decisions.

    Bad:
        This builds on [ADR-0003](0002-queue.md).
        --- docs/adr/0002-queue.md
        # Use one queue

    Good:
        This builds on [ADR-0002](0002-queue.md).
        --- docs/adr/0002-queue.md
        # Use one queue
    """
    shelf = project.derive(Shelf)
    files: list[Adr | Index] = [*shelf.adrs.values(), *shelf.indexes.values()]
    for file in files:
        crossed = {(it.shown, it.reference.path): it for it in reversed(file.crossed_links)}
        for shown, reference in crossed.values():
            target = shelf.adrs.get(shelf.linked(reference.path or "") or "")
            # A target that gives itself that number has `adr/number-mismatch`.
            if target and all(int(stated.text) != shown for stated in target.stated_numbers):
                yield Fault(
                    file.path,
                    reference.place,
                    say(
                        "the link's text says {shown}, but it leads to {name}", shown=shown, name=basename(target.path)
                    ),
                    say("correct whichever of the two is wrong"),
                    f"{shown} {stem(target.path)}",
                    involves=(target.path,),
                )
