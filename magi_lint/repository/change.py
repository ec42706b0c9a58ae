"""The change under check: what differs from HEAD, or from the merge base with another branch."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from magi_lint.base import limits
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.repository.git import Difference, Git, Tip
from magi_lint.repository.snapshot import Snapshot
from magi_lint.repository.tree import Content, Tree

#: As a base, it makes every file part of the change. No ref can have this name.
NO_COMMIT = "(no commit)"
#: Past this many pairs of a deleted and an untracked file, only files of the same name are compared.
_MOST_RENAME_PAIRS = 10_000


def _missing_history(problem: str) -> UsageError:
    advice = say(
        "Get the history with `git fetch origin` (add `--unshallow` in a shallow clone), "
        "or set `fetch-depth: 0` on actions/checkout."
    )
    return UsageError(f"{problem} {advice}")


def resolve(git: Git, name: str) -> str:
    commit = git.commit(name)
    if commit is None:
        raise _missing_history(say("the ref {name} names no commit in this clone.", name=repr(name)))
    return commit


class Change:
    def __init__(
        self, tree: Tree, git: Git, base: str | None = None, head: str | None = None, *, base_is_start: bool = False
    ) -> None:
        """It ends at `head`, or else at the tree. Without `base` it starts at HEAD, or for a `head` at nothing."""
        self._tree = tree
        self._git = git
        self._from_nothing = base == NO_COMMIT or (base is None and head is not None)
        self._base = None if base == NO_COMMIT else base
        self.head = head
        #: How to tell `git diff` where the change ends; empty for the working tree.
        self._end = [head] if head else ["--cached"] if tree.is_snapshot else []
        #: The commit that it starts at, if `base` names one.
        self._base_commit = None
        #: Renamed files that count as added all the same: drafts that the rename made records.
        self.promoted: set[str] = set()
        self._added_lines: dict[str, set[int] | None] = {}
        if self._base is not None and base_is_start:
            self._base_commit = resolve(git, self._base)
        elif self._base is not None:
            self._base_commit = git.merge_base(resolve(git, self._base), head or resolve(git, "HEAD"))
            if self._base_commit is None:
                raise _missing_history(say("this clone holds no commit that {name} and HEAD share.", name=repr(base)))

    @cached_property
    def tip(self) -> Tip:
        """`head`, or else HEAD."""
        return self._git.tip(self.head or "HEAD")

    @cached_property
    def start(self) -> str | None:
        """The commit that it is compared with; None if every file is new."""
        return self._base_commit or (None if self._from_nothing else self.tip.commit)

    @property
    def has_commits(self) -> bool:
        """Whether it spans any commit, and not only uncommitted work."""
        return self._from_nothing or self._base_commit not in (None, self.tip.commit)

    @cached_property
    def merged(self) -> str | None:
        """The other parent of the merge that is being committed."""
        return None if self._base or self._from_nothing else self._git.merging()

    @cached_property
    def before(self) -> Snapshot:
        return self._snapshot(self.start)

    def _snapshot(self, commit: str | None) -> Snapshot:
        return Snapshot(self._tree.root, self._git, self._git.entries_at(commit) if commit else {})

    @cached_property
    def differences(self) -> list[Difference]:
        if self._end == ["--cached"] and not (self._base_commit or self._from_nothing):
            # With no commit named, this also works before the first one.
            return self._git.differences("--cached")
        return self._differences_from(self.start)

    def _differences_from(self, commit: str | None) -> list[Difference]:
        if commit is None:
            return [Difference("A", path, path) for path in self._tree.files if self._tree.has(path)]
        tracked = self._git.differences(commit, *self._end)
        return tracked if self._end else self._with_untracked(commit, tracked)

    def _with_untracked(self, commit: str, tracked: list[Difference]) -> list[Difference]:
        """Adds what `git diff` does not see: untracked files, renames without `git mv`, and unsaved buffers."""
        tree, index = self._tree, self._git.index
        found = {difference.path: difference for difference in tracked}
        for path in tree.files:
            if path not in index:
                found[path] = Difference("M" if path in found else "A", path, path)
        for path in tree.unsaved:
            if path in index and (path not in found or found[path].status == "D"):
                found[path] = Difference("M", path, path)
        deleted = [path for path, difference in found.items() if difference.status == "D"]
        untracked = [path for path, difference in found.items() if difference.status == "A" and path not in index]
        if deleted and untracked:
            before = self.before if commit == self.start else self._snapshot(commit)
            for old, new in _renames(before, deleted, tree, untracked):
                del found[old]
                found[new] = Difference("R", new, old)
        return list(found.values())

    @cached_property
    def paths(self) -> set[str]:
        return {path for difference in self.differences for path in (difference.path, difference.old_path)}

    @cached_property
    def added(self) -> list[str]:
        return [difference.path for difference in self.differences if difference.status == "A"]

    @cached_property
    def renamed(self) -> dict[str, str]:
        return {found.old_path: found.path for found in self.differences if found.status == "R"}

    @cached_property
    def _by_parent(self) -> list[dict[str, Difference]]:
        """The differences by path: from the start and, in a merge, from the other parent."""
        sides = [self.differences, *([self._differences_from(self.merged)] if self.merged else [])]
        return [{found.path: found for found in differences} for differences in sides]

    @cached_property
    def authored(self) -> set[str]:
        """The paths that differ from every parent, which leaves out what a merge only brings in."""
        return set.intersection(*map(set, self._by_parent))

    @cached_property
    def _moved_in(self) -> dict[str, str]:
        """The files that were renamed into a nested project, with their old paths from the top of the repository."""
        if not (self._git.prefix and self.start):
            return {}
        everywhere = self._git.at_top().differences(self.start, *self._end)
        moves = (found for found in everywhere if found.status == "R" and found.path.startswith(self._git.prefix))
        return {found.path.removeprefix(self._git.prefix): found.old_path for found in moves}

    def _old_objects(self, path: str) -> Iterator[str]:
        """Git's name for each parent's version of an authored file."""
        for commit, differences in zip((self.start, self.merged), self._by_parent, strict=False):
            if differences[path].status == "R" and path in self.promoted:
                continue
            if differences[path].status != "A":
                yield f"{commit}:{self._git.prefix}{differences[path].old_path}"
            elif commit == self.start and path in self._moved_in:
                yield f"{commit}:{self._moved_in[path]}"

    def adds(self, path: str) -> bool:
        """Whether the file is new: not renamed, and not brought in by a merge."""
        return path in self.authored and not any(self._old_objects(path))

    def edits(self, path: str) -> bool:
        """Whether it changes the text of a file that was there before. False if git lacks the old file."""
        if path not in self.authored or not (old_texts := self.old_texts(path)):
            return False
        return self.text(path) not in old_texts

    def old_name(self, path: str) -> str | None:
        """The path of a file that the change renames, as it was and from the top of the repository."""
        if path not in self.authored:
            return None
        return next((name.partition(":")[2] for name in self._old_objects(path)), None)

    def old_texts(self, path: str) -> list[str] | None:
        """Each parent's version of an authored file. None if git lacks one, as a partial clone may."""
        names = list(self._old_objects(path))
        blobs = list(self._git.offline.blobs(names, limits.METRICS_BYTES)) if names else []
        return None if None in blobs else [_text(blob) for blob in blobs if blob is not None]

    def text(self, path: str) -> str:
        return _text(next(self._tree.read_all([path], limits.METRICS_BYTES)))

    def adds_line(self, path: str, line: int) -> bool:
        return self.adds(path) or line in (self.added_lines(path) or ())

    def added_lines(self, path: str) -> set[int] | None:
        """The numbers of the lines that are not merely moved, indented or merged in. None if git lacks the old file."""
        if path not in self.authored:
            return set()
        if path not in self._added_lines:
            lines, old_texts = _stripped_lines(self.text(path)), self.old_texts(path)
            added = set(range(1, len(lines) + 1))
            for old_text in old_texts or ():
                added &= _lines_not_in(lines, _stripped_lines(old_text))
            self._added_lines[path] = None if old_texts is None else added
        return self._added_lines[path]

    def deleted(self, candidates: set[str]) -> list[str]:
        """Those of the candidates that the change removes. A renamed file is not removed."""
        gone = [found.path for found in self.differences if found.status == "D" and found.path in candidates]
        return [path for path in gone if not self._tree.has(path)]

    @cached_property
    def added_on_base(self) -> tuple[str, list[str]] | None:
        """The base branch's name and the files it has gained since the fork; None if that cannot be told."""
        name = self._base or self._git.default_branch()
        if self.start is None:
            return "", []
        fork = self._base_commit or (name and self._git.merge_base(name, self.start))
        if not name or not fork:
            return None
        return name, [found.path for found in self._git.differences(fork, name) if found.status == "A"]


