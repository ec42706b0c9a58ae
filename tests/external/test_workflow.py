"""The workflow that `init` writes, under the linters that its users run."""

import pytest

pytestmark = pytest.mark.external
ON_GITHUB = ("--repo", "https://github.com/example/magi-lint", "--rev")


@pytest.mark.parametrize(
    "origin",
    [(), (*ON_GITHUB, "v1"), (*ON_GITHUB, "a" * 40), ("--repo", "https://example.invalid/magi-lint", "--rev", "v1")],
    ids=["variable", "tag", "commit", "elsewhere"],
)
def test_it_is_clean(repo, origin):
    repo.cli("init", "--workflow", *origin)
    ran = repo.run("zizmor", "--offline", "--strict-collection", ".github/workflows/magi-lint.yml")
    assert (ran.status, "No findings" in ran.out) == (0, True), ran.text
    assert repo.run("actionlint") == (0, "", "")
