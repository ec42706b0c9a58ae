"""The direct dependencies that a manifest names, each at its place."""

import json
import posixpath
import tomllib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import accumulate
from re import Match
from typing import Any, NamedTuple
from xml.parsers import expat

from magi_lint.base import limits
from magi_lint.base.decoding import split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.folding import squeeze
from magi_lint.base.language import say, shorten
from magi_lint.base.paths import is_foreign
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.code.enforce.imports import matches_wildcard

_NPM_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_REQUIREMENT_LISTS = (
    "project.dependencies",
    "project.optional-dependencies.*",
    "dependency-groups.*",
    "tool.uv.dev-dependencies",
    "tool.pdm.dev-dependencies.*",
    "tool.hatch.envs.*.dependencies",
)
_POETRY_TABLES = ("tool.poetry.dependencies", "tool.poetry.dev-dependencies", "tool.poetry.group.*.dependencies")
_CARGO_TABLES = ("*dependencies", "target.*.*dependencies", "workspace.dependencies")
_MAVEN_PATHS = ("project/dependencies/dependency", "project/profiles/profile/dependencies/dependency")
#: What these blocks of a Gradle script name is no dependency of the project's code.
_OTHER_GRADLE_BLOCKS = frozenset({"buildscript", "constraints", "dependencyManagement", "components", "modules"})

#: One that is never closed matches too, or each quote in it would start a new search.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_JSON_COMMENT = pattern(rf"({_STRING})|//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)")
_TRAILING_COMMA = pattern(rf"({_STRING})|,(?=\s*+[\]}}])")
_JSON_TOKEN = pattern(rf"({_STRING})(\s*:)?|[{{}}]")
_LONG_STRING = r'"""(?:[^\\]|\\[\s\S])*?(?:"{3,5}|\Z)' + r"|'''[\s\S]*?(?:'{3,5}|\Z)"
_TOML_TOKEN = pattern(rf"#[^\n]*|({_LONG_STRING}|{_STRING}|'[^'\n]*'|[\w-]+)|[\[\]{{}}=,\n]")
_TOML_LINE = pattern(r"\(at line (\d+)")
_REQUIREMENT = pattern(r"\s*([A-Za-z0-9][\w.-]*+)(?=\s*(?:$|[\[(<>=!~;@#\\]|--))")
_EGG = pattern(r"[#&]egg=([\w.-]+)")
#: An option, a hash, a path, an address or a variable.
_NO_REQUIREMENT = pattern(r"\s*(?:$|[-#.$;]|\S*[/\\]|\S*\.(?:whl|zip|gz)\s*$)")
_GO_DIRECTIVE = pattern(r"\s*(\w+)\s*(\()?")
_GO_REQUIREMENT = pattern(r'\s*["`]?([^\s"`]+)["`]?\s+\S')
_GO_MAJOR = pattern(r"[./]v\d+$")
_PROPERTY = pattern(r"\$\{([^{}]*)\}")
_GRADLE_TOKEN = pattern(
    rf"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|{_LONG_STRING}|\b(?:exclude|because|project|files|fileTree)\b[^\n{{}})]*"
    r"""|(?:\bgroup\s*[:=]|(?:[iI]mplementation|\b(?:api|kapt|ksp)|Api|Only|Processor)\()\s*["'](?P<group>[\w.-]+)["']"""
    r"""\s*,\s*(?:name\s*[:=]\s*)?["'](?P<name>[\w.-]+)["']"""
    r"""|\bkotlin\("(?P<kotlin>[\w-]+)"|["'](?P<both>[\w.-]+:[\w.-]+)(?:[:@_$][^"'\n]*)?["']"""
    rf"|{_STRING}|'[^'\n]*'|(?:\b(?P<block>\w++)\s*+)?(?P<open>\{{)|(?P<close>\}})"
)
_GEM = pattern(
    r"(?m)^=begin[\s\S]*?(?:^=end|\Z)|#[^\n]*"
    r"""|(?:(?<![\w.:])gem|\.add_(?:runtime_|development_)?dependency)\s*\(?\s*(?:["']|%q[<({])([\w.-]+)"""
    rf"|{_STRING}|'[^'\n]*'"
)
_PYTHON_SEPARATORS = pattern(r"[-_.]+")


