"""Root-relative paths with `/`, as they are compared."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from fnmatch import translate
from functools import lru_cache
from glob import escape
from typing import Literal

from magi_lint.base.pattern import pattern

Markup = Literal["markdown", "rst", "asciidoc"]
MARKUP_SUFFIXES: dict[str, Markup] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "markdown",
    ".rst": "rst",
    ".adoc": "asciidoc",
    ".asciidoc": "asciidoc",
}
VENDORED = frozenset({".git", ".tox", ".venv", "venv", "node_modules", "site-packages", "third_party", "vendor"})
_TEST_DATA = frozenset({"test", "tests", "testdata", "fixture", "fixtures"})
_CHANGELOG = pattern(
    r"(?:(?:change[-_]?log|release[-_]?notes|変更履歴|更新履歴)(?:[-_]v?\d[\d.]*)?|(?:changes|history|news|releases)(?=\.|$))"
    r"(?:(?:[._-][\w-]+)?\.(?:md|markdown|mdx|rst|adoc|txt))?"
)
_WORD = pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def path_key(path: str) -> str:
    """For comparing only: NFC rewrites some kanji, so a file is always opened by its own name."""
    return unicodedata.normalize("NFC", path)


def normalise_path(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def percent_decoded(text: str) -> str:
    if "%" not in text:
        return text
    from urllib.parse import unquote  # noqa: PLC0415  (few links have an escape)

    return unquote(text)


def percent_encoded(path: str) -> str:
    from urllib.parse import quote  # noqa: PLC0415  (only when a link is written)

    return quote(path)


def leaves_root(path: str) -> bool:
    return path == ".." or path.startswith(("../", "/"))


def is_under(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(folder + "/")


def markup_of(path: str) -> Markup | None:
    return MARKUP_SUFFIXES.get(path[path.rfind(".") :].lower())


def is_changelog(path: str) -> bool:
    return _CHANGELOG.fullmatch(path.rpartition("/")[2].lower()) is not None


def is_mdx(path: str) -> bool:
    return path.lower().endswith(".mdx")


def is_markup(path: str) -> bool:
    return markup_of(path) is not None


def is_markdown(path: str) -> bool:
    return markup_of(path) == "markdown"


def is_foreign(folder: str) -> bool:
    """Records in vendored code and in test data are not the project's own."""
    is_vendored = not VENDORED.isdisjoint(folder.lower().split("/"))
    return is_vendored or any(word.lower() in _TEST_DATA for word in _WORD.findall(folder))


def matches_any(path: str, globs: Iterable[str]) -> bool:
    """Whether a glob names the path or a folder above it, as a pattern or literally. `*` crosses folders."""
    return _any_of(tuple(globs)).match(path_key(path)) is not None


@lru_cache
def _any_of(globs: tuple[str, ...]) -> re.Pattern[str]:
    forms = {form for glob in globs for form in (glob, glob.removeprefix("**/"), glob.replace("/**/", "/"))}
    patterns = (glob + end for form in forms for glob in (form, escape(form)) for end in ("", "/*"))
    return re.compile("" if "." in forms else "|".join(map(translate, patterns)) or "(?!)")
