"""`mv` and `renumber`."""

import os
import posixpath
from contextlib import suppress

from magi_lint.base.errors import UsageError
from magi_lint.base.language import count, listing, say
from magi_lint.base.paths import leaves_root, markup_of, path_key, tidy
from magi_lint.catalogue import CATALOGUE
from magi_lint.code.citations import Citations
from magi_lint.commands.refactor.following import follow
from magi_lint.commands.refactor.moves import Moves
from magi_lint.commands.refactor.numbering import (
    adr_called,
    next_number,
    refuse_taken,
    taken_in,
    tell_of_skipped,
    with_number,
)
from magi_lint.commands.refactor.occurrences import is_link
from magi_lint.commands.refactor.plans import summary_moves
from magi_lint.commands.refactor.revision import Revision, revise
from magi_lint.commands.refactor.verification import judged, leave_findings, refuse_errors, settle
from magi_lint.core.project import Project
from magi_lint.engine.options import Options
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.report.changes import Changed
from magi_lint.repository.git import Git, GitError
from magi_lint.repository.root import is_within, relative_to
from magi_lint.repository.staging import stage_renames


def move(options: Options, old: str, new: str, *, dry_run: bool = False) -> Changed:
    """`old` and `new` are as the user gave them."""

    def plan(revision: Revision) -> None:
        project = revision.project
        source = _record_at(project, relative_to(project.tree.root, old))
        target = _target(project.tree.root, old, source, new)
        if source in project.derive(Shelf).named:
            refuse_taken(project, source, target)
        _move(revision, source, target, may_reveal=False)

    return _announced(revise(options, plan, dry_run=dry_run))


def renumber(options: Options, record: str, number: int | None, *, dry_run: bool = False) -> Changed:
    def plan(revision: Revision) -> None:
        project = revision.project
        adr = adr_called(project, record)
        if not (name := project.derive(Shelf).named[adr.path]).digits:
            raise UsageError(say("{path} is named by a date, and has no number; use `magi-lint mv`", path=adr.path))
        if number == name.number:
            raise UsageError(say("{path} has the number {n} already", path=adr.path, n=number))
        if (chosen := number) is None:
            chosen = next_number(taken := taken_in(project, adr.folder), name.prefix)
            revision.notices += tell_of_skipped(taken, name.prefix)
        refuse_taken(project, adr.path, target := with_number(adr.path, name, chosen))
        _move(revision, adr.path, target, may_reveal=True)

    return _announced(revise(options, plan, dry_run=dry_run))


def _record_at(project: Project, path: str) -> str:
    """One that the config excludes is a record all the same."""
    placed = (it for kind in CATALOGUE.kinds for it in project.found[kind.name] if kind.may_be_record(it))
    known = {path_key(it): it for it in (*filter(project.territory.excludes, placed), *project.records)}
    if reading := project.unreadable.get(path):
        raise UsageError(say("{path} cannot be read: {cause}. Nothing was written.", path=path, cause=reading.cause))
    if path_key(path) not in known:
        raise UsageError(say("{path} is no record of this project; use `git mv` for other files", path=path))
    return known[path_key(path)]


def _target(root: str, old: str, source: str, new: str) -> str:
    """It is taken from where `old` was: from here, or from the root."""
    is_from_here = os.path.lexists(old) and is_within(os.path.realpath(os.path.dirname(os.path.abspath(old))), root)
    full = os.path.abspath(os.path.join("" if is_from_here else root, new))
    if new.endswith(("/", os.sep)) or os.path.isdir(full):
        full = os.path.join(full, posixpath.basename(source))
    full = os.path.join(os.path.realpath(os.path.dirname(full)), os.path.basename(full))
    if not is_within(full, root) or leaves_root(target := tidy(os.path.relpath(full, root))):
        raise UsageError(say("{path} leads out of the root {root}; nothing was written", path=new, root=root))
    if target == source:
        raise UsageError(say("{path} exists already; nothing was written", path=target))
    if not target.isprintable() or not set(target).isdisjoint('"<>|*?#'):
        raise UsageError(say("{path} holds a character that a link or some system cannot take", path=target))
    return target


def _move(revision: Revision, old: str, new: str, *, may_reveal: bool) -> None:
    """`may_reveal`: telling two records apart can show faults that their shared number hid."""
    before = revision.project
    names = {old: new, **summary_moves(before, {old: new})}
    outcome = judged(before)
    for source, target in names.items():
        revision.move(source, target)
    follow(Moves(revision, before, names))
    record = before.records.get(old)
    if markup_of(old) != markup_of(new) or (record and type(revision.project.records.get(new)) is not type(record)):
        raise UsageError(say("{path} would not be read as the record that it is; nothing was written", path=new))
    brought = settle(revision, names, outcome)
    if not (may_reveal and outcome.report.summary.errors):
        refuse_errors(brought)
    leave_findings(revision, brought)
    _leave_links(revision, old)
    _tell_of_unsearched(revision, before)


def _leave_links(revision: Revision, old: str) -> None:
    project = revision.original
    root = project.tree.root
    for path in project.tree.files:
        if is_link(project, path) and os.path.realpath(os.path.join(root, path)) == os.path.normpath(f"{root}/{old}"):
            revision.leave(path, 1, say("is a symbolic link to {name}", name=old))


def _tell_of_unsearched(revision: Revision, before: Project) -> None:
    unsearched = [path for path, why in before.derive(Citations).passed_over.items() if why != "binary"]
    if unsearched:
        revision.notices.append(
            count(
                len(unsearched),
                "{n} file is too large or cannot be read, and was not searched: {paths}",
                "{n} files are too large or cannot be read, and were not searched: {paths}",
                paths=listing(unsearched),
            )
        )


def _announced(changed: Changed) -> Changed:
    """Stages the renames and none of the edits, as `git mv` does, so that `git commit -a` is no deletion."""
    if not changed.dry_run and (git := Git.around(changed.root)):
        with suppress(GitError):  # the files are right; `git add` does the same
            stage_renames(git, {it.path: it.moved_to for it in changed.changes if it.moved_to})
    return changed
