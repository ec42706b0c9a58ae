"""Rules on the citations of records, and on the files that an ADR names or governs."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from magi_lint.base.language import count, listing, say, shorten
from magi_lint.base.paths import is_under
from magi_lint.code.comments import PROSE
from magi_lint.code.files import FileIndex, may_cover
from magi_lint.code.references.citations import Citation, Citations, Resolver, line_waivers, retargeted
from magi_lint.code.references.gone_paths import GonePath, accepted_adrs, gone_paths
from magi_lint.code.references.mentions import is_waived
from magi_lint.code.references.path_history import history_gaps
from magi_lint.code.references.record_index import id_of
from magi_lint.code.references.search import skipped_gaps
from magi_lint.code.references.stale_citations import (
    DeadCitation,
    DeadCitations,
    all_successors,
    is_on_added_line,
    newly_retired,
    stale_citations,
)
from magi_lint.core.finding import Fix, NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.model import RETIRED
from magi_lint.kinds.adr.names import stem
from magi_lint.kinds.plans.layout import is_run_by_gsd
from magi_lint.kinds.plans.model import Plan

RULES = RuleSet()
_LONGEST_SHOWN = 160
_COMMIT_DIGITS = 10
#: The warnings of a commit that left more ADRs stale are folded under that commit.
_MANY_ADRS = 5


def _unsearched(project: Project) -> Iterator[NotChecked]:
    citations = project.derive(Citations)
    skipped = citations.skipped.items()
    return skipped_gaps({path: it for path, it in skipped if project.in_scope(path) and citations.is_living(path)})


def _name(citation: Citation) -> str:
    """The citation as messages show it. The `0051` of `ADR-0028/0051` gets its prefix."""
    return f"ADR-{citation.written}" if citation.written.isdigit() else shorten(citation.written, _LONGEST_SHOWN)


def _is_fixable(dead: DeadCitation) -> bool:
    """Whether it is a path that was renamed in the same format, and stands where `--fix` may write."""
    citation, suffix = dead.citation, (dead.citation.target or "").rpartition(".")[2]
    is_renamed = citation.target and dead.new_path and dead.new_path.endswith(f".{suffix}")
    is_exact = citation.region == "string" and citation.written.endswith(f".{suffix}")
    return bool(is_renamed) and not citation.is_doubtful and (citation.region in PROSE or is_exact)


def _fault(dead: DeadCitation, message: str, help: str) -> Fault:
    citation, new_path = dead.citation, dead.new_path
    subject = citation.target or "".join(map(str, citation.id or ()))
    return Fault(
        path=citation.path,
        place=citation.span,
        message=message,
        help=help,
        subject=subject,
        involves=tuple(filter(None, (dead.old_path or citation.target, new_path))),
        group=dead.old_path or subject,
        new=dead.evidence == "change",
        pending=dead.evidence in ("place", "added"),
        fixes=(Fix(citation.path, citation.span, retargeted(citation, str(new_path))),) if _is_fixable(dead) else (),
    )


def _advice(dead: DeadCitation) -> str:
    if dead.new_path is None:
        return say("cite the record that holds now, or take the citation out")
    if dead.citation.id:
        return say("cite it by its new number")
    if _is_fixable(dead):
        return say("cite the new path; `magi-lint check --fix` does that")
    return say("cite the new path")


@RULES.add("ref/broken-by-change", "error", needs_change=True, reads_any_file=True, waivers=line_waivers)
def broken_by_change(project: Project) -> Faults:
    """The change removes, renames or renumbers a record that a living file still cites.

    The citation held until this change, and nobody who follows it later will know where the record went.
    `magi-lint mv` and `magi-lint renumber` change a record and its citations together.
    A line that the change itself writes is exempt.

    Bad:
        --- docs/adr/0001-queue.md (before)
        # Use one queue
        --- src/jobs.py (committed)
        # One queue, by ADR-0001.

    Good:
        --- docs/adr/0001-queue.md (before)
        # Use one queue
        --- src/jobs.py
        # One queue.
    """
    for dead in project.derive(DeadCitations).broken():
        name, old_path, new_path = _name(dead.citation), dead.old_path, dead.new_path
        if dead.citation.id and not id_of(str(old_path)):
            message = say("{name} is cited here, but this change takes it out of {path}", name=name, path=old_path)
        elif new_path is None and dead.citation.id:
            message = say("this change removes {path}, which is cited here as {name}", path=old_path, name=name)
        elif new_path is None:
            message = say("this change removes {name}, which is cited here", name=name)
        else:
            message = say(
                "{name} is cited here, but this change renames the record to {path}", name=name, path=new_path
            )
        yield _fault(dead, message, _advice(dead))
    yield from _unsearched(project)


@RULES.add("ref/missing-record", "warning", reads_any_file=True, waivers=line_waivers)
def missing_record(project: Project) -> Faults:
    """A living file cites a record that is not there.

    The reason that the file gives cannot be looked up. A path counts when it has a record's name and folder. A
    number alone counts only when history shows that its record was removed, or on a line that the change adds,
    since most such numbers are another project's or an abandoned numbering.

    Bad:
        --- docs/adr/0001-one-queue.md
        # Use one queue
        --- src/jobs.py
        # See docs/adr/0001-queues.md.

    Good:
        --- docs/adr/0001-one-queue.md
        # Use one queue
        --- src/jobs.py
        # See docs/adr/0001-one-queue.md.
    """
    for dead in project.derive(DeadCitations).missing():
        name, help = _name(dead.citation), _advice(dead)
        if dead.new_path:
            message = say("there is no record {name}; it is now {path}", name=name, path=dead.new_path)
        elif dead.old_path and dead.citation.id and id_of(dead.old_path):
            message = say("there is no record {name}; {path} was removed", name=name, path=dead.old_path)
        elif dead.old_path:
            message = say("there is no record {name}; it was removed", name=name)
        else:
            message = say("there is no record {name}", name=name)
            closest = _closest_record(project, dead.citation)
            help = say("did you mean {name}?", name=closest) if closest else say("correct the name, or add the record")
        if dead.citation.is_doubtful:
            help = say("{advice}; if it is another project's, list that under `other-projects`", advice=help)
        yield _fault(dead, message, help)._replace(history=_is_archived_plan(project, dead))
    yield from _unsearched(project)
    yield from history_gaps(project)


def _is_archived_plan(project: Project, dead: DeadCitation) -> bool:
    """Whether it is one of GSD's own notes that cites a plan, which GSD has since moved to a finished milestone."""
    home, is_archived, _ = (dead.new_path or "").partition("/milestones/")
    is_note = is_under(dead.citation.path, home) and not isinstance(project.records.get(dead.citation.path), Plan)
    return bool(is_archived) and is_note and is_run_by_gsd(str(dead.new_path))


