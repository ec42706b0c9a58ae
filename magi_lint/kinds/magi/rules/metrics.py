"""Rules on the lines of the metrics file."""

from functools import cache

from magi_lint.base.language import count, listing, say, shorten
from magi_lint.base.paths import path_key
from magi_lint.base.span import LINE_END, Span
from magi_lint.base.storage import digest
from magi_lint.core.finding import Fix, NotChecked
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.deliberation.ledger import ledger
from magi_lint.kinds.deliberation.metrics import Run
from magi_lint.kinds.deliberation.repair import repairs
from magi_lint.kinds.magi.history import LONGEST_ANCHOR, dangling_anchors, deleted_logs

RULES = RuleSet()
_SUBJECT_LENGTH = 12


@RULES.add("metrics/invalid-line", "error")
def invalid_line(project: Project) -> Faults:
    """A line of the metrics file is not JSON, or breaks the schema.

    Every tool that reads the file drops the line or stops at it. It still covers its probe if `anchor` can be
    read, with `invoked` or `gabriel_output`. `check --fix` completes it from its other keys and from its log, and
    keeps each value that it replaces.

    Bad:
        --- .claude/gabriel-metrics.log
        {"timestamp": "Monday", "session_id": "a", "mode": "lightweight", "gate_decision": "skip_lightweight", \
            "invoked": false}

    Good:
        --- .claude/gabriel-metrics.log
        {"timestamp": "2026-03-02T09:00:00Z", "session_id": "a", "mode": "lightweight", \
            "gate_decision": "skip_lightweight", "invoked": false}
    """
    metrics = project.derive(ledger)
    for line in metrics.garbled[:1]:
        message = say(
            "the file's encoding cannot be told: read as {encoding}, the anchor {anchor} names no file",
            encoding=project.readings[metrics.path].encoding,
            anchor=shorten(line.anchor or "", LONGEST_ANCHOR),
        )
        yield Fault(metrics.path, line.number, message, say("save the whole file as UTF-8"), is_unreadable=True)
    for line in (line for line in metrics.lines if line.flaw):
        help = say("mend the line: one whole JSON object, as schemas/metrics-line.schema.json describes it")
        fixes: tuple[Fix, ...] = ()
        if repair := project.derive(repairs).get(line.number):
            fixes = (Fix(metrics.path, Span(line.number, 0, LINE_END), repair.text),)
            help = say("`magi-lint check --fix` completes the line")
            if left := repair.flaws_left:
                help = say("run `magi-lint check --fix`, and mend the rest by hand: {flaws}", flaws=listing(left))
        if "gabriel_output.reasoning" in line.flaw:
            help += say("; copy gabriel's whole reasoning, or leave that key out")
        yield Fault(
            metrics.path,
            line.number,
            say("invalid metrics line: {flaw}", flaw=line.flaw),
            help,
            digest(line.source)[:_SUBJECT_LENGTH],
            involves=project.derive(_records_by_line).get(line.number, ()),
            date=line.date,
            fixes=fixes,
        )


def _records_by_line(project: Project) -> dict[int, tuple[str, ...]]:
    return {
        line.number: (case.path,)
        for case in project.derive(ledger).cases
        for line in (*case.surplus, *(judged.line for judged in case.probes))
        if line
    }


