"""The imports of a source file, read as code through ast-grep."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.base.span import LINE_END, Span
from magi_lint.base.storage import storable
from magi_lint.code.enforce.syntax import parse

if TYPE_CHECKING:
    from ast_grep_py import SgNode

SCRIPT_LANGUAGES = frozenset({"javascript", "typescript", "tsx"})
#: In the others, a module's name is a path.
_SEPARATORS = {"python": ".", "java": ".", "kotlin": ".", "csharp": ".", "rust": "::"}
#: After a syntax error, so many statements are parsed again by themselves, each of at most so many lines.
_MOST_RETRIES, _LONGEST_STATEMENT = 200, 60
_DEEPEST_USE = 50

_IMPORT_LINE = pattern(r"\s*(?:import|from|export [*{]|(?:pub )?use|extern crate|(?:global )?using|require\w*)[ (\"']")
_NO_NAME = pattern(r"(?s)/\*.*?\*/|//[^\n]*|<.*|[\s`\\@]|global::|r#")
_ENTRY_SEPARATOR = pattern(r"\.|::|/")
#: `node:fs`, `npm:redis@4` and `icon.svg?raw` are `fs`, `redis` and `icon.svg`.
_SCRIPT_EXTRAS = pattern(r"^(?:node|npm|jsr):|(?<=[^/:])@[\d^~][^/]*|\?.*")
_GO_VERSION = pattern(r"\.v\d+(?=/|$)")


@storable
class Import(NamedTuple):
    #: As it is written. A relative one starts with a dot, or in Rust with `crate`, `self` or `super`.
    module: str
    span: Span
    #: What it takes from the module, any of which may be a module too: `b` in `from a import b`.
    names: tuple[str, ...]
    language: str

    @property
    def full_names(self) -> list[str]:
        """The module, and each of `names` joined to it."""
        separator = "" if self.module.endswith(".") else _SEPARATORS.get(self.language, "/")
        return [self.module, *(self.module + separator + name for name in self.names)]


#: A module, the node that names it, and the names that are taken from it.
_Found = tuple[str, "SgNode", Sequence[str]]


def read_imports(root: "SgNode", language: str) -> list[Import]:
    """The imports, in source order. One that starts a line is found even after a syntax error."""
    found = _imports_under(root, language)
    if root.kind() == "ERROR" or root.find(kind="ERROR"):
        found += _imports_after_errors(root, language, found)
    return sorted(dict.fromkeys(found), key=lambda one: one.span)


def covers(entry: str, found: Import) -> bool:
    """Whether an import names this module or one below it."""
    if found.module.startswith((".", "/")):
        return False
    if separator := _SEPARATORS.get(found.language):
        wanted = _ENTRY_SEPARATOR.split(entry.replace("-", "_") if found.language == "rust" else entry)
        return any(starts_with(name.split(separator), wanted) for name in found.full_names)
    names = {found.module}
    if found.language in SCRIPT_LANGUAGES:
        names.add(_SCRIPT_EXTRAS.sub("", found.module))
        entry = entry if "*" in entry else entry.removeprefix("node:")
    else:
        names.add(_GO_VERSION.sub("", found.module) if found.language == "go" else found.module.removesuffix(".rb"))
    return any(starts_with(name.split("/"), entry.split("/")) for name in names)


def starts_with(parts: Sequence[str], wanted: Sequence[str]) -> bool:
    return matched_length(parts, wanted) is not None


def matched_length(parts: Sequence[str], wanted: Sequence[str]) -> int | None:
    """How many of a name's first parts these match, at the least; None if they do not. `**` is any number of parts."""
    ends = [0]
    # An empty last part, as after a final `/`, asks for nothing.
    for step in wanted[:-1] if wanted[1:] and not wanted[-1] else wanted:
        if step == "**":
            ends = list(range(ends[0], len(parts) + 1))
        elif not (ends := [end + 1 for end in ends if end < len(parts) and matches_wildcard(parts[end], step)]):
            return None
    return ends[0]


def matches_wildcard(name: str, wanted: str) -> bool:
    """`*` is the only wildcard, and stays within one part of a name."""
    return fnmatchcase(name, wanted.replace("[", "[[]").replace("?", "[?]")) if "*" in wanted else name == wanted


def _imports_under(root: "SgNode", language: str, first_line: int = 1) -> list[Import]:
    imports = []
    for module, node, names in _READERS[language](root):
        place = node.range()
        end = place.end.column if place.end.line == place.start.line else LINE_END
        if module:
            imports.append(
                Import(module, Span(first_line + place.start.line, place.start.column, end), tuple(names), language)
            )
    return imports


