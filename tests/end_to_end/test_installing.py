"""The package as users get it. These tests fetch its dependencies."""

import json
import shutil
import sys

import pytest
import yaml

from tests.support import CHECKOUT, CONFIRMED, LOG, METRICS, NEW_LOG, SYNTHESIS, Folder, log, metrics_line


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The checkout as a repository of its own, uncommitted work included."""
    copy = Folder(tmp_path_factory.mktemp("source"))
    for name in ("magi_lint", "schemas", "hooks"):
        shutil.copytree(CHECKOUT / name, copy.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml", "action.yml"):
        shutil.copy(CHECKOUT / name, copy.path)
    return copy.init().commit()


def succeed(ran):
    assert ran.status == 0, ran.text


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_gives_the_same_findings(source, folder, tmp_path, origin):
    programs = tmp_path / "environment/bin"
    succeed(folder.run(sys.executable, "-m", "venv", str(programs.parent)))
    requirement = f"git+{source.path.as_uri()}"
    if origin == "wheel":
        succeed(folder.run(str(programs / "pip"), "wheel", "--no-deps", "-w", str(tmp_path / "dist"), str(source.path)))
        (requirement,) = map(str, (tmp_path / "dist").iterdir())
    succeed(folder.run(str(programs / "pip"), "install", requirement))
    folder.copy_example("faulty").append(METRICS, metrics_line(timestamp="soon"))
    arguments = ("--format", "json", "--lang", "ja")
    assert folder.run(str(programs / "magi-lint"), *arguments) == folder.cli(*arguments)
    succeed(folder.run(str(programs / "magi-lint"), "report", "--output", "page.html"))
    assert list(programs.parent.glob("lib/*/site-packages/magi_lint/py.typed"))


def test_the_published_hook(source, repo):
    entry = {"repo": str(source.path), "rev": source.git("rev-parse", "HEAD"), "hooks": [{"id": "magi-lint"}]}
    succeed(repo.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [entry]})).run("pre-commit", "install"))
    ran = repo.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).stage().run("git", "commit", "-m", "x")
    assert (ran.status, "metrics/probe-unlogged" in ran.text) == (1, True)
    succeed(repo.append(METRICS, metrics_line()).stage().run("git", "commit", "-m", "x"))


def test_the_action_on_a_pull_request(source, repo, tmp_path):
    repo.git("switch", "-qc", "topic")
    repo.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).remove(LOG).remove(METRICS).commit().commit().git(
        "switch", "-q", "main"
    )
    repo.commit().git("clone", "-q", "--depth=1", "--branch=topic", repo.path.as_uri(), str(tmp_path / "workspace"))
    workspace = Folder(tmp_path / "workspace")
    install, lint = (step for step in yaml.safe_load(source.read("action.yml"))["runs"]["steps"] if "run" in step)
    runner = {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_ACTION_PATH": str(source.path),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }

    def step(script, **variables):
        assert "${{" not in script["run"]
        return workspace.run(
            "bash", "-eo", "pipefail", "-c", script["run"], **dict.fromkeys(script["env"], "") | runner | variables
        )

    succeed(step(install, PYTHON=sys.executable))
    ran = step(
        lint,
        GITHUB_BASE_REF="main",
        INPUT_ARGS="--metrics-optional --ignore 'log/file-name, adr'",
        INPUT_SARIF_FILE="a b.sarif",
    )
    assert ran.status == 1, ran.text
    assert ran.out.startswith("::warning title=magi-lint::1 probe was not checked")
    assert f"::error file={LOG},line=1" in ran.out
    assert [result["ruleId"] for result in json.loads(workspace.read("a b.sarif"))["runs"][0]["results"]] == [
        "metrics/rewritten",
        "log/deleted",
    ]
    assert "log/deleted" in (tmp_path / "summary").read_text(encoding="utf-8")
    assert step(lint, INPUT_ARGS="--metrics-optional").status == 0
    assert step(lint, INPUT_BASE="no-such-branch").status == 2
    assert (
        step(lint, INPUT_ARGS="$(touch made)", INPUT_ROOT="`touch made`").status,
        "made" in workspace.contents(),
    ) == (2, False)
