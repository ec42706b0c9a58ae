"""What has been committed in a repository since an earlier moment."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from magi_lint.repository.change import NO_COMMIT
from magi_lint.repository.git import Git

_MOST_BRANCHES = 200
_MOST_MOVES = 1000


class Committed(NamedTuple):
    #: The commit that the new ones build on, or `NO_COMMIT`; None if there are no new ones.
    base: str | None
    paths: set[str]


def tips(git: Git) -> list[str]:
    """HEAD, and the tips of the branches most lately worked on: checking one of those out makes no commit new."""
    newest = ("--sort=-committerdate", f"--count={_MOST_BRANCHES}", "--format=%(objectname)")
    branches = git.run("for-each-ref", *newest, "refs/heads", "refs/remotes").decode().split()
    return sorted({*branches, *filter(None, [git.commit("HEAD")])})


def branches_left(git: Git, earlier_tips: Sequence[str]) -> list[str]:
    """The branches that gained commits in this work tree, and that are neither checked out nor merged."""
    # 128 is git's answer where HEAD has no commit yet.
    unmerged = ("--no-merged=HEAD", "--format=%(refname) %(objectname)", "refs/heads")
    listed = os.fsdecode(git.run("for-each-ref", *unmerged, allowed=(0, 128))).split("\n")[:-1]
    moved = {name: tip for name, tip in (line.split(" ") for line in listed) if tip not in earlier_tips}
    if not moved:
        return []
    visited = git.run("rev-list", "--walk-reflogs", f"--max-count={_MOST_MOVES}", "HEAD", "--").decode().split()
    return [name for name, tip in moved.items() if tip in visited]


def committed_since(git: Git, earlier_tips: Sequence[str], tip: str = "HEAD") -> Committed:
    """What is reachable from `tip` and from none of the earlier tips. An amended or rebased commit is new."""
    new = ("--ignore-missing", tip, "--not", *earlier_tips)
    line = git.run("rev-list", "--first-parent", "--parents", *new, "--").decode().splitlines()
    if not line:
        return Committed(None, set())
    _, *parents = line[-1].split()
    listing = ("-z", "--name-only", "--no-renames", "--no-show-signature", "--root", "-c", "--format=")
    paths = git.local(field.lstrip("\n") for field in git.fields("log", *listing, *new))
    return Committed(parents[0] if parents else NO_COMMIT, set(filter(None, paths)))
