"""Source files as syntax trees, through ast-grep."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.markup.text import blanks

if TYPE_CHECKING:
    from ast_grep_py import Edit, SgNode

_SUFFIXES = {
    "python": "py pyi pyw",
    "javascript": "js jsx mjs cjs",
    "typescript": "ts mts cts",
    "tsx": "tsx",
    "go": "go",
    "java": "java",
    "kotlin": "kt kts",
    "rust": "rs",
    "csharp": "cs csx",
    "ruby": "rb rake gemspec ru",
    "bash": "sh bash",
    "c": "c h",
    "cpp": "cc cpp cxx hh hpp hxx",
    "css": "css",
    "dart": "dart",
    "elixir": "ex exs",
    "haskell": "hs",
    "hcl": "hcl tf",
    "html": "html htm",
    "json": "json",
    "lua": "lua",
    "nix": "nix",
    "php": "php",
    "scala": "scala sc",
    "solidity": "sol",
    "swift": "swift",
    "yaml": "yaml yml",
}
_LANGUAGE_OF = {f".{suffix}": language for language, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_DEEPEST_MACRO = 8
#: By language, the kind of node that holds type arguments.
_TYPE_ARGUMENTS = {"csharp": "type_argument_list"} | dict.fromkeys(
    ("typescript", "tsx", "java", "kotlin", "rust"), "type_arguments"
)
#: By language, the marks in `a?.b`, `a!.b` and `f?.()`, which say what to do about null.
_NULL_MARKS = {"ruby": pattern(r"&(?=\.\w)"), "php": pattern(r"\?(?=->)")} | dict.fromkeys(
    ("javascript", "typescript", "tsx", "kotlin", "csharp", "swift", "dart"),
    pattern(r"\?\.(?=\s*\()|(?:\?|!!?)(?=\.[^\W\d])"),
)


def suffix_of(path: str) -> str:
    """A path's suffix, in lower case and with its dot."""
    dot = path.rfind(".")
    return path[dot:].lower() if dot > path.rfind("/") else ""


def language_of(path: str) -> str | None:
    """The name by which ast-grep knows a file's language, if it can parse that."""
    return _LANGUAGE_OF.get(suffix_of(path), "ruby" if path.endswith("Rakefile") else None)


def suffix_for(file_type: str) -> str:
    """A language's usual suffix. Any other type of file is a suffix already."""
    return f".{_SUFFIXES[file_type].split()[0]}" if file_type in _SUFFIXES else file_type


def parse(text: str, language: str) -> "SgNode":
    try:
        from ast_grep_py import SgRoot  # noqa: PLC0415  (an extra, which only some checks need)
    except ImportError:
        raise UsageError(
            say("a check in an ADR reads source code, which needs ast-grep: pip install 'magi-lint[code]'")
        ) from None
    # The parser ends a line at LF alone, and a file at NUL.
    return SgRoot("\n".join(split_lines(text)).replace("\0", " "), language).root()


def with_macros_parsed(root: "SgNode", language: str) -> Iterator["SgNode"]:
    """Yields the tree, and in Rust one more for each level of macros, in which their arguments are parsed as code."""
    yield root
    for _ in range(_DEEPEST_MACRO if language == "rust" else 0):
        if not (macros := root.find_all(any=[{"kind": "macro_invocation"}, {"kind": "macro_definition"}])):
            return
        text = root.commit_edits([edit for it in macros for edit in _unwrapped(it)])
        yield (root := _parse_in_place(root, text, language))


def with_plain_calls(root: "SgNode", language: str) -> "SgNode | None":
    """The tree with `a?.get<T>(x)` and Ruby's `a.get x` as `a.get(x)`, on the same lines. None if nothing changes."""
    types = root.find_all(kind=_TYPE_ARGUMENTS[language]) if language in _TYPE_ARGUMENTS else []
    turbofish = (before for node in types if (before := node.prev()) and before.kind() == "::")
    text = root.commit_edits([node.replace(_blank(node.text())) for node in (*types, *turbofish)])
    if language == "ruby":
        text = _with_brackets(root)
    if language in _NULL_MARKS:
        text = _NULL_MARKS[language].sub(blanks, text)
    return None if text == root.text() else _parse_in_place(root, text, language)


def _with_brackets(root: "SgNode") -> str:
    """The text of a Ruby tree, with brackets around each call's arguments."""
    characters, offset = list(root.text()), root.range().start.index
    for arguments in root.find_all(kind="argument_list"):
        start, end = arguments.range().start.index - offset, arguments.range().end.index - offset
        if not arguments.text().startswith("(") and characters[start - 1] == " ":
            characters[start - 1] = "("
            characters[end - 1] += ")"
    return "".join(characters)


def _blank(text: str) -> str:
    return re.sub(".", " ", text)


def _parse_in_place(root: "SgNode", text: str, language: str) -> "SgNode":
    """A root's text leaves out the blanks at the start of its file."""
    start = root.range().start
    return parse("\n" * start.line + " " * start.column + text, language)


def _unwrapped(macro: "SgNode") -> Iterator["Edit"]:
    """The edits that blank all of a macro but its bracketed tokens, and turn each `$name` into a plain name."""
    for part in macro.children():
        if part.kind() == "macro_rule":
            yield from _unwrapped(part)
        elif part.kind() == "token_tree":
            yield from (it.replace(it.text().replace("$", "_")) for it in part.find_all(kind="metavariable"))
        else:
            yield part.replace(_blank(part.text()))


def node_at(root: "SgNode", start: int, end: int) -> "SgNode":
    """The smallest node that holds these characters."""
    node = root
    while inner := [it for it in node.children() if it.range().start.index <= start and end <= it.range().end.index]:
        node = inner[0]
    return node
