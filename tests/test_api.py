import sys

import pytest

import magi_lint
from tests.support import ADR


def test_every_exported_name_resolves():
    assert [getattr(magi_lint, name).__name__ for name in magi_lint.__all__] == magi_lint.__all__
    assert not hasattr(magi_lint, "lint")


def test_importing_the_package_loads_no_engine(folder):
    script = "import sys, magi_lint; print(sorted(name for name in sys.modules if name.startswith('magi_lint.')))"
    assert folder.run(sys.executable, "-c", script).out.strip() == "['magi_lint.base', 'magi_lint.base.version']"


def test_list_decisions_takes_one_value_or_several(healthy):
    assert [row.path for row in magi_lint.list_decisions(healthy.path, kind="adr").decisions] == [ADR]
    assert magi_lint.list_decisions(healthy.path, kind=["adr"], status=["rejected"]).decisions == []
    with pytest.raises(magi_lint.UsageError, match="--status"):
        magi_lint.list_decisions(healthy.path, status="acepted")


def test_search_gives_the_best_match_first(healthy):
    assert [result.path for result in magi_lint.search(healthy.path, "one database", limit=1).results] == [ADR]
    assert not magi_lint.search(healthy.path, "zeppelin").results
