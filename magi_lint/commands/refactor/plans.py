"""What goes with a plan: its summary, its id in its own front matter, and the plans that depend on it."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping

from magi_lint.commands.refactor.revision import Revision
from magi_lint.core.finding import Fix
from magi_lint.core.project import Project
from magi_lint.kinds.plans.ids import Id, full_id, id_of, summary_names
from magi_lint.kinds.plans.layout import is_run, locate
from magi_lint.kinds.plans.phase import Phase
from magi_lint.kinds.plans.schedule import phases
from magi_lint.markup.front_matter import front_matter


def summary_moves(before: Project, moves: Mapping[str, str]) -> dict[str, str]:
    """A summary that finishes another plan too stays."""
    found = {}
    for phase in phases(before):
        finishing = Counter(phase.finished.values())
        for plan, summaries in phase.files.summaries_of.items():
            if plan in moves and is_run(moves[plan]) and summaries and finishing[summaries[0]] <= 1:
                area, name = locate(moves[plan])
                found[summaries[0]] = posixpath.join(area.folder, summary_names(name)[0])
    return {old: new for old, new in found.items() if old != new and old not in moves}


def plan_fixes(revision: Revision, before: Project, moves: Mapping[str, str]) -> Iterator[Fix]:
    after = {path: phase for phase in phases(revision.project) for path in phase.by_path}
    for phase in phases(before):
        for old in filter(phase.by_path.__contains__, moves):
            yield from _dependents(phase, after, moves, old)
            yield from _listed(phase, old, moves[old])
            for path in (old, *phase.files.summaries_of.get(old, ())):
                if path in moves:
                    yield from _own_id(revision, moves[path], old, moves[old])


def _dependents(phase: Phase, after: Mapping[str, Phase], moves: Mapping[str, str], old: str) -> Iterator[Fix]:
    new = moves[old]
    for source, dependencies in phase.dependencies.items():
        if now := after.get(path := moves.get(source, source)):
            entry = now.names.entry_for(new) if new in now.by_path else _id(new).full
            for dependency, target, _ in dependencies:
                if target == old and entry and dependency.span and now.names.by_gsd(dependency.text) != new:
                    yield Fix(path, dependency.span, entry)


def _listed(phase: Phase, old: str, new: str) -> Iterator[Fix]:
    """A roadmap names a plan by its file or by its id."""
    names = dict(zip((posixpath.basename(old), *_id(old)), (posixpath.basename(new), *_id(new)), strict=True))
    for listing in phase.listings:
        for name in (listed.name for listed in listing.plans):
            if name.span and names.get(name.text, name.text) != name.text and phase.names.find(name.text) == old:
                yield Fix(listing.path, name.span, names[name.text])


def _id(path: str) -> Id:
    area, name = locate(path)
    return id_of(full_id(name), area.folder)


def _own_id(revision: Revision, path: str, old: str, new: str) -> Iterator[Fix]:
    front = front_matter(revision.document(path))
    folders = (posixpath.basename(locate(plan)[0].folder) for plan in (old, new))
    for key, pairs in (("plan", zip(_id(old), _id(new), strict=True)), ("phase", [tuple(folders)])):
        if (stated := front.scalar(key)) and stated.span:
            now = next((now for was, now in pairs if was.lstrip("0") == stated.text.lstrip("0") and was != now), None)
            yield from [Fix(path, stated.span, now)] if now else ()
