"""Which project a file belongs to, when an editor or an agent names the file and no root."""

import os
from pathlib import Path

from magi_lint.base.paths import is_under
from magi_lint.core.project import Project
from magi_lint.repository.root import CONFIG_NAMES, find_root


def root_around(path: str) -> str | None:
    """None where the nearest root is the home folder or above it, with no config: all its files would be listed."""
    root = find_root(None, [path])
    holds_home = Path(os.path.realpath(os.path.expanduser("~"))).is_relative_to(root)
    return None if holds_home and not any(os.path.exists(os.path.join(root, name)) for name in CONFIG_NAMES) else root


def path_within(root: str, file: str) -> str | None:
    """The file need not exist. A linked record goes by its own name."""
    real = Path(os.path.realpath(os.path.dirname(file)), os.path.basename(file))
    return real.relative_to(root).as_posix() if real.is_relative_to(root) else None


def inner_root(project: Project, path: str) -> str | None:
    """The sub-folder's project, with no config to mark it, that would read a file which this one does not."""
    if path in project.readings:
        return None
    holders = [folder for folder in project.nested_roots if is_under(path, folder)]
    return os.path.join(project.tree.root, *max(holders, key=len).split("/")) if holders else None