class Dependency(NamedTuple):
    name: str
    span: Span
    ecosystem: str
    #: Its other names: the key that renames it, a Maven artifact without its group, a Go path without its version.
    aliases: tuple[str, ...]

    def is_named(self, entry: str) -> bool:
        """Whether the entry names it, as its ecosystem compares names. `*` in the entry stands for any text."""
        wanted = self._comparable(entry)
        return any(matches_wildcard(self._comparable(name), wanted) for name in (self.name, *self.aliases))

    def _comparable(self, name: str) -> str:
        if self.ecosystem == "python":
            return _PYTHON_SEPARATORS.sub("-", name).lower()
        if self.ecosystem == "cargo":
            return name.replace("_", "-").lower()
        return name.lower() if self.ecosystem == "nuget" else name


class _Found(NamedTuple):
    name: str
    #: Where it is written: at this offset in the text, or the first place after it.
    offset: int
    aliases: tuple[str, ...] = ()


def ecosystem_of(path: str) -> str | None:
    """A manifest's ecosystem, such as `npm`; None for any other file."""
    found = _format_of(path)
    return found[0] if found else None


def may_be_other_text(path: str) -> bool:
    """Whether a file that cannot be parsed is no fault: test data, or prose such as `requirements/notes.txt`."""
    folder, name = posixpath.split(path)
    return is_foreign(folder) or (name.endswith(".txt") and not name.startswith("requirements"))


def read_dependencies(path: str, text: str) -> list[Dependency]:
    """The dependencies, in source order. Raises Unreadable for a manifest that cannot be parsed."""
    if (found := _format_of(path)) is None:
        return []
    ecosystem, read = found
    lines = split_lines(text)
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    if conflict := next((number for number, line in enumerate(lines, 1) if line.startswith("<<<<<<< ")), None):
        raise Unreadable(say("it has an unresolved merge conflict"), conflict)
    dependencies = []
    for name, offset, aliases in sorted(read("\n".join(lines)), key=lambda one: one.offset):
        number = bisect_right(starts, offset)
        line, column = lines[number - 1], offset - starts[number - 1]
        written = next((form for form in (name, *aliases) if line.startswith(form, column)), line[column:])
        dependencies.append(Dependency(name, Span(number, column, column + len(written)), ecosystem, aliases))
    return dependencies


def parse_data(path: str, text: str) -> Any:
    """Parses a `.toml` file as TOML, and any other as JSON with comments and trailing commas. Raises Unreadable."""
    try:
        if not path.endswith(".toml"):
            return json.loads(_plain_json(text))
        list(_toml_words(text))  # it enforces the limits
        return tomllib.loads(text)
    except json.JSONDecodeError as error:
        raise Unreadable(say("it is not JSON from column {column} on", column=error.colno), error.lineno) from None
    except tomllib.TOMLDecodeError as error:
        line = _TOML_LINE.search(str(error))
        cause = say("it is not TOML: {cause}", cause=shorten(str(error).rpartition(" (at ")[0]))
        raise Unreadable(cause, int(line[1]) if line else text.rstrip("\n").count("\n") + 1) from None
    except (ValueError, RecursionError):
        raise Unreadable(say("it holds a number too long, or nesting too deep, to read")) from None


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _plain_json(text: str) -> str:
    """The text with comments and trailing commas replaced by spaces, so that positions do not change."""

    def blank(found: Match[str]) -> str:
        return found[1] or "\n".join(" " * len(line) for line in found[0].split("\n"))

    return _TRAILING_COMMA.sub(blank, _JSON_COMMENT.sub(blank, text))


