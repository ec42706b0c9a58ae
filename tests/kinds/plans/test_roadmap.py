import pytest

from tests.kinds.plans.planning import PHASE, ROADMAP, gaps, marked, path_of, write
from tests.support import plan

DRIFT = "plan/roadmap-drift"
HEAD = "| Phase | Plans Complete | Status | Completed |\n|---|---|---|---|\n"
WITH_MILESTONE = "| Phase | Milestone | Plans Complete | Status |\n|---|---|---|---|\n"


@pytest.fixture
def half_done(folder):
    return write(folder, plan(), plan(), plan(extra="status: superseded"), finished=[1])


@pytest.mark.parametrize(
    "table",
    [
        HEAD + "| 1. Kiln 2/2 | {} | In progress | 2/2 |",
        HEAD + "| 01-kiln | **{}** | In progress |",
        HEAD + "| ✅ **Phase 1:** Reworded | {} plans | x | y |",
        HEAD + "| [1. 窯](phases/01-kiln) | {} |\n| 2. Later | 0/TBD |\n| 10. Last | 3/3 |\n| 1.1 Fix | 0/9 |",
        WITH_MILESTONE + "| 1. Kiln | v1.1 | {} | Complete |",
        "Phase | Name | Plans\n-|-|-\n1 | Kiln | {}",
        "| フェーズ | 完了プラン | 状態 |\n|-|-|-|\n| 1. 窯 | {} | 完了 |",
        "<details><summary>Progress</summary>\n\n" + HEAD + "| 1. Kiln | {} |\n</details>",
    ],
)
def test_a_wrong_row_is_found_and_never_rewritten(half_done, table):
    (finding,) = half_done.write(ROADMAP, table.format("2 / 2").replace("\n", "\r\n")).check()
    assert (marked(finding)[::2], finding.subject) == ((DRIFT, "2 / 2"), "01-kiln")
    assert finding.message == "the roadmap says 2 / 2 for 01-kiln, whose plans are 1/2 finished"
    half_done.cli("check", "--fix")
    assert half_done.read(ROADMAP) == table.format("2 / 2").replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("cell", "is_wrong"),
    [("1/3", True), ("0/TBD", True), ("0/?", True), ("1/TBD", False), ("1/3+", False), ("-", False), ("3", False)],
)
def test_cells(half_done, cell, is_wrong):
    findings = half_done.write(ROADMAP, HEAD + f"| 1. Kiln | {cell} |\n").check()
    assert list(map(marked, findings)) == [(DRIFT, 3, cell)] * is_wrong


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "| 1-4. All of v1 | 9/9 |\n| 1–4 | 9/9 |\n| Total | 9/9 |",
        "| Phase | Requirements |\n|-|-|\n| 1 | 5/7 |",
        "```\n" + HEAD + "| 1. Kiln | 0/9 |\n- [x] 01-02\n```",
        "<!--\n- [x] 01-02\n-->",
        "- [x] 01-01: done\n- [ ] 01-02: open\n- [x] 01-03: superseded\n- [x] 02-02: no folder",
        "- [x] Phase 1: Kiln, but for 01-02\n- [x] 2026-01-02: met",
        "- [x] 01-02-SUMMARY.md is due",
    ],
)
def test_what_is_no_drift(half_done, text):
    assert half_done.write(ROADMAP, text).rules() == []


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("- [x] 01-02-PLAN.md — Two | three", "01-02-PLAN.md"),
        ("  * [X] 01-02: Two", "01-02"),
        ("1. [x] **01-02**: Two", "01-02"),
        ("- [x] `01-02-glaze-PLAN.md`", "01-02-glaze-PLAN.md"),
        ("- [x] [01-02-PLAN.md](phases/01-kiln/01-02-PLAN.md)", "01-02-PLAN.md"),
        ("- [x] Plan 1-2：釉薬", "1-2"),
        ("- [x] 01-02-PLAN.md -- Two", "01-02-PLAN.md"),
        ("- [x] plans/PLAN-04-glaze.md", "plans/PLAN-04-glaze.md"),
    ],
)
def test_a_tick_on_an_unfinished_plan(half_done, line, name):
    half_done.write(f"{PHASE}/plans/PLAN-04-glaze.md", plan())
    (finding,) = half_done.write(ROADMAP, f"### Phase 1: Kiln\n\n{line}\n").check()
    assert (marked(finding), finding.fixes) == ((DRIFT, 3, name), ())
    assert finding.message == f"the roadmap ticks {name}, which no summary finishes"


def test_one_finding_a_phase_and_a_blocked_plan_is_unfinished(half_done):
    half_done.write(path_of(1, "SUMMARY"), "---\nstatus: blocked\n---\n")
    (finding,) = half_done.write(ROADMAP, "- [x] 01-01\n- [x] 01-02\n\n" + HEAD + "| 1 | 2/2 |\n").check()
    assert (finding.line, [other.line for other in finding.related], finding.fixes) == (6, [1, 2], ())
    assert [half_done.rules(path) for path in (ROADMAP, path_of(2), path_of(1, "SUMMARY"))] == [[DRIFT]] * 3


