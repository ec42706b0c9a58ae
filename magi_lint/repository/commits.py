"""When commits were made, and what has been committed since an earlier moment."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cache, cached_property
from typing import NamedTuple

from magi_lint.base.storage import Memo, cached, digest
from magi_lint.repository.change import NO_COMMIT, Change
from magi_lint.repository.git import Git, Tip
from magi_lint.repository.history import History

_MOST_BRANCHES = 200
_MOST_REFLOG_ENTRIES = 1000


def newest_commit_day(git: Git) -> date | None:
    if (head := git.commit("HEAD")) is None:
        return None
    return date.fromisoformat(git.run("log", "-1", "--no-show-signature", "--format=%cs", head).decode().strip())


class FirstCommits:
    """When each record was first committed, through any renames."""

    def __init__(self, git: Git, memo: Memo, change: Change | None, history: History) -> None:
        """`history` is the project's own."""
        self._prefix = git.prefix
        # From the top, since a record may have been moved into the project's folder.
        self._git = git.at_top()
        self._memo = memo
        self._change = change
        self._history = History(self._git, memo, Tip(history.tip, history.is_shallow)) if git.prefix else history
        self._commits_gained = cache(self._count_commits_gained)

    @property
    def is_incomplete(self) -> bool:
        return self._history.is_shallow or self._history.is_incomplete

    @cached_property
    def _oldest_additions(self) -> dict[str, int]:
        """For each path, the index in `History.commits` of the oldest commit that added it."""
        return {path: place for place, commit in enumerate(self._history.commits) for path in commit.added}

    def _additions(self, path: str) -> Iterator[tuple[str, str]]:
        """Each name that the record has had, the newest first, with the commit that added it."""
        name: str | None = self._prefix + path
        if name not in self._oldest_additions and self._change:
            name = self._change.old_name(path)
        place = -1
        while name is not None and self._oldest_additions.get(name, -1) > place:
            place = self._oldest_additions[name]
            commit = self._history.commits[place]
            yield name, commit.id
            moves = self._history.moves(commit.id) if commit.removed else {}
            name = next((old for old, new in moves.items() if new == name), None)

    def day(self, path: str) -> str | None:
        """The committer's date, in ISO form. None for a record that no commit holds."""
        return min((self._day_of(commit) for _, commit in self._additions(path)), default=None)

    def ages(self, paths: Sequence[str], counts: Callable[[str], bool]) -> dict[str, int]:
        """Each record's age in first-parent commits, since it first had a name that `counts` accepts.

        A record that no commit holds is left out, and the result is empty if all are of one age.
        """
        first = {path: commit for path in paths for name, commit in self._additions(path) if counts(name)}
        if not first or (len(first) == len(paths) and len(set(first.values())) == 1):
            return {}
        tip, key = str(self._history.tip), digest("ages at a tip", *first.values())
        known_tip, ages = json.loads(self._memo.get(key) or '["", []]')
        if known_tip != tip:
            if known_tip and (gained := self._commits_gained(known_tip, tip)):
                ages = [age + gained for age in ages]
            else:
                main_line = set(self._git.words("rev-list", "--first-parent", tip))
                later = ([it, *self._git.words("rev-list", "--ancestry-path", f"{it}..{tip}")] for it in first.values())
                ages = [len(main_line.intersection(commits)) for commits in later]
            # A shallow clone can grow at its far end, under the same tip.
            if not self._history.is_shallow:
                self._memo.put(key, json.dumps([tip, ages]))
        return dict(zip(first, ages, strict=True))

    def _count_commits_gained(self, earlier: str, tip: str) -> int:
        """How many commits the main line has gained since `earlier`; 0 if it does not pass through that."""
        asked = ("--ignore-missing", "--first-parent", "--parents", tip, f"^{earlier}", "--")
        gained = self._git.run("rev-list", *asked).decode().splitlines()
        return len(gained) if gained and gained[-1].split()[1:2] == [earlier] else 0

    def _day_of(self, commit: str) -> str:
        return str(cached(self._memo, digest("commit day", commit), lambda: self._days[commit]))

    @cached_property
    def _days(self) -> dict[str, str]:
        """The date of each commit that adds a document. One process for all: a project with one old record has many."""
        feed = "".join(it.id + "\n" for it in self._history.commits if it.added).encode()
        words = self._git.words("log", "--no-walk", "--stdin", "--no-show-signature", "--format=%H %cs", feed=feed)
        return dict(zip(words[::2], words[1::2], strict=True))


class NewCommits(NamedTuple):
    #: The commit that the new ones build on, or `NO_COMMIT`; None if there are no new ones.
    base: str | None
    paths: set[str]


def tips(git: Git) -> list[str]:
    """HEAD, and the tips of the branches most lately worked on: checking one of those out makes no commit new."""
    newest = ("--sort=-committerdate", f"--count={_MOST_BRANCHES}", "--format=%(objectname)")
    branches = git.words("for-each-ref", *newest, "refs/heads", "refs/remotes")
    return sorted({*branches, *filter(None, [git.commit("HEAD")])})


def unmerged_branches(git: Git, earlier_tips: Sequence[str]) -> list[str]:
    """The branches that gained commits in this work tree, and that are neither checked out nor merged."""
    # 128 is git's answer where HEAD has no commit yet.
    unmerged = ("--no-merged=HEAD", "--format=%(refname) %(objectname)", "refs/heads")
    listed = os.fsdecode(git.run("for-each-ref", *unmerged, allowed=(0, 128))).split("\n")[:-1]
    moved = {name: tip for name, tip in (line.split(" ") for line in listed) if tip not in earlier_tips}
    if not moved:
        return []
    visited = git.words("rev-list", "--walk-reflogs", f"--max-count={_MOST_REFLOG_ENTRIES}", "HEAD", "--")
    return [name for name, tip in moved.items() if tip in visited]


def committed_since(git: Git, earlier_tips: Sequence[str], tip: str = "HEAD") -> NewCommits:
    """What is reachable from `tip` and from none of the earlier tips. An amended or rebased commit is new."""
    new = ("--ignore-missing", tip, "--not", *earlier_tips)
    line = git.run("rev-list", "--first-parent", "--parents", *new, "--").decode().splitlines()
    if not line:
        return NewCommits(None, set())
    _, *parents = line[-1].split()
    listing = ("--name-only", "--no-renames", "--root", "-c", "--format=")
    paths = git.local(field.lstrip("\n") for field in git.log(*listing, *new))
    return NewCommits(parents[0] if parents else NO_COMMIT, set(filter(None, paths)))
