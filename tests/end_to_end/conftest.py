import shutil

import pytest

from tests.support import CHECKOUT, Folder
from tests.warm_folder import folder  # noqa: F401


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """The checkout as a repository of its own, uncommitted work included."""
    copy = Folder(tmp_path_factory.mktemp("source"))
    for name in ("magi_lint", "schemas", "hooks"):
        shutil.copytree(CHECKOUT / name, copy.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml", "action.yml"):
        shutil.copy(CHECKOUT / name, copy.path)
    return copy.init().commit()
