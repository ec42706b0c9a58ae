"""Which decisions bear on a file."""

from collections.abc import Sequence

from magi_lint.base import language
from magi_lint.base.errors import UsageError
from magi_lint.base.language import count, listing, say
from magi_lint.base.paths import is_under
from magi_lint.catalogue import CATALOGUE
from magi_lint.code.retirement import all_successors
from magi_lint.code.search import passed_over
from magi_lint.commands.projects import open_project
from magi_lint.core.finding import NotChecked
from magi_lint.core.project import Project
from magi_lint.decisions.ties import DecisionsForFiles, Tie
from magi_lint.decisions.why import STRONGEST_FIRST, Answer, Decision, Reasons
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.markup.text import Stated


def ask(options: Options) -> Answer:
    """With both paths and a change, the paths narrow the change."""
    with open_project(options) as project:
        if project.change is None and not project.named:
            raise UsageError(say("name the files to ask about, or give --staged or --base REF for those of a change"))
        return why(project, changed_paths(project) if project.change else project.named)


def changed_paths(project: Project) -> list[str]:
    """Those that the change removes are among them."""
    return sorted(filter(project.in_scope, project.change.paths)) if project.change else []


def why(project: Project, paths: Sequence[str]) -> Answer:
    """`paths` are from the root. A folder gets the decisions of all its files."""
    files = {path: _files_in(project, path) for path in paths}
    bearings = DecisionsForFiles(project, sorted({file for inside in files.values() for file in inside}))
    found = []
    for path, inside in files.items():
        ties = sorted(
            (tie for file in inside for tie in bearings.of(file)), key=lambda it: STRONGEST_FIRST.index(it.via)
        )
        strongest: dict[str, Tie] = {}
        for tie in ties:
            strongest.setdefault(tie.record, tie)
        decisions = [_decision(project, tie) for tie in strongest.values()]
        found.append(Reasons(path, sorted(decisions, key=lambda decision: decision.retired)))
    return Answer(found, (*passed_over(bearings.search.passed_over), *_record_gaps(project)), language.current())


def decision_of(project: Project, record: str) -> Decision:
    """As for a file that cites it."""
    return _decision(project, Tie(record, "cited", None))


def _files_in(project: Project, path: str) -> list[str]:
    is_folder = path == "." or path in project.tree.folders
    return [file for file in project.tree.files if is_under(file, path)] if is_folder else [path]


def _decision(project: Project, tie: Tie) -> Decision:
    record, shelf = project.records[tie.record], project.derive(Shelf)
    stated = getattr(record, "title", None)
    title = stated if isinstance(stated, Stated) and stated.text else Stated(stem(record.path), 1)
    decision = Decision(
        path=record.path,
        line=tie.line or title.line,
        kind=CATALOGUE.kind_of(record).name,
        title=title.text,
        status=None,
        via=tie.via,
        opening=tie.atom,
    )
    if not isinstance(record, Adr):
        return decision
    return decision._replace(
        title=shelf.title_of(record) or decision.title,
        status=record.state,
        opening=record.ties.opening,
        retired=shelf.is_retired(record.path),
        successors=tuple(all_successors(shelf, record.path)),
    )


def _record_gaps(project: Project) -> list[NotChecked]:
    if unread := tuple(project.unreadable):
        message = count(
            len(unread),
            "{n} record could not be read: {names}",
            "{n} records could not be read: {names}",
            names=listing(unread),
        )
        return [NotChecked("unreadable", len(unread), message, paths=unread)]
    return [] if project.records else [NotChecked("no-records", 0, say("the decisions, since no record was found"))]
