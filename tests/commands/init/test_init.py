"""What `init` writes and says. test_with_git.py follows it up with real commits."""

import json
import os
import subprocess
import sys
import threading

import pytest
import yaml
from pre_commit.clientlib import load_config

from magi_lint.repository.transaction import project_lock
from tests.support import CONFIRMED, METRICS, NEW_LOG, SYNTHESIS, Folder, log

HOOKS = ".pre-commit-config.yaml"
CONFIG = ".magi-lint.yaml"
BASELINE = ".magi-lint-baseline.json"
WORKFLOW = ".github/workflows/magi-lint.yml"
ALL = ("init", "--workflow", "--baseline", "--agent", "claude")
EXCUSE = ("init", "--yes", "--no-hooks")
ORIGIN = ("--repo", "https://github.com/example/magi-lint", "--rev", "v1")
THEIRS = "-   repo: local  # ours\n    hooks:\n    -   {id: a, name: a, entry: a, language: system}\n"
LATE_LOG = "docs/artifacts/2026-10-01-magi-gates.md"
NO_MODE = log(CONFIRMED, SYNTHESIS, mode="")


def test_from_red_to_green_and_nothing_the_second_time(team):
    before = team.contents()
    assert ("Would create" in team.cli(*ALL, "--dry-run").out, team.contents()) == (True, before)
    assert "Found 2 logs." in team.cli(*ALL).out
    after = team.contents()
    assert ("Nothing to write." in team.cli(*ALL).out, team.contents()) == (True, after)
    assert team.stage().run("pre-commit", "run").status == 0


def test_it_offers_and_does_not_decide(team):
    out = team.ignore_metrics().write(".gitignore", "*.log\n").commit().cli("init").out
    assert all(text in out for text in ("--workflow", "--baseline", f"{METRICS} merge=union", "--metrics-optional"))
    assert all(text in out for text in ("`*.log` at .gitignore:1", f"`!{METRICS}`", "--hooks"))
    assert team.git("status", "--short").split() == ["??", CONFIG, "??", HOOKS]
    assert "optional" not in team.read(CONFIG)
    assert not (team.path / ".git/hooks/pre-commit").exists()


def test_a_dry_run_of_every_step_changes_nothing(team):
    before = team.ignore_metrics().contents(), team.read(".git/config"), team.git("status", "--short")
    assert "Would stage" in team.cli("init", "--yes", "--metrics", "track", "--dry-run").out
    assert (team.contents(), team.read(".git/config"), team.git("status", "--short")) == before
    assert not (team.path / ".git/hooks/pre-commit").exists()


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        (f"# top\nrepos:\n{THEIRS}", "\n# CI\nci:\n  skip: [a]\n"),
        (f"repos:\n{THEIRS}".replace("\n", "\r\n"), ""),
        (f"repos:\n{THEIRS}".rstrip(), ""),
        ("fail_fast: true\n", ""),
        ("repos:", "\n"),
        ("repos: [{repo: meta, hooks: [{id: identity}]}", "]\n"),
    ],
    ids=range(6),
)
def test_the_pre_commit_config_is_only_added_to(team, head, tail):
    team.write(HOOKS, head + tail).cli("init", "--repo", "https://example.invalid/magi-lint", "--rev", "1.0")
    text = team.read(HOOKS)
    assert (text.startswith(head), text.endswith(tail), text.count("id: magi-lint")) == (True, True, 1)
    assert load_config(str(team.path / HOOKS))["repos"][-1]["rev"] == "1.0"


def test_a_broken_pre_commit_config_stops_everything(team):
    before = team.write(HOOKS, "repos: [\n").contents()
    ran = team.cli("init", "--yes")
    assert (ran.status, "id: magi-lint" in ran.err, team.contents()) == (2, True, before)


def test_a_sound_one_that_cannot_be_added_to_gets_the_plain_hook(team):
    text = "shared: &shared [{repo: meta, hooks: []}]\nrepos: *shared\n"
    ran = team.write(HOOKS, text).cli("init", "--yes")
    assert (ran.status, "id: magi-lint" in ran.out, team.read(HOOKS)) == (0, True, text)
    assert "--staged" in team.read(".git/hooks/pre-commit")


def test_one_file_that_cannot_be_written_stops_all(team, only):
    only()
    before = team.ignore_metrics().contents()
    (team.path / ".gitignore").chmod(0o444)
    ran = team.cli("init", "--yes", "--metrics", "track")
    assert (ran.status, ".gitignore is read-only" in ran.err, team.contents()) == (2, True, before)
    assert not (team.path / ".git/hooks/pre-commit").exists()


@pytest.mark.parametrize(("command", "file"), [("init", CONFIG), ("baseline", BASELINE)])
def test_it_waits_for_the_lock(team, command, file):
    assert team.cli(command, "--dry-run").status == 0
    writer = threading.Thread(target=team.cli, args=[command])
    with project_lock(str(team.path.resolve())):
        writer.start()
        writer.join(0.5)
        assert (writer.is_alive(), file in team.contents()) == (True, False)
    writer.join()
    assert file in team.contents()


def test_agents(team):
    theirs = '{"model":   "x", "hooks": {"Stop": [{"hooks": []}]}}'
    team.write(".claude/settings.json", theirs)
    out = team.cli("init", "--agent", "claude", "--agent", "codex", "--agent", "gemini").out
    text = team.read(".claude/settings.json")
    assert (text.startswith('{"model":   "x"'), len(json.loads(text)["hooks"]["Stop"])) == (True, 2)
    assert all("agent-hook" in team.read(path) for path in (".codex/hooks.json", ".gemini/settings.json"))
    assert ("until you approve it" in out, ".cursor/hooks.json" in team.contents()) == (True, False)


