"""A schema as a predicate, for the keywords that `schemas/` uses.

Importing jsonschema, or compiling with fastjsonschema, takes longer than the rest of a commit's run. So valid
values, which are nearly all, are passed here, and jsonschema is asked only to explain a refusal. A property
test holds the two equal.
"""

from collections.abc import Callable, Mapping
from typing import Any

Accepts = Callable[[Any], bool]
Formats = Mapping[str, Accepts]

_TYPES = {"string": str, "boolean": bool, "array": list, "object": dict, "null": type(None), "integer": int}
_NUMBERS = (int, float)
_NO_CONSTRAINT = frozenset({"title", "description", "x-message", "then", "else"})


def predicate(schema: Any, formats: Formats) -> Accepts:
    if isinstance(schema, bool):
        return lambda value: schema
    return _all([_keyword(name, schema, formats) for name in schema if name not in _NO_CONSTRAINT])


def _all(tests: list[Accepts]) -> Accepts:
    if not tests:
        return lambda value: True
    first, rest = tests[0], _all(tests[1:])
    return first if len(tests) == 1 else lambda value: first(value) and rest(value)


def _keyword(name: str, schema: dict[str, Any], formats: Formats) -> Accepts:
    bound = schema[name]
    match name:
        case "type":
            names = [bound] if isinstance(bound, str) else bound
            types = {kind for word in names for kind in (_NUMBERS if word == "number" else [_TYPES[word]])}
            return lambda value: type(value) in types or (int in types and type(value) is float and value.is_integer())
        case "enum" | "const":
            # In Python True equals 1; in JSON it does not.
            allowed = [(type(item) is bool, item) for item in (bound if name == "enum" else [bound])]
            return lambda value: (type(value) is bool, value) in allowed
        case "required":
            keys = frozenset(bound)
            return lambda value: type(value) is not dict or value.keys() >= keys
        case "properties":
            return _all([_property(key, predicate(inner, formats)) for key, inner in bound.items()])
        case "additionalProperties":
            known, other = schema.get("properties", {}), predicate(bound, formats)
            return lambda value: type(value) is not dict or all(other(value[key]) for key in value if key not in known)
        case "items":
            each = predicate(bound, formats)
            return lambda value: type(value) is not list or all(map(each, value))
        case "allOf":
            return _all([predicate(inner, formats) for inner in bound])
        case "not":
            opposite = predicate(bound, formats)
            return lambda value: not opposite(value)
        case "if":
            when, then, otherwise = (predicate(schema.get(part, True), formats) for part in ("if", "then", "else"))
            return lambda value: then(value) if when(value) else otherwise(value)
        case "format":
            return formats[bound]
        case "minimum":
            return lambda value: type(value) not in _NUMBERS or value >= bound
        case "maximum":
            return lambda value: type(value) not in _NUMBERS or value <= bound
        case "exclusiveMaximum":
            return lambda value: type(value) not in _NUMBERS or value < bound
        case "minLength" | "minItems":
            sized = str if name == "minLength" else list
            return lambda value: type(value) is not sized or len(value) >= bound
        case "maxLength":
            return lambda value: type(value) is not str or len(value) <= bound
    raise ValueError(f"the schema keyword {name!r} is not supported")


def _property(key: str, accepts: Accepts) -> Accepts:
    return lambda value: type(value) is not dict or key not in value or accepts(value[key])
