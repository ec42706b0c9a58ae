import os
import subprocess
import sys

import pytest

from tests.kinds.plans.planning import PHASE, ROADMAP, gaps, marked, path_of, write
from tests.support import plan

CONFLICT = ["plan/write-conflict"]
PAST = ["plan/past-write-conflict"]


@pytest.mark.parametrize(
    "where",
    [
        ".planning/milestones/v1.0-phases/01-a",
        pytest.param(
            ".planning/workstreams/quick/phases/01-a*&,b",
            marks=pytest.mark.skipif(os.name == "nt", reason="Windows allows no * in a name"),
        ),
    ],
)
def test_a_conflict_names_the_plans_the_files_and_the_entry(folder, where):
    (finding,) = write(folder, plan("", "a.py, b.py"), plan("", "./b.py, a.py"), where=where).check()
    assert marked(finding) == ("plan/write-conflict", 3, "a.py")
    assert (finding.message, finding.help, finding.subject) == (
        "01-01 and 01-02 both run in wave 1, and both write a.py, b.py",
        'add "01-01" to `depends_on` of 01-02',
        "01-01 a.py b.py",
    )
    assert [(other.path, other.line) for other in finding.related] == [(path_of(1, where=where), 3)]


def test_the_path_is_underlined_and_not_its_first_likeness(folder):
    body = "<!-- 🔥 --> <name>a.py</name> <files>data.py, `./a.py` (new)</files>"
    (finding,) = write(folder, plan("", "a.py"), plan(body=body)).check()
    assert (marked(finding), finding.column) == (("plan/write-conflict", 6, "./a.py"), body.index("./a.py") + 1)


@pytest.mark.parametrize(
    ("one", "other", "file"),
    [
        ("src/", "src/api/a.py", "src/api/a.py"),
        ("src", "src/a.py", "src/a.py"),
        ("src/", "src/api/", "src/api/"),
        ("src/", "src/", "src/"),
        ("src/", "src/*.py", "src/*.py"),
        (".", "a.py", "a.py"),
        ("src/*.py", "src/a.py", "src/a.py"),
        ("src/*.py", "src/*.py", "src/*.py"),
        ("src/*", "src/.env", "src/.env"),
        ("*", "a", "a"),
        ("src/**", "src/api/", "src/api/"),
        ("src/**/a.py", "src/a.py", "src/a.py"),
        ("**/a.py", "a.py", "a.py"),
        ("**/*.py", "src/api/*.py", "src/api/*.py"),
        ("src/*.{js,ts}", "src/a.ts", "src/a.ts"),
        ("db/00[1-3]_?.sql", "db/002_a.sql", "db/002_a.sql"),
        ("app/[id]/*.tsx", "app/[id]/a.tsx", "app/[id]/a.tsx"),
        ("packages/*/", "packages/a/src/b.py", "packages/a/src/b.py"),
        ("lib/test_*", "lib/*.py", "lib/test_old.py"),
        ("lib/sub/", "lib/**/*.py", "lib/sub/old.py"),
        ("src/", "src2/a.py", None),
        ("src/a", "src/a.py", None),
        ("src/*.py", "src/api/a.py", None),
        ("src/*.py", "src/a.pyi", None),
        ("src/*.py", "SRC/a.py", None),
        ("*.py", "src/a.py", None),
        ("app/[id].tsx", "app/i.tsx", None),
        ("app/[id]/*.tsx", "app/d/a.tsx", None),
        ("lib/spec_*", "lib/*.py", None),
    ],
)
def test_folders_and_globs_overlap_what_they_cover(folder, one, other, file):
    folder.write("lib/test_old.py", "").write("lib/sub/old.py", "")
    for first, second in ((one, other), (other, one)):
        write(folder, plan("", f'"{first}"'), plan("", f'"{second}"'))
        assert [(finding.message, marked(finding)[2]) for finding in folder.check()] == [
            (f"01-01 and 01-02 both run in wave 1, and both write {file}", second)
        ] * bool(file)


