"""`mv` and `renumber`: move a record with what belongs to it, and update what refers to it."""

import os
import posixpath
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress

from magi_lint.base.errors import UsageError
from magi_lint.base.language import say
from magi_lint.base.paths import leaves_root, markup_of, normalise_path, path_key
from magi_lint.base.span import LINE_END, Span
from magi_lint.catalogue import CATALOGUE
from magi_lint.code.enforce.check_files import check_files_of
from magi_lint.commands.projects import absolute_path, with_real_folder
from magi_lint.commands.refactor.moved_records import MovedRecords
from magi_lint.commands.refactor.number_references import number_fixes
from magi_lint.commands.refactor.numbering import Numbering, find_adr, with_number
from magi_lint.commands.refactor.path_references import anchor_fixes, path_fixes
from magi_lint.commands.refactor.revision import Revision, revise
from magi_lint.commands.refactor.text_files import is_symlink
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.names import name_of, stem
from magi_lint.kinds.plans.ids import Id, full_id, id_of, summary_names
from magi_lint.kinds.plans.layout import is_run_by_gsd, locate
from magi_lint.kinds.plans.phase import Phase
from magi_lint.kinds.plans.schedule import phases
from magi_lint.markup.front_matter import front_matter
from magi_lint.markup.syntax import syntax_of
from magi_lint.report.changes import WriteResult
from magi_lint.repository.git import Git, GitError
from magi_lint.repository.root import as_on_disk, is_within, relative_to
from magi_lint.repository.staging import stage_renames
from magi_lint.repository.writing import cannot_read


def move(options: Options, old: str, new: str, *, dry_run: bool = False) -> WriteResult:
    """`old` and `new` are as the user gave them."""

    def plan(revision: Revision) -> None:
        project = revision.project
        source = _record_at(project, relative_to(project.tree.root, old))
        _move(revision, source, _target(project.tree.root, old, source, new))

    return _with_renames_staged(revise(options, plan, dry_run=dry_run))


def renumber(options: Options, record: str, number: int | None, *, dry_run: bool = False) -> WriteResult:
    """With no `number`, the ADR gets the next free one."""

    def plan(revision: Revision) -> None:
        project = revision.project
        adr = find_adr(project, record)
        if not ((name := name_of(adr.path)) and name.digits):
            raise UsageError(say("{path} has no number in its name; use `magi-lint mv`", path=adr.path))
        if number == name.number:
            raise UsageError(say("{path} has the number {n} already", path=adr.path, n=number))
        if (chosen := number) is None:
            numbering = Numbering(project, adr.folder)
            chosen = numbering.next_number(name.prefix)
            revision.notices += numbering.gap_notices(name.prefix)
        _move(revision, adr.path, with_number(adr.path, chosen))

    return _with_renames_staged(revise(options, plan, dry_run=dry_run))


def attached_moves(before: Project, names: Mapping[str, str]) -> dict[str, str]:
    """The moves of what goes with these records: translations, companions, checks and plans' summaries."""
    collection, found = before.derive(AdrCollection), _summary_moves(before, names)
    for old, new in names.items():
        if old in collection.adrs or old in collection.named:
            documents = (*collection.translations(old), *collection.companions(old))
            checks = (path for it in (old, *documents) for path in check_files_of(it))
            attached = (*documents, *filter(before.tree.has, checks))
            found.update((path, _attached_path(path, old, new)) for path in attached)
    return {old: new for old, new in found.items() if old != new and old not in names}


def _attached_path(path: str, old: str, new: str) -> str:
    """Where a file goes when its record moves from `old` to `new`."""
    name, number = posixpath.basename(path), it.number if (it := name_of(new)) else None
    if name.startswith(stem(old)) and not name[len(stem(old))].isalnum():
        name = stem(new) + name.removeprefix(stem(old))
    elif number is not None and (own := name_of(name)) and own.digits:
        name = with_number(name, number)
    folder = posixpath.relpath(f"/{posixpath.dirname(path)}", f"/{posixpath.dirname(old)}")
    return posixpath.normpath(posixpath.join(posixpath.dirname(new), folder, name))


