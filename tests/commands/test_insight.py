import json
import random
from collections import Counter
from statistics import median

import pytest

from tests.support import ADR, CONFIRMED, LOG, METRICS, NEW_LOG, PHASE, TABLE, log, metrics_line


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
    assert [healthy.cli("graph", PHASE, "--format", format).out.count("circle") for format in ("mermaid", "dot")] == [
        2,
        2,
    ]


def test_the_graph_of_adrs(healthy):
    healthy.write("docs/adr/0002-b.md", f"# B\n\nSupersedes: ADR-1\n\n[log](/{LOG})\n")
    (graph,) = healthy.cli("graph", "docs/adr", "--format", "json").json["graphs"]
    assert [(edge["from"], edge["reason"], edge["to"]) for edge in graph["edges"]] == [
        (ADR, "superseded by", "docs/adr/0002-b.md"),
        ("docs/adr/0002-b.md", "cites", LOG),
    ]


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
