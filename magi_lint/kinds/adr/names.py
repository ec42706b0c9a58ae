"""Which files are ADRs, and the id in a file's name."""

import posixpath
from functools import lru_cache
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import is_foreign, is_markdown, leaves_root, tidy
from magi_lint.base.pattern import pattern
from magi_lint.config.settings import Config
from magi_lint.repository.tree import Tree

_DOCUMENTS = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".org", ".txt", ".html", ".pdf", ".docx")
FOLDER_NAMES = frozenset({"adr", "adrs", "decisions", "architecture-decision-records"})
INDEX_NAMES = frozenset({"readme.md", "index.md", "_index.md"})

_NAME = pattern(
    r"(?P<prefix>(?:[A-Za-z]+[-_ ]){0,5}?(?:[A-Za-z]+[-_ ]|(?i:adr))|)"
    r"(?:(?P<date>(?:19|20)\d\d(?:[01]\d[0-3]\d\d{0,6}|[-_][01]\d(?:[-_][0-3]\d)?))"
    r"|(?P<year>20\d\d-(?=0\d\d))?(?P<digits>\d{1,7})(?P<variant>[a-z]|\.\d{1,2})?)"
    r"(?s:[-_. ]+(?P<slug>.*)|(?=[^\x00-\x7f]).*)?"
)
_TRANSLATION = pattern(r"\.[a-z]{2}(?:[-_][A-Za-z]{2,4})?$")


class Name(NamedTuple):
    prefix: str
    #: As written, with its zeros; empty in a name that has a date in place of a number.
    digits: str
    #: What, beside the number, sets it apart: `ops-adr-db`, the `b` of `0007b`, a translation's `.ja`.
    series: str
    date: str

    @property
    def number(self) -> int | None:
        return int(self.digits) if self.digits else None


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def series_key(prefix: str) -> str:
    words = prefix.lower().replace("_", " ").replace("-", " ").split()
    return "" if words == ["adr"] else "-".join(words)


@lru_cache(maxsize=1 << 16)
def name_of(path: str) -> Name | None:
    """None for a file whose name carries no id, and for a template."""
    found = _NAME.fullmatch(stem(path)) if is_markdown(path) else None
    if found is None or (found["slug"] or "").lower().replace("_", "-") in ("template", "adr-template"):
        return None
    prefix, digits = found["prefix"], found["digits"] or ""
    # `phase-2-notes` and `minutes-2024-05-01` carry no id.
    if prefix and "adr" not in prefix.lower() and not (len(digits) > 2 and (digits[0] == "0" or prefix.isupper())):
        return None
    translation = _TRANSLATION.search(found["slug"] or "")
    series = (
        series_key(prefix) + (found["year"] or "") + (found["variant"] or "") + (translation[0] if translation else "")
    )
    return Name(prefix, digits, series, found["date"] or "")


def folders(tree: Tree, config: Config) -> list[str]:
    named = [
        folder
        for folder in tree.folders
        if folder.rpartition("/")[2].lower() in FOLDER_NAMES and not is_foreign(folder)
    ]
    return sorted({*named, *declared_folders(tree, config)})


def declared_folders(tree: Tree, config: Config) -> list[str]:
    declared = list(config.folders.get("adr", ()))
    if tree.has(".adr-dir"):
        try:
            folder = tidy(decode(tree.read(".adr-dir", limits.RECORD_BYTES)).text.strip().partition("\n")[0].strip())
        except Unreadable:
            return [*declared, ".adr-dir"]  # listed as a folder, it is reported as one that cannot be read
        declared.append(".adr-dir" if leaves_root(folder) or not folder.isprintable() else folder)
    return declared


def files(tree: Tree, config: Config) -> list[str]:
    """Every file in an ADR folder, record or not."""
    homes = {"": ""} | {folder: folder for folder in folders(tree, config)}

    def home_of(path: str) -> str:
        if (folder := path.rpartition("/")[0]) not in homes:
            homes[folder] = home_of(folder)
        return homes[folder]

    inside = [path for path in tree.files if home_of(path)] if len(homes) > 1 else []
    # A package of source code may be called `adr` or `decisions` too.
    written_in = {home_of(path) for path in inside if path.lower().endswith(_DOCUMENTS) or path[-1] == "/"}
    found = {path for path in inside if home_of(path) in written_in}
    linked = [path for path in tree.files if path.rpartition("/")[2] in FOLDER_NAMES and not is_foreign(path)]
    for folder in (*declared_folders(tree, config), *linked):
        found.update(path for path in tree.under(folder) if folder not in linked or path != folder + "/")
    return sorted(path for path in found if tree.has(path.rstrip("/")))
