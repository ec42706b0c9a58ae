"""From a fault to a finding: its source line, its columns and its fingerprint."""

from collections import Counter
from collections.abc import Sequence

from magi_lint import limits
from magi_lint.engine.finding import Finding, Severity
from magi_lint.engine.rule import Fault
from magi_lint.errors import Unreadable
from magi_lint.pattern import pattern
from magi_lint.repository.decoding import decode, split_lines
from magi_lint.repository.paths import path_key
from magi_lint.repository.tree import Tree

_MARKERS = pattern(r"(?:[ \t>]|[-+*] |#{1,6} ){0,40}")


class Locator:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._sources: dict[tuple[str, int], str] = {}
        self._seen: Counter[str] = Counter()

    def prepare(self, faults: Sequence[Fault]) -> None:
        """Fetch the lines that these faults point at, in one pass."""
        wanted: dict[str, set[int]] = {}
        for fault in faults:
            wanted.setdefault(fault.path, set()).add(fault.line)
            wanted[fault.path].update(other.line for other in fault.related if other.path == fault.path)
        for path, content in zip(wanted, self._tree.read_all(list(wanted), limits.METRICS_BYTES), strict=True):
            try:
                lines = [] if isinstance(content, Unreadable) else split_lines(decode(content).text)
            except Unreadable:
                continue
            self._sources.update(((path, line), lines[line - 1]) for line in wanted[path] if 0 < line <= len(lines))

    def finding(self, rule: str, severity: Severity, fault: Fault) -> Finding:
        from hashlib import sha256

        source = self._sources.get((fault.path, fault.line), "")
        start, end = _span(source, fault.mark)
        identity = "\0".join((rule, path_key(fault.path), fault.subject))
        self._seen[identity] += 1
        return Finding(
            rule,
            severity,
            fault.path,
            fault.line,
            start + 1,
            max(end, start + 1) + 1,
            fault.message,
            fault.help,
            tuple(other._replace(source=self._sources.get((other.path, other.line), "")) for other in fault.related),
            fault.subject,
            sha256(f"{identity}\0{self._seen[identity]}".encode(errors="backslashreplace")).hexdigest(),
            source,
            fault.pending,
            fault.edits,
            fault.paths,
        )


def _span(source: str, mark: str) -> tuple[int, int]:
    if mark and (start := source.find(mark)) >= 0:
        return start, start + len(mark)
    markers = _MARKERS.match(source)
    return markers.end() if markers else 0, len(source.rstrip())
