"""Rules on the numbers of ADRs."""

from itertools import pairwise
from posixpath import basename

from magi_lint.base.language import count, listing, say
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.collection import AdrCollection, sharing_a_number
from magi_lint.kinds.adr.lifecycle import in_order_of_adding
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import may_be_dated, name_of
from magi_lint.kinds.adr.rules import MOST_RELATED

RULES = RuleSet()


@RULES.add("adr/duplicate-number", "error")
def duplicate_number(project: Project) -> Faults:
    """Two records of one folder and series share a number.

    A citation of that number no longer says which decision it means. The record that came later is reported. A
    translation, or a spec or review that is named after its record, may share the number.

    Bad:
        # Keep sessions in the database
        --- docs/adr/0001-queue.md
        # Use one queue

    Good:
        # Keep sessions in the database
        --- docs/adr/0002-queue.md
        # Use one queue
    """
    collection = project.derive(AdrCollection)
    originals = (adr for adr in project.of(Adr) if collection.original(adr.path) == adr.path)
    for group in sharing_a_number(adr for adr in originals if not may_be_dated(adr.path)):
        number, by_age = group[0].number, in_order_of_adding(project, group)
        # The baseline knows a duplicate by the order of the names, which needs no history.
        known_as = {group[0].path: by_age[0].path}
        for adr in by_age[1:]:
            others = [other for other in group[: MOST_RELATED + 1] if other is not adr]
            yield Fault(
                adr.path,
                adr.title_line,
                say(
                    "the number {number} is also used by {others}",
                    number=number,
                    others=listing(basename(other.path) for other in others),
                ),
                say("give this record the next free number: `magi-lint renumber {path}`", path=adr.path),
                str(number),
                related=tuple(Related(other.path, other.title_line, say("has the same number")) for other in others),
                baseline_path=known_as.get(adr.path),
            )


@RULES.add("adr/number-mismatch", "error")
def number_mismatch(project: Project) -> Faults:
    """The title or the front matter has another number than the file name.

    The record was copied or renumbered, and a citation of either number is now ambiguous.

    Bad:
        # 3. Keep sessions in the database

    Good:
        # 1. Keep sessions in the database
    """
    collection = project.derive(AdrCollection)
    for adr in project.of(Adr):
        wrong = [stated for stated in adr.stated_numbers if int(stated.text) != adr.number]
        if (loose := collection.title_id(adr)) and collection.is_bare_number_an_id(adr):
            wrong.insert(0, loose)
        if wrong and adr.number is not None:
            message = say(
                "the record calls itself {stated}, but its file name says {number}",
                stated=int(wrong[0].text),
                number=adr.number,
            )
            yield Fault(adr.path, wrong[0].place, message, say("use one number in both places"), wrong[0].text)


@RULES.add("adr/number-taken", "error", needs_change=True)
def number_taken(project: Project) -> Faults:
    """A new record's number is already used on the base branch.

    The two branches would merge cleanly, into a duplicate. With `--staged` alone, the base branch is the remote's
    default branch, or else `main` or `master`.

    Bad:
        # Keep sessions in the database
        --- docs/adr/0001-queue.md (on the base branch)
        # Use one queue

    Good:
        --- docs/adr/0002-sample.md
        # Keep sessions in the database
        --- docs/adr/0001-queue.md (on the base branch)
        # Use one queue
    """
    change, collection = project.change, project.derive(AdrCollection)
    adrs, added = collection.adrs, [it.path for it in change.differences if it.status in "AR"] if change else []
    new = [adrs[path] for path in added if path in adrs and collection.original(path) == path]
    if change is None or not new:
        return
    if change.added_on_base is None:
        message = count(
            len(new),
            "the number of {n} new ADR was not compared with a base branch: none was found, so pass --base",
            "the numbers of {n} new ADRs were not compared with a base branch: none was found, so pass --base",
        )
        yield NotChecked("no-history", len(new), message, ("adr/number-taken",))
        return
    branch, paths = change.added_on_base
    # One that is here too has `adr/duplicate-number`.
    theirs = {
        (path.rpartition("/")[0], series, name.number): path
        for path in paths
        if path not in adrs and (name := name_of(path)) and not may_be_dated(path)
        # Their title is not at hand, so a letter after the number may or may not be part of the id.
        for series in (name.series, name.series + name.slug.partition("-")[0])
    }
    # If the base has the record too, the number is its own there, and other files accompany it.
    for adr in (adr for adr in new if adr.path not in paths):
        if adr.number is not None and (other := theirs.get((adr.folder, adr.series, adr.number))):
            message = say(
                "the number {number} is taken on {branch}, by {other}",
                number=adr.number,
                branch=branch,
                other=basename(other),
            )
            help = say("give this record the next free number: `magi-lint renumber {path}`", path=adr.path)
            yield Fault(adr.path, adr.title_line, message, help)


@RULES.add("adr/number-gap", "off")
def number_gap(project: Project) -> Faults:
    """A number is skipped.

    For teams that never delete a record: a gap then means that one is lost.

    Bad:
        # Keep sessions in the database
        --- docs/adr/0003-queue.md
        # Use one queue

    Good:
        # Keep sessions in the database
        --- docs/adr/0002-queue.md
        # Use one queue
    """
    collection = project.derive(AdrCollection)
    taken = {
        (path.rpartition("/")[0], name.series, name.number): path
        for path, name in collection.named.items()
        if name.number is not None
    }
    for before, after in pairwise(sorted(taken)):
        if before[:2] == after[:2] and after[2] > before[2] + 1 and (adr := collection.adrs.get(taken[after])):
            message = say("the numbers jump from {before} to {after}", before=before[2], after=after[2])
            help = say("restore the missing record, or renumber this one")
            yield Fault(adr.path, adr.title_line, message, help, str(before[2]))