def _package_json(text: str) -> Iterator[_Found]:
    manifest = parse_data("package.json", text)
    if not isinstance(manifest, dict):
        raise Unreadable(say("it holds no JSON object"))
    keys: list[str] = []
    for token in _JSON_TOKEN.finditer(_plain_json(text)):
        if not token[1]:
            keys = [*keys, ""] if token[0] == "{" else keys[:-1]
        elif token[2]:
            keys[-1] = json.loads(token[1])
            if keys[0] in _NPM_TABLES and keys[1:] and not keys[2:] and isinstance(manifest[keys[0]], dict):
                name, version = keys[1], str(manifest[keys[0]].get(keys[1]))
                # `"cache": "npm:redis@4"` installs redis.
                real = version[4:5] + version[5:].partition("@")[0] if version.startswith("npm:") else name
                yield _Found(real, token.start() + 1, (name,) * (real != name))


def _toml_words(text: str) -> Iterator[tuple[str, int, tuple[str, ...]]]:
    """Each key and string with its offset, and the full key of its statement so far. tomllib keeps no positions."""
    table: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    depth = run = 0
    is_header = is_value = False
    for token in _TOML_TOKEN.finditer(text):
        run = run + 1 if token[1] else 0
        if max(run, depth) > limits.YAML_DEPTH:  # tomllib takes time with the square of a dotted key's length
            limits.enforce(max(run, depth), limits.YAML_DEPTH, say("levels of nesting"), _line_at(text, token.start()))
        if token[1]:
            word = token[1].strip(token[1][0]) if token[1][0] in "\"'" else token[1]
            key = key if is_value else (*key, word)
            yield word, token.start() + token[1].index(word), key if is_header else table + key
        elif token[0] in "[]{}":
            is_header = not is_value
            depth += 1 if token[0] in "[{" else -1
        elif token[0] == "=":
            is_value = True
        elif token[0] == "\n" and depth <= 0:
            table, key, is_header, is_value = key if is_header else table, (), False, False


class _Toml:
    def __init__(self, text: str) -> None:
        self._data = parse_data(".toml", text)
        self._places: dict[str, list[tuple[int, tuple[str, ...]]]] = {}
        for word, offset, key in _toml_words(text):
            name = _REQUIREMENT.match(word)
            self._places.setdefault(name[1] if name else word, []).append(
                (offset + (name.start(1) if name else 0), key)
            )

    def items(self, *paths: str) -> Iterator[tuple[tuple[str, ...], Any]]:
        """The keys and value of everything at these dotted paths. `*` stands for any text in a key."""
        for path in paths:
            found: list[tuple[tuple[str, ...], Any]] = [((), self._data)]
            for step in path.split("."):
                tables = [(keys, value) for keys, value in found if isinstance(value, dict)]
                found = [
                    ((*keys, key), table[key]) for keys, table in tables for key in table if fnmatchcase(key, step)
                ]
            yield from found

    def offset(self, word: str, keys: tuple[str, ...]) -> int:
        """Where a word is written in the statement that sets these keys. Each place is given once."""
        places = self._places.get(word, [])
        place = next((place for place in places if place[1] == keys[: len(place[1])] and place[1]), None)
        if place:
            places.remove(place)
        return place[0] if place else 0


def _pyproject(text: str) -> Iterator[_Found]:
    toml = _Toml(text)
    for keys, requirements in toml.items(*_REQUIREMENT_LISTS):
        for requirement in requirements if isinstance(requirements, list) else ():
            if isinstance(requirement, str) and (name := _REQUIREMENT.match(requirement)):
                yield _Found(name[1], toml.offset(name[1], keys))
    for keys, _ in toml.items(*(f"{table}.*" for table in _POETRY_TABLES)):
        if keys[-1] != "python":
            yield _Found(keys[-1], toml.offset(keys[-1], keys))


def _cargo(text: str) -> Iterator[_Found]:
    toml = _Toml(text)
    for keys, value in toml.items(*(f"{table}.*" for table in _CARGO_TABLES)):
        name = str(value.get("package", keys[-1])) if isinstance(value, dict) else keys[-1]
        yield _Found(name, toml.offset(keys[-1], keys), (keys[-1],) * (name != keys[-1]))


