"""What `init` adds to other tools' files."""

import json
from typing import Any

from magi_lint.base import strict_json
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.yaml_nodes import InvalidYaml, Node, load
from magi_lint.commands.adoption.origin import Origin
from magi_lint.core.finding import Edit
from magi_lint.engine.fixing import apply_edits

AGENT_COMMAND = "magi-lint agent-hook"
AGENT_HOOKS: dict[str, dict[str, Any]] = {
    "PostToolUse": {"matcher": "Write|Edit|MultiEdit", "hooks": [{"type": "command", "command": AGENT_COMMAND}]},
    "Stop": {"hooks": [{"type": "command", "command": AGENT_COMMAND}]},
}


def hook_entry(origin: Origin | None, folder: str) -> list[str]:
    if origin:
        lines = [
            f"- repo: {json.dumps(origin.url)}",
            f"  rev: {json.dumps(origin.revision)}",
            "  hooks:",
            "    - id: magi-lint",
        ]
    else:
        fields = (
            "name: magi-lint",
            "entry: magi-lint check --hook",
            "language: system",
            "pass_filenames: false",
            "always_run: true",
        )
        lines = ["- repo: local", "  hooks:", "    - id: magi-lint", *(f"      {field}" for field in fields)]
        lines += ["      verbose: true", "      stages: [pre-commit, pre-merge-commit, pre-push, manual]"]
    return lines + [f"      args: [--root, {json.dumps(folder, ensure_ascii=False)}]"] * bool(folder)


def _items(node: Node | None, key: str) -> list[Node]:
    inner = node.value.get(key) if node and isinstance(node.value, dict) else None
    return inner.value if inner and isinstance(inner.value, list) else []


def _has_hook(document: Node, folder: str) -> bool:
    for hook in (hook for repo in _items(document, "repos") for hook in _items(repo, "hooks")):
        if isinstance(hook.value, dict) and "id" in hook.value and hook.value["id"].value == "magi-lint":
            arguments = " ".join(str(argument.value) for argument in _items(hook, "args"))
            if "--root" not in arguments or (folder and folder in arguments):
                return True
    return False


def with_hook(data: bytes, entry: list[str], folder: str) -> bytes:
    """The pre-commit config with the entry as its last repo, and every other byte as it was."""
    lines = split_lines(decode(data).text)
    try:
        document = load(lines)
        if _has_hook(document, folder):
            return data
        changed = _append(data, lines, document, entry)
        if _has_hook(load(split_lines(decode(changed).text)), folder):
            return changed
    except InvalidYaml as error:
        raise Unreadable(error.cause, error.line) from None
    raise Unreadable("its `repos` is not a plain block list")


def _append(data: bytes, lines: list[str], document: Node, entry: list[str]) -> bytes:
    keys = document.value if isinstance(document.value, dict) else {}
    repos, indent, edits = keys.get("repos"), "  ", []
    if repos is None:
        text = "\n".join(["repos:", *(indent + line for line in entry), ""])
        decoded = decode(data)
        return data + decoded.encode((("\n" if lines[-1] else "") + text).replace("\n", decoded.line_end))
    if repos.flow and repos.value == []:
        edits.append(Edit(repos.line, " []", ""))
    elif repos.flow:
        return data
    elif repos.value:
        indent = " " * repos.column
    stop = min((node.line for node in keys.values() if node.line > repos.line), default=len(lines) + 1)
    last = max(
        number
        for number in range(repos.line, stop)
        if lines[number - 1].strip()[:1] not in ("", "#") and lines[number - 1] != "..."
    )
    return apply_edits(data, [*edits, Edit(last, "", "\n".join(indent + line for line in entry))])


def with_agent_hooks(data: bytes) -> bytes:
    decoded = decode(data)
    settings = strict_json.loads(decoded.text.strip() or "{}")
    hooks = settings.setdefault("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in AGENT_HOOKS):
        raise Unreadable("its `hooks` is not an object of lists")
    lacking = [event for event in AGENT_HOOKS if AGENT_COMMAND not in json.dumps(hooks.get(event))]
    for event in lacking:
        hooks.setdefault(event, []).append(AGENT_HOOKS[event])
    text = json.dumps(settings, ensure_ascii=False, indent=2) + "\n"
    return decoded.mark + decoded.encode(text.replace("\n", decoded.line_end)) if lacking else data


def workflow(origin: Origin | None, folder: str) -> str:
    root = json.dumps(folder or ".", ensure_ascii=False)
    if origin and origin.action:
        steps = f"""\
      - uses: actions/checkout@v4
      - uses: {json.dumps(origin.action)}
        with:
          root: {root}
"""
    else:
        source = json.dumps(f"git+{origin.url}@{origin.revision}") if origin else "${{ vars.MAGI_LINT_SOURCE }}"
        steps = f"""\
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: pipx install "${{SOURCE:?set the repository variable MAGI_LINT_SOURCE to git+URL@REVISION}}"
        env:
          SOURCE: {source}
      - run: magi-lint check --root "$ROOT" --format github ${{BASE:+--base "$BASE"}}
        env:
          ROOT: {root}
          BASE: ${{{{ github.event.pull_request.base.sha }}}}
"""
    return f"""\
name: magi-lint
on: [push, pull_request]
permissions:
  contents: read
jobs:
  records:
    runs-on: ubuntu-latest
    steps:
{steps}"""
