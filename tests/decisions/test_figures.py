import json
import random
from collections import Counter
from statistics import median

import pytest

from magi_lint.report.text import width
from tests.code.records import ONE, THREE, TWO, adr
from tests.support import ADR, CONFIRMED, LOG, METRICS, NEW_LOG, PHASE, TABLE, log, metrics_line


def test_the_columns_of_stats_line_up_in_japanese(healthy):
    _, probes = healthy.cli("stats", "--lang", "ja").out.split("\n\n")
    assert len({width(line) for line in probes.splitlines()}) == 1


def test_stats_counts_adrs_and_shows_no_empty_probe_table(folder):
    folder.write(ONE, adr(1)).write(TWO, adr(2, status="Proposed")).write(THREE, adr(3))
    rows = [" ".join(line.split()) for line in folder.cli("stats").out.splitlines()]
    assert rows == [
        "3 ADRs",
        "by status",
        "proposed 1",
        "accepted 2",
        "by guard",
        "enforced 0",
        "violated 0",
        "no checks 3",
    ]
    assert folder.cli("stats", "--format", "json").json["adrs"]["guard"] == {"enforced": 0, "violated": 0, "none": 3}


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


@pytest.mark.parametrize(
    ("glob", "undeclared"),
    [
        ("src/**/b/*.py", ["src/a/b/c/d.py", "src/v1.py"]),
        ("src/**/c/**/*.py", ["src/b/x.py", "src/v1.py"]),
        ("src/v?.py", ["src/a/b/c/d.py", "src/b/x.py"]),
        ("*.py", ["src/a/b/c/d.py", "src/b/x.py", "src/v1.py"]),
    ],
)
def test_audit_reads_a_plans_glob_as_the_rules_do(repo, glob, undeclared):
    plan = f"{PHASE}/01-01-PLAN.md"
    repo.replace(plan, "src/reminders.py", f'"{glob}"').commit()
    repo.write("src/a/b/c/d.py", "x").write("src/b/x.py", "x").write("src/v1.py", "x").commit()
    assert repo.cli("audit", plan, "--commits", "HEAD", "--format", "json").json["undeclared"] == undeclared


def test_a_logs_glob_with_no_folder_holds_in_any(repo):
    repo.write(NEW_LOG, log(table=TABLE + "| A2 | x | y | `*.py` |\n")).write("src/a/b.py", "x").commit()
    assert repo.cli("audit", NEW_LOG, "--commits", "HEAD").status == 0
    assert NEW_LOG in repo.cli("why", "src/a/b.py").out


def test_audit_of_a_plan_and_one_commit(repo):
    repo.write("src/reminders.py", "x").write(f"{PHASE}/01-01-SUMMARY.md", "Done.").commit()
    assert repo.cli("audit", f"{PHASE}/01-01-PLAN.md", "--commits", "HEAD").status == 0


def test_audit_of_a_root_commit_that_git_log_would_hide(healthy):
    healthy.write("stray.py", "x").init().commit().git("config", "log.showRoot", "false")
    ran = healthy.cli("audit", f"{PHASE}/01-01-PLAN.md", "--commits", "HEAD", "--format", "json")
    assert "stray.py" in ran.json["undeclared"]


@pytest.mark.parametrize("revisions", ["nope..HEAD", "HEAD..HEAD", "--output=x"])
def test_audit_of_an_unknown_range(repo, revisions):
    assert repo.cli("audit", LOG, f"--commits={revisions}").status == 2
