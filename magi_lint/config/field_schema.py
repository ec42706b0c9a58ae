"""A team's own JSON Schema over the fields of its ADRs. Importing this loads the schema library."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import jsonschema
import referencing
from referencing.exceptions import Unresolvable

from magi_lint.base.errors import UsageError, nearest
from magi_lint.base.language import say, shorten
from magi_lint.base.validation import suggestion

Schema = Mapping[str, Any]
_Path = tuple[str, ...]

_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
#: The keywords whose value is no schema, and those whose value maps names to schemas.
_DATA_KEYWORDS = ("enum", "const", "default", "examples", "required", "dependentRequired")
_MAPPING_KEYWORDS = ("properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions")
_KEYWORDS = {
    *jsonschema.Draft7Validator.VALIDATORS,
    *jsonschema.Draft202012Validator.VALIDATORS,
    *_DATA_KEYWORDS,
    *_MAPPING_KEYWORDS,
    *("then", "else", "title", "description", "deprecated", "minContains", "maxContains"),
}
#: A word this near a keyword is a typo, which JSON Schema would silently ignore.
_TYPO_SIMILARITY = 0.8
_LONGEST_SHOWN = 100
_LITERAL = re.compile(r"true|false|-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,17})?")
_BETWEEN_ITEMS = re.compile(r"\s*[,、，;]\s*")


def literal(text: str) -> Any:
    """The number or boolean that a text spells, else the text."""
    return json.loads(text.lower()) if _LITERAL.fullmatch(text.lower()) else text


def _validator_class(schema: Schema) -> Any:
    return jsonschema.validators.validator_for(schema, default=jsonschema.Draft202012Validator)


def _subschemas(schema: Any, path: _Path = ()) -> Iterator[tuple[_Path, Schema]]:
    if isinstance(schema, list):
        for place, item in enumerate(schema):
            yield from _subschemas(item, (*path, str(place)))
    elif isinstance(schema, dict):
        yield path, schema
        for keyword, value in schema.items():
            if keyword in _MAPPING_KEYWORDS and isinstance(value, dict):
                for name, item in value.items():
                    yield from _subschemas(item, (*path, keyword, name))
            elif keyword not in _DATA_KEYWORDS:
                yield from _subschemas(value, (*path, keyword))


def names(schema: Schema) -> list[str]:
    """Every key that a valid schema names."""
    found: list[str] = []
    for _, part in _subschemas(schema):
        found += [*part.get("properties", ()), *part.get("required", ())]
        for name, others in (part.get("dependentRequired", {}) | part.get("dependencies", {})).items():
            found += [name, *(others if isinstance(others, list) else ())]
    return sorted(set(found))


def flaws(schema: Schema) -> list[tuple[_Path, str]]:
    """Why it cannot be used, each with the path to the place."""
    # Each test relies on the schema having passed those before it.
    tests = (_external_references, _invalid, _misspelt_keywords, _broken_references)
    return next((found for test in tests if (found := list(test(schema)))), [])


def _external_references(schema: Schema) -> Iterator[tuple[_Path, str]]:
    for path, part in _subschemas(schema):
        outside = [key for key in _REFERENCES if key in part and not str(part[key]).startswith("#")]
        outside += ["$id"] if path and "$id" in part else []
        if "$schema" in part and (path or not _is_known_draft(part["$schema"])):
            outside.append("$schema")
        for key in outside:
            message = say(
                "`{key}` refers to {address}, but the schema must be whole in the config",
                key=key,
                address=shorten(str(part[key])),
            )
            yield (*path, key), message


def _is_known_draft(address: Any) -> bool:
    drafts = (jsonschema.Draft4Validator, jsonschema.Draft6Validator, jsonschema.Draft7Validator)
    known = (*drafts, jsonschema.Draft201909Validator, jsonschema.Draft202012Validator)
    return any(str(address).rstrip("#") == draft.META_SCHEMA["$schema"].rstrip("#") for draft in known)


def _invalid(schema: Schema) -> Iterator[tuple[_Path, str]]:
    draft = _validator_class(schema)
    errors = draft(draft.META_SCHEMA, format_checker=jsonschema.FormatChecker(["regex"])).iter_errors(schema)
    for path, value in {tuple(map(str, error.absolute_path)): error.instance for error in errors}.items():
        yield path, say("{value} is not valid at `{key}` in a JSON Schema", key=".".join(path), value=_shown(value))


def _misspelt_keywords(schema: Schema) -> Iterator[tuple[_Path, str]]:
    for path, part in _subschemas(schema):
        for key in part:
            # A field's name at the top is a sign that `properties` was left out.
            is_misplaced = not path and isinstance(part[key], dict) and not key.startswith(("$", "x-"))
            if key not in _KEYWORDS and (is_misplaced or nearest(key, _KEYWORDS, _TYPO_SIMILARITY)):
                yield (*path, key), say("`{key}` is no keyword of JSON Schema", key=key) + suggestion(key, _KEYWORDS)


def _broken_references(schema: Schema) -> Iterator[tuple[_Path, str]]:
    validator = _validator(schema)
    for path, part in _subschemas(schema):
        for key in filter(part.__contains__, _REFERENCES):
            try:
                list(validator.evolve(schema={key: part[key]}).iter_errors({}))
            except (Unresolvable, RecursionError, AttributeError, TypeError, ValueError):
                message = say("`{key}` leads to no schema, or round in a circle: {address}", key=key, address=part[key])
                yield (*path, key), message


def _validator(schema: Schema) -> Any:
    # With an empty registry, nothing can be fetched.
    draft = _validator_class(schema)
    return draft(schema, registry=referencing.Registry(), format_checker=jsonschema.FormatChecker())


def faults(schema: Schema, fields: dict[str, Any]) -> list[tuple[str, int, str]]:
    """For each field at fault: its name, the place of the item if it is a list, and what is wrong."""
    validator = _validator(schema)
    try:
        for _ in ("a list", "its items"):
            fields = _retyped(fields, list(validator.iter_errors(fields)))
        found = [fault for error in validator.iter_errors(fields) for fault in _explain(error)]
    except RecursionError:
        raise UsageError(say("a schema under `adr-templates` refers to itself without end")) from None
    return list({fault[0]: fault for fault in reversed(found)}.values())[::-1]


def _retyped(value: Any, errors: list[Any], path: tuple[Any, ...] = ()) -> Any:
    """A record's fields are all text. Converts each for which the schema asks a list, a number or a boolean."""
    own = [it for error in errors for it in (error, *error.context) if tuple(it.absolute_path) == path]
    types = [it.validator_value for it in own if it.validator == "type"]
    wanted = {name for given in types for name in ([given] if isinstance(given, str) else given)}
    if isinstance(value, dict):
        return {name: _retyped(item, errors, (*path, name)) for name, item in value.items()}
    if isinstance(value, list):
        return [_retyped(item, errors, (*path, place)) for place, item in enumerate(value)]
    if not isinstance(value, str):
        return value
    if "array" in wanted:
        return _BETWEEN_ITEMS.split(value)
    allowed = [
        it.validator_value if it.validator == "enum" else [it.validator_value]
        for it in own
        if it.validator in ("enum", "const")
    ]
    typed = literal(value.lstrip("0") or "0") if value.isdecimal() else literal(value)
    return typed if wanted - {"object", "null"} or any(typed in values for values in allowed) else value