@RULES.add("metrics/wrong-action", "error")
def wrong_action(project: Project) -> Faults:
    """A line's `resolved_action` is not what the verdict table gives for the line's own values.

    Either the wrong branch was taken, or the line misreports it. A line whose `elapsed_ms` passes the limit is a
    timeout.

    Bad:
        --- .claude/gabriel-metrics.log
        {"timestamp": "2026-03-02T09:00:00Z", "session_id": "a", "mode": "aot", "gate_decision": "run", \
            "invoked": true, "elapsed_ms": 400000, "resolved_action": "handle_format_error"}

    Good:
        --- .claude/gabriel-metrics.log
        {"timestamp": "2026-03-02T09:00:00Z", "session_id": "a", "mode": "aot", "gate_decision": "run", \
            "invoked": true, "elapsed_ms": 400000, "resolved_action": "handle_timeout"}
    """
    metrics, limit = project.derive(ledger), project.config.timeout_seconds
    right_actions = cache(Run.right_actions)
    for line in (line for line in metrics.lines if line.run.invoked and not line.flaw):
        run, elapsed = line.run, line.elapsed_ms
        # Only the side of the limit matters, so similar lines share one answer.
        right = right_actions(run, elapsed if elapsed is None or elapsed >= limit * 1000 else 0, limit)
        if right and run.action not in right:
            help = say("take the table's branch, and record that")
            if elapsed is not None and elapsed > limit * 1000:
                help = say(
                    "the probe took over {n} s; `metrics.timeout-seconds` in the config raises that limit", n=limit
                )
            yield Fault(
                metrics.path,
                line.action_place,
                say(
                    "resolved_action is {action}, but the table gives {right} for this line's values",
                    action=run.action,
                    right=right[0],
                ),
                help,
                f"{line.date} {line.anchor} {run.round} {run.action}",
                involves=project.derive(_records_by_line).get(line.number, ()),
                date=line.date,
            )


@RULES.add("metrics/orphan-line", "error")
def orphan_line(project: Project) -> Faults:
    """An anchor names no file, or a log has more invoked lines than probes.

    A probe ran, and its record is lost or was never written. A git-ignored metrics file holds the lines of every
    branch, so it is not judged by this rule.

    Bad:
        --- .claude/gabriel-metrics.log
        {"timestamp": "2026-03-02T09:00:00Z", "session_id": "a", "mode": "aot", "gate_decision": "run", \
            "invoked": true, "resolved_action": "handle_timeout", "anchor": "docs/audit.md"}

    Good:
        --- .claude/gabriel-metrics.log
        {"timestamp": "2026-03-02T09:00:00Z", "session_id": "a", "mode": "aot", "gate_decision": "run", \
            "invoked": true, "resolved_action": "handle_timeout", "anchor": "docs/audit.md"}
        --- docs/audit.md
        An audit report.
    """
    metrics, dangling = project.derive(ledger), project.derive(dangling_anchors)
    surplus = [case for case in metrics.cases if case.surplus]
    if metrics.ignored:
        if number := sum(map(len, (*dangling.values(), *(case.surplus for case in surplus)))):
            message = count(
                number,
                "{n} line of the git-ignored {path} matches no probe here, and may be another branch's",
                "{n} lines of the git-ignored {path} match no probe here, and may be another branch's",
                path=metrics.path,
            )
            yield NotChecked("metrics-other-branch", number, message, ("metrics/orphan-line",))
        return
    for path, lines in dangling.items():
        if path in map(path_key, project.derive(deleted_logs)):
            continue  # `log/deleted` has the cause
        yield Fault(
            metrics.path,
            lines[0].anchor_span or lines[0].number,
            count(
                len(lines),
                "the anchor {anchor} names no file",
                "the anchor {anchor} names no file ({n} lines)",
                anchor=shorten(path, LONGEST_ANCHOR),
            ),
            say("correct the anchor or restore the file; list a log that was deleted on purpose under `deleted-logs`"),
            f"{shorten(path, LONGEST_ANCHOR)} x{len(lines)}",
            involves=(path,),
            date=lines[-1].date,
        )
    for case in surplus:
        lines = case.surplus
        yield Fault(
            metrics.path,
            lines[0].number,
            say(
                "{path} has more invoked lines than probes ({lines} against {probes}); see line {numbers}",
                path=case.path,
                lines=len(lines) + len(case.probes),
                probes=len(case.probes),
                numbers=listing(line.number for line in lines),
            ),
            say("add the missing probe section to the log; `magi-lint inspect` shows which probes are seen"),
            f"{case.path} x{len(lines)}",
            involves=(case.path,),
            date=lines[-1].date,
            pending=True,
        )
