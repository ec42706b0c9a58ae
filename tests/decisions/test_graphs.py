import re

import pytest

from tests.commands.related import with_related_adrs
from tests.support import ADR, LOG, PHASE, plan


def test_the_graph_of_a_log(healthy):
    healthy.replace(LOG, "受付の記録", "`config/*.toml`").replace(LOG, "`templates/reminder.txt`", "連絡手段の方針")
    assert healthy.cli("graph", LOG).out.splitlines()[1:] == [
        "  wave 1  A1: 送る手段",
        "  wave 1  A3: 文面",
        "  wave 2  A2: 送る時刻",
        "  A1 -> A2: names A1",
        "  parallel: A2 with A3",
        "  overlapping writes: A1, A3 write 連絡手段の方針",
        "  hint: A2 writes config/reminders.toml, which may overlap config/*.toml, which A3 reads",
    ]


def test_a_cycle_is_drawn_and_marked(healthy):
    healthy.replace(f"{PHASE}/01-01-PLAN.md", "[]", "[01-02]")
    (graph,) = healthy.cli("graph", PHASE, "--format", "json").json["graphs"]
    assert (graph["cycles"], [edge["in_circle"] for edge in graph["edges"]]) == ([["01-01", "01-02"]], [True, True])
    assert [healthy.cli("graph", PHASE, "--format", format).out.count("cycle") for format in ("mermaid", "dot")] == [
        2,
        2,
    ]


def test_a_glob_makes_two_plans_overlap(healthy):
    healthy.write(f"{PHASE}/01-01-PLAN.md", plan(files="src/")).write(f"{PHASE}/01-02-PLAN.md", plan(files="src/a.py"))
    (graph,) = healthy.cli("graph", PHASE, "--format", "json").json["graphs"]
    assert (graph["parallel"], graph["overlaps"]) == ([], [{"nodes": ["01-01", "01-02"], "items": ["src/a.py"]}])


@pytest.fixture
def related(repo):
    return with_related_adrs(repo)


def test_the_graph_of_adrs_has_every_relation(related):
    assert related.cli("graph", "docs/adr").out.splitlines()[2:] == [
        "  ADR-2: Split the database (accepted)",
        "  ADR-3: Archive old bookings (accepted)",
        "  ADR-4: Cache the calendar (proposed)",
        "  2026-03-02-magi-reminders",
        "  2026-05-11-magi-parking",
        "  ADR-1 -> ADR-2: superseded by",
        "  ADR-2 -> ADR-3: amended by",
        "  ADR-3 -> ADR-4: extended by",
        "  ADR-2 -> 2026-03-02-magi-reminders: decided in",
        "  ADR-2 -> ADR-4: cites",
        "  ADR-4 -> ADR-2: cites",
        "  ADR-2 -> 2026-05-11-magi-parking: cites",
    ]


def test_the_json_of_adrs_keeps_its_keys_and_words_in_any_language(related):
    ran = related.cli("graph", ADR, "docs/adr/0002-split.md", "--format", "json", "--lang", "ja")
    (graph,) = ran.json["graphs"]
    assert list(graph) == [
        "kind",
        "path",
        "line",
        "nodes",
        "edges",
        "cycles",
        "waves",
        "first_wave",
        "parallel",
        "overlaps",
        "hints",
    ]
    assert (graph["nodes"][1]["label"], graph["cycles"]) == ("ADR-2: Split the database (accepted)", [])
    assert [(edge["from"], edge["to"], edge["reason"], edge["kind"]) for edge in graph["edges"][:3]] == [
        (ADR, "docs/adr/0002-split.md", "superseded by", "supersedes"),
        ("docs/adr/0002-split.md", "docs/adr/0003-archive.md", "amended by", "amends"),
        ("docs/adr/0002-split.md", LOG, "cites", "decided in"),
    ]
    assert "extends" not in [edge["kind"] for edge in graph["edges"]]


@pytest.mark.parametrize("format", ["mermaid", "dot"])
def test_each_drawing_names_each_relation(related, format):
    out = related.cli("graph", "docs/adr", "--format", format).out
    words = ("superseded by", "amended by", "extended by", "decided in", "cites", "circle")
    assert [out.count(word) for word in words] == [1, 1, 1, 1, 3, 0]


def test_only_supersessions_make_a_cycle(related):
    related.replace("docs/adr/0002-split.md", "Supersedes: ADR-1", "Supersedes: ADR-1\n- Superseded by: ADR-1")
    assert "  cycle: ADR-1, ADR-2" in related.cli("graph", "docs/adr").out.splitlines()


def test_a_translation_or_a_companion_is_no_node(related):
    before = related.cli("graph", "docs/adr").out
    related.write("docs/adr/0003-archive.ja.md", related.read("docs/adr/0003-archive.md"))
    assert related.write("docs/adr/0003-review.md", "# Review\n").cli("graph", "docs/adr").out == before


def test_records_that_share_a_number_are_told_apart(related):
    related.write("docs/adr/0003-other.md", "# Other\n\nStatus: Accepted\n\nSee [that](0003-archive.md).\n")
    assert "  0003-other -> 0003-archive: cites" in related.cli("graph", "docs/adr").out.splitlines()


@pytest.mark.parametrize(
    "command",
    [
        ["graph"],
        ["graph", "--format", "mermaid"],
        ["graph", "--format", "dot"],
        ["stats"],
        ["stats", "--since", "2026-02-02", "--until", "2026-01-01"],
        ["audit", LOG, "--commits", "HEAD"],
        ["audit", ADR, "--commits", "HEAD"],
        ["list", "--kind", "adr"],
    ],
    ids=" ".join,
)
def test_no_english_is_left_in_japanese(related, command):
    def said(*flags):
        return related.cli(*command, *flags).text

    def words(text):
        return set(re.findall(r"\b(?:the|of|by|in|no|not|is|and|with|line|writes?|names|cites|total|accepted)\b", text))

    own_words = r"Split the database|Cache the calendar|(?i:Keep.bookings.in.one.database)|broken-by-change"
    japanese = said("--lang", "ja")
    assert words(said("--lang", "en"))
    assert not words(re.sub(own_words, "", japanese))
    related.configure("lang: ja\n")
    assert said() == japanese
