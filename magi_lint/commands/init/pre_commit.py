"""Our entry in the config of pre-commit or prek."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from magi_lint.base.errors import Unreadable
from magi_lint.commands.init.additions import Addition, CannotAdd, as_text, parsed, with_added
from magi_lint.commands.init.choices import Origin
from magi_lint.commands.init.draft import Draft
from magi_lint.repository.hooks import EVENTS, FIND_PROGRAM, reaches, shell_words

#: The only one that pre-commit reads.
USUAL_NAME = ".pre-commit-config.yaml"
#: prek takes the first that exists.
_PREK_NAMES = ("prek.toml", USUAL_NAME, ".pre-commit-config.yml")
_STAGES = (*EVENTS, "pre-push", "manual")
_OLD_STAGE_NAMES = {"commit": "pre-commit", "merge-commit": "pre-merge-commit"}
#: This one needs no shell, but finds magi-lint only on PATH.
_ENTRY_ON_PATH = "magi-lint check --hook"
_ENTRY_BY_GIT_CONFIG = f"""sh -c 'exec "{FIND_PROGRAM}" check --hook "$@"' magi-lint"""


def config_file(draft: Draft, framework: str | None) -> Path:
    names = () if framework == "pre-commit" else _PREK_NAMES
    return draft.top / next((name for name in names if draft.exists(draft.top / name)), USUAL_NAME)


def _repo(origin: Origin | None, folder: str, *, anywhere: bool) -> Addition:
    arguments = {"args": ["--root", folder]} if folder else {}
    if origin:
        return {"repo": origin.url, "rev": origin.revision, "hooks": [{"id": "magi-lint", **arguments}]}
    hook = {
        "id": "magi-lint",
        "name": "magi-lint",
        "entry": _ENTRY_BY_GIT_CONFIG if anywhere else _ENTRY_ON_PATH,
        "language": "system",
        "pass_filenames": False,
        "always_run": True,
        "verbose": True,
        "stages": list(_STAGES),
    }
    return {"repo": "local", "hooks": [hook | arguments]}


def _items(mapping: Any, key: str) -> list[Any]:
    value = mapping.get(key) if isinstance(mapping, dict) else None
    return value if isinstance(value, list) else []


def _stages(config: Any, folder: str) -> Iterator[str]:
    for repo in _items(config, "repos"):
        for hook in _items(repo, "hooks"):
            if isinstance(hook, dict) and hook.get("id") == "magi-lint":
                if reaches([*shell_words(str(hook.get("entry", ""))), *map(str, _items(hook, "args"))], folder):
                    defaults = _items(config, "default_stages") if repo.get("repo") == "local" else ()
                    stages = map(str, _items(hook, "stages") or defaults or _STAGES)
                    yield from (_OLD_STAGE_NAMES.get(stage, stage) for stage in stages)


def checked_stages(draft: Draft, path: Path, folder: str) -> set[str]:
    """The stages at which the config checks the project in a folder; none if it cannot be read."""
    try:
        return set(_stages(parsed(path.name, draft.read(path)), folder))
    except Unreadable:
        return set()


def needs_path(draft: Draft, path: Path) -> bool:
    """Whether an entry finds magi-lint only on PATH."""
    return f"entry: {_ENTRY_ON_PATH}".encode() in draft.read(path)


def plan_entry(draft: Draft, path: Path, origin: Origin | None, folder: str, *, anywhere: bool) -> bool:
    """Whether one is added. With `anywhere`, a local entry also finds a magi-lint that is not on PATH."""
    if checked_stages(draft, path, folder):
        return False
    addition: Addition = {"repos": [_repo(origin, folder, anywhere=anywhere)]}
    if not draft.exists(path):
        addition = {"default_install_hook_types": list(EVENTS)} | addition
    try:
        draft.put(path, with_added(path.name, draft.read(path), addition))
    except Unreadable as problem:
        raise draft.refusal(path, problem, as_text(path.name, addition)) from None
    except CannotAdd:
        draft.leave_by_hand(path, as_text(path.name, addition))
        return False
    return True
