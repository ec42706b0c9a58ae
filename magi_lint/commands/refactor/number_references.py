"""An ADR's new number goes into its title and front matter, and into the citations that surely mean it."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from magi_lint.base.language import listing, say
from magi_lint.base.span import Span
from magi_lint.code.citations import Citations, Resolver, citations_in
from magi_lint.code.record_index import RecordIndex
from magi_lint.commands.refactor.moves import Moves
from magi_lint.commands.refactor.numbering import padded
from magi_lint.commands.refactor.occurrences import Text, read_texts
from magi_lint.commands.refactor.renames import renames
from magi_lint.core.finding import Fix
from magi_lint.kinds.adr.shelf import Shelf
from magi_lint.kinds.plans.ids import id_of
from magi_lint.kinds.plans.model import Plan
from magi_lint.repository.provenance import files_beside, writers_of_lines


class _Cited(NamedTuple):
    path: str
    digits: Span
    records: tuple[str, ...]


def number_fixes(moves: Moves) -> Iterator[Fix]:
    for old, new in moves.names.items():
        was, now = id_of(old), id_of(new)
        if old in moves.before.derive(Shelf).named and was and now and was.number != now.number:
            yield from _Renumbering(moves, old, was.number, now.number).fixes()


class _Renumbering:
    def __init__(self, moves: Moves, record: str, old: int, new: int) -> None:
        self._moves = moves
        self._record = record
        self._new = new
        self._digits = re.compile(rf"(?<![0-9])0*{old}(?![0-9])")
        # As `3. Title`, `[0003]` and `| 3 |` start; and not `3 ways`, `3rd` or `3.1`.
        self._leading = re.compile(rf"(?i)[\W_]*(?:adr\W?)?(0+{old}(?![0-9])|{old}(?=$| ?[^\w\s](?!\d)))")
        self._shelf = moves.before.derive(Shelf)
        self._texts = dict(moves.texts)
        self._writers = cache(self._blame)
        self._holders = cache(self._holders_at)

    def fixes(self) -> Iterator[Fix]:
        rivals = [adr for adr in self._shelf.adrs.values() if id_of(adr.path) == id_of(self._record)]
        # Digits that are known to stand for one record: its own, and those that label a link to it.
        own = ((adr.path, number.span) for adr in rivals for number in adr.stated_numbers if number.span)
        known = {(path, span): path for path, span in own if self._digits.fullmatch(self._at(path, span))}
        # What a symbolic link holds is met under its target's name.
        citations = list({it[:2]: it for it in self._citations() if self._text(it.path).text}.values())
        for path in dict.fromkeys((*self._moves.texts, *(cited.path for cited in citations))):
            known.update(((path, span), target) for span, target in self._labels(self._text(path), citations))
        for (path, span), target in known.items():
            if self._moves.moved(target) == self._record and self._moves.is_own(path):
                yield self._fix(path, span)
        for cited in citations:
            if cited[:2] not in known and self._means_it(cited):
                yield self._fix(cited.path, cited.digits)
        self._leave_captured()

    def _leave_captured(self) -> None:
        """A citation of the new number meant a record of a farther folder, and would now mean this one."""
        moves, new_path = self._moves, self._moves.now(self._record)
        if moves.made != "now":
            return
        before, cited = moves.before.derive(Resolver), id_of(new_path)
        after = RecordIndex(before.folders, [*before.folders.records, new_path])
        for it in moves.before.derive(Citations).living:
            is_captured = it.id == cited and it.id and it.records and new_path in after.nearest(it.id, it.path)
            if is_captured and self._record not in it.records:
                reason = say(
                    "{name} meant {path}, and is now this record's id too", name=it.written, path=it.records[0]
                )
                moves.leave(it.path, it.span.line, reason)

    def _text(self, path: str) -> Text:
        if path not in self._texts:
            self._texts[path] = next(read_texts(self._moves.before, [path]), Text(path, "", [], []))
        return self._texts[path]

    def _at(self, path: str, span: Span) -> str:
        return "".join(self._text(path).lines[span.line - 1 : span.line])[span.start : span.end]

    def _fix(self, path: str, span: Span) -> Fix:
        return self._moves.fix(path, span, padded(self._new, self._at(path, span)))

    def _citations(self) -> Iterator[_Cited]:
        project = self._moves.before
        found = project.derive(Citations).of_record(self._record)
        for text in read_texts(project, project.tree.git.untracked_files() if project.tree.git else ()):
            found += (it for it in citations_in(project, text.path, text.text) if self._record in it.records)
        yield from (
            _Cited(it.path, it.digits, it.records) for it in found if it.digits and it.is_prose and not it.is_doubtful
        )
        # In a field or an index, a bare number is a citation too.
        adrs = self._shelf.adrs.values()
        references = [(adr.path, it, "field") for adr in adrs for it in adr.bare_numbers]
        references += [(adr.path, it.reference, it.kind) for adr in adrs for it in adr.relations]
        references += [
            (path, it.reference, "cites") for path, index in self._shelf.indexes.items() for it in index.entries
        ]
        for path, reference, kind in references:
            records = tuple(self._shelf.resolve(reference, path))
            # A record does not supersede itself, but it may well speak of itself.
            records += (path,) * (path not in records and id_of(path) == id_of(self._record) and kind == "cites")
            if self._record in records and reference.path is None and (span := reference.span):
                if digits := self._digits.search(self._at(path, span)):
                    yield _Cited(path, span.part(*digits.span()), records)

    def _labels(self, text: Text, citations: list[_Cited]) -> Iterator[tuple[Span, str]]:
        """The old number in a link's text, or at the head of an index's row, with where the link leads."""
        labels = []
        for link in text.links:
            line = text.lines[link.line - 1]
            start = line.rfind(link.label, 0, link.span.start)
            start = start if start >= 0 else line.find(link.label, link.span.end)
            if link.label and start >= 0 and (target := self._moves.target_of(link)) in self._shelf.named:
                labels.append((Span(link.line, start, start + len(link.label)), target))
        index = self._shelf.indexes.get(text.path)
        for entry in index.entries if index else ():
            if entry.reference.path and (target := self._shelf.at(entry.reference.path)):
                head = re.match(r"\s*(?:\d+[.)] +|\|)?([^|\[]*)", text.lines[entry.reference.line - 1])
                labels += [(Span(entry.reference.line, *head.span(1)), target)] if head else []
        own = [cited.digits for cited in citations if cited.path == text.path]
        for span, target in labels:
            if found := self._leading.match(self._at(text.path, span).rstrip()):
                yield span.part(*found.span(1)), target
            elif id_of(target) == id_of(self._record):
                inside = (it for it in own if it.line == span.line and span.start <= it.start < span.end)
                yield from ((digits, target) for digits in inside)

    def _means_it(self, cited: _Cited) -> bool:
        moves, line, written = self._moves, cited.digits.line, self._at(cited.path, cited.digits)
        # A log's or a debate's path to a record is history, but its number would come to mean another decision.
        record = moves.before.records.get(cited.path)
        if not moves.is_living(cited.path) and (record is None or isinstance(record, Plan)):
            reason = say("cites the number {n}, but is an account of the past, test data or excluded", n=written)
            moves.leave(cited.path, line, reason)
            return False
        if len(cited.records) == 1 and self._is_surely_old(cited):
            return True
        commit = self._writers(cited.path).get(line)
        holders = self._holders(commit) if commit and not self._may_be_mended(cited.path) else set()
        if len(holders) == 1 and (holders == {self._record} or holders <= set(cited.records)):
            return holders == {self._record}
        if commit or moves.made == "now":
            moves.leave(
                cited.path, line, say("the number {n} may mean {paths}", n=written, paths=listing(cited.records))
            )
        return False

    def _is_surely_old(self, cited: _Cited) -> bool:
        """Whether the line cannot have been written with the new numbers in view."""
        if self._moves.made != "staged":
            return self._moves.made == "now"
        return not self._is_reused

    @cached_property
    def _is_reused(self) -> bool:
        return any(id_of(new) == id_of(self._record) for new in self._moves.names.values())

    def _may_be_mended(self, path: str) -> bool:
        """Where another record took the number, a line that was mended may read as its neighbour did, and fool git."""
        if self._moves.made != "staged" or not self._is_reused:
            return False
        return any(line and n not in self._writers(path) for n, line in enumerate(self._text(path).lines, 1))

    def _blame(self, path: str) -> dict[int, str]:
        git, revision = self._moves.before.tree.git, self._moves.revision
        if git is None:
            return {}
        name = self._moves.now(path) if self._moves.made == "committed" else path
        return writers_of_lines(git.offline, name, revision.read(self._moves.now(path)))

    @cached_property
    def _later_names(self) -> dict[str, str]:
        """Each former name of a record, with its name in the project before the moves."""
        earlier = {new: old for old, new in self._moves.names.items()}
        return {it.old: earlier.get(it.new, it.new) for it in renames(self._moves.revision.original) if it.is_sure}

    def _holders_at(self, commit: str) -> set[str]:
        """The records that had the number in a commit."""
        git = self._moves.before.tree.git
        files = files_beside(git.offline, commit, self._record) if git else []
        return {self._later_names.get(path, path) for path in files if id_of(path) == id_of(self._record)}
