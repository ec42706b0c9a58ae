"""Rules on debate records."""

from collections.abc import Iterator
from itertools import pairwise

from magi_lint.base.language import count, say, shorten
from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet, placeholder_faults
from magi_lint.kinds.debate.model import PARTIAL_REVISE, REVISE, STANCES, Debate, Entry, Part, Participants
from magi_lint.kinds.debate.vocabulary import ABOUT_THE_ANSWER, TITLES

RULES = RuleSet()

_FEWEST_PARTICIPANTS = 2


@RULES.add("debate/missing-section", "error")
def missing_section(project: Project) -> Faults:
    """A round, the disputes, the judgment or its rationale is absent or empty, or the rounds are out of order.

    The judgment can be trusted only as far as the steps that led to it are shown.

    Bad:
        ## Debate trajectory

    Good:
        ## Debate trajectory
        ### Round 1
        - Codex: Use a queue.
        ### Round 2
        - Codex: Polling wastes requests.
        ### Round 3
        - Codex: DEFEND. The queue is there already.
        ## Points of dispute
        Who runs the queue.
        ## Final judgment
        Use the queue.
        ### Rationale
        It needs no new service.
    """
    for debate in project.of(Debate):
        yield from _missing_parts(debate)
        rounds = [part for part in debate.parts if part.name.isdigit()]
        if early := next((one for one, other in pairwise(rounds) if one.name > other.name), None):
            message, help = say("the rounds are out of order"), say("put them in the order 1, 2, 3")
            yield Fault(debate.path, early.line, message, help, subject="order")


def _missing_parts(debate: Debate) -> Faults:
    hidden = {part.name: part for part in debate.hidden}
    written = {part.name for part in debate.parts if not part.is_empty}
    for place, (name, title) in enumerate(TITLES.items()):
        if name in written:
            continue
        if part := debate.part(name):
            line, message, help = part.line, say("the section {name} is empty", name=title), say("fill it in")
        else:
            _, line, help = hidden.get(name) or (name, debate.line, say("add the section"))
            message = say("the record has no section {names}", names=title)
        yield Fault(debate.path, line, message, help, subject=name, pending=written.isdisjoint(list(TITLES)[place:]))


def _failure_is_noted(debate: Debate, entry: Entry) -> bool:
    """Whether a line says that this participant failed. "Codex's plan fails often" is about the plan."""
    name = entry.who.partition(" ")[0]
    after = (note.partition(name)[2].lstrip() for note in debate.failure_notes if name in note)
    return any(not text.startswith(ABOUT_THE_ANSWER) for text in after)


def _first_round(debate: Debate) -> Part | None:
    """Round 1, if it is complete enough to compare the later rounds with."""
    part = debate.part("1")
    return part if part and len(part.present) >= _FEWEST_PARTICIPANTS and not debate.placeholders else None


@RULES.add("debate/too-few-participants", "error")
def too_few_participants(project: Project) -> Faults:
    """Fewer than two answered in round 1.

    One answer is no debate.

    Bad:
        ## Debate trajectory
        ### Round 1
        #### Codex
        Use a queue.

    Good:
        ## Debate trajectory
        ### Round 1
        #### Codex
        Use a queue.
        #### Gemini
        Poll.
    """
    for debate in project.of(Debate):
        if (part := debate.part("1")) and not part.is_empty and len(part.present) < _FEWEST_PARTICIPANTS:
            number = len(part.present)
            message = count(number, "only {n} participant answered in round 1", "{n} participants answered in round 1")
            help = say("a debate needs two at least, each under a heading of its own")
            yield Fault(debate.path, part.line, message, help, pending=part is debate.parts[-1])


@RULES.add("debate/duplicate-participant", "error")
def duplicate_participant(project: Project) -> Faults:
    """Someone appears twice in one round.

    One of the two entries is another participant's, or counts the same view twice.

    Bad:
        ## Debate trajectory
        ### Round 1
        #### Codex
        #### Codex

    Good:
        ## Debate trajectory
        ### Round 1
        #### Codex
        #### Gemini
    """
    for debate in project.of(Debate):
        for part in debate.parts:
            first: dict[tuple[str, str], Entry] = {}
            # A remark in brackets tells two entries apart only if both have one.
            bare = {entry.who for entry in part.present if not entry.qualifier and part.name != "2"}
            for entry in part.present:
                qualifier = "" if entry.who in bare else entry.qualifier
                if (earlier := first.setdefault((entry.who, qualifier), entry)) is not entry:
                    message = say("{name} appears twice in round {round}", name=shorten(entry.name), round=part.name)
                    help = say("merge the two entries, or correct the name")
                    related = (Related(debate.path, earlier.line, say("first used here")),)
                    yield Fault(debate.path, entry.place, message, help, f"{part.name} {entry.who}", related)


@RULES.add("debate/absent-defender", "error")
def absent_defender(project: Project) -> Faults:
    """Someone who was absent from round 1 appears in round 3.

    Round 3 defends a round 1 answer, and they gave none. They may still criticise in round 2.

    Bad:
        ## Debate trajectory
        ### Round 1
        - Codex: Use a queue.
        - Gemini: Poll.
        ### Round 3
        - Cursor: DEFEND

    Good:
        ## Debate trajectory
        ### Round 1
        - Codex: Use a queue.
        - Gemini: Poll.
        ### Round 3
        - Codex: DEFEND
    """
    for debate in project.of(Debate):
        if (round_1 := _first_round(debate)) and (round_3 := debate.part("3")):
            answered = Participants(round_1.present)
            for entry in (entry for entry in round_3.present if entry not in answered):
                message = say("{name} gave no answer in round 1, so has none to defend", name=shorten(entry.name))
                help = say("remove the entry, or correct the name")
                yield Fault(debate.path, entry.place, message, help, subject=entry.who)


