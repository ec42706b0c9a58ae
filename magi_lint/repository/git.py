"""Running git: the index, trees, blobs, diffs, refs and fetching.

Paths going in and coming out are relative to the project root.
"""

import os
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from hashlib import sha1
from typing import IO, NamedTuple

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import leaves_root
from magi_lint.base.pattern import pattern

_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)
_COMMIT_ID = pattern(r"[0-9a-f]{40,64}")
_SMALLEST_PIPE = 4096
LINK, SUBMODULE = "120000", "160000"
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
# Otherwise Windows would start a git.exe from the current folder, which is the repository under check.
if os.name == "nt":
    os.environ.setdefault("NODEFAULTCURRENTDIRECTORYINEXEPATH", "1")


class GitError(UsageError):
    pass


class Entry(NamedTuple):
    """A file in the index or in a commit."""

    mode: str
    blob: str
    unmerged: bool = False
    #: Left out of the working tree by a sparse checkout.
    skipped: bool = False
    #: Marked with `--assume-unchanged`.
    assumed: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether it is a regular file whose edits git would notice."""
        return self.mode.startswith("100") and not (self.unmerged or self.skipped or self.assumed)


class Difference(NamedTuple):
    status: str  # A, D, M, R or T
    path: str
    old_path: str


class Tip(NamedTuple):
    """Where a history ends."""

    #: None before the first commit.
    commit: str | None
    is_shallow: bool


def blob_id(content: bytes) -> str:
    """The id that git gives these bytes, in a repository of SHA-1 ids."""
    return sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _work_tree_above(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def split_fields(output: bytes) -> list[str]:
    """The output of a command that was given `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def join_fields(fields: Iterable[str]) -> bytes:
    """The input for a command that is given `-z`."""
    return b"".join(os.fsencode(field) + b"\0" for field in fields)


def _in_batches(names: Iterable[str]) -> Iterator[list[bytes]]:
    """Lines for `git cat-file`, never more than a pipe holds, so that writing them cannot block."""
    batch: list[bytes] = []
    size = 0
    for name in names:
        line = (b"" if "\n" in name else os.fsencode(name)) + b"\n"
        if (size := size + len(line)) > _SMALLEST_PIPE:
            yield batch
            batch, size = [], len(line)
        batch.append(line)
    yield batch


def _next_blob(output: IO[bytes], limit: int) -> bytes | None:
    header = output.readline().split()
    if not header or not header[-1].isdigit():
        return None
    size = int(header[-1])
    data = output.read(min(size, limit + 1))
    rest = size - len(data) + 1
    while rest > 0 and (skipped := output.read(min(rest, 1 << 20))):
        rest -= len(skipped)
    return data


class Git:
    """A repository, seen from a project in it. `top` is its work tree, and `prefix` the project's folder there."""

    def __init__(self, top: str, root: str) -> None:
        self.top = top
        self.prefix = "" if root == top else os.path.relpath(root, top).replace(os.sep, "/") + "/"
        # Into a pipe, `git log` would otherwise flush after each commit.
        self._environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_FLUSH": "0"}
        # A hook's variables name the index of this very commit, but only for the repository it runs in.
        if _work_tree_above(os.path.realpath(os.getcwd())) != top:
            for name in _REPOSITORY_VARIABLES:
                self._environment.pop(name, None)

    @classmethod
    def around(cls, root: str) -> "Git | None":
        """The repository that holds a folder, if any."""
        top = _work_tree_above(root)
        return None if top is None else cls(top, root)

    @cached_property
    def offline(self) -> "Git":
        """The same repository, in which a partial clone's missing objects are not fetched."""
        offline = copy(self)
        # Git before 2.45 knows only the second.
        offline._environment = self._environment | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}
        return offline

    def at_top(self) -> "Git":
        """The same repository, with paths from its top."""
        return Git(self.top, self.top) if self.prefix else self

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                ["git", *arguments], cwd=self.top, env=self._environment, stdin=pipe, stdout=pipe, stderr=pipe
            )
        except OSError as error:
            raise GitError(f"git could not be started: {error.strerror}") from None

    def run(self, *arguments: str, feed: bytes = b"", allowed: Sequence[int] = (0,)) -> bytes:
        with self.start(*arguments) as process:
            output, errors = process.communicate(feed)
        if process.returncode not in allowed:
            raise GitError(say("git failed: {cause}", cause=errors.decode(errors="replace").strip()))
        return output

    def words(self, *arguments: str, feed: bytes = b"", allowed: Sequence[int] = (0,)) -> list[str]:
        """The output split at white space, for a command that prints commit ids."""
        return self.run(*arguments, feed=feed, allowed=allowed).decode().split()

    def fields(self, *arguments: str, paths: Iterable[str] = ()) -> list[str]:
        """The NUL-separated output of a command that is limited to `paths`, or else to the project."""
        return split_fields(self.run("--literal-pathspecs", *arguments, "--", *self._pathspecs(paths)))

    def log(self, *options: str, paths: Iterable[str] = ()) -> list[str]:
        """The fields of `git log -z`, limited to `paths`, or else to the project."""
        asked = ("-c", "log.follow=false", "--literal-pathspecs", "log", "-z", "--no-show-signature", *options)
        pathspecs = ("--", *self._pathspecs(paths))
        if any("\n" in path for path in pathspecs):
            return split_fields(self.run(*asked, *pathspecs))
        # The paths may be those of every record, and Windows limits a command to 32,767 characters.
        return split_fields(self.run(*asked, "--stdin", feed=os.fsencode("".join(line + "\n" for line in pathspecs))))

    def _pathspecs(self, paths: Iterable[str]) -> list[str]:
        return [self.prefix + path for path in paths] or [self.prefix or "."]

    def local(self, paths: Iterable[str]) -> list[str]:
        """Paths from the top of the repository, made relative to the project root."""
        return [path.removeprefix(self.prefix) for path in paths]

    def visible_files(self) -> list[str]:
        """Tracked files, and untracked ones that are not ignored."""
        return self.local(self.fields("ls-files", "-z", "--cached", "--others", "--exclude-standard"))

    @cached_property
    def modified(self) -> set[str]:
        """The tracked files that may differ from the index."""
        return set(self.local(self.fields("diff-files", "-z", "--name-only", "--ignore-submodules")))

    @cached_property
    def index(self) -> dict[str, Entry]:
        entries = {}
        for field in self.fields("ls-files", "-z", "--stage", "-v"):
            details, path = field.split("\t", 1)
            tag, mode, blob, stage = details.split()
            entries[path.removeprefix(self.prefix)] = Entry(mode, blob, stage != "0", tag in "Ss", tag.islower())
        return entries

    def staged_entries(self) -> dict[str, Entry]:
        """The index without `git add -N` files, which look like empty ones and will not be committed."""
        if not any(entry.blob in _EMPTY_BLOBS for entry in self.index.values()):
            return self.index
        intended = set(self.local(self.fields("diff-files", "-z", "--name-only", "--diff-filter=A")))
        return {path: entry for path, entry in self.index.items() if path not in intended}

    def entries_at(self, commit: str) -> dict[str, Entry]:
        entries = {}
        for field in self.fields("ls-tree", "-rz", commit):
            details, path = field.split("\t", 1)
            mode, _, blob = details.split()
            entries[path.removeprefix(self.prefix)] = Entry(mode, blob)
        return entries

    def blobs(self, names: Iterable[str], limit: int) -> Iterator[bytes | None]:
        """The objects' contents, from one process. One that is longer than `limit` is cut just past it."""
        with self.start("cat-file", "--batch") as process:
            assert process.stdin is not None
            assert process.stdout is not None
            for batch in _in_batches(names):
                process.stdin.write(b"".join(batch))
                process.stdin.flush()
                for _ in batch:
                    yield _next_blob(process.stdout, limit)

    def differences(self, *sides: str) -> list[Difference]:
        diff = ("diff", "-z", "--name-status", "--no-ext-diff")
        try:
            fields = iter(self.fields(*diff, "--find-renames", *sides))
        except GitError:
            # A partial clone may lack a deleted file's content. A file that only moved is still known by its id.
            fields = iter(self.fields(*diff, "--find-renames=100%", *sides))
        found = []
        for status in fields:
            old = next(fields).removeprefix(self.prefix)
            new = next(fields).removeprefix(self.prefix) if status[0] in "RC" else old
            found.append(Difference(status[0], new, old))
        return found

    def commit(self, name: str) -> str | None:
        """The id of the commit that a ref names; None if there is none."""
        asked = ("rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}")
        return self.run(*asked, allowed=(0, 1, 128)).decode().strip() or None

    def tip(self, name: str = "HEAD") -> Tip:
        asked = ("rev-parse", "--is-shallow-repository", "--verify", "--quiet", "--end-of-options", name + "^{commit}")
        shallow, commit, *_ = (*self.words(*asked, allowed=(0, 1, 128)), None, None)
        return Tip(commit, shallow == "true")

    def merge_base(self, one: str, other: str) -> str | None:
        return self.run("merge-base", one, other, allowed=(0, 1)).decode().strip() or None

    def default_branch(self) -> str | None:
        names = ("origin/HEAD", "origin/main", "origin/master", "main", "master")
        return next((name for name in names if self.commit(name)), None)

    def merging(self) -> str | None:
        """The commit being merged in. Under `pre-merge-commit` only a variable names it."""
        named = [name.removeprefix("GITHEAD_") for name in self._environment if name.startswith("GITHEAD_")]
        folder = os.path.join(self.top, self._environment.get("GIT_DIR", ".git"))
        # Every commit asks this, and looking for the file saves a process.
        if not named and os.path.isdir(folder) and not os.path.exists(os.path.join(folder, "MERGE_HEAD")):
            return None
        return self.commit(named[0] if named else "MERGE_HEAD")

    def location(self, *option: str) -> str:
        """The real path that `rev-parse` gives for an option such as `--git-common-dir`."""
        return os.path.realpath(os.path.join(self.top, os.fsdecode(self.run("rev-parse", *option)).rstrip("\n")))

    def ignored(self, paths: Iterable[str]) -> set[str]:
        feed = join_fields(f"./{self.prefix}{path}" for path in paths if not leaves_root(path))
        # 128 is git's answer for a path behind a symbolic link or inside a submodule.
        output = self.run("check-ignore", "-z", "--stdin", feed=feed, allowed=(0, 1, 128))
        return set(self.local(path.removeprefix("./") for path in split_fields(output)))

    def commits_touching(self, paths: Iterable[str]) -> dict[str, list[str]]:
        """For each file under `paths`, the commits that changed it."""
        commits: dict[str, list[str]] = {}
        commit = ""
        if self.commit("HEAD"):
            for field in self.log("--name-only", "--format=/%H", paths=paths):
                if field.startswith("/"):
                    commit = field[1:]
                else:
                    commits.setdefault(field.lstrip("\n").removeprefix(self.prefix), []).append(commit)
        return commits

    def existed(self, pairs: Sequence[tuple[str, str]]) -> set[tuple[str, str]]:
        """Those of the (commit, path) pairs whose path is in its commit."""
        names = (f"{commit}:{self.prefix}{path}" for commit, path in pairs)
        return {pair for data, pair in zip(self.blobs(names, 0), pairs, strict=True) if data is not None}

    def changed_by(self, revisions: str) -> tuple[int, set[str]]:
        """How many commits a range holds (a lone name is that one commit), and the files that they change."""
        walk = () if ".." in revisions else ("--no-walk", "--diff-merges=first-parent")
        options = ("-z", "--name-only", "--no-renames", "--root", "--no-show-signature", "--format=/%H", *walk)
        fields = os.fsdecode(self.run("log", *options, "--end-of-options", revisions, "--")).split("\0")
        paths = {field.lstrip("\n") for field in fields if field and not field.startswith("/")}
        changed = {
            path.removeprefix(self.prefix) if path.startswith(self.prefix) else "../" * self.prefix.count("/") + path
            for path in paths
        }
        return sum(field.startswith("/") for field in fields), changed


def _fetch(git: Git, *wanted: str) -> None:
    """The only call that reaches a remote. If it fails, the run reports the history as missing."""
    with suppress(GitError):
        deepen = ["--unshallow"] * git.tip().is_shallow
        git.run("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *deepen, "origin", "--", *wanted)


def fetch_history(git: Git) -> None:
    if (tip := git.tip()).is_shallow and tip.commit:
        _fetch(git, tip.commit)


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
