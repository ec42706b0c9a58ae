"""What should not be left in a finished record: unverified grounds, aliases and template text."""

from magi_lint.base.language import say
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet, left_in
from magi_lint.kinds.debate.model import Debate

RULES = RuleSet()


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
        yield from left_in(debate.path, debate.placeholders)
