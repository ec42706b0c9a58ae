"""Ask git where things came from: a line's commit, a merge's sides, a folder's past files, generated files."""

import os
import posixpath
from collections.abc import Iterable, Sequence

from magi_lint.repository.git import Git, join_fields, split_fields


def blame(git: Git, path: str, content: bytes) -> dict[int, str]:
    """The commit of each line of `content`, which the file now holds. Uncommitted lines are left out."""
    # The user's `blame.ignoreRevsFile` may be absent, and would hide the true commit if it were not.
    arguments = ("--incremental", "--no-ignore-revs-file", "--contents", "-", "--", git.prefix + path)
    # 128 is git's answer for a file that it does not track.
    output = git.run("blame", *arguments, feed=content, allowed=(0, 128)).decode(errors="replace")
    commits: dict[int, str] = {}
    starts_entry = True
    for row in output.split("\n")[:-1]:
        if starts_entry:
            commit, _, first, length = row.split()
            if commit.strip("0"):
                commits.update(dict.fromkeys(range(int(first), int(first) + int(length)), commit))
        starts_entry = row.startswith("filename ")
    return commits


def parents(git: Git, commit: str) -> list[str]:
    return git.words("rev-parse", f"{commit}^@")


def merges_of(git: Git, paths: Iterable[str]) -> list[list[str]]:
    """The parents of each merge that combined different states of these files, the one under way included."""
    asked = ("--literal-pathspecs", "rev-list", "--merges", "HEAD", "--", *(git.prefix + path for path in paths))
    merges = [parents(git, commit) for commit in git.words(*asked)]
    return [*merges, ["HEAD", other]] if (other := git.merging()) else merges


def commits_only_in(git: Git, tip: str, tips: Sequence[str]) -> set[str]:
    """The commits that `tip` has and the other `tips` lack."""
    return set(git.words("rev-list", tip, *(f"^{other}" for other in tips if other != tip), "--"))


def files_in(git: Git, commit: str, folder: str) -> list[str]:
    """What a commit has directly in a folder."""
    place = f"{commit}:{git.prefix}{folder}".rstrip("/")
    names = split_fields(git.run("ls-tree", "-z", "--name-only", place, allowed=(0, 128)))
    return [posixpath.join(folder, name) for name in names]


def files_on_branches(git: Git, folder: str) -> dict[str, str]:
    """Each file that a local or remote-tracking branch has under a folder, with the name of one such branch."""
    listed = git.run("for-each-ref", "--format=%(objectname) %(refname:short)", "refs/heads", "refs/remotes")
    tips = [line.split(" ", 1) for line in os.fsdecode(listed).split("\n")[:-1]]
    place = (git.prefix + folder).rstrip("/")
    questions = os.fsencode("".join(f"{commit}:{place}\n" for commit, _ in tips))
    answers = os.fsdecode(git.run("cat-file", "--batch-check=%(objecttype) %(objectname)", feed=questions))
    # Most branches leave the folder alone, so they share its tree.
    trees: dict[str, str] = {}
    for (_, branch), answer in zip(tips, answers.split("\n"), strict=False):
        if answer.startswith("tree ") and not answer.endswith(" missing"):
            trees.setdefault(answer.removeprefix("tree "), branch)
    found: dict[str, str] = {}
    for tree, branch in trees.items():
        for name in split_fields(git.run("ls-tree", "-z", "--name-only", *["-r"] * bool(folder), tree)):
            found.setdefault(posixpath.join(folder, name), branch)
    return found


def files_ever_under(git: Git, folder: str) -> list[str]:
    """Each file that some commit of a local or remote-tracking branch had under a folder."""
    tips = ("--branches", "--remotes", *["HEAD"] * bool(git.commit("HEAD")))
    shown = ("--name-only", "--format=", "--no-renames", "--no-relative", "--root")
    asked = (*tips, "--full-history", "--diff-merges=first-parent", "--diff-filter=A")
    return git.local(path.lstrip("\n") for path in git.log(*asked, *shown, paths=[folder] if folder else []))


def generated_or_vendored(git: Git, paths: Iterable[str]) -> set[str]:
    """Those that `.gitattributes` marks so for GitHub's Linguist."""
    feed = join_fields(git.prefix + path for path in paths)
    asked = ("check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored")
    fields = split_fields(git.run(*asked, feed=feed, allowed=(0, 128)))
    marked = (path for path, value in zip(fields[::3], fields[2::3], strict=False) if value in ("set", "true"))
    return set(git.local(marked))
