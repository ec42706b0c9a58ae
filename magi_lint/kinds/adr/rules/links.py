"""Rules on links and indexes."""

from collections.abc import Iterator
from posixpath import basename, splitext

from magi_lint.base.language import count, listing, say, shorten
from magi_lint.base.paths import is_under, leaves_root
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.indexes import CheckedIndex, checked_indexes, missing_rows, status_update
from magi_lint.kinds.adr.links import dead_fragments, dead_links, missing_records
from magi_lint.kinds.adr.model import Adr, Index, Reference, Status
from magi_lint.kinds.adr.names import name_of, stem
from magi_lint.kinds.adr.rules import LONGEST_SHOWN, LONGEST_SUBJECT, MOST_IN_A_SUBJECT, MOST_NAMED
from magi_lint.markup.links import Link
from magi_lint.markup.text import Stated

RULES = RuleSet()


@RULES.add("adr/broken-link", "warning")
def broken_link(project: Project) -> Faults:
    """A link to a file, or to a heading in a Markdown file, leads nowhere.

    The evidence for the decision cannot be found. A link that starts with `/` is from the root; web addresses,
    handles and mail addresses are not followed. Under a site generator, a route that a page serves is no fault. In a
    retired record, an old link is history unless it names another record.

    Bad:
        See [the load test](../load-test.md).

    Good:
        See [the load test](../load-test.md).
        --- docs/load-test.md
        Ten requests a second.
    """
    collection = project.derive(AdrCollection)
    changed = project.change.paths if project.change else set()

    def fault(path: str, link: Link, message: str, help: str, target: str) -> Fault:
        is_past = collection.is_retired(path) and not name_of(splitext(link.path)[0] + ".md")
        return Fault(
            path,
            link.span,
            message,
            help,
            shorten(target, LONGEST_SUBJECT),
            involves=(link.path,),
            pending=link.renders,
            history=is_past and not any(is_under(it, link.path) for it in changed),
            group=path,
        )

    for path, dead in project.derive(dead_links).items():
        for link in {it.link.path: it.link for it in reversed(dead) if not it.names_record}.values():
            message = say("the link to {target} leads nowhere", target=shorten(link.written, LONGEST_SHOWN))
            yield fault(path, link, message, _broken_link_help(link), link.path)
    for path, links in project.derive(dead_fragments).items():
        for target, link in {f"{it.path}#{it.fragment}": it for it in reversed(links)}.items():
            message = say("the link to {target} names no heading", target=shorten(link.written, LONGEST_SHOWN))
            yield fault(path, link, message, say("correct what follows the #, or remove it"), target)
    asked = (adr for adr in project.of(Adr) if project.in_scope(adr.path))
    if outside := sum(leaves_root(link.path) for adr in asked for link in adr.links):
        message = count(outside, "{n} link leads out of the root", "{n} links lead out of the root")
        yield NotChecked("outside-root", outside, message, routine=True)


def _broken_link_help(link: Link) -> str:
    if not link.renders:
        return say("Markdown sees no link here: use plain round brackets, and write a space as %20")
    if "\\" in link.written:
        return say("a link divides folders with /, on Windows too")
    return say("correct the path, or link to the file as it was in a commit")


@RULES.add("adr/unknown-record", "error")
def unknown_record(project: Project) -> Faults:
    """A supersession or amendment, or a link into an ADR folder, names a record that does not exist.

    The trail of decisions ends there.

    Bad:
        Status: Superseded by ADR-0002

    Good:
        Status: Superseded by ADR-0002
        --- docs/adr/0002-queue.md
        Status: Accepted. Supersedes ADR-0001.
    """
    collection, dead = project.derive(AdrCollection), project.derive(dead_links)
    for adr in project.of(Adr):
        links = dead.get(adr.path, ())
        unknown = {it.link.path: Stated.at(it.link.written, it.link.span) for it in reversed(links) if it.names_record}
        for it in missing_records(project, adr):
            if it.qualifier:
                yield from _missing_or_foreign_record(project, adr.path, it)
            else:
                unknown.setdefault(it.path or it.written, Stated(it.written, it.line, it.span))
        for name, stated in unknown.items():
            number = found.number if (found := name_of(name)) else None
            meant = collection.by_slug(name) or (collection.by_number.get(number, []) if number is not None else [])
            yield Fault(
                adr.path,
                stated.place,
                say("there is no record {name}", name=shorten(stated.text, LONGEST_SHOWN)),
                say("did you mean {name}?", name=meant[0]) if meant else say("correct the name, or add the record"),
                shorten(name, LONGEST_SUBJECT),
                involves=(name,),
                pending=not meant,
            )


