"""Front matter, read as far as it can be even when it is not valid YAML or TOML."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.base.yaml_nodes import InvalidYaml, Node, load
from magi_lint.markup.document import TOML_FENCE, Document
from magi_lint.markup.text import Stated

_TOP_LEVEL_KEY = pattern(r"([^\s#:：-][^:：]{0,80})[:：](.*)")
#: `tomllib` takes time and memory with the square of a dotted key's length.
_TOML_CHARACTERS = 20_000
_STRING_OR_COMMENT = pattern(
    "(?s)" + "|".join((r'"""(?:[^\\]|\\.)*?"{3,5}', r"'''.*?'{3,5}", r'"(?:[^"\\\n]|\\.)*"', r"'[^'\n]*'", r"#[^\n]*"))
)
_POSITION = pattern(r" \(at (?:line (\d+), column \d+|end of document)\)")


class FrontMatter(NamedTuple):
    present: bool
    values: dict[str, Node]
    problem: Stated | None = None
    language: str = "YAML"

    def scalar(self, *names: str) -> Stated | None:
        for name in names:
            node = self.values.get(name)
            if node is not None and isinstance(node.value, str):
                return Stated(node.value.strip(), node.line, node.span)
        return None


def front_matter(document: Document) -> FrontMatter:
    span = document.front_matter
    if span:
        read = _read_toml if document.lines[span.start].strip() == TOML_FENCE else _read_yaml
        return read(document.lines[span.start + 1 : span.stop - 1], span.start + 2)
    opener, second = (*document.lines[:2], "")[:2]
    if opener.strip() == "---" and second[:1].isalpha() and _TOP_LEVEL_KEY.match(second):
        return _read_yaml(_first_paragraph(document), 2)._replace(problem=Stated(say("no line of --- closes it"), 1))
    if opener.strip() == TOML_FENCE and "=" in second:
        return _read_toml(_first_paragraph(document), 2)._replace(problem=Stated(say("no line of +++ closes it"), 1))
    return FrontMatter(False, {})


def _first_paragraph(document: Document) -> list[str]:
    return document.lines[1 : (*document.lines, "").index("")]


def _read_yaml(lines: list[str], first_line: int) -> FrontMatter:
    try:
        node = load(lines, first_line)
    except InvalidYaml as error:
        return FrontMatter(True, _key_by_key(lines, first_line), Stated(error.cause, error.line))
    if node.value is None or isinstance(node.value, dict):
        return FrontMatter(True, node.value or {})
    cause = say("a key needs a plain colon and a plain space after it")
    return FrontMatter(True, _key_by_key(lines, first_line), Stated(cause, node.line))


def _key_by_key(lines: list[str], first_line: int) -> dict[str, Node]:
    starts = [(place, found) for place, line in enumerate(lines) if (found := _TOP_LEVEL_KEY.match(line))]
    values: dict[str, Node] = {}
    for (start, found), stop in zip(starts, [place for place, _ in starts[1:]] + [len(lines)], strict=False):
        name, rest = found[1].strip(), found[2].strip()
        indent = found.end() - len(found[2].lstrip())  # the value keeps its column
        body = [line.replace("\u3000", "  ").expandtabs(2) for line in lines[start + 1 : stop]]
        try:
            entry = load([f"k:{' ' * max(indent - 2, 1)}{rest}", *body], first_line + start).value
        except InvalidYaml:
            entry = None
        values.setdefault(
            name, entry["k"] if isinstance(entry, dict) else Node(rest.strip("[]\"'"), first_line + start)
        )
    return values


def _read_toml(lines: list[str], first_line: int) -> FrontMatter:
    """The values of every statement that can be read, and why the whole is not TOML.

    `tomllib` keeps no positions, so it is asked one statement at a time.
    """
    text = "\n".join(lines)
    limits.enforce(len(text), _TOML_CHARACTERS, say("characters of TOML"), first_line)
    values: dict[str, Node] = {}
    table = values
    for start, stop in _statements(text, first_line):
        statement = _Statement(lines[start:stop], first_line + start)
        if statement.is_header:
            table = _opened(values, statement.parsed, statement.line)
        else:
            _merge(table, {name: statement.node(value) for name, value in statement.parsed.items()})
    try:
        tomllib.loads(text)
    except ValueError as error:  # also a number with too many digits
        position = _POSITION.search(str(error))
        line = int(position[1]) if position and position[1] else len(lines)
        return FrontMatter(True, values, Stated(_POSITION.sub("", str(error)), first_line + line - 1), "TOML")
    return FrontMatter(True, values, language="TOML")


def _statements(text: str, first_line: int) -> Iterator[tuple[int, int]]:
    """The lines of each: one goes on while a bracket or a string is open."""
    bare = _STRING_OR_COMMENT.sub(lambda found: "\\\n" * found[0].count("\n"), text)
    start = depth = 0
    for place, line in enumerate(bare.split("\n")):
        deepest = line.partition("=")[0].count(".")
        for character in line:
            depth += (character in "[{") - (character in "]}")
            deepest = max(deepest, depth)
        limits.enforce(deepest, limits.YAML_DEPTH, say("levels of nesting"), first_line + place)
        if depth <= 0 and not line.endswith("\\"):
            yield start, place + 1
            start, depth = place + 1, 0


class _Statement:
    def __init__(self, lines: list[str], line: int) -> None:
        self.line = line
        self.is_header = lines[0].lstrip().startswith("[")
        self._text = "\n".join(lines)
        self._position = self._text.find("=") + 1
        try:
            self.parsed = tomllib.loads(self._text)
        except ValueError:  # most often a value with no quotes
            name, _, value = lines[0].partition("=")
            self.parsed = {name.strip(): value.strip().strip("\"'")} if value and not self.is_header else {}

    def node(self, value: Any) -> Node:
        return self._node(value)._replace(line=self.line)

    def _node(self, value: Any) -> Node:
        if isinstance(value, dict):
            entries = {name: self._node(item) for name, item in value.items()}
            return Node(entries, min((node.line for node in entries.values()), default=self.line), flow=True)
        if isinstance(value, list):
            return Node([self._node(item) for item in value], self.line, flow=True)
        text = (
            str(value).lower() if isinstance(value, bool) else str(value).replace(" ", "T", not isinstance(value, str))
        )
        found = re.compile(rf"(?<![\w-]){re.escape(text)}(?!\w|\s*=)", re.ASCII).search(self._text, self._position)
        if found is None or "\n" in text:
            return Node(text, self.line + self._text.count("\n", 0, self._position), quoted=isinstance(value, str))
        self._position = found.end()
        line = self.line + self._text.count("\n", 0, found.start())
        column = found.start() - self._text.rfind("\n", 0, found.start()) - 1
        return Node(text, line, column, isinstance(value, str), span=Span(line, column, column + len(text)))


def _opened(table: dict[str, Node], header: dict[str, Any], line: int) -> dict[str, Node]:
    """The table that `[a.b]` or `[[a.b]]` opens. The header is given as parsed: `{"a": {"b": {}}}`."""
    if not header:
        return {}
    ((name, inner),) = header.items()
    held = table.setdefault(name, Node([] if isinstance(inner, list) else {}, line)).value
    if isinstance(held, list):
        if isinstance(inner, list):
            held.append(Node({}, line))
        held = held[-1].value if held else None
    if not isinstance(held, dict):
        return {}
    return _opened(held, inner, line) if inner and isinstance(inner, dict) else held


def _merge(table: dict[str, Node], entries: dict[str, Node]) -> None:
    for name, node in entries.items():
        held = table.setdefault(name, node)
        if held is not node and isinstance(held.value, dict) and isinstance(node.value, dict):
            _merge(held.value, node.value)
