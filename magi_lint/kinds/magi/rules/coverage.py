"""Rules that hold each probe to a line of the metrics file."""

from magi_lint.base.errors import nearest
from magi_lint.base.language import count, say, shorten
from magi_lint.core.finding import NotChecked, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.deliberation import protocol
from magi_lint.kinds.deliberation.ledger import Case, JudgedProbe, Ledger, contract_breaches, ledger
from magi_lint.kinds.deliberation.metrics import comparisons
from magi_lint.kinds.magi.history import LONGEST_ANCHOR, dangling_anchors
from magi_lint.repository.ignoring import why_ignored

RULES = RuleSet()
#: Looking for a misspelt anchor is slow, so the logs and the anchors that are compared are capped.
_MOST_GUESSES, _MOST_CANDIDATES = 50, 200
_NEAR_ENOUGH = 0.85


def _may_be_unstaged(project: Project, metrics: Ledger) -> bool:
    tree = project.tree
    return tree.is_snapshot and not metrics.ignored and metrics.on_disk


def _related_records(probed: list[Case]) -> list[Case]:
    """The other records to relate to the finding. Git dates it by them: it is history only if all predate the rule."""
    latest = max(probed, key=lambda case: case.record.date or "")
    is_old = (latest.record.date or "") < protocol.STATE_AND_METRICS
    return [case for case in probed[1:] if is_old or case is latest]


@RULES.add("metrics/file-missing", "error", suppressible=False, introduced=protocol.STATE_AND_METRICS)
def file_missing(project: Project) -> Faults:
    """There are probes and no metrics file.

    No probe can be checked then. Where the file is git-ignored, a CI checkout never has it. No waiver or baseline
    lets this rule off: one entry would cover all the probes still to come.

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
    metrics = project.derive(ledger)
    probed = [case for case in metrics.cases if case.probes]
    if metrics.state == "absent" and probed and not project.config.metrics_optional:
        number = sum(len(case.probes) for case in probed)
        message = count(
            number,
            "{path} is absent, so {n} probe went unchecked",
            "{path} is absent, so {n} probes went unchecked",
            path=metrics.path,
        )
        track = say("track the file in git")
        if metrics.ignored and project.tree.git and (ignoring := why_ignored(project.tree.git, metrics.path)):
            message += say(" (git ignores that path)")
            track = say(
                "{cause} ignores it: {remedy} and track the file, as `magi-lint init --metrics track` does",
                cause=ignoring.cause,
                remedy=ignoring.remedy,
            )
        elif _may_be_unstaged(project, metrics):
            message += say(" (it is on disk, but not staged: `git add` it)")
        related = (Related(it.path, it.probes[0].probe.line, say("has a probe too")) for it in _related_records(probed))
        yield Fault(
            probed[0].path,
            probed[0].probes[0].probe.line,
            message,
            say(
                "{track}, or allow its absence with --metrics-optional or `metrics.optional` in the config", track=track
            ),
            related=tuple(related),
            involves=(metrics.path, *(case.path for case in probed)),
            new=any(project.adds_line(case.path, judged.probe.line) for case in probed for judged in case.probes),
            pending=not any(judged.stated_outcome for case in probed for judged in case.probes),
        )


@RULES.add("metrics/probe-unlogged", "error", introduced=protocol.STATE_AND_METRICS)
def probe_unlogged(project: Project) -> Faults:
    """A probe has no line of its own in the metrics file.

    The monthly review counts lines, so a probe with none never happened. A line covers a probe when `invoked` is
    true and `anchor` names the record. A new probe needs its line wherever its author is, even if the file is absent
    and `metrics.optional` is set.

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
    metrics = project.derive(ledger)
    guesses, unchecked = 0, []
    for case in metrics.cases:
        lacking = _unlogged(project, metrics, case)
        if lacking and metrics.garbled and not case.path.isascii():
            unchecked += [case.path] * len(lacking)
        elif lacking:
            guesses += 1
            help, related = _advice(project, metrics, case, guess=guesses <= _MOST_GUESSES)
            for judged in lacking:
                total, is_last = len(case.probes), judged is case.probes[-1]
                message = say(
                    "probe {n} of {total} has no line in {path}", n=judged.round + 1, total=total, path=metrics.path
                )
                yield Fault(
                    case.path,
                    judged.probe.line,
                    message + "".join(f" ({other.message})" for other in related),
                    help,
                    judged.name,
                    related=related,
                    involves=(metrics.path,),
                    new=project.adds_line(case.path, judged.probe.verdict_line),
                    pending=is_last and judged.stated_outcome is None and judged.probe.further_round_line is None,
                )
    if unchecked:
        message = count(
            len(unchecked),
            "{n} probe was not checked against {path}, whose anchors may be misread",
            "{n} probes were not checked against {path}, whose anchors may be misread",
            path=metrics.path,
        )
        rules = ("metrics/probe-unlogged", "metrics/mismatch")
        yield NotChecked("metrics-encoding", len(unchecked), message, rules, tuple(dict.fromkeys(unchecked)))