@pytest.mark.parametrize("is_archived", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        WITH_MILESTONE + "| 1. Clay | v1.0 | 3/3 |\n| 1. Kiln | v2.0 | {} |",
        HEAD + "| 1. Clay | 3/3 |\n| 1. The kiln | {} |",
        "<details>\n\n- [x] 01-02: old\n\n" + HEAD + "| 1 | 3/3 |\n</details>\n\n" + HEAD + "| 1 | {} |",
        "## Phase 1: Clay\n- [x] 01-02\n## Phase 1: Kiln\n- [ ] 01-02\n\n" + HEAD + "| 1. Kiln | {} |",
    ],
)
def test_a_milestone_that_starts_again_at_phase_one(half_done, text, is_archived):
    if is_archived:
        write(half_done, *[plan()] * 3, where=".planning/milestones/v1.0-phases/01-clay", finished=[1, 2, 3])
    assert half_done.write(ROADMAP, text.format("1/2")).rules() == []
    assert [marked(finding)[2] for finding in half_done.write(ROADMAP, text.format("0/2")).check()] == ["0/2"]


def test_rows_of_archived_phases_count_and_archived_roadmaps_do_not(folder):
    write(folder, plan(), where=".planning/milestones/v1.0-phases/01-clay", finished=[1])
    assert folder.write(".planning/milestones/v1.0-ROADMAP.md", HEAD + "| 1. Clay | 0/1 |").rules() == []
    assert folder.write(ROADMAP, HEAD + "| 1. A new start | 0/TBD |").rules() == []
    assert folder.write(ROADMAP, HEAD + "| 1. Clay | 0/1 |").rules() == [DRIFT]
    assert folder.write(ROADMAP, WITH_MILESTONE + "| 1. Reworded | v1.0 | 0/1 |").rules() == [DRIFT]
    assert folder.write(ROADMAP, WITH_MILESTONE + "| 1. Clay | v2.0 | 0/1 |").rules() == []


@pytest.mark.parametrize(
    ("name", "cell", "prefix"),
    [("CK-04-api", "4. API", "CK-04"), ("02.10-fix", "2.10 Fix", "02.10"), ("CK-02-03-lid", "2-03. Lid", "02-03")],
)
def test_a_workstream_has_its_own_roadmap(folder, name, cell, prefix):
    home = ".planning/workstreams/web"
    folder.write(f"{home}/phases/{name}/{prefix}-01-PLAN.md", plan()).write(
        f"{home}/phases/02.1-a/02.1-01-PLAN.md", plan()
    )
    for text in (HEAD + f"| {cell} | 1/1 |", f"- [x] {prefix}-01-PLAN.md"):
        findings = folder.write(ROADMAP, text).write(f"{home}/ROADMAP.md", text).check()
        assert [(finding.path, finding.subject) for finding in findings] == [(f"{home}/ROADMAP.md", name)]


def test_a_row_is_not_judged_where_the_count_is_in_doubt(half_done):
    half_done.write(ROADMAP, HEAD + "| 1 | 1/3 |")
    assert half_done.write(f"{PHASE}/01-PLAN-04.md", plan()).rules() == ["plan/not-scheduled"]
    assert half_done.remove(f"{PHASE}/01-PLAN-04.md").write(path_of(4), bytes(range(256))).rules() == [
        "file/unreadable"
    ]


def test_an_unreadable_roadmap_is_counted_and_stops_nothing(half_done):
    half_done.write(ROADMAP, "<<<<<<< HEAD\n- [x] 01-02\n=======\n>>>>>>> topic\n").write(path_of(4), plan("09"))
    gap = gaps(half_done)["roadmap-unreadable"]
    assert (half_done.rules(), gap.count, DRIFT in gap.rules) == (["plan/unknown-dependency"], 1, True)
    assert ROADMAP in gap.message


@pytest.mark.parametrize("count", ["1/2", "-"])
@pytest.mark.parametrize(
    ("status", "word"),
    [
        ("Complete", "Complete"),
        ("✅ **Completed** 2026-03-02", "Completed"),
        ("done (see notes)", "done"),
        ("完了", "完了"),
        ("✅", "✅"),
        *(
            (status, None)
            for status in ("Incomplete", "Not complete", "Complete but for one", "未完了", "完了待ち", "")
        ),
    ],
)
def test_a_phase_called_complete_too_early(half_done, count, status, word):
    findings = half_done.write(ROADMAP, HEAD + f"| 1. Kiln | {count} | {status} | - |\n").check()
    assert list(map(marked, findings)) == [(DRIFT, 3, word)] * bool(word)
    assert all("no summary finishes 01-02" in finding.message for finding in findings)


def test_a_finished_phase_may_still_await_its_verification(folder):
    assert write(folder, plan(), finished=[1]).write(ROADMAP, HEAD + "| 1 | 1/1 | Verifying |").rules() == []
