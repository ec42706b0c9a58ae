"""On which days commits were made."""

from collections.abc import Sequence
from datetime import date

from magi_lint.repository.git import Git


def newest_commit_day(git: Git) -> date | None:
    head = git.commit("HEAD")
    return (
        date.fromisoformat(git.run("log", "-1", "--no-show-signature", "--format=%cs", head).decode().strip())
        if head
        else None
    )


def days_added(git: Git, paths: Sequence[str]) -> dict[str, date]:
    """When each of these files last came into the history."""
    added: dict[str, date] = {}
    options = ("-z", "--name-only", "--no-renames", "--diff-filter=A", "--no-show-signature", "--format=/%cs")
    day = date.min
    for field in git.fields("log", *options, paths=paths) if paths else ():
        if field.startswith("/"):
            day = date.fromisoformat(field[1:])
        else:
            added.setdefault(field.removeprefix("\n").removeprefix(git.prefix), day)
    return added
