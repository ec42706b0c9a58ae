"""Reads checks from YAML. Importing this loads the YAML and schema libraries."""

import json
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

from magi_lint.base import validation, yaml_nodes
from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say, shorten
from magi_lint.base.paths import leaves_root, normalise_path
from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.base.yaml_nodes import InvalidYaml, Node
from magi_lint.code.enforce.config_values import typed
from magi_lint.code.enforce.model import BY_NAME_KINDS, KINDS, Check, CheckBlock, InvalidCheck
from magi_lint.code.enforce.patterns import pattern_error
from magi_lint.code.references.mentions import ScanSettings, scan
from magi_lint.kinds.adr.model import Glob
from magi_lint.kinds.adr.read.paths import parse_glob

_KEY = "enforce"
#: Found by pattern, since a block that is not valid YAML must be recognised too.
_TOP_KEY = unicode_pattern(r"""(?m)^(?:\{\s*)?["']?(\w[\w-]*)["']? *[:：][ \t]*([^\s#\[]?)""")
_KIND_KEY = pattern(rf"""\b(?:{"|".join(KINDS)})["']? *[:：]""")
#: Other tools have a `tested-by` too.
_OWN_KINDS = "|".join(kind for kind in KINDS if kind != "tested-by")
_OWN_CHECK = pattern(rf"(?m)^ *- [ {{]*(?:{_OWN_KINDS}) *:")
#: Checks with no key above them, or in TOML.
_KEYLESS = pattern(rf"(?:\s|#.*\n)*+(?:\[+enforce\]+\s+|- +)?(?:{_OWN_KINDS}) *[:=]")
_ONE_NAME = pattern(r"[^\s,|`、，\u3000]+")
_MORE_THAN_A_NAME = pattern(r"[<>=^\[]|[^/]@|:.*:")
#: A line break that every match must hold: outside brackets, and not optional.
_LINE_BREAK = pattern(r"^(?:[^\[(\\\n]|\\[^n])*+(?:\\n|\n)(?![?*{])")
#: How alike a key must be to `enforce` to be a typo: above a list of anything, and above checks.
_NEAR, _NEAR_WITH_CHECKS = 0.85, 0.6


def read_block(text: str, first_line: int) -> CheckBlock:
    """The checks in a YAML block of an ADR. Most blocks are samples of something else, and have none."""
    keys = list(_TOP_KEY.finditer(text))
    names, has_checks = {key[1] for key in keys}, bool(_KIND_KEY.search(text))
    if names == {_KEY} or (_KEY in names and has_checks):
        return _read(text, first_line)
    if len(names) == 1:
        likeness = SequenceMatcher(None, keys[0][1].lower(), _KEY).ratio()
        is_near = likeness >= _NEAR_WITH_CHECKS if has_checks else likeness >= _NEAR and not keys[0][2]
        if is_near or _OWN_CHECK.search(text):
            line = first_line + text.count("\n", 0, keys[0].start())
            message = say("the key `{key}` is not `enforce`, so these checks never run", key=shorten(keys[0][1]))
            return CheckBlock(invalid=(InvalidCheck(line, message, say("write `enforce:`"), keys[0][1]),))
    if _KEYLESS.match(text):
        message = say("these checks are not under the YAML key `enforce`, so they never run")
        return CheckBlock(invalid=(InvalidCheck(first_line, message, say("write `enforce:`"), "no key"),))
    return CheckBlock()


def read_file(text: str) -> CheckBlock:
    """The checks and waivers in an ADR's `.enforce.yaml` file."""
    return _read(text, 1)._replace(waivers=tuple(scan(text, ScanSettings()).waivers))


def read_draft(draft: Mapping[str, Any]) -> Check | None:
    """One check, given as data. None if it is invalid."""
    return next(iter(_read(json.dumps({_KEY: [draft]}, ensure_ascii=False), 1).checks), None)


def _schema_help() -> str:
    return say("correct the check; `magi-lint explain enforce/invalid` lists the keys")


def _read(text: str, first_line: int) -> CheckBlock:
    try:
        root = yaml_nodes.load(split_lines(text), first_line)
    except (InvalidYaml, Unreadable) as problem:
        message = say("the checks are not valid YAML: {cause}", cause=problem.cause)
        return CheckBlock(invalid=(InvalidCheck(problem.line, message, _schema_help(), "yaml"),))
    items = root.value[_KEY].value if isinstance(root.value, dict) and _KEY in root.value else None
    nodes = items if isinstance(items, list) else []
    # Each check is validated alone, so that one bad check does not stop the others.
    invalid = list(_schema_faults("enforce.schema.json", root, deepest=1))
    checks = []
    for node in nodes:
        if faults := list(_schema_faults("enforce.schema.json#/definitions/check", node)):
            invalid += faults
        elif errors := list(_value_errors(check := _check(node))):
            invalid += errors
        else:
            checks.append(check)
    return CheckBlock(tuple(checks), tuple(invalid))


