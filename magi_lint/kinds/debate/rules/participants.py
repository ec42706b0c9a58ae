"""Who takes part in each round."""

from magi_lint.base.language import count, say, shorten
from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.debate.model import Debate, Entry, Part, Roll
from magi_lint.kinds.debate.vocabulary import OF_THE_ANSWER

RULES = RuleSet()
FEWEST = 2


def _failure_is_noted(debate: Debate, entry: Entry) -> bool:
    """A line such as "Codex's plan fails often" tells of the plan."""
    name = entry.who.partition(" ")[0]
    after = (note.partition(name)[2].lstrip() for note in debate.failure_notes if name in note)
    return any(not text.startswith(OF_THE_ANSWER) for text in after)


def _opening(debate: Debate) -> Part | None:
    """Round 1, if it can say who takes part."""
    part = debate.part("1")
    return part if part and len(part.present) >= FEWEST and not debate.placeholders else None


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
        if (part := debate.part("1")) and not part.is_empty and len(part.present) < FEWEST:
            yield Fault(
                debate.path,
                part.line,
                count(
                    len(part.present),
                    "only {n} participant answered in round 1",
                    "{n} participants answered in round 1",
                ),
                say("a debate needs two at least, each under a heading of its own"),
                pending=part is debate.parts[-1],
            )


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
            bare = {entry.who for entry in part.present if not entry.target and part.name != "2"}
            for entry in part.present:
                target = "" if entry.who in bare else entry.target
                if (earlier := first.setdefault((entry.who, target), entry)) is not entry:
                    yield Fault(
                        debate.path,
                        entry.place,
                        say("{name} appears twice in round {round}", name=shorten(entry.name), round=part.name),
                        say("merge the two entries, or correct the name"),
                        subject=f"{part.name} {entry.who}",
                        related=(Related(debate.path, earlier.line, say("first used here")),),
                    )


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
        if (opening := _opening(debate)) and (closing := debate.part("3")):
            answered = Roll(opening.present)
            for entry in (entry for entry in closing.present if entry not in answered):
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
        later = [(part, Roll(part.entries)) for name in "23" if (part := debate.part(name)) and part.entries]
        failed = Roll([entry for part, _ in later for entry in part.entries if entry.absent])
        for entry in opening.present if (opening := _opening(debate)) else ():
            part = next((part for part, roll in later if entry not in roll), None)
            if part and entry not in failed and not _failure_is_noted(debate, entry):
                message = say(
                    "{name} is missing from round {round}, and no failure is noted",
                    name=shorten(entry.name),
                    round=part.name,
                )
                help = say("add the entry, or note why there is none")
                yield Fault(debate.path, part.line, message, help, subject=entry.who, pending=True)
