"""From a fault to a finding: its source line, its columns and its fingerprint."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from magi_lint.base import limits
from magi_lint.base.decoding import decode, split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.paths import path_key
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.core.finding import Finding, Severity
from magi_lint.core.project import Project
from magi_lint.core.reading import Reading
from magi_lint.core.rule import Fault

_MARKERS = pattern(r"(?:[ \t>]|[-+*] |#{1,6} ){0,40}")


class Locator:
    def __init__(self, project: Project, faults: Sequence[Fault]) -> None:
        """Fetches the lines that these faults point at, in one pass."""
        self._project = project
        self._sources: dict[tuple[str, int], str] = {}
        self._seen: Counter[str] = Counter()
        wanted: dict[str, set[int]] = {}
        for fault in faults:
            wanted.setdefault(fault.path, set()).add(fault.line)
            wanted[fault.path].update(other.line for other in fault.related if other.path == fault.path)
        contents = self._project.tree.read_all(list(wanted), limits.METRICS_BYTES)
        for path, content in zip(wanted, contents, strict=True):
            lines = [] if isinstance(content, Unreadable) else self._lines(path, content)
            self._sources.update(((path, line), lines[line - 1]) for line in wanted[path] if 0 < line <= len(lines))

    def _lines(self, path: str, data: bytes) -> list[str]:
        encoding = self._project.readings.get(path, Reading()).encoding
        try:
            return split_lines(data.decode(encoding, "replace") if encoding else decode(data).text)
        except Unreadable:
            return []

    def finding(self, rule: str, severity: Severity, fault: Fault, *, new: bool) -> Finding:
        source = self._sources.get((fault.path, fault.line), "")
        _, start, end = fault.place if isinstance(fault.place, Span) else _whole(fault.line, source)
        identity = "\0".join((rule, path_key(fault.path), fault.subject))
        self._seen[identity] += 1
        sourced = (other._replace(source=self._sources.get((other.path, other.line), "")) for other in fault.related)
        return Finding(
            rule=rule,
            severity=severity,
            path=fault.path,
            line=fault.line,
            column=start + 1,
            end_column=max(end, start + 1) + 1,
            message=fault.message,
            help=fault.help,
            related=tuple(sourced),
            subject=fault.subject,
            fingerprint=sha256(f"{identity}\0{self._seen[identity]}".encode(errors="backslashreplace")).hexdigest(),
            source=source,
            pending=fault.pending,
            involves=fault.paths,
            fixes=fault.fixes,
            new=new,
        )


def _whole(line: int, source: str) -> Span:
    """A line less its list, quote and heading marks."""
    markers = _MARKERS.match(source)
    return Span(line, markers.end() if markers else 0, len(source.rstrip()))
