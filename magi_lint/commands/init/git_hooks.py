"""The hooks step: git hooks for commits and merges, plain or through pre-commit. Other hooks are never changed."""

import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from typing import Any, NamedTuple

from magi_lint.base.errors import Unreadable
from magi_lint.base.language import listing, say
from magi_lint.commands.init.additions import Addition, parsed
from magi_lint.commands.init.choices import Choices, Origin
from magi_lint.commands.init.draft import Draft
from magi_lint.repository import hooks
from magi_lint.repository.git import Git

_EXECUTABLE = 0o755
#: The only one that pre-commit reads.
_PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"
#: prek takes the first that exists.
PRE_COMMIT_CONFIGS = ("prek.toml", _PRE_COMMIT_CONFIG, ".pre-commit-config.yml")
_STAGES = (*hooks.EVENTS, "pre-push", "manual")
_OLD_STAGE_NAMES = {"commit": "pre-commit", "merge-commit": "pre-merge-commit"}
#: This one needs no shell, but finds magi-lint only on PATH.
_ENTRY_ON_PATH = "magi-lint check --hook"
_ENTRY_BY_GIT_CONFIG = f"""sh -c 'exec "{hooks.FIND_PROGRAM}" check --hook "$@"' magi-lint"""


class Activation(NamedTuple):
    """What git and the hook framework are told, once the files are written."""

    framework: str | None = None
    #: The hooks that the framework is to install.
    events: tuple[str, ...] = ()
    #: The magi-lint for the clone's git config.
    program: str | None = None

    def run(self, git: Git) -> None:
        if self.program:
            hooks.remember_program(git, self.program)
        if self.framework and self.events:
            hooks.install_with(git, self.framework, self.events)


class GitHooks:
    """Plans the hooks of one project."""

    def __init__(self, git: Git, draft: Draft) -> None:
        self._git, self._draft, self._project = git, draft, git.prefix.rstrip("/")
        self._folder = hooks.hook_folder(git)
        self._installed = next(filter(None, (hook.framework for hook in self._folder.hooks)), None)
        self._config = PreCommitConfig(draft, self._project, self._installed)

    def _hooks_without_check(self) -> list[hooks.Hook]:
        """The hooks that do not run magi-lint on this project."""
        stages = self._config.checked_stages()
        return [
            hook
            for hook in self._folder.hooks
            if not (hook.is_executable and (hook.event in stages if hook.framework else hook.checks(self._project)))
        ]

    @property
    def is_on(self) -> bool:
        """Whether an earlier run has installed all the hooks that it could."""
        unchecked = self._hooks_without_check()
        can_do_more = any(hook.script is None or hook.is_ours or hook.framework for hook in unchecked)
        return len(unchecked) < len(self._folder.hooks) and not can_do_more

    def plan(self, choices: Choices, origin: Origin | None) -> Activation | None:
        """Drafts the hooks, and returns what must be run to switch them on. None if they are not wanted."""
        if not self._hooks_without_check():
            return self._install(origin) if choices.is_implied("hooks") else None
        wanted = choices.wants(
            "hooks",
            say("Install the git hooks, for commits and merges?"),
            say("`magi-lint init --hooks` switches the hook on, for commits and merges."),
            default=True,
        )
        if wanted is None:
            self._add_entry(origin, None, by_git_config=shutil.which("magi-lint") is None)
            has_new_entry = self._config.path in self._draft.files
            if has_new_entry and "pre-commit" in self._config.frameworks and not self._installed:
                self._draft.notes.append(say("Run `pre-commit install` to switch the hook on."))
        return self._install(origin) if wanted else None

    def _install(self, origin: Origin | None) -> Activation:
        draft, framework, remembered = self._draft, self._framework(), hooks.remembered_program(self._git)
        program = None if remembered else _own_program()
        if self._hooks_without_check() and (framework or self._installed or draft.exists(self._config.path)):
            self._add_entry(origin, framework, by_git_config=True)
        stages = self._config.checked_stages()
        if stages and (framework or self._installed):
            draft.to_commit.add(self._config.path)
            if self._config.needs_path():
                draft.require_on_path(draft.shown(self._config.path))
        events = []
        for hook in self._hooks_without_check():
            if framework and hook.script is None and hook.event in stages:
                events.append(hook.event)
            else:
                self._add_check_to(hook)
        if events:
            draft.notes.append(
                say("The git hooks go through {framework}: {events}.", framework=framework, events=listing(events))
            )
        if not (program or remembered):
            draft.todo.append(say("The hooks cannot find a `magi-lint` program. Install it, and put it on PATH."))
        return Activation(framework, tuple(events), program)

    def _add_entry(self, origin: Origin | None, framework: str | None, *, by_git_config: bool) -> None:
        source = origin if origin and (framework is None or hooks.can_build_magi_lint(framework)) else None
        if self._config.add_entry(source, by_git_config=by_git_config) and source is None:
            self._draft.notes.append(
                say("The hook calls each person's own magi-lint, since pre-commit runs on a Python before 3.11 here.")
                if origin
                else say("The hook calls each person's own magi-lint; --repo and --rev make pre-commit install it.")
            )

    def _framework(self) -> str | None:
        """pre-commit or prek, if one can install the hooks. None beside another hook, which they would move aside."""
        has_other = any(hook.script is not None and not hook.framework for hook in self._folder.hooks)
        if self._folder.is_moved or self._folder.is_shared or has_other:
            return None
        return next(filter(hooks.is_usable, [self._installed] if self._installed else self._config.frameworks), None)

    def _add_check_to(self, hook: hooks.Hook) -> None:
        draft, path = self._draft, self._draft.shown(hook.path)
        line = hooks.check_line(self._project, f'"{hooks.FIND_PROGRAM}"')
        if self._folder.is_shared:
            todo = say(
                "Other repositories may share {path}, so it is left alone. Have it run: {line}", path=path, line=line
            )
        elif hook.script is None:
            self._keep_line_ends(hook)
            return draft.put(hook.path, hooks.plain_hook(self._project), _EXECUTABLE)
        elif not hook.is_executable and (hook.framework or hook.checks(self._project)):
            todo = say("Git passes over {path} until you make it executable.", path=path)
        elif hook.is_ours:
            return draft.append(hook.path, [hooks.check_line(self._project)])
        elif hook.framework:
            config = draft.shown(self._config.path)
            todo = say(
                "Nothing checks the records at {event} until {path} runs magi-lint there.",
                event=hook.event,
                path=config,
            )
        else:
            todo = say(
                "{path} is another hook, so it is left alone, and checks no record. Add this line near its top: {line}",
                path=path,
                line=line,
            )
        return draft.todo.append(todo)

    def _keep_line_ends(self, hook: hooks.Hook) -> None:
        """Pins a committed hook to LF, since it would not start in a clone with `autocrlf`."""
        draft = self._draft
        if hook.path.is_relative_to(draft.top) and not (name := draft.from_top(hook.path)).startswith(".git/"):
            draft.append(draft.top / ".gitattributes", [f"/{name.replace(' ', '[[:space:]]')} text eol=lf"])


