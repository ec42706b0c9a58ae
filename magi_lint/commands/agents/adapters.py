"""Each agent's events and replies. The event itself tells whose it is, so one command serves them all."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.commands.agents.exchange import Adapter, Answer, Event, MalformedEvent, Moment, Reply

_Json = Mapping[str, Any]
_Environment = Mapping[str, str]

#: The status that hands standard error to the agent.
_OBJECT = 2
_CLAUDE_TOOLS: dict[str, Moment] = {"Read": "read", "Write": "edit", "Edit": "edit", "MultiEdit": "edit", "": "edit"}
_CLAUDE_ENDS: dict[str, Moment] = {"Stop": "stop", "SubagentStop": "subagent stop"}
_GEMINI_TOOLS: dict[str, Moment] = {"read_file": "read", "write_file": "edit", "replace": "edit"}
_CURSOR_TOOLS: dict[str, Moment] = {"Read": "read", "Write": "edit"}
_PATH_KEYS = ("file_path", "absolute_path", "path", "target_file")
_PATCHED_FILE = pattern(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)")


def _text(mapping: object, key: str) -> str:
    value = mapping.get(key) if isinstance(mapping, dict) else None
    return value if isinstance(value, str) else ""


def _named_files(event: _Json) -> list[str]:
    return [name for key in _PATH_KEYS if (name := _text(event.get("tool_input"), key))][:1]


def _event(
    event: _Json, moment: Moment, homes: Iterable[object], files: Iterable[str] = (), *, needs_file: bool = True
) -> Event:
    stated = [home for home in homes if isinstance(home, str) and os.path.isdir(home)]
    folder = os.path.abspath(next(filter(os.path.isdir, (_text(event, "cwd"), *stated)), "."))
    full = [os.path.normpath(os.path.join(folder, file)) for file in files]
    if needs_file and moment in ("read", "edit") and not full:
        raise MalformedEvent(say("the event's `tool_input` names no file"))
    return Event(
        moment=moment,
        session=_text(event, "session_id") or _text(event, "conversation_id"),
        homes=stated,
        folder=folder,
        files=full,
        subagent=_text(event, "agent_id"),
    )


def _unless_sent_back(event: _Json, moment: Moment) -> Moment:
    """A second refusal to stop would make the agent loop."""
    return "other" if event.get("stop_hook_active") or event.get("loop_count") else moment


def _context(event_name: str, answer: Answer) -> Reply:
    return Reply(output={"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": answer.text}})


def _read_claude(event: _Json, environment: _Environment) -> Event:
    if (name := event["hook_event_name"]) == "PostToolUse":
        moment = _CLAUDE_TOOLS.get(_text(event, "tool_name"), "other")
    else:
        moment = _unless_sent_back(event, _CLAUDE_ENDS.get(name, "other"))
    return _event(event, moment, [environment.get("CLAUDE_PROJECT_DIR")], _named_files(event))


def _reply_claude(event: Event, answer: Answer) -> Reply:
    return Reply(_OBJECT, message=answer.text) if answer.faults else _context("PostToolUse", answer)


def _read_codex(event: _Json, environment: _Environment) -> Event:
    """Only its patches are its own: its other events are Claude Code's, and are answered as those are."""
    files = _PATCHED_FILE.findall(_text(event.get("tool_input"), "command"))
    return _event(event, "edit", [environment.get("CLAUDE_PROJECT_DIR")], files)


def _reply_codex(event: Event, answer: Answer) -> Reply:
    # Status 2 would replace the tool's result, and the model would take its patch for refused.
    return _context("PostToolUse", answer)


def _read_gemini(event: _Json, environment: _Environment) -> Event:
    if event["hook_event_name"] == "AfterTool":
        moment = _GEMINI_TOOLS.get(_text(event, "tool_name"), "other")
    else:
        moment = _unless_sent_back(event, "stop")
    homes = [environment.get("GEMINI_PROJECT_DIR") or environment.get("CLAUDE_PROJECT_DIR")]
    return _event(event, moment, homes, _named_files(event))


def _reply_gemini(event: Event, answer: Answer) -> Reply:
    return Reply(_OBJECT, message=answer.text) if event.moment == "stop" else _context("AfterTool", answer)


def _read_cursor(event: _Json, environment: _Environment) -> Event:
    moment: Moment = "other"
    if (name := event["hook_event_name"]) == "postToolUse":
        moment = _CURSOR_TOOLS.get(_text(event, "tool_name"), "other")
    elif name == "stop" and event.get("status") not in ("aborted", "error"):
        moment = _unless_sent_back(event, "stop")
    roots = event.get("workspace_roots")
    # Cursor does not document where a tool's path stands, so an event without one is not at fault.
    return _event(event, moment, roots if isinstance(roots, list) else (), _named_files(event), needs_file=False)


def _reply_cursor(event: Event, answer: Answer) -> Reply:
    return Reply(output={"followup_message" if event.moment == "stop" else "additional_context": answer.text})


CLAUDE = Adapter(_read_claude, _reply_claude)
CODEX = Adapter(_read_codex, _reply_codex)
GEMINI = Adapter(_read_gemini, _reply_gemini)
CURSOR = Adapter(_read_cursor, _reply_cursor)


def adapter_for(event: _Json) -> Adapter:
    if not (name := _text(event, "hook_event_name")):
        raise MalformedEvent(say("the event has no `hook_event_name`"))
    if name[0].islower():
        return CURSOR
    if name in ("AfterTool", "AfterAgent"):
        return GEMINI
    return CODEX if (name, event.get("tool_name")) == ("PostToolUse", "apply_patch") else CLAUDE
