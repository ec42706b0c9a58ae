"""A pytest plugin for `tests/wine`. It skips each test at the point where it needs what Wine lacks."""

import locale
import os
import subprocess
import sys
from collections import Counter
from concurrent import futures

import pytest
from hypothesis import settings

_ABSENT = ("git", "sh", "bash", "pre-commit", "prek")
_NO_POOL = "any process pool hangs in Wine 8"

# The report is read on Linux. pytest takes its encoding from this stream before any hook runs.
sys.stdout.reconfigure(encoding="utf-8")


def pytest_configure():
    if (encoding := locale.getencoding()) != "cp932":
        raise pytest.UsageError(f"the code page is {encoding}, and should be cp932")
    # Files are slow here, and a fault of the system shows in a few examples. `make test` runs them all.
    settings.register_profile("wine", settings.get_profile("quick"), max_examples=20)
    settings.load_profile("wine")


def pytest_collection_modifyitems(items):
    for item in items:
        if "repo" in item.fixturenames:  # skipping it later would leave a language server waiting
            item.add_marker(pytest.mark.skip("needs git"))
        if "spawned_worker" in item.name:  # its pool is in a child, where the patch below does not reach
            item.add_marker(pytest.mark.skip(_NO_POOL))


def pytest_runtest_logreport(report):
    """A test that times out ends the run with no summary, so each failure is named at once."""
    if report.failed:
        print(f"\nFAILED {report.nodeid}", flush=True)


def pytest_terminal_summary(terminalreporter):
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    for reason, number in reasons.most_common():
        terminalreporter.write_line(f"{number:5} {reason}")


@pytest.fixture(autouse=True, scope="session")
def _skip_programs_and_pools():
    run = subprocess.run

    def run_or_skip(command, *arguments, **options):
        if command[0] in _ABSENT:
            pytest.skip(f"needs {command[0]}")
        return run(command, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(subprocess, "run", run_or_skip)
        patch.setattr(futures, "ProcessPoolExecutor", lambda *_, **__: pytest.skip(_NO_POOL))
        yield


@pytest.fixture(autouse=True)
def _skip_symbolic_links(monkeypatch, tmp_path):
    """It asks for `tmp_path` first, since pytest makes a symbolic link for that."""
    monkeypatch.setattr(os, "symlink", lambda *_, **__: pytest.skip("Wine 8 makes no symbolic links"))
