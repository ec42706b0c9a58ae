"""Runs a check's regular expressions and ast-grep patterns, which anyone who can write a record may have chosen.

The `regex` module is used because a search of it can be stopped, and one of `re` cannot.
"""

import re
import time
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.code.enforce.syntax import node_at, parse, with_macros_parsed, with_plain_calls

if TYPE_CHECKING:
    import regex
    from ast_grep_py import SgNode

#: A pattern may take this long, and this much more for each search and each character.
_SECONDS, _SECONDS_PER_SEARCH, _SECONDS_PER_CHARACTER = 1.0, 2e-5, 2e-6
#: Compiling writes each counted repeat out, so nested counts take memory as their product.
_MOST_REPEATS = 20_000
_MOST_DEPTH = 30

_PIECE = pattern(r"(?s)\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*+\]|\{(\d+)(?:,\d*)?\}|.")
#: Recursion takes memory without bound. Verbose mode and comments would hide brackets from the count of repeats.
_UNSUPPORTED = pattern(r"\(\?(?:R|[+-]?\d|&|P[>&]|#|[a-zA-Z01]*(?:x|V1))|\\g<")
#: With one of these, a pattern may match a line by itself and yet not match the whole file.
_SEES_LINE_ENDS = pattern(r"\(\?<?!|\\[AZzG]|\(\?>|[*+?}]\+|\(\?[a-z]*-")
#: Characters that stand for themselves, and that no quantifier makes optional.
_PLAIN_START = pattern(r"(?:[\w :/=<>@\"'-](?![?*{]))*")
_END_OR_COMMENT = r"(?:$|[ \t]*(?:#|//|/\*|--|;|<!--))"
_DIRECTIVE = pattern(
    r"(?://|/\*+|#|<!--) *(@ts-[a-z-]+|go:[a-z]+|\$Flow\w+|pragma: no|fmt: ?(?:off|skip)|rubocop:todo"
    r"|(?:[a-z]+(?:-|: ?)|(?:istanbul|[cv]8|shellcheck) )(?:disable|ignore)\b|(?i:no(?:qa|lint|sec|sonar))[A-Z]*\b)"
)
_LETTERS = pattern("[A-Za-z]+")
#: In these languages a statement is parsed as one only inside a function: alone, `f(x)` is a conversion in Go.
_CONTEXTS = {
    "go": ("func f() {\n", "\n}"),
    "c": ("void f() {\n", ";\n}"),
    "cpp": ("void f() {\n", ";\n}"),
    "java": ("class C { void f() {\n", ";\n} }"),
    "csharp": ("class C { void f() {\n", ";\n} }"),
    "rust": ("fn f() {\n", ";\n}"),
    "php": ("<?php\n", ";\n"),
    "dart": ("void f() {\n", ";\n}"),
    "solidity": ("contract C { function f() public {\n", ";\n} }"),
    "hcl": ("a = ", "\n"),
}
_VARIABLE = pattern(r"\$+[A-Z_][A-Z0-9_]*|\$\$\$")
_ANY_CALL = pattern(r"(?s)(.*[\w?!])\(\$\$\$\w*\)")
_BRACKETS, _CALLEE_END = pattern(r"\([^()]*\)"), pattern(r"[\w>\]!?]$")
_FURTHER_ARGUMENTS = pattern(r",\s*\$\$\$\w*(?=\s*[)\]}])")
_WORD = pattern(r"[A-Za-z_]\w*")


@cache
def _compiled(source: str) -> "regex.Pattern[str]":
    import regex  # noqa: PLC0415  (only for a project with such a check)

    return regex.compile(source, regex.MULTILINE)


def pattern_error(source: str) -> str | None:
    """Why a regular expression cannot be used; None if it can."""
    if unsupported := _UNSUPPORTED.search(source.replace("\\\\", "").replace("\\(", "")):
        return say("`{text}` is not supported", text=unsupported[0])
    if _is_too_large(source):
        return say("it repeats or nests too much")
    try:
        _compiled(source)
    except Exception as error:
        return str(error)
    return None


def _is_too_large(source: str) -> bool:
    sizes, last = [0], 0
    for piece in _PIECE.finditer(source):
        if piece[0] == "(":
            sizes.append(0)
        elif piece[0] == ")" and len(sizes) > 1:
            last = sizes.pop()
            sizes[-1] += last
        elif piece[0] == "+" or piece[1]:
            copies = int(piece[1] or 1)
            sizes[-1] += last * copies
            last *= copies + 1
        else:
            sizes[-1] += (last := 1)
        if sizes[-1] > _MOST_REPEATS or len(sizes) > _MOST_DEPTH:
            return True
    return False


