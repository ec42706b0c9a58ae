"""Looks a value up in a JSON, YAML or TOML file, for `require-value`."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from magi_lint.base import yaml_nodes
from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.pattern import pattern
from magi_lint.base.yaml_nodes import InvalidYaml, Node
from magi_lint.code.enforce.manifests import parse_data

_NUMBER = pattern(r"-?(?:0|[1-9]\d{0,30})(?:\.\d+)?(?:[eE][-+]?\d{1,2})?")
_DOCUMENT_START = pattern(r"---(?:\s|$)")
_ABSENT = object()


def typed(node: Node) -> Any:
    """A YAML node as JSON's types. As in YAML 1.2, `on` and `no` are text."""
    value = node.value
    if isinstance(value, list):
        return [typed(item) for item in value]
    if isinstance(value, dict):
        own = {key: typed(item) for key, item in value.items()}
        merged = own.pop("<<", [])
        parents = [it for it in (merged if isinstance(merged, list) else [merged]) if isinstance(it, dict)]
        return {key: item for mapping in (*parents[::-1], own) for key, item in mapping.items()}
    if value is None or node.quoted:
        return value
    if value.lower() in ("true", "false"):
        return value.lower() == "true"
    return json.loads(value) if _NUMBER.fullmatch(value) else value


class ConfigFile:
    def __init__(self, path: str, text: str) -> None:
        """Raises Unreadable for a file that cannot be parsed."""
        self._lines = split_lines(text)
        is_yaml = path.lower().endswith((".yaml", ".yml"))
        #: Each document, with its first line.
        self._documents = list(self._yaml_documents()) or [(1, None)] if is_yaml else [(1, parse_data(path, text))]

    def _yaml_documents(self) -> Iterator[tuple[int, Any]]:
        starts = [index for index, line in enumerate(self._lines) if _DOCUMENT_START.match(line)]
        for start, end in pairwise([0, *starts, len(self._lines)]):
            lines = ["" if line.startswith("%") else line for line in self._lines[start:end]]
            try:
                root = yaml_nodes.load(lines, start + 1)
            except InvalidYaml as problem:
                raise Unreadable(problem.cause, problem.line) from None
            if root.value is not None:
                yield start + 1, typed(root)

    def mismatches(self, at: str, wanted: object) -> Iterator[tuple[int, str]]:
        """The line and JSON of each other value at a dotted path. An absent value has line 0."""
        for first_line, document in self._documents:
            keys, found = _look_up(document, at)
            if found is _ABSENT:
                yield 0, ""
            elif not _is_same(found, wanted):
                yield self._line_of(keys, first_line), json.dumps(found, ensure_ascii=False, default=str)

    def _line_of(self, keys: list[str], line: int) -> int:
        """The line of a nested key. The parsers keep no lines, so each key is searched for below the one before it."""
        for key in keys:
            written = re.compile(rf"""(?:^\s*(?:- )?|[{{,\[.]\s*)["']?{re.escape(key)}["']?\s*[:=.\]]""")
            below = enumerate(self._lines[line - 1 :], line)
            line = next((number for number, text in below if key in text and written.search(text)), line)
        return line


def _look_up(value: Any, at: str) -> tuple[list[str], Any]:
    """The keys that lead to a dotted path, and the value there. A key may hold dots itself."""
    if isinstance(value, list):
        value = {str(position): item for position, item in enumerate(value)}
    if not isinstance(value, dict):
        return [], _ABSENT
    if at in value:
        return [at], value[at]
    for key in (key for key in value if at.startswith(f"{key}.")):
        keys, found = _look_up(value[key], at[len(key) + 1 :])
        if found is not _ABSENT:
            return [key, *keys], found
    return [], _ABSENT


def _is_same(found: Any, wanted: Any) -> bool:
    if isinstance(found, dict) and isinstance(wanted, dict):
        return found.keys() == wanted.keys() and all(_is_same(found[key], wanted[key]) for key in found)
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(_is_same, found, wanted))
    if hasattr(found, "isoformat"):  # a date in TOML
        found = found.isoformat()
    return bool(found == wanted) and isinstance(found, bool) == isinstance(wanted, bool)