def test_a_plan_does_not_conflict_with_itself(folder):
    folder.write("src/a_old.py", "")
    assert write(folder, plan("", 'src/, src/a.py, "src/*.py", "src/a*"'), plan("", "b.py")).rules() == []


def test_many_writers_give_a_chain_and_not_every_pair(folder):
    write(folder, *(plan("", f'"src/*.py", src/m{number}.py') for number in range(4)), plan("", "src/z.py"))
    assert [finding.message[:15] for finding in folder.check()] == [f"01-0{n} and 01-0{n + 1}" for n in range(1, 5)]


def test_a_warm_run_loads_no_parser_and_no_glob_library(folder):
    write(folder, plan("", "src/"), plan("", "lib/a.py"), plan("01"), finished=[3]).write(
        ROADMAP, "# Roadmap\n"
    ).check()
    code = "import sys, magi_lint; magi_lint.check('.'); print({'wcmatch', 'yaml', 'markdown_it'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=folder.path, text=True) == "set()\n"


def test_a_superseded_plan_is_out_of_the_schedule(folder):
    write(folder, plan("", "a.py", "status: Superseded\nwave: 0"), plan("", "a.py"))
    assert (folder.rules(), [folder.facts(path_of(n))["computed_wave"] for n in (1, 2)]) == ([], [None, 1])
    # GSD cannot see the status here, and runs the plan.
    assert folder.replace(path_of(1), "wave: 0", "a: `x`").rules() == ["plan/invalid-front-matter", *CONFLICT]


@pytest.mark.parametrize(
    ("root", "own", "is_parallel"),
    [
        ("false", None, False),
        ('{"enabled": false}', None, False),
        ('{"enabled": true, "plan_level": false}', None, True),
        ("false", "true", True),
        ("true", '{"enabled": false}', False),
        ('{"enabled": false}', '{"plan_level": true}', False),
        ("false", '{"plan_level": true}', True),
    ],
)
def test_parallelization(folder, root, own, is_parallel):
    write(folder, plan("", "a.py"), plan("", "a.py"), where=".planning/workstreams/web/phases/01-a")
    folder.write(".planning/config.json", f'{{"parallelization": {root}}}')
    folder.write(".planning/workstreams/web/config.json", f'{{"parallelization": {own}}}' if own else "{}")
    folder.write(".planning/workstreams/we/config.json", f'{{"parallelization": {str(not is_parallel).lower()}}}')
    assert folder.rules() == CONFLICT * is_parallel


@pytest.mark.parametrize(
    ("name", "text", "is_finished"),
    [
        ("01-01-api-SUMMARY.md", "", True),
        ("01-01-SUMMARY.md", "---\n: not yaml\n", True),
        ("01-01-SUMMARY.md", "---\nstatus: halted\n---\n", True),
        ("01-01-SUMMARY.md", "---\nstatus: BLOCKED # no key\n---\n", False),
        ("01-01-SUMMARY.md", "---\ntitle: Stop: no key\nstatus: blocked\n---\n", False),
        ("01-01-SUMMARY.md", "\n---\nstatus: blocked\n---\n", True),
        ("01-01-notes-SUMMARY.md", "", False),
        ("01-01-API-SUMMARY.md", "", False),
        ("SUMMARY.md", "", False),
    ],
)
def test_what_finishes_a_plan(folder, name, text, is_finished):
    folder.write(f"{PHASE}/01-01-api-PLAN.md", plan("", "a.py")).write(path_of(2), plan("", "a.py"))
    assert folder.write(f"{PHASE}/{name}", text).rules() == CONFLICT * (not is_finished)


def test_a_past_conflict(folder):
    (finding,) = write(folder, plan("", "b.py"), plan("", "b.py"), finished=[1, 2]).check()
    assert marked(finding) == ("plan/past-write-conflict", 3, "b.py")
    assert finding.message == "01-01 and 01-02 share wave 1, and both list b.py"
    assert "nothing orders" in finding.help
    for number in (1, 2):
        folder.write(path_of(number, "SUMMARY"), "---\nkey-files: [a.py]\n---\n")
    (again,) = folder.check()
    assert (again.message.endswith("a.py, b.py"), again.subject) == (True, finding.subject)


