"""Which files are ADRs, and the id in a file's name."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from magi_lint.base.dates import first_date
from magi_lint.base.paths import MARKUP_SUFFIXES, is_foreign, is_markup
from magi_lint.base.pattern import pattern
from magi_lint.config.settings import Config
from magi_lint.repository.tree import Tree

_DOCUMENTS = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".asciidoc", ".org", ".txt", ".html", ".pdf", ".docx")
_SINGULAR = ("adr", "decision", "decision-record", "architecture-decision", "architecture-decision-record")
FOLDER_NAMES = frozenset(
    dot + (name + plural).replace("-", gap).replace("architecture", adjective)
    for dot in ("", ".")
    for name in _SINGULAR
    for plural in ("", "s")
    for gap in "-_ "
    for adjective in ("architecture", "architectural")
)
#: After an ADR's stem, these name the file that holds its checks.
CHECK_FILE_SUFFIXES = (".enforce.yaml", ".enforce.yml")
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".drawio", ".excalidraw")
_INSTRUCTIONS = ("AGENTS", "CLAUDE", "GEMINI", "SKILL", "CONTRIBUTING")
_INDEXES = ("readme", "index", "_index")
INDEX_NAMES = frozenset(name + suffix for name in _INDEXES for suffix in MARKUP_SUFFIXES)
#: Outside an ADR folder, one file with such a name may be about a record. Two are records.
_FEWEST_LOOSE_RECORDS = 2
_LOOSE = pattern(r"(?i)adr[-_ ]?\d")
_TEMPLATE = pattern(r"(?i)_?(?:adr[-_. ]?)?(?:(?:\d+|n{3,8}|x{3,8})[-_. ])?(?:adr[-_. ])?template(?:[-_. ]adr)?")
_LOG_NAME = pattern(r"(?i)(?:adrs?|(?:[a-z]+[-_])?decisions?(?:[-_](?:log|records?))?|adr[-_]log)\.\w+")
_SCRIPTS = (".js", ".cjs", ".mjs", ".ts", ".cts", ".mts", ".json")
_NAVIGATION = frozenset(
    {
        *(name + suffix for name in ("mkdocs", "toc", "_toc", ".nav") for suffix in (".yml", ".yaml")),
        *(name + suffix for name in ("sidebar", "sidebars", "_meta", "astro.config") for suffix in _SCRIPTS),
        *(f"{folder}/config{suffix}" for folder in (".vitepress", ".vuepress") for suffix in _SCRIPTS),
        *(".pages", "zensical.toml", "meta.json", "docs.json", "mint.json"),
    }
)

#: Before the number of a series that starts anew each year: `2024-001`.
YEAR = r"(?:20\d\d-(?=0\d\d))"
#: After the number of an id, this makes it a count of records: `ADR 2件`.
COUNTER = r"(?:(?<=[ R][1-9])|(?<=[ R][1-9]\d)|(?<=[ R][1-9]\d\d)) ?[件個つ个개건本](?![文体番人別格])"
_NAME = pattern(
    r"(?P<prefix>(?:[A-Za-z]+[-_ ]){0,5}?(?:[A-Za-z]+[-_ ]|(?i:adr))|)"
    r"(?:(?P<date>(?:19|20)\d\d(?:[01]\d[0-3]\d\d{0,6}|[-_.][01]\d(?:[-_.][0-3]\d)?)"
    r"|[0-3]\d-[0-3]\d-20\d\d)"
    rf"|(?P<year>{YEAR})?"
    r"(?P<digits>\d{1,7})(?P<variant>[a-z]|(?<=\d{3})[A-Z]|\.\d{1,2})?)"
    r"(?s:[-_. ]+(?P<slug>.*)|(?=[^\x00-\x7f]).*)?"
)
#: `260105-`, `202601-`, `2026-q1-` and `2026年1月`. Citations take these for numbers.
_SHORT_DATE = pattern(r"(?i)(?:[23]\d(?:0[1-9]|1[0-2])[0-3]\d|20[12]\d(?:0[1-9]|1[0-2]|-q[1-4]|(?=年\d)))(?![a-z\d])")
_REGION = r"(?:[-_](?:[a-z]{2}|han[st]))?"
_LANGUAGE = rf"(?:ar|bg|cn|cs|da|de|el|en|es|fa|fi|fr|hu|ja|jp|ko|kr|nb|nl|pl|pt|ro|ru|sv|th|tr|tw|uk|vi|zh){_REGION}"
#: After a dot any two letters are a language, unless they end the name of a program or a product: `node.js`.
_ANY_LANGUAGE = rf"(?!ai|db|go|io|js|kt|md|py|rb|rs|sh|ts|ui)[a-z]{{2}}{_REGION}"
_TRANSLATION = pattern(rf"(?i)(.+?)(?:[-_.]({_LANGUAGE})|\.({_ANY_LANGUAGE}))")
_LANGUAGE_FOLDER = pattern(rf"(?i)(.+)/({_LANGUAGE})")


class Name(NamedTuple):
    prefix: str
    #: As written, with its zeros; empty in a name that has a date in place of a number.
    digits: str
    #: What, beside the number, sets it apart: `ops-adr-db`, the `b` of `0007b`.
    series: str
    date: str
    slug: str = ""

    @property
    def number(self) -> int | None:
        return int(self.digits) if self.digits else None

    @property
    def day(self) -> str | None:
        """Its date, less any time of day."""
        if not self.date:
            return None
        if self.date[2:3] == "-":
            return first_date(self.date).iso
        return first_date(self.date.replace("_", "").replace("-", "").replace(".", "")[: len("YYYYMMDD")]).iso


def may_be_dated(path: str) -> bool:
    """Whether a name's number may as well be a day, a month or a quarter, which records can share."""
    return _SHORT_DATE.match(stem(path), len(record_name(path).prefix)) is not None


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def series_key(prefix: str) -> str:
    words = prefix.lower().replace("_", " ").replace("-", " ").split()
    return "" if words == ["adr"] else "-".join(words)


