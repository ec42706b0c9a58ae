"""A file as readers see it: sections, lines of prose and tables, with code and comments set aside."""

from bisect import bisect_left
from collections.abc import Callable, Container, Iterator
from functools import cached_property, partial
from importlib import import_module
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.paths import Markup, is_mdx, markup_of
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.markup.blocks import Block, Cell, Comment, cell_slices, cells
from magi_lint.markup.text import Stated, heading_key, mask_code

TOML_FENCE = "+++"
_NEAR_THE_TOP = 100
_LEADING_COMMENTS = pattern(r"(?s)(?:\s*+(?><!--.*?-->)[ \t]*\n)++")
_CODE_LANGUAGE = pattern(r"(?:[`~]{3,}+[ {.]*|\.\. [\w-]+:: *|^\[(?:source)?[^,\]]*, *)([\w+-]*)")
_TAG = pattern(r"</?[A-Za-z][^<>]{0,300}>")

#: A format's parser. It is given the source lines, with those of the front matter blank.
Parse = Callable[[list[str]], tuple[list[Block], list[Comment]]]
_PARSERS: dict[Markup, str] = {
    "markdown": "magi_lint.markup.markdown",
    "rst": "magi_lint.markup.rst.parser",
    "asciidoc": "magi_lint.markup.asciidoc",
}
FILL_IN = pattern(r"\[(?:fill in|記入)[:：][^\]\n]{0,200}\]")


class Line(NamedTuple):
    number: int
    text: str
    block: Block

    @property
    def starts_block(self) -> bool:
        return self.number == self.block.line

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """The source span of a slice of `text`, or of the whole line if HTML tags were taken out of it."""
        is_verbatim = self.text == self.block.lines[self.number - self.block.line]
        return self.block.span(self.number, start, end) if is_verbatim else self.block.span(self.number)


class Row(NamedTuple):
    line: int
    cells: list[str]
    table: Block
    placed: tuple[Cell, ...] = ()

    @property
    def spans(self) -> list[Span]:
        """One for each cell. Outside Markdown, they need not be on the row's first line."""
        if self.placed:
            return [cell.span for cell in self.placed]
        text = self.table.lines[self.line - self.table.line]
        return [self.table.span(self.line, start, end) for start, end in cell_slices(text)]


def rows(table: Block) -> list[Row]:
    """The header and the body, each row with as many cells as the source gives it."""
    if table.grid:
        return [Row(row[0].span.line, [cell.text for cell in row], table, row) for row in table.grid]
    return [
        Row(number, cells(text), table)
        for number, text in enumerate(table.lines, table.line)
        if number != table.line + 1
    ]


def prose(blocks: list[Block], kinds: tuple[str, ...] = ("text", "definition", "html")) -> Iterator[Line]:
    for block in blocks:
        if block.kind in kinds:
            for number, text in enumerate(block.lines, block.line):
                if (text := _TAG.sub("", text) if block.kind == "html" else text).strip():
                    yield Line(number, text, block)


class Section:
    """A heading and the blocks up to the next one. The first section of a document has no heading, and level 0."""

    def __init__(self, line: int, level: int, title: str, parent: "Section | None") -> None:
        self.line = line
        self.level = level
        self.title = title
        self.key = heading_key(title)
        self.parent = parent
        self.blocks: list[Block] = []
        self.children: list[Section] = []
        self.end = line  # the last line, sub-sections included

    def lineage(self) -> Iterator["Section"]:
        """This section, then each that contains it."""
        section: Section | None = self
        while section is not None and section.level:
            yield section
            section = section.parent

    def is_in(self, other: "Section | None") -> bool:
        return any(section is other for section in self.lineage())

    def all_blocks(self) -> list[Block]:
        return self.blocks + [block for child in self.children for block in child.all_blocks()]


class CodeBlock(NamedTuple):
    #: In lower case; empty if the block names none.
    language: str
    #: The source line on which `text` starts, and the columns that were taken off each of its lines.
    line: int
    indent: int
    text: str


def code_block(document: "Document", block: Block) -> CodeBlock:
    """The content of a `fence` or `code` block, in any format."""
    sources = document.lines[block.line - 1 : block.end]
    above = document.lines[max(block.line - 3, 0) : block.line - 1] if document.format == "asciidoc" else []
    named = next(filter(None, map(_CODE_LANGUAGE.search, (sources[0], *above))), None)
    first, stop = 0, len(sources)
    # Under an admonition of MkDocs a fence is indented, so CommonMark takes it for the content of a block.
    if block.kind == "fence" or (stop > 1 and all(it.startswith(("```", "~~~")) for it in block.lines[:: stop - 1])):
        is_closed = stop > 1 and not block.lines[-1].strip(f" {block.lines[0][:1]}")
        first, stop = 1, stop - is_closed
    elif document.format == "rst" and named:
        # A directive's options end at the first blank line.
        first = next((place + 1 for place, line in enumerate(sources) if not line.strip()), stop)
    margin = " \t>" if block.quoted else " \t"
    indent = min((len(it) - len(it.lstrip(margin)) for it in sources[first:stop] if it.strip(margin)), default=0)
    text = "\n".join(line[indent:] for line in sources[first:stop])
    return CodeBlock(named[1].lower() if named else "", block.line + first, indent, text)


