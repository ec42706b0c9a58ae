"""The package as users get it. These tests fetch its dependencies."""

import os
from pathlib import Path

import pytest
import yaml

from tests.support import CONFIRMED, METRICS, NEW_LOG, SYNTHESIS, Folder, log, metrics_line


def succeed(ran):
    assert ran.status == 0, ran.text


@pytest.fixture(scope="module")
def hooked(source, tmp_path_factory):
    """A project with the published hook. The other tests reuse its environment, with the dependencies in it."""
    repo = Folder(tmp_path_factory.mktemp("hooked")).copy_example("healthy").init().commit()
    succeed(repo.cli("init", "--yes", "--repo", source.path, "--rev", source.git("rev-parse", "HEAD")))
    succeed(repo.run("pre-commit", "install-hooks", PIP_COMPILE="0"))
    return repo


@pytest.fixture(scope="module")
def programs(hooked):
    (package,) = Path(os.environ["PRE_COMMIT_HOME"]).glob("*/py_env-*/**/site-packages/ast_grep_py")
    environment = next(folder for folder in package.parents if folder.name.startswith("py_env-"))
    return environment / ("Scripts" if os.name == "nt" else "bin")


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_install_gives_the_same_findings(source, programs, folder, tmp_path, origin):
    pip = (str(programs / "python"), "-m", "pip")
    requirement = f"git+{source.path.as_uri()}"
    if origin == "wheel":
        succeed(folder.run(*pip, "wheel", "--no-deps", "-w", str(tmp_path / "dist"), str(source.path)))
        (requirement,) = map(str, (tmp_path / "dist").iterdir())
    succeed(folder.run(*pip, "install", "--force-reinstall", "--no-deps", "--no-compile", requirement))
    folder.copy_example("faulty").append(METRICS, metrics_line(timestamp="soon"))
    arguments = ("--format", "json", "--lang", "ja")
    assert folder.run(str(programs / "magi-lint"), *arguments) == folder.cli(*arguments)
    succeed(folder.run(str(programs / "magi-lint"), "report", "--output", "page.html"))
    assert list(programs.parent.glob("**/site-packages/magi_lint/py.typed"))


def test_the_published_hook(hooked, programs):
    assert yaml.safe_load(hooked.read(".pre-commit-config.yaml"))["repos"][0]["hooks"] == [{"id": "magi-lint"}]
    ran = hooked.write(NEW_LOG, log(CONFIRMED, SYNTHESIS)).stage().run("git", "commit", "-m", "x")
    assert (ran.status, "metrics/probe-unlogged" in ran.text) == (1, True)
    succeed(hooked.run(str(programs / "python"), "-c", "import ast_grep_py"))
    succeed(hooked.append(METRICS, metrics_line()).stage().run("git", "commit", "-m", "x"))
