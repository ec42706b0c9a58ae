"""Root-relative paths with `/`, as they are compared."""

import posixpath
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Literal

Markup = Literal["markdown", "rst", "asciidoc"]
MARKUP_SUFFIXES: dict[str, Markup] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".rst": "rst",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
}
VENDORED = frozenset({".git", ".tox", ".venv", "venv", "node_modules", "site-packages", "third_party", "vendor"})
_SAMPLES = frozenset({"test", "tests", "testdata", "test-data", "__tests__", "fixture", "fixtures", "__fixtures__"})


def path_key(path: str) -> str:
    """For comparing only: NFC rewrites some kanji, so a file is always opened by its own name."""
    return unicodedata.normalize("NFC", path)


def tidy(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def leaves_root(path: str) -> bool:
    return path == ".." or path.startswith(("../", "/"))


def is_under(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def markup_of(path: str) -> Markup | None:
    return MARKUP_SUFFIXES.get(path[path.rfind(".") :].lower())


def is_markup(path: str) -> bool:
    return markup_of(path) is not None


def is_markdown(path: str) -> bool:
    return markup_of(path) == "markdown"


def is_foreign(folder: str) -> bool:
    """Records in vendored code and in test data are not the project's own."""
    return any(part in VENDORED or part in _SAMPLES for part in folder.lower().split("/"))


def matches_any(path: str, globs: Iterable[str]) -> bool:
    """Whether a glob names the path or a folder above it. `*` crosses folders."""
    path = path_key(path)
    for glob in globs:
        for form in {glob, glob.removeprefix("**/"), glob.replace("/**/", "/")}:
            if is_under(path, form) or fnmatchcase(path, form) or fnmatchcase(path, form + "/*"):
                return True
    return False
