"""Every deliberation of a project, set against the metrics file and the verdict table."""

import json
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from magi_lint.base import limits, validation
from magi_lint.base.errors import Unreadable
from magi_lint.base.language import current
from magi_lint.base.paths import normalise_path, path_key
from magi_lint.base.storage import cached_record, digest
from magi_lint.base.validation import SchemaFault
from magi_lint.core.project import Project
from magi_lint.core.reading import Companion, Reading
from magi_lint.kinds.deliberation.metrics import Line, MetricsFile, pair
from magi_lint.kinds.deliberation.model import AtomTable, Deliberation, Handling, Output, Probe
from magi_lint.kinds.deliberation.read.metrics import read_metrics
from magi_lint.kinds.deliberation.verdicts import RECOMMENDATIONS, Branch, Situation, branch_for
from magi_lint.markup.text import Stated
from magi_lint.repository.disk import DiskTree
from magi_lint.repository.tree import Tree, Version

_STATED_OUTPUT = "gabriel-output.schema.json#/definitions/stated"
_DEEPEST_PATH = 40


class JudgedProbe(NamedTuple):
    """A probe with its metrics line, the branch that the verdict table demands, and the outcome that was stated."""

    probe: Probe
    #: From 0.
    round: int
    line: Line | None
    #: The probe's output, with the fields that the log omits taken from the line.
    output: Output
    #: The due branch; None when the probe states too little.
    branch: Branch | None
    #: None when the log does not say, or not in words that can be read.
    stated_outcome: str | None
    took_wrong_branch: bool

    @property
    def due_outcome(self) -> str | None:
        return self.branch.outcome if self.branch else None

    @property
    def name(self) -> str:
        """The subject under which the baseline holds its findings."""
        return f"probe {self.round + 1} ({self.probe.output.verdict})"


def judge(probe: Probe, round: int, line: Line | None) -> JudgedProbe:
    """Look a probe up in the verdict table, and compare the due branch with its handling."""
    output, failure = probe.stated, probe.failure
    if line is not None and not line.flaw:
        # A line with another verdict is a mismatch, and no source of this probe's values.
        if line.run.output and line.run.output.verdict in (None, output.verdict):
            output = output.completed_by(line.run.output)
        failure = failure or (line.run.failure if output.verdict == "inconclusive" else None)
    if output.recommended_action is None and probe.handling and probe.handling.names_abort:
        output = output._replace(recommended_action="abort")
    situation = Situation(failure, output.recommended_action, output.verdict, output.severity, round > 0)
    known = probe.is_readable and output.recommended_action in (None, *RECOMMENDATIONS)
    branch = branch_for(situation) if known else None
    due = branch.outcome if branch else None
    stated, is_wrong = stated_outcome(probe.handling, due) if probe.handling else (None, False)
    return JudgedProbe(probe, round, line, output, branch, stated, is_wrong)


def stated_outcome(handling: Handling, due: str | None) -> tuple[str | None, bool]:
    """The outcome that a handling states, and whether that is unmistakably not the due one."""
    # Most branches end by finalising, so any other outcome says more.
    others = (outcome for outcome in handling.affirmed if outcome != due)
    other = min(others, key=lambda outcome: outcome == "finalise", default=None)
    is_denied = due in handling.denied
    if due is None:
        return other, False
    if due in handling.affirmed:
        # Only the words show these two outcomes, so words that also deny them show nothing.
        return None if is_denied and due in ("annotate", "record") else due, False
    if not is_denied and due in handling.supported:
        # A loose word for proceeding does not outweigh an explicit escalation or re-MAGI.
        return None if other in ("escalate", "re-magi") and due not in ("escalate", "re-magi") else due, False
    if not is_denied and due in handling.mentioned:
        return None, False
    return other, is_denied or other is not None


class Case(NamedTuple):
    """A deliberation, in a log or an ADR, with each probe judged by the verdict table and paired with its line."""

    path: str
    record: Any
    deliberation: Deliberation
    probes: list[JudgedProbe]
    #: Its invoked lines that are paired with no probe.
    surplus: list[Line]

    @property
    def mode(self) -> Stated | None:
        return self.deliberation.mode

    @property
    def is_lightweight(self) -> bool:
        return self.deliberation.is_lightweight

    def probe_after(self, judged: JudgedProbe) -> JudgedProbe | None:
        return self.probes[judged.round + 1] if judged.round + 1 < len(self.probes) else None

    @property
    def escalation(self) -> JudgedProbe | None:
        """The last probe, if it sent the decision to a person and no ruling is recorded."""
        last = self.probes[-1] if self.probes else None
        if last is None or last.due_outcome != "escalate" or last.took_wrong_branch:
            return None
        return last if self.deliberation.ending.ruling is None else None

    @property
    def is_on_hold(self) -> bool:
        """Whether it ends waiting for a person."""
        return self.escalation is not None and self.deliberation.ending.conclusion is None