def _imports_after_errors(root: "SgNode", language: str, known: list[Import]) -> list[Import]:
    """The imports that the parser skipped after an error. Each line that looks like one is parsed by itself."""
    skipped = {one.span.line for one in known}
    for node in root.find_all({"rule": {"regex": r"\A(?:/\*|=begin|<<|[A-Za-z@$#]{0,3}[\"'`])[^\n]*\n"}}):
        if any(word in node.kind() for word in ("comment", "string", "heredoc")):
            skipped.update(range(node.range().start.line + 2, node.range().end.line + 2))
    lines = [""] * root.range().start.line + root.text().split("\n")
    starts = (place for place, line in enumerate(lines) if place + 1 not in skipped and _IMPORT_LINE.match(line))
    found = []
    for start in islice(starts, _MOST_RETRIES):
        text = "\n".join([lines[start].lstrip(), *lines[start + 1 : start + _LONGEST_STATEMENT]])
        attempts = (parse(source, language).child(0) for source in (lines[start].lstrip(), text))
        imports = next(filter(None, (_imports_under(node, language, start + 1) for node in attempts if node)), [])
        found += [
            one._replace(span=Span(one.span.line, 0, LINE_END)) for one in imports if one.span.line not in skipped
        ]
    return found


def _nodes(root: "SgNode", *kinds: str) -> list["SgNode"]:
    return root.find_all(any=[{"kind": kind} for kind in kinds])


def _parts(node: "SgNode | None") -> list["SgNode"]:
    """A node's children, without punctuation and comments."""
    return [child for child in node.children() if child.is_named() and "comment" not in child.kind()] if node else []


def _name(node: "SgNode | None") -> str:
    """A qualified name, without spaces, comments, quoting and type arguments."""
    return _NO_NAME.sub("", node.text()) if node else ""


def _literal(node: "SgNode | None") -> str:
    """The text of a string; empty for anything else, and for a string with a substitution."""
    if node is None or "string" not in node.kind():
        return ""
    pieces = [part for part in _parts(node) if not part.kind().endswith(("_start", "_end"))]
    is_plain = all(part.kind().endswith(("_content", "_fragment")) for part in pieces)
    return "".join(part.text() for part in pieces) if is_plain else ""


def _arguments_of_calls(
    root: "SgNode", kind: str, field: str, callee: str
) -> Iterator[tuple["SgNode", list["SgNode"]]]:
    rule: Any = {"kind": kind, "has": {"field": field, "regex": f"^(?:{callee})$"}}
    for call in root.find_all({"rule": rule}):
        if arguments := _parts(call.field("arguments")):
            yield call, arguments


def _python(root: "SgNode") -> Iterator[_Found]:
    for node in _nodes(root, "import_statement", "import_from_statement", "future_import_statement"):
        items = [item.field("name") or item for item in node.field_children("name")]
        if node.kind() == "import_statement":
            yield from ((_name(item), item, ()) for item in items)
        elif module := node.field("module_name") or node.child(1):
            yield _name(module), module, list(map(_name, items)) or ["*"]
    for _, arguments in _arguments_of_calls(root, "call", "function", r"__import__|(?:importlib\.)?import_module"):
        # A relative name counts from an argument, and not from this file.
        if not (name := _literal(arguments[0])).startswith("."):
            yield name, arguments[0], ()


def _script(root: "SgNode") -> Iterator[_Found]:
    for node in _nodes(root, "import_statement", "export_statement"):
        clause = next((part for part in _parts(node) if part.kind() == "import_require_clause"), node)
        if source := clause.field("source"):
            yield _literal(source), source, ()
    for _, arguments in _arguments_of_calls(root, "call_expression", "function", r"import|(?:module\.)?require"):
        yield _literal(arguments[0]), arguments[0], ()


def _go(root: "SgNode") -> Iterator[_Found]:
    paths = (node.field("path") for node in _nodes(root, "import_spec"))
    return ((_literal(path), path, ()) for path in paths if path)


def _jvm(root: "SgNode", kind: str) -> Iterator[_Found]:
    for node in _nodes(root, kind):
        if parts := _parts(node):
            is_wildcard = parts[-1].kind() in ("asterisk", "wildcard_import")
            yield _name(parts[0]), parts[0], ["*"] * is_wildcard


def _csharp(root: "SgNode") -> Iterator[_Found]:
    # In `using Alias = A.B;` the alias comes first.
    return ((_name(parts[-1]), parts[-1], ()) for parts in map(_parts, _nodes(root, "using_directive")) if parts)


