"""The classes and functions that an ADR names in a code span, and the one file that defines each."""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from magi_lint.base.decoding import split_lines
from magi_lint.base.paths import is_markup
from magi_lint.base.pattern import pattern
from magi_lint.base.storage import digest
from magi_lint.code.files import read_files
from magi_lint.core.project import Project
from magi_lint.decisions.entries import DecisionEntry, all_decisions, record_text
from magi_lint.repository.git import split_fields

_MODIFIER = (
    r"(?:abstract|async|case|data|declare|default|enum|export|final|inline|internal|local|open|override|partial|"
    r"private|protected|pub(?:\([a-z ]+\))?|public|readonly|sealed|static|suspend|unsafe|virtual)"
)
_KEYWORD = r"(?:class|defmodule|defp?|enum|fn|fun|func|function\*?|interface|object|protocol|record|struct|trait|type)"
#: A definition starts its line, which keeps comments and calls out without a parser for each language.
_DEFINITION = pattern(
    rf"(?m)^[ \t]*+(?:"
    # class Name, def self.name, func (r *Receiver) Name; but not the `type Name,` of an import list
    rf"(?:{_MODIFIER} +){{0,5}}{_KEYWORD} +(?:\([^()\n]{{0,100}}\) *|self\.)?(\w++)(?![ \t]*(?:,|as\b))"
    # const name = (...) =>, const name = function
    r"|(?:export +)?const +(\w++)(?::[^=\n]{1,100})? *= *(?:async +)?"
    r"(?:function\b|(?:\([^()\n]*+\)[^=\n]{0,100}|\w+ *)=>|\($)"
    # public Result name(
    rf"|(?:{_MODIFIER} +){{1,5}}(?:[\w.<>,?\[\]]++ +){{0,5}}(\w++)\("
    # int name(...) {, in the first column as C has it
    r"|(?<![ \t])(?:\w++[ *&]++){1,4}(\w++)\([^;()\n]*+\)\s*\{"
    r")"
)
_CODE_SPAN = pattern(r"`@?([A-Za-z_]\w*+(?:(?:\.|::|#)[A-Za-z_]\w*+){0,8})(\([^`\n]{0,100}\)|<[^`\n]{0,100}>)?`")
_NAME = pattern(r"\w+")
_PLAIN_WORD = pattern(r"[a-z]+")
_NAMES_IN_A_SEARCH = 200


class SymbolTie(NamedTuple):
    decision: DecisionEntry
    #: Where the ADR first names it.
    line: int
    name: str


def defined_names(text: str) -> set[str]:
    return {name for names in _DEFINITION.findall(text) for name in names if name}


def symbol_ties(project: Project, texts: Iterable[tuple[str, str]]) -> dict[str, list[SymbolTie]]:
    """For each (path, text), the ADRs that name a class or function which no other file defines."""
    adrs = [entry for entry in project.derive(all_decisions) if entry.kind == "adr"]
    sources = ((path, text) for path, text in texts if not is_markup(path)) if adrs else ()
    defined = {path: names for path, text in sources if (names := defined_names(text))}
    if not defined:
        return {}
    named = _named_symbols(project, adrs, set().union(*defined.values()))
    defining_files = _defining_files(project, named.keys())
    return {
        path: [tie for name in sorted(names & named.keys()) if defining_files[name] <= {path} for tie in named[name]]
        for path, names in defined.items()
    }


def _named_symbols(project: Project, adrs: list[DecisionEntry], wanted: set[str]) -> dict[str, list[SymbolTie]]:
    """Where ADRs name any of `wanted`. A bare lower-case word is too often a value or a command to count."""
    spanned = _names_in_code_spans(project, [adr.path for adr in adrs])
    adrs = [adr for adr in adrs if not wanted.isdisjoint(spanned[adr.path].split())]
    texts = record_text(project, (adr.path for adr in adrs))
    found: dict[str, dict[DecisionEntry, SymbolTie]] = {}
    for adr in adrs:
        for number, line in enumerate(split_lines(texts[adr.path])[adr.first_line - 1 : adr.end], adr.first_line):
            for written, call in _CODE_SPAN.findall(line):
                for name in _symbols_in(_NAME.findall(written), is_call=bool(call)):
                    if name in wanted:
                        found.setdefault(name, {}).setdefault(adr, SymbolTie(adr, number, name))
    return {name: list(ties.values()) for name, ties in found.items()}


def _names_in_code_spans(project: Project, paths: list[str]) -> dict[str, str]:
    """Each record's names in code spans, joined by spaces. Cached, so that only records with a match are read."""
    contents = {path: project.readings[path].content for path in paths}
    known: dict[str, str] = json.loads(project.memo.get(key := digest("names in code spans")) or "{}")
    if unknown := [path for path in paths if contents[path] not in known]:
        for path, text in record_text(project, unknown).items():
            names = (name for written, _ in _CODE_SPAN.findall(text) for name in _NAME.findall(written))
            known[contents[path]] = " ".join(dict.fromkeys(names))
        project.memo.put(key, json.dumps({content: known[content] for content in contents.values()}))
    return {path: known[content] for path, content in contents.items()}


def _symbols_in(parts: list[str], *, is_call: bool) -> Iterator[str]:
    """The parts of a dotted name that may be symbols: in `billing.Invoice.total()`, the class and the function."""
    yield from (part for part in parts[:-1] if part[0].isupper())
    if not _PLAIN_WORD.fullmatch(parts[-1]) or (is_call and len(parts) == 1):
        yield parts[-1]


def _defining_files(project: Project, names: Collection[str]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {name: set() for name in names}
    paths = [
        path for path in _files_containing(project, sorted(names)) if not is_markup(path) and project.tree.has(path)
    ]
    needles = [name.encode() for name in names]
    for path, content in read_files(project.tree, paths):
        if any(needle in content for needle in needles):
            for name in defined_names(content.decode(errors="replace")).intersection(names):
                found[name].add(path)
    return found


def _files_containing(project: Project, names: list[str]) -> list[str]:
    """The files that may hold one of the names. Without git, that is all of them."""
    git = project.tree.git
    if git is None:
        return project.tree.files if names else []
    found: set[str] = set()
    for start in range(0, len(names), _NAMES_IN_A_SEARCH):
        needles = "|".join(names[start : start + _NAMES_IN_A_SEARCH])
        asked = ("grep", "-zIlwE", "--untracked", "--no-color", "--no-recurse-submodules", "-e", needles)
        listed = git.offline.run("--literal-pathspecs", *asked, "--", git.prefix or ".", allowed=(0, 1))
        found.update(git.local(split_fields(listed)))
    return sorted(found)
