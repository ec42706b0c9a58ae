"""Telling git's index of files that have been renamed."""

import os
from collections.abc import Mapping

from magi_lint.repository.git import Git


def stage_renames(git: Git, names: Mapping[str, str]) -> None:
    """Each entry moves to its new name with the content that it had. A file in conflict is left to its owner.

    `git add --intent-to-add` will not do: pre-commit empties such a file when it puts unstaged changes aside.
    """
    entries, lines = git.staged_entries(), []
    for old, new in names.items():
        if (entry := entries.get(old)) and not entry.unmerged:
            lines += [f"0 {entry.blob}\t{git.prefix}{old}", f"{entry.mode} {entry.blob}\t{git.prefix}{new}"]
    if lines:
        git.run("update-index", "-z", "--index-info", feed=os.fsencode("\0".join(lines) + "\0"))
