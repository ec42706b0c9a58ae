"""From a config file's bytes to valid settings, or to an error with a line."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from magi_lint.base import validation
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import leaves_root, tidy
from magi_lint.base.yaml_nodes import InvalidYaml, Node, load
from magi_lint.config.settings import check_rule_names

_SCHEMA = "config.schema.json"
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_Path = tuple[str, ...]


def parse_config(name: str, data: bytes, rules: Sequence[str], kinds: Sequence[str]) -> dict[str, Any] | None:
    """None for a pyproject.toml that only mentions the tool."""
    lines: dict[_Path, int] = {}
    try:
        text = split_lines(decode(data).text)
        settings = _from_toml(text, lines) if name.endswith(".toml") else _from_yaml(text, lines)
    except Unreadable as problem:
        raise UsageError(f"{name}:{problem.line}: {problem.cause}") from None
    if settings is None:
        return None

    def where(path: _Path) -> str:
        return f"{name}:{next((lines[path[:end]] for end in range(len(path), 0, -1) if path[:end] in lines), 1)}"

    problems = [(fault.path, fault.message) for fault in validation.faults(_SCHEMA, settings)]
    if problems := problems or list(_wrong_places(settings, kinds)):
        raise UsageError("\n".join(f"{where(path)}: {message}" for path, message in problems))
    for key in ("rules", "since", "unwaivable"):
        for rule in settings.get(key, ()):
            check_rule_names([rule], rules, where((key, rule)))
    settings["since"] = {rule: date.fromisoformat(day).isoformat() for rule, day in settings.get("since", {}).items()}
    return dict(settings)


def _wrong_places(settings: dict[str, Any], kinds: Sequence[str]) -> Iterator[tuple[_Path, str]]:
    paths: list[tuple[_Path, str]] = [(("metrics", "path"), settings.get("metrics", {}).get("path", ""))]
    paths.append((("baseline",), settings.get("baseline", "")))
    for kind, folders in settings.get("folders", {}).items():
        if kind not in kinds:
            yield (
                ("folders", kind),
                f"`{kind}` is no kind of record{validation.suggestion(kind, kinds)} ({', '.join(kinds)})",
            )
        paths += [(("folders", kind), folder) for folder in folders]
    for key, path in paths:
        if leaves_root(tidy(path)) or path[1:2] == ":" or not path.replace("\u3000", " ").isprintable():
            yield key, f"`{'.'.join(key)}` is {path!r}, but must be a path inside the root, relative to it"


def _from_yaml(text: list[str], lines: dict[_Path, int]) -> Any:

    try:
        node = load(text)
    except InvalidYaml as error:
        raise Unreadable(error.cause, error.line) from None
    if isinstance(node.value, str):
        raise Unreadable(say("a key needs a plain colon and a plain space after it"), node.line)
    return {} if node.value is None else _typed(node, validation.schema(_SCHEMA), (), lines)


def _typed(node: Node, schema: Any, path: _Path, lines: dict[_Path, int]) -> Any:
    """Scalars take the type that the schema asks for, so `off` stays a word where a word is due."""
    lines[path] = node.line
    value, wanted = node.value, schema.get("type", "integer" if "const" in schema else None)
    if isinstance(value, dict):
        other = schema.get("additionalProperties") or {}
        return {
            key: _typed(item, schema.get("properties", {}).get(key, other), (*path, key), lines)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_typed(item, schema.get("items", {}), (*path, str(place)), lines) for place, item in enumerate(value)]
    if value is None:
        return {"object": {}, "array": []}.get(wanted)
    if wanted == "array":
        return [value]
    if wanted == "integer" and value.isdecimal() and len(value) < 10:
        return int(value)
    return _BOOLEANS.get(value.lower(), value) if wanted == "boolean" else value


def _from_toml(text: list[str], lines: dict[_Path, int]) -> Any:

    try:
        tool = tomllib.loads("\n".join(text)).get("tool")
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise Unreadable(f"it is not TOML: {error}", int(line[1]) if line else len(text)) from None
    table: _Path = ()
    for number, line_text in enumerate(text, 1):
        is_header = line_text.lstrip().startswith("[")
        keys = tuple(key.strip(" \t[]\"'") for key in line_text.partition("]" if is_header else "=")[0].split("."))
        table, path = (keys, keys) if is_header else (table, table + keys)
        if path[:2] == ("tool", "magi-lint"):
            lines.setdefault(path[2:], number)
    settings = tool.get("magi-lint") if isinstance(tool, dict) else None
    return json.loads(json.dumps(settings, default=str))
