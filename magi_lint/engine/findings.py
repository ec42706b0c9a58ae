"""Making findings: locating a fault in its source, folding repeats, and merging a nested project's report."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from magi_lint.base import limits
from magi_lint.base.decoding import encoding_of, split_lines
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import say
from magi_lint.base.paths import path_key
from magi_lint.base.pattern import pattern
from magi_lint.base.span import Span
from magi_lint.core.finding import Finding, NotChecked, Related, Report
from magi_lint.core.project import Project
from magi_lint.core.reading import Reading
from magi_lint.core.rule import Fault, Rule
from magi_lint.engine.not_checked import NESTED_PROJECT, OLD_WARNINGS, old_warnings_gap

_MARKERS = pattern(r"(?:[ \t>]|[-+*] |#{1,6} ){0,40}")


class FindingBuilder:
    """Turns faults into findings, with their columns, source lines and fingerprints."""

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
        encoding = self._project.readings.get(path, Reading()).encoding or encoding_of(data, self._project.memo)
        return split_lines(data.decode(encoding, "replace")) if encoding else []

    def finding(self, rule: Rule, fault: Fault, *, new: bool) -> Finding:
        source = self._sources.get((fault.path, fault.line), "")
        _, start, end = fault.place if isinstance(fault.place, Span) else _text_of_line(fault.line, source)
        identity = "\0".join((rule.name, path_key(fault.path), fault.subject))
        self._seen[identity] += 1
        sourced = (other._replace(source=self._sources.get((other.path, other.line), "")) for other in fault.related)
        return Finding(
            rule=rule.name,
            severity=rule.severity(self._project.config, new=new),
            path=fault.path,
            line=fault.line,
            column=start + 1,
            end_column=max(end, start + 1) + 1,
            message=fault.message,
            help=fault.help,
            related=tuple(sourced),
            subject=fault.subject,
            fingerprint=_fingerprint(identity, str(self._seen[identity])),
            source=source,
            pending=fault.pending,
            involves=fault.paths,
            fixes=fault.fixes,
            new=new,
        )


def _fingerprint(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()


def _text_of_line(line: int, source: str) -> Span:
    """The span of a line without its list, quote and heading markers."""
    markers = _MARKERS.match(source)
    return Span(line, markers.end() if markers else 0, len(source.rstrip()))


def merge_nested_report(outer: Report, folder: str, inner: Report) -> Report:
    """One report on a project and on the project in one of its folders."""
    # A folder with no config of its own lies in both projects, so both may find a fault in it.
    moved = (_with_prefix(folder, finding) for finding in inner.findings)
    findings = {(f.path, f.line, f.rule, f.subject): f for f in (*moved, *outer.findings)}
    ours, theirs = outer.summary, inner.summary
    severities = Counter(finding.severity for finding in findings.values())
    summary = ours._replace(
        records={kind: number + theirs.records[kind] for kind, number in ours.records.items()},
        counts={key: number + theirs.counts[key] for key, number in ours.counts.items()},
        errors=severities["error"],
        warnings=severities["warning"],
        waived=ours.waived + theirs.waived,
        baselined=ours.baselined + theirs.baselined,
        before_since=ours.before_since + theirs.before_since,
        history=ours.history + theirs.history,
        older_than_rule=ours.older_than_rule + theirs.older_than_rule,
        not_checked=_merged_gaps(ours.not_checked + theirs.not_checked),
    )
    loosenings = (it._replace(path=f"{folder}/{it.path}", key=f"{folder} {it.key}") for it in inner.loosenings)
    return outer._replace(
        findings=[findings[key] for key in sorted(findings)],
        summary=summary,
        let_off=outer.let_off + [item._replace(finding=_with_prefix(folder, item.finding)) for item in inner.let_off],
        notices=outer.notices + inner.notices,
        loosenings=tuple({(it.path, it.line, it.message): it for it in (*loosenings, *outer.loosenings)}.values()),
    )


def _merged_gaps(gaps: Sequence[NotChecked]) -> tuple[NotChecked, ...]:
    old_warnings = sum(gap.count for gap in gaps if gap.reason == OLD_WARNINGS)
    return (
        *dict.fromkeys(gap for gap in gaps if gap.reason not in (OLD_WARNINGS, NESTED_PROJECT)),
        *old_warnings_gap(old_warnings),
    )


def _with_prefix(folder: str, finding: Finding) -> Finding:
    """A nested project's finding, with its paths from the outer root."""
    return finding._replace(
        path=f"{folder}/{finding.path}",
        # Two projects may have the same fault in a file of the same name.
        fingerprint=_fingerprint(path_key(folder), finding.fingerprint),
        related=tuple(other._replace(path=f"{folder}/{other.path}") for other in finding.related),
        involves=tuple(f"{folder}/{path}" for path in finding.involves),
        fixes=tuple(fix._replace(path=f"{folder}/{fix.path}") for fix in finding.fixes),
    )


def fold_findings(findings: Sequence[Finding]) -> Finding:
    """The first finding, with the others as its related places."""
    first, *rest = findings
    if not rest:
        return first
    return first._replace(
        message=say("{message} (and {n} more like it)", message=first.message, n=len(rest)),
        related=(*first.related, *(Related(other.path, other.line, other.message) for other in rest)),
        involves=tuple(dict.fromkeys(path for finding in findings for path in finding.involves)),
        fixes=tuple(fix for finding in findings for fix in finding.fixes),
    )
