"""ADRs, as the engine sees them."""

from collections.abc import Iterator
from typing import Any

from magi_lint.adr import names
from magi_lint.adr.model import Adr
from magi_lint.adr.rules import folder, logs, record, supersession
from magi_lint.adr.shelf import Shelf
from magi_lint.config import Config
from magi_lint.engine.finding import NotChecked
from magi_lint.engine.kind import Kind, Source, passed_over
from magi_lint.engine.project import Project
from magi_lint.language import count
from magi_lint.magi.inspection import describe_deliberation, outline_deliberation
from magi_lint.repository.tree import Tree


def find(tree: Tree, config: Config) -> list[str]:
    return [path for path in names.files(tree, config) if path.endswith("/") or names.name_of(path)]


def read(source: Source) -> Adr | None:
    if (name := names.name_of(source.path)) is None:
        return None
    from magi_lint.adr.reader import read_adr

    return read_adr(source, name)


def describe(project: Project, adr: Adr) -> dict[str, Any]:
    shelf = project.derive(Shelf)
    return {
        "number": adr.number,
        "title": adr.title.text if adr.title else None,
        "status": adr.state,
        "date": adr.stated_date,
        "supersedes": shelf.declared(adr, adr.supersedes),
        "superseded_by": shelf.declared(adr, adr.superseded_by),
        **describe_deliberation(project, adr.path),
    }


def outline(project: Project, adr: Adr) -> Iterator[tuple[int, str]]:
    yield (
        adr.title_line,
        f"number {adr.number}, " * (adr.number is not None) + f"title: {adr.title.text if adr.title else 'none'}",
    )
    yield adr.title_line, f"date: {adr.stated_date or 'not stated'}"
    yield (
        (adr.status.line, f"status: {adr.state} ({adr.status.word})")
        if adr.status
        else (adr.title_line, "status: not stated")
    )
    yield from ((reference.line, f"supersedes {reference.written}") for reference in adr.supersedes)
    yield from ((reference.line, f"superseded by {reference.written}") for reference in adr.superseded_by)
    yield from outline_deliberation(project, adr.path)


def survey(project: Project) -> Iterator[NotChecked]:
    return passed_over(project, project.derive(Shelf).others)


ADR = Kind(
    "adr",
    Adr,
    find,
    read,
    [*record.RULES, *folder.RULES, *supersession.RULES, *logs.RULES],
    describe,
    outline,
    lambda key, number: count(number, "{n} ADR", "{n} ADRs"),
    survey,
)
