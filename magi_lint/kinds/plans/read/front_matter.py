"""A plan's front matter: its values, even where it is not valid YAML, and whether GSD can read it."""

from collections.abc import Iterator
from itertools import pairwise
from re import Match, Pattern
from typing import NamedTuple

import yaml

from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.base.yaml_nodes import InvalidYaml, Node, events, load
from magi_lint.kinds.plans import vocabulary
from magi_lint.kinds.plans.model import FrontMatterProblem
from magi_lint.markup.document import Document
from magi_lint.markup.text import Stated

_FENCE = "---"
#: How far down a front matter that is not at the top is looked for.
_LONGEST_PREAMBLE = 20

_MAY_HAVE_PROPERTY = pattern(r"(?<![^\s\[{,])[&!]")
_SURROGATE = pattern(r"(?<=\\)u[dD][89a-fA-F][0-9a-fA-F]{2}")
_TAGS_OF_TEXT = (None, "!", *(f"tag:yaml.org,2002:{name}" for name in ("str", "seq", "map")))
#: GSD tries a second time, with each such top-level value taken as plain text.
_VALUE_WITH_COLON = pattern(r"(\w[\w-]*):[ \t](?![\"'\[{]).*:(?:[ \t]|$)")

#: How many levels of invalid YAML are read: `key-files:`, `created:`, and its items.
_DEEPEST_SALVAGED = 3

_KEY = pattern(r" *([^\s#:：<>*|`-][^:：]{0,80})[:：] *")
_ITEM = pattern(r" *- +")
_INDENT = pattern(r"^[ \t\u3000]+")
_FLOW_ITEM = pattern(r"[^,\s][^,]*")
_COMMENT = pattern(r"(?:^|\s)#.*")


class FrontMatter(NamedTuple):
    values: dict[str, Node]
    problem: FrontMatterProblem | None = None
    present: bool = True
    #: How many lines of the file are surely no part of its body.
    length: int = 0

    def scalar(self, *names: str) -> Stated | None:
        nodes = (node for name in names if (node := self.values.get(name)) is not None)
        return next((stated(node) for node in nodes if isinstance(node.value, str)), None)

    def word(self, name: str) -> str:
        found = self.scalar(name)
        return found.text.lower() if found else ""

    def has_status(self, status: str) -> bool:
        """Whether GSD sees this status. It sees none in front matter that it reads as empty."""
        return self.word("status") == status and not (self.problem and self.problem.is_dropped)

    def items(self, *names: str) -> list[Node]:
        return [item for name in names if name in self.values for item in items_of(self.values[name])]


def items_of(node: Node) -> list[Node]:
    """A list, or one value standing for a list of one."""
    return node.value if isinstance(node.value, list) else [node]


def stated(node: Node) -> Stated:
    """A scalar's text and place, without the spaces around it."""
    source, span = str(node.value), node.span
    text = source.strip()
    if span is None:
        return Stated(text, node.line)
    return Stated.at(text, span if text == source else span.part(source.find(text), source.find(text) + len(text)))


def names_in(item: Node) -> Iterator[Stated]:
    """What an item of a list names: `x`, `[x]`, `path: x` and `x: a remark` all name x."""
    if isinstance(item.value, str):
        yield stated(item)
    elif isinstance(item.value, list):
        yield from (name for inner in item.value for name in names_in(inner))
    elif item.value:
        key = next((key for key in vocabulary.NAMING_KEYS if key in item.value), None)
        first, value = next(iter(item.value.items()))
        span = None if item.flow else Span(value.line, item.column, item.column + len(first))
        yield from names_in(item.value[key]) if key else [Stated(first, value.line, span)]


