import json

import pytest

from tests.support import METRICS, Folder

HOOKS = ".pre-commit-config.yaml"
ALL = ("init", "--workflow", "--baseline", "--claude-hook")
THEIRS = "-   repo: local  # ours\n    hooks:\n    -   {id: a, name: a, entry: a, language: system}\n"


@pytest.fixture
def team(folder):
    return folder.copy_example("faulty").remove(".magi-lint.yaml").init().commit()


def test_from_red_to_green_and_nothing_the_second_time(team):
    before = team.contents()
    assert ("Would create" in team.cli(*ALL, "--dry-run").out, team.contents()) == (True, before)
    assert "Found 2 logs." in team.cli(*ALL).out
    after = team.contents()
    assert ("Nothing to write." in team.cli(*ALL).out, team.contents()) == (True, after)
    assert team.stage().run("pre-commit", "run").status == 0


def test_it_offers_and_does_not_decide(team):
    out = team.ignore_metrics().cli("init").out
    assert all(text in out for text in ("--workflow", "--baseline", f"{METRICS} merge=union", "--metrics-optional"))
    assert team.git("status", "--short").split() == ["??", ".magi-lint.yaml", "??", HOOKS]
    assert "optional" not in team.read(".magi-lint.yaml")


@pytest.mark.parametrize(
    ("head", "tail"),
    [
        (f"# top\nrepos:\n{THEIRS}", "\n# CI\nci:\n  skip: [a]\n"),
        (f"repos:\n{THEIRS}".replace("\n", "\r\n"), ""),
        (f"repos:\n{THEIRS}".rstrip(), ""),
        ("fail_fast: true\n", ""),
    ],
    ids=range(4),
)
def test_the_pre_commit_config_is_only_added_to(team, head, tail):
    team.write(HOOKS, head + tail).cli("init", "--repo", "https://example.invalid/magi-lint", "--rev", "v1")
    text = team.read(HOOKS)
    assert (text.startswith(head), text.endswith(tail), text.count("id: magi-lint")) == (True, True, 1)
    assert team.run("pre-commit", "validate-config").status == 0


def test_an_empty_list_of_repos(team):
    assert (team.write(HOOKS, "repos: []\n").cli("init").status, team.run("pre-commit", "validate-config").status) == (
        0,
        0,
    )


@pytest.mark.parametrize("text", ["repos: [{repo: meta, hooks: []}]\n", "repos: [\n"])
def test_a_config_it_cannot_add_to_is_left_alone(team, text):
    before = team.write(HOOKS, text).contents()
    ran = team.cli("init")
    assert (ran.status, "id: magi-lint" in ran.err, team.contents()) == (2, True, before)


def test_claude_settings_keep_what_they_hold(team):
    theirs = {"model": "x", "hooks": {"Stop": [{"hooks": []}]}}
    team.write(".claude/settings.json", json.dumps(theirs)).cli("init", "--claude-hook")
    settings = json.loads(team.read(".claude/settings.json"))
    assert (settings["model"], settings["hooks"]["Stop"][0], len(settings["hooks"]["Stop"])) == ("x", {"hooks": []}, 2)


def test_a_project_in_a_sub_folder(folder):
    Folder(folder.init().path / "clinic").copy_example("faulty").cli("init")
    assert "clinic" in folder.read(HOOKS)
    assert "verdict/wrong-branch" in folder.stage().run("pre-commit", "run").out
