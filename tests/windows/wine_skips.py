"""A pytest plugin that skips each test at the point where it needs what Wine lacks."""

import os
import subprocess
from concurrent import futures

import pytest

_ABSENT = ("git", "sh", "bash", "pre-commit", "prek")


@pytest.fixture(autouse=True)
def _skip_what_wine_lacks(monkeypatch, tmp_path):
    """It asks for `tmp_path` first, since pytest makes a symbolic link for that."""
    run = subprocess.run

    def run_or_skip(command, *arguments, **options):
        if command[0] in _ABSENT:
            pytest.skip(f"needs {command[0]}")
        return run(command, *arguments, **options)

    monkeypatch.setattr(subprocess, "run", run_or_skip)
    monkeypatch.setattr(os, "symlink", lambda *_, **__: pytest.skip("Wine 8 makes no symbolic links"))
    monkeypatch.setattr(futures, "ProcessPoolExecutor", lambda *_, **__: pytest.skip("any pool hangs in Wine 8"))