def _gradle_catalog(text: str) -> Iterator[_Found]:
    toml = _Toml(text)
    for keys, value in toml.items("libraries.*"):
        module = (
            value.get("module") or f"{value.get('group')}:{value.get('name')}" if isinstance(value, dict) else value
        )
        group, artifact, *_ = f"{module}:".split(":")
        yield _Found(f"{group}:{artifact}", toml.offset(keys[-1], keys), (artifact,))


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines = text.split("\n")
    return zip(accumulate((len(line) + 1 for line in lines), initial=0), lines, strict=False)


def _requirements(text: str) -> list[_Found]:
    found: list[tuple[_Found, list[str]]] = []
    is_continued = False
    for offset, line in _lines(text):
        code, _, comment = f" {line}".partition(" #")
        name = _EGG.search(code[1:]) or (_REQUIREMENT.match(code[1:]) if not is_continued else None)
        if name and not name[1].endswith((".whl", ".zip", ".gz")):
            found.append((_Found(name[1], offset + name.start(1)), []))
        elif not is_continued and not _NO_REQUIREMENT.match(code):
            raise Unreadable(say("`{text}` is no requirement", text=shorten(line.strip())), _line_at(text, offset))
        if found and comment and (name or line[:1].isspace()):
            found[-1][1].extend(comment.split())
        is_continued = code.rstrip().endswith("\\")
    # pip-compile says after `via` what asked for each: a file (`-r x.in`, `app (pyproject.toml)`), or other packages.
    listed = {squeeze(one.name) for one, _ in found}
    return [one for one, words in found if not _is_indirect(words, listed)]


def _is_indirect(comment: list[str], listed: set[str]) -> bool:
    """Whether a comment says that only other packages asked for it. A compiled file lists those packages too."""
    is_from_a_file = "-r" in comment or any("(" in word for word in comment)
    return comment[:1] == ["via"] and not is_from_a_file and not listed.isdisjoint(map(squeeze, comment[1:]))


def _go_mod(text: str) -> Iterator[_Found]:
    block, opened = "", 0
    for offset, line in _lines(text):
        code, _, comment = line.partition("//")
        directive = None if block else _GO_DIRECTIVE.match(code)
        if block and code.strip() == ")":
            block = ""
        elif directive and directive[2]:
            block, opened = "" if ")" in code else directive[1], offset
        elif (directive[1] if directive else block) == "require" and code.strip():
            if not (module := _GO_REQUIREMENT.match(code, directive.end() if directive else 0)):
                raise Unreadable(say("`{text}` is no requirement", text=shorten(line.strip())), _line_at(text, offset))
            if comment.replace(";", " ").split()[:1] != ["indirect"]:
                yield _Found(module[1], offset + module.start(1), (_GO_MAJOR.sub("", module[1]),))
    if block:
        raise Unreadable(say("this bracket is never closed"), _line_at(text, opened))


class _Element(NamedTuple):
    #: The tags from the root down to it, joined by `/`.
    path: str
    attributes: dict[str, str]
    offset: int
    texts: list[str]

    @property
    def text(self) -> str:
        return "".join(self.texts).strip()


def _elements(text: str) -> list[_Element]:
    starts = [offset for offset, _ in _lines(text)]
    elements: list[_Element] = []
    stack: list[_Element] = []
    parser = expat.ParserCreate()

    def start(tag: str, attributes: dict[str, str]) -> None:
        limits.enforce(len(stack), limits.YAML_DEPTH, say("levels of nesting"), parser.CurrentLineNumber)
        offset = starts[parser.CurrentLineNumber - 1] + parser.CurrentColumnNumber
        stack.append(_Element(f"{stack[-1].path}/{tag}" if stack else tag, attributes, offset, []))
        elements.append(stack[-1])

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: stack.pop()
    parser.CharacterDataHandler = lambda data: stack[-1].texts.append(data)
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise Unreadable(say("it is not XML: {cause}", cause=expat.ErrorString(error.code)), error.lineno) from None
    return elements