@pytest.mark.parametrize(
    ("front", "is_written"),
    [
        ("key-files:\n  created: [a.py]", True),
        ("key_files:\n  modified:\n    - ./a.py (added: the timer)", True),
        ('key-files:\n  modified:\n    - "a.py — the timer"', True),
        ('key-files:\n  created:\n    - a.py: "the timer"', True),
        ("key-files:\n  created:\n    - lines: 3\n      path: a.py", True),
        ("key-files: {modified: a.py}", True),
        ("key-files:\n  - created: [a.py]", True),
        ("title: `x`\nkey-files:\n  created: []\n  modified:\n    - `b.py` (x: y: z)\n    - a.py  # new", True),
        ("key-files:\n  read: [a.py]", False),
        ("key-files:\n  created: [b.py (like a.py)]", False),
        ("key-files:\n  modified: [.planning/STATE.md]", False),
    ],
)
def test_a_summary_shows_what_its_plan_wrote(folder, front, is_written):
    write(folder, plan("", "a.py, .planning/STATE.md"), plan("", "b.py"), finished=[1])
    assert folder.write(path_of(2, "SUMMARY"), f"---\n{front}\n---\n").rules() == PAST * is_written


def test_a_conflict_from_summaries_points_at_them(folder):
    write(folder, plan(), plan())
    for number in (1, 2):
        folder.write(path_of(number, "SUMMARY"), "---\nkey-files:\n  modified:\n    - a.py\n---\n")
    (finding,) = folder.check(path_of(1))
    assert (finding.path, finding.line) == (path_of(2), 3)
    assert [other[:3] for other in finding.related] == [
        (path_of(number, "SUMMARY"), 4, f"the summary of 01-0{number} lists it") for number in (1, 2)
    ]
    assert folder.rules(path_of(2, "SUMMARY")) == PAST


def test_an_unreadable_summary_is_counted_and_stops_nothing(folder):
    write(folder, plan("", "a.py"), plan("", "a.py"), finished=[1]).write(path_of(2, "SUMMARY"), bytes(range(256)))
    gap = gaps(folder, path_of(2))["summary-unreadable"]
    assert (folder.rules(), gap.count, path_of(2, "SUMMARY") in gap.message) == (PAST, 1, True)
    assert "plan/past-write-conflict" in gap.rules


def rounds(folder, third="wave: 1"):
    plans = plan("", "a.py", "wave: 1"), plan("01", "", "wave: 2"), plan("", "a.py", third)
    return write(folder, *plans, finished=[1, 2, 3])


def test_a_later_round_starts_again_at_wave_one(folder):
    assert rounds(folder).write(path_of(4), plan("02", "", "wave: 1")).rules() == []
    assert rounds(folder, "wave: 2").remove(path_of(4)).rules() == PAST


def test_a_plan_with_no_wave_does_not_hide_the_start_of_a_round(folder):
    plans = plan(extra="wave: 1"), plan("01", "", "wave: 2"), plan(), plan("02", "", "wave: 1")
    assert write(folder, *plans).rules() == []


def test_gap_closure_plans_have_no_past_conflicts(folder):
    assert write(folder, *[plan("", "a.py", "gap_closure: true")] * 2, finished=[1, 2]).rules() == []
    assert (
        write(folder, plan("", "a.py"), plan(extra="gap_closure: true"), plan("", "a.py"), finished=[3]).rules() == []
    )


