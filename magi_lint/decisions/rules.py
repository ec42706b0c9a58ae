"""The rules that compare ADRs with MAGI logs."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from magi_lint.base.language import say
from magi_lint.code.references.citations import Citation, Citations, Resolver
from magi_lint.code.references.mentions import Mention
from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.links import cited_logs
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.deliberation.ledger import cases
from magi_lint.kinds.deliberation.model import Atom
from magi_lint.kinds.magi.model import Log

RULES = RuleSet()


@RULES.add("adr/held-decision", "error")
def held_decision(project: Project) -> Faults:
    """An accepted ADR cites a MAGI log, by link or by path, that ends on hold with no ruling.

    The ADR presents as decided what the deliberation handed to a person who has not answered.

    Bad:
        Status: Accepted

        See [the log](../artifacts/2026-03-02-magi-sessions.md).
        --- docs/artifacts/2026-03-02-magi-sessions.md
        ## gabriel probe

        - verdict: refuted / recommended_action: abort
        - Handling: escalate to the user; the conclusion is on hold

    Good:
        Status: Proposed

        See [the log](../artifacts/2026-03-02-magi-sessions.md).
        --- docs/artifacts/2026-03-02-magi-sessions.md
        ## gabriel probe

        - verdict: refuted / recommended_action: abort
        - Handling: escalate to the user; the conclusion is on hold
    """
    held = {case.path: case for case in cases(project) if case.is_on_hold}
    for path, cited in project.derive(cited_logs).items() if held else ():
        if project.derive(AdrCollection).adrs[path].state == "accepted":
            for log in sorted(cited.keys() & held.keys()):
                yield Fault(
                    path,
                    cited[log].place,
                    say("this record is accepted, but {log} ends on hold with no ruling", log=stem(log)),
                    say("record the user's ruling in the log, or set this record back to proposed"),
                    log,
                    related=(Related(log, held[log].probes[-1].probe.line, say("escalated here")),),
                )


@RULES.add("log/unknown-adr", "warning")
def unknown_adr(project: Project) -> Faults:
    """The repository has ADRs, and a MAGI log cites a number that none has.

    The deliberation leans on a decision that nobody can look up.

    Bad:
        This follows ADR-0009.
        --- docs/adr/0001-queue.md
        # Use one queue

    Good:
        This follows ADR-0001.
        --- docs/adr/0001-queue.md
        # Use one queue
    """
    collection = project.derive(AdrCollection)
    numbers = [*filter(None, collection.by_number), *(adr.number for adr in collection.logged)]
    for log in project.of(Log) if numbers else ():
        candidates = _cited_ids(project, log, lambda it: not project.derive(Resolver).is_known_id(it))
        unknown = (it for it in candidates if not it.records and not _is_planned(it, log, max(numbers) + 1))
        for number, cited in {it.number: it for it in reversed(list(unknown))}.items():
            message = say("the log cites ADR-{number}, which does not exist", number=cited.mention.digits)
            yield Fault(log.path, cited.span, message, say("correct the number"), str(number))


def _cited_ids(project: Project, log: Log, is_wanted: Callable[[Mention], bool]) -> list[Citation]:
    """The log's citations by number that surely mean an ADR of this project."""
    resolver, scan = project.derive(Resolver), project.derive(Citations).scans.get(log.path)
    mentions = [it for it in scan.mentions if it.digits and not it.is_sample and is_wanted(it)] if scan else []
    return [it for it in resolver.citations(log.path, mentions) if not it.is_doubtful]


def _is_planned(cited: Citation, log: Log, next_number: int) -> bool:
    """Whether it is an ADR that the log is to produce: an atom writes it, or the synthesis gives the next number."""
    if cited.number == next_number and log.synthesis and cited.span.line >= log.synthesis.line:
        return True
    return any(atom.writes and cited.written in atom.writes.text for atom in log.deliberation.atoms)


def _is_read_in(log: Log, mention: Mention) -> bool:
    return any(atom.reads and mention.written in atom.reads.text for atom in log.deliberation.atoms)


def _read_by(atom: Atom, citations: Sequence[Citation], collection: AdrCollection) -> Iterator[Adr]:
    read = (it for it in citations if atom.reads and it.written in atom.reads.text)
    # With the number in use twice, nobody can tell which is meant.
    paths = [it.records[0] for it in read if len(it.records) == 1]
    return (
        collection.adrs[path]
        for path in dict.fromkeys([*paths, *map(collection.at, atom.paths)])
        if path in collection.adrs
    )


@RULES.add("log/retired-adr", "warning")
def retired_adr(project: Project) -> Faults:
    """An atom reads an ADR that was rejected, or whose successor is dated before the log.

    The atom starts from a premise that no longer held when it was debated.

    Bad:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Size the queue | ADR-0001 | capacity plan |
        --- docs/adr/0001-queue.md
        Status: Rejected

    Good:
        | Atom | Decision | Reads | Writes |
        |---|---|---|---|
        | A1 | Size the queue | ADR-0001 | capacity plan |
        --- docs/adr/0001-queue.md
        Status: Accepted
    """
    collection = project.derive(AdrCollection)
    logs = [log for log in project.of(Log) if any(log.deliberation.atoms)]
    for log in logs if logs and any(map(collection.is_retired, collection.adrs)) else ():
        citations = _cited_ids(project, log, partial(_is_read_in, log))
        for atom in log.deliberation.atoms:
            read = list(_read_by(atom, citations, collection))
            for adr in read:
                successors = [
                    collection.adrs[path] for path in collection.successors(adr.path) if path in collection.adrs
                ]
                earlier = [new for new in successors if new.date and new.date < (log.date or "")]
                if adr.state == "rejected":
                    message = say("{atom} reads {adr}, which was rejected", atom=atom.id, adr=stem(adr.path))
                elif earlier and earlier[0] not in read:
                    message = say(
                        "{atom} reads {adr}, which {successor} had superseded",
                        atom=atom.id,
                        adr=stem(adr.path),
                        successor=stem(earlier[0].path),
                    )
                else:
                    continue
                yield Fault(
                    log.path,
                    atom.line,
                    message,
                    say("read the decision that holds"),
                    f"{atom.id} {stem(adr.path)}",
                    involves=(adr.path,),
                )


@RULES.add("log/adr-scan-missing", "off")
def adr_scan_missing(project: Project) -> Faults:
    """An AoT log does not record that the existing ADRs were scanned first.

    The protocol asks for that scan, so that a settled question is not debated again.

    Bad:
        Mode: AoT

    Good:
        Mode: AoT

        ## Scan of existing ADRs

        None bears on this decision.
    """
    for log in project.of(Log):
        if log.is_aot and not log.scanned_adrs:
            help = say("add a section on the existing ADRs before the decomposition; `magi-lint new magi` lists them")
            yield Fault(log.path, log.title.line, say("the log does not record a scan of the existing ADRs"), help)
