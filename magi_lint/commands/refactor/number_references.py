"""Write an ADR's new number into its title and front matter, and into the citations that surely mean it."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from magi_lint.base.folding import squeeze
from magi_lint.base.language import listing, say
from magi_lint.base.paths import is_markup, is_mdx, percent_decoded
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.code.references.citations import Citations
from magi_lint.code.references.record_index import RecordFolders, RecordIndex, id_of
from magi_lint.commands.refactor.moved_records import MovedRecords
from magi_lint.commands.refactor.numbering import padded
from magi_lint.commands.refactor.renames import find_renames
from magi_lint.commands.refactor.text_files import TextFile, link_target, overlap
from magi_lint.core.finding import Fix
from magi_lint.kinds.adr.collection import AdrCollection
from magi_lint.kinds.adr.names import name_of, record_name, stem
from magi_lint.kinds.plans.model import Plan
from magi_lint.markup.links import Link
from magi_lint.markup.text import without_links
from magi_lint.repository import provenance

_DIRECTIVE = pattern(r"(?i)(?:noqa|nolint|disable|ignore|allow)[\w-]*[:=(\[ ][\w, ]*$")
_TOOL_COMMENT = pattern(r"//go:|// Output:|lint-disable|\\ #")
#: After the digits: a file's suffix, a mail address, or the rest of another record's id.
_OTHER_ENDING = pattern(r"\.[a-z0-9]|@|-?[a-z](?![A-Za-z-])")
_MORE_OF_A_NAME = pattern(r"[-_][A-Za-z]")


class _NumberCitation(NamedTuple):
    """A citation by number that may mean the record."""

    path: str
    digits: Span
    #: Every record that it may mean.
    records: tuple[str, ...]
    written: str = ""
    is_doubtful: bool = False


def number_fixes(moves: MovedRecords) -> Iterator[Fix]:
    for record in moves.renumbered:
        yield from _Renumbering(moves, record).fixes()


class _Renumbering:
    """Finds the edits for one renumbered ADR, and lists the uncertain places for the user."""

    def __init__(self, moves: MovedRecords, record: str) -> None:
        was, now = name_of(record), name_of(moves.new_path(record))
        assert was is not None
        assert now is not None
        self._moves = moves
        self._record = record
        self._collection = moves.before.derive(AdrCollection)
        self._history = _NumberHistory(moves, record)
        self._new = int(now.digits)
        old = int(was.digits)
        self._digits = re.compile(rf"(?<![0-9])0*{old}(?![0-9])")
        # As `3. Title`, `[0003]` and `| 3 |` start; and not `3 ways`, `3rd` or `3.1`.
        self._leading = re.compile(rf"(?i)[\W_]*(?:adr\W?)?(0+{old}(?![0-9])|{old}(?=$| ?[^\w\s](?!\d)))")

    def fixes(self) -> Iterator[Fix]:
        moves = self._moves
        citations = {it[:2]: it for it in (*self._in_fields(), *self._in_texts())}
        # The digits whose record is certain, with that record.
        known = dict(self._own_numbers())
        for text in moves.texts.values():
            known.update(((text.path, span), target) for span, target in self._in_links(text))
        anchors = dict(self._in_anchors())
        possible = list(self._other_occurrences({*known, *citations, *anchors}))
        names_in_code = {word for path, _, word in possible if not is_markup(path)}
        places = [place for place, target in known.items() if self._is_record(target) and moves.is_own(place[0])]
        unsure = (it for place, it in citations.items() if place not in known and place not in anchors)
        places += (it[:2] for it in unsure if self._should_rewrite(it, names_in_code))
        in_headings = {(path, span.line, _words_before(moves.text(path), span)) for path, span in places}
        places += (place for place, in_heading in anchors.items() if in_heading in in_headings)
        yield from (self._fix(*place) for place in places)
        for path, line, word in possible:
            moves.leave(path, line, say("{text} may mean {name}", text=word, name=stem(self._record)))
        self._list_shadowed_citations()

    def _is_record(self, path: str) -> bool:
        """Whether it is the record, or a translation or companion that moves with it."""
        moved = self._moves.old_path(path)
        return moved is not None and self._record in (moved, self._collection.original(moved))

    def _fix(self, path: str, span: Span) -> Fix:
        return self._moves.fix(path, span, padded(self._new, self._moves.text(path).at(span)))

    def _own_numbers(self) -> Iterator[tuple[tuple[str, Span], str]]:
        """The number as each file that has it states it in its own title and front matter."""
        for path, text in self._moves.texts.items():
            reading = self._moves.before.readings.get(path)
            if path in self._collection.named and reading and id_of(path) == id_of(self._record):
                for number in getattr(reading.record, "stated_numbers", ()):
                    if not (number.span and self._digits.fullmatch(text.at(number.span))):
                        continue
                    if self._may_be_a_count(path, number.line):
                        self._moves.leave(path, number.line, say("{text} may be a word of the title", text=number.text))
                    else:
                        yield (path, number.span), path

    def _may_be_a_count(self, path: str, line: int) -> bool:
        """Whether the number that starts a title may be a word of it, as in `3 ways to cache`."""
        adr = self._collection.adrs.get(path)
        if adr is None or not adr.has_bare_number or line != adr.title_line:
            return False
        # A slug that starts as the rest of the title does shows that the number is no part of it.
        first_word = squeeze((self._collection.title_of(adr) or "").partition(" ")[0])
        is_confirmed = self._collection.has_bare_ids_beside(adr) or squeeze(record_name(path).slug).startswith(
            first_word
        )
        return not (is_confirmed and self._collection.is_bare_number_an_id(adr))

    def _in_texts(self) -> Iterator[_NumberCitation]:
        for text in self._moves.texts.values():
            for it in self._moves.citations(text):
                if it.digits and self._record in it.records:
                    records = tuple(dict.fromkeys(map(self._collection.original, it.records)))
                    yield _NumberCitation(text.path, it.digits, records, it.written, it.is_doubtful)

    def _in_fields(self) -> Iterator[_NumberCitation]:
        """In a field or an index, a bare number is a citation too."""
        adrs, indexes = self._collection.adrs.values(), self._collection.indexes
        references = [(adr.path, it, "field") for adr in adrs for it in adr.bare_numbers]
        references += [(adr.path, it.reference, it.kind) for adr in adrs for it in adr.relations]
        references += [(path, it.reference, "cites") for path, index in indexes.items() for it in index.entries]
        for path, reference, kind in references:
            records = tuple(self._collection.resolve(reference, path))
            # A record cannot supersede itself, but it can cite itself.
            if kind == "cites" and path not in records and id_of(path) == id_of(self._record):
                records += (path,)
            if self._record in records and reference.path is None and (span := reference.span):
                if digits := self._digits.search(self._moves.text(path).at(span)):
                    yield _NumberCitation(path, span.part(*digits.span()), records)

    def _in_links(self, text: TextFile) -> Iterator[tuple[Span, str]]:
        """The old number where a link's target tells which record it means, with that target."""
        ids = [it.digits for it in self._moves.citations(text) if it.digits and self._record in it.records]
        for span, target in self._labels(text):
            if found := self._leading.match(text.at(span).rstrip()):
                yield span.part(*found.span(1)), target
            elif id_of(target) == id_of(self._record):
                yield from ((digits, target) for digits in ids if overlap(digits, span))
        for link in text.links:
            if link_target(self._moves.before, link):  # a file name changes as a whole or not at all
                yield from ((digits, "") for digits in ids if overlap(digits, _file_part(link)))

    def _in_anchors(self) -> Iterator[tuple[tuple[str, Span], tuple[str, int, str]]]:
        """The old number in a link to a heading, with the heading's file and line, and its words before that number."""
        moves = self._moves
        for text in moves.texts.values():
            for link in text.fragment_links:
                target = link_target(moves.before, link) if self._digits.search(link.fragment) else None
                if target and (line := moves.text(target).headings.get(squeeze(link.fragment))):
                    # Percent escapes hold digits too.
                    written = re.sub(r"%\w\w", "%%%", link.written)
                    for found in self._digits.finditer(written, written.index("#")):
                        before = squeeze(percent_decoded(link.written[: found.start()].partition("#")[2]))
                        yield (text.path, link.span.part(*found.span())), (target, line, before)

    def _labels(self, text: TextFile) -> Iterator[tuple[Span, str]]:
        """The text of each link to an ADR, and the head of each row of an index, with the ADR."""
        for link in text.links:
            if (target := link_target(self._moves.before, link)) in self._collection.named:
                yield from ((span, str(target)) for span in text.link_texts(link))
        index = self._collection.indexes.get(text.path)
        for entry in index.entries if index else ():
            if entry.reference.path and (listed := self._collection.at(entry.reference.path)):
                if head := re.match(r"\s*(?:\d+[.)] +|\|)?([^|\[]*)", text.lines[entry.reference.line - 1]):
                    yield Span(entry.reference.line, *head.span(1)), listed

    def _should_rewrite(self, cited: _NumberCitation, names_in_code: set[str]) -> bool:
        """Whether to rewrite a citation. If not, it is listed, unless git shows that it means another record."""
        moves, digits = self._moves, self._moves.text(cited.path).at(cited.digits)
        # A path in a log or a debate is history, but its number would come to mean another decision.
        record = moves.before.records.get(cited.path)
        if not moves.is_living(cited.path) and (record is None or isinstance(record, Plan)):
            reason = say("cites the number {n}, but is an account of the past, test data or excluded", n=digits)
        elif cited.is_doubtful:
            reason = say("{text} may be another project's", text=cited.written)
        elif cited.written and self._is_identifier(cited, names_in_code):
            reason = say("{text} may be a name in the code", text=cited.written)
        elif meant := self._history.record_meant(cited):
            return meant == self._record
        else:
            reason = say("the number {n} may mean {paths}", n=digits, paths=listing(cited.records))
        moves.leave(cited.path, cited.digits.line, reason)
        return False

    def _is_identifier(self, cited: _NumberCitation, names_in_code: set[str]) -> bool:
        """Whether an id in prose is an identifier, a lint rule, a value in code, or a part of a longer name."""
        text, digits = self._moves.text(cited.path), cited.digits
        line = text.lines[digits.line - 1]
        before, after = line[: digits.end].removesuffix(cited.written), line[digits.end :]
        # A record that has a letter in its own id is cited with it.
        own = id_of(self._record)
        after = after.removeprefix("-" * bool(own and own.variant)).removeprefix(own.variant if own else "")
        if is_mdx(cited.path) or digits.line in text.code_lines or not is_markup(cited.path):
            is_quoted = before[-1:] == after[:1] in ("'", '"')
            if is_quoted or before.rstrip("\"'{").endswith("=") or _TOOL_COMMENT.search(before):
                return True
        is_statement = is_mdx(cited.path) and line.startswith(("import ", "export "))
        if is_statement or before.endswith("./") or _OTHER_ENDING.match(after):
            return True
        if cited.written.isidentifier():
            return cited.written in names_in_code or _DIRECTIVE.search(before) is not None
        # `adr-7-bucket` and `feat/ADR-7-cache`, but not `ADR-7-based`.
        return (cited.written.islower() or before.endswith("/")) and _MORE_OF_A_NAME.match(after) is not None

    def _other_occurrences(self, settled: set[tuple[str, Span]]) -> Iterator[tuple[str, int, str]]:
        """The path, line and text of whatever else might mean the number."""
        by_line: dict[tuple[str, int], list[Span]] = {}
        for path, span in settled:
            by_line.setdefault((path, span.line), []).append(span)
        # A record's file name is dealt with as a path.
        names = [stem(path) for path in self._collection.named if id_of(path) == id_of(self._record)]
        names = [
            name[name.rindex(found[0], 0, found.end()) :] for name in names if (found := self._digits.search(name))
        ]
        file_names = tuple(name for name in names if not name.isdigit())
        for text in self._moves.texts.values():
            for it in self._moves.citations(text):
                if it.records:
                    by_line.setdefault((text.path, it.span.line), []).append(it.span)
            for link in text.links:
                if link_target(self._moves.before, link):
                    by_line.setdefault((text.path, link.line), []).append(_file_part(link))
            for line, found in self._moves.renumbered[self._record].matches(text.text):
                span = Span(line, *found.span(found.lastindex or 0))
                is_settled = any(overlap(span, other) for other in by_line.get((text.path, line), ()))
                is_noise = not text.is_editable and not found[0].startswith(("ADR-", "adr-", "ADR "))
                if not (is_settled or is_noise or found.string.startswith(file_names, span.start)):
                    yield text.path, line, _whole_word(found)

    def _list_shadowed_citations(self) -> None:
        """Lists the citations of the new number that meant another folder's record, and would now mean this one."""
        moves, new_path = self._moves, self._moves.new_path(self._record)
        if moves.state != "now" or (new_id := id_of(new_path)) is None:
            return
        folders = moves.before.derive(RecordFolders)
        after = RecordIndex(folders, [*folders.records, new_path])
        for other in after.holders(new_id):
            for it in moves.before.derive(Citations).of_record(other) if other != new_path else ():
                if it.id == new_id and moves.is_living(it.path) and new_path in after.nearest(new_id, it.path):
                    reason = say("{name} meant {path}, and is now this record's id too", name=it.written, path=other)
                    moves.leave(it.path, it.span.line, reason)


