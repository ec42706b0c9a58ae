"""A pytest plugin for Wine, where there is no git: it skips each test at the point where it starts git."""

import subprocess

import pytest

_ABSENT = ("git", "sh", "bash", "pre-commit", "prek")


@pytest.fixture(autouse=True)
def _skip_without_git(monkeypatch):
    run = subprocess.run

    def run_or_skip(command, *arguments, **options):
        if command[0] in _ABSENT:
            pytest.skip(f"needs {command[0]}")
        return run(command, *arguments, **options)

    monkeypatch.setattr(subprocess, "run", run_or_skip)
