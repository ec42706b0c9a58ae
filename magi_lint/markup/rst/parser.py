"""reST as blocks, from docutils. Only a fault that loses a title or a table makes a file unreadable.

The document tree of docutils keeps no columns, so its parser states are subclassed to record what they meet.
"""

import re
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states
from docutils.statemachine import StringList

from magi_lint.base import limits
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.markup.blocks import Block, Comment
from magi_lint.markup.conversion import LONGEST_SUBSTITUTION, Grid, Piece, enforce_size, joined, wrapped
from magi_lint.markup.rst.inline import name_key
from magi_lint.markup.rst.recorder import Directive, Recorder, record_directive

#: docutils copies the rest of the file at each list, so its time grows with the square of the length.
LINES = 10_000
#: docutils' own limit.
LINE_CHARACTERS = 10_000
_SILENT = utils.Reporter.SEVERE_LEVEL + 1

_SETTINGS = frontend.get_default_settings(Parser)  # reads no docutils.conf
_SETTINGS.file_insertion_enabled = _SETTINGS.raw_enabled = False
_SETTINGS.report_level = _SETTINGS.halt_level = _SILENT
#: docutils takes about a dozen Python frames for each level.
NESTING = 30
#: Its grid parser takes more than linear time.
TABLE_CELLS = 10_000
_REPLACEMENT = pattern(r"(?P<name>[^|]{1,100})\| +replace:: +(?P<value>.+)")
_TARGET = pattern(r"\.\. +_(?P<name>`[^`]+`|[^:]+): +(?P<destination>\S*[^\s_])$")

Parsed = tuple[list[nodes.Node], bool]


def parse(lines: list[str]) -> tuple[list[Block], list[Comment]]:
    limits.enforce(len(lines), LINES, say("lines of reStructuredText"))
    enforce_size(lines)
    recorder = Recorder(lines)
    longest = max(recorder.lines, key=len)
    limits.enforce(len(longest), LINE_CHARACTERS, say("characters in a line"), recorder.lines.index(longest) + 1)
    document = utils.new_document("", _SETTINGS)
    vars(document).update(recorder=recorder, machines=[])
    document.reporter.attach_observer(_raise_if_content_is_lost)
    machine = states.RSTStateMachine(STATES, "Body")
    machine.run(StringList(recorder.lines, ""), document)
    machine.unlink()
    return recorder.blocks(), recorder.comments


def _raise_if_content_is_lost(message: nodes.system_message) -> None:
    if message["level"] >= utils.Reporter.ERROR_LEVEL and (cause := _cause(message[0].astext())):
        raise Unreadable(cause, message.get("line") or 1)


def _cause(message: str) -> str | None:
    if message.startswith("Malformed table"):
        return say("a table's borders and text do not line up (a full-width character takes two columns)")
    if message.startswith(("Title overline & underline", "Missing matching underline", "Incomplete section title")):
        return say("a title's overline has no underline that matches it")
    if message.startswith("Inconsistent title style"):
        return say("a title's underline skips a level; use the character of the other titles at its level")
    if message.startswith("Unexpected section title."):
        return say("a title is indented, or stands inside a list or a directive")
    return None


