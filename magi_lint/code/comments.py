"""Tells comments, doc strings, strings and code apart in a source file, with Pygments."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import accumulate, takewhile
from typing import TYPE_CHECKING, Literal

from magi_lint.base.decoding import split_lines
from magi_lint.base.paths import is_markup
from magi_lint.base.pattern import unicode_pattern

if TYPE_CHECKING:
    from pygments.lexer import Lexer

#: `string` also covers a config's values and a shell's bare words. `unknown` is a file that has no lexer.
Region = Literal["document", "comment", "docstring", "string", "code", "unknown"]
#: The regions that are written for people, and that no program reads.
PROSE: tuple[Region, ...] = ("document", "comment", "docstring")

#: By the start of a token type's name. The first that fits counts.
_REGIONS: tuple[tuple[str, Region], ...] = (
    ("Token.Comment.Preproc", "code"),
    ("Token.Comment.Hashbang", "code"),
    ("Token.Comment", "comment"),
    ("Token.Literal.String.Doc", "docstring"),
    ("Token.Literal.Number", "code"),
    ("Token.Literal", "string"),
    ("Token.Text", "string"),
    ("Token.Name.Constant", "string"),  # a plain scalar in a YAML block
)
_INTERPRETER = r"#!\S*/(?:env +(?:-\S+ +)*)?([a-z]+)"
_BUILD_CONSTRAINTS = ("//go:build ", "// +build ")
_ELIXIR_DOC = unicode_pattern(r'''(?s)@(?:module|type)?doc +(?:~[sS])?(?:""".*?"""|"(?:[^"\\]|\\.)*+")''')
_ENOUGH_TO_GUESS = 10_000
_LINES_ABOVE = 50
_MAY_HOLD_JSX = (".js", ".mjs", ".jsx", ".tsx")
#: By the kind of node. `string_fragment` is the text of a template.
_JSX_REGIONS: dict[str, Region] = {
    "comment": "comment",
    "string": "string",
    "string_fragment": "string",
    "jsx_text": "string",
}
#: In these elements, and in CDATA, `<!--` is text.
_IN_RAW_TEXT = unicode_pattern(r"(?is)(?:<(textarea|title|xmp)\b(?:(?!</\1).)*+|<!\[CDATA\[(?:(?!]]>).)*+)\Z")
_HEREDOC = unicode_pattern(r"""<<[<-]?["']?([A-Za-z_]\w*)""")
#: By lexer, what opens a block whose lines are data, though Pygments finds comments in it. A group is its last line.
_VERBATIM_OPENERS = {
    "bash": unicode_pattern(r"""(?<!<)<<-? *["']?([A-Za-z_]\w*)"""),
    "docker": _HEREDOC,
    "php": _HEREDOC,
    "html+php": _HEREDOC,
    "make": unicode_pattern(r"^(?:(?:export|override) +)?define\s()"),
}
_DOLLAR_QUOTE = unicode_pattern(r"\$(?:[A-Za-z_]\w*)?\$")


def interpreter_of(text: str) -> str | None:
    """The language that a script's `#!` line names."""
    found = re.match(_INTERPRETER, text) if text.startswith("#!") else None
    return found and ("javascript" if found[1] == "node" else found[1])


