import os

import pytest

from magi_lint.repository.disk import DiskTree, working_tree
from magi_lint.repository.root import as_on_disk


@pytest.mark.parametrize(
    ("path", "found"), [("docs/a.md", True), ("docs", True), (".", True), ("Docs/a.md", False), ("docs/A.md", False)]
)
def test_a_name_must_match_in_case_where_the_file_system_ignores_it(folder, monkeypatch, path, found):
    tree, exists = working_tree(str(folder.write("docs/a.md", "").path)), os.path.lexists
    monkeypatch.setattr("os.path.lexists", lambda full: exists(tree.root + full.removeprefix(tree.root).lower()))
    assert tree.has(path) == found


def test_a_path_is_spelled_as_on_disk_as_far_as_it_exists(folder, monkeypatch):
    root, exists = str(folder.write("docs/adr/a.md", "").path), os.path.lexists
    assert as_on_disk(root, "Docs/new") == ("docs/new" if (folder.path / "Docs").exists() else "Docs/new")
    monkeypatch.setattr("os.path.lexists", lambda full: exists(root + full.removeprefix(root).lower()))
    assert (as_on_disk(root, "Docs/ADR/A.md"), as_on_disk(root, "Docs/New")) == ("docs/adr/a.md", "docs/New")


def test_where_case_is_ignored_a_folder_is_not_listed_for_each_of_its_files(folder, monkeypatch):
    paths = [f"docs/{number}.md" for number in range(20)]
    for path in paths:
        folder.write(path, "")
    root, lexists, listdir, listed = str(folder.path), os.path.lexists, os.listdir, []
    monkeypatch.setattr(os.path, "lexists", lambda path: lexists(root + path.removeprefix(root).lower()))
    monkeypatch.setattr(os, "listdir", lambda path: listed.append(path) or listdir(path))
    tree = DiskTree(root, None)
    assert (all(map(tree.has, paths)), len(listed)) == (True, 2)
    assert (tree.has("docs/0.MD"), tree.has("Docs/0.md")) == (False, False)


def test_a_name_that_changed_only_its_case_on_disk_is_the_one_that_git_has(folder, monkeypatch):
    folder.write("docs/a.md", "").write("docs/b.md", "").init().git("config", "core.ignorecase", "true")
    (folder.commit().path / "docs/a.md").rename(folder.path / "docs/A.md")
    root, on_disk = str(folder.path), {"/docs", "/docs/a.md", "/docs/b.md"}
    monkeypatch.setattr("os.path.lexists", lambda full: full.removeprefix(root).lower() in on_disk)
    tree = working_tree(root)
    assert (tree.files, tree.under("docs")) == (["docs/a.md", "docs/b.md"],) * 2
    assert (tree.has("docs/a.md"), tree.has("docs/B.md")) == (True, False)
