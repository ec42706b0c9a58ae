"""ADRs, as the engine sees them."""

from collections.abc import Iterator
from typing import Any

from magi_lint.base.language import count
from magi_lint.core.finding import NotChecked
from magi_lint.core.kind import Kind, passed_over
from magi_lint.core.project import Project
from magi_lint.core.reading import Companion, Source
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.model import Adr, Index
from magi_lint.kinds.adr.rules import folder, record, supersession
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.kinds.deliberation.inspection import describe_deliberation, outline_deliberation


def read(source: Source) -> Adr | None:
    if (name := names.name_of(source.path)) is None:
        return None
    from magi_lint.kinds.adr.read.record import read_adr  # noqa: PLC0415  (on the first cache miss)

    return read_adr(source, name)


def read_index(source: Source) -> Index | None:
    if ".md" not in source.document.text and "|" not in source.document.text:
        return None
    from magi_lint.kinds.adr.read import index  # noqa: PLC0415  (on the first cache miss)

    return index.read_index(source)


def companions(project: Project) -> Iterator[Companion]:
    for path in project.found["adr"]:
        if path.rpartition("/")[2].lower() in names.INDEX_NAMES and project.includes(path):
            yield Companion(path, read_index)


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
    names.files,
    read,
    [*record.RULES, *folder.RULES, *supersession.RULES],
    describe,
    outline,
    lambda key, number: count(number, "{n} ADR", "{n} ADRs"),
    survey,
    may_be_record=lambda path: names.name_of(path) is not None,
    companions=companions,
)
