"""A pytest plugin that skips each test at the point where it needs what Wine lacks."""

import os
import subprocess
from concurrent import futures

import pytest

_ABSENT = ("git", "sh", "bash", "pre-commit", "prek")


@pytest.fixture(autouse=True, scope="session")
def _skip_programs_and_pools():
    run = subprocess.run

    def run_or_skip(command, *arguments, **options):
        if command[0] in _ABSENT:
            pytest.skip(f"needs {command[0]}")
        return run(command, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subprocess, "run", run_or_skip)
        patch.setattr(futures, "ProcessPoolExecutor", lambda *_, **__: pytest.skip("any pool hangs in Wine 8"))
        yield


@pytest.fixture(autouse=True)
def _skip_symbolic_links(monkeypatch, tmp_path):
    """It asks for `tmp_path` first, since pytest makes a symbolic link for that."""
    monkeypatch.setattr(os, "symlink", lambda *_, **__: pytest.skip("Wine 8 makes no symbolic links"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except Exception as error:
        if "needs ast-grep" in str(error):
            pytest.skip("Wine 8 cannot load ast-grep")
        raise
