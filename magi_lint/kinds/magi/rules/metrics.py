"""Rules on the metrics file."""

from functools import cache

from magi_lint.base.errors import nearest
from magi_lint.base.language import count, listing, say, shorten
from magi_lint.base.paths import path_key
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.deliberation import editions
from magi_lint.kinds.deliberation.ledger import Case, Ledger, ledger
from magi_lint.kinds.deliberation.metrics import Line, Run
from magi_lint.kinds.deliberation.pairing import comparisons
from magi_lint.kinds.magi.rules.history import deleted_logs
from magi_lint.repository.ignoring import why_ignored

RULES = RuleSet()
_MOST_GUESSES = 50


def _nowhere(project: Project) -> dict[str, list[Line]]:
    """Lines whose anchor names no file, and no log that was deleted on purpose."""
    gone = project.config.deleted_logs
    return {
        path: lines
        for path, lines in project.derive(ledger).elsewhere.items()
        if not project.tree.exists(path) and not any(path == log or path.endswith("/" + log) for log in gone)
    }


def _may_be_unstaged(project: Project, book: Ledger) -> bool:
    tree = project.tree
    return tree.is_snapshot and not book.ignored and book.on_disk


@RULES.add("metrics/file-missing", "error", excusable=False)
def file_missing(project: Project) -> Faults:
    """There are probes and no metrics file.

    No probe can be checked then. Where the file is git-ignored, a CI checkout never has it. This rule can be
    neither waived nor baselined, since that would hide every later probe.

    Bad:
        ## gabriel probe

        - verdict: confirmed

    Good:
        ## gabriel probe

        - verdict: confirmed
        --- .magi-lint.yaml
        metrics:
          optional: true
    """
    book = project.derive(ledger)
    probed = [case for case in book.cases if case.probes]
    if book.state == "absent" and probed and not project.config.metrics_optional:
        number = sum(len(case.probes) for case in probed)
        message = count(
            number,
            "{path} is absent, so {n} probe went unchecked",
            "{path} is absent, so {n} probes went unchecked",
            path=book.path,
        )
        track = say("track the file in git")
        if book.ignored and project.tree.git and (ignoring := why_ignored(project.tree.git, book.path)):
            message += say(" (git ignores that path)")
            track = say(
                "{cause} ignores it: {remedy} and track the file, as `magi-lint init --metrics track` does",
                cause=ignoring.cause,
                remedy=ignoring.remedy,
            )
        elif _may_be_unstaged(project, book):
            message += say(" (it is on disk, but not staged: `git add` it)")
        yield Fault(
            probed[0].path,
            probed[0].probes[0].probe.line,
            message,
            say(
                "{track}, or allow its absence with --metrics-optional or `metrics.optional` in the config", track=track
            ),
            involves=(book.path, *(case.path for case in probed)),
            pending=not any(judged.stated_outcome for case in probed for judged in case.probes),
        )


@RULES.add("metrics/probe-unlogged", "error", introduced=editions.STATE_AND_METRICS)
def probe_unlogged(project: Project) -> Faults:
    """A probe has no line of its own in the metrics file.

    The monthly review counts lines, so a probe with none never happened. A line covers a probe when `invoked` is
    true and `anchor` names the record.

    Bad:
        ## gabriel probe

        - verdict: inconclusive
        --- .claude/gabriel-metrics.log

    Good:
        ## gabriel probe

        - verdict: inconclusive
        --- .claude/gabriel-metrics.log
        {"timestamp": "2026-03-02T09:00:00Z", "session_id": "a", "mode": "aot", "gate_decision": "run", \
            "invoked": true, "resolved_action": "handle_timeout", \
            "anchor": "docs/artifacts/2026-03-02-magi-sample.md"}
    """
    book = project.derive(ledger)
    guesses = 0
    for case in filter(book.must_cover, book.cases):
        if lacking := [judged for judged in case.probes if judged.line is None and judged.probe.is_readable]:
            guesses += 1
            help, related = _advice(project, book, case, guess=guesses <= _MOST_GUESSES)
            for judged in lacking:
                yield Fault(
                    case.path,
                    judged.probe.line,
                    say(
                        "probe {n} of {total} has no line in {path}",
                        n=judged.round + 1,
                        total=len(case.probes),
                        path=book.path,
                    )
                    + "".join(f" ({other.message})" for other in related),
                    help,
                    judged.name,
                    related=related,
                    involves=(book.path,),
                    pending=judged is case.probes[-1]
                    and judged.stated_outcome is None
                    and judged.probe.next_round is None,
                )