def _ruby(root: "SgNode") -> Iterator[_Found]:
    for call, arguments in _arguments_of_calls(root, "call", "method", "require(?:_relative|_dependency)?|autoload"):
        if _name(call.field("receiver")) in ("", "Kernel") and (module := _literal(arguments[-1])):
            is_relative = _name(call.field("method")) == "require_relative" and not module.startswith(".")
            yield "./" * is_relative + module, arguments[-1], ()


def _rust(root: "SgNode") -> Iterator[_Found]:
    modules = {_name(node.field("name")) for node in _nodes(root, "mod_item")}
    aliases = set()
    for node in _nodes(root, "use_declaration"):
        argument = node.field("argument")
        for tree in _parts(argument) if argument and argument.kind() == "use_list" else filter(None, [argument]):
            leaves = list(_use_leaves(tree, ()))
            aliases |= {alias for path, alias in leaves if path != (alias,)}
            shared = len(posixpath.commonprefix([path for path, _ in leaves])) if leaves else 0
            names = ["::".join(path[shared:]) for path, _ in leaves if path[shared:]]
            yield _rust_module(leaves[0][0][:shared] if leaves else (), tree, modules), tree, names
    for node in _nodes(root, "extern_crate_declaration"):
        if name := node.field("name"):
            yield _name(name), name, ()
    # A crate needs no `use`: any path may start with its name. Each path counts once.
    seen = set()
    paths: Any = {"any": [{"kind": "scoped_identifier"}, {"kind": "scoped_type_identifier"}], "regex": "^(?:::)?[a-z_]"}
    inner: Any = {"any": [{"inside": paths}, {"inside": {"kind": "use_declaration", "stopBy": "end"}}]}
    outermost: Any = {**paths, "not": inner}
    written = [(node, _name(node)) for node in root.find_all({"rule": outermost})]
    for node, text in (*written, *_paths_in_macros(root)):
        path = tuple(filter(None, text.split("::")))
        if path and path[0] not in aliases and path not in seen:
            seen.add(path)
            yield _rust_module(path, node, modules), node, ()


def _paths_in_macros(root: "SgNode") -> Iterator[tuple["SgNode", str]]:
    """The `a::b` paths in the arguments of macros and attributes, which the parser leaves as plain tokens."""
    colons = {"regex": "^::$"}
    first: Any = {"inside": {"kind": "token_tree"}, "precedes": colons, "not": {"follows": colons}, "regex": "^[a-z_]"}
    for node in root.find_all({"rule": first}):
        name, last = node.text(), node
        while (joint := last.next()) and joint.text() == "::" and (part := joint.next()) and part.text().isidentifier():
            name, last = f"{name}::{part.text()}", part
        yield node, name


def _use_leaves(tree: "SgNode", above: tuple[str, ...], depth: int = 0) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each path of a `use`, and the name that it binds."""
    kind = tree.kind()
    own = _name(tree.field("path") if kind in ("scoped_use_list", "use_as_clause") else tree)
    path = above if kind == "use_list" or (above and own == "self") else (*above, *filter(None, own.split("::")))
    if kind not in ("use_list", "scoped_use_list"):
        yield path, _name(tree.field("alias")) or "".join(path[-1:])
    elif depth < _DEEPEST_USE:
        for inner in _parts(tree.field("list") or tree):
            yield from _use_leaves(inner, path, depth + 1)


def _rust_module(path: Sequence[str], node: "SgNode", modules: set[str]) -> str:
    """A path as it reads from the top of its file. `modules` are those that the file declares."""
    path = list(path)
    if path[:1] == ["super"]:
        for _ in (above for above in node.ancestors() if above.kind() == "mod_item"):
            path = (path[1:] if path[1:2] == ["super"] else ["self", *path[1:]]) if path[0] == "super" else path
    elif path and path[0] in modules and not node.text().startswith("::"):
        path.insert(0, "self")
    return "::".join(path)


_READERS: dict[str, Callable[["SgNode"], Iterator[_Found]]] = {
    "python": _python,
    **dict.fromkeys(SCRIPT_LANGUAGES, _script),
    "go": _go,
    "java": lambda root: _jvm(root, "import_declaration"),
    "kotlin": lambda root: _jvm(root, "import_header"),
    "rust": _rust,
    "csharp": _csharp,
    "ruby": _ruby,
}
IMPORT_LANGUAGES = frozenset(_READERS)
