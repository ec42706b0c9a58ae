import pytest

from tests.support import CONFIRMED, LOG, METRICS, NEW_LOG, SYNTHESIS, log, metrics_line


def test_staged_judges_the_index(repo):
    repo.write(NEW_LOG, log(CONFIRMED, SYNTHESIS))
    repo.git("add", "-N", NEW_LOG)
    assert repo.rules(staged=True) == []
    (finding,) = repo.stage().append(METRICS, metrics_line()).check(staged=True)
    assert (finding.rule, "git add" in finding.help, repo.rules()) == ("metrics/probe-unlogged", True, [])


def test_a_deletion_is_one_finding_until_the_config_owns_it(repo):
    assert repo.remove(LOG).stage().rules(staged=True) == ["log/deleted"]
    repo.configure(f"deleted-logs:\n  {LOG}: it named a patient\n").stage()
    assert (repo.rules(staged=True), repo.commit().rules()) == ([], [])


@pytest.mark.parametrize("staged", [True, False])
def test_a_rename_is_no_deletion_and_its_lines_may_follow(repo, staged):
    repo.write(NEW_LOG, repo.read(LOG)).remove(LOG).replace(METRICS, LOG, NEW_LOG)
    assert (repo.stage().rules(staged=True) if staged else repo.rules(base="main")) == []


def test_deleting_a_file_that_is_no_log(repo):
    assert (
        repo.write("docs/artifacts/notes.md", "# Notes\n")
        .commit()
        .remove("docs/artifacts/notes.md")
        .stage()
        .rules(staged=True)
        == []
    )


@pytest.mark.parametrize(
    ("change", "allowed"),
    [
        (lambda text: text.replace("84000", "1000"), False),
        (lambda text: "", False),
        (lambda text: text.replace("\n", "\r\n"), True),
        (lambda text: text.replace(", ", ","), True),
        (lambda text: metrics_line(".magi-lint.yaml") + text, True),
        (lambda text: text.replace("{broken\n", ""), True),
    ],
)
def test_earlier_lines_stay(repo, change, allowed):
    repo.append(METRICS, "{broken\n").commit()
    repo.write(METRICS, change(repo.read(METRICS))).stage()
    assert repo.rules(staged=True, select=["metrics/rewritten"]) == ["metrics/rewritten"] * (not allowed)


def test_base_starts_at_the_merge_base(repo):
    repo.git("branch", "topic")
    repo.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).append(METRICS, metrics_line()).commit().git("switch", "-q", "topic")
    assert repo.rules(base="main") == []
    assert repo.remove(LOG).commit().rules(base="main") == ["log/deleted"]


def test_a_base_that_cannot_be_resolved(repo):
    ran = repo.cli("--base", "origin/main")
    assert ran.status == 2
    assert "git fetch" in ran.err


def test_history_needs_git(healthy):
    assert "need git" in healthy.cli("--staged").err


def test_a_config_that_is_not_staged_does_not_count(repo):
    repo.git("rm", "-q", ".magi-lint.yaml")
    ran = repo.write(NEW_LOG, log(SYNTHESIS)).stage().configure("rules: {probe: off}").cli("--staged")
    assert ran.status == 1
    assert ".magi-lint.yaml is not staged" in ran.err


def test_a_log_deleted_with_its_whole_project(folder):
    folder.write("pkg/.magi-lint.yaml", "").write(f"pkg/{NEW_LOG}", log()).init().commit().git("rm", "-rq", "pkg")
    found = folder.check(staged=True, allow_empty=True)
    assert [(finding.rule, finding.path) for finding in found] == [("log/deleted", f"pkg/{NEW_LOG}")]


def test_a_log_renamed_out_of_sight_is_said(repo):
    repo.git("mv", LOG, LOG + ".bak")
    gaps = repo.cli("--staged", "--format", "json").json["summary"]["not_checked"]
    assert "renamed-log" in [gap["reason"] for gap in gaps]


def test_the_hook_speaks_of_a_log_renamed_out_of_sight(folder):
    folder.write(NEW_LOG, "Mode: lightweight\n").init().commit().git("mv", NEW_LOG, NEW_LOG + ".bak")
    assert "not read as one" in folder.cli("--hook", "--root", str(folder.path)).out
