"""Blocks of plain, well-formed Markdown, without importing a parser.

Importing markdown-it takes as long as the rest of a commit's run. This scanner knows ATX headings, paragraphs,
lists, quotes, closed fences and tables with outer pipes. At anything else it gives up, and markdown-it parses
the whole file. A property test holds the two equal wherever it does not give up.
"""

from magi_lint.markdown.blocks import Block, cells
from magi_lint.pattern import pattern

_QUOTE = 0  # among the open containers; a list item is its width
_DEEPEST = 20
_MAY_OPEN = frozenset("#>-*+_=`~<[|0123456789\t")
_ITEM = pattern(r"(?:[-*+]|([0-9]{1,9})[.)])( +|$|(?=\t))")
_DELIMITER = pattern(r"\|(?: *:?-+:? *\|)+ *")


class _Unusual(Exception):
    pass


def scan(lines: list[str]) -> list[Block] | None:
    try:
        return _Scanner(lines).run()
    except _Unusual:
        return None


def _require(condition: object) -> None:
    if not condition:
        raise _Unusual


def _is_rule(text: str) -> bool:
    return text[0] in "-*_" and not text.strip(text[0] + " \t") and text.count(text[0]) > 2


class _Scanner:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._blocks: list[Block] = []
        self._open: list[int] = []
        self._paragraph: list[str] = []
        self._first = 0
        self._starts_item = False

    def run(self) -> list[Block]:
        place = 0
        while place < len(self._lines):
            place = self._line(place)
        self._end_paragraph()
        return self._blocks

    def _inside(self, text: str) -> tuple[int, str]:
        """How many of the open containers a line stays in, and what is left of it."""
        for matched, width in enumerate(self._open):
            rest = text.lstrip(" ")
            indent = len(text) - len(rest)
            if width == _QUOTE and indent < 4 and rest[:1] == ">":
                text = rest[1:].removeprefix(" ")
            elif width != _QUOTE and (indent >= width or not rest):
                text = text[width:]
            else:
                return matched, text
        return len(self._open), text

    def _add(self, kind: str, place: int, lines: list[str], level: int | None = None) -> None:
        quotes = self._open.count(_QUOTE)
        depth = len(self._open) - quotes if level is None else level
        self._blocks.append(Block(kind, place + 1, tuple(lines), depth, quotes > 0, self._starts_item))
        self._starts_item = False

    def _end_paragraph(self) -> None:
        if self._paragraph:
            self._add("text", self._first, self._paragraph)
            self._paragraph = []

    def _leave(self, matched: int) -> None:
        self._end_paragraph()
        del self._open[matched:]

    def _line(self, place: int) -> int:
        """Take what starts on this line, and give the place of the next line to look at."""
        matched, text = self._inside(self._lines[place])
        rest = text.lstrip(" ")
        if not rest:
            self._leave(matched)
            return place + 1
        _require(
            len(text) - len(rest) < 4 or (self._paragraph and matched == len(self._open) and rest[0] not in _MAY_OPEN)
        )
        if "|" in rest and place + 1 < len(self._lines) and self._may_delimit(self._lines[place + 1]):
            _require(matched == len(self._open) or not self._paragraph)
            self._leave(matched)
            return self._table(place, rest)
        while rest[0] in _MAY_OPEN and (inner := self._container(matched, text, rest)) is not None:
            matched, text, rest = len(self._open), inner, inner.lstrip(" ")
            _require(len(text) - len(rest) < 4 and matched < _DEEPEST and (rest or not self._starts_item))
            if not rest:
                return place + 1
        if rest[0] in _MAY_OPEN and (following := self._leaf(place, matched, text, rest)):
            return following
        if not self._paragraph:
            del self._open[matched:]
            self._first = place
        self._paragraph.append(rest.rstrip(" \t"))
        return place + 1

    @staticmethod
    def _may_delimit(text: str) -> bool:
        return "-" in text and not text.strip(" \t>|:-")

    def _container(self, matched: int, text: str, rest: str) -> str | None:
        """Open the quote or list item that starts here, and give the text within it."""
        if rest[0] == ">":
            self._leave(matched)
            self._open.append(_QUOTE)
            return rest[1:].removeprefix(" ")
        item = _ITEM.match(rest)
        if item is None or _is_rule(rest):
            return None
        _require(0 < len(item[2]) < 5 and item.end() < len(rest))
        if self._paragraph and matched == len(self._open) and item[1] is not None and int(item[1]) != 1:
            return None
        self._leave(matched)
        self._open.append(len(text) - len(rest) + item.end())
        self._starts_item = True
        return rest[item.end() :]

    def _leaf(self, place: int, matched: int, text: str, rest: str) -> int | None:
        """Take a block that is no paragraph, if one starts here."""
        first = rest[0]
        _require(first != "\t" and not (self._paragraph and not rest.strip("=- \t")))
        if first == "#" and (level := len(rest) - len(rest.lstrip("#"))) < 7 and rest[level : level + 1] in " \t":
            title = rest[level:].strip(" \t")
            _require(not title.endswith("#"))
            self._leave(matched)
            self._add("heading", place, [title], level)
            return place + 1
        if rest.startswith("~~~") or (rest.startswith("```") and "`" not in rest.lstrip("`")):
            self._leave(matched)
            return self._fence(place, rest)
        if _is_rule(rest):
            self._leave(matched)
            _require(not self._starts_item)
            return place + 1
        if first == "<":
            _require(text.startswith("<!--") and "-->" in text)
            self._leave(matched)
            self._add("html", place, [text])
            return place + 1
        if first == "[" and not self._paragraph:
            label, closed, after = rest.partition("]")
            _require(closed and "\\" not in label and after[:1] != ":")
        return None

    def _fence(self, start: int, opener: str) -> int:
        mark = opener[: len(opener) - len(opener.lstrip(opener[0]))]
        for place in range(start + 1, len(self._lines)):
            matched, text = self._inside(self._lines[place])
            _require(matched == len(self._open))
            if mark in text and not text.strip(mark[0] + " \t"):
                _require(
                    text.startswith((mark, " " + mark, "  " + mark, "   " + mark))
                    and not text.strip(" \t").strip(mark[0])
                )
                self._add(
                    "fence", start, [opener, *(line.lstrip(" \t>") for line in self._lines[start + 1 : place + 1])]
                )
                return place + 1
        raise _Unusual

    def _table(self, start: int, header: str) -> int:
        rows = [header]
        for place in range(start + 1, len(self._lines)):
            matched, text = self._inside(self._lines[place])
            rest = text.lstrip(" ")
            if not rest and len(rows) > 1:
                break
            _require(
                matched == len(self._open) and rest[:1] == "|" and len(text) - len(rest) < 4 and rest.count("|") > 1
            )
            rows.append(rest)
        width = rows[1].count("|") - 1
        _require(header[0] == "|" and header.rstrip(" ")[-1] == "|" and _DELIMITER.fullmatch(rows[1]))
        _require(len(cells(header)) == width and len(rows) * width < 50_000)
        self._add("table", start, rows)
        return start + len(rows)
