import pytest

from magi_lint.commands.projects import open_project
from magi_lint.engine.options import Options
from magi_lint.kinds.plans.schedule import phase_decisions
from tests.kinds.plans.planning import PHASE, gaps, marked, path_of, write
from tests.support import plan


@pytest.mark.parametrize(
    ("one", "other", "short"),
    [("01-01b-a", "01-01B-b", "01-01b"), ("01-01-a", "CK-01-01-b", "ck-01-01"), ("01-01-a", "01-01b", None)],
)
def test_duplicate_id(folder, one, other, short):
    findings = folder.write(f"{PHASE}/{one}-PLAN.md", plan()).write(f"{PHASE}/{other}-PLAN.md", plan()).check()
    assert [(finding.rule, finding.line, finding.subject, finding.message) for finding in findings] == [
        ("plan/duplicate-id", 1, short, f"the id {short} is also that of {one}-PLAN.md")
    ] * bool(short)


def test_unattended_checkpoint(folder):
    body = "`<task type='checkpoint'>`\n<task id='2' type='checkpoint:human-verify' gate='blocking'>"
    (finding,) = write(folder, plan(body=body)).check()
    assert marked(finding) == ("plan/unattended-checkpoint", 7, "type='checkpoint:human-verify'")
    assert finding.message == "this checkpoint needs a person, but the plan is not `autonomous: false`"
    assert write(folder, plan(body='<task data-type="checkpoint">')).rules() == []
    for line in ("autonomous: False", "status: superseded"):
        assert write(folder, plan(extra=line, body=body)).rules() == []


def test_wrong_phase(folder):
    (finding,) = write(folder, plan(extra="phase: 01.10-kiln")).check()
    assert (marked(finding), finding.subject) == (("plan/wrong-phase", 4, "01.10-kiln"), "1.10")
    assert finding.message == "the plan says phase 01.10-kiln, but lies in 01-kiln"
    for phase in ("1", "Phase 01", "CK-01-other", "kiln"):
        assert write(folder, plan(extra=f"phase: {phase}")).rules() == []


@pytest.mark.parametrize(
    ("name", "summary", "message", "help"),
    [
        ("01-01-PLAN.md", "01-02-SUMMARY.md", "there is no plan 01-02 for this summary", "restore the plan"),
        ("01-01-PLAN.md", "1-1-SUMMARY.md", "GSD does not take this for the summary of 01-01,", "to 01-01-SUMMARY.md"),
        ("CK-01-01-a-PLAN.md", "CK-01-01-SUMMARY.md", "GSD does not take", "to 01-01-SUMMARY.md"),
        ("01-01-planner-PLAN.md", "01-01-planner-SUMMARY.md", "GSD does not take", "to 01-01-SUMMARY.md"),
        ("plans/PLAN-01-a.md", "01-01-SUMMARY.md", "GSD does not take", "to plans/SUMMARY-01-a.md"),
    ],
)
def test_orphan_summary(folder, name, summary, message, help):
    (finding,) = folder.write(f"{PHASE}/{name}", plan()).write(f"{PHASE}/{summary}", "Done.\n").check()
    assert (finding.rule, finding.path, finding.line) == ("plan/orphan-summary", f"{PHASE}/{summary}", 1)
    assert (finding.message.startswith(message), help in finding.help) == (True, True)
    assert folder.configure(f"exclude: ['{PHASE}/{summary}']").rules() == []


def test_unknown_requirement(folder):
    write(folder, plan(extra="requirements: OLD-1, NEW-02 (in part), NEW-03"))
    assert gaps(folder)["no-requirements"].count == 1
    (finding,) = folder.write(".planning/milestones/v1-REQUIREMENTS.md", "- __OLD-01__: x").check()
    assert (marked(finding), finding.subject) == (("plan/unknown-requirement", 4, "NEW-02"), "NEW-02 NEW-03")
    assert finding.message == "no REQUIREMENTS file has NEW-02, NEW-03"
    assert folder.write(".planning/REQUIREMENTS.md", bytes(range(256))).rules() == ["file/unreadable"]


def test_uncovered_decision(folder):
    labels = ["", " — title", "", " [deferred]", "", "", ""]
    decisions = "".join(f"- **D-0{number}{label}**: x\n" for number, label in enumerate(labels, 1))
    context = f"<decisions>\n{decisions}### Claude's Discretion\n- **D-08:** x\n</decisions>\n- **D-09:** x\n"
    write(folder, plan(body="D-01..D-03, D-6/07")).write(f"{PHASE}/01-CONTEXT.md", context)
    (finding,) = folder.check(path_of(1))
    assert (marked(finding), finding.subject) == (("plan/uncovered-decision", 6, "D-05"), "D-05")
    assert finding.message == "no plan of this phase cites D-05"
    assert folder.write(path_of(1, "SUMMARY"), "---\nstatus: blocked\n---\n").rules() == ["plan/uncovered-decision"]
    assert folder.write(path_of(1, "SUMMARY"), "").rules() == []