def _closest_record(project: Project, citation: Citation) -> str | None:
    """The record that has a dead path's slug, or else its number."""
    if citation.target is None:
        return None
    index, cited = project.derive(Resolver).index, id_of(citation.target)
    same_slug = project.derive(AdrCollection).by_slug(citation.target)
    found = same_slug if len(same_slug) == 1 else index.nearest(cited, citation.target) if cited else []
    return next(iter(found), None)


@RULES.add("ref/retired-record", "warning", needs_change=True, reads_any_file=True, waivers=line_waivers)
def retired_record(project: Project) -> Faults:
    """A new line cites a retired ADR without its successor, or the change retires one that living files cite.

    The file leans on a decision that no longer holds. Old citations of old ADRs are mostly meant, so this is said
    once: when the line or the retirement is new.

    Bad:
        --- docs/adr/0001-queue.md
        Status: Superseded by ADR-0002
        --- docs/adr/0002-two-queues.md
        Status: Accepted. Supersedes ADR-0001.
        --- src/jobs.py
        # The queues of ADR-0001.

    Good:
        --- docs/adr/0001-queue.md
        Status: Superseded by ADR-0002
        --- docs/adr/0002-two-queues.md
        Status: Accepted. Supersedes ADR-0001.
        --- src/jobs.py
        # The queues of ADR-0002.
    """
    collection, citations = project.derive(AdrCollection), project.derive(Citations)
    if not any(map(collection.is_retired, collection.adrs)) or project.change is None:
        return
    retired_now = project.derive(newly_retired)
    paths = [path for path in citations.scans if retired_now or path in project.change.paths]
    candidates = (
        it
        for path in filter(citations.is_living, paths)
        for it in stale_citations(collection, path, citations.candidates_in(path))
        if it.records[0] in retired_now or is_on_added_line(project, it)
    )
    # Reversed, so that the first citation of a record on each line is the one kept.
    by_line = {(it.path, it.span.line, it.records): it for it in project.derive(Resolver).confirmed(candidates)[::-1]}
    stale = list(by_line.values())[::-1]
    new = [it for it in stale if is_on_added_line(project, it) and not it.is_doubtful]
    for citation in new:
        (record,) = citation.records
        yield Fault(
            path=citation.path,
            place=citation.span,
            message=say(
                "this line cites {name}, which {fate}", name=_name(citation), fate=_how_retired(collection, record)
            ),
            help=_retirement_advice(collection, record),
            subject=record,
            involves=(record,),
        )
    for record in retired_now:
        old = [it for it in stale if record in it.records and it not in new and not _is_waived(project, it)]
        if old:
            yield _retirement(collection, record, old)
    yield from _unsearched(project)
    yield from history_gaps(project)


