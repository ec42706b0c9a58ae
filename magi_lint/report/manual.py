"""The rules' docstrings, for `explain` and for docs/rules.md."""

import inspect
import re
import textwrap
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from magi_lint.base.language import current, say, translated
from magi_lint.core.rule import Rule
from magi_lint.report.safety import json_text

_WIDTH = 100


class Manual(NamedTuple):
    summary: str
    why: str
    bad: str
    good: str


def manual_of(rule: Rule) -> Manual:
    """The parts of the rule's docstring, in English."""
    prose, _, samples = inspect.cleandoc(rule.check.__doc__ or "").partition("\nBad:\n")
    summary, _, why = prose.partition("\n\n")
    # A backslash at the end of a docstring's line leaves a run of spaces in the sample.
    bad, _, good = re.sub(r"(?<=\S) {4,}", " ", samples).partition("\nGood:\n")
    bad, good = textwrap.dedent(bad).strip(), textwrap.dedent(good).strip()
    return Manual(" ".join(summary.split()), " ".join(why.split()), bad, good)


def translated_manual(rule: Rule) -> Manual:
    manual = manual_of(rule)
    return manual._replace(summary=translated(manual.summary), why=translated(manual.why))


def _traits(rule: Rule) -> str:
    notes = [
        (True, say("Default: {severity}", severity=rule.default)),
        (rule.error_when_new, say("an error when new")),
        (rule.needs_change, say("judges the change, so it needs git")),
        (rule.loosens_guard, say("shows that a change loosens the guard")),
        (rule.refuses_new_waivers, say("a new waiver does not silence this rule")),
        (not rule.suppressible, say("cannot be waived or baselined")),
        (rule.introduced, say("in the protocol since {day}", day=rule.introduced)),
    ]
    return say("{sentence}.", sentence=say("; ").join(note for applies, note in notes if applies))


def _wrapped(text: str) -> str:
    """Japanese has no spaces to wrap at, so it is left to the terminal."""
    return textwrap.fill(text, _WIDTH) if current() == "en" else text


def explanation(rule: Rule) -> str:
    manual = translated_manual(rule)
    paragraphs = [rule.name, *map(_wrapped, (manual.summary, manual.why, _traits(rule)))]
    samples = ((say("Bad:"), manual.bad), (say("Good:"), manual.good))
    return "\n\n".join(paragraphs + [f"{label}\n\n{textwrap.indent(text, '    ')}" for label, text in samples]) + "\n"


def listed(rules: Iterable[Rule]) -> str:
    return "".join(f"{rule.name:<30}{rule.default:<9}{translated_manual(rule).summary}\n" for rule in rules)


def as_json(rules: Iterable[Rule]) -> str:
    entries = [{"name": rule.name, "severity": rule.default, "summary": manual_of(rule).summary} for rule in rules]
    return json_text({"version": 1, "rules": entries})


def _fenced(sample: str) -> str:
    fence = "````" if "```" in sample else "```"
    return f"{fence}text\n{sample}\n{fence}"


def reference(rules: Iterable[Rule]) -> str:
    """The text of docs/rules.md."""
    rules = list(rules)
    parts = [
        "# Rules",
        "<!-- Generated from the rules' docstrings by `make docs`. -->",
        "`magi-lint explain RULE` prints the same text. Each sample is a fragment that shows its own rule "
        "alone; a line "
        "`--- PATH` starts another file, and `(before)` marks a file as it was before the change under check.",
        "| Rule | Default | Reported when |\n|---|---|---|\n"
        + "\n".join(
            f"| [`{rule.name}`](#{rule.name.replace('/', '')}) | {rule.default} | {manual_of(rule).summary} |"
            for rule in rules
        ),
    ]
    for family, members in groupby(rules, lambda rule: rule.family):
        parts.append(f"## {family}")
        for rule in members:
            manual = manual_of(rule)
            parts += [f"### {rule.name}", f"{manual.summary} {manual.why}", _traits(rule)]
            parts += ["Bad:", _fenced(manual.bad), "Good:", _fenced(manual.good)]
    return "\n\n".join(parts) + "\n"
