import pytest

from tests.support import Folder


class WithHistory(Folder):
    def check(self, *paths, **options):
        return super().check(*paths, **{"history": True, **options})


@pytest.fixture
def folder(folder):
    """Findings on finished plans are shown here, unless a test asks otherwise."""
    return WithHistory(folder.path)
