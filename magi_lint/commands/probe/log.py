"""The log that a `probe` command adds to, and where in it each addition goes."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.paths import is_markdown, matches_any, path_key
from magi_lint.base.span import LINE_END, Span
from magi_lint.catalogue import KINDS
from magi_lint.commands.probe.metrics_file import cannot_read, refusal
from magi_lint.commands.text import is_japanese
from magi_lint.config.settings import Config
from magi_lint.core.finding import Fix
from magi_lint.engine.fixing import apply_fixes
from magi_lint.engine.reading import read
from magi_lint.kinds.deliberation.ledger import Case, anchored_path, case_for
from magi_lint.kinds.deliberation.metrics import Line
from magi_lint.kinds.magi.model import Log
from magi_lint.markup.document import FILL_IN, Section, open_document
from magi_lint.repository.tree import Tree

_DEFAULT_LEVEL = 2


class Target(NamedTuple):
    """The log that a command is run on, and the values for its metrics line."""

    tree: Tree
    config: Config
    path: str
    session_id: str
    phase: str


class OpenLog:
    """A log, or an ADR that holds a deliberation, with its own metrics lines."""

    def __init__(self, target: Target, lines: list[Line]) -> None:
        self._target, path = target, target.path
        if not is_markdown(path):
            raise refusal(say("`check` would never read {path}: a log's name ends in .md", path=path))
        if matches_any(path, target.config.exclude):
            raise refusal(say("`check` would never read {path}: the config excludes it", path=path))
        try:
            self.data = target.tree.read(path, limits.RECORD_BYTES)
        except Unreadable as problem:
            raise cannot_read(path, problem.cause) from None
        key = path_key(path)
        anchors = filter(None, {line.anchor for line in lines})
        ours = {anchor for anchor in anchors if anchored_path(anchor, target.tree, [key]) == key}
        self.lines = [line for line in lines if line.anchor in ours]
        self.case = self.read(self.data)
        self.document = open_document(path, decode(self.data).text)
        self.is_japanese = is_japanese(self.document.text)
        if self.case.is_lightweight:
            raise refusal(say("{path} is a lightweight log, and gabriel does not run in lightweight mode", path=path))

    def read(self, data: bytes) -> Case:
        path = self._target.path
        reading = read(path, data, [(kind.read, False) for kind in KINDS], self._target.config.for_readers)
        if reading.cause:
            raise cannot_read(path, reading.cause, reading.line)
        if getattr(reading.record, "deliberation", None) is None:
            raise refusal(say("{path} holds no MAGI deliberation; start a log with `magi-lint new magi`", path=path))
        return case_for(reading.record, self.lines)

    @cached_property
    def synthesis(self) -> Section | None:
        """The synthesis, if it stands below every step of the deliberation."""
        log = self.case.record
        line = log.synthesis.line if isinstance(log, Log) and log.synthesis else 0
        sections = self.document.sections if line > self.case.deliberation.last_step else ()
        return next((section for section in sections if section.line == line), None)

    @property
    def level(self) -> int:
        """The heading level for a new section."""
        return self.synthesis.level if self.synthesis else _DEFAULT_LEVEL

    @property
    def atom_titles(self) -> dict[str, str]:
        """Each atom's title by its id, in the order of the tables."""
        found = self.case.deliberation
        titles = {atom.id: atom.title for table in found.tables for atom in table.atoms}
        return titles | dict.fromkeys(sorted(found.atom_ids - titles.keys()), "")

    def new_section(self, paragraphs: Sequence[str]) -> Fix:
        """The edit that adds a section at the end, but above the synthesis."""
        return self._insert_above(self.synthesis.line if self.synthesis else len(self.document.lines) + 1, paragraphs)

    def mark_synthesis(self, text: str, *, is_hold: bool = False) -> list[Fix]:
        """Add a paragraph at the top of the synthesis, if there is one."""
        if (section := self.synthesis) is None:
            return []
        lines = self.document.lines
        written = [number for number in range(section.line + 1, section.end + 1) if lines[number - 1].strip()]
        if is_hold and len(written) == 1 and FILL_IN.fullmatch(lines[written[0] - 1].strip()):
            return [self._line_replaced(written[0], text)]  # there is nothing to fill in until the user rules
        # A hold goes below a final conclusion, since the reader takes whichever comes last.
        if is_hold and self.case.record.final_conclusion:
            return [self._insert_above(max(section.end, self._end_of(self.case.record.final_conclusion)) + 1, [text])]
        first = min(
            (*(block.line for block in section.blocks[:1]), *(child.line for child in section.children[:1])),
            default=section.end + 1,
        )
        return [self._insert_above(first, [text])]

    def replace_lines(self, old: Collection[str], new: str) -> list[Fix]:
        numbered = enumerate(self.document.lines, 1)
        return [self._line_replaced(number, new) for number, text in numbered if text.strip() in old]

    def edited(self, fixes: Iterable[Fix]) -> bytes:
        return apply_fixes(self.data, fixes)

    def _end_of(self, line: int) -> int:
        """The last line of the innermost section that holds this line."""
        return [section for section in self.document.sections if section.line <= line][-1].end

    def _line_replaced(self, line: int, text: str) -> Fix:
        return Fix(self._target.path, Span(line, 0, LINE_END), text)

    def _insert_above(self, line: int, paragraphs: Sequence[str]) -> Fix:
        lines = self.document.lines
        comments = {comment.end: comment.line for comment in self.document.comments if not comment.inline}
        last = min(line - 1, len(lines))
        # A comment, which may be a waiver, stays with what follows it.
        while last > 1 and (not lines[last - 1].strip() or (last in comments and line <= len(lines))):
            last = comments.get(last, last) - 1
        has_text_below = last < len(lines) and bool(lines[last].strip())
        return Fix.below(self._target.path, max(last, 1), "\n" + "\n\n".join(paragraphs) + "\n" * has_text_below)