@pytest.mark.parametrize(
    ("name", "is_lock"),
    [
        ("STATE.md.lock", True),
        (".lock", True),
        ("milestone.lock", True),
        ("workstreams/web/milestone.lock", True),
        ("spikes/demo/.lock", False),
        ("uv.lock", False),
    ],
)
def test_lock_committed(folder, name, is_lock):
    assert write(folder, plan()).init().commit().write(f".planning/{name}", "4711\n").rules() == []
    assert [(finding.rule, finding.line, finding.message) for finding in folder.stage().check()] == [
        ("plan/lock-committed", 1, "git tracks this lock file")
    ] * is_lock


def test_a_config_that_is_not_json(folder):
    (finding,) = write(folder, plan()).write(".planning/config.json", "{\n,}").check()
    assert (finding.rule, finding.line, "not JSON" in finding.message) == ("file/unreadable", 2, True)


def test_an_unreadable_note_is_counted(folder):
    write(folder, plan()).write(f"{PHASE}/notes.md", bytes(range(256)))
    assert (folder.rules(), gaps(folder)["phase-file-unreadable"].rules) == ([], ("plan/not-scheduled",))


def test_decisions_under_a_heading(folder):
    context = "## Goal\n- **D-01:** x\n## Decisions\n- **D9-02 — y**\n### Deferred\n- **D-03:** z\n"
    (finding,) = write(folder, plan()).write(f"{PHASE}/CONTEXT.md", context).check()
    assert finding.message == "no plan of this phase cites D9-02"


@pytest.mark.parametrize(
    ("bullet", "body", "is_due"),
    [
        ("**D-A02:** x", "D-A01..D-A03", False),
        ("**D-09:** x", "D-04..09", False),
        ("**D-10:** x", "D-04..D-09", True),
        ("**D-02a:** x", "D-2a", False),
        ("**D-01** (deferred to phase 4): x", "", False),
        ("**D-01:** A queue (deferred jobs run last)", "", True),
        ("**D-01** (not deferred): x", "", True),
    ],
)
def test_which_decisions_still_need_a_plan(folder, bullet, body, is_due):
    write(folder, plan(body=body)).write(f"{PHASE}/CONTEXT.md", f"## Decisions\n- {bullet}\n```\n- **D-77**\n```\n")
    assert folder.rules() == ["plan/uncovered-decision"] * is_due


def test_every_decision_is_read_with_its_text(folder):
    text = (
        "## Decisions\n\n- **D-01 — Fuel:** Burn gas,\n  never wood.\n  - Keep a spare tank.\n\n"
        "- **D-02** [deferred]: A second kiln.\n\n### Claude's Discretion\n\n- **D-03:** Any glaze.\n"
    )
    folder.write(".planning/phases/02-later/02-CONTEXT.md", text)
    with open_project(Options(str(folder.path))) as project:
        found = [
            (phase.number, it.id.text, it.title, it.text, it.end, it.tag) for _, phase, it in phase_decisions(project)
        ]
    assert found == [
        ("2", "D-01", "Fuel", "Burn gas, never wood. - Keep a spare tank.", 5, ""),
        ("2", "D-02", "", "[deferred]: A second kiln.", 7, "deferred"),
        ("2", "D-03", "", "Any glaze.", 11, "optional"),
    ]


@pytest.mark.parametrize(
    ("rule", "plans"),
    [
        ("unknown-dependency", [plan("01-09")]),
        ("ignored-dependency", [plan(), plan("1")]),
        ("cycle", [plan("01-02"), plan("01-01")]),
        ("wave-order", [plan(extra="wave: 1"), plan("01-01", extra="wave: 1")]),
        ("invalid-front-matter", ["No front matter."]),
        ("unattended-checkpoint", [plan(body='<task type="checkpoint">')]),
        ("wrong-phase", [plan(extra="phase: 02")]),
        ("unknown-requirement", [plan(extra="requirements: [KILN-09]")]),
        ("past-write-conflict", [plan("", "a.py")] * 2),
    ],
)
def test_a_finding_on_a_finished_plan_is_history(folder, rule, plans):
    write(folder.write(".planning/REQUIREMENTS.md", "KILN-01"), *plans)
    assert folder.rules(history=False) == [f"plan/{rule.removeprefix('past-')}"]
    write(folder, finished=range(1, len(plans) + 1))
    assert (folder.rules(history=False), folder.rules()) == ([], [f"plan/{rule}"])


def test_a_finished_plan_that_the_change_adds_is_no_history(folder):
    write(folder.init().commit(), plan("01-09"), finished=[1])
    assert (folder.rules(history=False), folder.commit().rules(history=False)) == (["plan/unknown-dependency"], [])


def test_a_cycle_is_no_history_while_it_holds_up_another_plan(folder):
    write(folder, plan("01-02"), plan("01-01"), plan(), finished=[1, 2])
    assert folder.rules(history=False) == ["plan/cycle"]


def test_a_decision_of_its_own_phase_is_a_known_requirement(folder):
    write(folder, plan(extra="requirements: [D-01, D-02]")).write(".planning/REQUIREMENTS.md", "- AUTH-01")
    folder.write(f"{PHASE}/01-CONTEXT.md", "## Decisions\n- **D-01:** x\n")
    folder.write(".planning/phases/02-b/02-CONTEXT.md", "## Decisions\n- **D-02:** x\n")
    assert [it.message for it in folder.check()] == ["no REQUIREMENTS file has D-02"]
