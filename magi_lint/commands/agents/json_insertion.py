"""Adding to a JSON file by insertion alone, so that every byte that was there stays."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from magi_lint.base.decoding import decode
from magi_lint.base.pattern import pattern

_BETWEEN_VALUES = pattern(r"[\s,:]*")
_INDENT = pattern(r"(?m)^[ \t]+(?=\S)")
_scan = json.JSONDecoder().raw_decode


class _Token(NamedTuple):
    value: Any
    start: int
    end: int


def _past_separators(text: str, position: int) -> int:
    found = _BETWEEN_VALUES.match(text, position)
    return found.end() if found else position


def _token(text: str, position: int) -> _Token:
    start = _past_separators(text, position)
    value, end = _scan(text, start)
    return _Token(value, start, end)


def _inside(text: str, container: _Token) -> Iterator[_Token]:
    """A list's items, or an object's keys and values in turn."""
    position = container.start + 1
    while _past_separators(text, position) < container.end - 1:
        yield (token := _token(text, position))
        position = token.end


def _margin(text: str, position: int) -> str:
    found = _INDENT.match(text, max(text.rfind("\n", 0, position), text.rfind("\r", 0, position)) + 1)
    return found[0] if found else ""


def with_member(data: bytes, keys: Sequence[str], addition: dict[str, Any] | list[Any]) -> bytes:
    """Valid JSON, with `addition`'s members at the end of the object or list that `keys` lead to."""
    decoded = decode(data)
    text = decoded.text
    whole = container = _token(text, 0)
    for key in keys:
        tokens = list(_inside(text, container))
        container = next(value for name, value in zip(tokens[::2], tokens[1::2], strict=True) if name.value == key)

    members = list(_inside(text, container))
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
