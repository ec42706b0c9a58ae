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


def common_folder(git: Git) -> str:
    """The git folder that all of a repository's work trees share."""
    return os.path.realpath(os.path.join(git.top, os.fsdecode(git.run("rev-parse", "--git-common-dir")).rstrip("\n")))


def tips(git: Git) -> list[str]:
    """HEAD, and the tips of the branches most lately worked on: checking one of those out makes no commit new."""
    newest = ("--sort=-committerdate", f"--count={_MOST_BRANCHES}", "--format=%(objectname)")
    branches = git.run("for-each-ref", *newest, "refs/heads", "refs/remotes").decode().split()
    return sorted({*branches, *filter(None, [git.commit("HEAD")])})


def work_trees(git: Git) -> list[str]:
    listed = os.fsdecode(git.run("worktree", "list", "--porcelain")).split("\n")
    return [os.path.realpath(line.removeprefix("worktree ")) for line in listed if line.startswith("worktree ")]


def branches_left(git: Git, earlier_tips: Sequence[str]) -> list[str]:
    """The branches that gained commits in this work tree, and that are neither checked out nor merged."""
    if git.commit("HEAD") is None:
        return []
    visited = set(git.run("rev-list", "--walk-reflogs", f"--max-count={_MOST_MOVES}", "HEAD", "--").decode().split())
    listed = git.run("for-each-ref", "--no-merged=HEAD", "--format=%(objectname) %(refname)", "refs/heads")
    branches = (line.partition(" ") for line in os.fsdecode(listed).splitlines())
    return [name for tip, _, name in branches if tip in visited and tip not in earlier_tips]


def committed_since(git: Git, earlier_tips: Sequence[str], tip: str = "HEAD") -> Committed:
    """What is reachable from `tip` and from none of the earlier tips. An amended or rebased commit is new."""
    if git.commit(tip) is None:
        return Committed(None, set())
    new = ("--ignore-missing", tip, "--not", *earlier_tips)
    line = git.run("rev-list", "--first-parent", "--parents", *new, "--").decode().splitlines()
    if not line:
        return Committed(None, set())
    _, *parents = line[-1].split()
    listing = ("-z", "--name-only", "--no-renames", "--no-show-signature", "--root", "-c", "--format=")
    paths = git.local(field.lstrip("\n") for field in git.fields("log", *listing, *new))
    return Committed(parents[0] if parents else NO_COMMIT, set(filter(None, paths)))
