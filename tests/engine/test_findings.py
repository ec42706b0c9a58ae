import pytest

from tests.support import ADR


@pytest.mark.parametrize(
    "line",
    [
        "The file gone.md is in [the notes](gone.md)",
        "> - 😀 gone.md は <!-- gone.md --> [ここ](gone.md) にある gone.md",
        "| gone.md |\n|---|\n| gone.md [a](gone.md) |",
    ],
)
def test_the_link_is_underlined_and_not_the_prose(healthy, line):
    (finding,) = healthy.append(ADR, f"\n{line}\n").check()
    start = finding.source.index("](") + 3
    assert (finding.rule, finding.column, finding.end_column) == ("adr/broken-link", start, start + len("gone.md"))
