"""What the commits up to a tip added and removed. Git is asked once, and after that only about new commits."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from magi_lint.base.memo import Memo, digest
from magi_lint.base.paths import is_markup
from magi_lint.repository.git import Git, GitError

#: Whatever the user's config says, these give the plain list that is parsed here.
_PLAIN = ("-z", "--name-status", "--no-relative", "--no-ext-diff", "--no-color", "--ignore-submodules=none")
_LOG = ("--no-renames", "--diff-filter=AD", "--root", "--date-order", "--left-right", "--no-show-signature")


class Commit(NamedTuple):
    id: str
    removed: list[str]
    #: Documents alone, since only records are traced to their start.
    added: list[str]


class History:
    def __init__(self, git: Git, memo: Memo, tip: str = "HEAD") -> None:
        self._git = git.offline
        self._memo = memo
        asked = ("rev-parse", "--is-shallow-repository", "--verify", "--quiet", tip + "^{commit}")
        shallow, *found = self._git.run(*asked, allowed=(0, 1)).decode().split()
        self.is_shallow = shallow == "true"
        self.tip = found[0] if found else None
        #: Whether git lacked the objects to answer some question.
        self.has_holes = False

    @cached_property
    def commits(self) -> list[Commit]:
        """Those that add a document or remove a file, each before its parents."""
        if self.tip is None:
            return []
        # One key for every tip, so that the cache holds one history and not one for each commit.
        key = digest("history", self._git.prefix)
        # A shallow clone can grow at its far end, under the same tip.
        stored = None if self.is_shallow else self._memo.get(key)
        known_tip, rows = json.loads(stored) if stored else ("", [])
        known = list(map(Commit._make, rows))
        if known_tip == self.tip:
            return known
        try:
            commits = self._caught_up(known_tip, known)
        except GitError:
            self.has_holes = True
            return []
        if not self.is_shallow:
            self._memo.put(key, json.dumps([self.tip, commits], separators=(",", ":")))
        return commits

    def _caught_up(self, known_tip: str, known: list[Commit]) -> list[Commit]:
        if known_tip:
            with suppress(GitError):  # after a rebase, that commit may have been pruned
                sides = list(self._log(f"{known_tip}...{self.tip}"))
                left = {commit.id for side, commit in sides if side == "<"}
                return [it for side, it in sides if side != "<"] + [it for it in known if it.id not in left]
        return [commit for _, commit in self._log(str(self.tip))]

    def _log(self, revisions: str) -> Iterator[tuple[str, Commit]]:
        limit = ("--full-history", "--", self._git.prefix) if self._git.prefix else ("--",)
        settings = ("--literal-pathspecs", "-c", "log.follow=false")
        output = self._git.run(*settings, "log", *_PLAIN, *_LOG, "--format=%m%H", revisions, *limit)
        fields = iter(os.fsdecode(output).split("\0")[:-1])
        found: list[tuple[str, Commit]] = []
        for field in fields:
            if (status := field.strip()) not in ("A", "D"):
                found.append((status[0], Commit(status[1:], [], [])))
                continue
            path, commit = next(fields).removeprefix(self._git.prefix), found[-1][1]
            if status == "D":
                commit.removed.append(path)
            elif is_markup(path):
                commit.added.append(path)
        return ((side, commit) for side, commit in found if commit.removed or commit.added)

    def moves(self, commit: str) -> dict[str, str]:
        """The files that a commit renamed. Git compares contents for this, so it is asked only where it matters."""
        key = digest("moves", self._git.prefix, commit)
        if stored := self._memo.get(key):
            return dict(json.loads(stored))
        try:
            found = self._renames(commit, "-M")
        except GitError:
            self.has_holes = True
            return self._renames(commit, "-M100%")  # needs no content
        self._memo.put(key, json.dumps(found))
        return found

    def _renames(self, commit: str, likeness: str) -> dict[str, str]:
        fields = self._git.fields("diff-tree", "-r", "--no-commit-id", *_PLAIN, likeness, "--diff-filter=R", commit)
        return dict(zip(self._git.local(fields[1::3]), self._git.local(fields[2::3]), strict=True))

    def holds(self, commit: str, path: str) -> bool:
        """Whether a file or folder is in a commit."""
        key = digest("holds", self._git.prefix, commit, path)
        if (stored := self._memo.get(key)) is None:
            listed = self._git.fields("ls-tree", "-z", "--name-only", commit, paths=[path])
            self._memo.put(key, stored := json.dumps(bool(listed)))
        return bool(json.loads(stored))
