"""A `folder` fixture for tests that run magi-lint many times on the same few records.

The cache belongs to a project's root. With one root for all the tests, each record is parsed once.
"""

import pytest

from tests.support import Folder


@pytest.fixture
def folder(tmp_path_factory, tmp_path):
    parent = tmp_path_factory.getbasetemp() / "warm"
    yield Folder(parent / "project")
    parent.rename(tmp_path / "afterwards")