def _own_program() -> str | None:
    """The path of this magi-lint, whose virtual environment may not be on PATH."""
    folders = [sysconfig.get_path("scripts"), os.path.dirname(sys.argv[0]), *os.get_exec_path()]
    found = shutil.which("magi-lint", path=os.pathsep.join(filter(None, folders)))
    return found and os.path.abspath(found)


class PreCommitConfig:
    """The drafted config of pre-commit or prek, for the project in `folder`. `framework` is the one installed."""

    def __init__(self, draft: Draft, folder: str, framework: str | None) -> None:
        self._draft, self._folder = draft, folder
        names = () if framework == "pre-commit" else PRE_COMMIT_CONFIGS
        self.path = draft.top / next((name for name in names if draft.exists(draft.top / name)), _PRE_COMMIT_CONFIG)
        #: The frameworks that read a config of this name.
        self.frameworks = ("pre-commit", "prek") if self.path.name == _PRE_COMMIT_CONFIG else ("prek",)

    def checked_stages(self) -> set[str]:
        """The stages at which it checks the project; none if it cannot be read."""
        try:
            return set(_stages(parsed(self.path.name, self._draft.read(self.path)), self._folder))
        except Unreadable:
            return set()

    def needs_path(self) -> bool:
        """Whether an entry finds magi-lint only on PATH."""
        entry = rf"""entry *[:=] *["']?{_ENTRY_ON_PATH}"""  # in YAML or TOML
        return re.search(entry.encode(), self._draft.read(self.path)) is not None

    def add_entry(self, origin: Origin | None, *, by_git_config: bool) -> bool:
        """Whether one is added. With `by_git_config`, a local entry also finds a magi-lint that is not on PATH."""
        if self.checked_stages():
            return False
        hook_types = {} if self._draft.exists(self.path) else {"default_install_hook_types": list(hooks.EVENTS)}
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
        defaults = _items(config, "default_stages") if _items(repo, "hooks") and repo.get("repo") == "local" else ()
        for hook in _items(repo, "hooks"):
            if isinstance(hook, dict) and hook.get("id") == "magi-lint":
                words = [*hooks.shell_words(str(hook.get("entry", ""))), *map(str, _items(hook, "args"))]
                stages = (_items(hook, "stages") or defaults or _STAGES) if hooks.covers(words, folder) else ()
                yield from (_OLD_STAGE_NAMES.get(stage, stage) for stage in map(str, stages))