class _Recording:
    """Mixed into every state, in front of docutils' own class."""

    state_machine: Any
    document: Any
    #: docutils shares one cache among all its parsers, and these states must not get into it.
    nested_sm_cache: list[Any]

    def __init__(self, state_machine: Any, debug: bool = False) -> None:
        self._docutils.__init__(state_machine, debug)
        self.nested_sm_kwargs = {"state_classes": STATES, "initial_state": "Body"}

    @property
    def _docutils(self) -> Any:
        return super()

    @property
    def _line(self) -> int:
        return int(self.state_machine.abs_line_number())

    def runtime_init(self) -> None:
        self._docutils.runtime_init()
        self.recorder: Recorder = self.document.recorder
        self.nested_sm_cache = self.document.machines

    def nested_parse(self, block: StringList, input_offset: int, *arguments: Any, **options: Any) -> Any:
        self.recorder.nesting += 1
        limits.enforce(self.recorder.nesting, NESTING, say("levels of nesting"), input_offset + 1)
        offset = self._docutils.nested_parse(block, input_offset, *arguments, **options)
        self.recorder.nesting -= 1
        return offset

    def inline_text(self, text: str, lineno: int) -> tuple[list[nodes.Node], list[nodes.Node]]:
        """Left unparsed, as in Markdown: emphasis fails beside Japanese, and Sphinx's roles are unknown."""
        return [], []

    def section(self, title: str, source: str, style: object, lineno: int, messages: object) -> None:
        self._docutils.section(title, source, style, lineno, messages)
        styles = self.recorder.title_styles
        if style not in styles:
            styles.append(style)
        self.recorder.add("heading", self.recorder.line_ends(lineno, [title]))
        self.recorder.drafts[-1] = self.recorder.drafts[-1]._replace(level=styles.index(style) + 1)

    def paragraph(self, lines: list[str], lineno: int) -> Any:
        if list(lines) != ["::"]:
            self.recorder.add("text", self.recorder.line_ends(lineno, lines))
        return self._docutils.paragraph(lines, lineno)

    def line_block_line(self, match: re.Match[str], lineno: int) -> Any:
        parsed = self._docutils.line_block_line(match, lineno)
        if text := parsed[0].rawsource.strip("\n"):
            self.recorder.add("text", self.recorder.line_ends(lineno, text.split("\n")[: self._line - lineno + 1]))
        return parsed

    def literal_block(self) -> Any:
        first = self._line
        parsed = self._docutils.literal_block()
        self._add_code(first, self._line)
        return parsed

    def _add_code(self, first: int, last: int) -> None:
        pieces = [self.recorder.piece(line) for line in range(first, min(last, len(self.recorder.lines)) + 1)]
        filled = [place for place, piece in enumerate(pieces) if piece.text.string]
        self.recorder.add("code", pieces[filled[0] : filled[-1] + 1] if filled else [])

    def block_quote(self, indented: StringList, line_offset: int) -> Any:
        self.recorder.quotes += 1
        parsed = self._docutils.block_quote(indented, line_offset)
        self.recorder.quotes -= 1
        return parsed

    def list_item(self, indent: int) -> Any:
        with self.recorder.item(self._line):
            return self._docutils.list_item(indent)

    def field(self, match: re.Match[str]) -> Any:
        start = len(self.recorder.lines[self._line - 1]) - len(match.string)
        with self.recorder.field(self.recorder.piece(self._line, start, start + match.end())):
            return self._docutils.field(match)

    def definition_list_item(self, termline: list[str]) -> Any:
        """Mostly a wrapped line that was indented by mistake, so only a lone word is set apart as a term."""
        (term,) = self.recorder.line_ends(self._line - 1, termline)
        is_word = term.text.string.isalpha()
        self.recorder.add("text", [term.with_text(wrapped(term.text, "**", term.text, "**")) if is_word else term])
        self.recorder.depth += 1
        parsed = self._docutils.definition_list_item(termline)
        self.recorder.depth -= 1
        return parsed

    def _indented(self, match: re.Match[str]) -> tuple[StringList, list[Piece], bool]:
        first = self._line
        block, _, _, ends_blank = self.state_machine.get_first_known_indented(match.end(), strip_top=False)
        while len(block) > 1 and not block[-1]:
            block.trim_end()
        return block, self.recorder.line_ends(first, block), ends_blank

    def comment(self, match: re.Match[str]) -> Parsed:
        if not match.string[match.end() :].strip() and self.state_machine.is_next_line_blank():
            return [], True
        block, pieces, ends_blank = self._indented(match)
        self.recorder.comments.append(Comment(pieces[0].line, pieces[-1].line, "\n".join(block), False, True))
        return [], ends_blank

    def explicit_construct(self, match: re.Match[str]) -> Any:
        """docutils calls its own functions for these, not the methods of the state."""
        for function, opener in self._docutils.explicit.constructs:
            if function.__name__ in ("directive", "substitution_def") and (found := opener.match(match.string)):
                return getattr(self, function.__name__)(found)
        if found := _TARGET.match(match.string):
            (piece,) = self.recorder.line_ends(self._line, [match.string])
            name, destination = found["name"].strip("`"), piece.text.cut(*found.span("destination"))
            self.recorder.targets.add(name_key(name))
            label = piece.text.in_place_of(f"[{name_key(name)}]: ", 0)
            self.recorder.add("definition", [piece.with_text(joined([label, destination]))])
        return self._docutils.explicit_construct(match)

    def substitution_def(self, match: re.Match[str]) -> Parsed:
        block, _, ends_blank = self._indented(match)
        if (found := _REPLACEMENT.fullmatch(" ".join(block))) and len(found["value"]) <= LONGEST_SUBSTITUTION:
            self.recorder.substitutions[name_key(found["name"])] = found["value"]
        return [], ends_blank

    def directive(self, match: re.Match[str]) -> Parsed:
        block, pieces, ends_blank = self._indented(match)
        if match[1] == "magi-lint":  # a waiver with one colon too many, which is then reported as malformed
            text = match.string[match.start(1) :]
            self.recorder.comments.append(Comment(pieces[0].line, pieces[-1].line, text, False, True))
            return [], ends_blank

        def parse(start: int) -> None:
            self.nested_parse(block[start:], pieces[0].line - 1 + start, nodes.container())

        record_directive(Directive(match[1].lower(), pieces, parse), self.recorder)
        return [], ends_blank

    def isolate_grid_table(self) -> Any:
        block, messages, ends_blank = self._docutils.isolate_grid_table()
        self._count_cells(sum(line.count("|") + line.count("+") for line in block) // 2)
        return block, messages, ends_blank

    def isolate_simple_table(self) -> Any:
        block, messages, ends_blank = self._docutils.isolate_simple_table()
        self._count_cells(len(block) * len(block[0].split()) if block else 0)
        return block, messages, ends_blank

    def _count_cells(self, cells: int) -> None:
        self.recorder.cells += cells
        limits.enforce(self.recorder.cells, TABLE_CELLS, say("table cells"), self._line)

    def build_table(self, tabledata: Any, tableline: int) -> nodes.table:
        _, head, body = tabledata
        reached: dict[int, int] = {}
        grid: Grid = [
            [self._cell(cell[3], tableline + cell[2], reached) for cell in row if cell] for row in head + body
        ]
        last = max((piece.line for row in grid for cell in row for piece in cell), default=tableline)
        self.recorder.add_table(grid, tableline, last)
        return nodes.table()

    def _cell(self, texts: StringList, first: int, reached: dict[int, int]) -> list[Piece]:
        """`reached` holds, for each line, the end of the cells on its left."""
        pieces = []
        for line, text in enumerate(map(str.strip, list(texts) or [""]), first):
            start = max(self.recorder.lines[line - 1].find(text, reached.get(line, 0)), reached.get(line, 0))
            reached[line] = start + len(text)
            pieces.append(self.recorder.piece(line, start, reached[line]))
        return pieces


STATES: tuple[type, ...] = tuple(
    type(state.__name__, (_Recording, state), {})
    for state in states.state_classes
    if not state.__name__.startswith(("RFC2822", "ExtensionOptions", "SubstitutionDef"))
)