def _is_waived(project: Project, citation: Citation) -> bool:
    """Tested for each citation here, since in the engine one waiver would suppress the whole finding."""
    waivers = [*project.derive(line_waivers).get(citation.path, ())]
    waivers += project.readings[citation.path].waivers if citation.path in project.readings else ()
    return is_waived(project, "ref/retired-record", waivers, citation.span.line)


def _how_retired(collection: AdrCollection, record: str) -> str:
    if successors := collection.successors(record):
        names = listing(map(stem, successors))
        if collection.adrs[record].state in RETIRED:
            return say("is superseded by {names}", names=names)
        return say("is superseded according to {names}, though its own status does not say so", names=names)
    phrases = {"rejected": say("was rejected"), "deprecated": say("is deprecated")}
    return phrases.get(str(collection.adrs[record].state), say("is superseded"))


def _retirement_advice(collection: AdrCollection, record: str) -> str:
    if holding := [path for path in all_successors(collection, record) if not collection.is_retired(path)]:
        return say("cite {names} in its place, or beside it", names=listing(holding))
    return say("cite a decision that holds; to keep this citation, waive the rule on its line")


def _retirement(collection: AdrCollection, record: str, citations: Sequence[Citation]) -> Fault:
    status, files = collection.adrs[record].status, list(dict.fromkeys(it.path for it in citations))
    return Fault(
        path=record,
        place=(status.span or status.line) if status else collection.adrs[record].title_line,
        message=count(
            len(files),
            "this change retires this record, which {n} file cites: {names}",
            "this change retires this record, which {n} files cite: {names}",
            names=listing(files),
        ),
        help=_retirement_advice(collection, record),
        related=tuple(Related(it.path, it.span.line, say("cited here")) for it in citations),
        involves=tuple(collection.successors(record)),
    )