def _words_before(text: TextFile, span: Span) -> str:
    """What the line has before a place, as it would stand in a heading's anchor."""
    return squeeze(without_links(text.lines[span.line - 1][: span.start]))


def _file_part(link: Link) -> Span:
    return link.span.part(0, len(link.written.partition("#")[0]))


def _whole_word(found: re.Match[str]) -> str:
    """A match, with the rest of the identifier that it lies in."""
    before, after = found.string[max(found.start() - 40, 0) : found.start()], found.string[found.end() :][:40]
    return re.split(r"(?a)\W", before)[-1] + found[0] + re.split(r"(?a)\W", after)[0]


class _NumberHistory:
    """Asks git which record a line's number meant when the line was written."""

    def __init__(self, moves: MovedRecords, record: str) -> None:
        git = moves.before.tree.git
        self._git = git.offline if git else None
        self._moves = moves
        self._record = record
        self._blame = cache(self._blame_file)
        self._holders = cache(self._records_with_number)
        self._sides = cache(self._merged_sides)

    def record_meant(self, cited: _NumberCitation) -> str | None:
        if len(cited.records) == 1 and self._moves.state == "now":
            return self._record
        commit = self._blame(cited.path).get(cited.digits.line)
        if self._git is None or commit is None or self._may_be_updated(cited.path):
            return None
        holders = self._holders(commit, cited.records)
        if len(cited.records) == 1:
            is_old = holders == {self._record} or (self._moves.state == "staged" and not holders)
            return self._record if is_old else None
        # That a commit held only one of the two proves nothing: a rebase puts it on top of the other.
        added = holders.difference(*(self._holders(it, cited.records) for it in provenance.parents(self._git, commit)))
        meant = added or {record for record, side in self._sides(cited.records) if commit in side}
        return next(iter(meant)) if len(meant) == 1 and meant <= set(cited.records) else None

    def _merged_sides(self, records: Sequence[str]) -> list[tuple[str, set[str]]]:
        """For the merge in which the records met: each record, with the commits of its side."""
        assert self._git is not None
        sides = []
        for parents in provenance.merges_of(self._git, [*records, *map(self._moves.new_path, records)]):
            holders = [self._holders(parent, records) for parent in parents]
            if all(len(it) == 1 for it in holders) and len(set().union(*holders)) == len(parents):
                for parent, (record,) in zip(parents, holders, strict=True):
                    sides.append((record, provenance.commits_only_in(self._git, parent, parents)))
        return sides

    def _may_be_updated(self, path: str) -> bool:
        """After a shift of numbers, a line that was updated may read as its neighbour did, and fool `git blame`."""
        moves = self._moves
        if moves.state != "staged" or id_of(self._record) not in map(id_of, moves.names.values()):
            return False
        return any(line and n not in self._blame(path) for n, line in enumerate(moves.text(path).lines, 1))

    def _blame_file(self, path: str) -> dict[int, str]:
        moves = self._moves
        if self._git is None:
            return {}
        committed_name = moves.new_path(path) if moves.state == "committed" else path
        return provenance.blame(self._git, committed_name, moves.revision.on_disk(moves.new_path(path)))

    @cached_property
    def _later_names(self) -> dict[str, str]:
        """Each former name of a record, with its name just before the moves."""
        earlier = {new: old for old, new in self._moves.names.items()}
        renames = self._moves.revision.original.derive(find_renames)
        return {it.old: earlier.get(it.new, it.new) for it in renames if it.is_sure}

    def _records_with_number(self, commit: str, records: Sequence[str]) -> set[str]:
        """The records that had the number in a commit, in the folders of `records`."""
        assert self._git is not None
        folders, ids = set(map(posixpath.dirname, records)), set(map(id_of, records))
        files = (path for folder in folders for path in provenance.files_in(self._git, commit, folder))
        holders = (self._later_names.get(path, path) for path in files if id_of(path) in ids)
        return set(map(self._moves.before.derive(AdrCollection).original, holders))