def is_index(path: str) -> bool:
    """Whether it is a README or index file, even a translated one such as `README.ja.md`."""
    return is_markup(path) and posixpath.basename(translated_name(path)[0]).lower() in _INDEXES


def is_template(path: str) -> bool:
    if "template" not in path.lower():
        return False
    slug = found["slug"] if (found := _NAME.fullmatch(stem(path))) else None
    return is_markup(path) and _TEMPLATE.fullmatch(slug or stem(path)) is not None


def is_navigation(path: str) -> bool:
    """Whether it is a site generator's list of pages, such as `mkdocs.yml`."""
    name = path.rpartition("/")[2]
    return name in _NAVIGATION or (name.startswith("config.") and "/".join(path.split("/")[-2:]) in _NAVIGATION)


def is_document(path: str) -> bool:
    """Whether it may be a record in any format, even one that is not read; or a folder that cannot be listed."""
    return path.lower().endswith((*_DOCUMENTS, "/"))


def may_be_log(path: str) -> bool:
    """Whether a page has the name of a one-file log, or lies in an ADR folder."""
    return is_log_name(path) or not FOLDER_NAMES.isdisjoint(path.lower().split("/")[:-1])


def is_log_name(path: str) -> bool:
    """Whether it is named like a one-file log, such as `DECISIONS.md`."""
    return _LOG_NAME.fullmatch(path.rpartition("/")[2]) is not None


def may_be_record(path: str) -> bool:
    return is_markup(path) and not (is_plainly_no_record(path) or _is_numbered_index(path))


def _is_numbered_index(path: str) -> bool:
    found = _NAME.fullmatch(stem(path)) if stem(path).lower().endswith(_INDEXES) else None
    return bool(found and not (found["digits"] or "1").strip("0") and (found["slug"] or "").lower() in _INDEXES)


def record_name(path: str) -> Name:
    """The name of a file that is known to be a record, even one without an id."""
    return name_of(path) or Name("", "", "", "", stem(path))


@lru_cache(maxsize=1 << 16)
def is_plainly_no_record(path: str) -> bool:
    """Whether it is an index, a template, instructions, an image, a site's navigation or a file of checks."""
    if not is_markup(path):
        return path.lower().endswith((*_IMAGES, *CHECK_FILE_SUFFIXES)) or is_navigation(path)
    return stem(path) in _INSTRUCTIONS or is_index(path) or is_template(path)


def is_record_folder_index(path: str) -> bool:
    """Whether it is like `0007-x/README.md`, which is not read as a record, though its team may mean it as one."""
    return is_index(path) and name_of(posixpath.dirname(path) + ".md") is not None


