"""Which of the plans that run side by side write the same file, with folders and globs taken into account."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from magi_lint.base.ordering import users
from magi_lint.base.paths import path_key
from magi_lint.kinds.plans.model import WILDCARD, is_glob
from magi_lint.markup.text import Stated
from magi_lint.repository.tree import Tree

#: A glob is filed under a piece of its literal text that is this long.
_PIECE = 4
_ROOT = "."


class Write(NamedTuple):
    entry: Stated
    #: The summary that states it; None if the plan itself does.
    summary: str | None = None


class Overlap(NamedTuple):
    """Two plans write `file`: each by that name, or through a folder or glob that covers it."""

    file: str
    earlier: Write
    later: Write

    @property
    def is_named_by_both(self) -> bool:
        is_file = not self.file.endswith("/") and not is_glob(self.file)
        return is_file and all(write.entry.text == self.file and not write.summary for write in self[1:])


def _pieces(text: str) -> list[str]:
    return [text[start : start + _PIECE] for start in range(len(text) - _PIECE + 1)]


def _matcher(glob: str) -> Callable[[str], bool]:
    from wcmatch import glob as globs  # noqa: PLC0415  (few plans have a glob, and fewer one that could match)

    literals, wildcards = WILDCARD.split(glob), [*WILDCARD.findall(glob), ""]
    source = "".join(text.replace("[", r"\[") + wildcard for text, wildcard in zip(literals, wildcards, strict=True))
    return globs.compile(source, flags=globs.GLOBSTAR | globs.DOTGLOB | globs.FORCEUNIX).match


class _Globs:
    """Trying every glob on every path is quadratic, so each is filed under its rarest piece of literal text."""

    def __init__(self, globs: Sequence[str]) -> None:
        self._literals = {glob: WILDCARD.split(f"\n{glob}\n") for glob in globs}
        pieces = {glob: [piece for text in self._literals[glob] for piece in _pieces(text)] for glob in globs}
        counts = Counter(piece for own in pieces.values() for piece in own)
        self._filed = users({glob: [min(own, key=counts.__getitem__, default="")] for glob, own in pieces.items()})
        self._matcher = cache(_matcher)

    def matching(self, path: str) -> list[str]:
        if not self._filed:
            return []
        anchored = f"\n{path}\n"
        return [
            glob
            for piece in dict.fromkeys(("", *_pieces(anchored)))
            for glob in self._filed.get(piece, ())
            if glob != path and all(map(anchored.__contains__, self._literals[glob])) and self._matcher(glob)(path)
        ]


def _folders_above(path: str) -> Iterator[str]:
    while path != _ROOT:
        path = path.rpartition("/")[0] or _ROOT
        yield path


class Writers:
    """The write sets of some plans, given in order of id."""

    def __init__(self, writes: Mapping[str, Iterable[Write]]) -> None:
        self._plans = list(writes)
        self._writes: list[dict[str, Write]] = [{} for _ in writes]
        #: By what is written, the places of the plans that write it.
        self._writers: dict[str, list[int]] = {}
        for place, own in enumerate(writes.values()):
            for write in own:
                if (name := write.entry.text.rstrip("/")) not in self._writes[place]:
                    self._writes[place][name] = write
                    self._writers.setdefault(name, []).append(place)
        self._glob_names = list(filter(is_glob, self._writers))
        self._globs = _Globs(self._glob_names)

    def _covering(self, path: str) -> list[str]:
        """The written folders and globs that cover a path. A folder need not end in `/`."""
        return [*filter(self._writers.__contains__, _folders_above(path)), *self._globs.matching(path)]

    def names_for(self, path: str) -> list[str]:
        """The names under which a file is written."""
        return [path] * (path in self._writers) + self._covering(path)

    def of(self, name: str) -> Iterator[tuple[str, Write]]:
        return ((self._plans[place], self._writes[place][name]) for place in self._writers[name])

    def _neighbour(self, place: int, name: str) -> int | None:
        """The writer of `name` before this plan, or else the one after it."""
        writers = self._writers[name]
        position = bisect_left(writers, place)
        return writers[position - 1] if position else next((other for other in writers[:2] if other != place), None)

    def _overlapping_writes(self, tree: Tree | None) -> Iterator[tuple[str, tuple[int, str], tuple[int, str]]]:
        """Each shared file with two of its writers. Only neighbours are paired, so that the count stays linear."""
        for name, writers in self._writers.items():
            declaring = [place for place in writers if not self._writes[place][name].summary]
            for one, other in pairwise(declaring):
                yield self._writes[one][name].entry.text, (one, name), (other, name)
            covers = self._covering(name)
            for place in writers:
                write = self._writes[place][name]
                rivals = [name] * bool(write.summary) + [cover for cover in covers if cover not in self._writes[place]]
                for rival in rivals:
                    if (neighbour := self._neighbour(place, rival)) is not None:
                        yield write.entry.text, (place, name), (neighbour, rival)
        for path in self._files_near_globs(tree) if tree else ():
            for name, rival in pairwise(self._covering(path)):
                place = self._writers[name][0]
                if rival not in self._covering(name) and name not in self._covering(rival):
                    if (neighbour := self._neighbour(place, rival)) is not None:
                        yield path, (place, name), (neighbour, rival)

    def _files_near_globs(self, tree: Tree) -> list[str]:
        """The existing files under the globs' folders: two globs may overlap only in one of those."""
        folders = {WILDCARD.split(glob)[0].rpartition("/")[0] or _ROOT for glob in self._glob_names}
        files = map(path_key, tree.files) if folders else ()
        return [path for path in files if path not in self._writers and not folders.isdisjoint(_folders_above(path))]

    def overlaps(self, tree: Tree | None) -> dict[tuple[str, str], list[Overlap]]:
        """The overlaps of each pair of plans, the earlier first. With `tree`, also those in its existing files."""
        pairs: dict[tuple[str, str], dict[str, Overlap]] = {}
        for file, *sides in self._overlapping_writes(tree):
            (one, its_name), (other, other_name) = sorted(sides)
            overlap = Overlap(file, self._writes[one][its_name], self._writes[other][other_name])
            pairs.setdefault((self._plans[one], self._plans[other]), {}).setdefault(file.rstrip("/"), overlap)
        return {pair: [found[file] for file in sorted(found)] for pair, found in pairs.items()}
