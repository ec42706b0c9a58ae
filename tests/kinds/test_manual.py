"""Every rule's docstring is its manual, so its samples must do what they say."""

import re

import pytest

from magi_lint.catalogue import RULES
from magi_lint.report.manual import manual_of, reference
from tests.support import CHECKOUT

FIRST_FILE = {
    "adr": "docs/adr/0001-sample.md",
    "plan": ".planning/phases/01-base/01-01-PLAN.md",
    "debate": "docs/debates/sample.md",
}


def build(folder, rule, sample):
    first, *rest = re.split(r"^--- (\S+)(?: \((.+)\))?$\n?", sample, flags=re.M)
    files = [(FIRST_FILE.get(rule.family, "docs/artifacts/2026-03-02-magi-sample.md"), None, first)] * bool(first)
    files += list(zip(rest[::3], rest[1::3], rest[2::3], strict=True))

    def write(state):
        return [folder.write(path, text.rstrip("\n") + "\n") and path for path, when, text in files if when == state]

    folder.init()
    write("committed")
    before = write("before")
    folder.commit().git("branch", "topic")
    write("on the base branch")
    folder.commit().git("switch", "-q", "topic")
    for path in before:
        folder.remove(path)
    write(None)
    folder.stage()
    write("untracked")


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("sample", ["bad", "good"])
def test_samples(folder, name, sample):
    rule = RULES[name]
    build(folder, rule, getattr(manual_of(rule), sample))
    found = folder.check(
        base="main", select=[name, *(other.name for other in RULES.values() if other.default != "off")]
    )
    assert (name in [finding.rule for finding in found]) == (sample == "bad")
    assert all(finding.message and finding.help for finding in found)


def test_every_manual_has_its_parts():
    assert [name for name, rule in RULES.items() if not all(manual_of(rule))] == []


def test_the_reference_is_current():
    assert (CHECKOUT / "docs/rules.md").read_text(encoding="utf-8") == reference(RULES.values()), "run `make docs`"
