import pytest

from tests.support import PHASE, plan


def write(folder, *plans, where=PHASE):
    for number, text in enumerate(plans, 1):
        folder.write(f"{where}/01-{number:02}-PLAN.md", text)
    return folder


@pytest.mark.parametrize(
    "where", [".planning/milestones/v1.0-phases/01-a", ".planning/workstreams/web/phases/01-a*&,b"]
)
def test_a_conflict_names_the_plans_the_files_and_the_entry(folder, where):
    (finding,) = write(folder, plan("", "a.py, b.py"), plan("", "./b.py, a.py"), where=where).check()
    assert (finding.message, finding.help) == (
        "01-01 and 01-02 both run in wave 1, and both write a.py, b.py",
        'add "01-01" to `depends_on` of 01-02',
    )


@pytest.mark.parametrize(
    ("body", "conflict"),
    [
        ("<files>src/b.py,\n  `src/a.py` (new)</files>", True),
        ("<files>src/{a,b}.py</files>", True),
        ("<files>Modify: src/a.py [NEW]</files>", True),
        ("<files>src/b.py (like src/c.py, src/a.py, src/d.py)</files>", False),
        ("<files>src/a.py (read-only)</files>", False),
        ("<files>none, but see src/a.py</files>", False),
        ("```\n<files>src/a.py</files>\n```", False),
        ("<!-- <files>src/a.py</files> -->", False),
    ],
)
def test_what_a_task_writes(folder, body, conflict):
    assert write(folder, plan("", "src/a.py"), plan(body=body)).rules() == ["plan/write-conflict"] * conflict


def test_a_listed_path_with_a_comma_stays_whole(folder):
    assert write(folder, plan("", "b.py"), plan("", '"a,b.py"', body="<files>a,b.py</files>")).rules() == []


@pytest.mark.parametrize("setting", ["false", '{"enabled": false}'])
def test_parallelization_off(folder, setting):
    write(folder, plan("", "a.py"), plan("", "a.py")).write(
        ".planning/config.json", f'{{"parallelization": {setting}}}'
    )
    assert folder.rules() == []


@pytest.mark.parametrize(
    ("entry", "rules"),
    [
        ("02.10-01-Auth", []),
        ("02.10-01", []),
        ("01", []),
        ("1", ["plan/ignored-dependency"]),
        ("02.10-01-auth-PLAN.md", ["plan/ignored-dependency"]),
    ],
)
def test_forms_of_a_dependency(folder, entry, rules):
    second = ".planning/phases/02.10-a/02.10-02-PLAN.md"
    folder.write(".planning/phases/02.10-a/02.10-01-auth-PLAN.md", plan()).write(
        second, f"---\ndepends_on: {entry}\n---\n"
    )
    assert (folder.rules(), folder.facts(second)["depends_on"], folder.facts(second)["computed_wave"]) == (
        rules,
        ["02.10-01-auth"],
        2,
    )


def test_a_plan_of_another_phase(folder):
    write(folder, plan()).write(".planning/phases/02-b/02-01-PLAN.md", plan("01-01, 2.1-01"))
    assert folder.rules() == ["plan/ignored-dependency", "plan/unknown-dependency"]


def test_a_circle_is_one_finding(folder):
    assert write(folder, *(plan(other, "a.py", "wave: 1") for other in ("02", "03", "01", "01"))).rules() == [
        "plan/cycle"
    ]


def test_a_later_round_starts_again_at_wave_one(folder):
    write(
        folder,
        plan("", "a.py", "wave: 1"),
        plan("01", "", "wave: 2"),
        plan("", "a.py", "wave: 1"),
        plan("02", "", "wave: 1"),
    )
    for number in "1234":
        folder.write(f"{PHASE}/01-0{number}-SUMMARY.md", "---\n: not yaml\n")
    assert folder.rules() == []


def test_broken_front_matter_is_one_finding_and_its_other_keys_are_read(folder):
    write(folder, plan("", "a.py"), plan("01", "a.py", 'pattern: "a\\.b"'))
    assert [(finding.rule, finding.line) for finding in folder.check()] == [("plan/invalid-front-matter", 4)]


def test_quick_tasks_and_notes_need_nothing(folder):
    folder.write(".planning/quick/001-x/PLAN.md", "Do it.").write(".planning/quick/001-x/SUMMARY.md", "").write(
        f"{PHASE}/UAT-SUMMARY.md", ""
    )
    facts = folder.write(".planning/research/TEST-PLAN.md", "# Ideas").facts(".planning/quick/001-x/PLAN.md")
    assert (facts["id"], facts["finished"], folder.rules()) == ("", True, [])


def test_decisions(folder):
    decisions = "".join(
        f"- **D-0{number}{label}**: x\n" for number, label in enumerate(["", " — title", "", " [deferred]", "", ""], 1)
    )
    folder.write(
        f"{PHASE}/01-CONTEXT.md",
        f"<decisions>\n{decisions}### Claude's Discretion\n- **D-07:** x\n</decisions>\n- **D-08:** x\n",
    )
    assert [finding.message for finding in write(folder, plan(body="D-01..D-03, D-6")).check()] == [
        "no plan of this phase cites D-05"
    ]
    assert folder.write(f"{PHASE}/01-01-SUMMARY.md", "").rules() == []


def test_requirements_may_be_archived(folder):
    assert "no REQUIREMENTS file" in write(folder, plan(extra="requirements: [OLD-01]")).cli().out
    assert (
        folder.write(".planning/milestones/v1-REQUIREMENTS.md", "- __OLD-01__: x").cli("--strict").out.count("\n") == 2
    )


def test_a_configured_folder(folder):
    assert write(folder, plan("09"), where="work/phases/01-a").configure("folders: {plan: [work]}").rules() == [
        "plan/unknown-dependency"
    ]


@pytest.mark.parametrize(
    ("entry", "rules"),
    [
        ('["02-core/01"]', ["plan/ignored-dependency"]),
        ("[02-core-01]", ["plan/ignored-dependency"]),
        ("[{plan: 01-09, provides: x}]", ["plan/unknown-dependency"]),
    ],
)
def test_a_dependency_keeps_its_phase(folder, entry, rules):
    write(folder, "---\nwave: 1\n---\n", f"---\nwave: 1\ndepends_on: {entry}\n---\n")
    assert folder.write(".planning/phases/02-core/02-01-PLAN.md", "---\nwave: 1\n---\n").rules() == rules
