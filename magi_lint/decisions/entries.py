"""Every decision of a project in one shape, whatever kind of record holds it."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Literal, NamedTuple

from magi_lint.base import limits
from magi_lint.base.language import count, listing, say
from magi_lint.code.retirement import all_successors
from magi_lint.code.search import text_of
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.adr.proposals import proposal_ages
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.kinds.debate.model import Debate
from magi_lint.kinds.deliberation.ledger import cases
from magi_lint.kinds.magi.model import Log

#: The first and last line, both included.
Lines = tuple[int, int]
Guard = Literal["enforced", "violated", "none"]
Attention = Literal["violated", "review-due", "stale-proposal", "on-hold"]
DECISION_KINDS = ("adr", "magi", "debate", "plan")


class DecisionEntry(NamedTuple):
    """An ADR, the conclusion of a log or a debate, or a `D-nn` of a GSD phase (kind `plan`)."""

    path: str
    line: int
    kind: str
    #: An ADR's number, a `D-nn`, or else the file's stem.
    id: str
    title: str
    #: Only ADRs state one.
    status: str | None = None
    date: str | None = None
    tags: tuple[str, ...] = ()
    #: What the decision tells a reader to do.
    quotation: str = ""
    retired: bool = False
    #: The paths of the records that supersede it, and of those that supersede them.
    successors: tuple[str, ...] = ()
    #: Whether it has been taken, and is neither retired nor on hold.
    in_force: bool = False
    on_hold: bool = False
    review_by: str | None = None
    #: Its last line, if it shares its file with other decisions.
    end: int | None = None
    decision_lines: Lines | None = None
    #: Where it describes the options that it did not choose.
    rejected_lines: tuple[Lines, ...] = ()


class ListedDecision(NamedTuple):
    """A row of `magi-lint list`. The field names are the keys of its JSON."""

    path: str
    line: int
    kind: str
    id: str
    title: str
    status: str | None
    date: str | None
    tags: tuple[str, ...]
    guard: Guard
    #: Why it needs a person.
    attention: tuple[Attention, ...]
    quotation: str
    retired: bool
    successors: tuple[str, ...]


def all_decisions(project: Project) -> list[DecisionEntry]:
    """In order of kind, path and line."""
    held = {case.path for case in cases(project) if case.is_on_hold}
    return [
        *(adr_entry(project, adr) for adr in project.of(Adr)),
        *(_log_entry(log, on_hold=log.path in held) for log in project.of(Log)),
        *map(_debate_entry, project.of(Debate)),
    ]


def adr_entry(project: Project, adr: Adr) -> DecisionEntry:
    shelf = project.derive(Shelf)
    retired = shelf.is_retired(adr.path)
    return DecisionEntry(
        path=adr.path,
        line=adr.title_line,
        kind="adr",
        id=str(shelf.label(adr.path)),
        title=shelf.title_of(adr) or stem(adr.path),
        status=adr.state,
        date=adr.stated_date or adr.date,
        quotation=adr.ties.opening,
        retired=retired,
        successors=tuple(all_successors(shelf, adr.path)),
        in_force=adr.has_taken_effect and not retired,
    )


def _log_entry(log: Log, *, on_hold: bool) -> DecisionEntry:
    name = stem(log.path)
    return DecisionEntry(log.path, log.title.line, "magi", name, log.title.text or name, date=log.date, on_hold=on_hold)


def _debate_entry(debate: Debate) -> DecisionEntry:
    name = stem(debate.path)
    return DecisionEntry(debate.path, debate.line, "debate", name, name, date=debate.date)


def listed_decisions(project: Project) -> list[ListedDecision]:
    """`all_decisions`, each with its guard and its reasons for attention."""
    limit, today = project.config.proposal_days, date.today().isoformat()
    stale = {path for path, days in proposal_ages(project).items() if days is not None and days > limit}
    rows = []
    for entry in project.derive(all_decisions):
        guard: Guard = "none"
        reasons: dict[Attention, bool] = {
            "violated": guard == "violated",
            "review-due": (entry.review_by or today) < today,
            "stale-proposal": entry.path in stale,
            "on-hold": entry.on_hold,
        }
        attention = tuple(reason for reason, applies in reasons.items() if applies and not entry.retired)
        shared = {name: value for name, value in entry._asdict().items() if name in ListedDecision._fields}
        rows.append(ListedDecision(**shared, guard=guard, attention=attention))
    return rows


def record_text(project: Project, paths: Iterable[str]) -> dict[str, str]:
    """The text of files that the project has read."""
    paths = list(dict.fromkeys(paths))
    contents = zip(paths, project.tree.read_all(paths, limits.RECORD_BYTES), strict=True)
    return {
        path: (text_of(content, project.readings[path].encoding) or "") if isinstance(content, bytes) else ""
        for path, content in contents
    }


def unreadable_records(project: Project) -> Iterator[NotChecked]:
    """A notice of the records that could not be read, since an answer may lack their decisions."""
    if paths := tuple(path for path in project.unreadable if path != project.config.metrics_path):
        message = count(
            len(paths),
            "{n} record could not be read: {names}",
            "{n} records could not be read: {names}",
            names=listing(paths),
        )
        yield NotChecked("unreadable", len(paths), message, paths=paths)


def state_name(state: str | None) -> str:
    return {
        "proposed": say("proposed"),
        "accepted": say("accepted"),
        "rejected": say("rejected"),
        "deprecated": say("deprecated"),
        "superseded": say("superseded"),
        "other": say("other"),
        None: say("no status"),
    }[state]


def kind_name(kind: str) -> str:
    return {"adr": "ADR", "magi": say("MAGI log"), "debate": say("debate"), "plan": say("GSD phase")}[kind]


def guard_name(guard: Guard) -> str:
    return {"enforced": say("enforced"), "violated": say("violated"), "none": say("no checks")}[guard]


def attention_name(reason: Attention) -> str:
    return {
        "violated": say("violated"),
        "review-due": say("due for review"),
        "stale-proposal": say("proposed too long ago"),
        "on-hold": say("on hold"),
    }[reason]
