"""Rules on the ADRs of a folder together."""

from collections.abc import Iterator
from itertools import pairwise

from magi_lint.base.language import count, listing, say
from magi_lint.core.finding import Edit, NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.index_rows import row_like
from magi_lint.kinds.adr.model import Adr, Index, IndexEntry
from magi_lint.kinds.adr.names import name_of
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.markup.text import Stated

RULES = RuleSet()


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def _numbered(project: Project) -> dict[tuple[str, str, int], list[Adr]]:
    groups: dict[tuple[str, str, int], list[Adr]] = {}
    for adr in project.of(Adr):
        if adr.number is not None:
            groups.setdefault((adr.folder, adr.series, adr.number), []).append(adr)
    return groups


@RULES.add("adr/duplicate-number", "error")
def duplicate_number(project: Project) -> Faults:
    """Two records of one folder and series share a number.

    A citation of that number no longer says which decision it means.

    Bad:
        # Keep sessions in the database
        --- docs/adr/0001-queue.md
        # Use one queue

    Good:
        # Keep sessions in the database
        --- docs/adr/0002-queue.md
        # Use one queue
    """
    for (_, _, number), group in project.derive(_numbered).items():
        for adr in group[1:]:
            others = [other for other in group[:7] if other is not adr]
            yield Fault(
                adr.path,
                adr.title_line,
                say(
                    "the number {number} is also used by {others}",
                    number=number,
                    others=listing(_file_name(other.path) for other in others),
                ),
                say("give the newer record the next free number"),
                str(number),
                related=tuple(Related(other.path, other.title_line, say("has the same number")) for other in others),
            )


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
    change, adrs = project.change, project.derive(Shelf).adrs
    if change is None or not (
        new := [adrs[found.path] for found in change.differences if found.status in "AR" and found.path in adrs]
    ):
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
        (path.rpartition("/")[0], name.series, name.number): path
        for path in paths
        if path not in adrs and (name := name_of(path))
    }
    for adr in new:
        if adr.number is not None and (other := theirs.get((adr.folder, adr.series, adr.number))):
            message = say(
                "the number {number} is taken on {branch}, by {other}",
                number=adr.number,
                branch=branch,
                other=_file_name(other),
            )
            yield Fault(
                adr.path, adr.title_line, message, say("merge that branch, and give this record the next free number")
            )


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
    shelf = project.derive(Shelf)
    taken = {
        (path.rpartition("/")[0], name.series, name.number): path
        for path, name in shelf.named.items()
        if name.number is not None
    }
    for before, after in pairwise(sorted(taken)):
        if before[:2] == after[:2] and after[2] > before[2] + 1 and (adr := shelf.adrs.get(taken[after])):
            message = say("the numbers jump from {before} to {after}", before=before[2], after=after[2])
            yield Fault(
                adr.path,
                adr.title_line,
                message,
                say("restore the missing record, or renumber this one"),
                str(before[2]),
            )


@RULES.add("adr/missing-status", "warning")
def missing_status(project: Project) -> Faults:
    """A record has no status, while at least half of the records in its folder do.

    Its readers cannot tell whether it holds. A folder that does without statuses is left alone.

    Bad:
        # Keep sessions in the database
        --- docs/adr/0002-queue.md
        Status: Accepted

    Good:
        Status: Proposed
        --- docs/adr/0002-queue.md
        Status: Accepted
    """
    for adrs in project.derive(Shelf).by_folder.values():
        if 2 * sum(adr.state is not None for adr in adrs) >= len(adrs):
            for adr in adrs:
                if adr.status is None and adr.front_matter_problem is None:
                    help, line, _ = adr.hidden_status or Stated(
                        say("state its status as the other records do"), adr.title_line
                    )
                    yield Fault(adr.path, line, say("this record has no status"), help, pending=True)


@RULES.add("adr/index-stale", "warning")
def index_stale(project: Project) -> Faults:
    """An index that lists records lacks some, lists one that is gone, or shows another status.

    People read the index and trust it. `check --fix` adds the missing rows and corrects the statuses.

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
    shelf = project.derive(Shelf)
    for index in shelf.indexes.values():
        entries = [(entry, shelf.resolve(entry.reference, index.path)) for entry in index.entries]
        live = [(entry, paths) for entry, paths in entries if paths]
        own = shelf.by_folder.get(index.path.rpartition("/")[0], [])
        # A README that links to a record or two in passing is no index.
        if live and (live[0][0].columns or len(live) > 2 or 2 * len(live) >= len(own)):
            yield from _lacking(shelf, index, live)
            for entry, paths in entries:
                yield from _row_faults(project, shelf, index, entry, paths)


def _lacking(shelf: Shelf, index: Index, live: list[tuple[IndexEntry, list[str]]]) -> Iterator[Fault]:
    listed = {path for _, paths in live for path in paths}.union(filter(None, map(shelf.at, index.linked)))
    folders = dict.fromkeys(paths[0].rpartition("/")[0] for _, paths in live)
    lacking = [adr for folder in folders for adr in shelf.by_folder.get(folder, ()) if adr.path not in listed]
    if lacking:
        names = [_file_name(adr.path) for adr in lacking]
        # Under a heading that names a status, a row says that its record has it.
        groups = {(paths[0].rpartition("/")[0], entry.group): entry for entry, paths in live}
        in_order = sorted(lacking, key=lambda adr: (adr.number or 0, adr.path))
        rows = ((groups.get((adr.folder, adr.state)) or groups.get((adr.folder, None)), adr) for adr in in_order)
        yield Fault(
            index.path,
            live[-1][0].line,
            count(
                len(names),
                "the index lacks {n} record: {names}",
                "the index lacks {n} records: {names}",
                names=listing(names, 3),
            ),
            say("add the missing rows"),
            f"lacks {len(names)}: {' '.join(names[:20])}",
            involves=tuple(adr.path for adr in lacking),
            pending=True,
            edits=tuple(
                Edit(entry.line, "", row) for entry, adr in rows if entry and (row := row_like(entry, adr, index.path))
            ),
        )


def _row_faults(project: Project, shelf: Shelf, index: Index, entry: IndexEntry, paths: list[str]) -> Iterator[Fault]:
    reference = entry.reference
    if reference.path and not reference.remote and name_of(reference.path) and not project.tree.exists(reference.path):
        message = say("the index lists {name}, which does not exist", name=reference.written)
        yield Fault(
            index.path,
            reference.line,
            message,
            say("correct the link, or remove the row"),
            reference.written,
            reference.written,
        )
    elif len(paths) == 1 and (adr := shelf.adrs.get(paths[0])) and adr.status and adr.status.known:
        if (shown := entry.status or entry.group) and adr.state and shown != adr.state:
            # A cell that says more than one word holds something that a fix would lose.
            edit = Edit(reference.line, entry.status_text, adr.status.word, entry.status_column)
            yield Fault(
                index.path,
                reference.line,
                say(
                    "the index shows {name} as {shown}, but the record says {status}",
                    name=_file_name(adr.path),
                    shown=shown,
                    status=adr.state,
                ),
                say("correct whichever of the two is out of date"),
                _file_name(adr.path),
                entry.status_text,
                (Related(adr.path, adr.status.line, say("its status")),),
                edits=(edit,) if len(entry.status_text.split()) == 1 else (),
            )
