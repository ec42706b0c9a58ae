"""The citations of records, in any file.

A mention that resolves to a record, present or not, is a *candidate*. It is a citation unless it is a name in
code. Only lexing the file can tell, so rules confirm just the few candidates that they would report.
"""

import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from magi_lint.base.paths import is_markup, is_under, path_key, percent_decoded, percent_encoded
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.base.storage import cached, digest
from magi_lint.code.comments import PROSE, Region, Regions
from magi_lint.code.files import content_of, text_of
from magi_lint.code.living import LivingFiles
from magi_lint.code.references.mentions import Mention, ScanSettings, scan, special_names
from magi_lint.code.references.path_history import PathHistory
from magi_lint.code.references.record_index import Id, PathTargets, RecordFolders, RecordIndex, id_of
from magi_lint.code.references.search import Search
from magi_lint.core.project import Project
from magi_lint.core.rule import Waiver
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.kind import logged_before
from magi_lint.kinds.adr.model import Adr

_IDENTIFIER = pattern(r"[A-Za-z]+_?\d\w*")
_WORD_START = pattern(r"(?:^|[\s(\[\"'`*]|[^\x00-\x7f])$")
_WORD_END = pattern(r"[.:]?(?:$|[\s,;!?)\]\"'`*\\]|[^\x00-\x7f])")
_ANOTHER_WORD = pattern(r"[A-Za-z]{2}\S*\s|\s\S*[A-Za-z]{2}|[^\x00-\x7f]")
_SENTENCE_REACH = 200


class Citation(NamedTuple):
    #: The file that it stands in.
    path: str
    span: Span
    written: str
    #: The id, for a citation by number.
    id: Id | None
    #: For a citation by path: the path from the root, whether or not it exists.
    target: str | None
    #: The records that it resolves to: none if it is dead, and several if they share its number.
    records: tuple[str, ...]
    mention: Mention
    #: It may be another project's, or a name in code. It is never rewritten, and never an error.
    is_doubtful: bool = False
    region: Region = "unknown"

    @property
    def number(self) -> int | None:
        return self.id.number if self.id else None

    @property
    def digits(self) -> Span | None:
        end = self.span.end - len(self.mention.variant)
        return Span(self.span.line, end - len(self.mention.digits), end) if self.id else None


def cited_by_path(citations: Iterable[Citation]) -> dict[tuple[str, Id | None], dict[int, list[str]]]:
    """The records that are cited by path: by the citing file and the record's id, and then by line."""
    found: dict[tuple[str, Id | None], dict[int, list[str]]] = {}
    for it in citations:
        if it.target and it.records:
            lines = found.setdefault((it.path, id_of(it.records[0])), {})
            lines.setdefault(it.span.line, []).append(it.records[0])
    return found


