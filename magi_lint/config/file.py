"""From a config file's bytes to valid settings, or to an error with a line."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from magi_lint.base import validation
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import leaves_root, normalise_path
from magi_lint.base.yaml_nodes import InvalidYaml, Node, load
from magi_lint.config import field_schema
from magi_lint.config.settings import check_rule_names

_SCHEMA = "config.schema.json"
_LANGUAGE_SCHEMA = "config-language.schema.json"
_OUR_TABLE = ("tool", "magi-lint")
_TOML_KEY = re.compile(r""""[^"]*"|'[^']*'|[\w-]+""")
_MOST_DIGITS = 9
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_Path = tuple[str, ...]


def parse_config(name: str, data: bytes, rules: Sequence[str], kinds: Sequence[str]) -> dict[str, Any] | None:
    """None for a pyproject.toml that only mentions the tool."""
    file = _File(name)
    if (settings := file.load(data, _SCHEMA, _OUR_TABLE)) is None:
        return None
    file.raise_for(_invalid_paths(settings, kinds))
    for key in ("rules", "since", "unwaivable"):
        for rule in settings.get(key, ()):
            check_rule_names([rule], rules, file.where((key, rule)))
    for place, template in settings.get("adr-templates", {}).items():
        schema = template.get("fields", {})
        file.raise_for((("adr-templates", place, "fields", *path), flaw) for path, flaw in field_schema.flaws(schema))
        template["field_names"] = field_schema.names(schema)
    settings["since"] = {rule: date.fromisoformat(day).isoformat() for rule, day in settings.get("since", {}).items()}
    languages = enumerate(settings.get("adr-languages", ()))
    settings["adr-languages"] = {
        normalise_path(path): file.where(("adr-languages", str(place))) for place, path in languages
    }
    return dict(settings)


def parse_language(name: str, data: bytes) -> Any:
    return _File(name).load(data, _LANGUAGE_SCHEMA, ())


def parse_folder(name: str, data: bytes) -> str:
    """The folder on the first line of `.adr-dir`. Raises Unreadable."""
    folder = normalise_path(decode(data).text.strip().partition("\n")[0].strip())
    return name if leaves_root(folder) or not folder.isprintable() else folder


PARSERS: dict[str, Callable[..., Any]] = {"config": parse_config, "language": parse_language, "folder": parse_folder}


class _File:
    """A YAML or TOML file that knows the line of each key."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._lines: dict[_Path, int] = {}

    def load(self, data: bytes, schema: str, table: _Path) -> Any:
        """Valid by the schema. In TOML, only what is under `table`, or None if that is absent."""
        try:
            text = split_lines(decode(data).text)
            is_toml = self._name.endswith(".toml")
            values = _from_toml(text, table, self._lines) if is_toml else _from_yaml(text, schema, self._lines)
        except Unreadable as problem:
            raise UsageError(f"{self._name}:{problem.line}: {problem.cause}") from None
        if values is not None:
            self.raise_for((fault.path, fault.message) for fault in validation.faults(schema, values))
        return values

    def where(self, path: _Path) -> str:
        """`file:line` of the key, or of the nearest key above it."""
        known = (self._lines[path[:end]] for end in range(len(path), 0, -1) if path[:end] in self._lines)
        return f"{self._name}:{next(known, 1)}"

    def raise_for(self, problems: Iterable[tuple[_Path, str]]) -> None:
        if lines := [f"{self.where(path)}: {message}" for path, message in problems]:
            raise UsageError("\n".join(lines))


def _invalid_paths(settings: dict[str, Any], kinds: Sequence[str]) -> Iterator[tuple[_Path, str]]:
    paths: list[tuple[_Path, str]] = [(("metrics", "path"), settings.get("metrics", {}).get("path", ""))]
    paths.append((("baseline",), settings.get("baseline", "")))
    paths += [((key,), path) for key in ("adr-languages", "inherit") for path in settings.get(key, ())]
    paths += [(("adr-templates", place), place.lstrip("/")) for place in settings.get("adr-templates", ())]
    if "." in map(normalise_path, settings.get("inherit", ())):
        yield ("inherit",), say("`inherit` names the root, but must name a folder inside it")
    for kind, folders in settings.get("folders", {}).items():
        if kind not in kinds:
            message = say("`{kind}` is no kind of record", kind=kind) + validation.suggestion(kind, kinds)
            yield ("folders", kind), f"{message} ({', '.join(kinds)})"
        paths += [(("folders", kind), folder) for folder in folders]
    for key, path in paths:
        if leaves_root(normalise_path(path)) or path[1:2] == ":" or not path.replace("\u3000", " ").isprintable():
            field = ".".join(key)
            message = say(
                "`{field}` is {path}, but must be a path inside the root, relative to it", field=field, path=repr(path)
            )
            yield key, message


def _from_yaml(text: list[str], schema: str, lines: dict[_Path, int]) -> Any:
    try:
        node = load(text)
    except InvalidYaml as error:
        raise Unreadable(error.cause, error.line) from None
    if isinstance(node.value, str):
        raise Unreadable(say("a key needs a plain colon and a plain space after it"), node.line)
    return {} if node.value is None else _typed(node, validation.schema(schema), (), lines)


def _typed(node: Node, schema: Any, path: _Path, lines: dict[_Path, int]) -> Any:
    """Scalars take the type that the schema asks for, so `off` stays a string where a string is expected."""
    lines[path] = node.line
    if schema.get("x-json"):
        return _as_json(node, path, lines)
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
    if wanted == "integer" and value.isdecimal() and len(value) <= _MOST_DIGITS:
        return int(value)
    return _BOOLEANS.get(value.lower(), value) if wanted == "boolean" else value


def _as_json(node: Node, path: _Path, lines: dict[_Path, int]) -> Any:
    """Nothing gives the types inside a team's own schema, so a scalar is read as JSON would read it."""
    lines[path] = node.line
    if isinstance(node.value, dict):
        return {key: _as_json(item, (*path, key), lines) for key, item in node.value.items()}
    if isinstance(node.value, list):
        return [_as_json(item, (*path, str(place)), lines) for place, item in enumerate(node.value)]
    return node.value if node.value is None or node.quoted else field_schema.literal(node.value)


def _from_toml(text: list[str], table: _Path, lines: dict[_Path, int]) -> Any:
    try:
        values: Any = tomllib.loads("\n".join(text))
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise Unreadable(say("it is not TOML: {cause}", cause=error), int(line[1]) if line else len(text)) from None
    current: _Path = ()
    for number, line_text in enumerate(text, 1):
        is_header = line_text.lstrip().startswith("[")
        keys = tuple(key.strip("\"'") for key in _TOML_KEY.findall(line_text.partition("]" if is_header else "=")[0]))
        current, path = (keys, keys) if is_header else (current, current + keys)
        if path[: len(table)] == table:
            lines.setdefault(path[len(table) :], number)
    for key in table:
        values = values.get(key) if isinstance(values, dict) else None
    return json.loads(json.dumps(values, default=str))
