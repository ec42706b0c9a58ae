import os
import shutil

import pytest


@pytest.fixture
def team(folder):
    """A repository with faults, and no trace of magi-lint."""
    return folder.copy_example("faulty").remove(".magi-lint.yaml").init().commit()


@pytest.fixture
def only(tmp_path, monkeypatch):
    """Leaves on PATH the shell's tools, git and the named programs: magi-lint's environment is not active."""
    if os.name == "nt":
        pytest.skip("it builds a PATH of symbolic links")
    path = os.environ["PATH"]

    def leave(*programs):
        folder = tmp_path / "-".join(["bin", *programs])
        folder.mkdir()
        for name in ("git", "sh", "bash", "dirname", *programs):
            (folder / name).symlink_to(shutil.which(name, path=path))
        monkeypatch.setenv("PATH", str(folder))
        return folder

    return leave
