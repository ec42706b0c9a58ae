"""A checkout as Git for Windows makes it by default: CRLF on disk and LF in git."""

import pytest

from tests.support import ADR, LOG, METRICS, Folder


@pytest.fixture
def clone(repo, tmp_path):
    repo.write("src/a.py", "x = 1\n# ADR-0001\n").append(LOG, "\n[fill in: more]\n").commit()
    settings = ("-c", "core.autocrlf=true", "-c", "core.ignorecase=true", "-c", "core.symlinks=false")
    repo.git("clone", "-q", *settings, ".", str(tmp_path / "clone"))
    clone = Folder(tmp_path / "clone")
    assert "\r\n" in clone.read(LOG)
    return clone


def test_line_ends_alone_make_nothing_new_or_rewritten(clone):
    for path in (LOG, ADR):
        clone.append(path, "\r\n")
    clone.write(METRICS, clone.read(METRICS))
    for _ in range(2):
        assert [(finding.rule, finding.new) for finding in clone.check()] == [("log/placeholder", False)]
        assert clone.stage().cli("check", "--hook").status == 0


def test_fix_still_sees_which_commit_wrote_a_line(clone):
    clone.git("mv", ADR, ADR.replace("0001", "0003"))
    assert clone.cli("--fix").status == 0
    assert clone.read("src/a.py") == "x = 1\r\n# ADR-0003\r\n"
