"""Searching any tree, and saying what could not be searched."""

import os
import subprocess
import sys

import pytest

import magi_lint
from magi_lint.base import limits
from magi_lint.commands.projects import lint, open_project
from magi_lint.engine.options import Options
from magi_lint.repository.buffers import Buffers
from magi_lint.repository.disk import DiskTree
from magi_lint.repository.git import Git
from tests.code.records import FOUR, ONE, adr, gaps, places, refs, underlined
from tests.support import Folder

DEAD = "docs/adr/0009-next.md"
ODD = "odd [name].py" if os.name == "nt" else "odd [name]\n.py"


def clone(folder, *options):
    folder.git("config", "uploadpack.allowFilter", "true")
    folder.git("clone", "-q", *options, folder.path.as_uri(), "../clone")
    return Folder(folder.path.parent / "clone")


@pytest.mark.parametrize("others", [0, 120], ids=["read", "grepped"])
@pytest.mark.parametrize("staged", [False, True])
def test_binary_and_huge_files_are_passed_over_and_counted(adrs, others, staged):
    for number in range(others):
        adrs.write(f"src/{number}.py", f"A = {number}\n")
    adrs.write("a.bin", f"\0{DEAD}").write("b.png", b"\x89PNG\0").write("empty", "")
    adrs.write("huge.txt", DEAD + " " * limits.RECORD_BYTES).write(ODD, DEAD)
    adrs.write("sjis.py", f"# 詳細は {DEAD} を参照してください\n".encode("cp932")).write(
        "wide.ps1", DEAD.encode("utf-16")
    )
    (adrs.path / "link").symlink_to("sjis.py")
    adrs.commit()
    for _ in ("cold", "warm"):
        report = magi_lint.run(adrs.path, staged=staged)
        assert [it.path for it in (*report.findings, *report.findings[0].related)] == [
            ODD,
            "sjis.py",
            "wide.ps1",
        ]
        assert {underlined(finding) for finding in report.findings} == {DEAD}
        assert (gaps(report)["binary-files"], gaps(report)["huge-files"]) == (2, 1)


def test_an_unstaged_edit_never_stands_for_the_staged_blob(adrs):
    for number in range(120):
        adrs.write(f"src/{number}.py", f"A = {number}\n")
    adrs.write("a.py", DEAD).write("b.py", "").stage().write("a.py", "mended").write("b.py", DEAD)
    for _ in ("cold", "warm"):
        assert [it.path for it in refs(adrs, staged=True)] == ["a.py"]
        assert [it.path for it in refs(adrs)] == ["b.py"]


def test_unsaved_buffers(adrs):
    root = str(adrs.write("a.py", DEAD).write("b.py", "").commit().path)
    tree = Buffers(DiskTree(root, Git.around(root)), {"a.py": b"", "b.py": DEAD.encode(), "new.py": DEAD.encode()})
    with open_project(Options(root), tree) as project:
        assert [finding.path for finding in lint(project).report.findings] == ["b.py", "new.py"]
    assert places(adrs) == [("missing-record", "a.py", 1)]


def test_without_git_paths_are_checked_and_the_rest_is_said(folder):
    report = magi_lint.run(folder.write(ONE, adr(1)).write("a.py", DEAD).path)
    assert [finding.rule for finding in report.findings] == ["ref/missing-record"]
    assert "no-git" in gaps(report)


def test_a_shallow_clone_says_so_until_it_is_deepened(adrs):
    adrs.write("src/a.py", "A = 1\n").write(FOUR, adr(4, "In `src/a.py`.")).commit().remove("src/a.py").commit()
    copy = clone(adrs, "--depth=1")
    assert (places(copy), "shallow clone" in copy.cli("check").out) == ([], True)
    copy.git("fetch", "-q", "--unshallow")
    assert (len(places(copy)), "shallow" in copy.cli("check").out) == (1, False)


