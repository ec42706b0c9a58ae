"""The citations of records, in any file."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from magi_lint.base.paths import is_markup, is_under, path_key
from magi_lint.base.span import Span
from magi_lint.core.project import Project
from magi_lint.core.waiver import Waiver
from magi_lint.kinds.across.directory import Directory, Id, Places, id_of
from magi_lint.kinds.across.living import Living
from magi_lint.kinds.across.mentions import Mention, Sought
from magi_lint.kinds.across.search import Obstacle, Search, scan_text
from magi_lint.kinds.across.targets import Targets
from magi_lint.kinds.adr.model import Adr
from magi_lint.kinds.adr.shelf import Shelf


class Citation(NamedTuple):
    #: The file that it stands in.
    path: str
    span: Span
    written: str
    #: Of a citation by number.
    id: Id | None
    #: Of a citation by path: what it names, from the root, be that there or not.
    target: str | None
    #: Empty if it is dead, and several if they share its number.
    records: tuple[str, ...]
    mention: Mention

    @property
    def form(self) -> Literal["path", "number"]:
        return "number" if self.id else "path"

    @property
    def number(self) -> int | None:
        return self.id.number if self.id else None

    @property
    def digits(self) -> Span | None:
        end = self.span.end - len(self.mention.variant)
        return Span(self.span.line, end - len(self.mention.digits), end) if self.id else None

    @property
    def tells_removal(self) -> bool:
        return self.mention.tells_removal


class Resolver:
    """From mentions to citations."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.places = project.derive(Places)
        self.directory = Directory(self.places, self.places.records)
        self.removed = _removed_records(project, self.places)
        #: With what the change under check takes away.
        self.before = Directory(self.places, [*self.places.records, *self.removed]) if self.removed else self.directory
        self._targets = Targets(project, self.before)
        self._sound: dict[tuple[str, str, str], bool] = {}
        self._holders: dict[tuple[Id, str], tuple[str, ...]] = {}
        own = (prefix.rstrip("0123456789-") for prefix in self.before.prefixes)
        homes = (*self.places.debate_folders, *self.places.log_folders)
        self.sought = Sought(
            prefixes=tuple(sorted({prefix for prefix in own if prefix})),
            folders=tuple(sorted({folder.rpartition("/")[2] for folder in homes})),
        )

    def citations(self, source: str, mentions: Iterable[Mention]) -> Iterator[Citation]:
        """An id means the record whose path stands on its line, though another of that id be nearer."""
        found = list(self._each(source, mentions))
        beside: dict[tuple[int, Id | None], dict[str, None]] = {}
        for it in (it for it in found if it.target and it.records):
            beside.setdefault((it.span.line, id_of(it.records[0])), {})[it.records[0]] = None
        for it in found:
            yield it._replace(records=tuple(beside.get((it.span.line, it.id), it.records))) if it.id else it

    def _each(self, source: str, mentions: Iterable[Mention]) -> Iterator[Citation]:
        folder = source.rpartition("/")[0]
        for mention in mentions:
            if mention.address and not self._is_our_address(mention.address):
                continue
            line, start, written, digits = mention[:4]
            span = Span(line, start, start + len(written))
            if digits:
                cited = Id(mention.prefix, int(digits), mention.variant)
                if (records := self._by_number(cited, mention.owner, source, folder)) is not None:
                    yield Citation(source, span, written, cited, None, records, mention)
                continue
            if target := self._targets.of(written, source):
                record = self.directory.by_key.get(path_key(target))
                # Whatever word stands before it, a path that is to the letter a record's is that record's.
                if record or target in self.removed or self._is_ours(mention.owner):
                    yield Citation(source, span, written, None, target, (record,) if record else (), mention)

    def is_sound(self, mention: Mention) -> bool:
        """Whether it is an id that a record has, and that no record loses in the change."""
        if (written := (mention.digits, mention.prefix, mention.variant)) not in self._sound:
            cited = mention.digits and Id(mention.prefix, int(mention.digits), mention.variant)
            holders = self.before.holders(cited) if cited else []
            self._sound[written] = bool(holders) and self.removed.keys().isdisjoint(holders)
        return self._sound[written]

    def _by_number(self, cited: Id, owner: str, source: str, folder: str) -> tuple[str, ...] | None:
        """None for another project's id. A package of this project may be named too."""
        if not self._is_ours(owner):
            found = self.directory.holders(cited)
            return tuple(path for path in found if f"/{owner.lower()}/" in f"/{path.lower()}") or None
        if (key := (cited, folder)) not in self._holders:
            self._holders[key] = tuple(self.directory.nearest(cited, source))
        return self._holders[key]

    @property
    def _remotes(self) -> set[str]:
        return self._project.derive(Shelf).remotes

    @cached_property
    def _own_names(self) -> set[str]:
        names = {*self._remotes, *(remote.rpartition("/")[2] for remote in self._remotes)}
        return {*names, os.path.basename(self._project.tree.root).lower()}

    def _is_ours(self, owner: str) -> bool:
        return not owner or owner.lower() in self._own_names

    def _is_our_address(self, address: str) -> bool:
        return any(f"/{remote}/" in address.lower() for remote in self._remotes)


