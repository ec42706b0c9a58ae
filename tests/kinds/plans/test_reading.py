"""What is read from a plan, in the spellings that authors use."""

import pytest

from tests.kinds.plans.planning import PHASE, gaps, marked, path_of, write
from tests.support import plan


def facts(folder, text):
    return write(folder, text).facts(path_of(1))


@pytest.mark.parametrize(
    ("files", "paths"),
    [
        ("src/b.py,\n  `src/a.py` (new)", "src/b.py src/a.py"),
        ("\n- **src/a.py**\n* ./src/b.py:12-30\n1. src\\c.py\n", "src/a.py src/b.py src/c.py"),
        ("src/{a, b}.py, {x,y}/{c,d}.py", "src/a.py src/b.py x/c.py x/d.py y/c.py y/d.py"),
        ("Modify: src/a.py [NEW]", "src/a.py"),
        ("新規：src/a.py（画面、試験）、src/表.py", "src/a.py src/表.py"),
        ("src/a.py src/b.py; src/c.py", "src/a.py src/b.py src/c.py"),
        ("src/old.py -> src/new.py", "src/old.py src/new.py"),
        ('<file>src/a.py</file><file path="src/b.py"/><file mode="new">c.py</file>', "src/a.py src/b.py c.py"),
        ("bin/run, Dockerfile, .gitignore, NOTICE, @src/a.py", "bin/run Dockerfile .gitignore NOTICE src/a.py"),
        ("src/api/, src/*.py, **/gen/**, packages/*/", "src/api/ src/*.py **/gen/** packages/*/**"),
        ("app/(shop)/[id]/page.tsx", "app/(shop)/[id]/page.tsx"),
        ("src/b.py (like src/c.py, src/a.py, src/d.py)", "src/b.py"),
        ("src/b.py — as in src/c.py, src/a.py", "src/b.py"),
        ("src/b.py: the new timer", "src/b.py"),
        ("tests/a.py::test_one", "tests/a.py"),
        ("src/a.py (read-only), src/b.py（参照のみ）, src/c.py", "src/c.py"),
        ("none, but see src/a.py", ""),
        ("N/A, TBD, CI/CD, and/or, various, ..., https://example.invalid/api", ""),
        ("(no files, only checks)", ""),
        ("<!-- src/a.py -->", ""),
    ],
)
def test_what_a_task_writes(folder, files, paths):
    assert facts(folder, plan(body=f"<files>{files}</files>"))["writes"] == paths.split()


@pytest.mark.parametrize(
    ("body", "is_read"),
    [
        ('<files mode="edit" n=1>a.py</files>', True),
        ("<FILES >a.py</FILES >", True),
        ("<files\n  kind='x'>\na.py\n</files>", True),
        ("The <files> list above.\n<files>a.py</files>", True),
        ("<action>\n```py\nx\n</action>\n<files>a.py</files>\n```\n", True),
        ("<!-- open\n<files>a.py</files>", True),
        ("Strip `<!--`.\n<files>a.py</files>\nAnd `-->`.", True),
        ("<files/>\na.py\n</files>", False),
        ("<files_to_read>a.py</files_to_read>", False),
        ("`<files>a.py</files>`", False),
        ("```\n<files>a.py</files>\n```", False),
        ("````\n```\n<files>a.py</files>\n````", False),
        ("<!-- <files>a.py</files> -->", False),
    ],
)
def test_which_tags_count(folder, body, is_read):
    assert facts(folder, plan(body=body))["writes"] == ["a.py"] * is_read


