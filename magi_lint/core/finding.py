"""Findings, and the report that holds them."""

from typing import Literal, NamedTuple

from magi_lint.base.span import LINE_END, Span

Severity = Literal["error", "warning"]
SuppressedBy = Literal["waiver", "baseline", "since", "history"]


class Related(NamedTuple):
    """Another place that bears on a finding."""

    path: str
    line: int
    message: str
    source: str = ""


class Fix(NamedTuple):
    """New text for a span. A line break in it becomes the file's own."""

    path: str
    span: Span
    text: str

    @classmethod
    def below(cls, path: str, line: int, text: str) -> "Fix":
        """Adds lines."""
        return cls(path, Span(line, LINE_END, LINE_END), "\n" + text)


class Finding(NamedTuple):
    rule: str
    severity: Severity
    #: Relative to the root, with `/`.
    path: str
    #: Lines and columns count from 1, columns in characters. `end_column` is exclusive.
    line: int
    column: int
    end_column: int
    message: str
    help: str
    related: tuple[Related, ...] = ()
    #: Identifies it within its file and rule: the same in every language, and with no line number.
    subject: str = ""
    fingerprint: str = ""
    source: str = ""
    #: Whether the record may just be unfinished, so that an agent is not told until it stops.
    pending: bool = False
    #: Every file that it concerns, its own among them.
    involves: tuple[str, ...] = ()
    #: What `--fix` does about it, in any file.
    fixes: tuple[Fix, ...] = ()
    #: Whether the change adds its record or one of its lines.
    new: bool = False


#: The gap for ADRs that are headings of one file. Only their citations are checked.
ONE_FILE_LOG = "one-file-log"


class NotChecked(NamedTuple):
    """A gap in the check: something that the run could not, or was told not to, look at."""

    reason: str
    count: int  # type: ignore[assignment]
    message: str
    #: The rules that lacked their input, and so may have missed a fault.
    rules: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    #: It is expected and needs no action, so only JSON lists it.
    routine: bool = False


class Summary(NamedTuple):
    #: Records checked, by kind.
    records: dict[str, int]
    #: What those held: `atoms`, `probes`, `metrics_lines`.
    counts: dict[str, int]
    errors: int
    warnings: int
    waived: int
    baselined: int
    before_since: int
    history: int
    #: Of the reported findings, those in records that are dated before their rule. JSON version 1 has the key.
    older_than_rule: int
    not_checked: tuple[NotChecked, ...]


class SuppressedFinding(NamedTuple):
    finding: Finding
    by: SuppressedBy
    reason: str


class Loosening(NamedTuple):
    """One way in which the change weakens the checks."""

    #: `waiver`, `baseline`, `config`, or the name of the rule that found it.
    kind: str
    path: str
    line: int
    message: str
    #: Identifies it across runs: the same in every language, and with no line number.
    key: str


class Report(NamedTuple):
    root: str
    findings: list[Finding]
    summary: Summary
    let_off: list[SuppressedFinding]
    notices: list[str]
    language: str = "en"
    #: The root's path within its git repository, with a final `/` unless empty.
    prefix: str = ""
    #: Whether the named files, though not records, had their citations checked.
    checked_citations: bool = False
    loosenings: tuple[Loosening, ...] = ()

    @property
    def is_empty(self) -> bool:
        """Whether there was nothing to check. That can hold beside a warning, such as one of a stale baseline."""
        unread = any(item.finding.rule == "file/unreadable" for item in self.let_off)
        has_log = any(gap.reason == ONE_FILE_LOG for gap in self.summary.not_checked)
        return not (
            any(self.summary.records.values()) or has_log or self.checked_citations or self.summary.errors or unread
        )
