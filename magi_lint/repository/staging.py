"""Getting files into the next commit."""

import os
from collections.abc import Collection

from magi_lint.repository.git import Git


def unstaged(git: Git, paths: Collection[str]) -> set[str]:
    """Those of the tracked files that differ from the index."""
    return set(git.local(git.fields("diff", "-z", "--name-only", "--no-ext-diff", paths=paths))) if paths else set()


def stage(git: Git, paths: Collection[str]) -> None:
    """Ignored or not."""
    if paths:
        git.fields("add", "--force", paths=paths)


def merges_by_union(git: Git, path: str) -> bool:
    return git.fields("check-attr", "-z", "merge", paths=[path])[-1] == "union"


def is_on_github(git: Git) -> bool:
    return os.path.isdir(os.path.join(git.top, ".github")) or b"github.com" in git.run("remote", "--verbose")
