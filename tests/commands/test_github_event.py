"""Each event is judged in a clone of one commit, as actions/checkout leaves it."""

import json

import pytest

from tests.support import LOG, METRICS, Folder

NOTHING = "0" * 40


@pytest.fixture
def run(repo, tmp_path, monkeypatch):
    def run(payload, *flags, branch="main"):
        repo.git("clone", "-q", "--depth=1", f"--branch={branch}", repo.path.as_uri(), str(tmp_path / "workspace"))
        (tmp_path / "event.json").write_text(json.dumps({"repository": {"default_branch": "main"}, **payload}))
        monkeypatch.setenv("CI", "true")
        monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
        return Folder(tmp_path / "workspace").cli("--github-event", "--format", "json", *flags)

    return run


def lose_a_log(repo):
    """Gives the commit before."""
    before = repo.git("rev-parse", "HEAD")
    repo.remove(LOG).write(METRICS, "").commit().commit()
    return before


def caught(ran):
    return ran.status == 1 and {"log/deleted", "metrics/rewritten"} <= set(ran.json["summary"]["by_rule"])


def test_a_push(repo, run):
    assert caught(run({"ref": "refs/heads/main", "before": lose_a_log(repo)}))


@pytest.mark.parametrize("before", [NOTHING, "f" * 40], ids=["new", "rewritten"])
def test_a_branch_with_no_commit_before_answers_to_the_default_branch(repo, run, before):
    repo.git("switch", "-qc", "topic")
    lose_a_log(repo)
    assert caught(run({"ref": "refs/heads/topic", "before": before}, branch="topic"))


def test_a_force_push_that_drops_a_log_from_the_default_branch(repo, run):
    repo.git("branch", "kept")
    before = repo.git("rev-parse", "HEAD")
    repo.remove(LOG).write(METRICS, "").stage().git("commit", "-q", "--amend", "--no-edit")
    assert caught(run({"ref": "refs/heads/main", "before": before, "forced": True}))


@pytest.mark.parametrize("before", [NOTHING, "f" * 40], ids=["first", "unreachable"])
def test_a_push_with_nothing_to_compare_says_so(run, before):
    ran = run({"ref": "refs/heads/main", "before": before})
    assert (ran.status, "no change was judged" in ran.err) == (0, True)
    assert [gap["reason"] for gap in ran.json["summary"]["not_checked"]] == ["no-change"]


def test_a_merge_group(repo, run):
    repo.git("switch", "-qc", "queue")
    assert caught(run({"merge_group": {"base_sha": lose_a_log(repo), "base_ref": "refs/heads/main"}}, branch="queue"))


def test_a_pull_request(repo, run):
    repo.git("switch", "-qc", "topic")
    assert caught(run({"pull_request": {"base": {"ref": "main", "sha": lose_a_log(repo)}}}, branch="topic"))


@pytest.mark.parametrize("base", ["main", "origin/main", "refs/heads/main", "v1", "refs/tags/v1", "HEAD~2"])
def test_a_base_that_is_given(repo, run, base):
    repo.git("tag", "v1")
    repo.git("switch", "-qc", "topic")
    lose_a_log(repo)
    assert caught(run({}, "--base", base, branch="topic"))


def test_none_turns_it_off(repo, run):
    ran = run({"ref": "refs/heads/main", "before": lose_a_log(repo)}, "--base", "none")
    assert "log/deleted" not in ran.json["summary"]["by_rule"]


def test_a_base_that_does_not_exist_is_no_pass(run):
    assert run({}, "--base", "elsewhere").status == 2
