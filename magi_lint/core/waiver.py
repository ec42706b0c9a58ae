"""A waiver, and what it may silence."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from magi_lint.base.language import say, shorten
from magi_lint.base.storage import storable
from magi_lint.base.validation import suggestion
from magi_lint.core.rule import RETIRED_RULES, Rule


@storable
class Waiver(NamedTuple):
    line: int
    verb: str
    names: tuple[str, ...]
    reason: str
    first: int
    last: int

    def covers(self, rule: Rule, line: int) -> bool:
        return self.first <= line <= self.last and rule.is_named_by(self.names)

    def count_in(self, text: str) -> int:
        """How many waivers in a file's text have this verb and these names."""
        wanted = " ".join((self.verb, *self.names, ""))
        return " ".join(re.split(r"[\s,—–―]+", text.lower().replace("--", " "))).count(wanted)

    def flaw(self, rules: Mapping[str, Rule], unwaivable: Sequence[str]) -> str | None:
        """Why it silences nothing."""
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
    return rule.excusable and not rule.is_named_by(unwaivable)