def test_a_partial_clone_fetches_nothing(adrs):
    adrs.write("src/a.py", "A = 1\n" * 9).write("src/b.py", "B = 1\n")
    adrs.write(FOUR, adr(4, "In `src/a.py` and `src/b.py`.")).write("far/x.py", DEAD).write("far/y.py", "Y").commit()
    adrs.write("lib/z.py", "A = 1\n" * 10).write("lib/b.py", "B = 1\n").remove("src/a.py").remove("src/b.py").commit()
    copy = clone(adrs, "--filter=blob:none", "--sparse")
    copy.git("sparse-checkout", "set", "docs", "lib")
    held = copy.git("count-objects", "-v")
    for staged in (False, True):
        report = magi_lint.run(copy.path, staged=staged, select="ref")
        assert [finding.message.partition(": ")[2][:12] for finding in report.findings][1] == "it has moved"
        assert (gaps(report)["missing-files"], "missing-objects" in gaps(report)) == (2, True)
    assert copy.git("count-objects", "-v") == held
    copy.git("sparse-checkout", "disable")
    assert ("missing-record", "far/x.py", 1) in places(copy, staged=True)


def test_a_blob_that_is_simply_absent(adrs):
    blob = adrs.write("a.py", DEAD).commit().git("rev-parse", "HEAD:a.py")
    adrs.remove(f".git/objects/{blob[:2]}/{blob[2:]}")
    assert gaps(magi_lint.run(adrs.path, staged=True))["missing-files"] == 1


def test_the_users_git_config_changes_nothing(adrs):
    adrs.write("src/a.py", "A = 1\n").write(FOUR, adr(4, "In `src/a.py`.")).commit().remove("src/a.py").commit()
    for setting in ("color.ui=always", "log.showRoot=false", "log.decorate=full", "diff.renames=copies"):
        adrs.git("config", *setting.split("="))
    assert len(places(adrs)) == 1


def asked_of_git(monkeypatch, folder, **options):
    asked, start = [], Git.start
    with monkeypatch.context() as patch:
        patch.setattr(Git, "start", lambda git, *arguments: asked.extend(arguments) or start(git, *arguments))
        folder.check(**options)
    return {"grep", "log", "diff-files", "diff-tree"}.intersection(asked)


def test_git_is_asked_once_and_never_for_rules_that_are_off(adrs, monkeypatch):
    for number in range(120):
        adrs.write(f"src/{number}.py", f"A = {number}\n")
    adrs.write(FOUR, adr(4, "In `src/1.py`.")).commit().remove("src/1.py").commit()
    assert asked_of_git(monkeypatch, adrs, ignore="ref") == set()
    assert asked_of_git(monkeypatch, adrs) == {"grep", "log", "diff-files", "diff-tree"}
    assert asked_of_git(monkeypatch, adrs, staged=True) == set()


@pytest.mark.parametrize(("text", "needed"), [("# 予約を送る\n", set()), ("# ADR-1 に従う\n", {"chardet"})])
def test_a_commit_that_edits_code_loads_no_parser_and_decodes_only_what_may_cite(adrs, text, needed):
    adrs.write(FOUR, adr(4, front="governs: ['*.py']")).write("a.py", "").commit().check()
    adrs.write("a.py", text).stage()
    code = "import sys, magi_lint; magi_lint.check(staged=True); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=adrs.path, text=True).split()
    assert {"chardet", "markdown_it", "yaml", "wcmatch"}.intersection(loaded) == needed


def test_workers_find_what_one_process_does(adrs, monkeypatch):
    monkeypatch.setattr("magi_lint.code.references.search._FILES_WORTH_WORKERS", 0)
    monkeypatch.setattr("magi_lint.code.references.search._BYTES_IN_A_BATCH", 100)
    for number in range(6):
        adrs.write(f"src/f{number}.py", f"# See {DEAD}\n")
    adrs.write("logo.png", b"\0adr").commit()
    reports = []
    for workers in (1, 2):
        with open_project(Options(str(adrs.path), use_cache=False, workers=workers)) as project:
            reports.append(lint(project).report)
    assert reports[0] == reports[1]
    assert [(it.rule, len(it.related)) for it in reports[1].findings] == [("ref/missing-record", 5)]
