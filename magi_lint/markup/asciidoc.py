"""AsciiDoc as blocks. It has no usable Python parser, so it is read line by line."""

import posixpath
import re
from collections.abc import Mapping

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say, shorten
from magi_lint.base.pattern import pattern
from magi_lint.markup.blocks import Block, Comment
from magi_lint.markup.conversion import (
    LONGEST_SUBSTITUTION,
    NO_LINK,
    NOTHING,
    Grid,
    InlineConverter,
    Piece,
    Text,
    block_of,
    code_span,
    converted_pieces,
    csv_row,
    enforce_size,
    joined,
    labelled,
    link,
    table_of,
    wrapped,
)

_INLINE = pattern(
    r"(?<!`)(?P<ticks>``?)(?P<plus>\+?)(?P<code>[^`\s][^`]{0,1000}?)(?P=plus)(?P=ticks)"
    r"|(?<![\w+])(?P<pluses>\+{1,3})(?P<passed>[^\s+](?:[^+\n]{0,300}[^\s+])?)(?P=pluses)(?![\w+])"
    r"|\bpass:[a-z,]{0,40}\[(?P<literal>(?:[^\]\\\n]|\\.){1,1000}+)\]"
    r"|(?<![\w\\])(?:(?P<macro>link|xref|image|include)::?(?:\+\+)?|(?=https?://))"
    r"(?P<target>[^\s\[:][^\s\[]{0,500}+)\[(?P<text>(?:[^\]\\]|\\.){0,1000}+)\]"
    r"|(?<!\\)<<(?P<id>[\w#./][^,<>\n]{0,300})(?:, ?(?P<caption>[^<>]{0,300}))?>>"
    r"|\[\.?line-through\](?P<marks>[#*_]{1,2})(?P<struck>[^#*\n]{1,300}?)(?P=marks)"
    r"|(?P<anchor>\[\[[A-Za-z_][\w:.-]{0,100}\]\] ?)"
    r"|(?<!\\)\{(?P<attribute>\w[\w-]{0,100})\}"
    r"|(?m:^\*(?P<strong>[^\s*][^*\n]{0,100})\*(?=[ :]|$))"
    rf"|{NO_LINK}"
)
_SUFFIX = ".adoc"
_BORDER = pattern(
    r"(?:(?<!\S)(?:(?P<across>\d{1,3})?(?:\.(?P<down>\d{1,2}))?(?P<operator>[+*]))?[<^>]?(?:\.[<^>])?[adehlms]?)?"
    r"(?<!\\)\|"
)
_COLUMNS = pattern(r"""\bcols=(?:"([^"]*)"|'([^']*)'|([^,\]]*))""")
_REPEATED = pattern(r" ?(\d{1,3})\*")
_CSV = pattern(r"format=\"?csv")
_DELIMITER = pattern(
    r"(?P<verbatim>-{4,}|\.{4,}|\+{4,}|```(?!`)[^`]*)|(?P<comment>/{4,})|(?P<table>[|,:]={3,})"
    r"|(?P<compound>={4,}|\*{4,}|_{4,}|--)"
)
_HEADING = pattern(r"(?P<marks>={1,6}|#{1,6})[ \t]+(?P<title>\S.*)")
_UNDERLINE = pattern(r"={2,}|-{2,}|~{2,}|\^{2,}|\+{2,}")
_UNDERLINES = "=-~^+"
_ATTRIBUTE = pattern(r"(?P<marker>:(?P<label>!?(?u:\w[\w -]{0,80})!?):)(?:[ \t]+(?P<value>.*))?")
_BLOCK_ATTRIBUTES = pattern(r"\[(?:\[[^\]]+\]|(?P<style>[\w-]*)(?P<more> ?[,=.#%].*)?)\]")
_BLOCK_TITLE = pattern(r"\.[^\s.].*")
_ITEM = pattern(r"[ \t]*(?P<marker>\*{1,5}|-|•|\.{1,5}|\d{1,9}\.|<\d{1,3}>)[ \t]+(?=\S)")
_TERM = pattern(r"[ \t]*(?P<marker>(?P<label>[^\s`][^`]{0,200}?)(?::{2,4}|;;))(?:[ \t]+(?P<value>.*))?")
_NO_CONTENT = pattern(r"(?:ifdef|ifndef|ifeval|endif|toc)::.*\]|'{3,}|<{3,}|---|\*\*\*|- - -|\* \* \*")
_VERBATIM_STYLES = {"source", "listing", "literal", "pass", "stem", "plantuml", "mermaid", "ditaa", "graphviz"}


