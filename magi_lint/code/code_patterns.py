"""Runs a check's ast-grep patterns, for `forbid-code`."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from magi_lint.base.pattern import pattern
from magi_lint.code.imports import parse

if TYPE_CHECKING:
    from ast_grep_py import SgNode

#: In these languages a statement is parsed as one only inside a function: alone, `f(x)` is a conversion in Go.
_CONTEXTS = {
    "go": ("func f() {\n", "\n}"),
    "c": ("void f() {\n", ";\n}"),
    "cpp": ("void f() {\n", ";\n}"),
    "java": ("class C { void f() {\n", ";\n} }"),
    "csharp": ("class C { void f() {\n", ";\n} }"),
    "rust": ("fn f() {\n", ";\n}"),
    "php": ("<?php\n", ";\n"),
}
_VARIABLE = pattern(r"\$+[A-Z_][A-Z0-9_]*|\$\$\$")
_WORD = pattern(r"[A-Za-z_]\w*")


@cache
def needle_of(source: str) -> str:
    """A word that every match of the pattern holds, so that a file without it need not be parsed."""
    return max(_WORD.findall(_VARIABLE.sub(" ", source)), key=len, default="")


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
    root = node = parse(before + plain + after, language)
    start, end = len(before), len(before) + len(plain)
    while inner := [it for it in node.children() if it.range().start.index <= start and end <= it.range().end.index]:
        node = inner[0]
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


def find(forms: tuple[Any, ...], root: "SgNode") -> Iterator["SgNode"]:
    for form in forms:
        yield from root.find_all(pattern=form)


def catches(forms: tuple[Any, ...], example: str, language: str) -> bool:
    before, after = _CONTEXTS.get(language, ("", ""))
    return any(any(True for _ in find(forms, parse(text, language))) for text in {example, before + example + after})