def read_front_matter(document: Document) -> FrontMatter:
    lines = document.lines
    opener = _opening_fence(lines)
    if opener is None:
        return FrontMatter({}, present=False)
    closer = next((place for place in range(opener + 1, len(lines)) if lines[place].startswith(_FENCE)), None)
    if closer is None:
        block = lines[opener + 1 : (*lines, "").index("", opener + 1)]
        if not (block and _KEY.match(block[0])):
            return FrontMatter({}, present=False)
        cause = Stated(say("no line of --- closes it"), opener + 1)
        return FrontMatter(_salvage(block, opener + 2), FrontMatterProblem(cause, is_yaml=False, is_dropped=True))
    # GSD reads a NUL, and an emoji escaped as in JSON. PyYAML refuses both.
    block = [_SURROGATE.sub("ufffd", line.replace("\0", "\ufffd")) for line in lines[opener + 1 : closer]]
    front = _read_block(block, opener + 2)
    if not front.values and any(line.strip() and line[0] != "#" for line in block):
        return FrontMatter({}, present=False)  # two horizontal rules, with prose between them
    if document.text.startswith((_FENCE + "\n", _FENCE + "\r\n")):
        return front
    if not any(map(str.strip, lines[:opener])) or vocabulary.PLAN_KEYS & front.values.keys():
        cause = Stated(say("the file must start with a line that holds --- and nothing else"), 1)
        if document.text.startswith(_FENCE + "\r"):
            cause = Stated(say("its lines end in a bare carriage return; save it with LF or CRLF"), 1)
        return front._replace(problem=FrontMatterProblem(cause, is_yaml=True, is_dropped=True))
    return FrontMatter({}, present=False)


def _opening_fence(lines: list[str]) -> int | None:
    """The index of the `---` that opens the front matter, even if something stands before it."""
    for place, line in enumerate(lines[:_LONGEST_PREAMBLE]):
        if line.strip(" \t\u3000\ufeff\u200b") == _FENCE:
            return place
        if line.lstrip().startswith(vocabulary.PLAN_TAGS):
            break
    return None


def _read_block(block: list[str], first_line: int) -> FrontMatter:
    try:
        root = load(block, first_line)
    except InvalidYaml as error:
        cause = Stated(error.cause, error.line)
    else:
        if root.value is None or isinstance(root.value, dict):
            refused = _refused_by_gsd(block, first_line) if any(map(_MAY_HAVE_PROPERTY.search, block)) else None
            problem = FrontMatterProblem(refused, is_yaml=True, is_dropped=True) if refused else None
            return FrontMatter(root.value or {}, problem, length=first_line + len(block))
        cause = Stated(say("a key needs a plain colon and a plain space after it"), root.line)
    problem = FrontMatterProblem(cause, is_yaml=False, is_dropped=not _gsd_reads(block))
    return FrontMatter(_salvage(block, first_line), problem)


def _refused_by_gsd(block: list[str], first_line: int) -> Stated | None:
    """The first piece of valid YAML that GSD refuses."""
    for event in events("\n".join(block)):
        line = first_line + (event.start_mark.line if event.start_mark else 0)
        if getattr(event, "anchor", None):
            return Stated(say("GSD refuses YAML anchors; write the value out, or quote one that starts with &"), line)
        if getattr(event, "tag", None) not in _TAGS_OF_TEXT:
            return Stated(say("GSD refuses YAML tags; quote a value that starts with !"), line)
    return None


def _gsd_reads(block: list[str]) -> bool:
    """Whether GSD reads a block that is not YAML. It accepts a repeated key, and a colon in a top-level value."""
    try:
        return not _refused_by_gsd(block, 1) and _is_one_mapping(block)
    except (yaml.YAMLError, UnicodeError):
        repaired = [f"{found[1]}: text" if (found := _VALUE_WITH_COLON.match(line)) else line for line in block]
    try:
        return _is_one_mapping(repaired)  # it does not look for anchors again
    except (yaml.YAMLError, UnicodeError):
        return False


def _is_one_mapping(block: list[str]) -> bool:
    parsed = list(events("\n".join(block)))
    roots = [root for event, root in pairwise(parsed) if isinstance(event, yaml.DocumentStartEvent)]
    aliases = {event.anchor for event in parsed if isinstance(event, yaml.AliasEvent)}
    anchors = {getattr(event, "anchor", None) for event in parsed if not isinstance(event, yaml.AliasEvent)}
    is_text = all(getattr(event, "tag", None) in _TAGS_OF_TEXT for event in parsed)
    return list(map(type, roots)) == [yaml.MappingStartEvent] and aliases <= anchors and is_text


def _salvage(lines: list[str], first_line: int) -> dict[str, Node]:
    """Read invalid YAML one entry at a time. Of a repeated key the last counts, as it does for GSD."""
    spaced = [_INDENT.sub(lambda indent: " " * len(indent[0]), line) for line in lines]
    return _mapping(spaced, first_line, _DEEPEST_SALVAGED)


def _entries(lines: list[str], first_line: int, start: Pattern[str]) -> Iterator[tuple[Match[str], list[str], int]]:
    """Each outermost key or list item: the match of its start, its lines, and the number of the first."""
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
    for head, entry, line in _entries(lines, first_line, _KEY):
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