class Inline(InlineConverter):
    syntax = _INLINE

    def __init__(self, attributes: Mapping[str, str]) -> None:
        self._attributes = attributes

    def convert(self, found: re.Match[str], text: Text) -> Text | None:
        def part(name: str) -> Text:
            return text.cut(*found.span(name)) if found[name] else NOTHING

        whole = text.cut(*found.span())
        if found["code"] or found["passed"]:
            return code_span(whole, part("code" if found["code"] else "passed"))
        if found["literal"]:
            return part("literal")
        if found["target"]:
            return self._macro(found["macro"], whole, part("target"), part("text"))
        if found["id"]:
            return _cross_reference(whole, part("id"), part("caption"))
        if found["struck"]:
            return wrapped(whole, "~~", part("struck"), "~~")
        if found["strong"]:
            return wrapped(whole, "**", self(part("strong")), "**")
        if found["anchor"]:
            return NOTHING
        value = self._attributes.get(found["attribute"].lower())
        return None if value is None else whole.replaced_by(value)

    def _macro(self, macro: str | None, whole: Text, target: Text, text: Text) -> Text:
        target = target.cut(0, len(target.string.removesuffix("++")))
        if macro == "xref":
            return _cross_reference(whole, target, text)
        folder = self._attributes.get("imagesdir") if macro == "image" else None
        if folder and ":" not in target.string and not target.string.startswith(("/", "{")):
            target = joined([target.added(folder.rstrip("/") + "/", 0), target])
        return _link(whole, NOTHING if macro in ("image", "include") else text, target)


def _cross_reference(whole: Text, target: Text, text: Text) -> Text:
    """It names a file only with a suffix or a `#`; else an anchor in this one."""
    path, mark, _ = target.string.partition("#")
    if not path or not (mark or path.endswith(_SUFFIX)):
        return text if text.string else target
    file = target.cut(0, len(path))
    has_suffix = posixpath.splitext(path)[1][1:].isalpha()
    return _link(whole, text, joined([file, file.added("" if has_suffix else _SUFFIX, -1)]))


def _link(whole: Text, text: Text, target: Text) -> Text:
    """The destination comes first here, so a label that is wrapped is cut at its first line."""
    if (cut := text.string.find("\n")) < 0:
        return link(whole, text, target)
    return joined([link(whole.split_lines()[0], text.cut(0, cut), target), text.cut(cut)])


def grid_of(delimiter: str, attributes: str, lines: list[Piece]) -> Grid:
    if delimiter[0] != "|" or _CSV.search(attributes):
        return [csv_row(line, ":" if delimiter[0] == ":" else ",") for line in lines if line.text.string]
    cells = _cells(lines)
    width = _stated_width(attributes) or sum(
        across for pieces, across, _ in cells if pieces[0].line == cells[0][0][0].line
    )
    grid: Grid = []
    #: For each row, how many of its columns are taken, by its own cells and by tall ones above.
    taken: dict[int, int] = {}
    for pieces, across, down in cells:
        if not grid or taken[len(grid)] >= width:
            grid.append([])
        grid[-1].append(pieces)
        for row in range(len(grid), len(grid) + down):
            taken[row] = taken.get(row, 0) + across
    return grid


def _cells(lines: list[Piece]) -> list[tuple[list[Piece], int, int]]:
    """Each with the columns and the rows that it spans."""
    cells: list[tuple[list[Piece], int, int]] = []
    for line in lines:
        borders = list(_BORDER.finditer(line.text.string))
        limits.enforce(len(cells) + len(borders), limits.TABLE_CELLS, say("table cells"), line.line)
        stops = [*(border.start() for border in borders), len(line.text.string)]
        if cells and (continued := line.text.cut(0, stops[0]).stripped()).string:
            cells[-1][0].append(line.with_text(continued))
        for border, stop in zip(borders, stops[1:], strict=True):
            empty = line._replace(column=line.text.column(border.end() - 1) + 1)
            piece = empty.with_text(line.text.cut(border.end(), stop).stripped())
            cells.append(([piece], int(border["across"] or 1) or 1, int(border["down"] or 1) or 1))
    return cells


def _stated_width(attributes: str) -> int:
    found = _COLUMNS.search(attributes)
    columns = (found[1] or found[2] or found[3] or "").strip() if found else ""
    if not columns:
        return 0
    if columns.isdecimal() and len(columns) <= len(str(limits.TABLE_COLUMNS)):
        return int(columns)
    specifiers = columns.replace(";", ",").split(",")
    return sum(int(repeated[1]) if (repeated := _REPEATED.match(one)) else 1 for one in specifiers)