def update_references(moves: MovedRecords) -> None:
    """Rewrites the links, citations and anchors that point at the moved records. The baseline is not touched."""
    revision = moves.revision
    fixes = [
        *_gsd_plan_fixes(revision, moves.before, moves.names),
        *path_fixes(moves),
        *number_fixes(moves),
        *anchor_fixes(revision.project, moves.names),
    ]
    referrers = (text.path for text in moves.mentioning_files)
    revision.referrers.update(referrers if moves.state == "now" else map(moves.new_path, referrers))
    titles = list(_underlined_titles(revision, fixes))
    revision.edit(fixes)
    for path, line in titles:
        refitted = syntax_of(path).refit(revision.document(path).lines, line)
        revision.edit(Fix(path, Span(number, 0, LINE_END), text) for number, text in refitted.items())


def _underlined_titles(revision: Revision, fixes: list[Fix]) -> Iterator[tuple[str, int]]:
    """The headings that the fixes may make too long for their underlines."""
    edited = {(fix.path, fix.span.line) for fix in fixes}
    for path in dict.fromkeys(path for path, _ in edited):
        if markup_of(path) not in (None, "markdown"):
            with suppress(UsageError):  # a malformed document has no headings to fit
                yield from ((path, it.line) for it in revision.document(path).sections if (path, it.line) in edited)


def _record_at(project: Project, path: str) -> str:
    """The record's path as the tree spells it. One that the config excludes is a record too."""
    placed = (it for kind in CATALOGUE.kinds for it in project.found[kind.name] if kind.may_be_record(it))
    known = {path_key(it): it for it in (*filter(project.boundary.excludes, placed), *project.records)}
    if reading := project.unreadable.get(path):
        raise cannot_read(path, reading.cause)
    if path_key(path) not in known:
        raise UsageError(say("{path} is no record of this project; use `git mv` for other files", path=path))
    return known[path_key(path)]


def _target(root: str, old: str, source: str, new: str) -> str:
    """The new path from the root. Like `old`, `new` is relative to the working folder or else to the root."""
    is_from_here = os.path.lexists(old) and is_within(os.path.realpath(os.path.dirname(os.path.abspath(old))), root)
    full = os.path.abspath(os.path.join("" if is_from_here else root, new))
    if new.endswith(("/", os.sep)) or os.path.isdir(full):
        full = os.path.join(full, posixpath.basename(source))
    full = with_real_folder(full)
    if not is_within(full, root) or leaves_root(target := normalise_path(os.path.relpath(full, root))):
        raise UsageError(say("{path} leads out of the root {root}; nothing was written", path=new, root=root))
    target = posixpath.join(as_on_disk(root, posixpath.dirname(target)), posixpath.basename(target))
    if target == source:
        raise UsageError(say("{path} exists already; nothing was written", path=target))
    if not target.isprintable() or not set(target).isdisjoint('"<>|*?#:'):
        raise UsageError(say("{path} holds a character that a link or some system cannot take", path=target))
    return target


def _move(revision: Revision, old: str, new: str) -> None:
    before = revision.project
    names = {old: new, **attached_moves(before, {old: new})}
    if old in before.derive(AdrCollection).named:
        Numbering(before, posixpath.dirname(new)).refuse_taken(old, new, {*names, *names.values()})
    _refuse_symlinks(before, names)
    for source, target in names.items():
        revision.move(source, target)
    update_references(MovedRecords(revision, before, names))
    record = before.records.get(old)
    if markup_of(old) != markup_of(new) or (record and type(revision.project.records.get(new)) is not type(record)):
        raise UsageError(say("{path} would not be read as the record that it is; nothing was written", path=new))
    named_after = posixpath.splitext(old)[0] + "."
    for path in (path for path in before.tree.files if path.startswith(named_after) and path not in names):
        revision.leave(path, 1, say("is named after the record, and was not moved"))
    if revision.has_stale_references:
        revision.notices.append(say("`check` may fail until you have updated the lines that are left for you."))


