"""`supersede`."""

from collections.abc import Collection

from magi_lint.base.errors import UsageError
from magi_lint.base.language import listing, say
from magi_lint.code.citations import Citations
from magi_lint.commands.refactor.adr_text import AdrText
from magi_lint.commands.refactor.indexes import show_status
from magi_lint.commands.refactor.numbering import adr_called
from magi_lint.commands.refactor.revision import Revision, revise
from magi_lint.commands.refactor.status_text import Marker
from magi_lint.commands.refactor.verification import judged, leave_findings, refuse_errors, settle
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.model import RETIRED
from magi_lint.kinds.adr.read.lexicon import lexicon_for
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.report.changes import Changed


def supersede(options: Options, old: str, new: str, *, dry_run: bool = False) -> Changed:
    """`old` and `new` are numbers or paths."""

    def plan(revision: Revision) -> None:
        project = revision.project
        predecessor, successor = adr_called(project, old), adr_called(project, new)
        if predecessor is successor:
            raise UsageError(say("{path} cannot supersede itself", path=successor.path))
        if successor.state in RETIRED:
            message = say("{path} is {status}, and can supersede nothing", path=successor.path, status=successor.state)
            raise UsageError(message)
        outcome = judged(project)
        mark(revision, predecessor.path, successor.path)
        refuse_errors(brought := settle(revision, {}, outcome))
        leave_findings(revision, brought)
        leave_citations(revision, [predecessor.path], successor.path)
        if successor.status and successor.state == "proposed":
            revision.leave(successor.path, successor.status.line, say("the successor is still only proposed"))

    return revise(options, plan, dry_run=dry_run)


def mark(revision: Revision, old: str, new: str) -> None:
    """Each of the two that does not say so yet."""
    shelf, settings = revision.project.derive(Shelf), revision.project.config.for_readers
    sides, is_superseded = shelf.claims.get((old, new), {}), shelf.adrs[old].state == "superseded"
    if is_superseded and not sides and (others := shelf.successors(old)):
        message = say("{path} is superseded already, by {others}; supersede that", path=old, others=listing(others))
        raise UsageError(message)
    for path, other in ((old, new), (new, old)):
        marker = Marker(lexicon_for(settings), shelf.by_folder[shelf.adrs[path].folder])
        text = AdrText(path, revision.read(path), settings)
        if path == new and new not in sides:
            revision.write(path, marker.superseding(text, other).data)
        elif path == old and not (is_superseded and old in sides):
            revision.write(path, marker.superseded(text, other, is_named=old in sides).data)
    shelf = revision.project.derive(Shelf)
    for path in (old, new):
        is_read = path in shelf.adrs and path in shelf.claims.get((old, new), ())
        if not is_read or (path == old and shelf.adrs[old].state != "superseded"):
            raise UsageError(
                say("{path} has its fields in a form that cannot be updated; nothing was written", path=path)
            )
    show_status(revision, old)


def leave_citations(revision: Revision, retired: Collection[str], successor: str) -> None:
    """Whether a citation should now be of the successor is for a person to say."""
    project = revision.project
    book, shelf = project.derive(Citations), project.derive(Shelf)
    informed = {it.path for it in book.of_record(successor)}
    first = {(it.path, old): it for old in retired for it in reversed(book.of_record(old))}
    for (path, _), citation in first.items():
        is_in_force = book.is_living(path) and path not in shelf.indexes and not shelf.is_retired(path)
        if is_in_force and path != successor and path not in informed:
            revision.leave(
                path, citation.span.line, say("cites {name}, which is now superseded", name=citation.written)
            )
