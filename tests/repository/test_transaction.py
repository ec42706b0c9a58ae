import os
import shutil
import signal
import subprocess
import sys

import pytest

from magi_lint.base.errors import UsageError
from magi_lint.repository.journal import interruption, work_file
from magi_lint.repository.transaction import FileChange, project_lock
from magi_lint.repository.writing import write_atomically, write_temporary
from tests.support import Folder

BEFORE = {"a.md": b"a", "docs/b.md": b"b", "docs/c.md": b"c"}
AFTER = {"a.md": b"A", "new/deep/b.md": b"B", "docs/d.md": b"d" * 5000}
CHANGES = [
    FileChange("a.md", b"a", b"A"),
    FileChange("docs/b.md", b"b", b"B", moved_to="new/deep/b.md"),
    FileChange("docs/c.md", b"c", None),
    FileChange("docs/d.md", None, b"d" * 5000),
]
TOUCHES = ("open", "os.rename", "os.mkdir", "os.remove", "os.rmdir", "os.chmod")
posix = pytest.mark.skipif(os.name == "nt", reason="needs fork, signals and resource limits")


@pytest.fixture
def files(folder):
    for name, content in BEFORE.items():
        folder.write(name, content)
    return folder


def commit(folder, changes=CHANGES):
    with project_lock(str(folder.path)) as lock:
        lock.commit(changes)
    return lock.notices


def leftovers(folder):
    return list(folder.path.rglob(".magi-lint-*"))


def killed_at(moment, work, events=TOUCHES, naming=""):
    """Whether a child that does `work` lived to be killed just before its nth touch of the disk."""
    if not (child := os.fork()):
        seen = iter(range(1_000_000))

        def watch(event, arguments):
            if event in events and naming in str(arguments) and next(seen) == moment:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)
        try:
            work()
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


def kill_half_way(files):
    assert killed_at(0, lambda: commit(files), ["os.rename"], naming="new/deep/b.md")
    assert files.contents() not in (BEFORE, AFTER)


def test_it_creates_replaces_renames_and_removes_and_leaves_nothing_of_its_own(files):
    assert commit(files) == []
    assert files.contents() == AFTER
    assert not leftovers(files)


@posix
def test_a_kill_at_any_moment_is_told_of_and_ends_in_all_or_none(files):
    files.init().commit()
    moment, half_done = 0, 0
    while killed_at(moment, lambda: commit(files)):
        left = files.contents()
        assert ".magi-lint" not in files.git("status", "--porcelain", "--untracked-files=all")
        assert bool(interruption(str(files.path))) == (left not in (BEFORE, AFTER))
        half_done += bool(commit(files, []))
        assert files.contents() == (AFTER if left == AFTER else BEFORE)
        assert not leftovers(files)
        if left == AFTER:
            files.git("reset", "-q", "--hard")
            files.git("clean", "-qfd")
        moment += 1
    assert half_done == 4


@posix
def test_a_kill_while_undoing_is_undone_too(files):
    kill_half_way(files)
    assert killed_at(1, lambda: commit(files, []), ["os.rename"])
    commit(files, [])
    assert files.contents() == BEFORE


@posix
def test_undoing_keeps_what_was_edited_since_the_kill(files):
    kill_half_way(files)
    files.write("a.md", "mine")
    assert "left as it is: a.md" in commit(files, [])[-1]
    assert files.contents() == BEFORE | {"a.md": b"mine"}


@posix
def test_a_killed_single_write_leaves_nothing_that_git_shows(files):
    files.init().commit()
    assert killed_at(0, lambda: write_atomically(str(files.path / "a.md"), b"A"), ["os.rename"])
    assert leftovers(files)
    assert files.git("status", "--porcelain", "--untracked-files=all") == ""


@posix
@pytest.mark.parametrize(("room", "blamed"), [(0, "a.md"), (4000, "docs/d.md")])
def test_a_full_disk_changes_nothing_and_names_the_file(files, room, blamed):
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        with pytest.raises(UsageError, match=f"^{blamed} could not be written: File too large"):
            commit(files)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert files.contents() == BEFORE
    assert not leftovers(files)
    assert not (files.path / "new").exists()


def test_a_rename_that_fails_undoes_those_before_it(files):
    with pytest.raises(UsageError, match=r"^x+ could not be written"):
        commit(files, [*CHANGES, FileChange("x" * 300, None, b"")])
    assert files.contents() == BEFORE


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (FileChange("docs/c.md", b"other", b"C"), "docs/c.md was changed meanwhile"),
        (FileChange("gone.md", b"", b"C"), "gone.md was changed meanwhile"),
        (FileChange("docs/c.md", None, b"C"), "docs/c.md exists already"),
        (FileChange("docs/c.md", b"c", b"c", moved_to="docs/b.md"), "docs/b.md exists already"),
        (FileChange("../out.md", None, b""), "leads out of the root"),
        (FileChange("a.md", b"a", b"other"), "are one file"),
        (FileChange("a.md/below.md", None, b""), "a.md/below.md could not be written"),
    ],
)
def test_one_refused_change_stops_all(files, change, message):
    with pytest.raises(UsageError, match=message):
        commit(files, [CHANGES[0], change])
    assert files.contents() == BEFORE