@RULES.add("debate/dropped-participant", "warning")
def dropped_participant(project: Project) -> Faults:
    """Someone from round 1 is missing later, and no failure is noted.

    A view that vanishes without a word may have been left out because it was inconvenient.

    Bad:
        ## Debate trajectory
        ### Round 1
        - Codex: Use a queue.
        - Gemini: Poll.
        ### Round 2
        - Codex: Polling wastes requests.

    Good:
        ## Debate trajectory
        ### Round 1
        - Codex: Use a queue.
        - Gemini: Poll.
        ### Round 2
        - Codex: Polling wastes requests.

        Gemini timed out twice.
    """
    for debate in project.of(Debate):
        later = [(part, Participants(part.entries)) for name in "23" if (part := debate.part(name)) and part.entries]
        failed = Participants([entry for part, _ in later for entry in part.entries if entry.absent])
        for entry in round_1.present if (round_1 := _first_round(debate)) else ():
            part = next((part for part, names in later if entry not in names), None)
            if part and entry not in failed and not _failure_is_noted(debate, entry):
                message = say(
                    "{name} is missing from round {round}, and no failure is noted",
                    name=shorten(entry.name),
                    round=part.name,
                )
                help = say("add the entry, or note why there is none")
                yield Fault(debate.path, part.line, message, help, subject=entry.who, pending=True)


def _defences(project: Project) -> Iterator[tuple[Debate, Entry]]:
    return ((debate, entry) for debate in project.of(Debate) if (part := debate.part("3")) for entry in part.present)


@RULES.add("debate/invalid-stance", "error")
def invalid_stance(project: Project) -> Faults:
    """A round 3 entry has no stance, or an unknown one.

    The judge weighs who changed their mind, which only the stance tells.

    Bad:
        ## Debate trajectory
        ### Round 3
        #### Codex: CONCEDE

    Good:
        ## Debate trajectory
        ### Round 3
        #### Codex: REVISE
    """
    help = say("write DEFEND, PARTIAL REVISE or REVISE after the name, or on a `STANCE:` line")
    for debate, entry in _defences(project):
        if entry.stance not in STANCES and entry.line not in (stated.line for stated in debate.placeholders):
            if entry.stance:
                message = say("`{stance}` is no stance", stance=entry.stance)
            else:
                message = say("{name} takes no stance", name=shorten(entry.name))
            place, pending = entry.stance_span or entry.line, entry.is_bare and not entry.stance
            yield Fault(debate.path, place, message, help, subject=entry.who, pending=pending)


@RULES.add("debate/bare-revision", "warning")
def bare_revision(project: Project) -> Faults:
    """A REVISE or PARTIAL REVISE entry is empty, or only a phrase of agreement.

    The protocol allows a change of mind only for a specific error. Whether a stated reason is sincere cannot be
    told from structure, and is not judged.

    Bad:
        ## Debate trajectory
        ### Round 3
        #### Codex: REVISE
        Good point.

    Good:
        ## Debate trajectory
        ### Round 3
        #### Codex: REVISE
        The queue keeps no order, which the import needs.
    """
    for debate, entry in _defences(project):
        if entry.stance in (PARTIAL_REVISE, REVISE) and entry.is_bare:
            message = say("{name} revises without naming an error", name=shorten(entry.name))
            help = say("say which error the critique found")
            yield Fault(debate.path, entry.line, message, help, subject=entry.who, pending=True)


@RULES.add("debate/unverified-basis", "warning")
def unverified_basis(project: Project) -> Faults:
    """Every item of the rationale is marked `[未検証]` or `[unverified]`.

    The judgment rests on nothing that was checked.

    Bad:
        ## Debate trajectory
        ## Rationale
        - The queue keeps order [unverified]

    Good:
        ## Debate trajectory
        ## Rationale
        - The queue keeps order [unverified]
        - It took the test load
    """
    for debate in project.of(Debate):
        if debate.all_unverified and (part := debate.part("rationale")):
            help = say("verify one at least, or leave the question open")
            yield Fault(debate.path, part.line, say("every item of the rationale is unverified"), help)


@RULES.add("debate/alias-left", "warning")
def alias_left(project: Project) -> Faults:
    """The judge's aliases, Agent A to D, stand where names should.

    They serve the blind judgment. In the record, nobody can tell who said what.

    Bad:
        ## Debate trajectory
        ### Round 1
        #### Agent A

    Good:
        ## Debate trajectory
        ### Round 1
        #### Codex
    """
    for debate in project.of(Debate):
        if alias := debate.alias:
            message = say("the alias {alias} stands where a name should", alias=alias.text)
            yield Fault(debate.path, alias.place, message, say("put the participants' names back"))


@RULES.add("debate/placeholder", "warning")
def placeholder(project: Project) -> Faults:
    """Template text was left in the record.

    It looks like a finished step, and records nothing.

    Bad:
        ## Debate trajectory
        ## Final judgment
        [fill in: the answer]

    Good:
        ## Debate trajectory
        ## Final judgment
        Use the queue.
    """
    for debate in project.of(Debate):
        yield from placeholder_faults(debate.path, debate.placeholders)
