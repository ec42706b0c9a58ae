"""A run says what it left unchecked, and an empty one does not pass."""

import pytest

import magi_lint
from tests.support import ADR, LOG, METRICS, NEW_LOG, SYNTHESIS, Folder, log


def gaps(folder, **options):
    return {gap.reason: gap for gap in magi_lint.run(folder.path, **options).summary.not_checked}


def test_without_git_no_change_is_judged(healthy):
    assert {"log/deleted", "metrics/rewritten", "adr/number-taken"} <= set(gaps(healthy)["no-change"].rules)
    assert "Not checked: no change was judged, since that needs git and a repository." in healthy.cli().out
    assert "no-change" not in gaps(healthy.init().commit())


@pytest.mark.parametrize(
    ("ci", "flags", "told"),
    [
        ("true", [], True),
        ("true", ["--hook"], True),
        ("1", ["--base", "HEAD"], True),
        ("true", ["--base", "HEAD~1"], False),
        ("false", [], False),
    ],
)
def test_ci_is_told_when_no_commit_is_judged(repo, monkeypatch, ci, flags, told):
    monkeypatch.setenv("CI", ci)
    assert (
        "Not checked: no committed change was judged; name one with `--base" in repo.commit().cli(*flags).out
    ) == told


def test_a_commit_that_is_made_in_ci_is_judged(repo, monkeypatch):
    monkeypatch.setenv("CI", "true")
    assert repo.write("a.txt", "a\n").stage().cli("--hook").text == ""


def test_what_the_user_chose_to_leave_out_is_in_json_alone(repo):
    repo.configure("exclude: [docs/adr, docs/debates, .planning]\nrules: {atoms: 'off'}").commit()
    checked, found = repo.cli().out.splitlines()
    assert ("logs" in checked or "log," in checked, "ADR" in checked, found[:5]) == (True, False, "Found")
    listed = {gap["reason"] for gap in repo.cli("--format", "json").json["summary"]["not_checked"]}
    assert listed >= {"excluded", "rules-off"}


@pytest.mark.parametrize(
    ("glob", "count"), [("docs/adr", 1), ("**/0001-*.md", 1), ("docs/**/adr", 1), (".planning/*", 2), ("doc", None)]
)
def test_excluded_files_are_counted(healthy, glob, count):
    gap = gaps(healthy.configure(f"exclude: ['{glob}']")).get("excluded")
    assert (gap and gap.count) == count


def test_a_folder_with_brackets_is_excluded_by_its_name(healthy):
    assert gaps(healthy.write("app/[id]/a.md", "").configure("exclude: ['app/[id]']"))["excluded"].count == 1


@pytest.mark.parametrize("staged", [False, True])
def test_submodules_are_counted(repo, staged):
    Folder(repo.path / "library").copy_example("faulty").init().commit()
    assert gaps(repo.commit(), staged=staged)["submodules"].message.endswith("of its own: library")


def test_a_warning_does_not_make_up_for_having_no_record(folder):
    folder.write(".magi-lint-baseline.json", '{"version": 1, "entries": [{"path": "a", "rule": "x/y", "subject": ""}]}')
    ran = folder.cli()
    assert (ran.status, "no record was found" in ran.err, "no longer matches" in ran.err) == (2, True, True)


def test_a_named_source_file_is_not_an_empty_project(repo):
    ran = repo.write("src/desk.py", "print()\n").commit().cli("src/desk.py")
    assert ran.err.startswith("checked src/desk.py against the decisions;")
    assert (ran.status, ran.out.splitlines()[0]) == (0, "Checked the named files.")
    assert repo.configure("exclude: [src]").cli("src/desk.py").status == 2


@pytest.mark.parametrize("kept", [".claude", "docs/artifacts", "docs/adr"])
@pytest.mark.parametrize("flags", [[], ["--hook"], ["--base", "HEAD"]])
def test_a_sparse_checkout_gives_the_whole_one_s_report(repo, kept, flags):
    whole = repo.write(NEW_LOG, log(SYNTHESIS)).commit().cli(*flags)
    repo.git("sparse-checkout", "set", kept)
    assert sum((repo.path / name).exists() for name in (ADR, LOG, METRICS)) == 1
    assert repo.cli(*flags) == whole


def test_a_hook_tells_of_a_guessed_encoding_when_that_file_changes(repo):
    repo.write("docs/adr/0002-b.md", "# Café décidé à Liège\n\nStatut : Accepté\n".encode("cp1252")).stage()
    ran = repo.cli("--hook")
    assert (ran.status, "0002-b.md (Windows-1252)" in ran.out) == (0, True)
    assert repo.commit().write("note.txt", "").stage().cli("--hook").text == ""