class TextPattern:
    """A regular expression whose searches share one time budget, and raise TimeoutError when it is spent."""

    def __init__(self, source: str) -> None:
        self._pattern = _compiled(source)
        self._sees_line_ends = bool(_SEES_LINE_ENDS.search(source))
        self._seconds = _SECONDS

    def search(self, text: str) -> tuple[int, int] | None:
        if self._seconds <= 0:
            raise TimeoutError
        self._seconds += _SECONDS_PER_SEARCH + _SECONDS_PER_CHARACTER * len(text)
        started = time.process_time()
        try:
            found = self._pattern.search(text, timeout=self._seconds)
        except (TimeoutError, MemoryError):
            self._seconds = 0
            raise TimeoutError from None
        self._seconds -= time.process_time() - started
        return found.span() if found else None

    def matching_lines(self, text: str) -> Iterator[int]:
        """The numbers of the lines that match, in a text whose lines end in `\\n`."""
        if self._sees_line_ends or self.search(text):
            lines = enumerate(text.removesuffix("\n").split("\n"), 1)
            yield from (number for number, line in lines if self.search(line))


@cache
def plain_start(source: str) -> str:
    """The ASCII text that every match of a regular expression starts with, which may be empty."""
    found = None if "|" in source or "(?" in source else _PLAIN_START.match(source)
    return found[0] if found else ""


def named_directives(source: str, line: str) -> list[int]:
    """The columns of the comments that a tool obeys, such as `// @ts-ignore`, which the pattern spells out."""
    words = set(_LETTERS.findall(re.sub(r"\\.", " ", source)))
    return [found.start() for found in _DIRECTIVE.finditer(line) if words.issuperset(_LETTERS.findall(found[1]))]


def opens_directive(line: str, column: int) -> bool:
    return _DIRECTIVE.match(line, column) is not None


@cache
def allowing_a_comment(source: str) -> str:
    """The pattern, with each `$` also matching where a comment may start."""
    return _PIECE.sub(lambda piece: _END_OR_COMMENT if piece[0] == "$" else piece[0], source)


def words_of(source: str) -> list[str]:
    """The identifiers in a code pattern, without its variables."""
    return _WORD.findall(_VARIABLE.sub(" ", source))


def spellings(source: str, language: str) -> list[str]:
    """A pattern, and the others that its author means by it and that ast-grep tells apart.

    A final `;` would make it a statement, and the comma in `, $$$)` would have to be there. Ruby leaves out empty
    brackets, and Kotlin those before a lambda.
    """
    bare = source.rstrip().removesuffix(";") or source
    found = [source, bare, _FURTHER_ARGUMENTS.sub(_unless_in_tuple, bare)]
    if (call := _ANY_CALL.fullmatch(bare)) and language == "kotlin":
        found.append(call[1] + " { $$$ }")
    elif call and language == "ruby" and "." in call[1]:  # a lone name may be a variable
        found.append(call[1])
    return list(dict.fromkeys(found))


def _unless_in_tuple(rest: re.Match[str]) -> str:
    """Without its comma, `(a, $$$)` would be no tuple."""
    before = rest.string[: rest.start()]
    while (shorter := _BRACKETS.sub("_", before)) != before:
        before = shorter
    is_call = _CALLEE_END.search(before.rpartition("(")[0])
    return rest[0] if rest.string[rest.end() :].lstrip().startswith(")") and not is_call else ""


@cache
def compile_pattern(source: str, language: str, examples: tuple[str, ...]) -> tuple[Any, ...]:
    """The forms in which to search for a pattern in a language; none if it is not code of that language.

    ast-grep accepts a malformed pattern and finds nothing. So a pattern must parse cleanly, or catch an example.
    """
    plain = _VARIABLE.sub(lambda found: "v" * len(found[0]), source.strip())
    in_context = _in_context(source.strip(), plain, language)
    forms = [form for form in (source, in_context) if form and _is_accepted(form, language)]
    is_clean = in_context or parse(plain, language).find(kind="ERROR") is None
    return tuple(forms) if is_clean or any(catches(tuple(forms), it, language) for it in examples) else ()


def _in_context(source: str, plain: str, language: str) -> dict[str, str] | None:
    if language not in _CONTEXTS:
        return None
    before, after = _CONTEXTS[language]
    root = parse(before + plain + after, language)
    node = node_at(root, len(before), len(before) + len(plain))
    # A lone word needs no context, and its kind would select a word of the context itself.
    if root.find(kind="ERROR") or node.is_leaf() or node.text() != plain:
        return None
    return {"context": before + source + after, "selector": node.kind()}


def _is_accepted(form: Any, language: str) -> bool:
    try:
        parse("", language).find(pattern=form)
    except RuntimeError:
        return False
    return True


def find(forms: tuple[Any, ...], roots: Iterable["SgNode"]) -> list["SgNode"]:
    return [node for root in roots for form in forms for node in root.find_all(pattern=form)]


def trees_to_search(root: "SgNode", language: str, *, has_ellipsis: bool) -> Iterator["SgNode"]:
    """A pattern with `$$$` is meant for any such call, so it is also sought in the calls' plain forms."""
    for tree in with_macros_parsed(root, language):
        yield from filter(None, (tree, with_plain_calls(tree, language) if has_ellipsis else None))


def catches(forms: tuple[Any, ...], example: str, language: str) -> bool:
    before, after = _CONTEXTS.get(language, ("", ""))
    roots = (parse(text, language) for text in {example, before + example + after})
    return any(find(forms, trees_to_search(root, language, has_ellipsis="$$$" in str(forms))) for root in roots)
