"""ADRs, as the engine sees them."""

from collections.abc import Iterator
from contextlib import suppress
from posixpath import dirname
from typing import Any

from magi_lint.base import limits
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import count, listing, say
from magi_lint.base.paths import is_foreign, is_markup
from magi_lint.core.finding import ONE_FILE_LOG, NotChecked
from magi_lint.core.kind import Kind, unrecognised_files
from magi_lint.core.project import Project
from magi_lint.core.reading import Companion, Source
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.collection import AdrCollection, not_records
from magi_lint.kinds.adr.model import Adr, Index, Relation
from magi_lint.kinds.adr.pages import pages_to_read
from magi_lint.kinds.adr.rules import MOST_NAMED, links, numbers, record, status, supersession
from magi_lint.kinds.deliberation.inspection import describe_deliberation, outline_deliberation
from magi_lint.markup.document import open_document


def read(source: Source) -> Adr | None:
    if not names.may_be_record(source.path) or not (source.in_record_folder or names.name_of(source.path)):
        return None
    from magi_lint.kinds.adr.read.record import read_adr  # noqa: PLC0415  (on the first cache miss)

    return read_adr(source)


def read_index(source: Source) -> Index:
    from magi_lint.kinds.adr.read.index import read_page  # noqa: PLC0415  (on the first cache miss)

    return read_page(source)


def companions(project: Project) -> Iterator[Companion]:
    in_folders = set(project.found["adr"])
    for path in pages_to_read(project):
        yield Companion(path, read_index, optional=not (path in in_folders and names.is_index(path)))


def logged_before(project: Project) -> Iterator[tuple[str, str, int]]:
    """The path, series and number of each ADR in the one-file logs that the change edits or deletes, as they were."""
    if (change := project.change) is None:
        return
    pages = project.derive(AdrCollection).indexes
    touched = (it.old_path for it in change.differences if it.status == "D" or (it.status != "A" and it.path in pages))
    logs = [it for it in touched if is_markup(it) and names.may_be_log(it) and not names.name_of(it)]
    logs = [it for it in logs if project.includes(it) and not (is_foreign(dirname(it)) or names.is_template(it))]
    if not logs:
        return
    records = project.read_before_change("adr", [path for path in logs if path not in pages])
    logs = [path for path in logs if not (path in records and records[path].record)]
    for path, content in zip(logs, change.before.read_all(logs, limits.RECORD_BYTES), strict=True):
        if isinstance(content, bytes):
            with suppress(Unreadable):
                page = read_index(Source(path, open_document(path, decode(content).text), project.config.for_readers))
                yield from ((path, it.series, it.number) for it in page.logged)


def describe(project: Project, adr: Adr) -> dict[str, Any]:
    collection = project.derive(AdrCollection)
    return {
        "number": adr.number,
        "title": collection.title_of(adr),
        "status": adr.state,
        "date": adr.stated_date,
        "supersedes": collection.declared(adr, adr.supersedes),
        "superseded_by": collection.declared(adr, adr.superseded_by),
        **describe_deliberation(project, adr.path),
    }


def outline(project: Project, adr: Adr) -> Iterator[tuple[int, str]]:
    title = project.derive(AdrCollection).title_of(adr) or say("none")
    if adr.number is None:
        yield adr.title_line, say("title: {title}", title=title)
    else:
        yield adr.title_line, say("number {number}, title: {title}", number=adr.number, title=title)
    yield adr.title_line, say("date: {date}", date=adr.stated_date or say("not stated"))
    for stated in adr.statuses:
        yield stated.line, say("status: {state} ({word})", state=stated.value or say("not stated"), word=stated.word)
    if not adr.statuses:
        yield adr.title_line, say("status: not stated")
    yield from ((it.reference.line, _sentence(it)) for it in adr.relations if it.kind != "cites")
    yield from outline_deliberation(project, adr.path)


def _sentence(relation: Relation) -> str:
    other = relation.reference.written
    active, passive = {
        "supersedes": (say("supersedes {other}", other=other), say("superseded by {other}", other=other)),
        "partly supersedes": (
            say("partly supersedes {other}", other=other),
            say("partly superseded by {other}", other=other),
        ),
        "amends": (say("amends {other}", other=other), say("amended by {other}", other=other)),
        "extends": (say("extends {other}", other=other), say("extended by {other}", other=other)),
    }[relation.kind]
    return passive if relation.passive else active


def _is_known_not_to_be_a_record(project: Project, path: str) -> bool:
    """Whether it is data, a companion with no status or decision, or a file that only includes another."""
    if names.name_of(path) is None or path not in project.readings:
        # Some teams keep numbered records as YAML or JSON.
        return not (names.is_document(path) or names.name_of(f"{path}.md"))
    adr = project.readings[path].record
    return adr is None or (
        project.derive(AdrCollection).original(path) != path and not (adr.status or adr.has_decision)
    )


def summarise(project: Project) -> Iterator[NotChecked]:
    collection = project.derive(AdrCollection)
    known = {path for path in collection.others if _is_known_not_to_be_a_record(project, path)}
    yield from unrecognised_files(project, (path for path in collection.others if path not in known))
    yield from (gap._replace(routine=True) for gap in unrecognised_files(project, sorted(known)))
    if cut := tuple(it.path for it in project.of(Adr) if it.has_unread_relations and project.in_scope(it.path)):
        message = count(
            len(cut),
            "the supersessions of {n} ADR are too long to be read in full: {names}",
            "the supersessions of {n} ADRs are too long to be read in full: {names}",
            names=listing(cut, MOST_NAMED),
        )
        rules = ("adr/unknown-record", "adr/supersession-cycle", "adr/one-sided-supersession")
        yield NotChecked("unread-relations", len(cut), message, rules, cut)
    if logs := tuple(dict.fromkeys(it.path for it in collection.logged if project.in_scope(it.path))):
        message = say("the ADRs in {names}: those of a one-file log get no adr/ rules", names=listing(logs, MOST_NAMED))
        yield NotChecked(ONE_FILE_LOG, len(logs), message, paths=logs, routine=bool(collection.adrs))
    unread = tuple(
        folder or "."
        for folder, adrs in collection.by_folder.items()
        if not any(adr.status and adr.status.known and adr.state for adr in adrs)
        and project.in_scope(*(adr.path for adr in adrs))
    )
    if unread:
        message = count(
            len(unread),
            "no ADR's status could be read in {n} folder: {names}",
            "no ADR's status could be read in {n} folders: {names}",
            names=listing(unread, MOST_NAMED),
        )
        yield NotChecked("no-status", len(unread), message, paths=unread)


ADR = Kind(
    name="adr",
    record_type=Adr,
    find=names.files,
    read=read,
    rules=[rule for part in (record, numbers, status, links, supersession) for rule in part.RULES],
    describe=describe,
    outline=outline,
    phrase=lambda key, number: count(number, "{n} ADR", "{n} ADRs"),
    summarise=summarise,
    may_be_record=names.may_be_record,
    not_records=not_records,
    is_inheritable=True,
    companions=companions,
)
