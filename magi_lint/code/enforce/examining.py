"""Applies checks to the content of one file, or to a check's own example."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatch
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from magi_lint.base import language
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import shorten
from magi_lint.base.pattern import pattern
from magi_lint.base.span import LINE_END, Span
from magi_lint.base.storage import storable
from magi_lint.code.comments import PROSE, Regions, interpreter_of
from magi_lint.code.enforce import imports, named_tests, patterns, syntax
from magi_lint.code.enforce.imports import Import
from magi_lint.code.enforce.local_imports import part_named
from magi_lint.code.enforce.manifests import Dependency, ecosystem_of, read_dependencies
from magi_lint.code.enforce.model import Check
from magi_lint.code.enforce.patterns import TextPattern
from magi_lint.code.files import covers, is_binary, text_of
from magi_lint.code.references.mentions import ScanSettings, scan
from magi_lint.core.rule import Waiver

if TYPE_CHECKING:
    from ast_grep_py import SgNode

#: Almost any text parses as one of these, so a code pattern reads them only where a glob names their suffix.
_DATA_LANGUAGES = ("json", "yaml", "css", "html")
#: Source files that ast-grep may not parse. The summary counts those that a check has to pass over.
_OTHER_SOURCES = (
    *(".vue", ".svelte", ".astro", ".pl", ".pm", ".r", ".jl", ".m", ".mm", ".groovy", ".clj", ".cljs"),
    *(".erl", ".fs", ".vb", ".ml", ".zig", ".nim", ".elm", ".ps1", ".pyx", ".coffee", ".ipynb"),
)
_CONFIG_SUFFIXES = (".json", ".jsonc", ".yaml", ".yml", ".toml")
_LONGEST_WRAPPED = 100
_LONGEST_SHEBANG = 200
_LONGEST_QUOTED = 1000


@storable
class Hit(NamedTuple):
    """A place where a file has a check's value; for `require-text` and `require-value`, where it lacks it."""

    check: int
    value: int
    #: None where it is about the whole file.
    span: Span | None = None
    #: What stands there, if that differs from the value.
    text: str = ""