def parse(lines: list[str]) -> tuple[list[Block], list[Comment]]:
    enforce_size(lines)
    return _Parser(lines).run()


class _Parser:
    def __init__(self, lines: list[str]) -> None:
        self._lines = [line.rstrip() for line in lines]
        self._number = 0
        self._blocks: list[Block] = []
        self._comments: list[Comment] = []
        self._values: dict[str, str] = {}
        self._inline = Inline(self._values)
        #: The delimiter and the line of each block that is open and holds other blocks.
        self._open: list[tuple[str, int]] = []
        self._markers: list[str] = []
        #: What the `[...]` lines above the next block say.
        self._style = self._attributes = ""
        #: Whether the next block belongs to the list item above.
        self._attached = False
        self._paragraph: list[Piece] = []
        self._form = Block("text", 0, ())
        self._cells = 0

    def run(self) -> tuple[list[Block], list[Comment]]:
        while self._number < len(self._lines):
            self._number += 1
            self._take(self._lines[self._number - 1])
        self._end_paragraph()
        if self._open:
            raise _never_closed(*self._open[-1])
        return self._blocks, self._comments

    def _take(self, line: str) -> None:
        if line.startswith("//") and not line.startswith("///"):
            self._comments.append(Comment(self._number, self._number, line[2:], inline=False, closed=True))
            self._skip()
        elif not line or (line == "+" and self._markers):
            self._end_paragraph()
            self._attached = self._attached or bool(line)
        elif found := _DELIMITER.fullmatch(line):
            self._end_paragraph()
            self._delimited(str(found.lastgroup), "```" if line[0] == "`" else line)
        elif _NO_CONTENT.fullmatch(line):
            self._skip()
        elif (self._paragraph and self._form.kind == "code") or not self._starts_block(line):
            self._text(line)

    def _skip(self) -> None:
        if self._paragraph:
            self._paragraph.append(Piece(self._number, 0, NOTHING))

    def _piece(self, start: int = 0, end: int | None = None) -> Piece:
        return Piece.of(self._number, self._lines[self._number - 1], start, end)

    @property
    def _next(self) -> str:
        return self._lines[self._number] if self._number < len(self._lines) else ""

    def _starts_block(self, line: str) -> bool:
        """More lenient than Asciidoctor, which wants a blank line first: the writer meant a new block."""
        if (found := _BLOCK_ATTRIBUTES.fullmatch(line)) and (
            self._next or found["more"] or not found["style"] or found["style"] in _VERBATIM_STYLES
        ):
            self._end_paragraph()
            self._style, self._attributes = found["style"] or self._style, self._attributes + line
        elif self._style in _VERBATIM_STYLES and not _BLOCK_TITLE.fullmatch(line):
            return False
        elif (found := _HEADING.fullmatch(line)) and not self._open:
            title = found["title"].removesuffix(" " + found["marks"])
            self._heading(self._piece(found.start("title"), found.start("title") + len(title)), len(found["marks"]))
        elif found := _ATTRIBUTE.fullmatch(line):
            self._attribute(found)
        elif found := _ITEM.match(line):
            self._item("1." if found["marker"][0].isdigit() else found["marker"], self._piece(found.end()))
        elif ("::" in line or ";;" in line) and (found := _TERM.fullmatch(line)):
            self._start(self._field(found), is_field=True)
            self._attached = not found["value"]
        elif self._paragraph:
            return False
        elif _BLOCK_TITLE.fullmatch(line):
            title = self._piece(1)
            title = title.with_text(wrapped(title.text, "**", title.text, "**"))
            self._blocks.append(self._placed(block_of("text", converted_pieces([title], self._inline))))
        elif _UNDERLINE.fullmatch(self._next) and abs(len(line) - len(self._next)) <= 1 and not self._open:
            self._heading(self._piece(), _UNDERLINES.index(self._next[0]) + 1)
            self._number += 1
        else:
            return False
        return True

    def _heading(self, title: Piece, level: int) -> None:
        self._attached = False
        self._start(title, "heading")
        self._form = self._form._replace(level=level)
        self._end_paragraph()

    def _field(self, found: re.Match[str]) -> Piece:
        marker, label = self._piece(*found.span("marker")), self._piece(*found.span("label")).text
        if label.string[0] == label.string[-1] == "*":
            stars = len(label.string) - len(label.string.lstrip("*"))
            label = label.cut(stars, -stars)
        return marker.with_text(labelled(marker.text, label, self._piece(found.end("marker")).text))

    def _attribute(self, found: re.Match[str]) -> None:
        name, value = found["label"].lower(), found["value"] or ""
        self._end_paragraph()
        self._values.pop(name.strip("!"), None)
        if "!" in name:
            return
        if len(value) <= LONGEST_SUBSTITUTION:
            self._values[name] = value
        self._start(self._field(found), is_field=True)
        while self._paragraph[-1].text.string.endswith(" \\") and self._next:
            self._paragraph[-1] = self._paragraph[-1].with_text(self._paragraph[-1].text.cut(0, -2))
            self._number += 1
            self._paragraph.append(self._piece())
        self._end_paragraph()

    def _item(self, marker: str, text: Piece) -> None:
        self._end_paragraph()
        self._markers = [*self._markers[: (*self._markers, marker).index(marker)], marker]
        limits.enforce(len(self._markers), limits.NESTING, say("levels of nesting"), self._number)
        self._attached = True
        self._start(text, starts_item=True)

    def _text(self, line: str) -> None:
        is_quote = line.startswith("> ")
        piece = self._piece(len("> ") * is_quote, -2 if line.endswith(" +") else None)
        if self._paragraph:
            self._paragraph.append(piece)
            return
        is_code = self._style in (*_VERBATIM_STYLES, "comment") or (line[0] in " \t" and not self._attached)
        self._start(piece, "code" if is_code else "text")
        self._form = self._form._replace(quoted=self._form.quoted or is_quote)

    def _start(self, piece: Piece, kind: str = "text", *, starts_item: bool = False, is_field: bool = False) -> None:
        self._end_paragraph()
        self._form = self._placed(Block(kind, piece.line, (), starts_item=starts_item, is_field=is_field))
        self._paragraph = [piece]
        self._style = self._attributes = ""

    def _placed(self, block: Block) -> Block:
        """In the list and the quote that are open. A block that is not attached to the list ends it."""
        if not self._attached:
            self._markers = []
        quoted = self._style == "quote" or any(delimiter[0] == "_" for delimiter, _ in self._open)
        return block._replace(level=len(self._markers), quoted=quoted)

    def _end_paragraph(self) -> None:
        pieces, form = self._paragraph, self._form
        if not pieces:
            return
        while len(pieces) > 1 and not pieces[-1].text.string:
            pieces.pop()
        block = block_of(form.kind, pieces if form.kind == "code" else converted_pieces(pieces, self._inline))
        self._blocks.append(form._replace(lines=block.lines, columns=block.columns, origins=block.origins))
        self._paragraph = []
        self._attached = self._attached and form.is_field and len(pieces) == 1

    def _delimited(self, kind: str, delimiter: str) -> None:
        first = self._number
        if self._open and self._open[-1][0] == delimiter:
            self._open.pop()
        elif kind == "compound" and self._style not in (*_VERBATIM_STYLES, "comment"):
            self._open.append((delimiter, first))
            limits.enforce(len(self._open), limits.NESTING, say("levels of nesting"), first)
        else:
            try:
                self._number = self._lines.index(delimiter, first) + 1
            except ValueError:
                raise _never_closed(delimiter, first) from None
            self._enclosed(kind, first, self._number)
        self._style = self._attributes = ""
        self._attached = False

    def _enclosed(self, kind: str, first: int, last: int) -> None:
        if kind == "comment" or self._style == "comment":
            text = "\n".join(self._lines[first : last - 1])
            self._comments.append(Comment(first, last, text, inline=False, closed=True))
            return
        pieces = [Piece.of(number, self._lines[number - 1]) for number in range(first, last + 1)]
        if kind != "table":
            self._blocks.append(self._placed(block_of("fence", pieces)))
            return
        content = []
        for piece in pieces[1:-1]:
            if piece.column == 0 and piece.text.string.startswith("//"):
                self._comments.append(Comment(piece.line, piece.line, piece.text.string[2:], inline=False, closed=True))
            else:
                content.append(piece)
        if grid := grid_of(pieces[0].text.string, self._attributes, content):
            self._cells += sum(map(len, grid))
            limits.enforce(self._cells, limits.TABLE_CELLS, say("table cells"), first)
            self._blocks.append(self._placed(table_of(grid, first, last, self._inline)))


def _never_closed(delimiter: str, line: int) -> Unreadable:
    return Unreadable(
        say("the block that `{delimiter}` opens here is never closed", delimiter=shorten(delimiter)), line
    )
