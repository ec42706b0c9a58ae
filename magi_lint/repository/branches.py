"""What the other branches hold."""

import os
import posixpath

from magi_lint.repository.git import Git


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
