"""Which of the plans that run side by side write the same file, with folders and globs taken into account."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from magi_lint.base.ordering import invert
from magi_lint.base.paths import path_key
from magi_lint.kinds.plans.model import WILDCARD, is_glob
from magi_lint.markup.text import Stated
from magi_lint.repository.tree import Tree

#: A glob is indexed by a substring of its literal text that is this long.
_SUBSTRING_LENGTH = 4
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
        """Whether both plans themselves list this very file."""
        is_file = not self.file.endswith("/") and not is_glob(self.file)
        return is_file and all(write.entry.text == self.file and not write.summary for write in self[1:])


def _substrings(text: str) -> list[str]:
    return [text[start : start + _SUBSTRING_LENGTH] for start in range(len(text) - _SUBSTRING_LENGTH + 1)]


def _matcher(glob: str) -> Callable[[str], bool]:
    from wcmatch import glob as globs  # noqa: PLC0415  (few plans have a glob, and fewer one that could match)

    literals, wildcards = WILDCARD.split(glob), [*WILDCARD.findall(glob), ""]
    source = "".join(text.replace("[", r"\[") + wildcard for text, wildcard in zip(literals, wildcards, strict=True))
    return globs.compile(source, flags=globs.GLOBSTAR | globs.DOTGLOB | globs.FORCEUNIX).match


class _Globs:
    """Trying every glob on every path is quadratic, so each is indexed by its rarest literal substring."""

    def __init__(self, globs: Sequence[str]) -> None:
        self._literals = {glob: WILDCARD.split(f"\n{glob}\n") for glob in globs}
        substrings = {glob: [part for text in self._literals[glob] for part in _substrings(text)] for glob in globs}
        counts = Counter(part for own in substrings.values() for part in own)
        rarest = {glob: [min(own, key=counts.__getitem__, default="")] for glob, own in substrings.items()}
        self._by_substring = invert(rarest)
        self._matcher = cache(_matcher)

    def matching(self, path: str) -> list[str]:
        if not self._by_substring:
            return []
        anchored = f"\n{path}\n"
        return [
            glob
            for part in dict.fromkeys(("", *_substrings(anchored)))
            for glob in self._by_substring.get(part, ())
            if glob != path and all(map(anchored.__contains__, self._literals[glob])) and self._matcher(glob)(path)
        ]


def _folders_above(path: str) -> Iterator[str]:
    while path != _ROOT:
        path = path.rpartition("/")[0] or _ROOT
        yield path


class Writers:
    """The write sets of some plans, given by path and in order of id."""

    def __init__(self, writes: Mapping[str, Iterable[Write]]) -> None:
        #: By plan and then by file, folder or glob, its first write of that name.
        self.by_plan: dict[str, dict[str, Write]] = {plan: {} for plan in writes}
        for plan, own in writes.items():
            for write in own:
                self.by_plan[plan].setdefault(write.entry.text.rstrip("/"), write)
        self.by_name = invert(self.by_plan)
        self._position = {plan: position for position, plan in enumerate(writes)}
        self._glob_names = list(filter(is_glob, self.by_name))
        self._globs = _Globs(self._glob_names)

    def _covering(self, path: str) -> list[str]:
        """The written folders and globs that cover a path. A folder need not end in `/`."""
        return [*filter(self.by_name.__contains__, _folders_above(path)), *self._globs.matching(path)]

    def names_for(self, path: str) -> list[str]:
        """The names under which a file is written: its own, and those of folders and globs."""
        return [path] * (path in self.by_name) + self._covering(path)

    def _neighbour(self, plan: str, name: str) -> str | None:
        """The writer of `name` before this plan, or else the one after it."""
        writers = self.by_name[name]
        before = bisect_left(writers, self._position[plan], key=self._position.__getitem__)
        return writers[before - 1] if before else next((other for other in writers[:2] if other != plan), None)

    def _candidates(self, tree: Tree | None) -> Iterator[tuple[str, str, str, str | None, str]]:
        """A file, a plan with its name for it, and any neighbour that writes it too with its own name for it.

        Only neighbours are paired, so that the count stays linear.
        """
        for name, plans in self.by_name.items():
            for one, other in pairwise(plan for plan in plans if not self.by_plan[plan][name].summary):
                yield self.by_plan[one][name].entry.text, one, name, other, name
            covers = self._covering(name)
            for plan in plans:
                write = self.by_plan[plan][name]
                other_names = [name] if write.summary else []
                other_names += [cover for cover in covers if cover not in self.by_plan[plan]]
                for other_name in other_names:
                    yield write.entry.text, plan, name, self._neighbour(plan, other_name), other_name
        for path in self._files_near_globs(tree) if tree else ():
            for name, other_name in pairwise(self._covering(path)):
                if other_name not in self._covering(name) and name not in self._covering(other_name):
                    plan = self.by_name[name][0]
                    yield path, plan, name, self._neighbour(plan, other_name), other_name

    def _files_near_globs(self, tree: Tree) -> list[str]:
        """The existing files under the globs' folders: two globs may overlap only in one of those."""
        folders = {WILDCARD.split(glob)[0].rpartition("/")[0] or _ROOT for glob in self._glob_names}
        files = map(path_key, tree.files) if folders else ()
        return [path for path in files if path not in self.by_name and not folders.isdisjoint(_folders_above(path))]

    def overlaps(self, tree: Tree | None) -> dict[tuple[str, str], list[Overlap]]:
        """The overlaps of each pair of plans, the earlier first. With `tree`, also those in its existing files."""
        pairs: dict[tuple[str, str], dict[str, Overlap]] = {}
        for file, plan, name, other, other_name in self._candidates(tree):
            if other is not None:
                writes = {plan: self.by_plan[plan][name], other: self.by_plan[other][other_name]}
                earlier, later = sorted(writes, key=self._position.__getitem__)
                overlap = Overlap(file, writes[earlier], writes[later])
                pairs.setdefault((earlier, later), {}).setdefault(file.rstrip("/"), overlap)
        return {pair: [found[file] for file in sorted(found)] for pair, found in pairs.items()}
