"""Which numbers are taken, here and on the other branches."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from magi_lint.base.errors import UsageError
from magi_lint.base.language import listing, say
from magi_lint.base.paths import tidy
from magi_lint.core.project import Project
from magi_lint.kinds.adr import names
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.repository.provenance import files_on_branches
from magi_lint.repository.root import relative_to

_ARCHIVES = ("archive", "archived", "deprecated", "rejected", "superseded")
_MOST_DIGITS = 7


class Taken(NamedTuple):
    path: str
    name: names.Name
    #: Empty for a file that is here.
    branch: str


def live_folder(folder: str) -> str:
    """An archive shares its numbers with the folder above, and takes no new record."""
    above, _, name = folder.rpartition("/")
    return above if name.lower() in _ARCHIVES else folder


def taken_in(project: Project, folder: str) -> list[Taken]:
    """Those that are here come first."""
    folder, git = live_folder(folder), project.tree.git
    here = dict.fromkeys(project.derive(Shelf).named, "")
    elsewhere = files_on_branches(git, folder) if git else {}
    return [
        Taken(path, name, branch)
        for path, branch in (here | elsewhere | here).items()
        if live_folder(posixpath.dirname(path)) == folder and (name := names.name_of(path))
    ]


def next_number(taken: list[Taken], prefix: str) -> int:
    return 1 + max((it.name.number or 0 for it in _of_series(taken, prefix)), default=0)


def _of_series(taken: list[Taken], prefix: str) -> Iterator[Taken]:
    return (it for it in taken if it.name.digits and names.series_key(it.name.prefix) == names.series_key(prefix))


def tell_of_skipped(taken: list[Taken], prefix: str) -> Iterator[str]:
    """Why the next number is not the one that the folder suggests."""
    last = max(_of_series(taken, prefix), key=lambda it: it.name.number or 0, default=None)
    if last and last.branch:
        yield say("{branch} has the number {number} already.", branch=last.branch, number=last.name.number)


def padded(number: int, like: str) -> str:
    return str(number).zfill(len(like) if like.startswith("0") else 1)


def with_number(path: str, name: names.Name, number: int) -> str:
    folder, file = posixpath.split(path)
    # A year may stand before the number, and hold the same digits.
    start = next(run.start() for run in re.finditer(r"\d+", file) if run[0] == name.digits)
    return posixpath.join(folder, file[:start] + padded(number, name.digits) + file[start + len(name.digits) :])


def refuse_taken(project: Project, old: str, new: str) -> None:
    """For a record that comes to a new number, or to another folder's numbers."""
    before, after = names.name_of(old), names.name_of(new)
    folder = live_folder(posixpath.dirname(new))
    if before is None or after is None or after.number is None:
        return
    if (live_folder(posixpath.dirname(old)), before.series, before.number) == (folder, after.series, after.number):
        return
    for other in taken_in(project, folder):
        # A branch that has this very record under the number is no rival.
        if (other.name.series, other.name.number) == (after.series, after.number) and other.path != new:
            place = f"{other.branch}:{other.path}" if other.branch else other.path
            raise UsageError(say("the number {n} is taken by {path}; nothing was written", n=after.number, path=place))


def adr_called(project: Project, given: str, folder: str | None = None) -> Adr:
    """By its path, number, id or file name."""
    shelf = project.derive(Shelf)
    if os.path.isfile(given) and (path := shelf.at(relative_to(project.tree.root, given))) in shelf.adrs:
        return shelf.adrs[path]
    prefix = given.rstrip("0123456789")
    digits = given[len(prefix) :]
    numbered = shelf.by_number.get(int(digits), []) if 0 < len(digits) <= _MOST_DIGITS else []
    series = names.series_key(prefix)
    found = [it for it in numbered if shelf.named[it].series == series] or ([] if series else numbered)
    found += [it for it in shelf.named if tidy(given) in (it, names.stem(it), posixpath.basename(it))]
    found = list(dict.fromkeys([it for it in found if folder and posixpath.dirname(it) == tidy(folder)] or found))
    if len(found) > 1:
        raise UsageError(say("{name} could be {paths}; give the path", name=given, paths=listing(found)))
    if not found:
        raise UsageError(say("{name} is no ADR of this project", name=given))
    if found[0] not in shelf.adrs:
        raise UsageError(say("{path} is excluded, or cannot be read; nothing was written", path=found[0]))
    return shelf.adrs[found[0]]
