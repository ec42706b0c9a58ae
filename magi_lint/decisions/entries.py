"""Every decision of a project in one shape, whatever kind of record holds it."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from magi_lint.base.decoding import split_lines
from magi_lint.base.language import count, listing, say, shorten
from magi_lint.base.pattern import pattern
from magi_lint.code.enforce.checks import Checks
from magi_lint.code.enforce.results import violations
from magi_lint.code.files import read_files, text_of
from magi_lint.code.references.stale_citations import all_successors
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.lifecycle import proposal_ages
from magi_lint.kinds.adr.model import RETIRED, STATES, Adr, LoggedAdr
from magi_lint.kinds.adr.names import series_key, stem
from magi_lint.kinds.debate.model import Debate
from magi_lint.kinds.deliberation.ledger import cases
from magi_lint.kinds.magi.model import Log
from magi_lint.kinds.plans.model import PhaseDecision
from magi_lint.kinds.plans.schedule import phase_decisions
from magi_lint.markup.text import abridged, without_emphasis, without_links

#: The first and last line, both included.
Lines = tuple[int, int]
Guard = Literal["enforced", "violated", "none"]
Attention = Literal["violated", "review-due", "stale-proposal", "on-hold"]
DECISION_KINDS = ("adr", "magi", "debate", "plan")
#: `none` stands for the decisions that state no status.
STATUSES = (*STATES, "none")
_QUOTATION_LENGTH, _TITLE_LENGTH, _WORD_LENGTH = 400, 80, 24
_ID = pattern(r"\b([A-Za-z]+)(?:-|(?<=ADR) ?)(\d{1,6})\b")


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
    #: Whether it binds the code: an ADR that is neither proposed nor retired, or a `D-nn` that is not optional.
    in_force: bool = False
    on_hold: bool = False
    review_by: str | None = None
    #: Its last line, if it shares its file with other decisions.
    end: int | None = None
    decision_lines: Lines | None = None
    #: Where it describes the options that it did not choose.
    rejected_lines: tuple[Lines, ...] = ()
    #: The status as the record writes it, which is all there is to say of an `other`.
    status_word: str = ""

    @property
    def first_line(self) -> int:
        return self.line if self.end else 1

    @property
    def address(self) -> str:
        """The form in which `successors` names it: its path, with its line if it shares its file."""
        return f"{self.path}:{self.line}" if self.end else self.path

    def values_for(self, fields: Iterable[str]) -> dict[str, Any]:
        """The values of those `fields` that it has, for building another tuple from it."""
        return {name: getattr(self, name) for name in fields if name in self._fields}


class ListedDecision(NamedTuple):
    """A row of `magi-lint list`. The field names are the keys of its JSON."""

    path: str
    line: int
    kind: str
    id: str
    title: str
    status: str | None
    status_word: str
    date: str | None
    tags: tuple[str, ...]
    guard: Guard
    #: Why it needs a person.
    attention: tuple[Attention, ...]
    quotation: str
    retired: bool
    successors: tuple[str, ...]

    @property
    def beyond_title(self) -> str:
        """What the quotation adds. A `D-nn` with no title of its own has the start of its text for one."""
        start = self.title.removesuffix("...")
        if self.quotation == self.title:
            return ""
        is_continued = start != self.title and self.quotation.startswith(start)
        return "..." + self.quotation[len(start) :].lstrip(" ,;:") if is_continued else self.quotation


class Listing(NamedTuple):
    decisions: list[ListedDecision]
    #: What could not be read, and so may hide a decision.
    not_checked: tuple[NotChecked, ...] = ()
    language: str = "en"


def all_decisions(project: Project) -> list[DecisionEntry]:
    """ADRs, logs, debates, then GSD decisions. A translation is no decision of its own."""
    held = {case.path for case in cases(project) if case.is_on_hold}
    adrs = project.derive(AdrCollection)
    return [
        *(_adr_entry(adrs, adr) for adr in project.of(Adr) if adrs.original(adr.path) == adr.path),
        *(_logged_entry(adr, adrs.logged) for adr in adrs.logged),
        *(_log_entry(log, on_hold=log.path in held) for log in project.of(Log)),
        *map(_debate_entry, project.of(Debate)),
        *(_phase_entry(path, decision) for path, _, decision in phase_decisions(project)),
    ]


def translations(project: Project) -> list[DecisionEntry]:
    """The translations of ADRs, each with its own text and its original's id and status."""
    adrs = project.derive(AdrCollection)
    shared = ("id", "status", "status_word", "retired", "successors", "in_force")
    return [
        _adr_entry(adrs, adr)._replace(**decision_in(project, adr.path).values_for(shared))
        for adr in project.of(Adr)
        if adrs.original(adr.path) != adr.path
    ]


def decisions_by_path(project: Project) -> dict[str, list[DecisionEntry]]:
    found: dict[str, list[DecisionEntry]] = {}
    for entry in project.derive(all_decisions):
        found.setdefault(entry.path, []).append(entry)
    return found


def decision_in(project: Project, path: str, number: int | None = None) -> DecisionEntry:
    """The decision that a citation of this record means. A plan holds none, and gets a placeholder entry."""
    entries = project.derive(decisions_by_path).get(project.derive(AdrCollection).original(path), [])
    found = (entry for entry in entries if not entry.end or entry.id == str(number))
    return next(found, None) or DecisionEntry(path, 1, entries[0].kind if entries else "plan", stem(path), stem(path))


def _plain(markdown: str, length: int = _QUOTATION_LENGTH) -> str:
    return abridged(without_emphasis(without_links(markdown)), length)


