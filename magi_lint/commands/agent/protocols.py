"""The hook protocols of Claude Code, Codex, Gemini CLI and Cursor. An event's shape tells which agent sent it."""

import codecs
import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from magi_lint.base.language import say
from magi_lint.base.pattern import pattern

Agent = Literal["claude", "codex", "gemini", "cursor"]
#: `new context` means that the model may no longer see what it was told.
Action = Literal["start", "new context", "read", "edit", "stop", "other"]

_WARNING_STATUS, _BLOCKING_STATUS = 1, 2
#: Gemini CLI's subagents have no id, so all that shows of one is this tool.
GEMINI_SUBAGENT_TOOL = "invoke_agent"
_EVENTS: dict[str, Action] = {
    "SessionStart": "start",
    "sessionStart": "start",
    "PreCompress": "new context",
    "Stop": "stop",
    "SubagentStop": "stop",
    "AfterAgent": "stop",
    "stop": "stop",
}
_AFTER_A_TOOL = ("PostToolUse", "AfterTool", "postToolUse")
_TOOLS: dict[str, Action] = {
    "Read": "read",
    "read_file": "read",
    **dict.fromkeys(("Write", "Edit", "MultiEdit", "NotebookEdit", "apply_patch", "write_file", "replace", ""), "edit"),
}
_GEMINI_EVENTS = ("BeforeTool", "AfterTool", "AfterAgent", "PreCompress")
#: The kinds of background task whose end wakes the agent. A shell, such as a server, may never end.
_AWAITED_TASKS = ("subagent", "workflow")
_PATH_KEYS = ("file_path", "notebook_path", "absolute_path", "path", "target_file")
_PATCHED_FILE = pattern(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)")


class MalformedEvent(Exception):
    pass


class Event(NamedTuple):
    agent: Agent
    #: The agent's own name for the event.
    name: str
    action: Action
    session: str
    #: Empty for the main agent.
    subagent: str
    #: The folders that the agent was started in, if it names any. They do not follow its `cd`.
    start_folders: Sequence[str]
    working_folder: str
    #: The absolute paths that it read or edited; none if the agent does not say.
    files: Sequence[str]
    #: Whether the agent says that a hook has already sent it back.
    was_sent_back: bool
    #: Whether another subagent is still running.
    is_waiting: bool


class Answer(NamedTuple):
    #: What the model has to mend.
    problems: str = ""
    #: What the model should know.
    context: str = ""
    #: Shown to the user, and not to the model.
    notice: str = ""


class Reply(NamedTuple):
    """The hook's exit status, its standard output (as JSON) and its standard error."""

    status: int = 0
    output: Mapping[str, Any] | None = None
    message: str = ""


def _text(mapping: object, key: str) -> str:
    value = mapping.get(key) if isinstance(mapping, dict) else None
    return value if isinstance(value, str) else ""


def _items(mapping: Mapping[str, Any], key: str) -> list[Any]:
    return value if isinstance(value := mapping.get(key), list) else []


def read_event(data: bytes, environment: Mapping[str, str]) -> Event:
    """Raises `MalformedEvent`."""
    try:
        # Cursor on Windows may send several byte-order marks.
        payload = json.loads(data.lstrip(codecs.BOM_UTF8))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise MalformedEvent(say("agent-hook expects an agent's event, as a JSON object on standard input"))
    if not (name := _text(payload, "hook_event_name")):
        raise MalformedEvent(say("the event has no `hook_event_name`"))

    agent, action, subagent = _agent(name, payload), _action(name, payload), _text(payload, "agent_id")
    variable = environment.get("GEMINI_PROJECT_DIR" if agent == "gemini" else "CLAUDE_PROJECT_DIR")
    named = _items(payload, "workspace_roots") if agent == "cursor" else [variable]
    start_folders = [folder for folder in named if isinstance(folder, str) and os.path.isdir(folder)]
    folder = os.path.abspath(next(filter(os.path.isdir, (_text(payload, "cwd"), *start_folders)), "."))
    files = [os.path.normpath(os.path.join(folder, file)) for file in _files(payload)]
    # Cursor does not document where a tool's path stands.
    if action in ("read", "edit") and not files and agent != "cursor":
        raise MalformedEvent(say("the event's `tool_input` names no file"))
    return Event(
        agent=agent,
        name=name,
        action=action,
        session=_text(payload, "session_id") or _text(payload, "conversation_id"),
        subagent=subagent,
        start_folders=start_folders,
        working_folder=folder,
        files=files,
        was_sent_back=bool(payload.get("stop_hook_active") or payload.get("loop_count")),
        is_waiting=any(
            _text(task, "type") in _AWAITED_TASKS
            and _text(task, "status") in ("running", "pending")
            and not (subagent and _text(task, "id") == subagent)
            for task in _items(payload, "background_tasks")
        ),
    )


def _agent(name: str, payload: Mapping[str, Any]) -> Agent:
    if name[0].islower():
        return "cursor"
    if name in _GEMINI_EVENTS:
        return "gemini"
    has_codex_transcript = os.path.basename(_text(payload, "transcript_path")).startswith("rollout-")
    is_codex = "turn_id" in payload or has_codex_transcript or payload.get("tool_name") == "apply_patch"
    return "codex" if is_codex else "claude"


def _action(name: str, payload: Mapping[str, Any]) -> Action:
    tool = _text(payload, "tool_name")
    if tool == GEMINI_SUBAGENT_TOOL:
        return "new context"
    if name in _AFTER_A_TOOL:
        return _TOOLS.get(tool, "other")
    # A subagent answers for the files that it wrote, which cannot be told without its id.
    if (name == "SubagentStop" and not _text(payload, "agent_id")) or payload.get("status") in ("aborted", "error"):
        return "other"
    return _EVENTS.get(name, "other")


def _files(payload: Mapping[str, Any]) -> list[str]:
    arguments = payload.get("tool_input")
    if payload.get("tool_name") == "apply_patch":
        return _PATCHED_FILE.findall(_text(arguments, "command"))
    return [name for key in _PATH_KEYS if (name := _text(arguments, key))][:1]


def reply_with(event: Event, answer: Answer) -> Reply:
    text = "\n\n".join(filter(None, (answer.problems, answer.context)))
    if not text:
        if event.agent == "cursor" or not answer.notice:
            return Reply(message=answer.notice)
        return Reply(output={"systemMessage": answer.notice})
    is_stop = event.action == "stop"
    if event.agent == "cursor":
        return Reply(output={"followup_message" if is_stop else "additional_context": text})
    # For status 2 Gemini CLI tells its user that the hook failed.
    if is_stop and event.agent == "gemini":
        return Reply(output={"decision": "deny", "reason": text})
    # After a tool, Codex and Gemini CLI would put the text in place of the tool's result, as if the edit had failed.
    if is_stop or (answer.problems and event.agent == "claude"):
        return Reply(_BLOCKING_STATUS, message=text)
    return Reply(output={"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}})


def reply_with_warning(event: Event | None, message: str) -> Reply:
    """Tells the user of a failure, and lets the agent go on."""
    if event is None or event.agent != "codex":
        return Reply(_WARNING_STATUS, message=message)
    # Codex shows nothing of a hook that fails, and `codex exec` no message either, so its model is told too.
    context = {} if event.action == "stop" else reply_with(event, Answer(context=message)).output or {}
    return Reply(output={"systemMessage": message, **context})
