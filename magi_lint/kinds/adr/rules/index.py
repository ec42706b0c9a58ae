"""The rule on indexes."""

from collections.abc import Iterator
from posixpath import basename

from magi_lint.base.language import count, listing, say
from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.indexes import CheckedIndex, checked_indexes, missing_rows, status_update
from magi_lint.kinds.adr.model import Status
from magi_lint.kinds.adr.rules.limits import MOST_IN_A_SUBJECT, MOST_NAMED

RULES = RuleSet()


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
            yield Fault(path, link.span, message, say("correct the link, or remove the row"), link.written)
        yield from _outdated_statuses(checked)


def _missing_records(project: Project, checked: CheckedIndex) -> Fault:
    names = [basename(adr.path) for adr in checked.missing]
    return Fault(
        checked.index.path,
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
        fixes=tuple(fix for _, fix in missing_rows(project, checked.index)),
    )


def _outdated_statuses(checked: CheckedIndex) -> Iterator[Fault]:
    for entry, shown, adr in checked.outdated:
        status = adr.statuses[0]
        yield Fault(
            checked.index.path,
            entry.status.place if entry.status else entry.reference.place,
            say(
                "the index shows {name} as {shown}, but the record says {status}",
                name=basename(adr.path),
                shown=_named(shown),
                status=_named(status),
            ),
            say("correct whichever of the two is out of date"),
            basename(adr.path),
            related=(Related(adr.path, status.line, say("its status")),),
            fixes=tuple(filter(None, [status_update(entry, adr, checked.index)])),
        )


def _named(status: Status) -> str | None:
    return status.word if status.value == "other" else status.value
