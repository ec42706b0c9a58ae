import pytest

from tests.kinds.plans.planning import PHASE, marked, path_of, write
from tests.support import plan

IGNORED = "plan/ignored-dependency"


def pair(folder, phase, name, value):
    second = f".planning/phases/{phase}/99-99-PLAN.md"
    folder.write(f".planning/phases/{phase}/{name}", plan()).write(second, f"---\ndepends_on: {value}\n---\n")
    return second


@pytest.mark.parametrize(
    ("phase", "name", "entry"),
    [
        ("02.10-a", "02.10-01-auth-PLAN.md", "02.10-01-Auth"),
        ("02.10-a", "02.10-01-auth-PLAN.md", "02.10-01"),
        ("02.10-a", "02.10-01-auth-PLAN.md", "01"),
        ("07B-a", "07B-02b-PLAN.md", "07b-02B"),
        ("CK-01-a", "CK-01-02-api-PLAN.md", "01-02"),
        ("CK-01-a", "CK-01-02-PLAN.md", "CK-01-02"),
        ("01-a", "plans/PLAN-02-x.md", "plans/PLAN-02-x"),
        ("01-a", "plans/PLAN-02.md", "02"),
        ("unnumbered", "schema-PLAN.md", "Schema"),
    ],
)
def test_forms_that_gsd_resolves(folder, phase, name, entry):
    second = pair(folder, phase, name, entry)
    found = folder.facts(second)
    assert (folder.rules(), found["depends_on"], found["gsd_wave"]) == ([], [name.removesuffix("-PLAN.md")], 2)


@pytest.mark.parametrize(
    ("phase", "name", "entry", "right"),
    [
        *(
            ("03-a", "03-01-auth-PLAN.md", entry, "03-01")
            for entry in (
                "1",
                "001",
                "3-1",
                "03_01",
                "03–01",
                "０３-０１",
                "03/01",
                "03-a/01",
                "03-a-01",
                "plan-01",
                "phase-03-01",
                "auth",
                "03-01-login",
                "03-01-PLAN",
                "03-01-auth-PLAN.md",
                "03-01-SUMMARY.md",
                ".planning/phases/03-a/03-01-auth-PLAN.md",
            )
        ),
        ("01-a", "01-01b-PLAN.md", "01b", "01-01b"),
        ("CK-01-a", "CK-01-01-api-PLAN.md", "CK-01-01", "01-01"),
        ("CK-01-a", "01-01-PLAN.md", "CK-01-01", "01-01"),
        ("POT-01-02-a", "01-02-01-PLAN.md", "01", "01-02-01"),
        ("01-a", "01-02-01-PLAN.md", "01", "01-02-01"),
        ("3-a", "3-01-api-PLAN.md", "3-01", "3-01-api"),
        ("01-a", "01-100-api-PLAN.md", "01-100", "01-100-api"),
        ("01-a", "plans/PLAN-02-x.md", "02", "plans/PLAN-02-x"),
        ("01-a", "plans/PLAN-02-x.md", "01-02", "plans/PLAN-02-x"),
        ("01-a", "plans/PLAN-02-x.md", "PLAN-02-x.md", "plans/PLAN-02-x"),
    ],
)
def test_a_dropped_form_is_read_as_meant_and_mended(folder, phase, name, entry, right):
    second = pair(folder, phase, name, f"['{entry}']  # {entry}")
    (finding,) = folder.check()
    assert marked(finding) == (IGNORED, 2, entry)
    assert finding.message == f"GSD does not understand `{entry}` as it is written here, and drops this dependency"
    assert [folder.facts(second)[key] for key in ("computed_wave", "gsd_wave", "dropped")] == [2, 1, [entry]]
    folder.cli("check", "--fix")
    assert (folder.read(second), folder.rules()) == (f"---\ndepends_on: ['{right}']  # {entry}\n---\n", [])


@pytest.mark.parametrize(
    ("front", "marks"),
    [
        ("depends_on: 01-01, 01-02", ["01-01", "01-02"]),
        ("depends_on: 01-01 and 01-02", ["01-01", "01-02"]),
        ("depends_on: 01-01 01-02", ["01-01", "01-02"]),
        ("depends_on: 01-01、01-02", ["01-01", "01-02"]),
        ("depends_on: '[01-01]'", ["01-01"]),
        ("depends_on: [' 01-01']", ["01-01"]),
        ("depends_on: ['01-01 (the schema, and more)']", ["01-01 (the schema, and more)"]),
        ("depends_on: [Plan 1, Phase 1 Plan 2]", ["Plan 1", "Phase 1 Plan 2"]),
        ("depends_on: [[01-01]]", ["01-01"]),
        ("depends_on: [{provides: x, plan: 01-01}]", ["01-01"]),
        ("depends_on:\n- 01-01: the schema", ["01-01"]),
        ("depends-on: [01-01]", ["01-01"]),
        ("dependsOn: [01-01]", ["01-01"]),
        ("depends_on: none (it stands alone)", []),
        ("depends_on: [なし, ~, '']", []),
    ],
)
def test_what_is_no_entry_of_its_own_is_reported_and_not_rewritten(folder, front, marks):
    findings = write(folder, plan(), plan(), f"---\n{front}\n---\n").check()
    assert [(finding.rule, marked(finding)[2], finding.fixes) for finding in findings] == [
        (IGNORED, mark, ()) for mark in marks
    ]
    assert folder.facts(path_of(3))["computed_wave"] == 1 + bool(marks)


