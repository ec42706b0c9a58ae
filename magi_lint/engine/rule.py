"""A rule is a generator of faults. Its docstring is its manual."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from magi_lint.engine.finding import Edit, NotChecked, Related
from magi_lint.language import say, shorten


class Fault(NamedTuple):
    """What a rule reports. The engine adds severity and columns, and applies waivers."""

    path: str
    line: int
    message: str
    help: str
    #: Tells it from the rule's other faults in the file, for the baseline. No line number, no translated text.
    subject: str = ""
    #: The text on the line to underline; the whole line if empty or not found.
    mark: str = ""
    related: tuple[Related, ...] = ()
    #: Further files that bring this fault up when they are named on the command line.
    involves: tuple[str, ...] = ()
    #: For `since`, when the fault is not in a record.
    date: str | None = None
    pending: bool = False
    edits: tuple[Edit, ...] = ()
    #: False when letting it off would hide every later fault too.
    excusable: bool = True

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, *self.involves, *(other.path for other in self.related))


Faults = Iterator[Fault | NotChecked]
_Check = TypeVar("_Check", bound=Callable[[Any], Faults])


class Manual(NamedTuple):
    summary: str
    why: str
    bad: str
    good: str


class Rule(NamedTuple):
    name: str
    default: str  # error, warning or off
    check: Callable[[Any], Faults]
    #: It judges the change under check, so it runs only with `--staged` or `--base`.
    needs_change: bool = False
    #: False when no waiver, baseline or `since` date may silence it.
    excusable: bool = True

    @property
    def family(self) -> str:
        return self.name.partition("/")[0]

    def is_named_by(self, names: Iterable[str]) -> bool:
        return any(name in (self.name, self.family) for name in names)

    @property
    def manual(self) -> Manual:
        import inspect
        import re
        import textwrap

        prose, _, samples = inspect.cleandoc(self.check.__doc__ or "").partition("\nBad:\n")
        summary, _, why = prose.partition("\n\n")
        # A backslash at the end of a docstring's line leaves a run of spaces in the sample.
        bad, _, good = re.sub(r"(?<=\S) {4,}", " ", samples).partition("\nGood:\n")
        return Manual(
            " ".join(summary.split()),
            " ".join(why.split()),
            textwrap.dedent(bad).strip(),
            textwrap.dedent(good).strip(),
        )


class RuleSet(list[Rule]):
    def add(
        self, name: str, default: str, *, needs_change: bool = False, excusable: bool = True
    ) -> Callable[[_Check], _Check]:
        def register(check: _Check) -> _Check:
            self.append(Rule(name, default, check, needs_change, excusable))
            return check

        return register


def left_in(path: str, placeholders: Iterable[tuple[str, int]]) -> Faults:
    """The fault that every kind has for template text."""
    for text, line in placeholders:
        message = say("template text is left in: {text}", text=shorten(text))
        yield Fault(path, line, message, say("fill it in, or remove it"), shorten(text), text, pending=True)