@storable
class Outcome(NamedTuple):
    """The result of all checks on one file. Checks are given by their position."""

    #: ast-grep's name for the file's language, or else the file's suffix.
    file_type: str = ""
    read_by: tuple[int, ...] = ()
    #: The checks that do not know its language.
    unknown_to: tuple[int, ...] = ()
    hits: tuple[Hit, ...] = ()
    #: The check and value of each `forbid-import` entry that other files decide, and then the file's imports.
    undecided: tuple[Hit, ...] = ()
    imports: tuple[Import, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    #: Why a manifest or config cannot be parsed, and where.
    cause: str = ""
    line: int = 1
    #: The checks whose pattern ran out of time.
    too_slow: tuple[int, ...] = ()


def is_local(entry: str) -> bool:
    return entry.startswith("./")


def _depends_on_tree(entry: str, path: str, written_in: str | None) -> bool:
    """Whether other files decide if an import in this file is one that the entry forbids."""
    if is_local(entry):
        return "*" in entry.removesuffix("/**") or part_named(entry, path) is None
    # In `shop/ui/a.py`, `from ..db import rows` imports `shop.db`.
    return written_in == "python" and ("*" in (top := entry.partition(".")[0]) or f"/{top}/" in f"/{path}")


def forbidden_imports(found: Sequence[Import], is_forbidden: Callable[[Import], bool]) -> Iterator[tuple[Span, str]]:
    """The place and name of each forbidden import. `from a import b` is named `a.b` if `a` itself is allowed."""
    for whole in filter(is_forbidden, found):
        parts = (whole._replace(names=names) for names in ((), *zip(whole.names)))
        yield whole.span, next(filter(is_forbidden, parts), whole).full_names[-1]


def applies_to_type(check: Check, path: str) -> bool:
    """Whether a file in the check's scope is of a type that the check is about."""
    if check.kind in ("forbid-import", "forbid-code"):
        written_in = syntax.language_of(path)
        if written_in in _DATA_LANGUAGES:
            return check.kind == "forbid-code" and any(
                syntax.suffix_of(path)[1:] in it.text.rpartition(".")[2] for it in check.scope
            )
        # A file without a suffix may be a script.
        return written_in is not None or syntax.suffix_of(path) in ("", *_OTHER_SOURCES)
    if check.kind.endswith("-dependency"):
        return ecosystem_of(path) is not None
    if check.kind == "require-value":
        # A file that is named in full is read as JSON, like `.eslintrc`.
        return syntax.suffix_of(path) in _CONFIG_SUFFIXES or any(
            not it.regex and f"/{path}".endswith(f"/{it.head}") for it in check.scope
        )
    return check.kind != "tested-by" or any(covers(glob, path) for glob in check.files)


def supports_language(check: Check, written_in: str | None) -> bool:
    """Whether the check can search source files of this language."""
    if check.kind == "forbid-import":
        return written_in in imports.IMPORT_LANGUAGES
    if check.kind == "forbid-code":
        return written_in is not None and any(_code_patterns(check, value, written_in) for value in check.values)
    return True


def _code_patterns(check: Check, value: str, written_in: str) -> tuple[object, ...]:
    """The ast-grep patterns for a value."""
    sources = patterns.spellings(value, written_in)
    return tuple(form for source in sources for form in patterns.compile_pattern(source, written_in, check.examples))


def _needles(kind: str, value: str) -> tuple[bytes, ...]:
    """Words that every match holds, so that a file without one of them need not be decoded or parsed."""
    if kind == "forbid-import":
        words = re.findall(r"[A-Za-z0-9]+", value.removeprefix("node:"))  # Rust writes a crate's `-` as `_`
    elif kind == "forbid-code":
        words = patterns.words_of(value)
    else:
        words = [patterns.plain_start(value)] if kind == "forbid-text" else []
    return tuple(word.encode() for word in sorted(words, key=len, reverse=True) if word.isascii())


class _Plan(NamedTuple):
    """The searches that some checks run on every file of one type."""

    #: The outcome of a file in which nothing is found.
    outcome: Outcome
    #: A check's position, the index of one of its values, and that value's needles.
    searches: list[tuple[int, int, tuple[bytes, ...]]]
    import_entries: list[tuple[str, Hit]]


#: Files that Pygments does not know or mistakes, by a suffix whose comments are written the same way.
#: They are only near enough for reading, so the commands that rewrite comments do not use them.
_LEXED_AS = {
    ".go": "go.mod *.prisma",
    ".vue": "*.svelte *.astro",
    ".json": "*.jsonc *.json5",
    ".xml": "*proj *.props *.targets *.xaml",
    ".html": "*.cshtml *.razor",
    ".rhtml": "*.erb",
    ".groovy": "Jenkinsfile* *.bicep",
    ".tf": "*.tfvars",
    ".sh": ".env .env.* *.env",
}
_MAY_BE_COMMENT = pattern(r"\s*[^\w\s]+ ")
#: A statement that a formatter may wrap, so that the name in it is lines below its start.
_WRAPPED = pattern(r"[ \t]*(?:(?:import|export)\b[^;{}\n]*\{[^{}]*\}\s*from\b|<dependency>(?s:.*?)</dependency>)")


class _File:
    """A file's content, decoded and parsed only as far as the checks ask."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path, self.data = path, data
        suffix = syntax.suffix_of(path)
        script = None if suffix else interpreter_of(data[:_LONGEST_SHEBANG].decode("ascii", "replace"))
        self.language = script if script in imports.IMPORT_LANGUAGES else syntax.language_of(path)
        self.type = self.language or suffix
        self.is_binary = is_binary(data)
        # A stray NUL does not make source code binary. A video that ends in `.ts` is no text without them either.
        if self.is_binary and self.language and text_of(cleaned := data.replace(b"\0", b"")) is not None:
            self.data, self.is_binary = cleaned, False
        #: A NUL means UTF-16 here, whose bytes do not spell a word.
        self.is_utf16 = b"\0" in self.data
        self._trees: dict[bool, list[SgNode]] = {}

    def is_relevant_to(self, check: Check) -> bool:
        """Whether the file's content, and not only its name, is of a type that the check is about."""
        if check.kind.endswith(("-import", "-code")):
            return bool(self.type) and not self.is_binary
        return not (self.is_binary and check.kind.endswith("-text"))

    def surely_contains(self, word: str) -> bool:
        """Whether the word is there, without decoding. Outside ASCII, a byte may be part of another character."""
        return self.data.isascii() and word.encode() in self.data

    @cached_property
    def text(self) -> str:
        text = text_of(self.data) or ""
        return "\n".join(split_lines(text)) if "\r" in text else text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def root(self) -> "SgNode":
        return syntax.parse(self.text, str(self.language))

    def trees(self, *, has_ellipsis: bool) -> list["SgNode"]:
        if has_ellipsis not in self._trees:
            trees = patterns.trees_to_search(self.root, str(self.language), has_ellipsis=has_ellipsis)
            self._trees[has_ellipsis] = list(trees)
        return self._trees[has_ellipsis]

    @cached_property
    def imports(self) -> list[Import]:
        return imports.read_imports(self.root, str(self.language))

    @cached_property
    def regions(self) -> Regions:
        name = self.path.rpartition("/")[2]
        like = (f"a{suffix}" for suffix, globs in _LEXED_AS.items() if any(fnmatch(name, it) for it in globs.split()))
        return Regions(next(like, self.path), self.text)

    @cached_property
    def code_lines(self) -> list[str]:
        return self.regions.without_comments()

    def is_in_directive(self, line: int, column: int) -> bool:
        """Whether this place is in a comment that opens with a directive, and not in one that only tells of some."""
        start, _ = self.regions.run_on_line(line, column)
        return self.regions.at(line, column) == "comment" and patterns.opens_directive(self.lines[line - 1], start)

    def waivers(self) -> Iterator[Waiver]:
        """The waivers in its comments."""
        own = Regions(self.path, self.text)
        for waiver in scan(self.text, ScanSettings()).waivers:
            place = (waiver.line, own.lines[waiver.line - 1].rfind("magi-lint"))
            # A borrowed lexer does not know all the comments of a language.
            if self.regions.at(*place) in PROSE or own.at(*place) == "unknown":
                wrapped = _WRAPPED.match("\n".join(self.lines[waiver.line : waiver.line + _LONGEST_WRAPPED]))
                yield waiver._replace(last=waiver.last + wrapped[0].count("\n")) if wrapped else waiver

    @cached_property
    def dependencies(self) -> list[Dependency]:
        return read_dependencies(self.path, self.strict_text)

    @cached_property
    def strict_text(self) -> str:
        return decode(self.data).text if self.data else ""


class Examiner:
    """Applies a list of checks to files. It can be pickled, and called in a worker process."""

    def __init__(self, checks: Sequence[Check]) -> None:
        self._checks = checks
        self._language = language.current()
        self._patterns: dict[str, TextPattern] = {}
        self._plans: dict[object, _Plan] = {}

    def _plan(self, positions: tuple[int, ...], file: _File) -> _Plan:
        if (key := (positions, file.type, file.is_binary)) not in self._plans:
            relevant = {it: self._checks[it] for it in positions if file.is_relevant_to(self._checks[it])}
            known = {position: it for position, it in relevant.items() if supports_language(it, file.language)}
            values = [(it.kind, position, *value) for position, it in known.items() for value in enumerate(it.values)]
            self._plans[key] = _Plan(
                outcome=Outcome(file.type, tuple(known), tuple(it for it in relevant if it not in known)),
                searches=[(position, index, _needles(kind, value)) for kind, position, index, value in values],
                import_entries=[
                    (value, Hit(at, index)) for kind, at, index, value in values if kind == "forbid-import"
                ],
            )
        return self._plans[key]

    def examine(self, path: str, positions: tuple[int, ...], data: bytes) -> Outcome:
        """Applies the checks at these positions to one file."""
        file = _File(path, data)
        plan, has = self._plan(positions, file), file.data.__contains__
        hits, too_slow, problem = [], [], None
        for position, index, needles in plan.searches:
            if file.is_utf16 or all(map(has, needles)):
                try:
                    hits += [Hit(position, index, *found) for found in self._hits(self._checks[position], index, file)]
                except TimeoutError:
                    too_slow.append(position)
                except Unreadable as unreadable:
                    problem = unreadable
        undecided = [it for entry, it in plan.import_entries if _depends_on_tree(entry, path, file.language)]
        if not (hits or too_slow or problem or undecided):
            return plan.outcome
        return plan.outcome._replace(
            hits=tuple(hits),
            undecided=tuple(undecided),
            imports=tuple(file.imports) if undecided else (),
            waivers=tuple(file.waivers()) if file.is_utf16 or has(b"magi-lint") else (),
            cause=problem.cause if problem else "",
            line=problem.line if problem else 1,
            too_slow=tuple(too_slow),
        )

    def __call__(self, path: str, positions: tuple[int, ...], data: bytes) -> Outcome:
        with language.use_language(self._language):
            return self.examine(path, positions, data)

    def _pattern(self, source: str) -> TextPattern:
        if source not in self._patterns:
            self._patterns[source] = TextPattern(source)
        return self._patterns[source]

    def _hits(self, check: Check, index: int, file: _File) -> Iterator[tuple[Span | None, str]]:
        kind, value = check.kind, check.values[index]
        if kind == "forbid-import":
            if not is_local(value):
                yield from forbidden_imports(file.imports, partial(imports.covers, value))
        elif kind == "forbid-code":
            yield from _code_matches(check, value, file)
        elif kind == "forbid-text":
            yield from self._text_matches(value, file)
        elif kind == "require-text":
            is_plain = patterns.plain_start(value) == value
            if not ((is_plain and file.surely_contains(value)) or self._pattern(value).search(file.text)):
                yield None, ""
        elif kind.endswith("-dependency"):
            yield from ((it.span, it.name) for it in file.dependencies if it.is_named(value))
        elif kind == "require-value":
            yield from _other_values(value, file.path, file.strict_text)
        elif covers(check.files[index], file.path) and (kind != "tested-by" or _has_test(value, file)):
            yield None, ""

    def _text_matches(self, source: str, file: _File) -> Iterator[tuple[Span, str]]:
        """The matches outside comments. The file is lexed only if some line matches with its comments in place."""
        forms = dict.fromkeys((source, patterns.allowing_a_comment(source)))
        for number in sorted({it for form in forms for it in self._pattern(form).matching_lines(file.text)}):
            directives = patterns.named_directives(source, file.lines[number - 1])
            is_named = any(file.is_in_directive(number, column) for column in directives)
            line = (file.lines if is_named else file.code_lines)[number - 1]
            # A comment is blanked out, and those blanks are not the line's own.
            line = line if line == file.lines[number - 1] else line.rstrip()
            if found := self._pattern(source).search(line):
                yield Span(number, *found), shorten(line[found[0] : found[1]].strip())

    def missed_example(self, check: Check, file_types: Sequence[str]) -> str | None:
        """The first example that the check does not catch. `file_types` are those of the files that it read."""
        return next((it for it in check.examples if not self._catches(check, it, file_types)), None)

    def _catches(self, check: Check, example: str, file_types: Sequence[str]) -> bool:
        kind, values = check.kind, check.values
        if kind in ("forbid-import", "forbid-code"):
            languages = [it for it in file_types or sorted(imports.IMPORT_LANGUAGES) if supports_language(check, it)]
            return any(_catches_in(check, example, written_in) for written_in in languages)
        if kind == "forbid-text":
            # A comment would be passed over. A bare `#fff` or `https://` is as likely a piece of a string.
            types = (file_types if _MAY_BE_COMMENT.match(example) else ()) or [""]
            files = (_File(f"example{syntax.suffix_for(it)}", example.encode()) for it in types)
            return any(any(self._text_matches(value, file)) for file in files for value in values)
        if kind == "require-value":
            return any(_lacks_value(values, f"example{suffix}", example) for suffix in (".json", ".toml", ".yaml"))
        if kind == "require-text":
            found = [bool(self._pattern(value).search(example)) for value in values]
        elif kind.endswith("-dependency"):
            found = [_names_in(value.rpartition(":")[2]) in _names_in(example) for value in values]
        elif kind == "tested-by":
            found = [_has_test(value, _File(value.partition("::")[0], example.encode())) for value in values]
        else:
            found = [covers(glob, example.strip()) for glob in check.files]
        return any(found) if kind.startswith("forbid") else not all(found)


def _code_matches(check: Check, value: str, file: _File) -> Iterator[tuple[Span, str]]:
    found: dict[tuple[int, int], tuple[Span, str]] = {}
    for node in patterns.find(
        _code_patterns(check, value, str(file.language)), file.trees(has_ellipsis="$$$" in value)
    ):
        start, end = node.range().start, node.range().end
        span = Span(start.line + 1, start.column, end.column if end.line == start.line else LINE_END)
        # Parts of the tree may be blanked, so the quotation comes from the file.
        written = "\n".join(file.lines[start.line : end.line + 1])[start.column :][
            : min(len(node.text()), _LONGEST_QUOTED)
        ]
        found.setdefault(span[:2], (span, shorten(" ".join(written.split()))))
    return iter(found.values())


def _other_values(value: str, path: str, text: str) -> Iterator[tuple[Span | None, str]]:
    from magi_lint.code.enforce.config_values import ConfigFile  # noqa: PLC0415  (loads the YAML library)

    for line, found in dict.fromkeys(ConfigFile(path, text).mismatches(*json.loads(value))):
        yield Span(line, 0, LINE_END) if line else None, shorten(found)


def _lacks_value(values: Sequence[str], path: str, text: str) -> bool:
    try:
        return any(any(_other_values(value, path, text)) for value in values)
    except Unreadable:
        return False


def _has_test(value: str, file: _File) -> bool:
    if file.language in imports.IMPORT_LANGUAGES:
        return named_tests.is_defined(value, file.root, file.text, file.language)
    code = "\n".join(file.code_lines)
    return any(all(word.search(code) for word in words) for words in named_tests.spellings(value))


def _names_in(text: str) -> str:
    """The package names in a piece of any manifest, normalised and each between spaces."""
    return " " + " ".join(re.findall(r"[a-z0-9@/-]+", re.sub(r"[-_.]+", "-", text.lower()))) + " "


def _catches_in(check: Check, example: str, written_in: str) -> bool:
    if check.kind == "forbid-code":
        return any(patterns.catches(_code_patterns(check, it, written_in), example, written_in) for it in check.values)
    found = imports.read_imports(syntax.parse(example, written_in), written_in)
    # Where a relative import leads depends on the file that it stands in, which an example lacks.
    return any(is_local(value) or imports.covers(value, it) for value in check.values for it in found)


def uncompiled_pattern(check: Check, file_types: Sequence[str]) -> str | None:
    """The first code pattern that does not parse in any of these languages."""
    languages = [it for it in file_types if it and not it.startswith(".")] or sorted(imports.IMPORT_LANGUAGES)
    return next(
        (value for value in check.values if not any(_code_patterns(check, value, it) for it in languages)), None
    )
