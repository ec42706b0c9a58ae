"""Our entry in the config of pre-commit or prek."""

from collections.abc import Iterator
from typing import Any

from magi_lint.base.errors import Unreadable
from magi_lint.commands.init.additions import Addition, parsed
from magi_lint.commands.init.choices import Origin
from magi_lint.commands.init.draft import Draft
from magi_lint.repository.hooks import EVENTS, FIND_PROGRAM, covers, shell_words

#: The only one that pre-commit reads.
_USUAL_NAME = ".pre-commit-config.yaml"
#: prek takes the first that exists.
PRE_COMMIT_CONFIGS = ("prek.toml", _USUAL_NAME, ".pre-commit-config.yml")
_STAGES = (*EVENTS, "pre-push", "manual")
_OLD_STAGE_NAMES = {"commit": "pre-commit", "merge-commit": "pre-merge-commit"}
#: This one needs no shell, but finds magi-lint only on PATH.
_ENTRY_ON_PATH = "magi-lint check --hook"
_ENTRY_BY_GIT_CONFIG = f"""sh -c 'exec "{FIND_PROGRAM}" check --hook "$@"' magi-lint"""


class PreCommitConfig:
    """The config as drafted so far, seen from the project in `folder`. `framework` is the one that is installed."""

    def __init__(self, draft: Draft, folder: str, framework: str | None) -> None:
        self._draft, self._folder = draft, folder
        names = () if framework == "pre-commit" else PRE_COMMIT_CONFIGS
        self.path = draft.top / next((name for name in names if draft.exists(draft.top / name)), _USUAL_NAME)
        #: The frameworks that read a config of this name.
        self.readers = ("pre-commit", "prek") if self.path.name == _USUAL_NAME else ("prek",)

    def checked_stages(self) -> set[str]:
        """The stages at which it checks the project; none if it cannot be read."""
        try:
            return set(_stages(parsed(self.path.name, self._draft.read(self.path)), self._folder))
        except Unreadable:
            return set()

    def needs_path(self) -> bool:
        """Whether an entry finds magi-lint only on PATH."""
        return f"entry: {_ENTRY_ON_PATH}".encode() in self._draft.read(self.path)

    def add_entry(self, origin: Origin | None, *, by_git_config: bool) -> bool:
        """Whether one is added. With `by_git_config`, a local entry also finds a magi-lint that is not on PATH."""
        if self.checked_stages():
            return False
        hook_types = {} if self._draft.exists(self.path) else {"default_install_hook_types": list(EVENTS)}
        return self._draft.add(self.path, {**hook_types, "repos": [_repo(origin, self._folder, by_git_config)]})


def _repo(origin: Origin | None, folder: str, by_git_config: bool) -> Addition:
    arguments = {"args": ["--root", folder]} if folder else {}
    if origin:
        return {"repo": origin.url, "rev": origin.revision, "hooks": [{"id": "magi-lint", **arguments}]}
    hook = {
        "id": "magi-lint",
        "name": "magi-lint",
        "entry": _ENTRY_BY_GIT_CONFIG if by_git_config else _ENTRY_ON_PATH,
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
                if covers([*shell_words(str(hook.get("entry", ""))), *map(str, _items(hook, "args"))], folder):
                    defaults = _items(config, "default_stages") if repo.get("repo") == "local" else ()
                    stages = map(str, _items(hook, "stages") or defaults or _STAGES)
                    yield from (_OLD_STAGE_NAMES.get(stage, stage) for stage in stages)
