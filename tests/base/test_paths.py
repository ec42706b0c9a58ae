import pytest

from magi_lint.base.paths import is_foreign


@pytest.mark.parametrize(
    "folder", ["a/test-fixtures/adr", "e2e_tests", "Shop.Tests/adr", "src/testFixtures", "vendor/x"]
)
def test_test_data_and_vendored_code_are_foreign(folder):
    assert is_foreign(folder)


@pytest.mark.parametrize(
    "folder", ["docs/latest/adr", "attestation", "docs/testing/adr", "contests", "vendors-api", ""]
)
def test_a_word_that_only_contains_test_is_not(folder):
    assert not is_foreign(folder)