def has_loose_name(path: str) -> bool:
    """Whether its name begins with `adr` and a number."""
    return _LOOSE.match(path.rpartition("/")[2]) is not None and name_of(path) is not None


@lru_cache(maxsize=1 << 16)
def translated_name(path: str) -> tuple[str, str]:
    """The path less its suffix and language, and that language: `adr/0007-x.ja.md` and `adr/ja/0007-x.md` both give
    `adr/0007-x` and `ja`. Only another file with the same first part shows that a language was meant.
    """
    folder, name = posixpath.dirname(path), stem(path)
    if found := _TRANSLATION.fullmatch(name):
        return posixpath.join(folder, found[1]), (found[2] or found[3]).lower()
    if found := _LANGUAGE_FOLDER.fullmatch(folder):
        return posixpath.join(found[1], name), found[2].lower()
    return posixpath.join(folder, name), ""


def translations(paths: Iterable[str]) -> dict[str, str]:
    """For each of these files that is a translation, its original: the one with no language, or else the English."""
    versions: dict[str, list[tuple[str, str]]] = {}
    for path in paths:
        name, language = translated_name(path)
        versions.setdefault(name, []).append((language, path))
    found: dict[str, str] = {}
    for group in (group for group in versions.values() if len(group) > 1):
        own, original = min(group, key=lambda version: (version[0] != "", version[0][:2] != "en", version))
        found |= {path: original for language, path in group if language != own}
    return found


@lru_cache(maxsize=1 << 16)
def name_of(path: str) -> Name | None:
    """The id in a file's name. None if it carries none, or is a template or an index that is numbered 0."""
    found = _NAME.fullmatch(stem(path)) if is_markup(path) else None
    if found is None or is_template(path) or _is_numbered_index(path):
        return None
    prefix, digits, slug = found["prefix"], found["digits"] or "", found["slug"] or ""
    # `phase-2-notes` and `minutes-2024-05-01` carry no id.
    if prefix and "adr" not in prefix.lower() and not (len(digits) > 2 and (digits[0] == "0" or prefix.isupper())):
        return None
    series = series_key(prefix) + (found["year"] or "") + (found["variant"] or "").lower()
    return Name(prefix, digits, series, found["date"] or "", slug)


def folders(tree: Tree, config: Config) -> list[str]:
    """The ADR folders: those with such a name, and those that the config or `.adr-dir` names."""
    named = [it for it in tree.folders if it.rpartition("/")[2].lower() in FOLDER_NAMES and not is_foreign(it)]
    return sorted({*named, *declared_folders(config)})


def declared_folders(config: Config) -> list[str]:
    return [*config.folders.get("adr", ()), *filter(None, [config.adr_dir])]


def files(tree: Tree, config: Config) -> list[str]:
    """Every file in an ADR folder, record or not; and elsewhere, the files named `adr-N` and their template."""
    homes = {"": ""} | {folder: folder for folder in folders(tree, config)}

    def home_of(path: str) -> str:
        if (folder := path.rpartition("/")[0]) not in homes:
            homes[folder] = "" if is_foreign(posixpath.basename(folder)) else home_of(folder)
        return homes[folder]

    inside = [path for path in tree.files if home_of(path)] if len(homes) > 1 else []
    # A package of source code may be called `adr` or `decisions` too.
    written_in = {home_of(path) for path in inside if is_document(path)}
    found = {path for path in inside if home_of(path) in written_in}
    linked = [path for path in tree.files if path.rpartition("/")[2] in FOLDER_NAMES and not is_foreign(path)]
    for folder in (*declared_folders(config), *linked):
        found.update(path for path in tree.under(folder) if folder not in linked or path != folder + "/")
    return sorted(path for path in {*found, *_loose(tree)} if tree.has(path.rstrip("/")))


def _loose(tree: Tree) -> Iterator[str]:
    by_folder: dict[str, list[str]] = {}
    for path in tree.files:
        folder, _, name = path.rpartition("/")
        if name[: len("adr")].lower() == "adr" and (has_loose_name(path) or is_template(path)):
            by_folder.setdefault(folder, []).append(path)
    for folder, paths in by_folder.items():
        if sum(map(has_loose_name, paths)) >= _FEWEST_LOOSE_RECORDS and not is_foreign(folder):
            yield from paths
