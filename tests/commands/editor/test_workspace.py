from magi_lint.commands.editor.workspace import RecentMemo, Workspace
from tests.support import ADR, NEW_LOG, log


def test_the_memo_keeps_what_is_in_use_and_little_else():
    memo = RecentMemo()
    memo.put("steady", "x")
    for run in range(1000):
        assert memo.get("steady") == "x"
        memo.put(str(run), "y")
        memo.end_run(completed=True)
    assert 1 < sum(memo.get(str(run)) is not None for run in range(1000)) < 100


def test_a_broken_run_does_not_empty_the_memo():
    memo = RecentMemo()
    for key in range(500):
        memo.put(str(key), "x")
    memo.end_run(completed=True)
    memo.end_run(completed=False)
    assert all(memo.get(str(key)) for key in range(500))


def test_the_home_folder_is_no_project_unless_it_says_so(healthy, monkeypatch):
    monkeypatch.setenv("HOME", str(healthy.path))
    monkeypatch.setenv("USERPROFILE", str(healthy.path))
    workspace = Workspace()
    workspace.put(str(healthy.path / NEW_LOG), log())
    workspace.refresh()
    assert list(workspace.projects) == [str(healthy.path)]
    healthy.remove(".magi-lint.yaml")
    workspace.refresh()
    assert not workspace.projects


def test_a_project_closes_with_its_last_file_unless_it_is_the_editors_folder(healthy):
    for folders in ([], [str(healthy.path)]):
        workspace = Workspace()
        workspace.folders = folders
        workspace.put(str(healthy.path / ADR), "")
        workspace.refresh()
        workspace.close(str(healthy.path / ADR))
        workspace.refresh()
        assert list(workspace.projects) == folders


def test_a_new_record_on_disk_is_noticed_and_nothing_else_is(healthy):
    workspace = Workspace()
    workspace.put(str(healthy.path / ADR), healthy.read(ADR))
    workspace.refresh()
    assert not workspace.needs_check()
    healthy.write(NEW_LOG, log())
    assert workspace.needs_check()
