"""Getting what a runner's checkout lacks. Nothing else in magi-lint reaches a remote."""

from contextlib import suppress

from magi_lint.base.pattern import pattern
from magi_lint.repository.git import Git, GitError

_COMMIT_ID = pattern(r"[0-9a-f]{40,64}")


def _fetch(git: Git, *wanted: str) -> None:
    # A failure shows later, as history that is missing and is said to be.
    with suppress(GitError):
        deepen = ["--unshallow"] * git.is_shallow()
        git.run("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *deepen, "origin", "--", *wanted)


def fetch_history(git: Git) -> None:
    if git.is_shallow() and (head := git.commit("HEAD")):
        _fetch(git, head)


def fetch_ref(git: Git, name: str) -> str | None:
    """The name by which this clone knows a commit, branch or tag, after fetching it if need be."""
    if _COMMIT_ID.fullmatch(name):
        sources = {name: name}
    else:
        short = name.removeprefix("refs/heads/").removeprefix("refs/tags/").removeprefix("refs/remotes/")
        branch = short.removeprefix("origin/")
        as_branch = {f"origin/{branch}": f"+refs/heads/{branch}:refs/remotes/origin/{branch}"}
        as_tag = {f"refs/tags/{short}": f"+refs/tags/{short}:refs/tags/{short}"}
        sources = as_tag if name.startswith("refs/tags/") else as_branch | as_tag
    if known := next(filter(git.commit, (name, *sources)), None):
        return known
    for local, source in sources.items():
        _fetch(git, source)
        if git.commit(local):
            return local
    return None
