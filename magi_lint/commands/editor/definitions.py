"""What the word under the cursor refers to: a record, or an atom."""

import re
from typing import NamedTuple

from magi_lint.base.decoding import split_lines
from magi_lint.base.language import listing, say, use_language
from magi_lint.base.span import Span
from magi_lint.code.references.citations import citations_in
from magi_lint.commands.editor.workspace import ProjectFile
from magi_lint.commands.projects import absolute_path
from magi_lint.core.project import Project
from magi_lint.decisions.entries import decision_in, state_name
from magi_lint.decisions.ties import Tie
from magi_lint.decisions.why import as_decision
from magi_lint.kinds.deliberation.model import Atom, Cell, Deliberation


class Definition(NamedTuple):
    title: str
    facts: list[str]
    #: Where it is defined.
    file: str
    line: int


class Reference(NamedTuple):
    span: Span
    #: More than one where two records share a number.
    definitions: list[Definition]


def reference_at(project_file: ProjectFile, text: str, line: int, column: int) -> Reference | None:
    checked, path = project_file
    project, source = checked.project, split_lines(text)[line - 1]
    with use_language(checked.language):
        return _record_at(project, path, text, line, column) or _atom_at(project, path, source, line, column)


def _record_at(project: Project, path: str, text: str, line: int, column: int) -> Reference | None:
    for citation in citations_in(project, path, text):
        records = [record for record in citation.records if record in project.records]
        if records and citation.span.line == line and citation.span.start <= column < citation.span.end:
            return Reference(citation.span, [_record_definition(project, it, citation.number) for it in records])
    return None


def _record_definition(project: Project, path: str, number: int | None) -> Definition:
    decision = as_decision(Tie(decision_in(project, path, number), "cited"))
    facts = [
        decision.status and say("Status: {text}", text=state_name(decision.status)),
        decision.successors and say("Superseded by: {text}", text=listing(decision.successors)),
        decision.opening and say("Decision: {text}", text=decision.opening),
        say("File: {text}", text=path),
    ]
    return Definition(
        decision.title or path, [fact for fact in facts if fact], absolute_path(project.tree.root, path), decision.line
    )


def _atom_at(project: Project, path: str, source: str, line: int, column: int) -> Reference | None:
    deliberation: Deliberation | None = getattr(project.records.get(path), "deliberation", None)
    tables = deliberation.tables if deliberation else ()
    # A re-MAGI may declare an id again, so the nearest table above counts.
    below, above = [it for it in tables if it.line > line], [it for it in tables if it.line <= line]
    atoms = {atom.id: atom for table in (*reversed(below), *above) for atom in table.atoms if atom.id}
    if not atoms:
        return None
    ids = "|".join(map(re.escape, sorted(atoms, key=len, reverse=True)))
    for found in re.finditer(rf"(?<![A-Za-z0-9_])(?:{ids})(?![A-Za-z0-9_])", source):
        if found.start() <= column < found.end():
            definition = _atom_definition(atoms[found[0]], absolute_path(project.tree.root, path))
            return Reference(Span(line, *found.span()), [definition])
    return None


def _atom_definition(atom: Atom, file: str) -> Definition:
    def declared(cell: Cell | None) -> str:
        return cell.text if cell and cell.text.strip() else say("(not declared)")

    title = f"{atom.id}: {atom.title}" if atom.title else atom.id
    facts = [say("Reads: {text}", text=declared(atom.reads)), say("Writes: {text}", text=declared(atom.writes))]
    return Definition(title, facts, file, atom.line)
