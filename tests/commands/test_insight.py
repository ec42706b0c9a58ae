import json
import random
import re
from collections import Counter
from statistics import median

import pytest

from magi_lint.report.text import width
from tests.commands.related import with_related_adrs
from tests.support import ADR, CONFIRMED, LOG, METRICS, NEW_LOG, PHASE, TABLE, log, metrics_line, plan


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


def test_a_circle_is_drawn_and_marked(healthy):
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


def test_only_supersessions_make_a_circle(related):
    related.replace("docs/adr/0002-split.md", "Supersedes: ADR-1", "Supersedes: ADR-1\n- Superseded by: ADR-1")
    assert "  circle: ADR-1, ADR-2" in related.cli("graph", "docs/adr").out.splitlines()


def test_records_that_share_a_number_are_told_apart(related):
    related.write("docs/adr/0003-other.md", "# Other\n\nSee [that](0003-archive.md).\n")
    assert "  0003-other -> 0003-archive: cites" in related.cli("graph", "docs/adr").out.splitlines()


def test_the_page_gives_each_adr_its_relations_and_files(related):
    related.cli("report", "--output", "page.html")
    card = related.read("page.html").partition('id="adr-1"')[2].partition('<li class="adr"')[0]
    assert " ".join(re.sub("<[^>]*>", " ", "<" + card).split()) == (
        "ADR-2 Split the database docs/adr/0002-split.md supersedes ADR-1 amended by ADR-3 "
        "decided in 2026-03-02-magi-reminders cites ADR-4 2026-05-11-magi-parking cited by ADR-4 "
        "bears on src/db/pool.py cited in src/app.py:2"
    )


def test_a_crowded_drawing_keeps_the_closest_relations_and_says_so(folder):
    for number in range(2, 72):
        folder.write(f"docs/adr/{number:04}-x.md", f"# X\n\n## Context\n\nSee [it]({number - 1:04}-x.md).\n")
    folder.write("docs/adr/0001-x.md", "# X\n\nSuperseded by: ADR-9\n").cli("report", "--output", "page.html")
    page = folder.read("page.html")
    assert re.findall(r'<path d="[^"]*" class="([\w-]+)"', page) == ["supersedes"]
    assert "Too many to draw, and listed under each ADR: 70" in page


def test_the_page_of_a_team_with_only_adrs_opens_with_them(folder):
    folder.write(ADR, "# 1. One\n").cli("report", "--output", "page.html")
    assert re.findall(r'<section id="(\w+)"', folder.read("page.html")) == ["adrs", "plans", "findings", "waivers"]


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
        ["report", "--output", "page.html"],
    ],
    ids=" ".join,
)
def test_no_english_is_left_in_japanese(related, command):
    def said(*flags):
        text = related.cli(*command, *flags).text
        if command[0] == "report":
            text += re.sub(r"(?s)<(style|script)\b.*?</\1>|<[^>]*>", " ", related.read("page.html"))
        return text

    def words(text):
        return set(re.findall(r"\b(?:the|of|by|in|no|not|is|and|with|line|writes?|names|cites|total|accepted)\b", text))

    own_words = r"Split the database|Cache the calendar|(?i:Keep.bookings.in.one.database)|broken-by-change"
    japanese = said("--lang", "ja")
    assert words(said("--lang", "en"))
    assert not words(re.sub(own_words, "", japanese))
    related.configure("lang: ja\n")
    assert said() == japanese


def test_the_columns_of_stats_line_up_in_japanese(healthy):
    assert len({width(line) for line in healthy.cli("stats", "--lang", "ja").out.splitlines()}) == 1


