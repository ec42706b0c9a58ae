"""What can be had from YAML that does not parse: each entry on its own, and each item of an entry that does not."""

from collections.abc import Iterator
from itertools import pairwise
from re import Match, Pattern

from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.base.yaml_nodes import InvalidYaml, Node, load

#: `key-files:`, `created:`, and its items.
_DEEPEST = 3

KEY = pattern(r" *([^\s#:：<>*|`-][^:：]{0,80})[:：] *")
_ITEM = pattern(r" *- +")
_INDENT = pattern(r"^[ \t\u3000]+")
_FLOW_ITEM = pattern(r"[^,\s][^,]*")
_COMMENT = pattern(r"(?:^|\s)#.*")


def salvage(lines: list[str], first_line: int) -> dict[str, Node]:
    """Of a repeated key the last counts, as it does for GSD."""
    spaced = [_INDENT.sub(lambda indent: " " * len(indent[0]), line) for line in lines]
    return _mapping(spaced, first_line, _DEEPEST)


def _entries(lines: list[str], first_line: int, start: Pattern[str]) -> Iterator[tuple[Match[str], list[str], int]]:
    heads = {place: found for place, line in enumerate(lines) if (found := start.match(line))}
    indents = {place: len(lines[place]) - len(lines[place].lstrip(" ")) for place in heads}
    outermost = min(indents.values(), default=0)
    starts = [place for place in heads if indents[place] == outermost]
    for place, stop in pairwise([*starts, len(lines)]):
        yield heads[place], lines[place:stop], first_line + place


def _parsed(lines: list[str], line: int) -> Node:
    try:
        return load(lines, line)
    except InvalidYaml:
        return Node(None, line)


def _mapping(lines: list[str], first_line: int, depth: int) -> dict[str, Node]:
    values = {}
    for head, entry, line in _entries(lines, first_line, KEY):
        name, parsed = head[1].strip(" \"'"), _parsed(entry, line).value
        values[name] = parsed[name] if isinstance(parsed, dict) and name in parsed else _value(head, entry, line, depth)
    return values


def _value(head: Match[str], entry: list[str], line: int, depth: int) -> Node:
    rest = _COMMENT.sub("", entry[0][head.end() :]).rstrip()
    if rest.startswith("["):
        return Node(list(_flow_items(entry, line, head.end() + 1)), line)
    if rest or not depth:
        return _text(rest, line, head.end())
    below = entry[1:]
    if not _ITEM.match(next(filter(lambda text: _COMMENT.sub("", text).strip(), below), "")):
        return Node(_mapping(below, line + 1, depth - 1), line)
    return Node([_item(*found, depth - 1) for found in _entries(below, line + 1, _ITEM)], line)


def _item(head: Match[str], entry: list[str], line: int, depth: int) -> Node:
    parsed = _parsed(entry, line).value
    return parsed[0] if isinstance(parsed, list) else _value(head, entry, line, depth)


def _flow_items(entry: list[str], first_line: int, start: int) -> Iterator[Node]:
    for line, source in enumerate(entry, first_line):
        text = _COMMENT.sub("", source).rstrip()
        is_last = text.endswith("]")
        for found in _FLOW_ITEM.finditer(text.removesuffix("]"), start if line == first_line else 0):
            yield _text(found[0], line, found.start())
        if is_last:
            return


def _text(source: str, line: int, column: int) -> Node:
    text = source.strip("\"' \u3000")
    start = column + source.find(text)
    return Node(text, line, start, span=Span(line, start, start + len(text)))