def _adr_entry(adrs: AdrCollection, adr: Adr) -> DecisionEntry:
    return DecisionEntry(
        path=adr.path,
        line=adr.title_line,
        kind="adr",
        id=str(adrs.label(adr.path)),
        title=adrs.title_of(adr) or stem(adr.path),
        status=adr.state,
        status_word=adr.status.label if adr.status and adr.state else "",
        date=adr.stated_date or adr.date,
        tags=adr.tags,
        quotation=adr.quotation,
        retired=adrs.is_retired(adr.path),
        successors=tuple(all_successors(adrs, adr.path)),
        in_force=adrs.is_in_force(adr.path),
        on_hold=adr.is_on_hold,
        review_by=adr.review_by,
        decision_lines=adr.decision_lines,
        rejected_lines=adr.rejected_lines,
    )


def _logged_entry(adr: LoggedAdr, logged: Sequence[LoggedAdr]) -> DecisionEntry:
    standing = adr.status.standing if adr.status else None
    return DecisionEntry(
        path=adr.path,
        line=adr.line,
        kind="adr",
        id=str(adr.number),
        title=adr.title,
        status=adr.state,
        status_word=adr.status.label if adr.status and adr.state else "",
        date=adr.date,
        tags=adr.tags,
        quotation=adr.quotation,
        retired=standing in RETIRED,
        successors=_logged_successors(adr, logged),
        in_force=standing != "proposed" and standing not in RETIRED,
        on_hold=bool(adr.status and adr.status.is_on_hold),
        end=adr.end,
        rejected_lines=adr.rejected_lines,
    )


def _logged_successors(adr: LoggedAdr, logged: Sequence[LoggedAdr]) -> tuple[str, ...]:
    """The `path:line` of the decision in the same log that a superseded status names first."""
    found = _ID.search(adr.status.text) if adr.status and adr.status.standing == "superseded" else None
    if found is None:
        return ()
    meant = (adr.path, series_key(found[1]), int(found[2]))
    return tuple(f"{it.path}:{it.line}" for it in logged if (it.path, it.series, it.number) == meant and it != adr)


def _log_entry(log: Log, *, on_hold: bool) -> DecisionEntry:
    conclusion = None if on_hold else log.conclusion
    return DecisionEntry(
        path=log.path,
        line=log.title.line,
        kind="magi",
        id=stem(log.path),
        title=log.title.text or stem(log.path),
        date=log.date,
        quotation=_plain(conclusion.text) if conclusion else "",
        on_hold=on_hold,
        decision_lines=(conclusion.line, conclusion.line) if conclusion else None,
    )


def _debate_entry(debate: Debate) -> DecisionEntry:
    name = stem(debate.path)
    return DecisionEntry(
        path=debate.path,
        line=debate.line,
        kind="debate",
        id=name,
        title=debate.title or name,
        date=debate.date,
        quotation=_plain(debate.conclusion),
        decision_lines=debate.conclusion_lines,
    )


def _phase_entry(path: str, decision: PhaseDecision) -> DecisionEntry:
    return DecisionEntry(
        path=path,
        line=decision.id.line,
        kind="plan",
        id=decision.id.text,
        title=_plain(decision.title or decision.text, _TITLE_LENGTH),
        tags=(decision.tag,) if decision.tag else (),
        quotation=_plain(decision.text or decision.title),
        in_force=decision.needs_plan,
        end=decision.end,
        decision_lines=(decision.id.line, decision.end),
    )


def listed_decisions(project: Project) -> list[ListedDecision]:
    """`all_decisions`, each with its guard and its reasons for attention."""
    limit, today = project.config.proposal_days, date.today().isoformat()
    stale = {path for path, days in project.derive(proposal_ages).items() if days is not None and days > limit}
    original = project.derive(AdrCollection).original
    enforced = {original(it.adr) for it in project.derive(Checks).in_force}
    violated = {original(adr) for adr, _, _ in violations(project)}
    rows = []
    for entry in project.derive(all_decisions):
        guard: Guard = "violated" if entry.path in violated else "enforced" if entry.path in enforced else "none"
        reasons: dict[Attention, bool] = {
            "violated": guard == "violated",
            "review-due": (entry.review_by or today) < today,
            "stale-proposal": entry.path in stale,
            "on-hold": entry.on_hold,
        }
        attention = tuple(reason for reason, applies in reasons.items() if applies and not entry.retired)
        rows.append(ListedDecision(**entry.values_for(ListedDecision._fields), guard=guard, attention=attention))
    return rows


def record_text(project: Project, paths: Iterable[str]) -> dict[str, str]:
    """The text of files that the project has read."""
    texts = dict.fromkeys(paths, "")
    for path, content in read_files(project.tree, list(texts)):
        texts[path] = text_of(content, project.readings[path].encoding) or ""
    return texts


def record_lines(project: Project, path: str) -> list[str]:
    return split_lines(record_text(project, [path])[path])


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


def state_name(state: str | None, word: str = "") -> str:
    """A status in the user's language. For `other` it is the record's own word, if that is given."""
    return {
        "proposed": say("proposed"),
        "accepted": say("accepted"),
        "rejected": say("rejected"),
        "deprecated": say("deprecated"),
        "superseded": say("superseded"),
        "other": shorten(word.lower(), _WORD_LENGTH) or say("other"),
        None: say("no status"),
    }[state]


def kind_name(kind: str) -> str:
    return {"adr": "ADR", "magi": say("MAGI log"), "debate": say("debate"), "plan": "GSD"}[kind]


def guard_name(guard: Guard) -> str:
    return {"enforced": say("enforced"), "violated": say("violated"), "none": say("no checks")}[guard]


def attention_name(reason: Attention) -> str:
    return {
        "violated": say("violated"),
        "review-due": say("due for review"),
        "stale-proposal": say("proposed too long ago"),
        "on-hold": say("on hold"),
    }[reason]
