"""The ties between files and the decisions that bear on them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from magi_lint.base.decoding import encoding_of
from magi_lint.base.language import say
from magi_lint.base.paths import is_under, path_key
from magi_lint.base.pattern import pattern
from magi_lint.base.span import line_of
from magi_lint.code.enforce.checks import Checks, Scope
from magi_lint.code.enforce.model import AdrCheck, Check
from magi_lint.code.files import FileIndex, possible_paths, read_files, tail_of, text_of
from magi_lint.code.references.citations import Citation, Citations, Resolver
from magi_lint.code.references.path_history import PathHistory, Removal
from magi_lint.code.references.search import Search
from magi_lint.core.project import Project
from magi_lint.decisions.entries import DecisionEntry, decision_in, decisions_by_path
from magi_lint.decisions.symbols import SymbolTie, symbol_ties
from magi_lint.decisions.writes import declared_writes, glob_matcher
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.indexes import checked_indexes
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.plans.overlap import Writers
from magi_lint.kinds.plans.phase import Phase
from magi_lint.kinds.plans.schedule import phase_decisions

#: `words` is no tie: it marks a decision that only shares the file's words.
Via = Literal["enforced", "scope", "cited", "named", "symbol", "written", "words"]
STRONGEST_FIRST: tuple[Via, ...] = get_args(Via)

#: Ids and symbols are ASCII, so finding them needs no detection of the encoding.
_ENCODING_FOR_NAMES = "utf-8-sig"
_PHASE_DECISION = pattern(
    r"(?i:\bphase[ -]?(\d[\d.]*)\b[^\w\n]{0,4}s? ?)?(?<![\w-])(D\d{0,3}-[A-Za-z-]{0,13}\d{1,5}[a-z]?)\b"
)


class Tie(NamedTuple):
    decision: DecisionEntry
    via: Via
    #: Where the record states the tie; None where the file does.
    line: int | None = None
    #: The symbol, the folder or the former path that the record names; a check in words; what an atom decides.
    detail: str = ""
    #: Orders the ties of one kind: the length of a scope's fixed part, or the number of citations.
    weight: int = 0
    is_to_folder: bool = False

    @property
    def rank(self) -> float:
        """The lower, the stronger. Naming a file's folder says less than naming what the file defines."""
        return STRONGEST_FIRST.index("symbol") + 0.5 if self.is_to_folder else STRONGEST_FIRST.index(self.via)


class PathInAdr(NamedTuple):
    #: A file or a folder of today's tree, in NFC.
    path: str
    adr: str
    line: int
    #: What it was called when the ADR named it, if it has been renamed since.
    former: str = ""


def named_paths(project: Project) -> list[PathInAdr]:
    """The files and folders that ADRs name or link, less other records and top-level folders, which say too little."""
    files, found = project.derive(FileIndex), []
    missing: list[tuple[str, str, int]] = []
    for adr in project.of(Adr):
        texts = {named.text: named.span.line for named in reversed(adr.ties.named)}
        texts |= {f"/{link.path}": link.line for link in reversed(adr.links) if link.path not in project.records}
        for text, line in texts.items():
            if path := files.named_by(text, adr.path):
                found.append(PathInAdr(path, adr.path, line))
            else:
                missing.append((text, adr.path, line))
    folders, records = set(map(path_key, project.tree.folders)), set(map(path_key, project.records))
    return [
        it
        for it in sorted([*found, *_renamed(project, missing)], key=lambda it: (it.adr, it.line))
        if it.path not in records and ("/" in it.path or it.path not in folders)
    ]


def _renamed(project: Project, missing: Sequence[tuple[str, str, int]]) -> Iterator[PathInAdr]:
    """The new paths of the missing (text, ADR, line) whose file git shows to have moved."""
    if not missing:
        return  # without starting git
    history = project.derive(PathHistory)
    once_removed = [
        (text, adr, line) for text, adr, line in missing if history.ending_in(text.rstrip("/").rpartition("/")[2])
    ]
    removed = [(removal, adr, line) for text, adr, line in once_removed if (removal := _removal_of(history, text, adr))]
    history.prefetch_moves(removal for removal, _, _ in removed)
    for removal, adr, line in removed:
        if not project.tree.exists(removal.path) and (path := history.destination(removal.path)):
            yield PathInAdr(path_key(path), adr, line, removal.path)