def _removed_records(project: Project, places: Places) -> dict[str, str | None]:
    """Each record that the change under check takes from its path, with its new path if it has one."""
    if project.change is None:
        return {}
    gone = {
        found.old_path: found.path if found.status == "R" else None
        for found in project.change.differences
        if found.status in "DR" and is_markup(found.old_path) and not project.tree.has(found.old_path)
    }
    records = {path for path in gone if places.kind_of(path) in ("adr", "magi", "plan")}
    # A debate, and a log that lacks the usual name, are known by their content alone.
    for kind, homes in (("magi", places.log_folders), ("debate", (*places.debate_folders, *places.log_folders))):
        unsure = [path for path in gone if path not in records and any(is_under(path, home) for home in homes)]
        records.update(path for path, reading in project.earlier(kind, unsure).items() if reading.record)
    return {path: new for path, new in gone.items() if path in records and project.includes(path)}


class Citations:
    """Those of the whole project."""

    def __init__(self, project: Project) -> None:
        resolver = project.derive(Resolver)
        self._living = project.derive(Living)
        search = Search(project, resolver.sought)
        if resolver.before.by_key:
            search.everywhere()
        self.passed_over: dict[str, Obstacle] = search.passed_over
        self._resolver = resolver
        self.scans = dict(sorted(search.scans.items()))

    def is_living(self, path: str) -> bool:
        return path in self._living

    def in_file(self, path: str) -> list[Citation]:
        return list(self._resolver.citations(path, self.scans[path].mentions)) if path in self.scans else []

    @cached_property
    def living(self) -> list[Citation]:
        return [citation for path in self.scans if path in self._living for citation in self.in_file(path)]

    @cached_property
    def doubtful(self) -> list[Citation]:
        """Those in living files that are dead, or that the change may break. Few are, so the rest cost little."""
        is_sound = self._resolver.is_sound
        found: list[Citation] = []
        for path, scan in self.scans.items():
            if (mentions := [it for it in scan.mentions if not is_sound(it)]) and path in self._living:
                found += self._resolver.citations(path, mentions)
        return found

    @cached_property
    def all(self) -> list[Citation]:
        return [citation for path in self.scans for citation in self.in_file(path)]

    def qualified(self) -> Iterator[tuple[str, Mention, Id]]:
        """The ids in living files that stand beside what looks like a project's name."""
        for path, scan in self.scans.items():
            for it in scan.mentions:
                if it.digits and it.owner and not it.address and path in self._living:
                    yield path, it, Id(it.prefix, int(it.digits), it.variant)

    def of_record(self, record: str) -> list[Citation]:
        """Living or not. A record's own title cites it too."""
        return [citation for citation in self.all if record in citation.records]


def line_waivers(project: Project) -> dict[str, list[Waiver]]:
    """Outside an ADR, words that reach no mention are about waivers, and are none."""
    book, found = project.derive(Citations), {}
    for path, (mentions, waivers) in book.scans.items():
        if waivers and book.is_living(path):
            lines = {mention.line for mention in mentions}
            reaching = [it for it in waivers if any(it.first <= line <= it.last for line in lines)]
            found[path] = waivers if isinstance(project.records.get(path), Adr) else reaching
    return found


def citations_in(project: Project, path: str, text: str) -> list[Citation]:
    resolver = project.derive(Resolver)
    return list(resolver.citations(path, scan_text(text, resolver.sought).mentions))


def retargeted(citation: Citation, new_path: str) -> str:
    """What to write in place of a citation by path, in its own style."""
    old_path, written = citation.target or "", unquote(citation.written)
    if not is_markup(written):
        ending = ".html" * written.endswith(".html")
        old_path, new_path = (posixpath.splitext(path)[0] + ending for path in (old_path, new_path))
    folder = posixpath.dirname(citation.path)
    from_here = path_key(posixpath.normpath(posixpath.join(folder, written))) == path_key(old_path)
    if from_here and (folder or written.startswith("./")):
        text = posixpath.relpath(f"/{new_path}", f"/{folder}")
        text = "./" + text if written.startswith("./") and not text.startswith("../") else text
    elif path_key(written).endswith(path_key(old_path)):
        text = written[: len(path_key(written)) - len(path_key(old_path))] + new_path
    else:
        # It leaves out the folders above; so does the new one, while it still lies in them.
        above = "/".join(old_path.split("/")[: -len(written.strip("/").split("/"))]) + "/"
        text = new_path if not new_path.startswith(above) else "/" * written.startswith("/") + new_path[len(above) :]
    is_address = citation.mention.is_linked or bool(citation.mention.address)
    return quote(text) if "%" in citation.written else text.replace(" ", "%20" if is_address else " ")
