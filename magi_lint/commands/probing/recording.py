"""Recording a probe or an opt-out: the metrics line first, then the log.

A run that is killed between the two leaves a line with no section. The next run finds that line and adds the
section alone.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from magi_lint.base import limits, strict_json, validation
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.memo import NoMemo
from magi_lint.base.paths import path_key
from magi_lint.commands.probing import sections
from magi_lint.commands.probing.metrics_file import locked, new_entry
from magi_lint.config.settings import Config
from magi_lint.core.finding import Fix
from magi_lint.engine.fixing import apply_fixes
from magi_lint.engine.reading import read
from magi_lint.kinds.catalogue import KINDS
from magi_lint.kinds.deliberation.ledger import Case, anchored_path, case_for
from magi_lint.kinds.deliberation.metrics import Line
from magi_lint.kinds.deliberation.metrics_cache import read_metrics
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.verdicts import TIMEOUT, Branch, Situation, branch_for
from magi_lint.markup.formats import open_document
from magi_lint.repository.tree import Tree
from magi_lint.repository.writing import inside, write_atomically


class Target(NamedTuple):
    tree: Tree
    config: Config
    path: str
    session_id: str
    phase: str


class Recorded(NamedTuple):
    round: int
    #: None for an opt-out.
    branch: Branch | None
    #: The line was there already, from a run that was cut short.
    resumed: bool


class _Plan(NamedTuple):
    recorded: Recorded
    entry: dict[str, Any]
    log: bytes


def _refusal(reason: str) -> UsageError:
    return UsageError(f"{reason}\nNothing was written.")


def parse_output(data: bytes) -> dict[str, Any]:
    """gabriel's JSON, perhaps in the code fence that a model puts around it."""
    try:
        text = decode(data).text.strip()
        if text.startswith("```") and text.endswith("```"):
            text = text.partition("\n")[2].removesuffix("```")
        output = strict_json.loads(text)
    except Unreadable as problem:
        faults = [f"line {problem.line}: {problem.cause}"]
    else:
        faults = [fault.message for fault in validation.faults("gabriel-output.schema.json", output)]
    if faults:
        listed = "".join(f"\n  {fault}" for fault in faults)
        raise _refusal(
            f"gabriel's output breaks the contract:{listed}\nIf gabriel really answered so, record that "
            "with --format-error."
        )
    return dict(output)


class _Log:
    def __init__(self, target: Target, metrics: bytes) -> None:
        self._target = target
        try:
            self.data = target.tree.read(target.path, limits.RECORD_BYTES)
        except Unreadable as problem:
            raise _refusal(f"{target.path} cannot be read: {problem.cause}") from None
        try:
            lines = read_metrics(metrics, NoMemo()).lines
        except Unreadable as problem:
            raise _refusal(f"{target.config.metrics_path}:{problem.line} cannot be read: {problem.cause}") from None
        key = path_key(target.path)
        anchors = {
            anchor
            for anchor in {line.anchor for line in lines}
            if anchor and anchored_path(anchor, target.tree, [key]) == key
        }
        self.lines = [line for line in lines if line.anchor in anchors]
        self.case = self.read(self.data)
        self.document = open_document(target.path, decode(self.data).text)
        self.is_japanese = sections.is_japanese(self.document.text)
        if self.case.is_lightweight:
            raise _refusal(f"{target.path} is a lightweight log, and gabriel does not run in lightweight mode")
        self._check_round()

    def read(self, data: bytes) -> Case:
        path = self._target.path
        reading = read(path, data, [(kind.read, False) for kind in KINDS], self._target.config.for_readers)
        if reading.cause:
            raise _refusal(f"{path}:{reading.line} cannot be read: {reading.cause}")
        if getattr(reading.record, "deliberation", None) is None:
            raise _refusal(f"{path} holds no MAGI deliberation; start a log with `magi-lint new magi`")
        return case_for(reading.record, self.lines)

    def _check_round(self) -> None:
        for last in self.case.probes[-1:]:
            where = f"{self._target.path}:{last.probe.line}"
            if last.branch is None:
                raise _refusal(f"{where}: this probe's verdict cannot be read; mend the section, or remove it")
            if last.branch.outcome != "re-magi":
                raise _refusal(f"{where}: the verdict table allows no further probe after `{last.branch.action}`")
            if last.probe.next_round is None and not (last.probe.handling and last.probe.handling.tells_of_re_magi):
                raise _refusal(
                    f"{where}: a re-MAGI is owed first; debate the affected atoms again under a `re-MAGI` heading"
                )

    def with_section(self, section: Callable[[int], list[str]], *, holds: bool) -> bytes:
        """Before a closing synthesis. A conclusion that is written already is put on hold from below it."""
        found, log, lines = self.case.deliberation, self.case.log, self.document.lines
        heading = next(
            (part for part in self.document.sections if log and log.synthesis and part.line == log.synthesis.line), None
        )
        before = len(lines) + 1
        if log and heading and heading.line > found.last_step and "synthesis" in heading.key:
            unwritten = not heading.all_blocks() or any(line > heading.line for _, line, _ in log.placeholders)
            before = heading.line if unwritten or not holds else before
        waivers = {comment.end: comment.line for comment in self.document.comments if not comment.inline}
        while before <= len(lines) and before - 1 in waivers:
            before = waivers[before - 1]  # a waiver stays with its heading
        last = max((number for number in range(1, before) if lines[number - 1].strip()), default=1)
        added = ["", *section(heading.level if heading else 2), *[""] * (last + 1 == before)]
        return apply_fixes(self.data, [Fix.below(self._target.path, last, "\n".join(added))])


