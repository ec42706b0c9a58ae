"""Stage files and renames, and ask how the repository is set up for committing."""

import os
from collections.abc import Collection, Mapping

from magi_lint.repository.git import Git, join_fields


def unstaged(git: Git, paths: Collection[str]) -> set[str]:
    """The tracked files among `paths` that differ from the index."""
    return set(git.local(git.fields("diff", "-z", "--name-only", "--no-ext-diff", paths=paths))) if paths else set()


def stage(git: Git, paths: Collection[str]) -> None:
    """Stages the files, even ignored ones."""
    if paths:
        git.fields("add", "--force", paths=paths)


def merges_by_union(git: Git, path: str) -> bool:
    return git.fields("check-attr", "-z", "merge", paths=[path])[-1] == "union"


def is_on_github(git: Git) -> bool:
    return os.path.isdir(os.path.join(git.top, ".github")) or b"github.com" in git.run("remote", "--verbose")


def stage_renames(git: Git, names: Mapping[str, str]) -> None:
    """Each entry moves to its new name with the content that it had. A file in conflict is left as it is.

    `git add --intent-to-add` will not do: pre-commit empties such a file when it puts unstaged changes aside.
    """
    entries, lines = git.staged_entries(), []
    for old, new in names.items():
        if (entry := entries.get(old)) and not entry.unmerged:
            lines += [f"0 {entry.blob}\t{git.prefix}{old}", f"{entry.mode} {entry.blob}\t{git.prefix}{new}"]
    if lines:
        git.run("update-index", "-z", "--index-info", feed=join_fields(lines))