def _advice(project: Project, book: Ledger, case: Case, *, guess: bool) -> tuple[str, tuple[Related, ...]]:
    nowhere = project.derive(_nowhere)
    names = {path.rpartition("/")[2]: path for path in list(nowhere)[-200:]} if guess else {}
    if names and (near := nearest(case.path.rpartition("/")[2], names, 0.85)):
        message = say("a line is anchored to {anchor}", anchor=shorten(names[near], 120))
        return say("if that line is this probe's, set its anchor to {path}", path=case.path), (
            Related(book.path, nowhere[names[near]][0].number, message),
        )
    help = say("append its line with `anchor` set to this file, or run `magi-lint probe backfill`")
    if _may_be_unstaged(project, book):
        help += say("; if the line is there already, `git add {path}`", path=book.path)
    return help, ()


@RULES.add("metrics/invalid-line", "error")
def invalid_line(project: Project) -> Faults:
    """A line of the metrics file is not JSON, or breaks the schema.

    Every tool that reads the file drops the line or stops at it. It still covers its probe if `invoked` and
    `anchor` can be read.

    Bad:
        --- .claude/gabriel-metrics.log
        {"timestamp": "Monday", "session_id": "a", "mode": "lightweight", "gate_decision": "skip_lightweight", \
            "invoked": false}

    Good:
        --- .claude/gabriel-metrics.log
        {"timestamp": "2026-03-02T09:00:00Z", "session_id": "a", "mode": "lightweight", \
            "gate_decision": "skip_lightweight", "invoked": false}
    """
    book = project.derive(ledger)
    help = say("mend the line: one whole JSON object, as schemas/metrics-line.schema.json describes it")
    records = _records_by_line(book) if any(line.flaw for line in book.lines) else {}
    for line in book.lines:
        if line.flaw:
            message = say("invalid metrics line: {flaw}", flaw=line.flaw)
            yield Fault(
                book.path,
                line.number,
                message,
                help,
                line.identity,
                involves=records.get(line.number, ()),
                date=line.date,
            )


def _records_by_line(book: Ledger) -> dict[int, tuple[str, ...]]:
    return {
        line.number: (case.path,)
        for case in book.cases
        for line in (*case.surplus, *(judged.line for judged in case.probes))
        if line
    }


