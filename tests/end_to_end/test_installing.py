"""The package as users get it. These tests fetch its dependencies."""

import sys

import pytest
import yaml

from tests.support import CONFIRMED, METRICS, NEW_LOG, SYNTHESIS, log, metrics_line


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
    succeed(repo.cli("init", "--yes", "--repo", source.path, "--rev", source.git("rev-parse", "HEAD")))
    assert yaml.safe_load(repo.read(".pre-commit-config.yaml"))["repos"][0]["hooks"] == [{"id": "magi-lint"}]
    ran = repo.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).stage().run("git", "commit", "-m", "x")
    assert (ran.status, "metrics/probe-unlogged" in ran.text) == (1, True)
    succeed(repo.append(METRICS, metrics_line()).stage().run("git", "commit", "-m", "x"))