def _removal_of(history: PathHistory, text: str, adr: str) -> Removal | None:
    """The removal of the one file or folder that an ADR's text can have meant."""
    fitting = history.ending_in(tail) if (tail := tail_of(text)) else []
    exact = filter(None, map(history.last_removal, possible_paths(text, adr)))
    return next(exact, fitting[0] if len(fitting) == 1 else None)


class DecisionsForFiles:
    """Finds the decisions that bear on some files. Only those files are read, however large the tree is."""

    def __init__(self, project: Project, paths: Sequence[str]) -> None:
        self._project = project
        self._paths = paths
        self._resolver = project.derive(Resolver)
        search = Search(project, self._resolver.settings).among(paths)
        #: The files that could not be searched for citations, and why.
        self.skipped = search.skipped
        self._scans = search.scans
        self._log_matcher = glob_matcher(write.form for write in project.derive(declared_writes))
        if project.change and (removed := [path for path in paths if not project.tree.has(path)]):
            earlier = Search(replace(project, tree=project.change.before), self._resolver.settings).among(removed)
            self._scans = earlier.scans | self._scans

    def of(self, path: str) -> list[Tie]:
        """Every tie of one of the files. A decision may have several."""
        return [tie for tie in self._ties(path) if tie.decision.path != path]

    def is_index(self, path: str) -> bool:
        """Whether the file is an index of ADRs. It cites them all, but depends on none."""
        project = self._project
        return path in project.derive(AdrCollection).indexes and path in project.derive(checked_indexes)

    def texts(self, paths: Iterable[str], encoding: str = "") -> Iterator[tuple[str, str]]:
        """The path and text of each file that exists, and is neither binary nor too large."""
        tree = self._project.tree
        present = [path for path in paths if path not in self.skipped and path not in tree.folders and tree.has(path)]
        for path, content in read_files(tree, present):
            known = encoding if encoding and b"\0" not in content else encoding_of(content, self._project.memo)
            yield path, text_of(content, known) or ""

    def _ties(self, path: str) -> Iterator[Tie]:
        project, key = self._project, path_key(path)
        files = project.derive(FileIndex)
        for declared, scope in self._checks:
            if scope.applies_to(path):
                line = declared.check.line if declared.path == declared.adr else None
                yield Tie(decision_in(project, declared.adr), "enforced", line, _in_words(declared.check))
        for adr in self._scoped:
            if glob := files.scope_over(adr, key):
                yield Tie(decision_in(project, adr.path), "scope", line_of(glob.place), weight=len(glob.head))
        if not self.is_index(path):
            yield from self._cited(path)
        yield from self._named(path)
        yield from (Tie(it.decision, "symbol", it.line, it.name) for it in self._symbols.get(path, ()))
        forms = self._log_matcher(key)
        for log, atom, form in project.derive(declared_writes):
            if form in forms:
                yield Tie(decision_in(project, log), "written", atom.line, atom.title)

    def _cited(self, path: str) -> Iterator[Tie]:
        project, known = self._project, self._project.derive(decisions_by_path)
        mentions = self._scans[path].mentions if path in self._scans else []
        cited = Counter(
            decision_in(project, record, citation.number)
            for citation in self._resolver.citations(path, mentions)
            for record in citation.records
            if record in project.records or (citation.id and record in known)
        )
        of_phases = (self._phase_decision(path, id, phase) for phase, id in self._phase_ids.get(path, ()))
        cited.update(filter(None, of_phases))
        return (Tie(decision, "cited", weight=times) for decision, times in cited.items())

    def _named(self, path: str) -> Iterator[Tie]:
        project, key = self._project, path_key(path)
        for it in self._by_named_path.get(key, ()):
            yield Tie(decision_in(project, it.adr), "named", it.line, it.former)
        if not project.tree.exists(path):
            for adr in project.of(Adr):
                lines = (it.span.line for it in adr.ties.named if path_key(it.text) == key)
                yield from (Tie(decision_in(project, adr.path), "named", line) for line in lines)
        for it in self._by_named_path.get(key.rpartition("/")[0], ()):
            yield Tie(decision_in(project, it.adr), "named", it.line, f"{it.former or it.path}/", is_to_folder=True)

    def _phase_decision(self, path: str, id: str, stated_phase: str) -> DecisionEntry | None:
        """The decision that a `D-nn` means. Each phase counts from D-01, so one must be stated, or own the file."""
        found = self._phase_decisions.get(id, [])
        if stated_phase:
            number = stated_phase.lstrip("0").rstrip(".")
            found = [(phase, entry) for phase, entry in found if phase.number.lstrip("0") == number]
        if len(found) > 1:
            found = [(phase, entry) for phase, entry in found if is_under(path, phase.folder) or _writes(phase, path)]
        return found[0][1] if len(found) == 1 else None

    @cached_property
    def _checks(self) -> list[tuple[AdrCheck, Scope]]:
        return [(declared, Scope(self._project, declared)) for declared in self._project.derive(Checks).in_force]

    @cached_property
    def _scoped(self) -> list[Adr]:
        return [adr for adr in self._project.of(Adr) if adr.ties.scope]

    @cached_property
    def _by_named_path(self) -> dict[str, list[PathInAdr]]:
        found: dict[str, list[PathInAdr]] = {}
        for named in self._project.derive(named_paths):
            found.setdefault(named.path, []).append(named)
        return found

    @cached_property
    def _symbols(self) -> dict[str, list[SymbolTie]]:
        return symbol_ties(self._project, self.texts(self._paths, _ENCODING_FOR_NAMES))

    @cached_property
    def _phase_ids(self) -> dict[str, list[tuple[str, str]]]:
        """In each file, every `D-nn` with the phase that is stated before it, if any."""
        texts = self.texts(self._paths, _ENCODING_FOR_NAMES) if self._phase_decisions else ()
        return {path: _PHASE_DECISION.findall(text) for path, text in texts}

    @cached_property
    def _phase_decisions(self) -> dict[str, list[tuple[Phase, DecisionEntry]]]:
        entries = self._project.derive(decisions_by_path)
        found: dict[str, list[tuple[Phase, DecisionEntry]]] = {}
        for path, phase, decision in phase_decisions(self._project):
            entry = next(entry for entry in entries[path] if entry.line == decision.id.line)
            found.setdefault(entry.id, []).append((phase, entry))
        return found


