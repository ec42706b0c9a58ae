from magi_lint.catalogue import RULES
from tests.support import CHECKOUT


def test_every_rule_is_named_in_a_test():
    tests = "".join(path.read_text(encoding="utf-8") for path in (CHECKOUT / "tests").rglob("*.py"))
    assert [name for name in RULES if f'"{name}"' not in tests] == []
