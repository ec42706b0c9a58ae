"""Rules, the faults that they yield, and the waivers that silence them. A rule's docstring is its manual."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from magi_lint.base.language import say, shorten
from magi_lint.base.span import Place, line_of
from magi_lint.base.storage import storable
from magi_lint.base.validation import suggestion
from magi_lint.config.settings import Config
from magi_lint.core.finding import Fix, NotChecked, Related, Severity
from magi_lint.markup.text import Stated

#: Each removed rule, with the rule that now reports its faults. A waiver or a baseline entry that has the old name
#: still suppresses those. In a config, the name is accepted and has no effect.
RETIRED_RULES = {"atoms/unknown-columns": "atoms/state-columns"}


class Fault(NamedTuple):
    """What a rule reports. The engine adds severity, and applies waivers."""

    path: str
    #: What to underline.
    place: Place
    message: str
    help: str
    #: See `Finding.subject`. The baseline stores it, so it must not change between releases.
    subject: str = ""
    related: tuple[Related, ...] = ()
    #: Other files that can cause it. It is reported when one of them is named on the command line.
    involves: tuple[str, ...] = ()
    #: For `since`, when the fault is not in a record.
    date: str | None = None
    #: Another path under which the baseline may hold it: the file's former name, or an earlier release's choice.
    baseline_path: str | None = None
    #: For a subject that ends in a renamed file's path: the path that the baseline has, and the present one.
    renamed_in_subject: tuple[str, str] | None = None
    #: See `Finding.pending`.
    pending: bool = False
    #: False when suppressing it would hide every later fault too.
    suppressible: bool = True
    fixes: tuple[Fix, ...] = ()
    #: It is about work that is over, such as a finished plan. Unless it is new, it is suppressed as history.
    history: bool = False
    #: The change causes it, although it adds none of the fault's lines.
    new: bool = False
    #: Only the author of a change can resolve it, so it is dropped unless it is new.
    only_when_new: bool = False
    #: Many old warnings of one rule and one group are reported as one finding.
    group: str = ""
    #: It is reported as one finding with the rest of its group, however few or new they are.
    is_always_folded: bool = False
    #: The rule could not read the file. It is reported as `file/unreadable`, once for each path.
    is_unreadable: bool = False

    @property
    def line(self) -> int:
        return line_of(self.place)

    @property
    def places(self) -> list[tuple[str, int]]:
        """Its own path and line, and the related ones."""
        return [(self.path, self.line), *((other.path, other.line) for other in self.related)]

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.path, *self.involves, *(other.path for other in self.related))


Faults = Iterator[Fault | NotChecked]
_Check = TypeVar("_Check", bound=Callable[[Any], Faults])


class Rule(NamedTuple):
    name: str
    default: str  # error, warning or off
    check: Callable[[Any], Faults]
    #: It checks the change itself, so it needs git, and its findings are always new.
    needs_change: bool = False
    #: False when no waiver, baseline or `since` date may silence it.
    suppressible: bool = True
    #: The day on which the protocol got this rule. A finding in a record committed before that is history.
    introduced: str | None = None
    #: A warning when old and an error when new, unless the config sets its severity.
    error_when_new: bool = False
    #: A waiver that the change adds does not silence it.
    refuses_new_waivers: bool = False
    #: Its findings show that the change weakens the checks.
    loosens_guard: bool = False
    #: Its finding means that something went unchecked. For an inherited file, the summary says so.
    leaves_unchecked: bool = False
    #: It looks at any file, and its findings depend on the change. So a waiver of it is never reported as unused.
    reads_any_file: bool = False
    #: Returns, by path, the waivers that it found in files that are not records.
    waivers: Callable[[Any], Mapping[str, Sequence[Any]]] | None = None

    @property
    def family(self) -> str:
        return self.name.partition("/")[0]

    def is_named_by(self, names: Iterable[str]) -> bool:
        return any(name in (self.name, self.family) for name in names)

    def level(self, config: Config, *, new: bool = False) -> str:
        """`error`, `warning` or `off`. A family's level does not turn on a rule that is off by default."""
        of_family = None if self.default == "off" else config.rules.get(self.family)
        return config.rules.get(self.name) or of_family or ("error" if new and self.error_when_new else self.default)

    def severity(self, config: Config, *, new: bool = False) -> Severity:
        """A rule that is off, and that `--select` runs all the same, has its default."""
        level = self.level(config, new=new)
        return "error" if (self.default if level == "off" else level) == "error" else "warning"

    def since(self, config: Config) -> str:
        """The day before which the config suppresses its findings; empty if there is none."""
        return config.since.get(self.name) or config.since.get(self.family, "")


class RuleSet(list[Rule]):
    def add(self, name: str, default: str, **traits: Any) -> Callable[[_Check], _Check]:
        """`traits` are the other fields of `Rule`."""

        def register(check: _Check) -> _Check:
            self.append(Rule(name, default, check, **traits))
            return check

        return register


def placeholder_faults(path: str, placeholders: Iterable[Stated]) -> Faults:
    """The fault that every kind has for template text."""
    for stated in placeholders:
        text = shorten(stated.text)
        message, help = say("template text is left in: {text}", text=text), say("fill it in, or remove it")
        yield Fault(path, stated.place, message, help, subject=text, pending=True)


@storable
class Waiver(NamedTuple):
    """A comment such as `magi-lint: ignore RULE -- reason`."""

    line: int
    #: `ignore` or `ignore-file`, if it is valid.
    verb: str
    #: Rules and families.
    names: tuple[str, ...]
    reason: str
    #: The lines that it covers.
    first: int
    last: int

    def covers(self, rule: Rule, line: int) -> bool:
        current_names = (RETIRED_RULES.get(name, name) for name in self.names)
        return self.first <= line <= self.last and rule.is_named_by(current_names)

    def count_in(self, text: str) -> int:
        """How many waivers in a file's text have this verb and these names."""
        wanted = " ".join((self.verb, *self.names, ""))
        return " ".join(re.split(r"[\s,—–―]+", text.lower().replace("--", " "))).count(wanted)

    def flaw(self, rules: Mapping[str, Rule], unwaivable: Sequence[str]) -> str | None:
        """Why the waiver is invalid; None if it is valid."""
        if self.verb not in ("ignore", "ignore-file"):
            return say("`{word}` is neither `ignore` nor `ignore-file`", word=shorten(self.verb))
        if not self.names:
            return say("the waiver names no rule")
        for name in (name for name in self.names if name not in RETIRED_RULES):
            named = [rule for rule in rules.values() if rule.is_named_by([name])]
            if not named:
                return say("there is no rule `{name}`", name=shorten(name)) + suggestion(name, rules)
            if not any(may_be_waived(rule, unwaivable) for rule in named):
                return say("`{name}` cannot be waived", name=name)
        return None if self.reason else say("the waiver gives no reason")


def may_be_waived(rule: Rule, unwaivable: Sequence[str]) -> bool:
    return rule.suppressible and not rule.is_named_by(unwaivable)