class Ledger(NamedTuple):
    """The metrics file, with its lines assigned to the deliberations of the project."""

    path: str
    #: present, absent or unreadable
    state: str
    ignored: bool
    lines: list[Line]
    cases: list[Case]
    #: Lines whose anchor names no record, by normalised anchor.
    elsewhere: dict[str, list[Line]]
    #: The records that the file must cover; None for all.
    to_cover: Collection[str] | None
    #: Whether the working tree has the file, whatever the tree under check has.
    on_disk: bool
    #: Lines whose anchor names no file, perhaps only because the file's encoding was guessed wrongly.
    garbled: list[Line]

    def must_cover(self, case: Case) -> bool:
        """Whether each of this record's probes must have a line."""
        return self.state == "present" and (self.to_cover is None or case.path in self.to_cover)


def anchored_path(anchor: str, tree: Tree, records: Collection[str]) -> str:
    """The `path_key` of the file that an anchor names, whether or not it exists. `records` are such keys too."""
    whole = path_key(normalise_path(anchor.strip()))
    for path in (whole, path_key(normalise_path(anchor.strip().partition("#")[0]))):
        if path in records:
            return path
    if path.startswith(("/", "~/", "file:")) or path[1:3] == ":/":
        parts = path.split("/")[-_DEEPEST_PATH:]
        tails = ["/".join(parts[start:]) for start in range(1, len(parts))]
        return next((tail for tail in tails if tail in records), None) or next(
            (tail for tail in tails if tree.exists(tail)), path
        )
    return path


def _is_ignored(project: Project) -> bool:
    tree, path = project.tree, project.config.metrics_path
    is_listed = tree.has(path) and (tree.is_snapshot or path in tree.files)
    return not is_listed and tree.git is not None and bool(tree.git.ignored([path]))


def _content(project: Project) -> Version | None:
    """The metrics file, if there is one. No snapshot holds a git-ignored file, so that is read from disk."""
    tree, path, disk = project.tree, project.config.metrics_path, DiskTree(project.tree.root, None)
    source = disk if tree.is_snapshot and disk.has(path) and _is_ignored(project) else tree
    return source.version(path, limits.METRICS_BYTES) if source.has(path) else None


def _records_with_a_deliberation(project: Project) -> list[str]:
    return [path for path, record in project.records.items() if getattr(record, "deliberation", None)]


def metrics_companion(project: Project) -> Iterator[Companion]:
    try:
        if (content := _content(project)) is None:
            return
        file = read_metrics(content, project.memo)
        reading = Reading(file, encoding=file.encoding, has_guessed_encoding=file.has_guessed_encoding)
    except Unreadable as problem:
        reading = Reading(cause=problem.cause, line=problem.line)
    yield Companion(project.config.metrics_path, reading, _records_with_a_deliberation(project))


def ledger(project: Project) -> Ledger:
    """Assign each line of the metrics file to the record that its anchor names, and judge every probe."""
    holders, path, ignored = _records_with_a_deliberation(project), project.config.metrics_path, _is_ignored(project)
    file = project.companions_of(MetricsFile).get(path)
    state = "present" if file else "unreadable" if path in project.unreadable else "absent"
    lines = file.lines if file else []
    keys = {path_key(record): record for record in holders}
    named = {anchor: anchored_path(anchor, project.tree, keys) for anchor in {line.anchor for line in lines} if anchor}
    anchored: dict[str, list[Line]] = {}
    for line in lines:
        if line.anchor:
            anchored.setdefault(named[line.anchor], []).append(line)
    cases = [case_for(project.records[record], anchored.pop(key, [])) for key, record in keys.items()]
    # An ignored file holds only this clone's lines. Where it may be absent, it may be incomplete too.
    is_partial = ignored and (project.tree.is_snapshot or project.in_hook or project.config.metrics_optional)
    to_cover = project.change.authored if is_partial and project.change else None
    doubtful = [key for key in anchored if not key.isascii()] if file and file.has_guessed_encoding else []
    garbled = [line for key in doubtful if not project.tree.exists(key) for line in anchored.pop(key)]
    on_disk = DiskTree(project.tree.root, None).has(path)
    return Ledger(path, state, ignored, lines, cases, anchored, to_cover, on_disk, garbled)


def case_for(record: Any, lines: list[Line]) -> Case:
    """Pair and judge a record's probes. `lines` are those anchored to it, in file order."""
    deliberation, invoked = record.deliberation, [line for line in lines if line.run.invoked]
    paired = pair(deliberation.probes, invoked)
    used = {line.number for line in paired if line}
    probes = [judge(probe, round, paired[round]) for round, probe in enumerate(deliberation.probes)]
    return Case(record.path, record, deliberation, probes, [line for line in invoked if line.number not in used])


def cases(project: Project) -> list[Case]:
    return project.derive(ledger).cases


def atom_tables(project: Project) -> Iterator[tuple[Case, AtomTable]]:
    return ((case, table) for case in cases(project) for table in case.deliberation.tables)


def contract_breaches(project: Project) -> dict[str, tuple[SchemaFault, ...]]:
    """How each probe's fields break gabriel's output contract, by `Probe.written`.

    The result is cached apart from the log, so an edit of the log's prose needs no validation.
    """

    def breaches(written: str) -> tuple[SchemaFault, ...]:
        key = digest("gabriel's contract", current(), written)
        return cached_record(project.memo, key, lambda: validation.faults(_STATED_OUTPUT, json.loads(written)))

    return {it: breaches(it) for it in {judged.probe.written for case in cases(project) for judged in case.probes}}
