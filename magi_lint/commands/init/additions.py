"""Adding to a YAML, TOML or JSON file by insertion alone, so that all that is there stays.

The parser says where the new text goes. YAML and TOML count only if they then read as the old file plus the addition.
"""

import json
import re
import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from textwrap import indent
from typing import Any, NamedTuple

import tomlkit
import yaml
from tomlkit.exceptions import TOMLKitError

from magi_lint.base import yaml_nodes
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.commands.text import with_lines_appended
from magi_lint.core.finding import Fix
from magi_lint.engine.fixing import apply_fixes

#: Nested mappings are merged into those of the file, and a list's items follow those of the file.
Addition = dict[str, Any]
_YAML_INDENT = 2
_BETWEEN_VALUES = pattern(r"[\s,:]*")
_INDENT = pattern(r"(?m)^[ \t]+(?=\S)")


class CannotAdd(Exception):
    """The file is sound, but gives one of the keys another value, or has a shape that cannot be kept."""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_list(self, data: Any) -> yaml.SequenceNode:
        is_flow = self.default_flow_style or all(isinstance(item, str) for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, is_flow)


_Dumper.add_representer(list, _Dumper.represent_list)


def _is_toml(name: str) -> bool:
    return name.endswith(".toml")


def _as_yaml(value: Any, *, flow: bool = False) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": sys.maxsize}
    return str(yaml.dump(value, Dumper=_Dumper, default_flow_style=flow, **options)).rstrip("\n")


def as_text(name: str, addition: Addition) -> str:
    return tomlkit.dumps(addition).strip() if _is_toml(name) else _as_yaml(addition)


def _normalised_text(data: bytes) -> str:
    return "\n".join(split_lines(decode(data).text)).removesuffix("\n") + "\n"


def parsed(name: str, data: bytes) -> Any:
    """The data of a YAML or TOML file. Raises `Unreadable`."""
    text = _normalised_text(data)
    try:
        if _is_toml(name):
            return tomllib.loads(text)
        yaml_nodes.load(text.split("\n"))  # for its limits, and its wording of what is wrong
        return yaml.safe_load(text)
    except yaml_nodes.InvalidYaml as error:
        raise Unreadable(error.cause, error.line) from None
    except (ValueError, yaml.YAMLError) as error:
        line = re.search(r"line (\d+)", str(error))
        raise Unreadable(str(error).partition("\n")[0], int(line[1]) if line else 1) from None


def with_added(name: str, data: bytes, addition: Addition) -> bytes:
    """A YAML or TOML file with the addition. Raises `CannotAdd`, or `Unreadable` if the file is faulty already."""
    candidates = _toml_candidates if _is_toml(name) else _yaml_candidates
    for key, value in addition.items():
        wanted = merged(parsed(name, data), {key: value})
        found = next((new for new in candidates(data, {key: value}) if reads_as(name, new, wanted)), None)
        if found is None:
            raise CannotAdd
        data = found
    return data


def merged(old: Any, new: Any) -> Any:
    """The old data with the new added. Raises `CannotAdd` where both give a key a plain value."""
    if old is None:
        return new
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: merged(old.get(key), value) for key, value in new.items()}
    if isinstance(old, list) and isinstance(new, list):
        return old + new
    raise CannotAdd


def reads_as(name: str, data: bytes, wanted: Any) -> bool:
    """Whether a YAML or TOML file can be parsed, and holds exactly this data."""
    with suppress(Unreadable):
        return bool(parsed(name, data) == wanted)
    return False


def _toml_candidates(data: bytes, addition: Addition) -> Iterator[bytes]:
    decoded = decode(data)
    with suppress(TOMLKitError, ValueError):
        document = tomlkit.parse(decoded.text.replace(decoded.line_end, "\n"))
        _merge_into(document, addition)
        text = tomlkit.dumps(document).replace("\n", decoded.line_end)
        rest = iter(text)
        if all(character in rest for character in decoded.text):  # nothing was dropped or moved
            yield decoded.mark + decoded.encode(text)


def _merge_into(table: Any, addition: Addition) -> None:
    for key, value in addition.items():
        if key not in table:
            table[key] = value
        elif isinstance(value, dict):
            _merge_into(table[key], value)
        else:
            table[key].extend(value)


