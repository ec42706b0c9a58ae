"""Recording a probe, an opt-out or a ruling. The log and the metrics file change together or not at all.

Where a probe's section or its line was written by other means, only the missing one is added.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from magi_lint.base.errors import UsageError
from magi_lint.base.language import listing, say
from magi_lint.commands.probe import sections
from magi_lint.commands.probe.answer import Answer
from magi_lint.commands.probe.log import OpenLog, Target
from magi_lint.commands.probe.metrics_file import appended, load_metrics, new_entry, refusal
from magi_lint.commands.text import one_line
from magi_lint.engine.cache import Cache
from magi_lint.kinds.deliberation.atom_ids import IS_ID, stem
from magi_lint.kinds.deliberation.ledger import Case, JudgedProbe
from magi_lint.kinds.deliberation.metrics import summary_of
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.verdicts import TIMEOUT, Branch, Situation, branch_for, next_step
from magi_lint.kinds.magi.model import Log
from magi_lint.repository.transaction import FileChange, project_lock


class Recorded(NamedTuple):
    round: int
    #: An action of the verdict table, `skip_opt_out` or `ruling`.
    action: str
    #: None unless a probe was recorded.
    outcome: str | None
    #: What the log's author should do next.
    next: str
    #: Whether the metrics line was there already.
    resumed: bool = False
    notices: Sequence[str] = ()


class _Edit(NamedTuple):
    recorded: Recorded
    #: The metrics line to append, if any.
    entry: dict[str, Any] | None
    #: The log's new content.
    log: bytes


def _write(target: Target, plan: Callable[[OpenLog], _Edit]) -> Recorded:
    """Plan an edit under the project's lock, and write both files."""
    tree, path = target.tree, target.config.metrics_path
    with project_lock(tree.root) as lock:
        content, lines = load_metrics(tree, path, Cache(tree.root, tree.git.top if tree.git else tree.root))
        recorded, entry, text = plan(log := OpenLog(target, lines))
        changes = [FileChange(path, content, appended(content or b"", [entry]))] if entry else []
        lock.commit([*changes, FileChange(target.path, log.data, text)])
    return recorded._replace(notices=[*lock.notices, *recorded.notices])


def _entry(target: Target, **values: Any) -> dict[str, Any]:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return new_entry(now, target.session_id, target.path, **values, phase=target.phase)


def _not_read_back(target: Target) -> UsageError:
    return refusal(
        say("{path}: the new section would not be read back; is a code fence or a comment left open?", path=target.path)
    )


def _last_step() -> str:
    return say("finish the synthesis, and run `magi-lint check`")


def _next_step(branch: Branch, path: str) -> str:
    if branch.outcome == "re-magi":
        return say(
            "debate the affected atoms again under the re-MAGI heading, run gabriel once more, and record that with "
            "`magi-lint probe record`"
        )
    if branch.outcome == "escalate":
        return say(
            "the conclusion is on hold; ask the user, and record the answer with "
            "`magi-lint probe ruling {path} --text TEXT`",
            path=path,
        )
    return say("{first}; then {second}", first=next_step(branch.outcome), second=_last_step())


