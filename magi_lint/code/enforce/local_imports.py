"""Which files of the repository an import leads to, by each language's own way of finding a module."""

import posixpath
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property
from typing import Any

from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import VENDORED, is_foreign, leaves_root, normalise_path, path_key
from magi_lint.base.pattern import pattern, unicode_pattern
from magi_lint.code.enforce.imports import SCRIPT_LANGUAGES, Import, covers, matched_length
from magi_lint.code.enforce.manifests import parse_data
from magi_lint.code.enforce.syntax import language_of

_SCRIPT_SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".json", ".vue", ".svelte")
_PYTHON_SUFFIXES = ("/__init__.py", ".py", ".pyi")
_PYTHON_PROJECTS = ("pyproject.toml", "setup.py", "setup.cfg")
#: Their modules are named by a declaration in the file, and not by where it lies.
_DECLARING = {"java": "jvm", "kotlin": "jvm", "csharp": "csharp"}
_FRAMEWORK_NAMESPACES = ("System", "Microsoft")
_LONGEST_EXTENDS = 10

_GO_MODULE = pattern(r'(?m)^[ \t]*module[ \t]+"?([^\s"]+)')
_PACKAGE = unicode_pattern(r"(?m)^[ \t]*(?:package|namespace)[ \t]+([\w.`]+)")
_DECLARATION = unicode_pattern(
    r"\b(?:class|interface|enum|record|struct|object|typealias)[ \t]+(?:class[ \t]+)?(\w+)"
    r"|(?m:^)(?:\w+ ){0,4}(?:fun|val|var) (?:<[^\n>]{0,80}> )?(?:[\w<>?]{1,80}\.)?(\w+)"
)
_SOURCE_ROOT = pattern(r"^(?:.*/)?(?:java|kotlin)/|^(?:.*/)?src/")
_COMPILED_SUFFIX = pattern(r"\.[cm]?jsx?$")


def _join(*parts: str) -> str:
    return normalise_path(posixpath.join(*parts))


def _folder(path: str) -> str:
    return posixpath.dirname(path) or "."


def _folders_above(path: str) -> Iterator[str]:
    """The folders above a path, from the nearest to the root, which is `.`."""
    while path not in (".", "/"):
        path = _folder(path)
        yield path


def _table(value: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _strings(value: Any) -> list[str]:
    """Every string in a value, as under the conditions of `exports`."""
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _strings(item)]
    return [value] if isinstance(value, str) else []


def _aliased(name: str, aliases: dict[str, Any]) -> list[str]:
    """The targets of a name under `paths`, `exports` or `imports`. Of the keys with a `*`, the longest prefix wins."""
    if name in aliases:
        return _strings(aliases[name])
    for key in sorted(aliases, key=lambda key: -key.find("*")):
        before, star, after = key.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            return [text.replace("*", name[len(before) : len(name) - len(after)]) for text in _strings(aliases[key])]
    return []


