"""Each fast path against the library that it stands in for."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from magi_lint import validation
from magi_lint.markdown.parser import parse
from magi_lint.markdown.scanner import scan
from tests.support import CHECKOUT, gabriel, metrics_line

MARKERS = ["", " ", "  ", "   ", "    ", "\t", "> ", ">", "- ", "* ", "-  ", "1. ", "2. ", "10) "]
BODIES = [
    *(
        "",
        "",
        "a",
        "b c ",
        "**a**",
        "\u3000",
        "\u3000a",
        "# h",
        "## h #",
        "#",
        "#x",
        "---",
        "***",
        "===",
        "- - -",
        "-",
        "1.",
    ),
    *(
        "```",
        "```x",
        "````",
        "~~~",
        "``` `",
        "```\nx\n```",
        "[a]: b",
        "[a] b",
        "[a",
        "b]: c",
        "<!-- c -->",
        "<!-- c --> x",
        "<div>",
    ),
    *(
        "| a | b |",
        "|--|--|",
        "|-|",
        "| a |",
        "a | b",
        "--|--",
        "|",
        "| a \\| b |",
        "| a | b |\n|:-|-:|",
        "> | a |\n> |-|",
    ),
]
LINES = st.builds(
    lambda markers, body: "".join(markers) + body,
    st.lists(st.sampled_from(MARKERS), max_size=2),
    st.sampled_from(BODIES),
)


@given(st.lists(st.lists(LINES, max_size=6), min_size=30, max_size=30))
def test_the_scanner_agrees_with_markdown_it(documents):
    for document in documents:
        lines = "\n".join(document).split("\n")
        assert scan(lines) in (None, parse(lines))


@pytest.mark.parametrize("path", sorted((CHECKOUT / "examples").rglob("docs/*/*.md")), ids=lambda path: path.name)
def test_the_scanner_takes_ordinary_records(path):
    lines = path.read_text(encoding="utf-8").split("\n")
    assert scan(lines) == parse(lines)


WORDS = [
    "",
    "run",
    "skip_opt_out",
    "refuted",
    "confirmed",
    "inconclusive",
    "critical",
    "abort",
    "handle_timeout",
    "2026-01-01",
    "off",
]
VALUES = st.sampled_from(
    [None, True, False, -1, 0, 1, 1.0, 0.2, 0.3, 2.5, 400, [], ["A1"], [1], {}, {"a": "off"}, *WORDS]
)
VALID = {
    "gabriel-output.schema.json": gabriel("refuted", "critical", "re-magi"),
    "gabriel-output.schema.json#/definitions/stated": gabriel(),
    "metrics-line.schema.json": metrics_line(retry_count=0, opt_out={"reason": "x", "declarer": "user"}),
    "config.schema.json": json.dumps(
        {"version": 1, "metrics": {"timeout-seconds": 400}, "rules": {"a": "off"}, "since": {"a": "2026-01-01"}}
    ),
    "baseline.schema.json": '{"version": 1, "entries": []}',
}


@pytest.mark.parametrize("name", VALID)
@given(st.data())
def test_the_quick_predicate_agrees_with_jsonschema(name, data):
    value = json.loads(VALID[name])
    for _ in range(data.draw(st.integers(0, 3))):
        inner = data.draw(st.sampled_from([value, *(item for item in value.values() if isinstance(item, dict))]))
        key = data.draw(st.sampled_from([*inner, "other"]))
        if data.draw(st.integers(0, 4)):
            inner[key] = json.loads(json.dumps(data.draw(VALUES)))
        else:
            inner.pop(key, None)
    assert (
        validation._quick(name)(value)
        == validation._thorough(name).is_valid(value)
        == (not validation.faults(name, value))
    )