class Resolver:
    """Turns mentions into citations."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.folders = project.derive(RecordFolders)
        self.index = RecordIndex(self.folders, self.folders.records)
        #: Each record that the change deletes or renames, with its new path if it has one.
        self.removed = _removed_records(project, self.folders)
        #: The index with those records still in it.
        self.before = RecordIndex(self.folders, [*self.folders.records, *self.removed]) if self.removed else self.index
        self._targets = PathTargets(project, self.before)
        lost = {cited.number for path, cited in self.before.ids.items() if path in self.removed}
        self._known_ids = {cited for cited in self.index.ids.values() if cited.number not in lost}
        #: The one-file log in which each of these ids is a heading.
        self.logged = {Id(it.series, it.number): it.path for it in project.derive(AdrCollection).logged}
        #: The same, for the headings of the logs that the change touches, as they were.
        self.logged_before = {Id(series, number): path for path, series, number in logged_before(project)}
        in_logs = (it.prefix for it in (*self.logged, *self.logged_before))
        own = (prefix.rstrip("0123456789-") for prefix in (*self.before.prefixes, *in_logs))
        emptied = {posixpath.dirname(path) for path in self.removed} - self.folders.folders
        homes = (*self.folders.debate_folders, *self.folders.log_folders, *self.folders.unnumbered, *emptied)
        former = filter(is_markup, project.derive(PathHistory).removals) if project.of(Adr) else ()
        self.settings = ScanSettings(
            prefixes=tuple(sorted({prefix for prefix in own if prefix})),
            folders=tuple(sorted({folder.rpartition("/")[2] for folder in homes})),
            other_projects=tuple(project.config.other_projects),
            special_names=special_names([*self.before.by_key.values(), *filter(self.folders.kind_of, former)]),
        )

    def citations(self, source: str, mentions: Iterable[Mention]) -> list[Citation]:
        return self.confirmed(self.candidates(source, mentions))

    def candidates(self, source: str, mentions: Iterable[Mention]) -> Iterator[Citation]:
        """Resolves a file's mentions. If a record's path is on the same line as its id, the id means that record."""
        found = list(filter(None, (self._resolve(source, mention) for mention in mentions)))
        by_path = cited_by_path(found)
        for it in found:
            on_same_line = it.id and by_path.get((source, it.id), {}).get(it.span.line)
            yield it._replace(records=tuple(dict.fromkeys(on_same_line))) if on_same_line else it

    def confirmed(self, candidates: Iterable[Citation], text: str | None = None) -> list[Citation]:
        """The candidates that are not names in code, each with its region. `text` replaces the file's saved content."""
        found: list[Citation] = []
        for path, group in groupby(candidates, key=lambda it: it.path):
            if is_markup(path):
                # In a fenced block, `ADR007` is a name in code.
                words = (it for it in group if not (it.mention.is_sample and _IDENTIFIER.fullmatch(it.written)))
                found += (it._replace(region="document") for it in words)
                continue
            lexed = self._lexed(path) if text is None else _lex(path, text, self.settings)
            for it in group:
                if place := lexed.get(f"{it.span.line}:{it.span.start}"):
                    found.append(it._replace(region=place[0], is_doubtful=it.is_doubtful or place[1]))
        return found

    def is_known_id(self, mention: Mention) -> bool:
        """Whether the mention is the id of an existing record, and the change removes no record of that number."""
        return bool(mention.digits) and (mention.prefix, int(mention.digits), mention.variant) in self._known_ids

    def _resolve(self, source: str, mention: Mention) -> Citation | None:
        """None for a mention of another project's record, and for a path that is no record's."""
        written, owner = mention.written, mention.owner
        if mention.qualifier == "configured" or (mention.address and not self._is_our_address(mention)):
            return None
        span = Span(mention.line, mention.start, mention.start + len(written))
        is_ours = not owner or owner.lower() in self._own_names or self._project.tree.exists(owner)
        if mention.digits:
            cited = Id(mention.prefix, int(mention.digits), mention.variant)
            # The name may be that of a package of this project, with an ADR folder of its own.
            holders = self.index.holders(cited) if owner else ()
            if in_package := tuple(path for path in holders if f"/{owner.lower()}/" in f"/{path.lower()}"):
                return Citation(source, span, written, cited, None, in_package, mention)
            found = Citation(source, span, written, cited, None, self._nearest(cited, source), mention)
        elif target := self._targets.of(written, posixpath.dirname(source)):
            record = self.index.by_key.get(path_key(target))
            found = Citation(source, span, written, None, target, (record,) if record else (), mention)
            # A record's own file name is better evidence than the shape of the word before it.
            is_ours = is_ours or bool(record) or target in self.removed
        else:
            return None
        return found._replace(is_doubtful=not is_ours) if is_ours or mention.qualifier != "repository" else None

    def _nearest(self, cited: Id, source: str) -> tuple[str, ...]:
        if records := self.index.nearest(cited, source):
            return tuple(records)
        log = self.logged.get(cited._replace(variant=""))
        return (log,) if log else ()

    @cached_property
    def _own_names(self) -> set[str]:
        remotes = self._project.derive(AdrCollection).remotes
        names = {*remotes, *(remote.rpartition("/")[2] for remote in remotes)}
        return {*names, os.path.basename(self._project.tree.root).lower()}

    def _is_our_address(self, mention: Mention) -> bool:
        """Whether the mention's URL is in this repository. An id inside a URL, as in a branch name, is no citation."""
        address = mention.address.lower()
        if mention.digits and f"/{mention.written.lower()}" in address and not is_markup(address.partition("#")[0]):
            return False
        return any(f"/{remote}/" in address for remote in self._project.derive(AdrCollection).remotes)

    def _lexed(self, path: str) -> "_Lexed":
        project = self._project
        tree = project.change.before if project.change and not project.tree.has(path) else project.tree
        content = content_of(tree, path)
        key = digest("regions", repr(self.settings), path.rpartition("/")[2], content)
        return dict(cached(project.memo, key, lambda: _lex(path, text_of(content) or "", self.settings)))


#: By `line:column`, the region of each mention in a source file that is no name, and whether it is doubtful.
_Lexed = dict[str, tuple[Region, bool]]


