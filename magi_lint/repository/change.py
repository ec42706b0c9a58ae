"""The change under check: what differs from HEAD, or from the merge base with another branch."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from magi_lint.base import limits
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.repository.git import Difference, Git
from magi_lint.repository.snapshot import Snapshot
from magi_lint.repository.tree import Tree


def _lacking_history(problem: str) -> UsageError:
    advice = say(
        "Get the history with `git fetch origin` (add `--unshallow` in a shallow clone), "
        "or set `fetch-depth: 0` on actions/checkout."
    )
    return UsageError(f"{problem} {advice}")


def resolve(git: Git, name: str) -> str:
    commit = git.commit(name)
    if commit is None:
        raise _lacking_history(say("the ref {name} names no commit in this clone.", name=repr(name)))
    return commit


def _stripped_lines(content: bytes | Unreadable | None) -> list[str]:
    try:
        return [line.strip() for line in split_lines(decode(content).text)] if isinstance(content, bytes) else []
    except Unreadable:
        return []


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


class Change:
    def __init__(
        self, tree: Tree, git: Git, base: str | None = None, head: str | None = None, *, base_is_start: bool = False
    ) -> None:
        """It ends at `head`, or else at the tree. Without `base` it starts at HEAD, or for a `head` at nothing."""
        self._tree = tree
        self._git = git
        self._base = base
        self.head = head
        self._end = [head] if head else ["--cached"] if tree.is_snapshot else []
        self._fork = None
        self._added_lines: dict[str, set[int] | None] = {}
        if base is not None and base_is_start:
            self._fork = resolve(git, base)
        elif base is not None:
            self._fork = git.merge_base(resolve(git, base), head or resolve(git, "HEAD"))
            if self._fork is None:
                raise _lacking_history(say("this clone holds no commit that {name} and HEAD share.", name=repr(base)))

    @cached_property
    def start(self) -> str | None:
        return self._fork or (None if self.head else self._git.commit("HEAD"))

    def _against(self, commit: str | None) -> list[Difference]:
        if self._end == ["--cached"]:
            # With no commit named, this also works before the first one.
            return self._git.differences("--cached", *filter(None, [commit]))
        commit = commit or self.start
        if commit is None:
            return [Difference("A", path, path) for path in self._tree.files]
        untracked = [] if self._end else self._git.untracked_files()
        return self._git.differences(commit, *self._end) + [Difference("A", path, path) for path in untracked]

    @cached_property
    def differences(self) -> list[Difference]:
        return self._against(self._fork)

    @cached_property
    def paths(self) -> set[str]:
        return {path for difference in self.differences for path in (difference.path, difference.old_path)}

    @cached_property
    def authored(self) -> set[str]:
        """Paths whose content this change writes: not what it only renames or merges in."""
        paths = {difference.path for difference in self.differences}
        return paths & {difference.path for difference in self._against(self.merged)} if self.merged else paths

    @cached_property
    def merged(self) -> str | None:
        """The other parent of the merge that is being committed."""
        return None if self._base or self.head else self._git.merging()

    @cached_property
    def added(self) -> list[str]:
        return [difference.path for difference in self.differences if difference.status == "A"]

    @cached_property
    def renamed(self) -> dict[str, str]:
        return {found.old_path: found.path for found in self.differences if found.status == "R"}

    @cached_property
    def _old_paths(self) -> dict[str, str | None]:
        """Each file that the change writes, with its name before; None if it had none."""
        written = (found for found in self.differences if found.status != "D" and found.path in self.authored)
        return {found.path: None if found.status == "A" else found.old_path for found in written}

    def adds(self, path: str) -> bool:
        """Whether the file is new: not renamed, and not brought in by a merge."""
        return self._old_paths.get(path, path) is None and not (
            self.merged and self._git.existed([(self.merged, path)])
        )

    def adds_line(self, path: str, line: int) -> bool:
        return self.adds(path) or line in (self.added_lines(path) or ())

    def added_lines(self, path: str) -> set[int] | None:
        """The numbers of the lines that are not merely moved, indented or merged in. None if git lacks the old file."""
        if path not in self._old_paths:
            return set()
        if path not in self._added_lines:
            old_path, prefix = self._old_paths[path], self._git.prefix
            names = [f"{self.start}:{prefix}{old_path}"] if old_path else []
            names += [f"{self.merged}:{prefix}{path}"] if self.merged else []
            parents = list(self._git.offline.blobs(names, limits.METRICS_BYTES)) if names else []
            (content,) = self._tree.read_all([path], limits.METRICS_BYTES)
            lines = _stripped_lines(content)
            added = set(range(1, len(lines) + 1))
            for parent in parents:
                added &= _lines_not_in(lines, _stripped_lines(parent))
            self._added_lines[path] = None if old_path and parents[0] is None else added
        return self._added_lines[path]

    def deleted(self, candidates: set[str]) -> list[str]:
        """Those that are gone, less any that were moved whole to a name that git does not track yet."""
        gone = [found.path for found in self.differences if found.status == "D" and found.path in candidates]
        gone = [path for path in gone if not self._tree.has(path)]
        if not gone:
            return []
        moved = set(self._tree.read_all([path for path in self.added if path.endswith(".md")], limits.RECORD_BYTES))
        before = self.before.read_all(gone, limits.RECORD_BYTES)
        return [path for path, content in zip(gone, before, strict=True) if content not in moved]

    def _snapshot(self, commit: str | None) -> Snapshot:
        return Snapshot(self._tree.root, self._git, self._git.entries_at(commit) if commit else {})

    @cached_property
    def before(self) -> Snapshot:
        return self._snapshot(self.start)

    @cached_property
    def added_on_base(self) -> tuple[str, list[str]] | None:
        """The base branch's name and the files it has gained since the fork; None if that cannot be told."""
        name = self._base or self._git.default_branch()
        if self.start is None:
            return "", []
        fork = self._fork or (name and self._git.merge_base(name, self.start))
        if not name or not fork:
            return None
        return name, [found.path for found in self._git.differences(fork, name) if found.status == "A"]
