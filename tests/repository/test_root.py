import ntpath

import pytest

from magi_lint.base.errors import UsageError
from magi_lint.repository import root


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(root, "os", type("os", (), {"path": ntpath, "sep": "\\"}))


@pytest.mark.usefixtures("windows")
def test_paths_on_two_drives_are_a_usage_error():
    with pytest.raises(UsageError, match="different drives"):
        root.find_root(None, ["C:\\a\\x.md", "D:\\b\\y.md"])


@pytest.mark.usefixtures("windows")
@pytest.mark.parametrize(("path", "inside"), [("D:\\a\\x.md", False), ("c:\\A\\x.md", True), ("C:\\ab", False)])
def test_what_lies_within_a_folder(path, inside):
    assert root.is_within(path, "C:\\a") == inside
