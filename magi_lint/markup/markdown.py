"""Blocks from markdown-it. Inline parsing is left out: bold fails beside Japanese, so labels come from the source."""

from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.markup.blocks import Block, Comment
from magi_lint.markup.text import mask_code

_MARKERS = pattern(r"(?:[ \t>]|[-+*][ \t]|[0-9]{1,9}[.)][ \t])*")
_MDX_COMMENT = pattern(r"\{/\*.?+((?:[^*{]++|\*(?!/)|\{(?!/\*))*+)\*/\}")
_ESCAPE = pattern(r"\\[\\<]")
_DELIMITER_ROW = pattern(r"[ \t>|:-]+")
_UNDERLINE = pattern(r"(?m)\n(?<!\n\n)[ \t>]*+[-=]++[ \t]*$")
#: The kind of block that each token opens.
_KINDS = {
    "heading_open": "heading",
    "paragraph_open": "text",
    "html_block": "html",
    "table_open": "table",
    "definition": "definition",
    "fence": "fence",
    "code_block": "code",
}
_STEPS_PER_LINE = 40
_SPARE_STEPS = 100_000
#: Opening, content and closing.
_MOST_TOKENS = 3 * (limits.BLOCKS + limits.TABLE_CELLS)


def parse(lines: list[str]) -> tuple[list[Block], list[Comment]]:
    return _parse("\n".join(lines), lines)


def parse_mdx(lines: list[str]) -> tuple[list[Block], list[Comment]]:
    """Its comments are parsed as HTML's, written in the same columns. Code keeps its own text."""
    return _parse(_MDX_COMMENT.sub(r"<!--\1-->", "\n".join(lines)), lines)


def _parse(text: str, lines: list[str]) -> tuple[list[Block], list[Comment]]:
    if has_tables := "|" in text:
        _check_tables(lines)
    markdown = _markdown(has_tables=has_tables, has_underlines=_UNDERLINE.search(text) is not None)
    tokens: list[Token] = []
    markdown.block.parse(text, markdown, {"steps": _STEPS_PER_LINE * len(lines) + _SPARE_STEPS}, tokens)
    blocks = _blocks(tokens, lines)
    return _without_comments(blocks) if "<!--" in text else (list(blocks), [])


def _check_tables(lines: list[str]) -> None:
    """The parser pads short rows, so a table costs its columns times its rows, however small the file."""
    columns = total = 0
    for number, line in enumerate(lines, 1):
        if "|" in line and "-" in line and _DELIMITER_ROW.fullmatch(line):
            columns = max(columns, line.strip(" \t>|").count("|") + 1)
            limits.enforce(columns, limits.TABLE_COLUMNS, say("columns in a table"), number)
        columns = columns if line else 0
        if (total := total + columns) > limits.TABLE_CELLS:
            limits.enforce(total, limits.TABLE_CELLS, say("table cells"), number)


@cache
def _markdown(*, has_tables: bool, has_underlines: bool) -> MarkdownIt:
    """A rule that cannot match is left out, since each is tried on every line."""
    markdown = MarkdownIt("commonmark", {"maxNesting": 2 * limits.NESTING, "inline_definitions": True})
    markdown.enable(["table"] * has_tables).disable([] if has_underlines else ["lheading"])
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]  # nothing is rendered
    markdown.normalizeLink = lambda url: url  # type: ignore[method-assign]
    markdown.block.ruler.before("table", "guard", _guard, {"alt": ["paragraph", "reference", "blockquote", "list"]})
    return markdown


def _guard(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Runs before every other rule. markdown-it drops what is nested too deeply, and says nothing."""
    if state.level > limits.NESTING:
        limits.enforce(state.level, limits.NESTING, say("levels of nesting"), start + 1)
    if len(state.tokens) > _MOST_TOKENS:
        limits.enforce(len(state.tokens), limits.BLOCKS, say("blocks"), start + 1)
    state.env["steps"] -= 1
    if state.env["steps"] < 0:
        raise Unreadable(say("its quotes and lists are too tangled to parse in reasonable time"), start + 1)
    return False


def _blocks(tokens: list[Token], lines: list[str]) -> Iterator[Block]:
    depth = quotes = 0
    starts_item = False
    for place, token in enumerate(tokens):
        if (kind := _KINDS.get(token.type)) and token.map:
            sources = lines[token.map[0] : token.map[1]]
            texts = _texts(kind, tokens[place + (kind in ("heading", "text"))].content, sources)
            level = int(token.tag[1]) if kind == "heading" else depth
            yield Block(kind, token.map[0] + 1, texts, level, quotes > 0, starts_item, _columns(texts, sources))
            starts_item = False
        elif token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
            starts_item = token.nesting > 0
        elif token.type in ("blockquote_open", "blockquote_close"):
            quotes += token.nesting


def _texts(kind: str, content: str, sources: list[str]) -> tuple[str, ...]:
    """A block's lines, less the markers of the lists and quotes that it stands in."""
    if kind == "text":
        return tuple([line.strip(" \t") for line in content.split("\n")])
    if kind in ("heading", "html"):
        return tuple(content.removesuffix("\n").split("\n"))
    return (_MARKERS.sub("", sources[0], count=1), *[line.lstrip(" \t>") for line in sources[1:]])


def _columns(texts: tuple[str, ...], sources: list[str]) -> tuple[int, ...]:
    """Markers stand before a block's text, so the text is sought from the line's end."""
    columns = tuple(map(str.rfind, sources, texts))
    if -1 not in columns:
        return columns
    # The parser turns a tab that a marker has half used into spaces.
    return tuple(
        it if it >= 0 else max(len(line) - len(text), 0)
        for it, line, text in zip(columns, sources, texts, strict=False)
    )


def _without_comments(blocks: Iterator[Block]) -> tuple[list[Block], list[Comment]]:
    kept: list[Block] = []
    comments: list[Comment] = []
    for block in blocks:
        if block.kind not in ("fence", "code") and "<!--" in "\n".join(block.lines):
            lines = _blanked(block, comments)
            columns = (
                column + len(line) - len(line.lstrip()) for column, line in zip(block.columns, lines, strict=True)
            )
            block = block._replace(lines=tuple(map(str.strip, lines)), columns=tuple(columns))
            if not any(block.lines):
                continue
        kept.append(block)
    return kept, comments


def _blanked(block: Block, comments: list[Comment]) -> tuple[str, ...]:
    text = "\n".join(block.lines)
    masked = text if block.kind == "html" else _ESCAPE.sub("  ", "\n".join(map(mask_code, block.lines)))
    pieces = []
    found = []
    position, line = 0, block.line
    while (start := masked.find("<!--", position)) >= 0:
        close = text.find("-->", start + 2)
        if close < 0 and block.kind != "html":
            break  # within a paragraph, an opener with no end is only text
        stop = close + 3 if close >= 0 else len(text)
        line += text.count("\n", position, start)
        breaks = text.count("\n", start, stop)
        pieces += [text[position:start], "\n".join(" " * len(part) for part in text[start:stop].split("\n"))]
        found.append(Comment(line, line + breaks, text[start + 4 : close if close >= 0 else stop], False, close >= 0))
        position, line = stop, line + breaks
    lines = tuple("".join([*pieces, text[position:]]).split("\n"))
    has_text = [bool(line.strip()) for line in lines]
    comments.extend(comment._replace(inline=has_text[comment.end - block.line]) for comment in found)
    return lines