@pytest.mark.parametrize(
    ("front", "paths"),
    [
        ("files-modified: a.py\nfiles-deleted: [b.py]\nfiles_deleted: [c]", ["a.py", "c", "b.py"]),
        ("files_modified: >\n  a.py,\n  b.py", ["a.py", "b.py"]),
        ("files_modified: a.py, lib/b", ["a.py", "lib/b"]),
        ("files_modified:\n- a.py (new, like b.py)\n- c.py — beside d.py\n- e.py: why", ["a.py", "c.py", "e.py"]),
        ("files_modified:\n- path: a.py\n  change: new", ["a.py"]),
        (
            "files_modified: ['My Notes (old).md', 'a,b.py', (shop)/a.py]",
            ["My Notes (old).md", "a,b.py", "(shop)/a.py"],
        ),
        ("files_modified: ['src/{a, b}.py']", ["src/a.py", "src/b.py"]),
        ("files_modified: [none, TBD, (checks only), ~, '']", []),
        ("files_modified: [\u30cf\u309a\u30b9.py]", ["\u30d1\u30b9.py"]),
        # Not YAML, any of these.
        ("files_modified:\n  - *.py\n  - `a.py`  # new\n  - b.py", ["*.py", "a.py", "b.py"]),
        ("files_modified: [app/[id]/a.tsx,\n  'b.py']  # two\nwave: 1", ["app/[id]/a.tsx", "b.py"]),
        ("files_modified:\n\t- a.py\n\u3000- b.py", ["a.py", "b.py"]),
        ("files_modified：[a.py]", ["a.py"]),
        ("files_modified: [a.py]\nfiles_modified: [b.py]", ["b.py"]),
    ],
)
def test_what_the_front_matter_writes(folder, front, paths):
    assert facts(folder, f"---\n{front}\n---\n")["writes"] == paths


def test_files_modified_is_given_as_written_and_a_listed_path_stays_whole(folder):
    found = facts(folder, plan("", '"a,b.py", ./c.py', body="<files>a,b.py</files>"))
    assert (found["files_modified"], found["writes"]) == (["a,b.py", "./c.py"], ["a,b.py", "c.py"])


def test_a_bare_word_is_a_path_if_such_a_file_is_known(folder):
    folder.write("manage", "").write("tests/a.py", "")
    write(
        folder, plan(body="<files>manage, deploy, tests, others, My Notes.md</files>"), plan("", "deploy, My Notes.md")
    )
    assert folder.facts(path_of(1))["writes"] == ["manage", "deploy", "My Notes.md"]


def test_what_a_plan_reads(folder):
    body = "<read_first n=1>\n- a.py lines 1 to 9\n- @bin/run (all)\n- src/, src/*.py\n- the notes\n</read_first>"
    assert facts(folder, plan(body=body))["reads"] == ["a.py", "bin/run"]


@pytest.mark.parametrize(
    ("wave", "declared", "computed"),
    [("2", 2, 1), ("'02'", 2, 1), ("0 (set-up)", 0, 0), ("0.5", None, 0), ("1.5", None, 1), ("first", None, 1)],
)
def test_waves_as_written(folder, wave, declared, computed):
    found = facts(folder, plan(extra=f"wave: {wave}"))
    assert (found["declared_wave"], found["computed_wave"]) == (declared, computed)


EMPTY = "GSD reads this front matter as empty"
NOT_YAML = "the front matter is not valid YAML"
BOTH = "the front matter is not valid YAML, and GSD reads it as empty"


@pytest.mark.parametrize(
    ("frame", "line", "message", "help"),
    [
        ("\n---\n{}\n---\n", 1, EMPTY, "must start with"),
        ("# Title\n\n---\n{}\n---\n", 1, EMPTY, "must start with"),
        ("```yaml\n---\n{}\n---\n```\n", 1, EMPTY, "must start with"),
        ("--- \n{}\n---\n", 1, EMPTY, "must start with"),
        ("---\n{}\na: &x [1]\nb: *x\n---\n", 4, EMPTY, "anchors"),
        ("---\n{}\na: !important x\n---\n", 4, EMPTY, "tags"),
        ('---\n{}\na: "x\\.y"\n---\n', 4, BOTH, "backslash"),
        ("---\n{}\na: `x`\n---\n", 4, BOTH, "quote it"),
        ("---\n{}\na: *x*\n---\n", 4, BOTH, "quote"),
        ("---\n{}\na:\n  b: Fix: x\n---\n", 5, BOTH, "quote it"),
        ("---\n{}\n\nText.\n", 1, BOTH, "closes it"),
        ("---\n{}\ntitle: Fix: x\n---\n", 4, NOT_YAML, "quote it"),
        ("---\n{}\na: 1\na: 2\n---\n", 5, NOT_YAML, "twice"),
    ],
)
def test_faulty_front_matter_is_one_true_finding_and_is_still_read(folder, frame, line, message, help):
    write(folder, plan("", "a.py"), frame.format("depends_on: [01-01]\nfiles_modified: [a.py]"))
    (finding,) = folder.check()
    assert (finding.rule, finding.line, finding.message) == ("plan/invalid-front-matter", line, message)
    assert help in finding.help
    found = folder.facts(path_of(2))
    assert (found["computed_wave"], found["gsd_wave"]) == (2, 2 if message == NOT_YAML else 1)


