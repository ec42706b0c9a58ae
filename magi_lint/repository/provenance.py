"""Ask git which commit wrote a line, and which files a folder has had."""

import os
import posixpath

from magi_lint.repository.git import Git


def writers_of_lines(git: Git, path: str, content: bytes) -> dict[int, str]:
    """By line of `content`, which the file now holds. A line that no commit has is left out."""
    arguments = ("--incremental", "--contents", "-", "--", git.prefix + path)
    # 128 is git's answer for a file that it does not track.
    output = git.run("blame", *arguments, feed=content, allowed=(0, 128)).decode(errors="replace")
    writers: dict[int, str] = {}
    starts_entry = True
    for row in output.split("\n")[:-1]:
        if starts_entry:
            commit, _, first, length = row.split()
            if commit.strip("0"):
                writers.update(dict.fromkeys(range(int(first), int(first) + int(length)), commit))
        starts_entry = row.startswith("filename ")
    return writers


def files_beside(git: Git, commit: str, path: str) -> list[str]:
    """The files that a commit has in the folder of `path`."""
    folder = posixpath.dirname(path)
    place = f"{commit}:{git.prefix}{folder}".rstrip("/")
    names = os.fsdecode(git.run("ls-tree", "-z", "--name-only", place, allowed=(0, 128))).split("\0")[:-1]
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
        for name in os.fsdecode(git.run("ls-tree", "-z", "--name-only", *["-r"] * bool(folder), tree)).split("\0")[:-1]:
            found.setdefault(posixpath.join(folder, name), branch)
    return found