def test_an_edit_made_while_the_drafts_are_written_is_kept(files, monkeypatch):
    def with_an_editor_saving(*arguments, **options):
        files.write("docs/b.md", "mine")
        write_temporary(*arguments, **options)

    monkeypatch.setattr("magi_lint.repository.transaction.write_temporary", with_an_editor_saving)
    with pytest.raises(UsageError, match=r"docs/b\.md was changed meanwhile"):
        commit(files)
    assert (files.contents(), leftovers(files)) == (BEFORE | {"docs/b.md": b"mine"}, [])


def test_a_read_only_file_is_never_replaced(files):
    (files.path / "docs/b.md").chmod(0o444)
    with pytest.raises(UsageError, match=r"docs/b\.md is read-only"):
        commit(files)
    with pytest.raises(UsageError, match=r"b\.md is read-only"):
        write_atomically(str(files.path / "docs/b.md"), b"B")
    assert files.contents() == BEFORE


@posix
def test_modes_and_links_are_kept(files):
    (files.path / "a.md").chmod(0o750)
    (files.path / "link.md").symlink_to("a.md")
    commit(files, [FileChange("link.md", b"a", b"A"), CHANGES[0], FileChange("hook", None, b"", mode=0o755)])
    assert (files.path / "link.md").is_symlink()
    assert files.read("a.md") == "A"
    assert [(files.path / name).stat().st_mode & 0o777 for name in ("a.md", "hook")] == [0o750, 0o755]


@pytest.mark.parametrize("journal", ["{", '{"version": 2, "steps": [], "scratch_folders": [], "new_folders": []}'])
def test_a_journal_that_cannot_be_read_stops_writing(files, journal):
    files.write(work_file(str(files.path), "journal.json"), journal)
    assert "cannot read its journal" in interruption(str(files.path))
    with pytest.raises(UsageError, match="cannot read its journal"):
        commit(files)


@pytest.mark.parametrize("error", [FileExistsError, PermissionError])
def test_the_lock_is_tried_again_when_its_folder_is_being_removed(files, monkeypatch, error):
    makedirs, errors = os.makedirs, [error()]

    def racing(*arguments, **options):
        if errors:
            raise errors.pop()
        makedirs(*arguments, **options)

    monkeypatch.setattr(os, "makedirs", racing)
    commit(files)
    assert files.contents() == AFTER


def test_writers_take_turns(files):
    script = """
import os
from magi_lint.repository.transaction import FileChange, project_lock
for _ in range(10):
    with project_lock(os.path.realpath(".")) as lock:
        held = open("a.md", "rb").read()
        lock.commit([FileChange("a.md", held, held + b"+")])
"""
    writers = [subprocess.Popen([sys.executable, "-c", script], cwd=files.path) for _ in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert files.read("a.md") == "a" + "+" * 40


@posix
def test_a_file_outside_the_root_is_undone_too_but_not_from_a_copy_of_the_project(files, tmp_path):
    (outside := tmp_path / "hook").write_bytes(b"old")
    changes = [FileChange(str(outside), b"old", b"new"), *CHANGES]
    assert killed_at(4, lambda: commit(files, changes), ["os.rename"])
    with pytest.raises(UsageError, match="cannot read its journal"):
        commit(Folder(shutil.copytree(files.path, tmp_path / "copy")), [])
    assert outside.read_bytes() == b"new"
    commit(files, [])
    assert (outside.read_bytes(), files.contents()) == (b"old", BEFORE)


def test_a_cached_check_loads_nothing_that_only_writing_needs(healthy):
    script = "import sys; from magi_lint.cli import run; run(['check']); print(*sys.modules)"
    for _ in range(2):
        loaded = healthy.run(sys.executable, "-c", script).out.split()
    assert "magi_lint.repository.journal" in loaded
    # An editable install may have loaded pathlib already.
    at_start = healthy.run(sys.executable, "-c", "import sys; print(*sys.modules)").out.split()
    assert {"shutil", "pathlib", "portalocker"}.intersection(loaded) <= set(at_start)


def test_a_journal_that_a_reader_holds_open_is_left_for_the_next_command(files, monkeypatch):
    replace = os.replace

    def as_on_windows(source, target):
        if source.endswith("journal.json") and os.path.exists(source):
            raise PermissionError
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", as_on_windows)
        commit(files)
    assert (files.contents(), interruption(str(files.path))) == (AFTER, None)
    assert (commit(files, []), files.contents(), leftovers(files)) == ([], AFTER, [])