def test_a_project_in_a_sub_folder(folder):
    for name in ("clinic2", "clinic"):
        Folder(folder.init().path / name).copy_example("faulty").cli("init")
    hooks = [hook for repo in yaml.safe_load(folder.read(HOOKS))["repos"] for hook in repo["hooks"]]
    assert [hook["args"] for hook in hooks] == [["--root", "clinic2"], ["--root", "clinic"]]
    assert "verdict/wrong-branch" in folder.stage().run("pre-commit", "run").out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".magi-lint.yml", "since:\n    log: 2020-01-01  # ours\n"),
        ("pyproject.toml", "[tool.magi-lint.since]\nlog = 2020-01-01  # ours\n"),
    ],
)
def test_a_config_of_the_users_is_only_added_to(repo, name, text):
    repo.remove(CONFIG).write(name, text).commit().ignore_metrics().cli(*EXCUSE)
    assert (repo.read(name).startswith(text), "optional" in repo.read(name)) == (True, True)
    assert (repo.remove(METRICS).rules(), CONFIG in repo.contents()) == ([], False)


def test_a_setting_of_the_users_is_not_overruled(team):
    text = "metrics: {optional: false}\n"
    out = team.configure(text).ignore_metrics().cli(*EXCUSE).out
    assert (team.read(CONFIG), "by hand:\nmetrics:\n  optional: true" in out) == (text, True)


def test_the_metrics_file_is_no_topic_without_probes(folder):
    out = folder.init().write(".gitignore", "*.log\n").cli(*EXCUSE).out
    assert ("metrics" in out + folder.read(CONFIG), "Found no records yet." in out) == (False, True)


def test_the_flag_makes_a_baseline_and_never_adds_to_one(team):
    team.cli("init", "--baseline")
    before = team.read(BASELINE)
    out = team.write(LATE_LOG, NO_MODE).cli("init", "--baseline").out
    assert (team.read(BASELINE), "will still fail on 2 errors" in out) == (before, True)


def test_an_error_that_no_baseline_holds_is_named(repo):
    out = repo.write(NEW_LOG, "<!-- magi-lint: ignore nothing/such -- why -->\n" + NO_MODE).cli(*EXCUSE).out
    assert f"No baseline can hold waiver/invalid, so a check will still fail at {NEW_LOG}:1" in out


def test_outside_git(folder):
    out = folder.copy_example("faulty").cli("init", "--yes", "--metrics", "track").out
    assert ("no git repository" in out, folder.rules()) == (True, [])


def test_yes_adds_only_a_workflow_that_can_pass(team):
    assert (team.cli(*EXCUSE, *ORIGIN).status, WORKFLOW in team.contents()) == (0, False)
    assert (team.write(".github/CODEOWNERS", "").cli(*EXCUSE).status, WORKFLOW in team.contents()) == (0, False)
    team.cli(*EXCUSE, *ORIGIN)
    workflow = yaml.safe_load(team.read(WORKFLOW))
    assert workflow[True] == ["push", "pull_request", "merge_group"]  # YAML 1.1 reads `on` so
    assert workflow["jobs"]["records"]["steps"][-1]["uses"] == "example/magi-lint@v1"


def test_the_workflows_own_command_judges_a_push(repo, tmp_path):
    before = repo.git("rev-parse", "HEAD")
    repo.cli("init", "--workflow")
    step = yaml.safe_load(repo.read(WORKFLOW))["jobs"]["records"]["steps"][-1]
    repo.write(METRICS, "").git("rm", "-rq", "docs/artifacts")
    event = {"ref": "refs/heads/main", "before": before, "after": repo.commit().git("rev-parse", "HEAD")}
    (tmp_path / "event.json").write_text(json.dumps(event))
    runner = {"GITHUB_EVENT_NAME": "push", "GITHUB_EVENT_PATH": str(tmp_path / "event.json")}
    ran = repo.run("bash", "-ec", step["run"], **step["env"], **runner)
    assert (ran.status, "log/deleted" in ran.out) == (1, True)


@pytest.mark.parametrize("arguments", [("init",), ("init", "--yes", "--no-hooks"), ("baseline",)])
def test_japanese(team, arguments):
    team.ignore_metrics()
    by_flag = team.cli(*arguments, "--dry-run", "--lang", "ja").out
    for out in (by_flag, team.configure("lang: ja\n").cli(*arguments).out):
        assert [line for line in out.splitlines() if line and line.isascii()] == []


@pytest.mark.skipif(os.name == "nt", reason="it needs a pseudo-terminal")
def test_a_terminal_is_asked_each_step_once(team, only):
    only()
    team.ignore_metrics().write(LATE_LOG, NO_MODE).write(NEW_LOG, NO_MODE).commit()
    answers = {"Track it": "", "absence": "", "baseline": "y", "hooks": "", "workflow": "", "Claude": ""}
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "magi_lint", "init"]
    with (
        subprocess.Popen(command, cwd=team.path, stdin=theirs, stdout=theirs, stderr=theirs) as child,
        open(ours, "r+b", 0) as keys,
    ):
        os.close(theirs)
        for topic, answer in answers.items():
            heard = b""
            while not heard.endswith(b"]: "):
                heard += keys.read(1)
            assert topic in heard.decode()
            keys.write(answer.encode() + b"\n")
        assert child.wait(60) == 0
    assert yaml.safe_load(team.read(CONFIG)) == {"version": 1, "metrics": {"optional": True}}
    assert team.git("status", "--short").split() == ["A", BASELINE, "A", CONFIG]
    assert team.run("git", "commit", "-m", "adopt").status == 0
