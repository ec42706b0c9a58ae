"""Which steps of `init` the user wants."""

from collections.abc import Callable, Mapping

#: Puts a question, given its default answer.
Ask = Callable[[str, bool], bool]


class Choices:
    """A flag decides; else `--yes` takes the default; else the user is asked, if there is one to ask."""

    def __init__(self, flags: Mapping[str, bool], *, yes: bool, ask: Ask | None) -> None:
        self._answers = dict(flags)
        self._yes = yes
        self._ask = None if yes else ask
        #: Said before the first question.
        self.preface = ""
        self.has_asked = False
        #: For each step that nobody decided on, how to get it.
        self.hints: dict[str, str] = {}

    @property
    def is_interactive(self) -> bool:
        return self._ask is not None

    def flagged(self, flag: str) -> bool | None:
        return self._answers.get(flag)

    def takes(self, flag: str) -> bool:
        """For a step that has too little left to do to be worth a question."""
        return self._answers.get(flag, self._yes or self.is_interactive)

    def wants(self, flag: str, question: str, hint: str, *, default: bool) -> bool | None:
        """None if nobody could be asked. A question is put only once."""
        if flag in self._answers:
            return self._answers[flag]
        if self._ask is not None:
            lead = "" if self.has_asked else self.preface + "\n"
            self.has_asked = True
            return self._answers.setdefault(flag, self._ask(lead + question, default))
        if self._yes and default:
            return True
        if hint:
            self.hints.setdefault(flag, hint)
        return False if self._yes else None
