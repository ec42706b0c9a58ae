"""Where each agent keeps its hooks, and how ours are added there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from magi_lint.base import strict_json
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.commands.agents.json_insertion import with_member

COMMAND = "magi-lint agent-hook"
#: Gemini CLI takes the shell's "command not found" for a denial, and status 1 for a warning.
_GUARDED_COMMAND = f"command -v magi-lint >/dev/null || {{ echo 'magi-lint is not on PATH' >&2; exit 1; }}; {COMMAND}"
_OURS = pattern(r"magi[-_]lint\b.*\bagent-hook|hooks/claude-code\b")
_BLANK = b" \t\r\n"


class CannotRegister(UsageError):
    """The settings file cannot be added to safely. The message ends with `by_hand`."""

    def __init__(self, path: str, problem: Unreadable, by_hand: str) -> None:
        advice = say("Mend the file, or merge this into it by hand:")
        super().__init__(f"{path}:{problem.line}: {problem.cause}. {advice}\n{by_hand}")
        self.by_hand = by_hand


class Registration(NamedTuple):
    title: str
    #: The settings file, from the project's root.
    path: str
    #: For each event, the tools that it is wanted for; none if it is no tool's event.
    events: Mapping[str, Sequence[str]]
    command: str = COMMAND
    #: Whether an event lists commands, and not groups of them. Such a file also states its version.
    flat: bool = False

    def with_hooks(self, data: bytes) -> bytes:
        """The file's bytes (none if it is absent) with the hooks that it lacks. Raises `CannotRegister`."""
        try:
            return self._added_to(data if data.strip(_BLANK) else b"{}\n")
        except Unreadable as problem:
            raise CannotRegister(self.path, problem, self.with_hooks(b"").decode().rstrip()) from None

    def is_registered(self, data: bytes) -> bool:
        """Whether any hook of ours is there, even if others are lacking."""
        return _OURS.search(data.decode(errors="replace")) is not None

    def _added_to(self, data: bytes) -> bytes:
        settings = strict_json.loads(decode(data).text)
        hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
        if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in self.events):
            raise Unreadable(say("its `hooks` is not an object of lists"))
        if self.flat and "version" not in settings:
            data = with_member(data, [], {"version": 1})
        if "hooks" not in settings:
            data = with_member(data, [], {"hooks": {}})

        # Someone who starts us through `uv run` or a full path wants that for every event.
        present = {event: list(_our_hooks(hooks.get(event, []))) for event in self.events}
        command = next((hook.command for found in present.values() for hook in found), self.command)
        for event, tools in self.events.items():
            lacking = [tool for tool in tools if not any(hook.matches(tool) for hook in present[event])]
            if lacking or not present[event]:
                entry = self._entry(command, lacking)
                if event in hooks:
                    data = with_member(data, ["hooks", event], [entry])
                else:
                    data = with_member(data, ["hooks"], {event: [entry]})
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
            if isinstance(hook, dict) and isinstance(command := hook.get("command"), str) and _OURS.search(command):
                yield _Hook(command, str(entry.get("matcher") or ""))


#: The event at a session's start only notes the commit, for an agent that then works through its shell alone.
AGENTS = {
    "claude": Registration(
        title="Claude Code",
        path=".claude/settings.json",
        events={
            "SessionStart": (),
            "PostToolUse": ("Read", "Write", "Edit", "MultiEdit"),
            "Stop": (),
            "SubagentStop": (),
        },
    ),
    "codex": Registration(
        title="Codex",
        path=".codex/hooks.json",
        events={"SessionStart": (), "PostToolUse": ("Edit", "Write"), "Stop": ()},
    ),
    "gemini": Registration(
        title="Gemini CLI",
        path=".gemini/settings.json",
        events={"SessionStart": (), "AfterTool": ("read_file", "write_file", "replace"), "AfterAgent": ()},
        command=_GUARDED_COMMAND,
    ),
    "cursor": Registration(
        title="Cursor",
        path=".cursor/hooks.json",
        events={"sessionStart": (), "postToolUse": ("Read", "Write"), "stop": ()},
        flat=True,
    ),
}
#: Every spelling that `--agent` takes, and the key in `AGENTS` that it means.
NAMES = {name: name for name in AGENTS} | {"claude-code": "claude", "gemini-cli": "gemini"}
