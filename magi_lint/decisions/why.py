"""The answer of `why` within one project: each file's decisions, and what a change does to the decisions."""

from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple, get_args

from magi_lint.code.enforce.check_files import check_files_of
from magi_lint.code.enforce.checks import Checks, Scope
from magi_lint.code.enforce.results import violations
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.decisions.entries import DecisionEntry, all_decisions, decision_in, record_lines
from magi_lint.decisions.ties import Tie, Via
from magi_lint.repository.change import Change

Effect = Literal["violates", "deletes", "supersedes", "deprecates", "rejects", "accepts", "adds", "edits", "renames"]
_GRAVEST_FIRST: tuple[Effect, ...] = get_args(Effect)
_BY_NEW_STATUS: dict[str | None, Effect] = {"accepted": "accepts", "rejected": "rejects", "deprecated": "deprecates"}


class Decision(NamedTuple):
    """A decision that bears on a file. The field names are the keys of `why --format json`."""

    #: The record, from the root.
    path: str
    #: Where the record states the tie; its title's line if the file does.
    line: int
    kind: str
    title: str
    #: None for a record that states none.
    status: str | None
    via: Via
    #: What the decision says to do; for `written`, what the atom decides.
    opening: str = ""
    retired: bool = False
    #: The paths of the records that supersede it, and of those that supersede them.
    successors: tuple[str, ...] = ()
    id: str = ""
    #: The status as the record writes it.
    status_word: str = ""
    #: Whether it binds the code: an ADR that is neither proposed nor retired, or a `D-nn` that is not optional.
    in_force: bool = False
    #: The symbol, folder or former path by which the record names the file.
    named_as: str = ""
    #: For `enforced`, each check that covers the file, in words.
    checks: tuple[str, ...] = ()


class Reasons(NamedTuple):
    """A file or a folder, and the decisions that bear on it."""

    path: str
    #: The strongest tie first, and retired ones last.
    decisions: list[Decision]


class DecisionChange(NamedTuple):
    """What the change does to one decision. The field names are the keys of the JSON."""

    path: str
    change: Effect
    title: str
    #: The successors, the former path, or each violation as `path:line`.
    others: tuple[str, ...] = ()


class Answer(NamedTuple):
    paths: list[Reasons]
    #: What could not be read, and so may hide a decision.
    not_checked: tuple[NotChecked, ...] = ()
    language: str = "en"
    #: For a path with few ties, the decisions that share its words.
    related: Mapping[str, list[Decision]] = MappingProxyType({})
    changes: tuple[DecisionChange, ...] = ()


def as_decision(tie: Tie) -> Decision:
    entry = tie.decision
    return Decision(
        **entry._replace(line=tie.line or entry.line).values_for(Decision._fields),
        via=tie.via,
        opening=(tie.via == "written" and tie.detail) or entry.quotation,
        named_as=tie.detail if tie.via in ("named", "symbol") else "",
    )


def ranked(ties: Iterable[Tie]) -> list[Decision]:
    """Each decision once, by its strongest tie. Among equals, one in force comes first, then the one with more ties."""
    by_decision: dict[DecisionEntry, list[Tie]] = {}
    for tie in sorted(ties, key=lambda tie: (tie.rank, -tie.weight)):
        by_decision.setdefault(tie.decision, []).append(tie)

    def order(own: list[Tie]) -> tuple[object, ...]:
        best, kinds = own[0], len({tie.rank for tie in own})
        return best.decision.retired, best.rank, not best.decision.in_force, -kinds, -best.weight, -len(own)

    return [
        as_decision(own[0])._replace(checks=tuple(dict.fromkeys(tie.detail for tie in own if tie.via == "enforced")))
        for own in sorted(by_decision.values(), key=order)
    ]


