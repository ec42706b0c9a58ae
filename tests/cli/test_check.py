import json

import pytest

from tests.support import LOG, NEW_LOG, SYNTHESIS, Folder, log


@pytest.fixture
def faulty(folder):
    return (
        folder.copy_example("faulty").write(NEW_LOG, log(SYNTHESIS)).write(NEW_LOG.replace("11", "12"), log(SYNTHESIS))
    )


def test_statistics_count_each_rule(faulty):
    ran = faulty.cli("--statistics")
    assert (ran.status, ran.out.splitlines()[:2]) == (
        1,
        ["2  error    probe/missing", "1  error    atoms/state-columns"],
    )
    assert "Found 5 errors" in ran.out
    assert faulty.cli("--statistics", "--format", "json").json["summary"]["by_rule"]["probe/missing"] == 2


def test_one_run_gives_annotations_and_sarif(faulty):
    ran = faulty.cli("--format", "github", "--sarif-file", "found.sarif")
    assert ran.out.count("::error ") == len(json.loads(faulty.read("found.sarif"))["runs"][0]["results"]) == 5


@pytest.mark.parametrize("flag", ["--output", "--sarif-file"])
@pytest.mark.parametrize("config", [True, False])
def test_no_output_replaces_a_nested_project_s_record(repo, flag, config):
    clinic = Folder(repo.path / "clinic").copy_example("healthy")
    before = (clinic if config else clinic.remove(".magi-lint.yaml")).contents()
    assert (repo.cli(flag, f"clinic/{LOG}").status, clinic.contents()) == (2, before)
    assert clinic.cli("--root", ".", flag, f"../{LOG}").status == 2
    assert repo.cli(flag, "clinic/report.txt").status == 0


def test_no_output_replaces_an_excluded_record(healthy):
    assert healthy.configure("exclude: [docs/artifacts]").cli("--output", LOG).status == 2


def test_a_diff_shows_a_record_s_escapes_as_text(repo):
    repo.replace(LOG, "> **[WARNING by gabriel]**", "\x1b[2J ##[error]x\n::error::y\n\n> [WARNING by gabriel]")
    ran = repo.cli("--diff")
    assert " \\x1b[2J ##\\[error]x\n \\::error::y\n" in ran.out
    assert "--output writes one that applies" in ran.err
    repo.cli("--diff", "--output", "fix.patch")
    assert (repo.run("git", "apply", "fix.patch").status, repo.rules()) == (0, [])


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_a_first_push_judges_what_is_pushed_and_not_the_checkout(repo, tmp_path, runner):
    hook = {"id": "m", "name": "m", "entry": "magi-lint check --hook", "language": "system", "always_run": True}
    config = {"repos": [{"repo": "local", "hooks": [hook | {"pass_filenames": False}]}]}
    repo.write(".pre-commit-config.yaml", json.dumps(config)).commit().git("switch", "-qc", "topic")
    repo.write(NEW_LOG, log(SYNTHESIS)).commit().git("switch", "-q", "main")
    repo.git("init", "-q", "--bare", str(tmp_path / "remote"))
    repo.git("remote", "add", "origin", str(tmp_path / "remote"))
    assert repo.run(runner, "install", "--hook-type", "pre-push").status == 0
    refused = repo.run("git", "push", "origin", "topic")
    assert (refused.status, "probe/missing" in refused.text) == (1, True)
    repo.git("switch", "-q", "topic")
    assert repo.run("git", "push", "origin", "main").status == 0


@pytest.mark.parametrize(("under_pre_commit", "status"), [("", 1), ("1", 0)])
def test_a_hook_reads_the_index_unless_pre_commit_has_prepared_the_disk(repo, monkeypatch, under_pre_commit, status):
    monkeypatch.setenv("PRE_COMMIT", under_pre_commit)
    sound = repo.read(LOG)
    assert repo.append(LOG, "\n[fill in the date]\n").stage().write(LOG, sound).cli("--hook").status == status
