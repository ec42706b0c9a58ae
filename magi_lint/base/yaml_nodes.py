"""YAML with every scalar kept as written, and with lines: `010` is not 8, and `off` is not false."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import yaml

from magi_lint.base import limits
from magi_lint.base.language import say, shorten
from magi_lint.base.span import Span


class Node(NamedTuple):
    value: "str | list[Node] | dict[str, Node] | None"
    line: int  # for a value in a mapping, its key's line
    column: int = 0
    quoted: bool = False
    flow: bool = False
    #: Of a scalar that stands on one line, inside its quotes.
    span: Span | None = None


class InvalidYaml(Exception):
    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause, line)
        self.cause = cause
        self.line = line


def events(text: str) -> Iterator[yaml.Event]:
    # PyYAML takes these for line ends; a space keeps every position.
    text = text.replace("\u2028", " ").replace("\u2029", " ").replace("\x85", " ")
    return yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def load(lines: list[str], first_line: int = 1) -> Node:
    """Raises InvalidYaml for what is not YAML, and Unreadable past a limit."""
    text = "\n".join(lines)
    limits.enforce(len(text), limits.YAML_CHARACTERS, say("characters of YAML"), first_line)
    builder = _Builder(list(accumulate((len(line) + 1 for line in lines), initial=0)), first_line)
    try:
        for event in events(text):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        unfinished = (
            error.problem_mark is None or error.problem_mark.index >= len(text) or "simple key" in str(error.context)
        )
        mark = (error.context_mark if unfinished else None) or error.problem_mark
        line = builder.line_at(min(mark.index, len(text)) if mark else 0)
        raise InvalidYaml(_cause(str(error.problem), lines[line - first_line]), line) from None
    except (yaml.YAMLError, UnicodeError):
        place = next((place for place, line in enumerate(lines) if not line.replace("\t", "").isprintable()), 0)
        raise InvalidYaml(say("it holds a control character"), first_line + place) from None
    return builder.result


def _cause(problem: str, line: str) -> str:
    if line[:1] in ("\t", "\u3000") or line.lstrip(" ")[:1] in ("\t", "\u3000"):
        return say("it is indented with a tab or a full-width space; use plain spaces")
    if "：" in line.partition(":")[0] or ":\u3000" in line or ":\xa0" in line:
        return say("a key needs a plain colon and a plain space after it")
    if "escape" in problem:
        return say("a backslash in double quotes starts an escape; use single quotes")
    return say("{problem}; if a value holds a colon or starts with a symbol, quote it", problem=problem)


class _Builder:
    """Builds nodes from the parser's events, and counts values so that aliases cannot expand without limit."""

    def __init__(self, starts: list[int], first_line: int) -> None:
        self.result = Node(None, first_line)
        self._starts = starts
        self._first_line = first_line
        self._open: list[tuple[Any, list[Node], int]] = []
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._values = 0

    def line_at(self, index: int) -> int:
        return self._first_line + bisect_right(self._starts, index) - 1

    def take(self, event: Any) -> None:
        begin, end = event.start_mark, event.end_mark
        line, column = self.line_at(begin.index), begin.column
        if isinstance(event, yaml.ScalarEvent):
            empty = not event.style and event.value in ("", "~", "null")
            quotes = int(event.style in ("'", '"'))
            span = Span(line, column + quotes, end.column - quotes) if end.line == begin.line else None
            node = Node(None if empty else event.value, line, column, bool(event.style), span=span)
            self._add(node, event.anchor, 1, 1)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise InvalidYaml(say("a value that starts with * must be quoted"), line)
            node, size = self._anchors[event.anchor]
            self._add(node._replace(line=line), None, size, size)
        elif isinstance(event, yaml.CollectionStartEvent):
            self._open.append((event, [], self._values))
            limits.enforce(len(self._open), limits.YAML_DEPTH, say("levels of nesting"), line)
        elif isinstance(event, yaml.CollectionEndEvent):
            start, items, before = self._open.pop()
            value = items if isinstance(start, yaml.SequenceStartEvent) else _mapping(items)
            mark: Any = start.start_mark
            node = Node(value, self.line_at(mark.index), mark.column, flow=bool(start.flow_style))
            self._add(node, start.anchor, 1, self._values - before + 1)
        elif isinstance(event, yaml.DocumentStartEvent) and self._values:
            raise InvalidYaml(say("it holds a second document"), line)

    def _add(self, node: Node, anchor: str | None, added: int, size: int) -> None:
        self._values += added
        if self._values > limits.YAML_VALUES:
            limits.enforce(self._values, limits.YAML_VALUES, say("YAML values, aliases expanded"), node.line)
        if anchor:
            self._anchors[anchor] = (node, size)
        if self._open:
            self._open[-1][1].append(node)
        else:
            self.result = node


def _mapping(items: list[Node]) -> dict[str, Node]:
    mapping: dict[str, Node] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        name = key.value if isinstance(key.value, str) else f"?{key.line}:{key.column}"
        if name in mapping:
            raise InvalidYaml(say("the key `{key}` is given twice", key=shorten(name)), key.line)
        mapping[name] = value._replace(line=key.line)
    return mapping
