"""JSON as its standard has it: Python's reader also takes NaN, and keeps the last of two equal keys silently."""

import json
from typing import Any

from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say, shorten


def _refuse_constant(name: str) -> None:
    raise Unreadable(say("{name} is no JSON number", name=name))


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        twice = next(key for key, _ in pairs if mapping.pop(key, pairs) is pairs)
        raise Unreadable(say("the key `{key}` is given twice", key=shorten(twice)))
    return mapping


_decode = json.JSONDecoder(parse_constant=_refuse_constant, object_pairs_hook=_mapping).decode


def loads(text: str) -> Any:
    try:
        return _decode(text)
    except json.JSONDecodeError as error:
        raise Unreadable(say("it is not JSON from column {column} on", column=error.colno), error.lineno) from None
    except (ValueError, RecursionError):
        raise Unreadable(say("it holds a number too long, or nesting too deep, to read")) from None
