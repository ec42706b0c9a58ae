import os

import pytest

from magi_lint.repository.disk import working_tree
from magi_lint.repository.root import as_on_disk


@pytest.mark.parametrize(
    ("path", "found"), [("docs/a.md", True), ("docs", True), (".", True), ("Docs/a.md", False), ("docs/A.md", False)]
)
def test_a_name_must_match_in_case_where_the_file_system_ignores_it(folder, monkeypatch, path, found):
    tree, exists = working_tree(str(folder.write("docs/a.md", "").path)), os.path.lexists
    monkeypatch.setattr("os.path.lexists", lambda full: exists(tree.root + full.removeprefix(tree.root).lower()))
    assert tree.has(path) == found


def test_a_path_is_spelled_as_on_disk(folder):
    assert as_on_disk(str(folder.write("docs/ADR/a.md", "").path), "Docs/adr/A.md") == "docs/ADR/a.md"
