"""Blocks from markdown-it. Inline parsing is left out: bold fails beside Japanese, so labels come from the source."""

from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.markup.blocks import Block, Comment, columns_of, without_comments

_MARKERS = pattern(r"(?:[ \t>]|[-+*][ \t]|[0-9]{1,9}[.)][ \t])*")
_DELIMITER_ROW = pattern(r"[ \t>|:-]+")
_UNDERLINE = pattern(r"(?m)\n(?<!\n\n)[ \t>]*+[-=]++[ \t]*$")
_VERBATIM = {"definition": "definition", "fence": "fence", "code_block": "code"}
_STEPS_PER_LINE = 40
_SPARE_STEPS = 100_000
#: Opening, content and closing.
_TOKENS_PER_BLOCK = 3


def _guard(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Runs before every other rule. markdown-it drops what is nested too deeply, and says nothing."""
    if state.level > limits.NESTING:
        limits.enforce(state.level, limits.NESTING, say("levels of nesting"), start + 1)
    if len(state.tokens) > _TOKENS_PER_BLOCK * (limits.BLOCKS + limits.TABLE_CELLS):
        limits.enforce(len(state.tokens), limits.BLOCKS, say("blocks"), start + 1)
    state.env["steps"] -= 1
    if state.env["steps"] < 0:
        raise Unreadable(say("its quotes and lists are too tangled to parse in reasonable time"), start + 1)
    return False


@cache
def _markdown(*, has_tables: bool, has_underlines: bool) -> MarkdownIt:
    """A rule that cannot match is left out, since each is tried on every line."""
    markdown = MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING, "inline_definitions": True})
    markdown.enable(["table"] * has_tables).disable([] if has_underlines else ["lheading"])
    markdown.block.ruler.before("table", "guard", _guard, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]  # nothing is rendered
    markdown.normalizeLink = lambda url: url  # type: ignore[method-assign]
    return markdown


def parse(lines: list[str]) -> tuple[list[Block], list[Comment]]:
    _check_tables(lines)
    return without_comments(_blocks(lines))


def _check_tables(lines: list[str]) -> None:
    """The parser pads short rows, so a table costs its columns times its rows, however small the file."""
    columns = total = 0
    for number, line in enumerate(lines, 1):
        if "-" in line and "|" in line and _DELIMITER_ROW.fullmatch(line):
            columns = max(columns, line.strip(" \t>|").count("|") + 1)
            limits.enforce(columns, limits.TABLE_COLUMNS, say("columns in a table"), number)
        columns = columns if line else 0
        if (total := total + columns) > limits.TABLE_CELLS:
            limits.enforce(total, limits.TABLE_CELLS, say("table cells"), number)


def _blocks(lines: list[str]) -> list[Block]:
    tokens: list[Token] = []
    text = "\n".join(lines)
    markdown = _markdown(has_tables="|" in text, has_underlines=_UNDERLINE.search(text) is not None)
    markdown.block.parse(text, markdown, {"steps": _STEPS_PER_LINE * len(lines) + _SPARE_STEPS}, tokens)
    blocks = []
    depth = quotes = 0
    starts_item = False
    for place, token in enumerate(tokens):
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
            starts_item = token.nesting > 0
        elif token.type in ("blockquote_open", "blockquote_close"):
            quotes += token.nesting
        elif token.map and (found := _content(token, tokens, place, lines)):
            level = int(token.tag[1]) if token.type == "heading_open" else depth
            (kind, texts), (first, stop) = found, token.map
            columns = columns_of(texts, lines[first:stop])
            blocks.append(Block(kind, first + 1, tuple(texts), level, quotes > 0, starts_item, columns))
            starts_item = False
    return blocks


def _content(token: Token, tokens: list[Token], place: int, lines: list[str]) -> tuple[str, list[str]] | None:
    assert token.map is not None
    if token.type == "heading_open":
        return "heading", tokens[place + 1].content.split("\n")
    if token.type == "paragraph_open":
        return "text", [line.strip(" \t") for line in tokens[place + 1].content.split("\n")]
    if token.type == "html_block":
        return "html", token.content.removesuffix("\n").split("\n")
    if token.type == "table_open" or token.type in _VERBATIM:
        first, *rest = lines[token.map[0] : token.map[1]]
        stripped = [_MARKERS.sub("", first, count=1), *(line.lstrip(" \t>") for line in rest)]
        return _VERBATIM.get(token.type, "table"), stripped
    return None