def decision_changes(project: Project, change: Change, before: Project) -> list[DecisionChange]:
    """What the change does to the decisions, the gravest first. `before` is the project where the change starts."""
    found = list(_violated(project, change))
    for old, new in _versions(project, change, before):
        if old and new:
            has_new_checks = not change.paths.isdisjoint(check_files_of(new.path))
            found += _effects(old, new, is_edited=has_new_checks or _words(before, old) != _words(project, new))
        elif new:
            found.append(DecisionChange(new.path, "edits" if new.path in before.unreadable else "adds", new.title))
        elif old and change.renamed.get(old.path, old.path) not in project.unreadable:
            found.append(DecisionChange(old.path, "deletes", old.title))
    in_scope = (it for it in found if project.in_scope(it.path, *(other.rpartition(":")[0] for other in it.others)))
    return sorted(in_scope, key=lambda it: _GRAVEST_FIRST.index(it.change))


def _violated(project: Project, change: Change) -> Iterator[DecisionChange]:
    """The ADRs that an added line violates, or that require something which a changed file lacks."""
    checks = {(it.path, it.check.line): it for it in project.derive(Checks).in_force}
    places: dict[str, dict[str, None]] = {}
    for adr, path, line in violations(project):
        if project.adds_line(path, line):
            places.setdefault(adr, {})[f"{path}:{line}"] = None
        elif declared := checks.get((path, line)):
            for touched in filter(Scope(project, declared).applies_to, sorted(change.paths)):
                places.setdefault(adr, {})[f"{touched}:1"] = None
    for adr, found in places.items():
        yield DecisionChange(adr, "violates", decision_in(project, adr).title, tuple(found))


def _versions(
    project: Project, change: Change, before: Project
) -> Iterator[tuple[DecisionEntry | None, DecisionEntry | None]]:
    """The old and the new version of each decision that the change touches. None stands for one that is absent."""

    def is_touched(entry: DecisionEntry) -> bool:
        return not change.authored.isdisjoint((entry.path, *entry.successors, *check_files_of(entry.path)))

    unpaired: dict[tuple[str, str], list[DecisionEntry]] = {}
    for old in before.derive(all_decisions):
        unpaired.setdefault((change.renamed.get(old.path, old.path), old.id if old.end else ""), []).append(old)
    added = []
    for new in project.derive(all_decisions):
        if same := unpaired.get((new.path, new.id if new.end else "")):
            old = same.pop(0)
            if is_touched(new):
                yield old, new
        elif new.path in change.authored:
            added.append(new)
    gone = [old for (path, _), same in unpaired.items() if path in change.authored for old in same]
    for new in added:
        # Git sees no rename when much of the file has changed, or when a heading becomes a file.
        moved = next((old for old in gone if old.kind == new.kind == "adr" and old.title == new.title), None)
        gone = [old for old in gone if old is not moved]
        yield moved, new
    yield from ((old, None) for old in gone)


def _effects(old: DecisionEntry, new: DecisionEntry, *, is_edited: bool) -> Iterator[DecisionChange]:
    """What the change does to one decision. A new status is reported in place of an edit or a rename."""
    has_new_status = old.status != new.status
    if (has_new_status or (new.retired and not old.retired)) and (new.successors or new.status == "superseded"):
        yield DecisionChange(new.path, "supersedes", new.title, new.successors)
    elif has_new_status:
        status = "accepted" if new.in_force and not old.in_force else new.status
        yield DecisionChange(new.path, _BY_NEW_STATUS.get(status, "edits"), new.title)
    else:
        # Moving a file of many decisions, as GSD does with a finished phase, says nothing of each.
        if old.path != new.path and not (old.end and new.end):
            yield DecisionChange(new.path, "renames", new.title, (old.path,))
        if is_edited:
            yield DecisionChange(new.path, "edits", new.title)


def _words(project: Project, entry: DecisionEntry) -> list[str]:
    """The decision's own words, however they are wrapped."""
    lines = record_lines(project, entry.path)
    return " ".join(lines[entry.first_line - 1 : entry.end]).split()