def test_stats_equal_an_independent_count(healthy):
    chance = random.Random(7)
    shapes = [
        {},
        {"verdict": "inconclusive", "resolved_action": "proceed_inconclusive"},
        {"verdict": "refuted", "resolved_action": "record_only"},
        {"gabriel_output": None, "resolved_action": "handle_timeout"},
        {"gabriel_output": None, "resolved_action": "handle_format_error"},
        {"gate_decision": "reject_opt_out"},
        {"gate_decision": "skip_opt_out", "invoked": False, "gabriel_output": None, "resolved_action": None},
        {"backfilled": True},
    ]
    for _ in range(300):
        timestamp = f"2026-0{chance.randint(3, 6)}-{chance.randint(10, 28)}T23:30:00-05:00"
        healthy.append(
            METRICS, metrics_line(ADR, timestamp=timestamp, elapsed_ms=chance.randint(1, 9999), **chance.choice(shapes))
        )
    entries = [json.loads(line) for line in healthy.read(METRICS).splitlines()]
    stats = (
        healthy.append(METRICS, "{broken\n")
        .cli("stats", "--format", "json", "--since", "2026-04-15", "--until", "2026-06-20")
        .json
    )
    assert [line["line"] for line in stats["invalid_lines"]] == [302]
    assert [month["month"] for month in stats["months"]] == ["2026-04", "2026-05", "2026-06"]
    for figures in (*stats["months"], stats["total"]):
        days = [
            e
            for e in entries
            if "2026-04-15" <= e["timestamp"][:10] <= "2026-06-20"
            and e["timestamp"].startswith(figures.get("month", ""))
        ]
        ran = [entry for entry in days if entry["invoked"] and "backfilled" not in entry]
        actions, gates = (
            Counter(entry["resolved_action"] for entry in ran),
            Counter(entry["gate_decision"] for entry in days),
        )
        expected = {
            "probes": len(ran),
            "refuted_rate": actions["record_only"] / len(ran),
            "inconclusive_rate": actions["proceed_inconclusive"] / len(ran),
            "review_rubric": actions["proceed_inconclusive"] * 5 > len(ran),
            "timeouts": actions["handle_timeout"],
            "format_errors": actions["handle_format_error"],
            "median_ms": median(entry["elapsed_ms"] for entry in ran),
            "longest_ms": max(entry["elapsed_ms"] for entry in ran),
            "opt_outs": gates["skip_opt_out"],
            "rejected_opt_outs": gates["reject_opt_out"],
        }
        assert {key: figures[key] for key in expected} == expected
        assert (+Counter(figures["actions"]), figures["backfilled"]["probes"]) == (
            actions,
            sum("backfilled" in entry for entry in days),
        )


def test_coverage_and_no_data(healthy):
    rows = [line.split() for line in healthy.write(NEW_LOG, log(CONFIRMED)).cli("stats").out.splitlines()]
    assert ["coverage", "100%", "0%", "50%"] in rows
    assert ["refuted", "100%", "no", "data", "100%"] in rows
    assert "passes 20% in 2026-05" in healthy.append(METRICS, metrics_line(verdict="inconclusive")).cli("stats").out


def test_audit(repo):
    repo.write(
        NEW_LOG,
        log(
            table=TABLE
            + "| A2 | x | y | `src/{a,b}.py` / lib/** / `docs/never.md` / `deep/c.py` の冒頭 / 本アンカー |\n"
        ),
    )
    for path in ("src/a.py", "lib/x/y.py", "app/deep/c.py", "src/stray.py"):
        repo.write(path, "x")
    ran = (
        repo.append(METRICS, metrics_line())
        .commit()
        .cli("audit", NEW_LOG, "--commits", "HEAD~1..HEAD", "--format", "json")
    )
    assert (ran.status, ran.json["undeclared"], ran.json["exempt"]) == (1, ["src/stray.py"], [METRICS, NEW_LOG])
    assert ([item["path"] for item in ran.json["never_made"]], [item["text"] for item in ran.json["prose"]]) == (
        ["docs/never.md"],
        ["policy"],
    )


def test_audit_of_a_plan_and_one_commit(repo):
    repo.write("src/reminders.py", "x").write(f"{PHASE}/01-01-SUMMARY.md", "Done.").commit()
    assert repo.cli("audit", f"{PHASE}/01-01-PLAN.md", "--commits", "HEAD").status == 0


@pytest.mark.parametrize("revisions", ["nope..HEAD", "HEAD..HEAD", "--output=x"])
def test_audit_of_an_unknown_range(repo, revisions):
    assert repo.cli("audit", LOG, f"--commits={revisions}").status == 2
