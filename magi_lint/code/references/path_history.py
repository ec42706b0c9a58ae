"""When paths were removed or renamed, in git's history and in what is not committed yet."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.decoding import split_lines
from magi_lint.base.language import say
from magi_lint.base.paths import is_under, path_key
from magi_lint.base.storage import digest
from magi_lint.code.files import content_of, text_of
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.kinds.adr.model import Adr
from magi_lint.repository.git import Difference, GitError
from magi_lint.repository.history import Commit

#: The id of the commit that is yet to be made.
PENDING = ""
_NEED_HISTORY = ("ref/gone-path", "ref/missing-record")


class Removal(NamedTuple):
    """The last removal of a file, or of the last file in a folder."""

    path: str
    #: Its commit's place in `PathHistory.commits`: the greater, the older.
    age: int


class PathHistory:
    """When each path was removed, and where it went."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._history = project.history

    def mark_incomplete(self) -> None:
        if self._history:
            self._history.is_incomplete = True

    @cached_property
    def _pending(self) -> list[Difference]:
        """The differences between the last commit and the tree under check."""
        tree, change = self._project.tree, self._project.change
        if not (tree.git and self._history and self._history.tip) or (change and change.head):
            return []
        if change and change.start == self._history.tip:
            return change.differences
        try:
            return tree.git.offline.differences(*["--cached"] * tree.is_snapshot, self._history.tip)
        except GitError:
            self.mark_incomplete()
            return []

    @cached_property
    def commits(self) -> list[Commit]:
        """The newest first, starting with what is not committed yet."""
        removed = [found.old_path for found in self._pending if found.status in "DR"]
        added = [found.path for found in self._pending if found.status in "AR"]
        return [Commit(PENDING, removed, added), *(self._history.commits if self._history else ())]

    @cached_property
    def removals(self) -> dict[str, int]:
        """The age of each file's last removal. It may have come back since."""
        return {path: age for age in range(len(self.commits) - 1, -1, -1) for path in self.commits[age].removed}

    @cached_property
    def _by_name(self) -> dict[str, list[Removal]]:
        ages: dict[str, int] = {}
        for age, commit in enumerate(self.commits):
            for path in commit.removed:
                while path and path not in ages:
                    ages[path] = age
                    path = path.rpartition("/")[0]
        found: dict[str, list[Removal]] = {}
        for path, age in ages.items():
            found.setdefault(path_key(path.rpartition("/")[2]), []).append(Removal(path, age))
        return found

    def ending_in(self, tail: str) -> list[Removal]:
        """The last removal of each file or folder whose path ends with `tail`, the latest first."""
        tail = path_key("/" + tail)
        return [it for it in self._by_name.get(tail.rpartition("/")[2], ()) if path_key(f"/{it.path}").endswith(tail)]

    def last_removal(self, path: str) -> Removal | None:
        return next((it for it in self.ending_in(path) if path_key(it.path) == path_key(path)), None)

    def _moves(self, age: int) -> dict[str, str]:
        """Maps old paths to new ones, for the renames in one commit."""
        if age == 0 or self._history is None:
            return {found.old_path: found.path for found in self._pending if found.status == "R"}
        return self._history.moves(self.commits[age].id)

    def prefetch_moves(self, removals: Iterable[Removal]) -> None:
        """Asks git about the commits of many removals in one process."""
        if self._history:
            self._history.learn_moves({self.commits[removal.age].id for removal in removals if removal.age})

    def destination(self, path: str, first: Removal | None = None) -> str | None:
        """The present path of a file or folder that was only renamed since its last removal, or since `first`."""
        tree, age = self._project.tree, len(self.commits)
        while (removal := first or self.last_removal(path)) and removal.age < age:
            first = None
            age, moves = removal.age, self._moves(removal.age)
            if (new := moves.get(removal.path) or self._folder_move(removal, moves)) is None:
                return None
            if removal.path in moves and self._is_false_rename(removal, new, moves):
                return None
            if tree.has(path := new):
                return path
        return None

    def is_plain_rename(self, removal: Removal) -> bool:
        """Whether the content stayed much the same. Git also reports a file that was split as renamed to one part."""
        new = self._moves(removal.age).get(removal.path, removal.path)
        if self._history is None or posixpath.basename(new) == posixpath.basename(removal.path):
            return True
        commit, staged = self.commits[removal.age].id, ["--cached"] * self._project.tree.is_snapshot
        return self._history.are_alike(removal.path, new, [f"{commit}^", commit] if commit else [*staged, "HEAD"])

    def _is_false_rename(self, removal: Removal, new: str, moves: dict[str, str]) -> bool:
        """Whether it is an empty file that did not move with its folder. Git pairs any two empty files as a rename."""
        tree = self._project.tree
        if not tree.has(new) or next(tree.read_all([new], 1)) != b"":
            return False
        folder = Removal(removal.path.rpartition("/")[0], removal.age)
        return self._folder_move(folder, moves) != new.rpartition("/")[0]

    def _folder_move(self, removal: Removal, moves: dict[str, str]) -> str | None:
        """Where a removed folder went: the folder that most of its files moved to under the same names."""
        files = [
            path for path in self.commits[removal.age].removed if is_under(path, removal.path) and path != removal.path
        ]
        tails = ((moves.get(path, ""), path[len(removal.path) :]) for path in files)
        folders = Counter(new.removesuffix(tail) for new, tail in tails if new.endswith(tail))
        return next((folder for folder, moved in folders.most_common(1) if 2 * moved > len(files)), None)

    @cached_property
    def _additions(self) -> dict[str, int]:
        """The age of each document's first addition."""
        return {path: age for age, commit in enumerate(self.commits) for path in commit.added}

    def _origin(self, record: str) -> tuple[str, int, set[str]]:
        """The commit that wrote a record, that commit's age (unknown for a merge), and each name that it has had."""
        written, age, seen = PENDING, -1, set[str]()
        while record and record not in seen and self._history and self._history.tip:
            seen.add(record)
            if record not in self._additions:
                written, record = self._history.named_in_merge(record)
            elif self._additions[record] > age:
                age = self._additions[record]
                written, suffix = self.commits[age].id, record[record.rfind(".") :]
                moves = self._moves(age) if any(it.endswith(suffix) for it in self.commits[age].removed) else {}
                record = next((old for old, new in moves.items() if new == record), "")
        return written, age, seen

    def removal_since(self, last: Removal, record: str) -> Removal | None:
        """The first removal of a path after a record was written, given its last. None if the record is newer."""
        written, age, _ = self._origin(record)
        if self._history is None or written in (PENDING, self.commits[last.age].id):
            return None
        if age <= last.age:
            # The removal is the older, yet the record may have been written on a branch that had not seen it.
            return last if self._history.holds(written, last.path) else None
        # The name may have been used again since, for something else.
        files = {path for path in self.commits[last.age].removed if is_under(path, last.path)}
        earlier = (it for it in range(age - 1, last.age, -1) if not files.isdisjoint(self.commits[it].removed))
        emptied = (it for it in earlier if not self._history.holds(self.commits[it].id, last.path))
        return last._replace(age=next(emptied, last.age))

    def lines_older_than(self, removal: Removal, record: str) -> set[int]:
        """The numbers of a record's lines that it already had before a committed removal."""
        tree, memo, commit = self._project.tree, self._project.memo, self.commits[removal.age].id
        names, content_id = sorted(self._origin(record)[2]), tree.content_id(record)
        key = digest("older lines", commit, content_id or "", *names)
        if content_id and (stored := memo.get(key)):
            return set(json.loads(stored))
        assert tree.git is not None
        then = list(tree.git.offline.blobs((f"{commit}^:{tree.git.prefix}{it}" for it in names), limits.RECORD_BYTES))
        known = {line for content in then if content for line in split_lines(text_of(content) or "")}
        lines = split_lines(text_of(content_of(tree, record)) or "")
        older = {number for number, line in enumerate(lines, 1) if line in known}
        # A partial clone may get the old version later.
        if content_id and known:
            memo.put(key, json.dumps(sorted(older)))
        return older


def history_gaps(project: Project) -> Iterator[NotChecked]:
    """A `NotChecked` if git's history is absent or incomplete."""
    if not (adrs := len(project.of(Adr))):
        return
    history = project.history
    if history is None:
        reason, message = "no-git", say("gone paths and removed records, which need git's history")
    elif history.is_shallow:
        reason = "shallow"
        message = say("gone paths and removed records from before this shallow clone; run `git fetch --unshallow`")
    elif history.is_incomplete:
        reason = "missing-objects"
        message = say("some renames and added lines, since git lacks older versions of the files")
    else:
        return
    yield NotChecked(reason, adrs, message, _NEED_HISTORY)
