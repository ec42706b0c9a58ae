"""HTML comments: blanked in the blocks, so that columns hold, and kept for waivers."""

from typing import NamedTuple

from magi_lint.markup.blocks import Block
from magi_lint.markup.text import mask_code


class Comment(NamedTuple):
    line: int
    end: int
    text: str
    #: Whether it shares its last line with other text.
    inline: bool
    closed: bool


def without_comments(blocks: list[Block]) -> tuple[list[Block], list[Comment]]:
    kept: list[Block] = []
    comments: list[Comment] = []
    for block in blocks:
        if block.kind not in ("fence", "code") and any("<!--" in line for line in block.lines):
            lines = _blanked(block, comments)
            columns = (
                column + len(line) - len(line.lstrip()) for column, line in zip(block.columns, lines, strict=True)
            )
            block = block._replace(lines=tuple(map(str.strip, lines)), columns=tuple(columns))
            if not any(line.strip() for line in block.lines):
                continue
        kept.append(block)
    return kept, comments


def _blanked(block: Block, comments: list[Comment]) -> tuple[str, ...]:
    text = "\n".join(block.lines)
    masked = text if block.kind == "html" else "\n".join(map(mask_code, block.lines))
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
