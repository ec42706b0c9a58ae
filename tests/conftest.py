import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import Folder

_PATIENT = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=100, derandomize=True, **_PATIENT)
settings.register_profile("fuzz", max_examples=5000, derandomize=False, **_PATIENT)
settings.load_profile("quick")
# As the command does. By default the collector takes a good part of the suite's time.
gc.set_threshold(100_000, 50, 100)


@pytest.fixture(autouse=True, scope="session")
def _own_environment(tmp_path_factory):
    """The tests may themselves run inside a hook, on a runner, or under a Japanese locale."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_", "PRE_COMMIT", "MAGI_LINT", "LC_", "NO_COLOR")) or name == "CI":
                patch.delenv(name)
        home = tmp_path_factory.mktemp("home")
        (home / "gitconfig").write_text(
            "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
            "[maintenance]\nauto = false\n"
        )
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        # Thousands of repositories would each get a copy of git's sample hooks.
        for name in ("hooks", "info"):
            (home / "template" / name).mkdir(parents=True)
        patch.setenv("GIT_TEMPLATE_DIR", str(home / "template"))
        patch.setenv("LANG", "C.UTF-8")
        patch.setenv("MAGI_LINT_CACHE_DIR", str(home / "cache"))
        patch.setenv("PRE_COMMIT_HOME", str(home / "pre-commit"))
        patch.setenv("PREK_HOME", str(home / "prek"))
        patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        yield


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "project")


@pytest.fixture
def healthy(folder):
    return folder.copy_example("healthy")


@pytest.fixture
def repo(healthy):
    return healthy.init().commit()