@RULES.add("ref/gone-path", "warning", reads_any_file=True, waivers=line_waivers)
def gone_path(project: Project) -> Faults:
    """An accepted ADR names a path that git tracked when or after it was written, and that is gone.

    Whoever acts on the decision looks for a file that is not there. `check --fix` follows a plain rename. Nothing
    is said where the sentence orders or recalls the removal, or where the ADR's own commit made it. After the change
    that made it, a removal that an amendment or another ADR tells of is history.

    Bad:
        --- docs/adr/0001-queue.md (committed)
        Status: Accepted

        Jobs wait in `src/queue.py`.
        --- src/queue.py (before)
        QUEUE = []

    Good:
        --- docs/adr/0001-queue.md (committed)
        Status: Accepted

        Jobs wait in `src/queue.py`.
        --- src/queue.py (committed)
        QUEUE = []
    """
    changed = project.change.paths if project.change else set()
    found = gone_paths(project)
    adrs_left_stale = Counter(commit for commit, _ in {(gone.commit, gone.adr.path) for gone in found if gone.commit})
    for gone in found:
        # Text before the Decision tells how things were, and a new path would make it claim something else.
        start = gone.adr.decision_lines.first if gone.adr.decision_lines else 0
        later = [it for it in gone.occurrences if it.span.line >= start]
        first = (later or gone.occurrences)[0]
        name, commit = shorten(first.text, _LONGEST_SHOWN), gone.commit[:_COMMIT_DIGITS]
        if gone.destination:
            message = say("{name} is gone: it has moved to {path}", name=name, path=gone.destination)
            help = say("name the new path; `magi-lint check --fix` does that")
            if gone.is_ambiguous:
                help = say(
                    "the name has stood for more than one file or folder; see which is meant here, and name that"
                )
            elif not gone.is_plain_rename:
                help = say("much of it changed too, so see what holds its part now, and name that")
            elif later != gone.occurrences:
                help = say("name the new path; if the text is about how things were, waive the rule there")
        else:
            removed = say("commit {commit} removed it", commit=commit) if commit else say("this change removes it")
            message = say("{name} is gone: {cause}", name=name, cause=removed)
            help = say("name what took its place, or say that it was removed; if the decision went too, retire it")
        fixable = later if gone.is_plain_rename and not gone.is_ambiguous else []
        yield Fault(
            path=gone.adr.path,
            place=first.span,
            message=message,
            help=help,
            group=gone.commit if adrs_left_stale[gone.commit] > _MANY_ADRS else gone.adr.path,
            history=(gone.is_recorded or not later) and not any(is_under(path, gone.path) for path in changed),
            subject=gone.occurrences[0].text.rstrip("/"),
            related=tuple(
                Related(gone.adr.path, it.span.line, say("named here too")) for it in gone.occurrences if it != first
            ),
            involves=(
                *filter(None, (gone.path, gone.destination)),
                *sorted(path for path in changed if path.startswith(gone.path + "/"))[:1],
            ),
            fixes=tuple(Fix(gone.adr.path, it.span, _rewritten_path(gone, it.text)) for it in fixable),
        )
    yield from history_gaps(project)


def _rewritten_path(gone: GonePath, text: str) -> str:
    """The new path in the style of `text`: relative to the same folder, if it still lies in that folder."""
    new_path, end = str(gone.destination), "/" * text.endswith("/")
    if text.startswith("../"):
        return posixpath.relpath(f"/{new_path}", f"/{gone.adr.folder}") + end
    tail = text.removeprefix("./").strip("/")
    above = gone.path[: -len(tail)]
    return text[: text.find(tail)] + new_path[len(above) :] + end if new_path.startswith(above) else new_path + end


@RULES.add("ref/empty-scope", "warning", reads_any_file=True, waivers=line_waivers)
def empty_scope(project: Project) -> Faults:
    """A glob in an accepted ADR's scope matches no file.

    The ADR governs nothing there, so `magi-lint why` will not bring it up for the files that it was meant for.
    A scope is the globs under `governs`, `files` or `affects`, in front matter or in a field.

    Bad:
        --- docs/adr/0001-queue.md
        ---
        status: accepted
        governs: ["src/jobs/**"]
        ---

    Good:
        --- docs/adr/0001-queue.md
        ---
        status: accepted
        governs: ["src/jobs/**"]
        ---
        --- src/jobs/queue.py
        QUEUE = []
    """
    files, intricate = project.derive(FileIndex), list[str]()
    changed = sorted(project.change.paths) if project.change else []
    for adr in accepted_adrs(project):
        if not (globs := [glob for glob in adr.ties.scope if glob.is_path and not glob.negated]):
            continue
        base = files.base_of(adr)
        intricate += (adr.path for glob in globs if glob.regex is None)
        unmatched = (it for it in globs if it.regex is not None and not any(files.matching(it, base)))
        empty = [glob for glob in unmatched if not files.is_outside_tree(base + glob.head)]
        for glob in empty:
            yield Fault(
                path=adr.path,
                place=glob.place,
                message=say("the scope's {glob} matches no file", glob=shorten(glob.text, _LONGEST_SHOWN)),
                help=say("correct the glob, or take it out; globs start at the root, and `**` crosses folders"),
                subject=glob.text,
                group=adr.path,
                is_always_folded=len(empty) == len(globs),
                involves=tuple(path for path in changed if may_cover(adr, glob, path))[:1],
            )
    if intricate := list(filter(project.in_scope, intricate)):
        message = count(len(intricate), "{n} glob is too intricate to match", "{n} globs are too intricate to match")
        yield NotChecked("intricate-globs", len(intricate), message, ("ref/empty-scope",), tuple(intricate))
