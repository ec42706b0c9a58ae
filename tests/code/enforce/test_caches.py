"""The cache of outcomes."""

from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from magi_lint.code.enforce.caches import OutcomeCache


class Memo(dict):
    put = dict.__setitem__


TREES = st.dictionaries(st.sampled_from("abcdefgh"), st.sampled_from(["1", "2", "unreadable"]))


@given(st.lists(TREES, max_size=6))
def test_each_file_gets_the_outcome_of_its_present_content(trees):
    memo, saved = Memo(), {}
    for tree in trees:
        with patch("magi_lint.code.enforce.caches._FILES_IN_A_CHUNK", 2):
            cache = OutcomeCache(memo, "key", tree)
        readable = {path: content for path, content in tree.items() if content != "unreadable"}
        assert cache.missing.keys() == {path for path in tree if saved.get(path) != tree[path]}
        for path in cache.missing.keys() & readable.keys():
            cache.put(path, f"outcome {tree[path]}")
            saved = readable
        cache.save()
        found = {path: outcome for outcome, paths in cache.grouped.items() for path in paths}
        assert found == {path: f"outcome {content}" for path, content in readable.items()}