def record_probe(
    target: Target, given: Answer | None, failure: str | None, elapsed_ms: int | None, rejected_opt_out: str | None
) -> Recorded:
    limit = target.config.timeout_seconds
    if elapsed_ms is not None and elapsed_ms > limit * 1000:
        failure = TIMEOUT
    elif failure == TIMEOUT and elapsed_ms is not None and elapsed_ms < limit * 1000:
        raise refusal(say("--timeout contradicts --elapsed-ms {ms}: the limit is {n} s", ms=elapsed_ms, n=limit))

    def plan(log: OpenLog) -> _Edit:
        answer = given.with_worst_case(list(log.atom_titles)) if given else None
        output = answer.output if answer and not failure else Output()
        notices = list(_notes_on(answer, log.case, is_late=bool(failure))) if answer else []
        by_hand = _written_by_hand(log.case, output, failure)
        round = by_hand.round if by_hand else len(log.case.probes)
        branch = branch_for(Situation(failure, output.recommended_action, output.verdict, output.severity, round > 0))
        assert branch is not None, "the table covers every completed answer"
        entry = _entry(
            target,
            gate_decision="reject_opt_out" if rejected_opt_out else "run",
            invoked=True,
            gabriel_output=None if failure else summary_of(output),
            resolved_action=branch.action,
            retry_count=round,
            elapsed_ms=elapsed_ms,
            opt_out={"reason": rejected_opt_out, "declarer": "autonomous"} if rejected_opt_out else None,
        )
        recorded = Recorded(round, branch.action, branch.outcome, _next_step(branch, target.path))
        if by_hand:
            notices += _notes_on_hand_written(log.case, by_hand, output)
            return _Edit(recorded._replace(notices=notices), entry, log.data)
        notices += _require_probe_due(log.case, output)
        data = _with_probe(log, round, answer, branch)
        written = log.read(data).probes
        if len(written) != round + 1 or written[-1].branch != branch:
            raise _not_read_back(target)
        resumed = _has_line_already(target, log.case, round, branch, output)
        return _Edit(recorded._replace(resumed=resumed, notices=notices), None if resumed else entry, data)

    return _write(target, plan)


def _notes_on(answer: Answer, case: Case, *, is_late: bool) -> Iterator[str]:
    if is_late:
        verdict = answer.output.verdict
        yield say(
            "gabriel's verdict ({verdict}) came after the time limit, so the probe is a timeout.", verdict=verdict
        )
        return
    yield from (say("Note on gabriel's output: {note}.", note=note) for note in answer.notes)
    known, names = sorted(case.deliberation.atom_ids), map(str.strip, answer.output.affected_atoms or ())
    if unknown := [name for name in names if IS_ID.fullmatch(name) and stem(name) not in map(stem, known)]:
        yield say(
            "`affected_atoms` names {atoms}, which {path} does not have (it has {known})",
            atoms=listing(unknown),
            path=case.path,
            known=listing(known) or "-",
        )


def _written_by_hand(case: Case, output: Output, failure: str | None) -> JudgedProbe | None:
    """The probe of the log that states this result, and has no line yet."""
    alike = [
        judged
        for judged in case.probes
        if judged.line is None
        and judged.probe.failure == failure
        and (failure or judged.probe.stated.verdict == output.verdict)
    ]
    same = [judged for judged in alike if failure or not judged.probe.stated.differences(output)]
    # With no re-MAGI after it, the last probe is this run even if the log misreports a value.
    last = [judged for judged in alike if judged is case.probes[-1] and not judged.probe.had_re_magi]
    return next(iter(same or last), None)


def _notes_on_hand_written(case: Case, judged: JudgedProbe, output: Output) -> Iterator[str]:
    place = f"{case.path}:{judged.probe.line}"
    yield say("{place} states this probe already, so only its metrics line was added.", place=place)
    for field, stated, given in judged.probe.stated.differences(output):
        yield say(
            "Correct the log: {field} is {stated} there, and gabriel gave {given}.",
            field=field,
            stated=stated,
            given=given,
        )
    if judged.probe.had_re_magi and judged is case.probes[-1]:
        yield say("If this output is from the run after the re-MAGI, run the command again to record that probe.")


def _require_probe_due(case: Case, output: Output) -> list[str]:
    """Raises if the verdict table calls for no further probe. A new objection is let through, with a notice."""
    if not case.probes:
        return []
    last = case.probes[-1]
    if last.branch is None:
        cause = say("this probe's verdict cannot be read; mend the section, or remove it")
    elif last.branch.outcome != "re-magi":
        cause = say("the verdict table allows no further probe after `{action}`", action=last.branch.action)
    elif not last.probe.had_re_magi:
        cause = say("a re-MAGI is owed first; debate the affected atoms again under a `re-MAGI` heading")
    else:
        return []
    cause = f"{case.path}:{last.probe.line}: {cause}"
    is_objection = output.verdict == "refuted" or output.recommended_action == "abort"
    if not is_objection or last.branch is None or not last.output.differences(output):
        raise refusal(cause)
    return [say("{cause}. The objection was recorded all the same.", cause=cause)]