def _plain(node: Node, key: str = "") -> Any:
    """A node as plain data. Scalars stay text, so `forbid-text: 404` is a pattern; only two keys take other types."""
    if key in ("is", "allow-empty"):
        return typed(node)
    if isinstance(node.value, dict):
        return {name: _plain(value, name) for name, value in node.value.items()}
    return [_plain(item) for item in node.value] if isinstance(node.value, list) else node.value


def _schema_faults(schema: str, node: Node, deepest: int | None = None) -> Iterator[InvalidCheck]:
    faults = [it for it in validation.faults(schema, _plain(node)) if deepest is None or len(it.path) <= deepest]
    # A misspelt key also leaves a required one missing.
    for fault in [it for it in faults if it.code == "additionalProperties"] or faults:
        field = ".".join(fault.path)
        message = say("`{field}` is an empty list", field=field) if fault.code == "minItems" else fault.message
        yield InvalidCheck(_line_of(node, fault.path), message, _schema_help(), f"{fault.code} {shorten(field)}")


def _line_of(node: Node, path: tuple[str, ...]) -> int:
    for step in path:
        if isinstance(node.value, list):
            node = node.value[int(step)]
        elif isinstance(node.value, dict) and step in node.value:
            node = node.value[step]
    return node.line


def _check(node: Node) -> Check:
    fields = _plain(node)

    def listed(key: str) -> list[Any]:
        value = fields.get(key, [])
        return value if isinstance(value, list) else [value]

    kind = next(kind for kind in KINDS if kind in fields)
    values = [json.dumps([it["at"], it["is"]]) if kind == "require-value" else it for it in listed(kind)]
    values = list(dict.fromkeys(values))
    files = [parse_glob(value, node.line) for value in values] if kind in BY_NAME_KINDS else []
    if kind == "tested-by":
        files = [
            Glob(path, node.line, normalise_path(path), "") for path in (value.partition("::")[0] for value in values)
        ]
    excepted = (parse_glob(text, node.line)._replace(negated=True) for text in listed("except"))
    return Check(
        kind=kind,
        values=tuple(values),
        line=node.line,
        scope=(*(parse_glob(text, node.line) for text in listed("in")), *excepted),
        files=tuple(files),
        examples=tuple(listed("example")),
        instead=" ".join(fields.get("instead", "").split()),
        allow_empty=fields.get("allow-empty", False),
    )


def _value_errors(check: Check) -> Iterator[InvalidCheck]:
    for glob in (*check.scope, *check.files):
        name = shorten(glob.text)
        if glob.regex is None:
            message = say("the glob `{glob}` is too intricate to match", glob=name)
            yield InvalidCheck(check.line, message, say("write it as several simpler globs"), glob.text)
        elif leaves_root(glob.head):
            message = say("`{glob}` leads out of the repository", glob=name)
            yield InvalidCheck(check.line, message, say("write it from the root of the repository"), glob.text)
    for value in check.values:
        if check.kind.endswith("-text") and (error := pattern_error(value)):
            message = say("the pattern {name} cannot be compiled: {cause}", name=check.label(value), cause=error)
            yield InvalidCheck(check.line, message, say("correct the regular expression"), value)
        elif check.kind.endswith("-text") and "\b" in value:
            message = say("in double quotes, YAML turns the pattern's `\\b` into a backspace")
            yield InvalidCheck(check.line, message, say("put the pattern in single quotes"), value)
        elif check.kind == "forbid-text" and _LINE_BREAK.search(value) and "|" not in value:
            message = say("{name} holds a line break, but lines are matched one by one", name=check.label(value))
            yield InvalidCheck(check.line, message, say("correct the regular expression"), value)
        elif check.kind in BY_NAME_KINDS and value.startswith("!"):
            message = say("{name} is negated", name=check.label(value))
            yield InvalidCheck(check.line, message, say("list the files to leave out under `except`"), value)
        elif check.kind.endswith(("-import", "-dependency")) and not _ONE_NAME.fullmatch(value.strip()):
            message = say("{name} is not one name", name=check.label(value))
            yield InvalidCheck(check.line, message, say("write several as a list: `[one, other]`"), value)
        elif check.kind == "forbid-import" and value.startswith((".", "/")) and not value.startswith("./"):
            message = say("no import can match {name}", name=check.label(value))
            yield InvalidCheck(check.line, message, say("write a path from the root, as in `./src/db`"), value)
        elif check.kind.endswith("-dependency") and _MORE_THAN_A_NAME.search(value):
            message = say("no dependency can match {name}", name=check.label(value))
            yield InvalidCheck(check.line, message, say("write the name alone, without a version or extras"), value)