def outline(blocks: list[Block], last_line: int) -> list[Section]:
    current = Section(0, 0, "", None)
    sections = [current]
    for block in blocks:
        if block.kind != "heading" or block.quoted:
            current.blocks.append(block)
            continue
        while current.parent is not None and current.level >= block.level:
            current.end = block.line - 1
            current = current.parent
        section = Section(block.line, block.level, " ".join(block.lines).strip(), current)
        current.children.append(section)
        sections.append(current := section)
    for section in (*current.lineage(), sections[0]):
        section.end = last_line
    return sections


class Document:
    """Each part is worked out when it is first asked for."""

    def __init__(self, text: str, parse: Parse, format: Markup = "markdown") -> None:
        self.format = format
        self._parse = parse
        self.text = text
        limits.enforce(max(text.count("\n"), text.count("\r")), limits.LINES, say("lines"))
        self.lines = split_lines(text)
        if len(text) > limits.LINE_CHARACTERS:
            for number, line in enumerate(self.lines, 1):
                limits.enforce(len(line), limits.LINE_CHARACTERS, say("characters in a line"), number)

    @cached_property
    def front_matter(self) -> range:
        """The indexes of the front matter's lines, both fences included. Empty if it has none, or no end."""
        # A licence or a generator's notice may stand above it.
        preamble = _LEADING_COMMENTS.match("\n".join(self.lines)) if "<!--" in self.text[:_NEAR_THE_TOP] else None
        first = preamble[0].count("\n") if preamble else 0
        start = next((place for place in range(first, len(self.lines)) if self.lines[place].strip()), 0)
        if self.lines[start].strip() == TOML_FENCE:
            return self._toml_front_matter(start)
        if self.lines[start].strip() != "---":
            return range(0)
        for place in range(start + 1, len(self.lines)):
            if self.lines[place].rstrip() in ("---", "..."):
                body = [line for line in self.lines[start + 1 : place] if line.strip() and line[0] != "#"]
                # A rule at the top of a page, with another further down, is no front matter.
                keyed = not body or (body[0][0] not in "*>|" and (":" in body[0] or "：" in body[0]))
                return range(start, place + 1) if keyed and (body or place <= start + 2) else range(0)
        return range(0)

    def _toml_front_matter(self, start: int) -> range:
        for place in range(start + 1, len(self.lines)):
            if self.lines[place].rstrip() == TOML_FENCE:
                # In reST the same lines may adorn a short title.
                is_title = self.format == "rst" and place == start + 2 and "=" not in self.lines[start + 1]
                return range(0) if is_title else range(start, place + 1)
        return range(0)

    @cached_property
    def _parsed(self) -> tuple[list[Block], list[Comment]]:
        front = self.front_matter
        try:
            return self._parse(self.lines[: front.start] + [""] * len(front) + self.lines[front.stop :])
        except Unreadable:
            self._refuse_conflict_outside(())  # the likelier cause: its ======= is markup in reST and AsciiDoc
            raise

    @property
    def blocks(self) -> list[Block]:
        return self._parsed[0]

    @property
    def comments(self) -> list[Comment]:
        return self._parsed[1]

    @cached_property
    def sections(self) -> list[Section]:
        return outline(self.blocks, len(self.lines))

    @cached_property
    def definitions(self) -> dict[str, str]:
        """Each link label's destination."""
        parts = (block.lines[0][1:].partition("]:") for block in reversed(self.blocks) if block.kind == "definition")
        return {label.lower(): words[0].strip("<>") for label, _, rest in parts if (words := rest.split())}

    def between(self, first: int, last: int) -> list[Block]:
        """The blocks that start on these lines or between them."""
        return self.blocks[bisect_left(self._starts, first) : bisect_left(self._starts, last + 1)]

    @cached_property
    def _starts(self) -> list[int]:
        return [block.line for block in self.blocks]

    def refuse_conflict(self) -> None:
        """Markers that are quoted in a code fence are only text."""
        if "<<<<<<< " in self.text:
            fences = (block for block in self.blocks if block.kind == "fence")
            self._refuse_conflict_outside({line for block in fences for line in range(block.line, block.end + 1)})

    def _refuse_conflict_outside(self, fenced: Container[int]) -> None:
        if "\n>>>>>>> " in self.text.replace("\r", "\n"):
            for number, line in enumerate(self.lines, 1):
                if line.startswith("<<<<<<< ") and number not in fenced:
                    raise Unreadable(say("it has an unresolved merge conflict"), number)


def open_document(path: str, text: str) -> Document:
    format = markup_of(path) or "markdown"
    return Document(text, partial(_parse, format, "parse_mdx" if is_mdx(path) else "parse"), format)


def _parse(format: Markup, function: str, lines: list[str]) -> tuple[list[Block], list[Comment]]:
    parse: Parse = getattr(import_module(_PARSERS[format]), function)
    return parse(lines)


def fill_in_marks(document: Document) -> Iterator[Stated]:
    """The `[fill in: ...]` marks outside code, at most one for each line."""
    if "[fill in" in document.text or "[記入" in document.text:
        for line in prose(document.blocks, ("heading", "text", "table", "definition")):
            if found := FILL_IN.search(mask_code(line.text)):
                yield Stated.at(found[0], line.span(*found.span()))
