import gc
import importlib
import pkgutil
import re

import pytest

import magi_lint
from magi_lint.base.pattern import pattern, unicode_pattern


def test_a_pattern_is_compiled_when_it_is_first_used():
    unclosed = pattern("(")
    with pytest.raises(re.error):
        unclosed.search("")


def test_an_id_is_a_word_beside_kana():
    assert pattern(r"\bA\d\b").findall("はA1を") == ["A1"]
    assert unicode_pattern(r"\bA\d\b").findall("はA1を") == []


def test_every_pattern_of_the_package_compiles():
    for module in pkgutil.walk_packages(magi_lint.__path__, "magi_lint."):
        if module.name != "magi_lint.__main__":
            importlib.import_module(module.name)
    lazy = type(pattern(""))
    patterns = [item for item in gc.get_objects() if type(item) is lazy and item.pattern != "("]
    assert len([item.search("") for item in patterns]) > 50