def _unlogged(project: Project, metrics: Ledger, case: Case) -> list[JudgedProbe]:
    """The probes that need a line and have none."""
    lacking = [judged for judged in case.probes if judged.line is None and judged.probe.is_readable]
    if metrics.must_cover(case):
        return lacking
    # Where the file is not optional, `metrics/file-missing` has the cause.
    if metrics.state == "absent" and project.config.metrics_optional and project.sees_ignored_files:
        return [judged for judged in lacking if project.adds_line(case.path, judged.probe.verdict_line)]
    return []


def _advice(project: Project, metrics: Ledger, case: Case, *, guess: bool) -> tuple[str, tuple[Related, ...]]:
    """The help for a probe with no line. With `guess`, a line with a nearly right anchor is pointed out."""
    dangling = project.derive(dangling_anchors)
    names = {path.rpartition("/")[2]: path for path in list(dangling)[-_MOST_CANDIDATES:]} if guess else {}
    if names and (near := nearest(case.path.rpartition("/")[2], names, _NEAR_ENOUGH)):
        message = say("a line is anchored to {anchor}", anchor=shorten(names[near], LONGEST_ANCHOR))
        related = Related(metrics.path, dangling[names[near]][0].number, message)
        return say("if that line is this probe's, set its anchor to {path}", path=case.path), (related,)
    help = say("append its line with `anchor` set to this file, or run `magi-lint probe backfill`")
    if _may_be_unstaged(project, metrics):
        help += say("; if the line is there already, `git add {path}`", path=metrics.path)
    return help, ()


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
    metrics = project.derive(ledger)
    for case in filter(metrics.must_cover, metrics.cases):
        for judged in case.probes:
            if (line := judged.line) is None or line.flaw:
                continue
            breaches = project.derive(contract_breaches)[judged.probe.written]
            invalid = {breach.path[0].replace("affected_atoms", "atom_count") for breach in breaches}
            compared = comparisons(judged.probe, judged.round, line.run)
            differences = [it for it in compared if not it.agrees and it.field not in invalid]
            # After a failure the log says "inconclusive" by rule, whatever gabriel said in the end.
            if judged.probe.failure and line.run.failure:
                differences = [it for it in differences if it.field == "retry_count"]
            if differences:
                values = "; ".join(
                    say("{field} is {stated} here and {logged} there", field=field, stated=in_log, logged=in_line)
                    for field, in_log, in_line, _ in differences
                )
                yield Fault(
                    case.path,
                    judged.probe.verdict_line,
                    say(
                        "this probe differs from line {line} of {path}: {values}",
                        line=line.number,
                        path=metrics.path,
                        values=values,
                    ),
                    say("correct whichever of the two does not match gabriel's output"),
                    " ".join([judged.name, *(it.field for it in differences)]),
                    related=(Related(metrics.path, line.number, say("its metrics line")),),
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
    metrics, tree = project.derive(ledger), project.tree
    if tree.git is None or metrics.ignored or metrics.path in tree.git.index:
        return
    # In a hook, `metrics/file-missing` has said the same.
    if tree.is_snapshot and not project.config.metrics_optional and any(case.probes for case in metrics.cases):
        return
    if metrics.on_disk and not (tree.is_snapshot and tree.has(metrics.path)):
        message = say("git neither tracks nor ignores the metrics file, so CI will not have it")
        yield Fault(metrics.path, 1, message, say("run `git add {path}`", path=metrics.path), pending=True)
