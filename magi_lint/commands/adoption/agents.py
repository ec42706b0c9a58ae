"""Registering the hook with coding agents."""

import shutil

from magi_lint.base.language import say
from magi_lint.commands.adoption.choices import Choices
from magi_lint.commands.adoption.draft import Draft
from magi_lint.commands.agents.registration import AGENTS


def agent_flag(name: str) -> str:
    return f"agent {name}"


def plan_agents(draft: Draft, choices: Choices) -> None:
    for name, agent in AGENTS.items():
        path, flag = draft.root / agent.path, agent_flag(name)
        # Claude Code is always offered, since the MAGI protocol runs on it.
        is_offered = choices.flagged(flag) is None and (name == "claude" or path.parent.is_dir())
        if is_offered and not agent.is_registered(draft.read(path)):
            question = say("Add the {agent} hook to {path}?", agent=agent.title, path=agent.path)
            option = "--claude-hook" if name == "claude" else f"--agent {name}"
            hint = say("`magi-lint init {option}` adds the {agent} hook.", option=option, agent=agent.title)
            choices.wants(flag, question, hint, default=False)
        if not choices.flagged(flag):
            continue
        draft.put(path, agent.with_hooks(draft.read(path)))
        if path in draft.files and name == "codex":
            draft.chores.append(say("Codex skips a new hook until you approve it there."))
        if path in draft.files and shutil.which("magi-lint") is None:
            draft.chores.append(say("{agent} looks for `magi-lint` on PATH, where it is not now.", agent=agent.title))
