"""The agents step: where each coding agent keeps its hooks, and adding ours there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from magi_lint.base import strict_json
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.commands.agent.protocols import GEMINI_SUBAGENT_TOOL
from magi_lint.commands.init.additions import with_json_members
from magi_lint.commands.init.choices import Choices
from magi_lint.commands.init.draft import Draft

COMMAND = "magi-lint agent-hook"
#: Gemini CLI takes the status of "command not found" for a denial. With status 0 it shows the shell's message.
#: This reads the same in a POSIX shell and in PowerShell.
_NEVER_FAILING_COMMAND = f"{COMMAND}; exit 0"
_OUR_COMMAND = pattern(r"magi[-_]lint\b.*\bagent-hook")


class Registration(NamedTuple):
    title: str
    #: The settings file, from the project's root.
    path: str
    #: For each event, the names that its matcher must match; none if it takes no matcher.
    events: Mapping[str, Sequence[str]]
    command: str = COMMAND
    #: Whether an event lists commands, and not groups of them. Such a file also states its version.
    flat: bool = False

    def with_hooks(self, data: bytes) -> bytes:
        """The file's bytes (none if it is absent) with the hooks that it lacks. Raises `UsageError`."""
        try:
            return self._added_to(data if data.strip() else b"{}\n")
        except Unreadable as problem:
            advice, by_hand = say("Mend the file, or merge this into it by hand:"), self.with_hooks(b"").decode()
            raise UsageError(f"{self.path}:{problem.line}: {problem.cause}. {advice}\n{by_hand.rstrip()}") from None

    def is_registered(self, data: bytes) -> bool:
        """Whether any hook of ours is there, even if others are lacking."""
        return _OUR_COMMAND.search(data.decode(errors="replace")) is not None

    def _added_to(self, data: bytes) -> bytes:
        settings = strict_json.loads(decode(data).text)
        hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
        if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in self.events):
            raise Unreadable(say("its `hooks` is not an object of lists"))
        if self.flat and "version" not in settings:
            data = with_json_members(data, [], {"version": 1})
        if "hooks" not in settings:
            data = with_json_members(data, [], {"hooks": {}})

        # Someone who starts us through `uv run` or a full path wants that for every event.
        present = {event: list(_our_hooks(hooks.get(event, []))) for event in self.events}
        command = next((hook.command for found in present.values() for hook in found), self.command)
        for event, tools in self.events.items():
            lacking = [tool for tool in tools if not any(hook.matches(tool) for hook in present[event])]
            if lacking or not present[event]:
                entry = self._entry(command, lacking)
                if event in hooks:
                    data = with_json_members(data, ["hooks", event], [entry])
                else:
                    data = with_json_members(data, ["hooks"], {event: [entry]})
        return data

    def _entry(self, command: str, tools: Sequence[str]) -> dict[str, Any]:
        matcher = {"matcher": "|".join(tools)} if tools else {}
        return matcher | ({"command": command} if self.flat else {"hooks": [{"type": "command", "command": command}]})


class _Hook(NamedTuple):
    command: str
    matcher: str

    def matches(self, tool: str) -> bool:
        try:
            return self.matcher in ("", "*") or re.fullmatch(self.matcher, tool) is not None
        except re.error:
            return False


def _our_hooks(entries: list[Any]) -> Iterator[_Hook]:
    for entry in entries:
        group = entry.get("hooks", [entry]) if isinstance(entry, dict) else None
        for hook in group if isinstance(group, list) else ():
            command = hook.get("command") if isinstance(hook, dict) else None
            if isinstance(command, str) and _OUR_COMMAND.search(command):
                yield _Hook(command, str(entry.get("matcher") or ""))


AGENTS = {
    "claude": Registration(
        title="Claude Code",
        path=".claude/settings.json",
        events={
            "SessionStart": (),
            "PostToolUse": ("Read", "Write", "Edit", "MultiEdit", "NotebookEdit"),
            "Stop": (),
            "SubagentStop": (),
        },
    ),
    "codex": Registration(
        title="Codex",
        path=".codex/hooks.json",
        events={"SessionStart": (), "PostToolUse": ("Edit", "Write"), "Stop": (), "SubagentStop": ()},
    ),
    "gemini": Registration(
        title="Gemini CLI",
        path=".gemini/settings.json",
        events={
            "SessionStart": (),
            "BeforeTool": (GEMINI_SUBAGENT_TOOL,),
            "AfterTool": ("read_file", "write_file", "replace", GEMINI_SUBAGENT_TOOL),
            # With `auto` it fires before every call of the model, whether anything is compressed or not.
            "PreCompress": ("manual",),
            "AfterAgent": (),
        },
        command=_NEVER_FAILING_COMMAND,
    ),
    "cursor": Registration(
        title="Cursor",
        path=".cursor/hooks.json",
        events={"sessionStart": (), "postToolUse": ("Read", "Write"), "stop": ()},
        flat=True,
    ),
}


def agent_flag(name: str) -> str:
    return f"agent {name}"


def plan_agents(draft: Draft, choices: Choices) -> None:
    for name, agent in AGENTS.items():
        path, flag = draft.root / agent.path, agent_flag(name)
        # Claude Code is always offered, since the MAGI protocol runs on it.
        is_offered = choices.answer(flag) is None and (name == "claude" or path.parent.is_dir())
        if is_offered and not agent.is_registered(draft.read(path)):
            question = say("Add the {agent} hook to {path}?", agent=agent.title, path=agent.path)
            hint = say("`magi-lint init {option}` adds the {agent} hook.", option=f"--agent {name}", agent=agent.title)
            choices.wants(flag, question, hint, default=False)
        if not choices.answer(flag):
            continue
        draft.put(path, agent.with_hooks(draft.read(path)))
        if path in draft.files:
            if name == "codex":
                draft.todo.append(say("Codex skips a new hook until you approve it there."))
            draft.require_on_path(agent.title)