class Regions:
    """Says which region each position of a file is in. The file is lexed lazily, only as far as needed."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self.lines = split_lines(text)
        self._text = "\n".join(self.lines) + "\n"
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self._ends: list[int] = []
        self._regions: list[Region] = []

    def at(self, line: int, column: int) -> Region:
        """The region of a character. Lines count from 1, and columns from 0."""
        return self._regions[self._run_at(line, column)]

    def run_on_line(self, line: int, column: int) -> tuple[int, int]:
        """The columns between which the comment or string at this place lies, cut to its line."""
        run, offset = self._run_at(line, column), self._line_starts[line - 1]
        start = self._ends[run - 1] if run else 0
        return max(start - offset, 0), min(self._ends[run] - offset, len(self.lines[line - 1]))

    def is_read_by_a_program(self, line: int, column: int) -> bool:
        """Whether what Pygments calls a comment or a doc string here is in fact text or code that a program reads."""
        lines = [text.strip() for text in self.lines[max(line - _LINES_ABOVE, 0) : line]]
        before = self.lines[line - 1][:column]
        offset = self._line_starts[line - 1] + column
        if any("<!--" in text for text in lines) and _IN_RAW_TEXT.search(self._text, 0, offset):
            return True
        if self._may_hold_jsx:
            return self._jsx_runs is None or self.at(line, column) != "comment"
        if self._path.endswith(".sql"):
            quotes = _DOLLAR_QUOTE.findall(self._text, 0, offset)
            return "/*!" in before or any(quotes.count(quote) % 2 for quote in set(quotes))
        if self._path.endswith((".cfg", ".ini", ".properties")):  # whose values run to the end of the line
            return not lines[-1].startswith(("#", ";", "!"))
        paragraph = takewhile(lambda text: text and text not in ('"""', "'''"), reversed(lines))
        is_doctest = any(text.startswith((">>> ", "iex>")) for text in paragraph)
        return is_doctest or self._is_in_verbatim_block(line) or self._is_an_operand(line, column)

    @property
    def _may_hold_jsx(self) -> bool:
        return self._path.endswith(_MAY_HOLD_JSX) and ("</" in self._text or "/>" in self._text)

    @cached_property
    def _jsx_runs(self) -> list[tuple[int, Region]] | None:
        """Pygments takes quotes and slashes in an element's text for code, so a parser is used. None without one."""
        try:
            from ast_grep_py import SgRoot  # noqa: PLC0415  (the extra `code`)
        except ImportError:
            return None
        runs: list[tuple[int, Region]] = [(0, "code")]
        root = SgRoot(self._text.replace("\0", " "), "tsx").root()
        for node in root.find_all(any=[{"kind": kind} for kind in _JSX_REGIONS]):
            if (start := node.range().start.index) >= runs[-1][0]:
                runs += [(start, "code"), (node.range().end.index, _JSX_REGIONS[node.kind()])]
        return runs

    def _is_in_verbatim_block(self, line: int) -> bool:
        """Whether the line is in a here document, or in make's `define`."""
        opener = next(filter(None, map(_VERBATIM_OPENERS.get, self._languages)), None)
        if opener is None:
            return False
        open_ends: list[str] = []
        for text in map(str.strip, self.lines[: line - 1]):
            open_ends = [end for end in open_ends if end != text.rstrip(";,)")]
            open_ends += (end or "endef" for end in opener.findall(text))
        return bool(open_ends)

    def _is_an_operand(self, line: int, column: int) -> bool:
        """Whether Python code goes on after a doc string, as `.format(...)` does, which makes it a plain string."""
        if "python" not in self._languages or self.at(line, column) != "docstring":
            return False
        rest = self._text[self._ends[self._run_at(line, column)] :].partition("\n")[0].strip()
        return bool(rest) and not rest.startswith("#")

    def without_comments(self) -> list[str]:
        """The lines, with a space for each character of a comment or doc string."""
        self._run_at(len(self.lines), len(self.lines[-1]))
        runs = (self._text[start:end] for start, end in zip([0, *self._ends], self._ends, strict=False))
        kept = (
            re.sub(r"[^\n]", " ", run) if region in ("comment", "docstring") else run
            for run, region in zip(runs, self._regions, strict=True)
        )
        return "".join(kept).split("\n")[: len(self.lines)]

    def _run_at(self, line: int, column: int) -> int:
        """The index of the run that holds a position. A run is a token, or a whole quoted string."""
        offset = min(self._line_starts[min(line, len(self.lines)) - 1] + column, len(self._text) - 1)
        while not self._ends or self._ends[-1] <= offset:
            end, region = next(self._runs, (len(self._text), "code"))
            self._ends.append(end)
            self._regions.append(region)
        return bisect_right(self._ends, offset)

    @cached_property
    def _runs(self) -> Iterator[tuple[int, Region]]:
        if is_markup(self._path):
            return iter([(len(self._text), "document")])
        if self._may_hold_jsx and self._jsx_runs:
            return iter(self._jsx_runs)
        return _lex_runs(self._lexer, self._text) if self._lexer else iter([(len(self._text), "unknown")])

    @cached_property
    def _lexer(self) -> "Lexer | None":
        return _lexer_for(self._path, self._text)

    @property
    def _languages(self) -> list[str]:
        return list(self._lexer.aliases) if self._lexer else []


def _lexer_for(path: str, text: str) -> "Lexer | None":
    from pygments import lexers, util  # noqa: PLC0415  (only when a source file has to be lexed)

    name = path.rpartition("/")[2]
    # Choosing among lexers compiles some 900 globs, so that is left for the names that several lexers claim.
    claims = [
        title for title, _, globs, _ in lexers.get_all_lexers(plugins=False) if any(_matches(name, it) for it in globs)
    ]
    if len(claims) > 1:
        found = lexers.find_lexer_class_for_filename(name, text[:_ENOUGH_TO_GUESS])
    else:
        found = lexers.find_lexer_class(claims[0]) if claims else None
    if found is None and (interpreter := interpreter_of(text)):
        try:
            return lexers.get_lexer_by_name(interpreter)
        except util.ClassNotFound:
            return None
    return found() if found and "text" not in found.aliases else None


def _matches(name: str, glob: str) -> bool:
    return ("[" in glob or name.endswith(glob.rpartition("*")[2])) and fnmatchcase(name, glob)


def _lex_runs(lexer: "Lexer", text: str) -> Iterator[tuple[int, Region]]:
    """The end offset and region of each run. The tokens of one quoted string are joined into one run."""
    is_python, is_ini = "python" in lexer.aliases, "ini" in lexer.aliases
    end, depth, doc_end, previous = 0, 0, 0, ""
    open_string = False
    for index, token, value in lexer.get_tokens_unprocessed(text):
        # A lexer that delegates to another may count from the start of the delegated part.
        start = end if text.startswith(value, end) else max(index, end)
        kind = str(token)
        region: Region = next((region for prefix, region in _REGIONS if kind.startswith(prefix)), "code")
        if kind == "Token.Name.Tag" and value.startswith('"'):
            region = "string"  # a key in JSON
        elif region == "comment" and text.endswith(("http:", "https:"), 0, start):
            region = "string"  # an address in the text of JSX
        elif region == "comment" and value.startswith(_BUILD_CONSTRAINTS):
            region = "code"
        elif is_python and kind == "Token.Punctuation":
            depth += (value in "([{") - (value in ")]}")
        elif is_python and region == "docstring" and (depth > 0 or previous.startswith("\\")):
            region = "string"  # Pygments takes any triple quotes that open a line for a doc string
        elif region == "comment" and is_ini and text[start - 1 : start].strip():
            region = "string"  # `Server=a;Port=1`
        elif kind == "Token.Name.Attribute" and (doc := _ELIXIR_DOC.match(text, start)):
            doc_end = doc.end()
        elif start < doc_end:
            region = "docstring"
        is_part = region == "string" and not kind.startswith("Token.Text")
        if open_string and not (is_part and start == end):
            yield end, "string"
        if start > end:
            yield start, "code"
        end, open_string = min(start + len(value), len(text)), is_part
        if not is_part:
            yield end, region
        previous = value if value.strip() and not kind.endswith("Affix") else previous
    if open_string:
        yield end, "string"