def _lex(path: str, text: str, settings: ScanSettings) -> _Lexed:
    regions, mentions = Regions(path, text), scan(text, settings).mentions
    placed = {it: regions.at(it.line, it.start) for it in mentions}
    names = {it for it, region in placed.items() if it.digits and region not in PROSE and not _is_word(regions, it)}
    # A comment that says `ADR007` beside a constant of that name is about the constant.
    identifiers = {it.written for it in names if _IDENTIFIER.fullmatch(it.written)}
    return {f"{it.line}:{it.start}": (placed[it], it.written in identifiers) for it in mentions if it not in names}


def _is_word(regions: Regions, mention: Mention) -> bool:
    """Whether an id is a word of its own, in a sentence inside a string."""
    start, end = mention.start, mention.start + len(mention.written)
    first, last = regions.run_on_line(mention.line, start)
    line = regions.lines[mention.line - 1]
    before, after = line[max(first, start - _SENTENCE_REACH) : start], line[end : min(last, end + _SENTENCE_REACH)]
    if regions.at(mention.line, start) == "code" or last < end:
        return False
    return bool(_WORD_START.search(before) and _WORD_END.match(after) and _ANOTHER_WORD.search(f"{before}0{after}"))


def _removed_records(project: Project, folders: RecordFolders) -> dict[str, str | None]:
    """Maps each record that the change deletes or renames to its new path, or to None."""
    if project.change is None:
        return {}
    gone = {
        found.old_path: found.path if found.status == "R" else None
        for found in project.change.differences
        if found.status in "DR" and is_markup(found.old_path) and not project.tree.has(found.old_path)
    }
    kinds = {path: folders.kind_of(path) for path in gone}
    records = {path for path, kind in kinds.items() if kind in ("magi", "plan") or (kind == "adr" and id_of(path))}
    # A debate, an ADR without a number and a log without the usual name are known by their content alone.
    homes = {
        "adr": [*filter(folders.is_adr_folder, {path.rpartition("/")[0] for path in gone})],
        "magi": folders.log_folders,
        "debate": (*folders.debate_folders, *folders.log_folders),
    }
    for kind, places in homes.items():
        unsure = [path for path in gone if path not in records and any(is_under(path, home) for home in places)]
        records.update(path for path, reading in project.read_before_change(kind, unsure).items() if reading.record)
    return {path: new for path, new in gone.items() if path in records and project.includes(path)}


class Citations:
    """The citations of the whole project."""

    def __init__(self, project: Project) -> None:
        self._resolver = project.derive(Resolver)
        self.is_living = project.derive(LivingFiles).__contains__
        search = Search(project, self._resolver.settings)
        if self._resolver.before.by_key or self._resolver.logged or self._resolver.logged_before:
            search.everywhere()
        self.skipped = search.skipped
        self.scans = dict(sorted(search.scans.items()))

    def candidates_in(self, path: str) -> list[Citation]:
        return list(self._resolver.candidates(path, self.scans[path].mentions)) if path in self.scans else []

    @cached_property
    def living(self) -> list[Citation]:
        return self._resolver.confirmed(
            it for path in filter(self.is_living, self.scans) for it in self.candidates_in(path)
        )

    def of_record(self, record: str) -> list[Citation]:
        """The citations of a record in any file, living or not. A record's own title counts as one."""
        return self._resolver.confirmed(
            it for path in self.scans for it in self.candidates_in(path) if record in it.records
        )


def line_waivers(project: Project) -> dict[str, list[Waiver]]:
    """The waivers in the comments of living files. Outside an ADR, only those that cover a mention count."""
    citations, found = project.derive(Citations), {}
    for path, (mentions, waivers) in citations.scans.items():
        if waivers and citations.is_living(path):
            lines = {mention.line for mention in mentions}
            reaching = [it for it in waivers if any(it.first <= line <= it.last for line in lines)]
            found[path] = waivers if isinstance(project.records.get(path), Adr) else reaching
    return found


def citations_in(project: Project, path: str, text: str) -> list[Citation]:
    """The citations in the whole text of a file, which need not be saved."""
    resolver = project.derive(Resolver)
    return resolver.confirmed(resolver.candidates(path, scan(text, resolver.settings).mentions), text)


def retargeted(citation: Citation, new_path: str) -> str:
    """The text that cites `new_path` in the style of a citation by path."""
    old_path, written = citation.target or "", percent_decoded(citation.written)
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
    return percent_encoded(text) if "%" in citation.written else text.replace(" ", "%20" if is_address else " ")
