"""What the commits up to a tip added and removed. Git is asked once, and after that only about new commits."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from magi_lint.base.paths import is_markup
from magi_lint.base.storage import Memo, NoMemo, cached, digest
from magi_lint.repository import provenance
from magi_lint.repository.git import Git, GitError, Tip, split_fields

#: Whatever the user's config says, these give the plain list that is parsed here.
_PLAIN_OUTPUT = ("-z", "--name-status", "--no-relative", "--no-ext-diff", "--no-color", "--ignore-submodules=none")
_LOG_OPTIONS = ("--no-renames", "--diff-filter=AD", "--root", "--date-order", "--left-right", "--no-show-signature")


class Commit(NamedTuple):
    id: str
    removed: list[str]
    #: Only markup files, since only records are traced to their first commit.
    added: list[str]


class History:
    def __init__(self, git: Git, memo: Memo, tip: Tip) -> None:
        self._git = git.offline
        self._memo = memo
        self.tip, self.is_shallow = tip
        #: Whether git lacked the objects to answer some question.
        self.is_incomplete = False
        self._moves: dict[str, dict[str, str]] = {}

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
            commits = self._updated(known_tip, known)
        except GitError:
            self.is_incomplete = True
            return []
        if not self.is_shallow:
            self._memo.put(key, json.dumps([self.tip, commits], separators=(",", ":")))
        return commits

    def _updated(self, known_tip: str, known: list[Commit]) -> list[Commit]:
        """The commits up to the tip, given those up to another. Git lists only where the two differ."""
        if known_tip:
            with suppress(GitError):  # after a rebase, that commit may have been pruned
                sides = list(self._log(f"{known_tip}...{self.tip}"))
                left = {commit.id for side, commit in sides if side == "<"}
                return [it for side, it in sides if side != "<"] + [it for it in known if it.id not in left]
        return [commit for _, commit in self._log(str(self.tip))]

    def _log(self, revisions: str) -> Iterator[tuple[str, Commit]]:
        limit = ("--full-history", "--", self._git.prefix) if self._git.prefix else ("--",)
        settings = ("--literal-pathspecs", "-c", "log.follow=false")
        output = self._git.run(*settings, "log", *_PLAIN_OUTPUT, *_LOG_OPTIONS, "--format=%m%H", revisions, *limit)
        fields = iter(split_fields(output))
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
        self.learn_moves([commit])
        if commit not in self._moves:
            self.is_incomplete = True
            self._moves |= self._renames([commit], "-M100%")  # needs no content
        return self._moves[commit]

    def learn_moves(self, commits: Iterable[str]) -> None:
        """Asks about many commits in one process."""
        keys = {it: digest("moves", self._git.prefix, it) for it in commits if it not in self._moves}
        self._moves |= {it: json.loads(stored) for it, key in keys.items() if (stored := self._memo.get(key))}
        if unknown := [commit for commit in keys if commit not in self._moves]:
            with suppress(GitError):  # a blob is missing
                for commit, renames in self._renames(unknown, "-M").items():
                    self._moves[commit] = renames
                    self._memo.put(keys[commit], json.dumps(renames))

    def _renames(self, commits: Sequence[str], rename_option: str) -> dict[str, dict[str, str]]:
        asked = ("--literal-pathspecs", "diff-tree", "--stdin", "-r", *_PLAIN_OUTPUT, rename_option, "--diff-filter=R")
        feed = "".join(it + "\n" for it in commits).encode()
        output = self._git.run(*asked, "--", self._git.prefix or ".", feed=feed)
        found: dict[str, dict[str, str]] = {commit: {} for commit in commits}
        fields, renames = iter(split_fields(output)), found[commits[0]]
        for field in fields:
            if field in found:
                renames = found[field]
            else:
                old, new = self._git.local([next(fields), next(fields)])
                renames[old] = new
        return found

    def named_in_merge(self, path: str) -> tuple[str, str]:
        """For a file that no listed commit adds: the merge that gave it its name, and any name before that."""
        key = digest("named in merge", self._git.prefix, path)
        if (stored := self._memo.get(key)) is None:
            commits = self._git.words("--literal-pathspecs", "rev-list", str(self.tip), "--", self._git.prefix + path)
            if not commits:
                return "", ""
            merge = commits[-1]
            parents = provenance.parents(self._git, merge)
            try:
                renames = [it for parent in parents for it in self._git.differences(parent, merge)]
            except GitError:
                self.is_incomplete = True
                return merge, ""
            old_path = next((it.old_path for it in renames if it.status == "R" and it.path == path), "")
            self._memo.put(key, stored := json.dumps([merge, old_path]))
        commit, old_path = json.loads(stored)
        return commit, old_path

    def describe(self, commit: str) -> tuple[str, list[str]]:
        """A commit's message, and the documents that it edits."""

        def ask() -> tuple[str, list[str]]:
            # Unlike `diff-tree`, this does not load the index.
            asked = ("diff", "-z", "--name-only", "--no-renames", "--diff-filter=M", f"{commit}^", commit)
            edited = list(filter(is_markup, self._git.local(self._git.fields(*asked))))
            return self._git.run("cat-file", "commit", commit).decode(errors="replace").partition("\n\n")[2], edited

        message, edited = cached(self._memo, digest("describe", self._git.prefix, commit), ask)
        return message, edited

    def are_alike(self, old: str, new: str, sides: Sequence[str]) -> bool:
        """Whether a renamed file kept most of its content. Git takes half for a rename."""
        key = digest("alike", self._git.prefix, old, new, *sides)
        # With fewer than two commits, one side is the index or the work tree, which may change.
        memo = self._memo if len(sides) > 1 and "--cached" not in sides else NoMemo()
        asked = ("diff", "-z", "--name-only", "--no-ext-diff", "--diff-filter=R", "--find-renames=80%", *sides)
        try:
            return bool(cached(memo, key, lambda: bool(self._git.fields(*asked, paths=[old, new]))))
        except GitError:  # a blob is missing
            return False

    def holds(self, commit: str, path: str) -> bool:
        """Whether a file or folder is in a commit."""
        key, asked = digest("holds", self._git.prefix, commit, path), ("ls-tree", "-z", "--name-only", commit)
        return bool(cached(self._memo, key, lambda: bool(self._git.fields(*asked, paths=[path]))))
