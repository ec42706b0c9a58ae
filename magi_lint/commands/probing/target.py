"""The log that a probe or an opt-out is added to."""

from collections.abc import Callable
from typing import NamedTuple

from magi_lint.base import limits
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.paths import is_markdown, matches_any, path_key
from magi_lint.catalogue import KINDS
from magi_lint.commands.probing import sections
from magi_lint.commands.probing.metrics_file import cannot_read, refusal
from magi_lint.config.settings import Config
from magi_lint.core.finding import Fix
from magi_lint.engine.fixing import apply_fixes
from magi_lint.engine.reading import read
from magi_lint.kinds.deliberation.ledger import Case, anchored_path, case_for
from magi_lint.kinds.deliberation.metrics import Line
from magi_lint.kinds.magi.model import Log
from magi_lint.markup.document import open_document
from magi_lint.repository.tree import Tree

_USUAL_LEVEL = 2


class Target(NamedTuple):
    tree: Tree
    config: Config
    path: str
    session_id: str
    phase: str


class OpenLog:
    """It refuses a log that may have no further probe."""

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
        self.is_japanese = sections.is_japanese(self.document.text)
        if self.case.is_lightweight:
            raise refusal(say("{path} is a lightweight log, and gabriel does not run in lightweight mode", path=path))
        if cause := self._closed_by():
            raise refusal(f"{path}:{self.case.probes[-1].probe.line}: {cause}")

    def read(self, data: bytes) -> Case:
        path = self._target.path
        reading = read(path, data, [(kind.read, False) for kind in KINDS], self._target.config.for_readers)
        if reading.cause:
            raise cannot_read(path, reading.cause, reading.line)
        if getattr(reading.record, "deliberation", None) is None:
            raise refusal(say("{path} holds no MAGI deliberation; start a log with `magi-lint new magi`", path=path))
        return case_for(reading.record, self.lines)

    def _closed_by(self) -> str | None:
        for last in self.case.probes[-1:]:
            if last.branch is None:
                return say("this probe's verdict cannot be read; mend the section, or remove it")
            if last.branch.outcome != "re-magi":
                return say("the verdict table allows no further probe after `{action}`", action=last.branch.action)
            if not last.probe.had_re_magi:
                return say("a re-MAGI is owed first; debate the affected atoms again under a `re-MAGI` heading")
        return None

    def with_section(self, section: Callable[[int], list[str]], *, holds: bool) -> bytes:
        """Before a closing synthesis. A conclusion that is written already is put on hold from below it."""
        log, lines = self.case.record, self.document.lines
        synthesis = log.synthesis.line if isinstance(log, Log) and log.synthesis else None
        heading = next((part for part in self.document.sections if part.line == synthesis), None)
        before = len(lines) + 1
        if heading and heading.line > self.case.deliberation.last_step and "synthesis" in heading.key:
            unwritten = not heading.all_blocks() or any(left.line > heading.line for left in log.placeholders)
            before = heading.line if unwritten or not holds else before
        waivers = {comment.end: comment.line for comment in self.document.comments if not comment.inline}
        while before <= len(lines) and before - 1 in waivers:
            before = waivers[before - 1]  # a waiver stays with its heading
        last = max((number for number in range(1, before) if lines[number - 1].strip()), default=1)
        added = ["", *section(heading.level if heading else _USUAL_LEVEL), *[""] * (last + 1 == before)]
        return apply_fixes(self.data, [Fix.below(self._target.path, last, "\n".join(added))])