@RULES.add("metrics/mismatch", "error")
def mismatch(project: Project) -> Faults:
    """A line and its probe differ in verdict, severity, recommendation, confidence, atom count or round.

    One of the two misreports what gabriel said. Only values that both sides state are compared.

    Bad:
        ## gabriel probe

        - verdict: inconclusive
        --- .claude/gabriel-metrics.log
        {"timestamp": "2026-03-02T09:00:00Z", "session_id": "a", "mode": "aot", "gate_decision": "run", \
            "invoked": true, "resolved_action": "handle_timeout", "retry_count": 1, \
            "anchor": "docs/artifacts/2026-03-02-magi-sample.md"}

    Good:
        ## gabriel probe

        - verdict: inconclusive
        --- .claude/gabriel-metrics.log
        {"timestamp": "2026-03-02T09:00:00Z", "session_id": "a", "mode": "aot", "gate_decision": "run", \
            "invoked": true, "resolved_action": "handle_timeout", "retry_count": 0, \
            "anchor": "docs/artifacts/2026-03-02-magi-sample.md"}
    """
    book = project.derive(ledger)
    for case in filter(book.must_cover, book.cases):
        for judged in case.probes:
            if judged.line and not judged.line.flaw:
                rows = [row for row in comparisons(judged.probe, judged.round, judged.line.run) if not row[3]]
                # After a failure the log says "inconclusive" by rule, whatever gabriel said in the end.
                if rows := [
                    row
                    for row in rows
                    if row[0] == "retry_count" or not (judged.probe.failure and judged.line.run.failure)
                ]:
                    values = (
                        say("{field} is {stated} here and {logged} there", field=name, stated=a, logged=b)
                        for name, a, b, _ in rows
                    )
                    yield Fault(
                        case.path,
                        judged.probe.verdict_line,
                        say(
                            "this probe differs from line {line} of {path}: {values}",
                            line=judged.line.number,
                            path=book.path,
                            values="; ".join(values),
                        ),
                        say("correct whichever of the two does not match gabriel's output"),
                        " ".join([judged.name, *(row[0] for row in rows)]),
                        related=(Related(book.path, judged.line.number, say("its metrics line")),),
                    )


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
    book, limit = project.derive(ledger), project.config.timeout_seconds
    right_actions = cache(Run.right_actions)
    records = None
    for line in book.lines:
        number, run, elapsed = line.number, line.run, line.elapsed_ms
        if run.invoked and not line.flaw:
            # Only the side of the limit matters, so like lines share one answer.
            right = right_actions(run, elapsed if elapsed is None or elapsed >= limit * 1000 else 0, limit)
            if right and run.action not in right:
                records = _records_by_line(book) if records is None else records
                late = elapsed is not None and elapsed > limit * 1000
                yield Fault(
                    book.path,
                    line.action_place,
                    say(
                        "resolved_action is {action}, but the table gives {right} for this line's values",
                        action=run.action,
                        right=right[0],
                    ),
                    say("the probe took over {n} s; `metrics.timeout-seconds` in the config raises that limit", n=limit)
                    if late
                    else say("take the table's branch, and record that"),
                    f"{line.date} {line.anchor} {run.round} {run.action}",
                    involves=records.get(number, ()),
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
    book, nowhere = project.derive(ledger), project.derive(_nowhere)
    surplus = [case for case in book.cases if case.surplus]
    if book.ignored:
        if number := sum(map(len, (*nowhere.values(), *(case.surplus for case in surplus)))):
            message = count(
                number,
                "{n} line of the git-ignored {path} matches no probe here, and may be another branch's",
                "{n} lines of the git-ignored {path} match no probe here, and may be another branch's",
                path=book.path,
            )
            yield NotChecked("metrics-other-branch", number, message, ("metrics/orphan-line",))
        return
    for path, lines in nowhere.items():
        if path in map(path_key, project.derive(deleted_logs)):
            continue  # `log/deleted` has the cause
        yield Fault(
            book.path,
            lines[0].anchor_span or lines[0].number,
            count(
                len(lines),
                "the anchor {anchor} names no file",
                "the anchor {anchor} names no file ({n} lines)",
                anchor=shorten(path, 200),
            ),
            say("correct the anchor or restore the file; list a log that was deleted on purpose under `deleted-logs`"),
            f"{shorten(path, 200)} x{len(lines)}",
            involves=(path,),
            date=lines[-1].date,
        )
    for case in surplus:
        lines = case.surplus
        yield Fault(
            book.path,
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


@RULES.add("metrics/untracked", "warning")
def untracked(project: Project) -> Faults:
    """The metrics file exists here, and git neither tracks nor ignores it.

    CI and colleagues will not have it.

    Bad:
        --- .claude/gabriel-metrics.log (untracked)

    Good:
        --- .claude/gabriel-metrics.log
    """
    book, tree = project.derive(ledger), project.tree
    if tree.git is None or book.ignored or book.path in tree.git.index:
        return
    # In a hook, `metrics/file-missing` has said the same.
    said = tree.is_snapshot and not project.config.metrics_optional and any(case.probes for case in book.cases)
    if not said and book.on_disk and not (tree.is_snapshot and tree.has(book.path)):
        yield Fault(
            book.path,
            1,
            say("git neither tracks nor ignores the metrics file, so CI will not have it"),
            say("run `git add {path}`", path=book.path),
            pending=True,
        )
