"""A record's declared writes, held against the commits that carried it out."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from magi_lint.base.errors import UsageError
from magi_lint.base.paths import is_under, path_key, tidy
from magi_lint.core.project import Project
from magi_lint.core.reading import Record
from magi_lint.kinds.deliberation.model import Cell
from magi_lint.kinds.magi.names import date_in_name
from magi_lint.kinds.plans.layout import FOLDERS
from magi_lint.kinds.plans.model import Plan
from magi_lint.markup.text import Stated
from magi_lint.report.safety import inert
from magi_lint.repository.git import GitError

_CODE = re.compile(r"`([^`]{1,300})`")
_WORD = re.compile(r"[A-Za-z0-9_.*/\\{},@+-]{1,300}")
_FILE_NAME = re.compile(r".*\.[A-Za-z][A-Za-z0-9]{0,11}|[A-Z][a-z]*file")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MOST_FORMS = 256


class Declared(NamedTuple):
    path: str
    by: str
    line: int


class Audit(NamedTuple):
    record: str
    revisions: str
    commits: int
    declared: list[Declared]
    undeclared: list[str]
    never_made: list[Declared]
    #: Items of write cells that name no path.
    prose: list[Declared]
    exempt: list[str]

    def as_data(self) -> dict[str, Any]:
        lists = {name: [item._asdict() for item in getattr(self, name)] for name in ("declared", "never_made")}
        prose = [{"text": item.path, "by": item.by, "line": item.line} for item in self.prose]
        return {"version": 1, **self._asdict(), **lists, "prose": prose}

    def as_text(self) -> str:
        groups = {
            "Written, and not declared": self.undeclared,
            "Declared, and never written": [f"{item.path} ({item.by}, line {item.line})" for item in self.never_made],
            "Prose, which could not be compared": [f"{item.path} ({item.by}, line {item.line})" for item in self.prose],
            "Records and bookkeeping, which need no declaration": self.exempt,
        }
        lines = [
            f"{self.record} against {self.revisions} (commits: {self.commits}, declared paths: {len(self.declared)})"
        ]
        for title, items in groups.items():
            lines += [f"{title}: {len(items)}", *(f"  {item}" for item in items)]
        return "".join(inert(line) + "\n" for line in lines)


def _paths_in(item: str, cell: Cell, project: Project) -> list[str]:
    """The paths in one item of a write cell: those in code marks, else the words that have a path's shape."""
    spans = [span for span in _CODE.findall(cell.text) if span.removeprefix("./") in item]
    spans = [span for span in spans if not any(span != other and span in other for other in spans)]
    whole = [item] if "/" in item and " " not in item and _FILE_NAME.fullmatch(item) else []
    words = (re.sub(r":\d[\d-]*$", "", word.rstrip(".,")) for word in spans or whole or _WORD.findall(item))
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


def _declarations(project: Project, record: Record) -> tuple[list[Declared], list[Declared]]:
    if isinstance(record, Plan):
        folders = record.folders_and_globs
        return [
            Declared(tidy(path), record.name, line)
            for path, line, _ in (*record.writes, *(Stated(path, 1) for path in folders))
        ], []
    deliberation = getattr(record, "deliberation", None)
    if deliberation is None or not any(table.has_writes for table in deliberation.tables):
        raise UsageError(f"{record.path} declares no writes: it is no plan, and has no atom table with a write column")
    declared, prose = [], []
    for atom in (atom for table in deliberation.tables for atom in table.atoms if atom.writes):
        if atom.writes.lack:
            prose.append(Declared(atom.writes.text or "(blank)", atom.id, atom.line))
        for item in atom.writes.items:
            paths = _paths_in(item, atom.writes, project)
            declared += [Declared(path, atom.id, atom.line) for path in paths]
            prose += [Declared(item, atom.id, atom.line)] * (not paths)
    return declared, prose


def _expanded(path: str) -> Iterator[str]:
    forms = [path]
    for form in forms:
        if (braces := _BRACES.search(form)) and len(forms) < _MOST_FORMS:
            forms += [form[: braces.start()] + choice + form[braces.end() :] for choice in braces[1].split(",")]
        else:
            yield form


def _matching(declared: str, changed: list[str], project: Project, *, may_abridge: bool) -> set[str]:
    found = set()
    for form in map(path_key, _expanded(declared)):
        if "*" in form:
            # As in .gitignore: * stays within a folder, and ** does not.
            globs = {form.replace("[", "[[]"), form.replace("[", "[[]").replace("**/", "")}
            deep = "**" in form or "/" not in form
            found |= {
                path
                for path in changed
                if any(fnmatchcase(path, glob) for glob in globs) and (deep or path.count("/") == form.count("/"))
            }
        elif exact := {path for path in changed if is_under(path, form)}:
            found |= exact
        elif may_abridge and not project.tree.exists(form):
            found |= {
                path for path in changed if f"/{form}/" in f"/{path}/"
            }  # logs write `init/SKILL.md` for a longer path
    return found


def audit(project: Project, path: str, revisions: str) -> Audit:
    if path in project.unreadable:
        raise UsageError(f"{path} cannot be read: {project.unreadable[path].cause}")
    if (record := project.records.get(path)) is None:
        raise UsageError(f"{path} is no record; give a MAGI log or a plan")
    if project.tree.git is None:
        raise UsageError(f"audit needs git, and {project.tree.root} is in no git repository")
    declared, prose = _declarations(project, record)
    try:
        commits, files = project.tree.git.changed_by(revisions)
    except GitError as error:
        raise UsageError(
            f"--commits {revisions} is no range in this clone; give one such as main..HEAD. {error}"
        ) from None
    if not commits:
        raise UsageError(f"--commits {revisions} holds no commit")
    changed = sorted(map(path_key, files))
    matches = {
        item.path: _matching(item.path, changed, project, may_abridge=not isinstance(record, Plan)) for item in declared
    }
    rest = sorted(set(changed).difference(*matches.values()))
    records, planning = set(map(path_key, project.records)), project.config.folders.get("plan", FOLDERS)
    exempt = {
        file
        for file in rest
        if file in records
        or date_in_name(file)
        or file == project.config.metrics_path
        or any(is_under(file, folder) for folder in planning)
    }
    never_made = [item for item in declared if not matches[item.path]]
    return Audit(
        path,
        revisions,
        commits,
        declared,
        [file for file in rest if file not in exempt],
        never_made,
        prose,
        sorted(exempt),
    )
