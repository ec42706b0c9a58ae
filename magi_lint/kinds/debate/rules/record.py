"""Whether a debate has its parts."""

from itertools import pairwise

from magi_lint.base.language import say
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.debate.model import Debate
from magi_lint.kinds.debate.vocabulary import TITLES

RULES = RuleSet()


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