def _missing_or_foreign_record(project: Project, path: str, reference: Reference) -> Faults:
    """The author of a new line is asked which it is. Of an old line, the summary says that it is not known."""
    name, word = reference.written, reference.qualifier
    if project.adds_line(path, reference.line):
        help = say("correct the number; or, if `{word}` is a project, add it to `other-projects`", word=word)
        yield Fault(path, reference.place, say("there is no record {name}", name=name), help, name, pending=True)
    elif project.in_scope(path):
        message = say(
            "{path} names `{word} {name}`, which is missing or another project's", path=path, word=word, name=name
        )
        yield NotChecked("other-project", 1, message, ("adr/unknown-record",), (path,))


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
    collection = project.derive(AdrCollection)
    indexes = (checked.page for checked in project.derive(checked_indexes).values())
    files: list[Adr | Index] = [*collection.adrs.values(), *indexes]
    for file in files:
        mismatched = {(it.other_number, it.path): it for it in reversed(file.mismatched_links)}
        for (shown, path), reference in mismatched.items():
            target = collection.adrs.get(collection.linked(path or "") or "")
            # A target that gives itself that number has `adr/number-mismatch`.
            if target and all(int(stated.text) != shown for stated in target.stated_numbers):
                name = basename(target.path)
                message = say("the link's text says {shown}, but it leads to {name}", shown=shown, name=name)
                help, subject = say("correct whichever of the two is wrong"), f"{shown} {stem(target.path)}"
                yield Fault(
                    file.path, reference.place, message, help, subject, involves=(target.path,), group=file.path
                )


@RULES.add("adr/index-stale", "warning")
def index_stale(project: Project) -> Faults:
    """An index that lists records lacks some, lists one that is gone, or shows another status.

    People read the index and trust it. `check --fix` adds the missing rows, and updates a status that the
    record has moved on from.

    Bad:
        Status: Rejected
        --- docs/adr/README.md
        | ADR | Status |
        |---|---|
        | [0001](0001-sample.md) | Proposed |

    Good:
        Status: Rejected
        --- docs/adr/README.md
        | ADR | Status |
        |---|---|
        | [0001](0001-sample.md) | Rejected |
    """
    for path, checked in project.derive(checked_indexes).items():
        if checked.missing:
            yield _missing_records(project, checked)
        for link in checked.dead:
            message = say("the index lists {name}, which does not exist", name=link.written)
            yield Fault(path, link.span, message, say("correct the link, or remove the row"), link.written, group=path)
        yield from _outdated_statuses(checked)


def _missing_records(project: Project, checked: CheckedIndex) -> Fault:
    names = [basename(adr.path) for adr in checked.missing]
    return Fault(
        checked.page.path,
        checked.listed[-1][0].reference.line,
        count(
            len(names),
            "the index lacks {n} record: {names}",
            "the index lacks {n} records: {names}",
            names=listing(names, MOST_NAMED),
        ),
        say("add the missing rows"),
        f"lacks {len(names)}: {' '.join(names[:MOST_IN_A_SUBJECT])}",
        involves=tuple(adr.path for adr in checked.missing),
        pending=True,
        fixes=tuple(fix for _, fix in missing_rows(project, checked.page)),
    )


def _outdated_statuses(checked: CheckedIndex) -> Iterator[Fault]:
    for entry, shown, adr in checked.outdated:
        status = adr.statuses[0]
        yield Fault(
            checked.page.path,
            entry.status.place if entry.status else entry.reference.place,
            say(
                "the index shows {name} as {shown}, but the record says {status}",
                name=basename(adr.path),
                shown=_status_name(shown),
                status=_status_name(status),
            ),
            say("correct whichever of the two is out of date"),
            basename(adr.path),
            related=(Related(adr.path, status.line, say("its status")),),
            fixes=tuple(filter(None, [status_update(entry, adr, checked.page)])),
        )


def _status_name(status: Status) -> str | None:
    return status.label if status.value == "other" else status.value