def _yaml_candidates(data: bytes, addition: Addition) -> Iterator[bytes]:
    text = _normalised_text(data)
    root = yaml.compose(text, Loader=yaml.SafeLoader)
    if not isinstance(root, yaml.MappingNode):
        yield with_lines_appended(data, _as_yaml(addition).split("\n"))
        return
    ((name, value),) = addition.items()
    key, node = next(((key, node) for key, node in root.value if key.value == name), (None, root))
    for fixes in _splices(text, key, node, addition if key is None else value):
        yield apply_fixes(data, fixes)


def _splices(text: str, key: yaml.Node | None, node: yaml.Node, value: Any) -> Iterator[Sequence[Fix]]:
    """Candidate edits that add the value to a node, the most natural first."""
    is_empty = isinstance(node, yaml.ScalarNode) or not node.value
    if is_empty and key is not None:
        blank = _span(text, len(text[: node.start_mark.index].rstrip(" ")), node.end_mark.index)
        yield Fix("", blank, ""), _below(blank.line, key.start_mark.column + _YAML_INDENT, value)
    if getattr(node, "flow_style", False):
        last = node if is_empty else node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
        end = last.end_mark.index - is_empty
        yield [Fix("", _span(text, end, end), ", " * (not is_empty) + _as_yaml(value, flow=True)[1:-1])]
    elif not is_empty:
        lines, column = text[: node.end_mark.index].split("\n")[:-1], _column(text, node)
        end = len(lines)
        # Blank lines and outer comments lead up to what follows. A deeper `#` line may be a block scalar's text.
        while re.match(rf"\s*$| {{0,{column}}}#", lines[end - 1]):
            end -= 1
        yield from ([_below(line, column, value)] for line in (end, len(lines)))


def _column(text: str, node: yaml.Node) -> int:
    """The column of a block's keys or dashes. The node itself may start earlier, at an anchor or a tag."""
    return next(
        int(token.start_mark.column)
        for token in yaml.scan(text)
        if isinstance(token, yaml.BlockEntryToken | yaml.KeyToken) and token.start_mark.index >= node.start_mark.index
    )


def _below(line: int, column: int, value: Any) -> Fix:
    return Fix.below("", line, indent(_as_yaml(value), " " * column))


def _span(text: str, start: int, end: int) -> Span:
    line_start = text.rfind("\n", 0, start) + 1
    return Span(text.count("\n", 0, start) + 1, start - line_start, end - line_start)


class _Token(NamedTuple):
    value: Any
    start: int
    end: int


def _past_separators(text: str, position: int) -> int:
    found = _BETWEEN_VALUES.match(text, position)
    return found.end() if found else position


def _token(text: str, position: int) -> _Token:
    start = _past_separators(text, position)
    value, end = json.JSONDecoder().raw_decode(text, start)
    return _Token(value, start, end)


def _members(text: str, container: _Token) -> Iterator[_Token]:
    """A list's items, or an object's keys and values in turn."""
    position = container.start + 1
    while _past_separators(text, position) < container.end - 1:
        yield (token := _token(text, position))
        position = token.end


def _margin(text: str, position: int) -> str:
    found = _INDENT.match(text, max(text.rfind("\n", 0, position), text.rfind("\r", 0, position)) + 1)
    return found[0] if found else ""


def with_json_members(data: bytes, keys: Sequence[str], addition: dict[str, Any] | list[Any]) -> bytes:
    """Valid JSON, with `addition`'s members at the end of the object or list that `keys` lead to."""
    decoded = decode(data)
    text = decoded.text
    whole = container = _token(text, 0)
    for key in keys:
        tokens = list(_members(text, container))
        container = next(value for name, value in zip(tokens[::2], tokens[1::2], strict=True) if name.value == key)

    members = list(_members(text, container))
    position = members[-1].end if members else container.start + 1
    one_line = "\n" not in text[whole.start : whole.end] and bool(whole.value)
    if one_line or (members and "\n" not in text[container.start : members[0].start]):
        new = ", " * bool(members) + json.dumps(addition, ensure_ascii=False)[1:-1]
    else:
        step = found[0] if (found := _INDENT.search(text)) else "  "
        *lines, _ = json.dumps(addition, ensure_ascii=False, indent=step).split("\n")[1:]
        margin = decoded.line_end + _margin(text, container.start)
        closes_on_its_own_line = members or "\n" in text[position : container.end]
        new = "," * bool(members) + "".join(margin + line for line in lines) + margin * (not closes_on_its_own_line)
    offset = len(decoded.mark) + len(decoded.encode(text[:position]))
    return data[:offset] + decoded.encode(new) + data[offset:]