def _refuse_symlinks(project: Project, moving: Collection[str]) -> None:
    root = project.tree.root
    targets = {absolute_path(root, path): path for path in moving}
    for path in project.tree.files:
        if is_symlink(project, path) and (target := targets.get(os.path.realpath(os.path.join(root, path)))):
            message = say(
                "{path} is a symbolic link to {name}; remove it first. Nothing was written.", path=path, name=target
            )
            raise UsageError(message)


def _with_renames_staged(changed: WriteResult) -> WriteResult:
    """Stages the renames and none of the edits, as `git mv` does, so that `git commit -a` is no deletion."""
    if not changed.dry_run and (git := Git.around(changed.root)):
        with suppress(GitError):  # the files are right; `git add` does the same
            stage_renames(git, {it.path: it.moved_to for it in changed.changes if it.moved_to})
    return changed


def _summary_moves(before: Project, moves: Mapping[str, str]) -> dict[str, str]:
    """Where the summaries of moved plans go. One that finishes another plan too stays."""
    found = {}
    for phase in phases(before):
        finishing = Counter(phase.finished.values())
        for plan, summaries in phase.files.summaries_of.items():
            if plan in moves and is_run_by_gsd(moves[plan]) and summaries and finishing[summaries[0]] <= 1:
                area, name = locate(moves[plan])
                found[summaries[0]] = posixpath.join(area.folder, summary_names(name)[0])
    return found


def _gsd_plan_fixes(revision: Revision, before: Project, moves: Mapping[str, str]) -> Iterator[Fix]:
    after = {path: phase for phase in phases(revision.project) for path in phase.by_path}
    for phase in phases(before):
        for old in filter(phase.by_path.__contains__, moves):
            yield from _depends_on_fixes(phase, after, moves, old)
            yield from _roadmap_fixes(phase, old, moves[old])
            for path in (old, *phase.files.summaries_of.get(old, ())):
                if path in moves:
                    yield from _front_matter_fixes(revision, moves[path], old, moves[old])


def _depends_on_fixes(phase: Phase, after: Mapping[str, Phase], moves: Mapping[str, str], old: str) -> Iterator[Fix]:
    new = moves[old]
    for source, dependencies in phase.dependencies.items():
        if now := after.get(path := moves.get(source, source)):
            entry = now.names.entry_for(new) if new in now.by_path else _plan_id(new).full
            for dependency, target, _ in dependencies:
                if target == old and entry and dependency.span and now.names.by_gsd(dependency.text) != new:
                    yield Fix(path, dependency.span, entry)


def _roadmap_fixes(phase: Phase, old: str, new: str) -> Iterator[Fix]:
    """A roadmap names a plan by its file or by its id."""
    names = dict(zip((posixpath.basename(old), *_plan_id(old)), (posixpath.basename(new), *_plan_id(new)), strict=True))
    for listing in phase.listings:
        for name in (listed.name for listed in listing.plans):
            if name.span and names.get(name.text, name.text) != name.text and phase.names.find(name.text) == old:
                yield Fix(listing.path, name.span, names[name.text])


def _plan_id(path: str) -> Id:
    area, name = locate(path)
    return id_of(full_id(name), area.folder)


def _front_matter_fixes(revision: Revision, path: str, old: str, new: str) -> Iterator[Fix]:
    front = front_matter(revision.document(path))
    folders = (posixpath.basename(locate(plan)[0].folder) for plan in (old, new))
    for key, pairs in (("plan", zip(_plan_id(old), _plan_id(new), strict=True)), ("phase", [tuple(folders)])):
        if (stated := front.scalar(key)) and stated.span:
            new_values = (now for was, now in pairs if was.lstrip("0") == stated.text.lstrip("0") and was != now)
            if value := next(new_values, None):
                yield Fix(path, stated.span, value)