class LocalImports:
    """Resolves imports among `files`. `read` gives a file's text, or None; it is called only when needed."""

    def __init__(self, files: Collection[str], read: Callable[[str], str | None]) -> None:
        self._listed = files
        self._read = read
        #: The configs and manifests that were needed and could not be parsed, so that their aliases are unknown.
        self.unparsed: dict[str, Unreadable] = {}
        self._data = cache(self._parse)
        self._tsconfigs = cache(self._tsconfigs_for)
        self._declared = cache(self._declared_under)
        self._targets = cache(self._resolve)

    def covers(self, entry: str, path: str, found: Import) -> bool:
        """Whether an import in `path` is one that the entry names: a `./` folder or file, or else a module."""
        path = path_key(path)
        if not entry.startswith("./"):
            return covers(entry, self._absolute(path, found))
        own = part_named(entry, path)  # whose files may import each other
        if family := _DECLARING.get(found.language):
            packages, members = self._declared(entry, family, own)
            parts = found.module.split(".")
            return found.module in packages or any(".".join(parts[: end + 1]) in members for end in range(len(parts)))
        # Only in Rust does the file's own name matter.
        source = path if found.language == "rust" else _join(_folder(path), "_")
        targets = [target for name in found.full_names for target in self._targets(found.language, source, name)]
        return any(part_named(entry, target) not in (None, own) for target in targets)

    def _resolve(self, language: str, path: str, name: str) -> list[str]:
        """The files that importing `name` in `path` loads. For an absent local module, the path that it would have."""
        if language in SCRIPT_LANGUAGES:
            return self._script(path, name.partition("?")[0])
        resolve = {"python": self._python, "go": self._go, "rust": self._rust, "ruby": self._ruby}.get(language)
        return resolve(path, name) if resolve else []

    @cached_property
    def _files(self) -> dict[str, str]:
        """Each file's own name, by the form in which paths are compared."""
        return {path_key(path): path for path in self._listed}

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        """Every folder, with the files that lie directly in it."""
        folders: dict[str, list[str]] = {}
        for path in self._files:
            folders.setdefault(_folder(path), []).append(path)
        return {above: [] for folder in folders for above in _folders_above(folder)} | folders

    def _folders_with(self, *names: str) -> list[str]:
        """The folders that hold a file of one of these names, outside vendored code."""
        paths = (path for path in self._files if path.rpartition("/")[2] in names)
        return sorted({_folder(path) for path in paths if VENDORED.isdisjoint(path.split("/"))})

    def _nearest(self, path: str, *names: str) -> str | None:
        return self._first_file(_join(folder, name) for folder in _folders_above(path) for name in names)

    def _first_file(self, paths: Iterable[str]) -> str | None:
        return next(filter(self._files.__contains__, paths), None)

    def _text(self, path: str) -> str:
        return (self._read(self._files[path]) if path in self._files else None) or ""

    def _parse(self, path: str) -> dict[str, Any]:
        try:
            return _table(parse_data(path, self._text(path)))
        except Unreadable as problem:
            self.unparsed[self._files[path]] = problem
            return {}

    # Python

    def _is_package(self, folder: str) -> bool:
        return _join(folder, "__init__.py") in self._files

    @cached_property
    def _python_roots(self) -> list[str]:
        projects = [".", *self._folders_with(*_PYTHON_PROJECTS)]
        parents = map(_folder, self._folders_with("__init__.py"))
        sources = sorted(folder for folder in self._python_folders if posixpath.basename(folder) == "src")
        of_projects = (_join(folder, name) for folder in projects for name in ("src", "."))
        roots = dict.fromkeys((*of_projects, *parents, *sources))
        return [root for root in roots if root in self._folders and not self._is_package(root) and not is_foreign(root)]

    def _python(self, path: str, name: str) -> list[str]:
        dotted = name.lstrip(".").removesuffix("*").rstrip(".")
        top = dotted.partition(".")[0]
        if dots := len(name) - len(name.lstrip(".")):
            roots = [_join(_folder(path), *[".."] * (dots - 1))]
        elif top in sys.stdlib_module_names:
            return []
        else:
            own = [folder for folder in _folders_above(path) if folder == "." or not self._is_package(folder)]
            roots = [root for root in (*own, *self._python_roots) if self._has_python_module(_join(root, top))]
        stems = [_join(root, *dotted.split(".")) for root in roots]
        file = self._first_file(stem.removeprefix("./") + suffix for stem in stems for suffix in _PYTHON_SUFFIXES)
        return [file] if file else [stem for stem in stems if stem in self._folders][:1] or stems[:1]

    def _has_python_module(self, stem: str) -> bool:
        """Whether `stem` is a module or a package. A folder with no Python in it, such as `redis/`, is neither."""
        return stem in self._python_folders or any(stem + suffix in self._files for suffix in _PYTHON_SUFFIXES)

    @cached_property
    def _python_folders(self) -> set[str]:
        folders = {_folder(path) for path in self._files if path.endswith((".py", ".pyi"))}
        return folders.union(*map(_folders_above, folders))

    def _absolute(self, path: str, found: Import) -> Import:
        """A relative Python import, as it reads from the top of its package."""
        name = found.module.lstrip(".")
        if found.language != "python" or name == found.module:
            return found
        base = _join(_folder(path), *[".."] * (len(found.module) - len(name) - 1))
        packages = [folder for folder in _folders_above(path) if self._is_package(folder)]
        roots = (folder for folder in _folders_above(base) if folder in self._python_roots)
        root = _folder(packages[-1]) if packages else next(roots, ".")
        return found._replace(module=f"{posixpath.relpath(base, root).replace('/', '.')}.{name}".removesuffix("."))

    # JavaScript and TypeScript

    def _script(self, path: str, name: str) -> list[str]:
        if name.startswith("."):
            stem = _join(_folder(path), name)
            return [self._script_file([stem]) or stem]
        aliased, based = [], []
        for base_url, paths_base, paths in self._tsconfigs(self._nearest(path, "tsconfig.json", "jsconfig.json")):
            aliased += [_join(base_url or paths_base, target) for target in _aliased(name, paths)]
            based += [_join(base_url, name)] if base_url else []
        if name.startswith("#") and (manifest := self._nearest(path, "package.json")):
            aliased += [_join(_folder(manifest), to) for to in _aliased(name, _table(self._data(manifest), "imports"))]
        packaged = self._in_workspace(name)
        file = self._script_file([*aliased, *based, *packaged])
        return [file] if file else packaged[-1:]

    def _script_file(self, stems: Iterable[str]) -> str | None:
        for stem in stems:
            sources = dict.fromkeys((stem, _COMPILED_SUFFIX.sub("", stem), _join(stem, "index")))
            if file := self._first_file([stem, *(one + suffix for one in sources for suffix in _SCRIPT_SUFFIXES)]):
                return file
        return None

    def _tsconfigs_for(self, path: str | None) -> list[tuple[str, str, dict[str, Any]]]:
        """`baseUrl`, the folder that `paths` count from without it, and `paths`; also of the configs it refers to."""
        if path is None:
            return []
        references = (self._config_named(path, name) for name in _strings(self._data(path).get("references")))
        return [self._compiler_options(config) for config in (path, *filter(None, references))]

    def _compiler_options(self, config: str) -> tuple[str, str, dict[str, Any]]:
        base_url, paths_base, paths, chain = "", "", {}, [config]
        for path in chain:
            options = _table(self._data(path), "compilerOptions")
            if not base_url and isinstance(options.get("baseUrl"), str):
                base_url = _join(_folder(path), options["baseUrl"])
            if not paths_base and "paths" in options:
                paths_base, paths = _folder(path), _table(options, "paths")
            if len(chain) < _LONGEST_EXTENDS:
                parents = reversed(_strings(self._data(path).get("extends")))
                chain += filter(None, (self._config_named(path, name) for name in parents))
        return base_url, paths_base, paths

    def _config_named(self, config: str, name: str) -> str | None:
        stems = (_join(_folder(config), name), *self._in_workspace(name))
        return self._first_file(
            normalise_path(stem + suffix) for stem in stems for suffix in ("", ".json", "/tsconfig.json")
        )

    @cached_property
    def _workspaces(self) -> dict[str, str]:
        """The folder of each npm package of the repository, by its name."""
        folders = [folder for folder in self._folders_with("package.json") if not is_foreign(folder)]
        return {str(self._data(_join(folder, "package.json")).get("name")): folder for folder in folders}

    def _in_workspace(self, name: str) -> list[str]:
        """Where a module of one of the repository's own packages may lie."""
        parts = name.split("/")
        length = 2 if name.startswith("@") else 1
        if (folder := self._workspaces.get("/".join(parts[:length]))) is None:
            return []
        manifest, inner = self._data(_join(folder, "package.json")), "/".join([".", *parts[length:]])
        declared = _aliased(inner, _table(manifest, "exports"))
        if inner == ".":
            declared = declared or _strings([manifest.get(key) for key in ("exports", "source", "module", "main")])
        return [_join(folder, target) for target in (*declared, f"src/{inner}", inner)]

    # Go, Rust and Ruby

    @cached_property
    def _go_modules(self) -> dict[str, str]:
        found = ((_GO_MODULE.search(self._text(_join(it, "go.mod"))), it) for it in self._folders_with("go.mod"))
        return {module[1]: folder for module, folder in found if module}

    def _go(self, path: str, name: str) -> list[str]:
        modules = [module for module in self._go_modules if f"{name}/".startswith(f"{module}/")]
        if name.startswith("."):
            folder = _join(_folder(path), name)
        elif module := max(modules, key=len, default=None):
            folder = _join(self._go_modules[module], "." + name.removeprefix(module))
        else:
            return []
        files = self._folders.get(folder, [])
        return [file for file in files if file.endswith(".go") and not file.endswith("_test.go")] or [folder]

    @cached_property
    def _crates(self) -> dict[str, str]:
        """The source folder of each library of the repository, by the name that code uses."""
        crates = {}
        for folder in self._folders_with("Cargo.toml"):
            manifest = self._data(_join(folder, "Cargo.toml"))
            if name := _table(manifest, "lib").get("name") or _table(manifest, "package").get("name"):
                crates[str(name).replace("-", "_")] = _join(folder, "src")
        return crates

    def _rust(self, path: str, name: str) -> list[str]:
        first, *parts = name.split("::")
        if first == "crate":
            root = self._nearest(path, "lib.rs", "main.rs")
            sources = (folder for folder in _folders_above(path) if posixpath.basename(folder) == "src")
            module = _folder(root) if root else next(sources, _folder(path))
        elif first in ("self", "super"):
            is_folders_own = posixpath.basename(path) in ("mod.rs", "lib.rs", "main.rs")
            module, parts = _folder(path) if is_folders_own else path.removesuffix(".rs"), [first, *parts]
        elif (module := self._crates.get(first, "")) == "":
            return []
        for part in parts:
            below = _join(module, {"self": ".", "super": ".."}.get(part, part))
            if below not in self._folders and f"{below}.rs" not in self._files:
                break
            module = below
        return [self._first_file([f"{module}.rs", _join(module, "mod.rs"), _join(module, "lib.rs")]) or module]

    @cached_property
    def _load_paths(self) -> list[str]:
        """Each `lib`, and each folder of a Rails `app`."""
        return [it for it in self._folders if "lib" in it.split("/")[-1:] or "app" in it.split("/")[-2:-1]]

    def _ruby(self, path: str, name: str) -> list[str]:
        file = name.removesuffix(".rb") + ".rb"
        if name.startswith("."):
            return [_join(_folder(path), file)]
        roots = (root for root in (*self._load_paths, ".") if VENDORED.isdisjoint(root.split("/")))
        found = self._first_file(_join(root, file) for root in roots)
        return [found] if found else []

    # Java, Kotlin and C#

    def _declared_under(self, entry: str, family: str, own: str | None) -> tuple[set[str], set[str]]:
        """The packages of the files that an entry names outside `own`, and the full names of what they declare."""
        packages: set[str] = set()
        members: set[str] = set()
        for path in self._files:
            if _DECLARING.get(language_of(path) or "") == family and part_named(entry, path) not in (None, own):
                text = self._text(path)
                names = {posixpath.splitext(posixpath.basename(path))[0], *map("".join, _DECLARATION.findall(text))}
                declared = _PACKAGE.findall(text) or [_folder(_SOURCE_ROOT.sub("", path)).replace("/", ".")]
                for package in (name.replace("`", "") for name in declared):
                    # A project adds its extension methods to the framework's namespaces, and does not own them.
                    if (top := package.partition(".")[0]) not in _FRAMEWORK_NAMESPACES or top in path:
                        packages.add(package)
                    members.update(f"{package}.{name}" for name in names)
        return packages, members


def part_named(entry: str, path: str) -> str | None:
    """The folder above a path, or the file itself, that a `./` entry names; None if it names neither.

    A file may be named without its suffix. The files that a wildcard names are given as their folder, except in
    Rust and Ruby, where `cart.rs` is the head of the module `cart`.
    """
    wanted, parts = _steps(entry), path_key(path).split("/")
    forms = (parts, [*parts[:-1], posixpath.splitext(parts[-1])[0]])
    length = next((it for form in forms if (it := matched_length(form, wanted)) is not None), None)
    if length is None or leaves_root(path):
        return None
    if length < len(parts) or "*" not in wanted[-1] or "." not in parts[-1]:
        return "/".join(parts[:length])
    heads_a_module = wanted[-1] == "*" and path.endswith((".rs", ".rb")) and parts[-1] != "mod.rs"
    return "/".join(forms[1] if heads_a_module else parts[:-1])


@cache
def _steps(entry: str) -> list[str]:
    return [step for step in path_key(normalise_path(entry)).split("/") if step != "."]
