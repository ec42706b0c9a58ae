import pkgutil
from importlib import import_module
from typing import get_args, get_origin, get_type_hints

import magi_lint
from magi_lint.base import storage


def depth(hint):
    return (get_origin(hint) is tuple) + max(map(depth, get_args(hint)), default=0)


def test_no_stored_field_nests_plain_tuples():
    """The inner ones would come back from the cache as lists."""
    for module in pkgutil.walk_packages(magi_lint.__path__, "magi_lint."):
        import_module(module.name)
    depths = {
        f"{name}.{field}": depth(hint)
        for name, stored in storage._classes.items()
        for field, hint in get_type_hints(stored).items()
    }
    assert depths["Adr.headings"] == 1
    assert [field for field, found in depths.items() if found > 1] == []