def _pom(text: str) -> Iterator[_Found]:
    elements = _elements(text)
    properties = {it.path.replace("project/properties/", "").replace("/", "."): it.text for it in elements}
    declared: list[dict[str, _Element]] = []
    for element in elements:
        parent, _, tag = element.path.rpartition("/")
        if element.path in _MAVEN_PATHS:
            declared.append({})
        elif parent in _MAVEN_PATHS:
            declared[-1][tag] = element
    for fields in (fields for fields in declared if "artifactId" in fields):
        element = fields["artifactId"]
        written = (fields["groupId"].text if "groupId" in fields else "", element.text)
        group, artifact = (_PROPERTY.sub(lambda name: properties.get(name[1], name[0]), part) for part in written)
        yield _Found(f"{group}:{artifact}", text.find(">", element.offset) + 1, (artifact,))


def _csproj(text: str) -> Iterator[_Found]:
    for element in _elements(text):
        if element.path.endswith(("ItemGroup/PackageReference", "ItemGroup/Reference")):
            # An assembly's version and key follow its name, after commas.
            items = element.attributes.get("Include", "").split(";")
            for name in filter(None, (item.partition(",")[0].strip() for item in items)):
                yield _Found(name, max(text.find(name, element.offset), element.offset))


def _gradle(text: str) -> Iterator[_Found]:
    blocks: list[str] = []
    for token in _GRADLE_TOKEN.finditer(text):
        if token["open"]:
            blocks.append(token["block"] or "")
            if len(blocks) > limits.YAML_DEPTH:
                limits.enforce(len(blocks), limits.YAML_DEPTH, say("levels of nesting"), _line_at(text, token.start()))
        elif token["close"]:
            del blocks[-1:]
        elif token.lastgroup and "dependencies" in blocks and _OTHER_GRADLE_BLOCKS.isdisjoint(blocks):
            names = {
                "both": token["both"],
                "name": f"{token['group']}:{token['name']}",
                "kotlin": f"org.jetbrains.kotlin:kotlin-{token['kotlin']}",
            }
            name = names[token.lastgroup]
            yield _Found(name, token.start(token.lastgroup), (name.partition(":")[2],))


def _gems(text: str) -> Iterator[_Found]:
    return (_Found(token[1], token.start(1)) for token in _GEM.finditer(text) if token[1])


_Reader = Callable[[str], Iterable[_Found]]
#: The names of manifests, their ecosystem and their reader.
_FORMATS: tuple[tuple[str, str, _Reader], ...] = (
    (r"package\.json", "npm", _package_json),
    (r"pyproject\.toml", "python", _pyproject),
    (r"(?:requirements/[^/]*|(?:[^/]*[-_])?requirements[^/]*)\.(?:txt|in)", "python", _requirements),
    (r"Cargo\.toml", "cargo", _cargo),
    (r"go\.mod", "go", _go_mod),
    (r"pom\.xml", "maven", _pom),
    (r"[^/]+\.gradle(?:\.kts)?", "maven", _gradle),
    (r"[^/]+\.versions\.toml", "maven", _gradle_catalog),
    (r"Gemfile|gems\.rb|[^/]+\.gemspec", "gem", _gems),
    (r"[^/]+\.(?:cs|fs|vb)proj|Directory\.Build\.props", "nuget", _csproj),
)
_MANIFEST_NAME = pattern("|".join(f"({names})" for names, _, _ in _FORMATS))


def _format_of(path: str) -> tuple[str, _Reader] | None:
    folder, name = posixpath.split(path)
    found = _MANIFEST_NAME.fullmatch(name) or _MANIFEST_NAME.fullmatch(f"{posixpath.basename(folder)}/{name}")
    return _FORMATS[found.lastindex - 1][1:] if found and found.lastindex else None
