"""Validation against `schemas/`, with the faults put in our own words."""

import json
import os
from collections.abc import Callable, Iterator
from datetime import date, datetime
from functools import cache, partial
from typing import Any, NamedTuple

from magi_lint.base.errors import nearest
from magi_lint.base.language import say, shorten
from magi_lint.base.storage import storable


@storable
class SchemaFault(NamedTuple):
    path: tuple[str, ...]
    code: str  # the schema keyword, or the title of a cross-field rule
    message: str


_FORMATS = {"iso-8601": datetime.fromisoformat, "date": date.fromisoformat}


def schema_folder() -> str:
    """Inside the package when installed from a wheel, beside it in a checkout."""
    package = os.path.dirname(os.path.dirname(__file__))
    inside = os.path.join(package, "schemas")
    return inside if os.path.isdir(inside) else os.path.join(os.path.dirname(package), "schemas")


@cache
def _document(name: str) -> Any:
    with open(os.path.join(schema_folder(), name), encoding="utf-8") as file:
        return json.load(file)


def _inline(node: Any, file: str) -> Any:
    if isinstance(node, list):
        return [_inline(item, file) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return schema(node["$ref"] if node["$ref"][0] != "#" else file + node["$ref"])
    return {key: _inline(value, file) for key, value in node.items() if key not in ("$schema", "definitions")}


@cache
def schema(reference: str) -> Any:
    """The schema at `file#/pointer`, with no `$ref` left, so that no validator goes looking for one."""
    file, _, pointer = reference.partition("#")
    node = _document(file)
    for step in filter(None, pointer.split("/")):
        node = node[step]
    return _inline(node, file)


def _parses(parse: Callable[[str], date], value: object) -> bool:
    return not isinstance(value, str) or bool(parse(value))


@cache
def _validator(reference: str) -> Any:
    import jsonschema  # noqa: PLC0415  (on first use: a commit's run seldom has anything new to validate)

    formats = jsonschema.FormatChecker(())
    for name, parse in _FORMATS.items():
        formats.checks(name, ValueError)(partial(_parses, parse))
    return jsonschema.Draft7Validator(schema(reference), format_checker=formats)


def faults(reference: str, value: object) -> tuple[SchemaFault, ...]:
    found = dict.fromkeys(fault for error in _validator(reference).iter_errors(value) for fault in _explain(error))
    # A value of the wrong kind breaks cross-field rules too; the first fault of a field is its cause.
    return tuple({fault.path: fault for fault in reversed(found)}.values())[::-1]


def _explain(error: Any) -> Iterator[SchemaFault]:
    path = tuple(str(step) for step in error.absolute_path)
    keyword, bound = error.validator, error.validator_value
    if keyword == "required":
        for key in (key for key in bound if key not in error.instance):
            yield SchemaFault((*path, key), keyword, say("`{field}` is missing", field=".".join((*path, key))))
    elif keyword == "additionalProperties":
        known = error.schema["properties"]
        for key in (key for key in error.instance if key not in known):
            message = say("`{field}` is no known key", field=shorten(".".join((*path, key))))
            yield SchemaFault((*path, key), keyword, message + suggestion(key, known))
    else:
        field = f"`{'.'.join(path)}`" if path else say("the value")
        value = shorten(json.dumps(error.instance, ensure_ascii=False))
        if "x-message" in error.schema:
            yield SchemaFault(path, error.schema["title"], say(error.schema["x-message"], field=field, value=value))
        else:
            wanted = _wanted(keyword, bound, error.instance)
            yield SchemaFault(
                path, keyword, say("{field} is {value}, but must be {wanted}", field=field, value=value, wanted=wanted)
            )


def suggestion(word: str, choices: Any) -> str:
    guess = nearest(word, choices)
    return say("; did you mean `{name}`?", name=guess) if guess else ""


def _wanted(keyword: str, bound: Any, value: Any) -> str:
    if keyword == "type":
        names = {
            "string": say("text"),
            "integer": say("a whole number"),
            "number": say("a number"),
            "boolean": say("true or false"),
            "array": say("a list"),
            "object": say("an object of keys and values"),
            "null": "null",
        }
        return say(" or ").join(names[name] for name in ([bound] if isinstance(bound, str) else bound))
    if keyword in ("enum", "const"):
        words = [
            word if isinstance(word, str) else json.dumps(word) for word in (bound if keyword == "enum" else [bound])
        ]
        return words[0] if len(words) == 1 else say("one of {words}", words=", ".join(words))
    if keyword == "format":
        return say("a date such as 2026-01-31") if bound == "date" else say("an ISO 8601 time")
    if keyword == "minimum":
        return say("at least {n}", n=bound)
    if keyword == "maximum":
        return say("at most {n}", n=bound)
    if keyword == "minLength":
        return say("at least {n} characters long (it has {length})", n=bound, length=len(value))
    if keyword == "maxLength":
        return say("at most {n} characters long (it has {length})", n=bound, length=len(value))
    return f"{keyword} {json.dumps(bound)}"
