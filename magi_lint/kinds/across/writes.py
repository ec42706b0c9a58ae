"""The files that the atoms of MAGI logs declare that they write."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from magi_lint.base.paths import is_under, path_key, tidy
from magi_lint.code.files import FileIndex
from magi_lint.core.project import Project
from magi_lint.kinds.deliberation.model import Atom, Cell
from magi_lint.kinds.magi.model import Log

_CODE = re.compile(r"`([^`]{1,300})`")
_WORD = re.compile(r"[A-Za-z0-9_.*/\\{},@+-]{1,300}")
_FILE_NAME = re.compile(r".*\.[A-Za-z][A-Za-z0-9]{0,11}|[A-Z][a-z]*file")
_LINES = re.compile(r":\d[\d-]*$")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MOST_FORMS = 256


class Write(NamedTuple):
    log: str
    atom: Atom
    #: A file, a folder or a glob, in NFC and with no braces.
    form: str


def paths_in(item: str, cell: Cell, project: Project) -> list[str]:
    """The paths in one item of a write cell: those in code marks, else the words that have a path's shape."""
    spans = [span for span in _CODE.findall(cell.text) if span.removeprefix("./") in item]
    spans = [span for span in spans if not any(span != other and span in other for other in spans)]
    whole = [item] if "/" in item and " " not in item and _FILE_NAME.fullmatch(item) else []
    words = (_LINES.sub("", word.rstrip(".,")) for word in spans or whole or _WORD.findall(item))
    return [
        tidy(word).lstrip("/")
        for word in words
        if word.strip("./*")
        and (
            _FILE_NAME.fullmatch(word)
            or word.endswith(("/", "*"))
            or (project.tree.exists(word) and (spans or "/" in word))
        )
    ]


def expanded(path: str) -> Iterator[str]:
    forms = [path_key(path)]
    for form in forms:
        if (braces := _BRACES.search(form)) and len(forms) < _MOST_FORMS:
            forms += [form[: braces.start()] + choice + form[braces.end() :] for choice in braces[1].split(",")]
        else:
            yield form


def fits(form: str, path: str) -> bool:
    """As in .gitignore: `*` stays within a folder, and `**` does not."""
    if "*" not in form:
        return is_under(path, form)
    glob, is_deep = form.replace("[", "[[]"), "**" in form or "/" not in form
    is_match = fnmatchcase(path, glob) or fnmatchcase(path, glob.replace("**/", ""))
    return is_match and (is_deep or path.count("/") == form.count("/"))


def declared_writes(project: Project) -> list[Write]:
    atoms = ((log, atom) for log in project.of(Log) for table in log.deliberation.tables for atom in table.atoms)
    return [
        Write(log.path, atom, _in_full(project, form))
        for log, atom in atoms
        if atom.writes
        for item in atom.writes.items
        for path in paths_in(item, atom.writes, project)
        for form in expanded(path)
    ]


def _in_full(project: Project, form: str) -> str:
    """Logs write `init/SKILL.md` for a longer path."""
    fitting = [] if "*" in form or project.tree.exists(form) else project.derive(FileIndex).ending_in(form)
    return fitting[0] if len(fitting) == 1 else form
