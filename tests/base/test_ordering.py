from itertools import pairwise

from magi_lint.base.ordering import Order, overlaps


def test_waves_follow_the_longest_path():
    assert Order("abcd", ["ab", "bc", "ac"]).waves() == [["a", "d"], ["b"], ["c"]]


def test_a_tangle_is_one_cycle_and_nothing_behind_it_has_a_wave():
    order = Order("abcdes", ["ab", "ba", "bc", "cb", "cd", "ss"])
    assert order.cycles == [["a", "b", "c"], ["s"]]
    assert order.waves() == [["e"]]


def test_a_long_chain_needs_no_recursion():
    nodes = [str(number) for number in range(5000)]
    order = Order(nodes, pairwise(nodes))
    assert (order.depth["4999"], order.leads_to("0", "4999"), order.unordered_among(nodes)) == (4999, True, [])


def test_only_unordered_writers_overlap():
    order = Order("abc", ["ab"])
    assert overlaps({"a": ["x"], "b": ["x", "y"], "c": ["y"]}, order.unordered_among) == {("b", "c"): ["y"]}
