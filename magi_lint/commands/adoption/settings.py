"""The project's own config."""

from pathlib import Path

from magi_lint.commands.adoption.additions import Addition, CannotAdd, as_text, with_added
from magi_lint.commands.adoption.draft import Draft
from magi_lint.core.project import Project
from magi_lint.repository.root import CONFIG_NAMES

_NEW = b"# magi-lint needs no settings for the standard layout; this file marks the project's root.\nversion: 1\n"


def config_path(project: Project) -> Path:
    return Path(project.tree.root, project.config.source or CONFIG_NAMES[0])


def ensure_config(project: Project, draft: Draft) -> None:
    path = config_path(project)
    if not draft.exists(path):
        draft.put(path, _NEW)
    draft.essential.add(path)


def add_settings(project: Project, draft: Draft, settings: Addition) -> bool:
    """False if that had to be left to the user."""
    ensure_config(project, draft)
    path = config_path(project)
    addition = {"tool": {"magi-lint": settings}} if path.suffix == ".toml" else settings
    try:
        draft.put(path, with_added(path.name, draft.read(path), addition))
    except CannotAdd:
        draft.leave_by_hand(path, as_text(path.name, addition))
        return False
    return True
