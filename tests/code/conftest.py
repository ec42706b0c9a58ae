import pytest

from tests.code.records import ONE, THREE, TWO, adr


@pytest.fixture
def adrs(folder):
    """Three accepted ADRs, committed."""
    for number, path in enumerate((ONE, TWO, THREE), 1):
        folder.write(path, adr(number))
    return folder.init().commit()
