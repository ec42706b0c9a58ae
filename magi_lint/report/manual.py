"""The rules' docstrings, for `explain` and for docs/rules.md."""

import textwrap
from collections.abc import Iterable
from itertools import groupby

from magi_lint.core.rule import Rule


def _needs(rule: Rule) -> str:
    notes = [
        note
        for applies, note in (
            (rule.needs_change, "needs `--staged` or `--base`"),
            (not rule.excusable, "cannot be waived or baselined"),
        )
        if applies
    ]
    return "; ".join([f"Default: {rule.default}", *notes]) + "."


def explanation(rule: Rule) -> str:
    manual = rule.manual
    paragraphs = [rule.name, *(textwrap.fill(text, 100) for text in (manual.summary, manual.why, _needs(rule)))]
    samples = [
        f"{label}:\n\n{textwrap.indent(text, '    ')}" for label, text in (("Bad", manual.bad), ("Good", manual.good))
    ]
    return "\n\n".join(paragraphs + samples) + "\n"


def reference(rules: Iterable[Rule]) -> str:
    rules = list(rules)
    parts = [
        "# Rules",
        "<!-- Generated from the rules' docstrings by `make docs`. -->",
        "`magi-lint explain RULE` prints the same text. Each sample is a fragment that shows its own rule "
        "alone; a line "
        "`--- PATH` starts another file, and `(before)` marks a file as it was before the change under check.",
        "| Rule | Default | Reported when |\n|---|---|---|\n"
        + "\n".join(
            f"| [`{rule.name}`](#{rule.name.replace('/', '')}) | {rule.default} | {rule.manual.summary} |"
            for rule in rules
        ),
    ]
    for family, members in groupby(rules, lambda rule: rule.family):
        parts.append(f"## {family}")
        for rule in members:
            manual = rule.manual
            parts += [f"### {rule.name}", f"{manual.summary} {manual.why}", _needs(rule)]
            parts += [f"Bad:\n\n```text\n{manual.bad}\n```", f"Good:\n\n```text\n{manual.good}\n```"]
    return "\n\n".join(parts) + "\n"