@pytest.mark.parametrize(
    ("lines", "is_one_round"),
    [
        ("**Wave 1** *(parallel)*\n- [x] 01-01-PLAN.md — a\n\n- [x] 01-03: b\n\n**Wave 2**\n- [x] 01-02: c", True),
        ("#### Wave 1\nPlans:\n- 01-01\n- 01-03", True),
        ("- Wave 1:\n  - [x] 01-01\n  - [x] 01-03", True),
        ("- [x] 01-01-PLAN.md — Wave 1: a\n- [x] 01-02: b (wave 2)\n- [x] 01-03: c (Wave 1)", True),
        ("- [x] 01-01\n- [x] 01-02\n- [x] 01-03", False),
        ("**Wave 1**\n- [x] 01-01\n**Wave 2**\n- [x] 01-02\n- [x] 01-03", False),
        ("**Wave 1**\n- [x] 01-01\n**Wave 2**\n- [x] 01-02\n**Wave 1** (gaps)\n- [x] 01-03", False),
        ("**Wave 1**\n- [x] 01-01\n\nAdded later:\n- [x] 01-03", False),
    ],
)
def test_the_roadmap_joins_rounds(folder, lines, is_one_round):
    assert rounds(folder).write(ROADMAP, f"### Phase 1: Kiln\n\n{lines}\n").rules() == PAST * is_one_round


def test_an_archived_roadmap_joins_the_rounds_of_its_milestone(folder):
    rounds(folder).write(".planning/milestones/v2-ROADMAP.md", "**Wave 1**\n- [x] 01-01\n- [x] 01-03\n")
    (folder.path / ".planning/phases").rename(folder.path / ".planning/milestones/v2-phases")
    assert folder.rules() == PAST


READS = "<read_first>\n- src/a.py, src/b.py\n</read_first>"


@pytest.mark.parametrize("written", ["src/a.py, src/b.py", "src/", '"src/*.py"'])
def test_a_read_of_what_a_peer_writes(folder, written):
    (finding,) = write(folder, plan("", written), plan(body=READS)).check()
    assert marked(finding) == ("plan/undeclared-dependency", 7, "src/a.py")
    assert (finding.message, finding.help, finding.subject, finding.related[0].line) == (
        "01-02 reads src/a.py, src/b.py, which 01-01 writes in the same wave",
        'add "01-01" to `depends_on` of 01-02',
        "01-01",
        3,
    )
    assert write(folder, plan("", written), plan("", written, body=READS)).rules() == CONFLICT


@pytest.mark.parametrize(
    ("writer", "reader", "is_accepted"),
    [
        ("[]", '["01-01: either order"]', True),
        ("[]", "\n  - 01-01: either order", True),
        ("[]", '"01-03, 01: either order"', True),
        ('["01-02: either order"]', "[]", True),
        ("[]", "true", True),
        ("[]", '"it reads only the v2 schema"', True),
        ("[]", '["01-09: no such plan"]', False),
        ("[]", "false", False),
        ('["01-03: x"]', '["01-03: unlike 01-01"]', False),
    ],
)
def test_coupling_justified(folder, writer, reader, is_accepted):
    key = "coupling_justified: "
    write(folder, plan("", "src/a.py", key + writer), plan("", "", key + reader, READS), plan())
    assert folder.rules() == ["plan/undeclared-dependency"] * (not is_accepted)


def test_the_hook_finds_a_committed_conflict_with_nothing_staged(folder):
    write(folder, plan("", "a.py"), plan("", "a.py")).init().commit()
    for view in ([], ["--staged"]):
        ran = folder.cli("check", "--hook", *view)
        assert (ran.status, "plan/write-conflict" in ran.out) == (1, True)


@pytest.mark.parametrize("path", ["notes/beds, side{}.md", "docs/v1.md, draft{}.md", "R&D/a,b/c{}.py"])
@pytest.mark.parametrize("lead", ["", "./"])
def test_a_comma_in_a_listed_path_is_no_conflict(folder, path, lead):
    plans = [plan("", f'"{path.format(n)}"', body=f"<files>{lead}{path.format(n)}, {n}.py</files>") for n in (1, 2)]
    assert write(folder, *plans).rules() == []
    assert folder.facts(path_of(1))["writes"] == [path.format(1), "1.py"]