def test_nothing_is_rewritten_on_a_guess_or_into_a_cycle(folder):
    write(folder, plan("2"), plan("01"), plan("api")).write(f"{PHASE}/01-04-api-PLAN.md", plan())
    findings = folder.write(f"{PHASE}/01-05-api-PLAN.md", plan()).check(select=[IGNORED])
    assert [finding.fixes for finding in findings] == [(), ()]


def test_a_short_id_that_gsd_gives_to_two_plans_is_not_written(folder):
    where = ".planning/phases/02-03-handles"
    for number, entry in (("01", ""), ("02", "1")):
        folder.write(f"{where}/02-03-{number}-PLAN.md", plan(entry))
    assert [fix.text for finding in folder.check() for fix in finding.fixes] == ["02-03-01"]


def test_a_bare_plan_cannot_be_depended_on(folder):
    (finding,) = write(folder, plan("", "a.py")).write(f"{PHASE}/PLAN.md", plan("", "a.py")).check()
    assert finding.help == f"give {PHASE}/PLAN.md an id of its own, and add that to `depends_on` of 01-01"


def test_a_superseded_dependency(folder):
    (finding,) = write(folder, plan(extra="status: superseded"), plan("01-01")).check()
    assert (marked(finding), finding.fixes) == ((IGNORED, 2, "01-01"), ())
    assert finding.message == "01-01 is superseded, and GSD drops this dependency"
    assert folder.write(f"{PHASE}/01-01-again-PLAN.md", plan()).rules() == []
    assert folder.facts(path_of(2))["depends_on"] == ["01-01-again"]


@pytest.mark.parametrize("entry", ["02-01", "2-1", "02-core/01", "02-core-01", "02/01", "Phase 2 Plan 1", "quick-007"])
def test_a_plan_of_another_phase(folder, entry):
    folder.write(".planning/phases/02-core/02-01-PLAN.md", plan()).write(".planning/quick/007-x/007-PLAN.md", "")
    (finding,) = write(folder, plan(), plan(entry)).check()
    assert marked(finding) == (IGNORED, 2, entry)
    assert finding.message == f"{entry} is a plan of another phase, and GSD drops this dependency"
    assert (folder.facts(path_of(2))["depends_on"], write(folder, finished=[2]).rules(history=False)) == ([], [])


@pytest.mark.parametrize("entry", ["01-09", "1.0-01", "01-1b", "02-core/01", "the schema"])
def test_no_such_plan(folder, entry):
    (finding,) = write(folder, plan(), plan(f"01-01, {entry}")).check()
    assert (marked(finding), finding.subject, finding.pending) == (("plan/unknown-dependency", 2, entry), entry, True)
    assert (finding.message, finding.help) == (f"there is no plan {entry}", "name a plan of this folder: 01-01")


def test_a_plan_that_cannot_be_read_can_be_depended_on(folder):
    write(folder, bytes(range(256)), plan("01-01", "a.py"), plan("", "a.py"))
    assert folder.rules() == ["file/unreadable"]


def test_a_cycle_is_one_finding(folder):
    (finding,) = write(folder, *(plan(other, "a.py", "wave: 1") for other in ("02", "03", "01", "01"))).check()
    assert (marked(finding), finding.subject) == (("plan/cycle", 2, "02"), "01-01 01-02 01-03")
    assert finding.message == "01-01, 01-02, 01-03 depend on each other in a cycle"
    assert [other.path for other in finding.related] == [path_of(2), path_of(3)]


def test_a_plan_that_depends_on_itself(folder):
    assert [finding.message for finding in write(folder, plan("01")).check()] == ["01-01 depends on itself"]


def test_wave_order(folder):
    (finding,) = write(folder, plan(extra="wave: 1"), plan(extra="wave: 3"), plan("01, 02", "", "wave: 3")).check()
    assert (marked(finding), finding.subject, finding.help) == (("plan/wave-order", 4, "3"), "01-02", "set `wave: 4`")
    assert finding.message == "01-03 declares wave 3, but depends on 01-02 of wave 3"
    assert folder.replace(path_of(3), "wave: 3", "wave: 9").rules() == []


def test_plans_are_in_order_of_number_and_not_of_text(folder):
    for number, entry, wave in (("9", "", 2), ("10", "01-9", 1)):
        folder.write(f"{PHASE}/01-{number}-PLAN.md", plan(entry, "", f"wave: {wave}"))
    assert folder.rules() == []


def test_a_nested_plan_of_another_phase_is_known_by_its_numbers(folder):
    assert write(folder, plan("02-01")).write(".planning/phases/02-b/plans/PLAN-01-x.md", plan()).rules() == [IGNORED]


@pytest.mark.parametrize(
    "entry",
    ["2", "02-core", "phase-2", "Phase 2", "Phase 2 (Core)", "phase 2 complete", "phases/02-core/", "フェーズ2", "7"],
)
def test_a_whole_phase(folder, entry):
    home = ".planning/phases/03-ui"
    folder.write(".planning/phases/02-core/02-CONTEXT.md", "").write(".planning/ROADMAP.md", "### Phase 7: Later\n")
    folder.write(f"{home}/03-01-PLAN.md", plan(f'"{entry}"')).write(f"{home}/03-02-PLAN.md", plan("03-01"))
    (finding,) = folder.check()
    assert (finding.rule, "is a whole phase" in finding.message, finding.fixes) == (IGNORED, True, ())


@pytest.mark.parametrize(("entry", "rule"), [("Phase 99", "plan/unknown-dependency"), ("Phase 2", IGNORED)])
def test_a_phase_that_is_nowhere_is_an_error_unless_it_may_have_been_cleared(folder, entry, rule):
    assert folder.write(".planning/phases/10-ui/10-01-PLAN.md", plan(f'"{entry}"')).rules() == [rule]