@pytest.mark.parametrize(
    "text", ["Do it.\n", "+++\nwave = 1\n+++\n", "---\nSome words.\n---\n", "# A\n---\nNote: x\n---\n"]
)
def test_no_front_matter(folder, text):
    (finding,) = write(folder, text).check()
    assert (finding.rule, finding.line) == ("plan/invalid-front-matter", 1)
    assert finding.message == "this plan has no front matter, so GSD runs it first"


@pytest.mark.parametrize(
    "line", ["a: R&D, yes ! no\u2028more", "a: !!str 5", "a: |\n  &x", 'a: "\\ud83d\\ude80"', "a: x\0y"]
)
def test_sound_front_matter(folder, line):
    assert write(folder, plan(extra=line, body="Fire the kiln. " * 20)).rules() == []


def test_a_stray_nul_does_not_drop_a_plan(folder):
    write(folder, plan("", "a.py"), plan("", "a.py", body="窯に火を入れる。" * 20 + "'a\0b'"))
    assert folder.rules() == ["plan/write-conflict"]


@pytest.mark.parametrize(
    "name",
    [
        "01-PLAN-02-x.md",
        "plans/01-02-PLAN.md",
        "02-plan/PLAN.md",
        "plans/old/PLAN-02.md",
        "01-02-plan.md",
        "01-02-PLAN-v2.md",
        "01-02-PLAN.markdown",
        "01-02.md",
        "01-PLAN-02-SECURITY.md",
        "MASTERPLAN.md",
        "../01-02-PLAN.md",
    ],
)
def test_a_plan_that_gsd_does_not_run(folder, name):
    write(folder, plan("", "a.py")).write(f"{PHASE}/{name}", plan("09", "a.py"))
    (finding,) = folder.check()
    assert (finding.rule, finding.line, finding.path.endswith(name.lstrip("./"))) == ("plan/not-scheduled", 1, True)
    assert finding.message == "this file has a plan's front matter, but GSD does not run it"
    assert (folder.rules(finding.path), "not-a-record" in gaps(folder)) == (["plan/not-scheduled"], False)
    assert ", not run by GSD\n" in folder.cli("inspect", finding.path).out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("01-01-SUMMARY.md", plan()),
        ("01-VERIFICATION.md", plan()),
        ("01-01-PLAN.pre-bounce.md", plan()),
        ("01-PLAN-OUTLINE.md", plan()),
        ("old/01-01-PLAN.md", plan(extra="status: superseded")),
        ("01-01-FINDINGS.md", "---\nphase: 01\nplan: 01\nwave: 1\n---\n"),
    ],
)
def test_other_files_of_a_phase_are_no_strays(folder, name, text):
    assert write(folder, plan()).write(f"{PHASE}/{name}", text).rules() == []


def test_a_stray_causes_no_other_finding_than_its_own_and_the_dropped_edge(folder):
    write(folder, plan("01-02")).write(f"{PHASE}/01-PLAN-02-x.md", plan()).write(path_of(2, "SUMMARY"), "")
    dropped, stray = folder.check()
    assert (dropped.rule, stray.rule) == ("plan/ignored-dependency", "plan/not-scheduled")
    assert dropped.message == f"GSD does not run {PHASE}/01-PLAN-02-x.md, and drops this dependency"


