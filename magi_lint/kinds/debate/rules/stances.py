"""What each participant makes of the critiques, in round 3."""

from collections.abc import Iterator

from magi_lint.base.language import say, shorten
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.debate.model import PARTIAL_REVISE, REVISE, STANCES, Debate, Entry

RULES = RuleSet()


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