def _explain(error: Any) -> Iterator[tuple[str, int, str]]:
    path, keyword = list(error.absolute_path), error.validator
    item = path[1] if len(path) > 1 and isinstance(path[1], int) else 0
    if keyword == "required":
        for key in (key for key in error.validator_value if key not in error.instance):
            field = ".".join(map(str, [*path, key]))
            yield str([*path, key][0]), item, say("the template requires the field `{field}`", field=field)
    elif keyword == "additionalProperties" and not path:
        known, patterns = error.schema.get("properties", {}), error.schema.get("patternProperties", {})
        for key in error.instance:
            if key not in known and not any(re.search(pattern, key) for pattern in patterns):
                yield key, 0, say("the template has no field `{field}`", field=key) + suggestion(key, known)
    else:
        rule = f"{keyword}: {_shown(error.validator_value)}" if keyword else "false"
        if path:
            field, value = ".".join(str(step) for step in path if not isinstance(step, int)), _shown(error.instance)
            message = say(
                "`{field}` is {value}, which breaks the template's `{rule}`", field=field, value=value, rule=rule
            )
            yield str(path[0]), item, message
        else:
            yield str(keyword), 0, say("the fields break the template's `{rule}`", rule=rule)


def _shown(value: Any) -> str:
    return shorten(json.dumps(value, ensure_ascii=False), _LONGEST_SHOWN)
