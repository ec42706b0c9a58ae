"""Front matter, read as far as it can be even when it is not YAML or TOML."""

from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.base.yaml_nodes import InvalidYaml, Node, load
from magi_lint.markup import toml
from magi_lint.markup.document import TOML_FENCE, Document
from magi_lint.markup.text import Stated

_TOP_LEVEL_KEY = pattern(r"([^\s#:：-][^:：]{0,80})[:：](.*)")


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
        read = _read_toml if document.lines[span.start].strip() == TOML_FENCE else _read
        return read(document.lines[span.start + 1 : span.stop - 1], span.start + 2)
    opener, second = (*document.lines[:2], "")[:2]
    if opener.strip() == "---" and second[:1].isalpha() and _TOP_LEVEL_KEY.match(second):
        return _read(_first_paragraph(document), 2)._replace(problem=Stated(say("no line of --- closes it"), 1))
    if opener.strip() == TOML_FENCE and "=" in second:
        return _read_toml(_first_paragraph(document), 2)._replace(problem=Stated(say("no line of +++ closes it"), 1))
    return FrontMatter(False, {})


def _first_paragraph(document: Document) -> list[str]:
    return document.lines[1 : (*document.lines, "").index("")]


def _read_toml(lines: list[str], first_line: int) -> FrontMatter:
    return FrontMatter(True, *toml.load(lines, first_line), language="TOML")


def _read(lines: list[str], first_line: int) -> FrontMatter:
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
