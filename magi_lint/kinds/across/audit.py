"""A record's declared writes, held against the commits that carried it out."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.base.paths import is_under, path_key, tidy
from magi_lint.core.project import Project
from magi_lint.core.reading import Record
from magi_lint.kinds.across.writes import expanded, fits, paths_in
from magi_lint.kinds.deliberation.model import AtomTable
from magi_lint.kinds.magi.names import date_in_name
from magi_lint.kinds.plans.layout import FOLDERS
from magi_lint.kinds.plans.model import Plan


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


def _tables(record: Record) -> Sequence[AtomTable]:
    return deliberation.tables if (deliberation := getattr(record, "deliberation", None)) else ()


def declares_writes(record: Record) -> bool:
    return isinstance(record, Plan) or any(table.has_writes for table in _tables(record))


def _declarations(project: Project, record: Record) -> tuple[list[Declared], list[Declared]]:
    """The paths, and the items that name none."""
    if isinstance(record, Plan):
        return [Declared(tidy(file.text), record.name, file.line) for file in record.writes], []
    declared, prose = [], []
    for atom in (atom for table in _tables(record) for atom in table.atoms):
        if not atom.writes:
            continue
        if atom.writes.lack:
            prose.append(Declared(atom.writes.text or say("(blank)"), atom.id, atom.line))
        for item in atom.writes.items:
            paths = paths_in(item, atom.writes, project)
            declared += [Declared(path, atom.id, atom.line) for path in paths]
            prose += [Declared(item, atom.id, atom.line)] * (not paths)
    return declared, prose


def _matching(declared: str, changed: list[str], project: Project, *, may_abridge: bool) -> set[str]:
    found = set()
    for form in map(path_key, expanded(declared)):
        fitting = {path for path in changed if fits(form, path)}
        found |= fitting
        if may_abridge and not fitting and "*" not in form and not project.tree.exists(form):
            # Logs write `init/SKILL.md` for a longer path.
            found |= {path for path in changed if f"/{form}/" in f"/{path}/"}
    return found


def compare(project: Project, record: Record, revisions: str, commits: int, files: Iterable[str]) -> Audit:
    declared, prose = _declarations(project, record)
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
        record=record.path,
        revisions=revisions,
        commits=commits,
        declared=declared,
        undeclared=[file for file in rest if file not in exempt],
        never_made=never_made,
        prose=prose,
        exempt=sorted(exempt),
    )