def _carry_out(target: Target, plan: Callable[[_Log], _Plan]) -> Recorded:
    root, path = target.tree.root, target.config.metrics_path
    log_file = inside(root, target.path)
    if not target.tree.has(path):
        plan(_Log(target, b""))  # locking creates the file, which a refusal must not
    with locked(root, path) as metrics:
        recorded, entry, log = plan(_Log(target, metrics.content))
        if not recorded.resumed:
            metrics.append([entry])
        write_atomically(log_file, log)
    return recorded


def _entry(target: Target, **values: Any) -> dict[str, Any]:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return new_entry(now, target.session_id, target.path, **values, phase=target.phase)


def _unseen(target: Target) -> UsageError:
    return _refusal(f"{target.path}: the new section would not be read back; is a code fence or a comment left open?")


def record_probe(
    target: Target,
    given: dict[str, Any] | None,
    failure: str | None,
    elapsed_ms: int | None,
    rejected_opt_out: str | None,
) -> Recorded:
    if elapsed_ms is not None and elapsed_ms > target.config.timeout_seconds * 1000:
        failure = TIMEOUT
    elif failure == TIMEOUT and elapsed_ms is not None and elapsed_ms < target.config.timeout_seconds * 1000:
        raise _refusal(
            f"--timeout contradicts --elapsed-ms {elapsed_ms}: the limit is {target.config.timeout_seconds} s"
        )
    output, summary = Output(), None
    if given and not failure:
        atoms = tuple(given["affected_atoms"])
        output = Output(
            given["verdict"], given["severity"], given["recommended_action"], given["confidence"], atoms, len(atoms)
        )
        summary = summary_of(output)

    def plan(log: _Log) -> _Plan:
        round = len(log.case.probes)
        branch = branch_for(Situation(failure, output.recommended_action, output.verdict, output.severity, round > 0))
        assert branch is not None, "the table covers every output that keeps the contract"
        entry = _entry(
            target,
            gate_decision="reject_opt_out" if rejected_opt_out else "run",
            invoked=True,
            gabriel_output=summary,
            resolved_action=branch.action,
            retry_count=round,
            elapsed_ms=elapsed_ms,
            opt_out={"reason": rejected_opt_out, "declarer": "autonomous"} if rejected_opt_out else None,
        )
        reasoning = given["reasoning"] if given else ""
        data = log.with_section(
            lambda level: sections.probe_section(level, round, output, reasoning, branch, log.is_japanese),
            holds=branch.outcome == "escalate",
        )
        written = log.read(data).probes
        if len(written) != round + 1 or written[-1].branch != branch:
            raise _unseen(target)
        return _Plan(Recorded(round, branch, _is_resumed(target, log.case, round, branch, output)), entry, data)

    return _carry_out(target, plan)


def summary_of(output: Output) -> dict[str, Any]:
    names = ("verdict", "severity", "affected_atoms_count", "recommended_action", "confidence")
    return dict(
        zip(
            names,
            (output.verdict, output.severity, output.atom_count, output.recommended_action, output.confidence),
            strict=True,
        )
    )


def _is_resumed(target: Target, case: Case, round: int, branch: Branch, output: Output) -> bool:
    # An earlier probe that has no line of its own may have been paired with this round's.
    waiting: list[Line] = [
        *case.surplus,
        *(judged.line for judged in case.probes if judged.line and judged.line.run.round == round),
    ]
    ours = None if branch.when.failure else output._replace(affected_atoms=None)
    if waiting and not any(line.run.action == branch.action and line.run.output == ours for line in waiting):
        raise _refusal(
            f"{target.config.metrics_path}:{waiting[0].number} is another probe of this log, which has no section yet; "
            "record that probe's output first"
        )
    return bool(waiting)


def record_opt_out(target: Target, reason: str, declarer: str) -> Recorded:
    if declarer == "autonomous" or (target.phase == "AUTONOMOUS" and declarer != "user"):
        raise _refusal(
            "the autonomous loop may not opt out. Run gabriel, and record the attempt with `probe record "
            "--rejected-opt-out`"
        )
    if not reason.strip():
        raise _refusal("--reason is empty")

    def plan(log: _Log) -> _Plan:
        found = log.case.deliberation
        if any(
            not (old.lacks or old.forbidden) and all(probe.line < old.line for probe in found.probes)
            for old in found.opt_outs
        ):
            raise _refusal(f"{target.path} has an opt-out already")
        entry = _entry(
            target,
            gate_decision="skip_opt_out",
            invoked=False,
            gabriel_output=None,
            resolved_action=None,
            opt_out={"reason": reason, "declarer": declarer},
        )
        data = log.with_section(
            lambda level: sections.opt_out_section(level, reason, declarer, entry["timestamp"][:10], log.is_japanese),
            holds=False,
        )
        written = log.read(data).deliberation.opt_outs
        if len(written) != len(found.opt_outs) + 1:
            raise _unseen(target)
        if written[-1].lacks or written[-1].forbidden:
            raise _refusal(
                "this would be no valid opt-out: give a real reason, and in the autonomous phase have the "
                "user declare it"
            )
        resumed = sum(line.run.gate == "skip_opt_out" for line in log.lines) > len(found.opt_outs)
        return _Plan(Recorded(len(found.probes), None, resumed), entry, data)

    return _carry_out(target, plan)
