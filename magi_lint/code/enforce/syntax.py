"""Source files as syntax trees, through ast-grep."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import UsageError
from magi_lint.base.language import say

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
        start, text = root.range().start, root.commit_edits([edit for it in macros for edit in _unwrapped(it)])
        yield (root := parse("\n" * start.line + " " * start.column + text, "rust"))


def _unwrapped(macro: "SgNode") -> Iterator["Edit"]:
    """The edits that blank all of a macro but its bracketed tokens, and turn each `$name` into a plain name."""
    for part in macro.children():
        if part.kind() == "macro_rule":
            yield from _unwrapped(part)
        elif part.kind() == "token_tree":
            yield from (it.replace(it.text().replace("$", "_")) for it in part.find_all(kind="metavariable"))
        else:
            yield part.replace(re.sub(".", " ", part.text()))


def node_at(root: "SgNode", start: int, end: int) -> "SgNode":
    """The smallest node that holds these characters."""
    node = root
    while inner := [it for it in node.children() if it.range().start.index <= start and end <= it.range().end.index]:
        node = inner[0]
    return node
