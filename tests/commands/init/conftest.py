import os
import shutil

import pytest

from tests.warm_folder import folder  # noqa: F401


@pytest.fixture
def team(folder):  # noqa: F811
    """A repository with faults, and no trace of magi-lint."""
    return folder.copy_example("faulty").remove(".magi-lint.yaml").init().commit()


@pytest.fixture
def only(tmp_path, monkeypatch):
    """Leaves on PATH the shell's tools, git and the named programs: magi-lint's environment is not active."""
    if os.name == "nt":
        pytest.skip("it builds a PATH of symbolic links")
    path = os.environ["PATH"]

    def leave(*programs):
        kept = tmp_path / "-".join(["bin", *programs])
        kept.mkdir()
        for name in ("git", "sh", "bash", "dirname", *programs):
            (kept / name).symlink_to(shutil.which(name, path=path))
        monkeypatch.setenv("PATH", str(kept))
        return kept

    return leave
