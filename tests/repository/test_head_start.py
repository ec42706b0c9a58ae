import os
import subprocess

import pytest

from magi_lint.repository.head_start import HeadStart
from tests.support import NEW_LOG, log


def test_it_gives_what_subprocess_gives():
    command = ["seq", "100000"]
    assert HeadStart(command, os.environ).output() == subprocess.check_output(command)


@pytest.mark.parametrize("command", [["sh", "-c", "echo part; exit 1"], ["no-such-program"]])
def test_a_failure_gives_nothing(command):
    assert HeadStart(command, os.environ).output() is None


def test_closing_does_not_wait_for_unread_output():
    assert not HeadStart(["yes"], os.environ).close()


def test_a_system_without_the_call_gets_the_same_findings(repo, monkeypatch):
    monkeypatch.delattr(os, "POSIX_SPAWN_OPEN")
    assert repo.write(NEW_LOG, log()).stage().errors(staged=True) == ["probe/missing"]


def test_a_broken_index_is_named(repo):
    ran = repo.write(".git/index", "broken").cli("--staged")
    assert (ran.status, "index" in ran.err) == (2, True)
