import pytest

from tests.support import CHECKOUT

pytestmark = pytest.mark.external


@pytest.mark.parametrize("file", ["action.yml", ".github/workflows/ci.yml"])
def test_zizmor_finds_nothing(folder, file):
    ran = folder.run("zizmor", "--offline", "--strict-collection", str(CHECKOUT / file))
    assert (ran.status, "No findings" in ran.out) == (0, True), ran.text
