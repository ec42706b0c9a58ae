"""The answer of `why` within one project: each file's decisions, and what a change does to the decisions."""

import re
from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple, get_args

from magi_lint.base import limits
from magi_lint.code.enforce.check_files import check_files_of
from magi_lint.code.enforce.checks import Checks, Scope
from magi_lint.code.enforce.results import violations
from magi_lint.code.files import text_of
from magi_lint.code.references.citations import Resolver
from magi_lint.code.references.record_index import RecordFolders
from magi_lint.code.references.stale_citations import newly_retired
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.decisions.entries import DecisionEntry, all_decisions, decision_in
from magi_lint.decisions.ties import Tie, Via
from magi_lint.kinds.adr.lifecycle import deleted_records
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import stem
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
        path=entry.path,
        line=tie.line or entry.line,
        kind=entry.kind,
        title=entry.title,
        status=entry.status,
        via=tie.via,
        opening=(tie.via == "written" and tie.detail) or entry.quotation,
        retired=entry.retired,
        successors=entry.successors,
        id=entry.id,
        status_word=entry.status_word,
        in_force=entry.in_force,
        named_as=tie.detail if tie.via in ("named", "symbol") else "",
    )


def ranked(ties: Iterable[Tie]) -> list[Decision]:
    """Each decision once, by its strongest tie. Among equals, one in force comes first, then the best attested."""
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


def decision_changes(project: Project) -> list[DecisionChange]:
    """What the change under check does to the decisions, the gravest first."""
    if project.change is None:
        return []
    found = [*_violated(project, project.change), *_deleted(project), *_altered(project, project.change)]
    in_scope = (it for it in found if project.in_scope(it.path, *(other.rpartition(":")[0] for other in it.others)))
    return sorted(in_scope, key=lambda it: _GRAVEST_FIRST.index(it.change))


def _violated(project: Project, change: Change) -> Iterator[DecisionChange]:
    """Those that a line of the change violates, or that lack something in a file that the change touches."""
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


def _deleted(project: Project) -> Iterator[DecisionChange]:
    for adr in deleted_records(project):
        yield DecisionChange(adr.path, "deletes", adr.title.text if adr.title else stem(adr.path))
    gone = [path for path, new in project.derive(Resolver).removed.items() if new is None]
    others = [path for path in gone if project.derive(RecordFolders).kind_of(path) not in ("adr", "plan")]
    yield from (DecisionChange(path, "deletes", stem(path)) for path in others)


def _altered(project: Project, change: Change) -> Iterator[DecisionChange]:
    old_paths = {new: old for old, new in change.renamed.items()}
    edited = [adr.path for adr in project.of(Adr) if adr.path in change.authored and not change.adds(adr.path)]
    earlier = project.earlier("adr", [old_paths.get(path, path) for path in edited])
    retired = newly_retired(project)
    for entry in project.derive(all_decisions):
        path, title = entry.path, entry.title
        before = reading.record if (reading := earlier.get(old_paths.get(path, path))) else None
        has_new_status = isinstance(before, Adr) and before.state != entry.status
        if (path in retired or has_new_status) and (entry.successors or entry.status == "superseded"):
            yield DecisionChange(path, "supersedes", title, entry.successors)
        elif has_new_status:
            yield DecisionChange(path, _BY_NEW_STATUS.get(entry.status, "edits"), title)
        elif change.adds(path):
            yield DecisionChange(path, "adds", title)
        elif entry.end:
            if added := (change.added_lines(path) or set()).intersection(range(entry.line, entry.end + 1)):
                is_new = entry.line in added and not _had_id(change, old_paths.get(path, path), entry.id)
                yield DecisionChange(path, "adds" if is_new else "edits", title)
        elif path in old_paths:
            yield DecisionChange(path, "renames", title, (old_paths[path],))
            yield from [DecisionChange(path, "edits", title)] * bool(change.added_lines(path))
        elif path in change.authored or not change.paths.isdisjoint(check_files_of(path)):
            yield DecisionChange(path, "edits", title)


def _had_id(change: Change, path: str, id: str) -> bool:
    """Whether a heading or a list item of the file started with this id before the change."""
    (content,) = change.before.read_all([path], limits.RECORD_BYTES)
    text = text_of(content) if isinstance(content, bytes) else None
    return bool(re.search(rf"(?m)^[ \t]*[-*+#=]+ \W*(?:ADR\W?)?0*{re.escape(id)}\b", text or ""))