def test_what_is_named_like_a_plan_and_is_none_is_counted(folder):
    write(folder, plan()).write(f"{PHASE}/sub/PLAN.md", "Ideas.").write(".planning/research/TEST-PLAN.md", "Ideas.")
    folder.write(".planning/quick/001-x/PLAN-01.md", plan())
    assert (folder.rules(), gaps(folder)["not-a-record"].count) == ([], 3)


def test_a_stray_with_no_scheduling_key_is_known_by_its_tasks(folder):
    assert folder.write(f"{PHASE}/step-2.md", "---\nphase: 01\nplan: 02\n---\n<task>").rules() == ["plan/not-scheduled"]


def test_plans_under_another_planning_folder_make_a_project_of_their_own(folder):
    write(folder, plan()).write(f"web/{path_of(1)}", plan()).write("api/.planning/notes/PLAN.md", plan())
    assert gaps(folder)["nested-project"].paths == ("web",)


def test_plans_under_plans_are_scheduled_with_their_phase(folder):
    write(folder, plan("", "a.py")).write(f"{PHASE}/plans/PLAN-02-x.md", plan("", "a.py"))
    assert [finding.message for finding in folder.check()] == [
        "01-01 and plans/PLAN-02-x.md both run in wave 1, and both write a.py"
    ]
    assert folder.write(f"{PHASE}/plans/SUMMARY-02-x.md", "").rules() == []


def test_quick_tasks_and_notes_need_nothing(folder):
    folder.write(".planning/quick/001-x/001-PLAN.md", "Do it.").write(".planning/quick/001-x/SUMMARY.md", "")
    found = folder.write(f"{PHASE}/UAT-SUMMARY.md", "").facts(".planning/quick/001-x/001-PLAN.md")
    assert (found["id"], found["finished"], found["computed_wave"], folder.rules()) == ("001", True, None, [])


def test_a_plan_is_dated_by_its_front_matter_or_a_quick_task_by_its_id(folder):
    write(folder, plan("09", extra="created: 2026-01-05")).write(".planning/quick/260105-a/260105-a-PLAN.md", plan("9"))
    assert folder.configure("since: {plan: 2026-01-05}").rules() == ["plan/unknown-dependency"] * 2
    assert folder.configure("since: {plan: 2026-01-06}").rules() == []


def test_a_configured_folder(folder):
    write(folder, plan("09"), where="work/phases/01-a").configure("folders: {plan: [work]}")
    assert list(map(marked, folder.check())) == [("plan/unknown-dependency", 2, "09")]


def test_the_outline(folder):
    body = '<files>b.py</files>\n<read_first>c.py</read_first>\n<task type="checkpoint:decision">'
    write(folder, plan(), plan("1", "a.py", "wave: 2", body)).write(
        path_of(2, "SUMMARY"), "---\nkey-files:\n  created: [a.py, d.py]\n---\n"
    )
    lines = [" ".join(line.split()) for line in folder.cli("inspect", path_of(2)).out.splitlines()]
    assert lines[1:11] == [
        "1 id 01-02, finished",
        "2 depends on: 01-01",
        "2 GSD drops: 1",
        "3 writes a.py",
        "3 wrote d.py, by its summary",
        "4 wave: declared 2, computed 2",
        "4 GSD runs it in wave 1, because of what it drops",
        "6 writes b.py",
        "7 reads c.py",
        "8 checkpoint task",
    ]
    assert "ID 01-02、完了" in folder.configure("lang: ja").cli("inspect", path_of(2)).out


def test_a_glob_that_could_take_too_long_is_refused(folder):
    assert write(folder, plan("", "a*" * 8)).rules() == []
    (finding,) = write(folder, plan("", "a*" * 9)).check()
    assert (finding.rule, finding.line, "limit of 8" in finding.message) == ("file/unreadable", 3, True)