def _with_probe(log: OpenLog, round: int, answer: Answer | None, branch: Branch) -> bytes:
    japanese = log.is_japanese
    paragraphs = sections.probe_section(log.level, round, answer, branch, japanese)
    affected = (answer.output.affected_atoms if answer else None) or ()
    marks = []
    if branch.outcome == "re-magi":
        stems = {stem(name.strip()) for name in affected}
        titles = {atom: title for atom, title in log.atom_titles.items() if stem(atom) in stems}
        paragraphs += sections.re_magi_skeleton(log.level, titles or log.atom_titles, japanese)
    elif branch.outcome == "escalate":
        marks = log.mark_synthesis(sections.ON_HOLD[japanese], is_hold=True)
    elif branch.outcome == "annotate":
        marks = log.mark_synthesis(sections.standing_warning(branch, affected, japanese))
    return log.edited([log.new_section(paragraphs), *marks])


def _has_line_already(target: Target, case: Case, round: int, branch: Branch, output: Output) -> bool:
    """Whether this probe's line is there: the protocol appends it first, so an agent may have done that by hand."""
    # An earlier probe that has no line of its own may have been paired with this round's.
    paired = (judged.line for judged in case.probes if judged.line and judged.line.run.round == round)
    unmatched = [*case.surplus, *paired]
    for run in (line.run for line in unmatched):
        if run.failure == branch.when.failure and (run.failure or (run.output and not run.output.differences(output))):
            return True
    if unmatched:
        raise refusal(
            say(
                "{path}:{line} is another probe of this log, which has no section yet; "
                "record that probe's output first",
                path=target.config.metrics_path,
                line=unmatched[0].number,
            )
        )
    return False


def record_ruling(target: Target, text: str) -> Recorded:
    if not one_line(text):
        raise refusal(say("--text is empty"))

    def plan(log: OpenLog) -> _Edit:
        if ruling := log.case.deliberation.ending.ruling:
            raise refusal(say("{path}:{line} holds a ruling already", path=target.path, line=ruling))
        last = log.case.probes[-1] if log.case.probes else None
        if last is None or last.branch is None or last.branch.outcome != "escalate":
            raise refusal(say("{path} awaits no ruling: it does not end in an escalation", path=target.path))
        japanese = log.is_japanese
        paragraphs = sections.ruling_section(log.level, text, date.today().isoformat(), japanese)
        if isinstance(log.case.record, Log) and log.case.record.synthesis is None:
            paragraphs += sections.ruled_synthesis(log.level, japanese)
        data = log.edited([log.new_section(paragraphs), *log.replace_lines(sections.ON_HOLD, sections.RULED[japanese])])
        if log.read(data).deliberation.ending.ruling is None:
            raise refusal(
                say("this would not be read as a ruling: give what the user decided, and close any open code fence")
            )
        step = say("bring the synthesis into line with the ruling, and run `magi-lint check`")
        return _Edit(Recorded(last.round, "ruling", None, step), None, data)

    return _write(target, plan)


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

    def plan(log: OpenLog) -> _Edit:
        _require_probe_due(log.case, Output())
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
        paragraphs = sections.opt_out_section(log.level, reason, declarer, date.today().isoformat(), log.is_japanese)
        data = log.edited([log.new_section(paragraphs)])
        written = log.read(data).deliberation.opt_outs
        if len(written) != len(found.opt_outs) + 1:
            raise _not_read_back(target)
        if written[-1].lacks or written[-1].forbidden:
            raise refusal(
                say(
                    "this would be no valid opt-out: give a real reason, and in the autonomous phase have the "
                    "user declare it"
                )
            )
        resumed = sum(line.run.gate == "skip_opt_out" for line in log.lines) > len(found.opt_outs)
        recorded = Recorded(len(found.probes), "skip_opt_out", None, _last_step(), resumed)
        return _Edit(recorded, None if resumed else entry, data)

    return _write(target, plan)
