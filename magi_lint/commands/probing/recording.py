"""Recording a probe or an opt-out: its metrics line and its section of the log, both or neither.

The protocol has the line appended first. Where that was done by other means, the section alone is added.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from magi_lint.base import strict_json, validation
from magi_lint.base.decoding import decode
from magi_lint.base.errors import Unreadable, UsageError
from magi_lint.base.language import listing, say
from magi_lint.commands.probing import sections
from magi_lint.commands.probing.metrics_file import appended, held_metrics, new_entry, refusal, summary_of
from magi_lint.commands.probing.target import OpenLog, Target
from magi_lint.engine.cache import Cache
from magi_lint.kinds.deliberation.atom_ids import IS_ID, stem
from magi_lint.kinds.deliberation.ledger import Case
from magi_lint.kinds.deliberation.metrics import Line
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.verdicts import TIMEOUT, Branch, Situation, branch_for
from magi_lint.repository.transaction import FileChange, project_lock


class Recorded(NamedTuple):
    round: int
    #: None for an opt-out.
    branch: Branch | None
    #: The line was there already.
    resumed: bool
    notices: Sequence[str] = ()


class _Plan(NamedTuple):
    recorded: Recorded
    entry: dict[str, Any]
    log: bytes


def parse_output(data: bytes) -> dict[str, Any]:
    """gabriel's JSON, perhaps in the code fence that a model puts around it."""
    try:
        text = decode(data).text.strip()
        if text.startswith("```") and text.endswith("```"):
            text = text.partition("\n")[2].removesuffix("```")
        output = strict_json.loads(text)
    except Unreadable as problem:
        faults = [say("line {line}: {cause}", line=problem.line, cause=problem.cause)]
    else:
        faults = [fault.message for fault in validation.faults("gabriel-output.schema.json", output)]
    if faults:
        raise refusal(
            say(
                "gabriel's output breaks the contract:{faults}\nIf gabriel really answered so, record that "
                "with --format-error.",
                faults="".join(f"\n  {fault}" for fault in faults),
            )
        )
    return dict(output)


def _carry_out(target: Target, plan: Callable[[OpenLog], _Plan]) -> Recorded:
    tree, path = target.tree, target.config.metrics_path
    with project_lock(tree.root) as lock:
        content, lines = held_metrics(tree, path, Cache(tree.root, tree.git.top if tree.git else tree.root))
        recorded, entry, text = plan(log := OpenLog(target, lines))
        metrics = content if recorded.resumed else appended(content or b"", [entry])
        lock.commit([FileChange(path, content, metrics), FileChange(target.path, log.data, text)])
    return recorded._replace(notices=[*lock.notices, *recorded.notices])


def _entry(target: Target, **values: Any) -> dict[str, Any]:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return new_entry(now, target.session_id, target.path, **values, phase=target.phase)


def _unseen(target: Target) -> UsageError:
    return refusal(
        say("{path}: the new section would not be read back; is a code fence or a comment left open?", path=target.path)
    )


def _refuse_unknown_atoms(case: Case, names: Sequence[str]) -> None:
    known = sorted(case.deliberation.atom_ids)
    if unknown := [
        name for name in names if IS_ID.fullmatch(name.strip()) and stem(name.strip()) not in map(stem, known)
    ]:
        raise refusal(
            say(
                "`affected_atoms` names {atoms}, which {path} does not have (it has {known})",
                atoms=listing(unknown),
                path=case.path,
                known=listing(known) or "-",
            )
        )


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
        raise refusal(
            say(
                "--timeout contradicts --elapsed-ms {ms}: the limit is {n} s",
                ms=elapsed_ms,
                n=target.config.timeout_seconds,
            )
        )
    output, summary, notices = Output(), None, []
    if given and failure:
        verdict = given["verdict"]
        notices = [
            say("gabriel's verdict ({verdict}) came after the time limit, and was not recorded.", verdict=verdict)
        ]
    if given and not failure:
        atoms = tuple(given["affected_atoms"])
        output = Output(
            given["verdict"], given["severity"], given["recommended_action"], given["confidence"], atoms, len(atoms)
        )
        summary = summary_of(output)

    def plan(log: OpenLog) -> _Plan:
        _refuse_unknown_atoms(log.case, output.affected_atoms or ())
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
        resumed = _is_resumed(target, log.case, round, branch, output)
        return _Plan(Recorded(round, branch, resumed, notices), entry, data)

    return _carry_out(target, plan)


def _is_resumed(target: Target, case: Case, round: int, branch: Branch, output: Output) -> bool:
    # An earlier probe that has no line of its own may have been paired with this round's.
    waiting: list[Line] = [
        *case.surplus,
        *(judged.line for judged in case.probes if judged.line and judged.line.run.round == round),
    ]
    ours = None if branch.when.failure else output._replace(affected_atoms=None)
    if waiting and not any(line.run.action == branch.action and line.run.output == ours for line in waiting):
        raise refusal(
            say(
                "{path}:{line} is another probe of this log, which has no section yet; "
                "record that probe's output first",
                path=target.config.metrics_path,
                line=waiting[0].number,
            )
        )
    return bool(waiting)


def record_opt_out(target: Target, reason: str, declarer: str) -> Recorded:
    if declarer == "autonomous" or (target.phase == "AUTONOMOUS" and declarer != "user"):
        raise refusal(
            say(
                "the autonomous loop may not opt out. Run gabriel, and record the attempt with `probe record "
                "--rejected-opt-out`"
            )
        )
    if not reason.strip():
        raise refusal(say("--reason is empty"))

    def plan(log: OpenLog) -> _Plan:
        found = log.case.deliberation
        if any(
            not (old.lacks or old.forbidden) and all(probe.line < old.line for probe in found.probes)
            for old in found.opt_outs
        ):
            raise refusal(say("{path} has an opt-out already", path=target.path))
        entry = _entry(
            target,
            gate_decision="skip_opt_out",
            invoked=False,
            gabriel_output=None,
            resolved_action=None,
            opt_out={"reason": reason, "declarer": declarer},
        )
        data = log.with_section(
            lambda level: sections.opt_out_section(
                level, reason, declarer, entry["timestamp"].partition("T")[0], log.is_japanese
            ),
            holds=False,
        )
        written = log.read(data).deliberation.opt_outs
        if len(written) != len(found.opt_outs) + 1:
            raise _unseen(target)
        if written[-1].lacks or written[-1].forbidden:
            raise refusal(
                say(
                    "this would be no valid opt-out: give a real reason, and in the autonomous phase have the "
                    "user declare it"
                )
            )
        resumed = sum(line.run.gate == "skip_opt_out" for line in log.lines) > len(found.opt_outs)
        return _Plan(Recorded(len(found.probes), None, resumed), entry, data)

    return _carry_out(target, plan)
