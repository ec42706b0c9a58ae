"""The files that logs and plans declare that they write, and the audit of those against real commits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from magi_lint.base.language import say
from magi_lint.base.paths import is_under, normalise_path, path_key
from magi_lint.base.pattern import pattern
from magi_lint.code.files import FileIndex
from magi_lint.core.project import Project
from magi_lint.core.reading import Record
from magi_lint.kinds.deliberation.model import Atom, AtomTable, Cell
from magi_lint.kinds.magi.model import Log, date_in_name
from magi_lint.kinds.plans.layout import FOLDERS
from magi_lint.kinds.plans.model import MOST_STARS, Plan, expand_braces
from magi_lint.kinds.plans.overlap import Write, Writers
from magi_lint.markup.text import Stated

_CODE = pattern(r"`([^`]{1,300})`")
_WORD = pattern(r"[A-Za-z0-9_.*/\\{},@+-]{1,300}")
_FILE_NAME = pattern(r".*\.[A-Za-z][A-Za-z0-9]{0,11}|[A-Z][a-z]*file")
_LINES = pattern(r":\d[\d-]*$")
_STARS = pattern(r"\*+")


class AtomWrite(NamedTuple):
    log: str
    atom: Atom
    #: A file, a folder or a glob, in NFC and with no braces.
    form: str


def _paths_in(item: str, cell: Cell, project: Project) -> list[str]:
    """The paths in one item of a write cell: those in code marks, else the words that have a path's shape."""
    spans = [span for span in _CODE.findall(cell.text) if span.removeprefix("./") in item]
    spans = [span for span in spans if not any(span != other and span in other for other in spans)]
    whole = [item] if "/" in item and " " not in item and _FILE_NAME.fullmatch(item) else []
    words = (_LINES.sub("", word.rstrip(".,")) for word in spans or whole or _WORD.findall(item))
    return [
        normalise_path(word).lstrip("/")
        for word in words
        if word.strip("./*")
        and (
            _FILE_NAME.fullmatch(word)
            or word.endswith(("/", "*"))
            or (project.tree.exists(word) and (spans or "/" in word))
        )
    ]


def glob_matcher(forms: Iterable[str]) -> Callable[[str], list[str]]:
    """A function that gives those of the files, folders and globs that cover a path, as the `plan/` rules do."""
    writes = (Write(Stated(form, 0)) for form in forms if len(_STARS.findall(form)) <= MOST_STARS)
    return Writers({"": writes}).names_for


def in_any_folder(form: str) -> str:
    """Turns `*.py` into `**/*.py`, which is what a log means by it."""
    return f"**/{form}" if "*" in form and "/" not in form else form


def declared_writes(project: Project) -> list[AtomWrite]:
    """Every path in the write cells of the logs."""
    return [
        AtomWrite(log.path, atom, _full_path(project, form))
        for log in project.of(Log)
        for atom in _atoms(log)
        if atom.writes
        for item in atom.writes.items
        for path in _paths_in(item, atom.writes, project)
        for form in expand_braces(path_key(path))
    ]


def _full_path(project: Project, form: str) -> str:
    """The one existing path that ends with `form`, since logs shorten paths; else `form` itself."""
    fitting = [] if "*" in form or project.tree.exists(form) else project.derive(FileIndex).ending_in(form)
    return fitting[0] if len(fitting) == 1 else in_any_folder(form)


class Declared(NamedTuple):
    path: str
    #: The atom or the plan.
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
    #: Records and bookkeeping, which need no declaration.
    exempt: list[str]


def _tables(record: Record) -> Sequence[AtomTable]:
    return deliberation.tables if (deliberation := getattr(record, "deliberation", None)) else ()


def _atoms(record: Record) -> Iterator[Atom]:
    return (atom for table in _tables(record) for atom in table.atoms)


def declares_writes(record: Record) -> bool:
    return isinstance(record, Plan) or any(table.has_writes for table in _tables(record))


def _declarations(project: Project, record: Record) -> tuple[list[Declared], list[Declared]]:
    """The declared paths, and the items of write cells that name no path."""
    if isinstance(record, Plan):
        return [Declared(normalise_path(file.text), record.name, file.line) for file in record.writes], []
    declared, prose = [], []
    for atom in _atoms(record):
        if not atom.writes:
            continue
        if atom.writes.lack:
            prose.append(Declared(atom.writes.text or say("(blank)"), atom.id, atom.line))
        for item in atom.writes.items:
            paths = _paths_in(item, atom.writes, project)
            declared += [Declared(path, atom.id, atom.line) for path in paths]
            if not paths:
                prose.append(Declared(item, atom.id, atom.line))
    return declared, prose


def _matching(declared: str, changed: list[str], project: Project, *, may_abridge: bool) -> set[str]:
    forms = list(expand_braces(path_key(declared)))
    covering = glob_matcher(map(in_any_folder, forms) if may_abridge else forms)
    found = {path: names for path in changed if (names := covering(path))}
    unmatched = set(forms).difference(*found.values()) if may_abridge else ()
    # Logs write `init/SKILL.md` for a longer path.
    tails = [form for form in unmatched if "*" not in form and not project.tree.exists(form)]
    return {*found, *(path for form in tails for path in changed if f"/{form}/" in f"/{path}/")}


def compare(project: Project, record: Record, revisions: str, commits: int, files: Iterable[str]) -> Audit:
    """Compare what a record declares with the files that the commits changed."""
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