def _text(content: Content) -> str:
    try:
        return decode(content).text if isinstance(content, bytes) else ""
    except Unreadable:
        return ""


def _stripped_lines(text: str) -> list[str]:
    return [line.strip() for line in split_lines(text)]


def _lines_not_in(lines: Sequence[str], before: Sequence[str]) -> set[int]:
    """The common head and tail are set aside first, so that of two equal lines the inserted one is found."""
    head, tail, shorter = 0, 0, min(len(lines), len(before))
    while head < shorter and lines[head] == before[head]:
        head += 1
    while head + tail < shorter and lines[-1 - tail] == before[-1 - tail]:
        tail += 1
    unmatched = Counter(before[head : len(before) - tail])
    added = set()
    for number, line in enumerate(lines[head : len(lines) - tail], head + 1):
        unmatched[line] -= 1
        if unmatched[line] < 0:
            added.add(number)
    return added


def _renames(before: Tree, deleted: list[str], tree: Tree, untracked: list[str]) -> Iterator[tuple[str, str]]:
    """Pairs files of one suffix that share at least half their bytes, as git will once both are staged."""
    are_few = len(deleted) * len(untracked) <= _MOST_RENAME_PAIRS

    def group(path: str) -> str:
        return posixpath.splitext(path)[1] if are_few else posixpath.basename(path)

    groups: dict[str, list[str]] = {}
    for path in untracked:
        groups.setdefault(group(path), []).append(path)
    pairs = [(old, new) for old in deleted for new in groups.get(group(old), ())]
    if not pairs or len(pairs) > _MOST_RENAME_PAIRS:
        return
    old_lines = _bytes_by_line(before, sorted({old for old, _ in pairs}))
    new_lines = _bytes_by_line(tree, sorted({new for _, new in pairs}))

    def similarity(old: str, new: str) -> float:
        return (old_lines[old] & new_lines[new]).total() / max(old_lines[old].total(), new_lines[new].total(), 1)

    taken: set[str] = set()
    for score, old, new in sorted(((similarity(*pair), *pair) for pair in pairs), reverse=True):
        if 2 * score >= 1 and taken.isdisjoint((old, new)):
            taken.update((old, new))
            yield old, new


def _bytes_by_line(tree: Tree, paths: list[str]) -> dict[str, Counter[int]]:
    """For each file, how many of its bytes each distinct line accounts for, by the line's hash."""
    found: dict[str, Counter[int]] = {path: Counter() for path in paths}
    for path, content in zip(paths, tree.read_all(paths, limits.RECORD_BYTES), strict=True):
        for line in content.splitlines() if isinstance(content, bytes) else ():
            found[path][hash(line)] += len(line) + 1
    return found
