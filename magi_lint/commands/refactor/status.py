"""`supersede` and `set-status`."""

from collections.abc import Collection
from datetime import date

from magi_lint.base.errors import UsageError
from magi_lint.base.language import listing, say
from magi_lint.code.references.citations import Citations
from magi_lint.commands.refactor.adr_text import AdrText
from magi_lint.commands.refactor.indexes import update_status
from magi_lint.commands.refactor.numbering import find_adr
from magi_lint.commands.refactor.revision import Revision, revise
from magi_lint.commands.refactor.status_text import StatusWriter
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import RETIRED
from magi_lint.kinds.adr.read.lexicon import lexicon_for
from magi_lint.report.changes import WriteResult


def supersede(options: Options, old: str, new: str, day: date, *, dry_run: bool = False) -> WriteResult:
    """`old` and `new` are numbers or paths. `day` dates the new entry of a status history."""

    def plan(revision: Revision) -> None:
        project = revision.project
        predecessor, successor = find_adr(project, old), find_adr(project, new)
        if predecessor is successor:
            raise UsageError(say("{path} cannot supersede itself", path=successor.path))
        if successor.state in RETIRED:
            message = say("{path} is {status}, and can supersede nothing", path=successor.path, status=successor.state)
            raise UsageError(message)
        mark_superseded(revision, predecessor.path, successor.path, day)
        list_citations(revision, [predecessor.path], successor.path)
        if successor.status and successor.state == "proposed":
            revision.leave(successor.path, successor.status.line, say("the successor is still only proposed"))

    return revise(options, plan, dry_run=dry_run)


def set_status(options: Options, record: str, state: str, day: date, *, dry_run: bool = False) -> WriteResult:
    """`state` is `proposed`, `accepted`, `rejected` or `deprecated`."""

    def plan(revision: Revision) -> None:
        adr = find_adr(revision.project, record)
        if adr.state == "superseded":
            raise UsageError(say("{path} is superseded; edit it and its successor by hand", path=adr.path))
        for path in _with_translations(revision, adr.path):
            writer, text = _open(revision, path, day)
            if not text.adr.statuses or any(status.value != state for status in text.adr.statuses):
                revision.write(path, writer.with_state(text, state).data)
                _require_state(revision, path, state)
                update_status(revision, path)
        if state in RETIRED and revision.changes:
            list_citations(revision, [adr.path], None)

    return revise(options, plan, dry_run=dry_run)


def mark_superseded(revision: Revision, old: str, new: str, day: date) -> None:
    """Writes the supersession into each of the two records, and their translations, that does not state it yet."""
    collection = revision.project.derive(AdrCollection)
    sides, is_superseded = collection.claims.get((old, new), {}), collection.adrs[old].state == "superseded"
    if is_superseded and not sides and (others := collection.successors(old)):
        message = say("{path} is superseded already, by {others}; supersede that", path=old, others=listing(others))
        raise UsageError(message)
    # An inherited record is never changed, so only its successor can state the supersession.
    is_inherited = revision.project.is_inherited(old)
    for path in [] if is_inherited else _with_translations(revision, old):
        writer, text = _open(revision, path, day)
        is_named = new in _named_by(collection, text, successors=True) or (path == old and old in sides)
        if not (is_named and text.adr.state == "superseded"):
            revision.write(path, writer.superseded(text, new, is_named=is_named).data)
        _require_state(revision, path, "superseded")
        update_status(revision, path)
    for path in _with_translations(revision, new):
        writer, text = _open(revision, path, day)
        if not (old in _named_by(collection, text, successors=False) or (path == new and new in sides)):
            revision.write(path, writer.superseding(text, old).data)
    for path in [new] if is_inherited else [old, new]:
        if path not in revision.project.derive(AdrCollection).claims.get((old, new), ()):
            raise _unwritable(path)


def _with_translations(revision: Revision, path: str) -> list[str]:
    """A translation that states no status is left as it is."""
    collection = revision.project.derive(AdrCollection)
    return [path, *(it for it in collection.translations(path) if it in collection.adrs and collection.adrs[it].status)]


def _open(revision: Revision, path: str, day: date) -> tuple[StatusWriter, AdrText]:
    collection, config = revision.project.derive(AdrCollection), revision.project.config
    template = config.template_for(path)
    neighbours, allowed = collection.by_folder[collection.adrs[path].folder], template.statuses if template else ()
    writer = StatusWriter(lexicon_for(config.for_readers), neighbours, day, allowed or ())
    return writer, AdrText(path, revision.read(path), config.for_readers)


def _named_by(collection: AdrCollection, text: AdrText, *, successors: bool) -> set[str]:
    """The records that a text names as its successors, or else as its predecessors."""
    references = text.adr.superseded_by if successors else text.adr.supersedes
    resolved = (collection.resolve(reference, text.path) for reference in references)
    return {collection.original(paths[0]) for paths in resolved if len(paths) == 1}


def _require_state(revision: Revision, path: str, state: str) -> None:
    """Raises unless the edited record is read with this state."""
    adr = revision.project.derive(AdrCollection).adrs.get(path)
    if adr is None or adr.state != state:
        raise _unwritable(path)


def _unwritable(path: str) -> UsageError:
    return UsageError(say("{path} has its fields in a form that cannot be updated; nothing was written", path=path))


def list_citations(revision: Revision, retired: Collection[str], successor: str | None) -> None:
    """Lists the lines of current files that cite retired records. Only a person can say what they should cite."""
    project = revision.project
    citations, collection = project.derive(Citations), project.derive(AdrCollection)
    up_to_date = {(it.path, it.span.line) for it in citations.of_record(successor)} if successor else set()
    for citation in (it for old in retired for it in citations.of_record(old)):
        path, line = citation.path, citation.span.line
        is_in_force = citations.is_living(path) and path not in collection.indexes and not collection.is_retired(path)
        if is_in_force and collection.original(path) not in (successor, *retired) and (path, line) not in up_to_date:
            name = citation.written
            superseded = say("cites {name}, which is now superseded", name=name)
            revision.leave(
                path, line, superseded if successor else say("cites {name}, which is now retired", name=name)
            )
