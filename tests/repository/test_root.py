import ntpath
from unicodedata import normalize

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


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_name_is_found_in_either_unicode_form(folder, stored, typed):
    folder.write(name := normalize(stored, "src/ガイド.py"), "")
    assert root.relative_to(str(folder.path), normalize(typed, name)) == name
