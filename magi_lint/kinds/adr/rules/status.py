"""Rules on the status of ADRs."""

from magi_lint.base.folding import fold
from magi_lint.base.language import count, say
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.conformance import required_fields
from magi_lint.kinds.adr.lifecycle import proposal_ages
from magi_lint.kinds.adr.model import Adr, Status
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.adr.rules import MOST_RELATED
from magi_lint.markup.text import Stated

RULES = RuleSet()


@RULES.add("adr/missing-status", "warning")
def missing_status(project: Project) -> Faults:
    """A record has no status, while at least half of the records in its folder do.

    Its readers cannot tell whether it holds. A folder that does without statuses is left alone. An old record that
    has no section and points to a web address is history: its status is where it points.

    Bad:
        # Keep sessions in the database
        --- docs/adr/0002-queue.md
        Status: Accepted

    Good:
        Status: Proposed
        --- docs/adr/0002-queue.md
        Status: Accepted
    """
    for adrs in project.derive(AdrCollection).by_folder.values():
        if 2 * sum(adr.state is not None for adr in adrs) >= len(adrs):
            for adr in adrs:
                # A template that requires a status has `adr/invalid-field`.
                if not (adr.status or adr.front_matter_problem or "status" in required_fields(project, adr)):
                    hint = adr.hidden_status or Stated(say("state its status as the other records do"), adr.title_line)
                    message = say("this record has no status")
                    fault = Fault(adr.path, hint.place, message, hint.text, pending=True, group=adr.folder)
                    yield fault._replace(history=adr.is_external_stub and not adr.hidden_status)


@RULES.add("adr/unknown-status", "warning")
def unknown_status(project: Project) -> Faults:
    """The status is no known word.

    A reader cannot tell whether the decision holds. A team's own words go under `vocabulary` in the config.
    A word is reported once in a folder.

    Bad:
        Status: Maybe

    Good:
        Status: Proposed
    """
    help = say(
        "use proposed, accepted, rejected, deprecated or superseded, or add the word to `vocabulary` in the config"
    )
    uses: dict[tuple[str, str], list[tuple[str, Status]]] = {}
    for adr in project.of(Adr):
        template = project.config.template_for(adr.path)
        # A template's own list has `adr/invalid-field`.
        if adr.status and not adr.status.known and not (template and template.statuses):
            uses.setdefault((adr.folder, fold(adr.status.word)), []).append((adr.path, adr.status))
    for (path, status), *others in uses.values():
        yield Fault(
            path,
            status.place,
            say("`{word}` is no known status", word=status.word),
            help,
            status.word,
            related=tuple(Related(other, it.line, say("has it too")) for other, it in others[:MOST_RELATED]),
            involves=tuple(other for other, _ in others),
        )


@RULES.add("adr/status-conflict", "warning")
def status_conflict(project: Project) -> Faults:
    """A record is accepted and names its own successor, or its front matter and its body give different statuses.

    A tool or a hasty reader sees only one of the two, and may follow a decision that is void.

    Bad:
        Status: Accepted

        Superseded by ADR-0002
        --- docs/adr/0002-queue.md
        Status: Accepted

    Good:
        Status: Superseded by ADR-0002
        --- docs/adr/0002-queue.md
        Status: Accepted
    """
    collection = project.derive(AdrCollection)
    for adr in project.of(Adr):
        if len(adr.statuses) > 1 and adr.statuses[0].differs_from(adr.statuses[1]):
            front, body = adr.statuses
            yield Fault(
                adr.path,
                body.place,
                say("the body says {body}, but the front matter says {front}", body=body.word, front=front.word),
                say("correct whichever of the two is out of date"),
                "front matter",
                related=(Related(adr.path, front.line, say("its status")),),
            )
        elif adr.status and adr.status.standing == "accepted":
            successors = [it for it in adr.superseded_by if collection.resolve(it, adr.path) not in ([], [adr.path])]
            if successors:
                name = stem(collection.resolve(successors[0], adr.path)[0])
                yield Fault(
                    adr.path,
                    adr.status.place,
                    say("this record is accepted, but says that {other} supersedes it", other=name),
                    say("make its status `Superseded`, or say which part was replaced"),
                    "successor",
                    related=(Related(adr.path, successors[0].line, say("said here")),),
                )


@RULES.add("adr/stale-proposal", "off")
def stale_proposal(project: Project) -> Faults:
    """A record has been proposed for longer than the configured days.

    Nobody has decided, or nobody has written the decision down. The days, `proposal-days` in the config, are counted
    from the record's date to the newest commit, so the same commit always gives the same result.

    Bad:
        Status: Proposed
        Date: 2020-01-15

    Good:
        Status: Rejected
        Date: 2020-01-15
    """
    unknown, limit = 0, project.config.proposal_days
    for path, days in proposal_ages(project).items():
        if days is None:
            unknown += project.in_scope(path)
        elif days > limit and (status := project.derive(AdrCollection).adrs[path].status):
            message = say("this record has been proposed for {days} days; the limit is {limit}", days=days, limit=limit)
            yield Fault(path, status.place, message, say("accept, reject or withdraw it"))
    if unknown:
        message = count(
            unknown,
            "the age of {n} proposal is not known: that needs a git repository with a commit",
            "the ages of {n} proposals are not known: that needs a git repository with a commit",
        )
        yield NotChecked("no-history", unknown, message, ("adr/stale-proposal",))
