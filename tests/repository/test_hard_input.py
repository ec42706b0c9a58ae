import os
import re
import sys

import pytest

from magi_lint.base import limits
from tests.support import ADR, CHECKOUT, DEBATE, LOG, METRICS, NEW_LOG, PHASE, TABLE, Folder, log, plan

EVERY_KIND = [LOG, ADR, DEBATE, f"{PHASE}/01-01-PLAN.md", METRICS]


def causes(folder, **options):
    return [(finding.path, finding.message) for finding in folder.check(select=["file"], **options)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932", "euc-jp"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_files_as_people_save_them(healthy, encoding, line_end):
    clean = healthy.cli("inspect").out
    for path in EVERY_KIND:
        ending = "\r\n" if path.startswith(PHASE) else line_end  # see the next test
        healthy.write(path, healthy.read(path).replace("\n", ending).encode(encoding))
    assert (healthy.cli("inspect").out, healthy.rules()) == (clean, [])


def test_a_plan_with_bare_carriage_returns_is_reported_since_gsd_cannot_read_it(healthy):
    path = f"{PHASE}/01-01-PLAN.md"
    (finding,) = healthy.write(path, healthy.read(path).replace("\n", "\r")).check()
    assert (finding.rule, "carriage return" in finding.help) == ("plan/invalid-front-matter", True)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        ("# Mode: AoT".encode("utf-16-le"), "no byte-order mark"),
        ("モードは軽量です".encode()[:-1], "not UTF-8"),
        ("モードは軽量です".encode()[:-1] + "\nこれは続きです\n".encode(), "damaged"),
        (b"a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> topic\n", "merge conflict"),
        (b"x" * (limits.RECORD_BYTES + 1), "5,000,000 bytes"),
        (b"x" * (limits.LINE_CHARACTERS + 1), "characters in a line"),
        (b"\n" * (limits.LINES + 1), "100,000 lines"),
        (b">" * 2000 + b" x", "levels of nesting"),
        (b"".join(b"  " * depth + b"- x\n" for depth in range(60)), "levels of nesting"),
        (b"|a" * 300 + b"\n" + b"|-" * 300, "columns"),
        (b"|a" * 100 + b"\n" + b"|-" * 100 + b"\n|x" * 2000, "table cells"),
        (b"> ```\nx\n" * 2000, "too tangled"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_one_finding_and_the_rest_is_checked(healthy, content, said):
    found = healthy.write(NEW_LOG, content).replace(ADR, "# 1.", "# 2.").check()
    assert [finding.rule for finding in found] == ["adr/number-mismatch", "file/unreadable"]
    assert said in found[1].message


def test_a_conflict_quoted_in_code_is_text(healthy):
    assert healthy.append(ADR, "\n```\n<<<<<<< HEAD\n=======\n>>>>>>> topic\n```\n").rules() == []


def test_a_list_ten_deep_hides_nothing(healthy):
    deep = "".join("  " * depth + "- x\n" for depth in range(30))
    assert healthy.replace(LOG, "## gabriel probe", f"{deep}\n## gabriel probe").rules() == []


@pytest.mark.parametrize(
    "front_matter",
    ["a: " + "[" * 600, "a0: &a0 [x, x, x]\n" + "\n".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 12))],
    ids=["depth", "aliases"],
)
def test_yaml_past_its_limits(healthy, front_matter):
    assert healthy.write(ADR, f"---\n{front_matter}\n---\n").rules() == ["file/unreadable"]


@pytest.mark.parametrize("staged", [False, True])
def test_links_are_followed_only_within_the_root(repo, tmp_path, staged):
    (tmp_path / "outside.md").write_text(log())
    (repo.path / LOG).rename(repo.path / "moved.md")
    (repo.path / LOG).symlink_to("../../moved.md")
    for name, target in (("out", tmp_path / "outside.md"), ("loop", "2026-01-01-magi-loop.md"), ("broken", "nowhere")):
        (repo.path / f"docs/artifacts/2026-01-01-magi-{name}.md").symlink_to(target)
    found = repo.stage().check(staged=staged)
    assert [finding.rule for finding in found] == ["file/unreadable"] * 3
    assert [finding.message.rpartition("that ")[2] for finding in found] == ["is broken or loops"] * 2 + [
        "leads out of the root"
    ]


def test_a_linked_folder_outside_the_root_is_reported(folder, tmp_path):
    Folder(tmp_path / "outside").write("2026-01-01-magi-x.md", log())
    (folder.path / "docs").mkdir()
    (folder.path / "docs/artifacts").symlink_to(tmp_path / "outside")
    assert causes(folder) == [
        ("docs/artifacts", "this file cannot be read: it is a symbolic link that leads out of the root")
    ]


def test_a_folder_that_links_to_itself(healthy):
    (healthy.path / "docs/artifacts/again").symlink_to(".")
    assert healthy.rules() == []


@pytest.mark.parametrize("path", EVERY_KIND)
@pytest.mark.skipif(os.name == "nt", reason="Windows has no FIFO")
def test_a_fifo_is_never_opened(healthy, path):
    os.mkfifo(healthy.remove(path).path / path)
    assert causes(healthy) == [(path, "this file cannot be read: it is a folder, pipe or device, and no regular file")]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_no_utf8(repo):
    repo.write(os.fsdecode(b"docs/artifacts/2026-01-01-magi-\xff.md"), log()).stage()
    for format in ("text", "json", "sarif", "github"):
        ran = repo.run("magi-lint", "--staged", "--format", format)
        assert (ran.status, "probe/missing" in ran.out) == (1, True)


def test_chains_longer_than_the_recursion_limit(folder):
    length = sys.getrecursionlimit() + 100
    rows = "".join(f"| A{n} | x | A{n - 1} の結論 | `shared.py` |\n" for n in range(2, length + 1))
    folder.write(NEW_LOG, log(table=TABLE + rows))
    for n in range(1, length + 1):
        folder.write(f"{PHASE}/01-{n:04}-PLAN.md", plan(f"01-{n - 1 or length:04}", "a.py"))
        folder.write(f"docs/adr/{n:04}-x.md", f"Status: Superseded by ADR-{n % length + 1}\n")
    assert folder.errors() == ["plan/cycle", "adr/supersession-cycle", "probe/missing"]


def test_the_docs_state_the_limits():
    page = (CHECKOUT / "docs/limits.md").read_text(encoding="utf-8")
    stated = re.findall(r"^\|[^|]+\| ([\d,]+) \|$", page, re.M)
    assert stated == [f"{value:,}" for name, value in vars(limits).items() if name.isupper()]