def _in_words(check: Check) -> str:
    words = check.in_words()
    return say("{check}. Instead: {advice}", check=words, advice=check.instead) if check.instead else words


def _writes(phase: Phase, path: str) -> bool:
    return bool(Writers({plan.path: phase.writes(plan) for plan in phase.plans}).names_for(path_key(path)))


class AdrFiles(NamedTuple):
    #: The files that its scope covers, or that it names.
    bears_on: tuple[str, ...]
    #: The first citation in each living file.
    cited_by: tuple[Citation, ...]


def files_of_adrs(project: Project) -> dict[str, AdrFiles]:
    """For each ADR, the files that it bears on and the files that cite it."""
    files = project.derive(FileIndex)
    bears_on: dict[str, set[str]] = {adr.path: set() for adr in project.of(Adr)}
    for adr in project.of(Adr):
        covered = {path for it in adr.ties.scope if not it.negated for path in files.matching(it, files.base_of(adr))}
        bears_on[adr.path].update(path for path in covered if files.scope_over(adr, path))
    for path, record, *_ in project.derive(named_paths):
        inside = (it for it in files.starting_with(path) if is_under(it, path) and "/" not in it[len(path) + 1 :])
        bears_on[record].update(inside)
    cited_by: dict[str, dict[str, Citation]] = {}
    for citation in project.derive(Citations).living:
        for record in citation.records:
            if record != citation.path:
                cited_by.setdefault(record, {}).setdefault(citation.path, citation)
    return {
        path: AdrFiles(tuple(sorted(found - {path})), tuple(cited_by.get(path, {}).values()))
        for path, found in bears_on.items()
    }
