"""What passes between an agent and the hook, in terms that are no one agent's."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

Moment = Literal["read", "edit", "stop", "subagent stop", "other"]


class MalformedEvent(Exception):
    pass


class Event(NamedTuple):
    moment: Moment
    session: str
    #: The folders that the agent was started on, if it names any. They do not follow its `cd`.
    homes: Sequence[str]
    #: Where it is now.
    folder: str
    #: The files that it read or edited, in full; none if the agent does not say.
    files: Sequence[str] = ()
    #: Which subagent it is; empty for the main one.
    subagent: str = ""


class Answer(NamedTuple):
    #: Errors for the agent to mend.
    faults: str = ""
    #: What it should know, which calls for no action.
    context: str = ""

    @property
    def text(self) -> str:
        return "\n\n".join(filter(None, self))


class Reply(NamedTuple):
    """How the hook's process ends."""

    status: int = 0
    #: For standard output, as JSON.
    output: Mapping[str, Any] | None = None
    #: For standard error.
    message: str = ""


class Adapter(NamedTuple):
    #: From the event's JSON and the environment. Raises `MalformedEvent`.
    read: Callable[[Mapping[str, Any], Mapping[str, str]], Event]
    #: It is given only answers that say something.
    reply: Callable[[Event, Answer], Reply]
