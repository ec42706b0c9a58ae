"""The package as users get it. These tests fetch its dependencies."""

import os
import shutil
import sys
import venv
from pathlib import Path

import pytest
import yaml

from tests.support import CONFIRMED, METRICS, NEW_LOG, SYNTHESIS, log, metrics_line


def succeed(ran):
    assert ran.status == 0, ran.text


@pytest.fixture(autouse=True)
def _no_bytecode(monkeypatch):
    monkeypatch.setenv("PIP_COMPILE", "0")


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """Of one environment, so that the dependencies are installed once."""
    path = tmp_path_factory.mktemp("environment")
    venv.create(path, symlinks=os.name != "nt")
    return path / ("Scripts" if os.name == "nt" else "bin")


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_gives_the_same_findings(source, programs, folder, tmp_path, origin):
    pip = (sys.executable, "-m", "pip")
    inside = (*pip, "--python", str(programs.parent))
    requirement = f"git+{source.path.as_uri()}"
    if origin == "wheel":
        succeed(folder.run(*pip, "wheel", "--no-deps", "-w", str(tmp_path / "dist"), str(source.path)))
        (requirement,) = map(str, (tmp_path / "dist").iterdir())
    if shutil.which("magi-lint", path=programs):
        succeed(folder.run(*inside, "uninstall", "--yes", "magi-lint"))
    succeed(folder.run(*inside, "install", requirement))
    folder.copy_example("faulty").append(METRICS, metrics_line(timestamp="soon"))
    arguments = ("--format", "json", "--lang", "ja")
    assert folder.run(str(programs / "magi-lint"), *arguments) == folder.cli(*arguments)
    succeed(folder.run(str(programs / "magi-lint"), "report", "--output", "page.html"))
    assert list(programs.parent.glob("**/site-packages/magi_lint/py.typed"))


def test_the_published_hook(source, repo):
    succeed(repo.cli("init", "--yes", "--repo", source.path, "--rev", source.git("rev-parse", "HEAD")))
    assert yaml.safe_load(repo.read(".pre-commit-config.yaml"))["repos"][0]["hooks"] == [{"id": "magi-lint"}]
    ran = repo.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).stage().run("git", "commit", "-m", "x")
    assert (ran.status, "metrics/probe-unlogged" in ran.text) == (1, True)
    assert list(Path(os.environ["PRE_COMMIT_HOME"]).glob("**/site-packages/ast_grep_py"))
    succeed(repo.append(METRICS, metrics_line()).stage().run("git", "commit", "-m", "x"))
