"""Rules on the branch taken after a probe."""

from collections.abc import Iterator
from itertools import islice

from magi_lint.base.language import say, shorten
from magi_lint.core.finding import Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.deliberation import editions
from magi_lint.kinds.deliberation.judging import departure_from
from magi_lint.kinds.deliberation.ledger import Case, Judged, cases
from magi_lint.kinds.deliberation.phrases import cause_of, deed, demand, next_step
from magi_lint.kinds.deliberation.verdicts import Branch

RULES = RuleSet()


def _branches(project: Project) -> Iterator[tuple[Case, Judged, Branch]]:
    for case in cases(project):
        if not case.is_lightweight:
            yield from ((case, judged, judged.branch) for judged in case.probes if judged.branch)


def _following(case: Case, judged: Judged) -> Judged | None:
    return case.probes[judged.round + 1] if judged.round + 1 < len(case.probes) else None


@RULES.add("verdict/wrong-branch", "error", introduced=editions.PROBES)
def wrong_branch(project: Project) -> Faults:
    """The outcome that the log states is not the one that the verdict table demands.

    The table exists so that nobody decides, after hearing an objection, how seriously to take it. Only unmistakable
    words count: the handling denies the due outcome, or affirms another and nowhere names the due one.

    Bad:
        ## gabriel probe

        - verdict: refuted / severity: warning / affected_atoms: A1
        - Handling: finalise the conclusion

    Good:
        ## gabriel probe

        - verdict: refuted / severity: warning / affected_atoms: A1
        - Handling: annotate the conclusion and proceed
    """
    for case, judged, branch in _branches(project):
        if judged.took_wrong_branch and judged.probe.handling:
            yield Fault(
                case.path,
                judged.probe.handling.line,
                say(
                    "{cause} calls for {demand}, but the log {deed}",
                    cause=cause_of(branch),
                    demand=demand(branch.outcome),
                    deed=deed(judged.stated_outcome) if judged.stated_outcome else say("does not take that branch"),
                ),
                say("{step}, or waive this with the user's reason", step=next_step(branch.outcome)),
                f"{judged.name} {judged.stated_outcome}",
                related=(Related(case.path, judged.probe.verdict_line, say("the verdict")),),
            )


@RULES.add("verdict/missing-re-magi", "error", introduced=editions.PROBES)
def missing_re_magi(project: Project) -> Faults:
    """A re-MAGI was due, and no further round with its probe follows.

    A first critical refutation discards the conclusion. Until it is debated and probed again, there is none.

    Bad:
        ## gabriel probe

        - verdict: refuted / severity: critical / affected_atoms: A1

    Good:
        ## gabriel probe

        - verdict: refuted / severity: critical / affected_atoms: A1

        ## re-MAGI

        - MELCHIOR: Drain the old queue first.
        - BALTHASAR: That needs a key against double sends.
        - CASPAR: Drain it, with a key.

        ## gabriel probe (round 2)

        - verdict: confirmed
    """
    for case, judged, branch in _branches(project):
        probe, following = judged.probe, _following(case, judged)
        is_probed = following or case.has_unread_probe
        if branch.outcome != "re-magi" or judged.took_wrong_branch:
            continue
        related: tuple[Related, ...] = ()
        if probe.next_round is None:
            if is_probed and probe.re_magi_evidence:
                continue
            message = say("a re-MAGI is owed after this critical refutation, and no further round follows")
            if probe.round:
                related = (Related(case.path, probe.round.line, say("this round is empty, or was not held")),)
        elif is_probed or any(opt_out.line > probe.next_round for opt_out in case.deliberation.opt_outs):
            continue
        else:
            message = say("the re-MAGI after this critical refutation was never probed")
        yield Fault(
            case.path,
            probe.verdict_line,
            message,
            next_step("re-magi"),
            judged.name,
            related=related,
            pending=following is None,
        )


@RULES.add("verdict/extra-round", "error", introduced=editions.PROBES)
def extra_round(project: Project) -> Faults:
    """A further round or probe follows a probe that called for none.

    Probing until the answer is pleasant defeats the probe. The protocol allows one re-MAGI, after a first critical
    refutation.

    Bad:
        ## gabriel probe

        - verdict: inconclusive

        ## gabriel probe (round 2)

        - verdict: confirmed

    Good:
        ## gabriel probe

        - verdict: inconclusive
    """
    for case, judged, branch in _branches(project):
        following = _following(case, judged)
        places = [
            (judged.probe.next_round, say("the further round")),
            (following and following.probe.line, say("the further probe")),
        ]
        related = tuple(Related(case.path, line, message) for line, message in places if isinstance(line, int))
        # A log that says "re-MAGI" here has `verdict/wrong-branch` for the same cause.
        if related and branch.outcome != "re-magi" and judged.stated_outcome != "re-magi":
            yield Fault(
                case.path,
                judged.probe.verdict_line,
                say("{cause} calls for no further round, but one follows", cause=cause_of(branch)),
                say("start a new log for a new deliberation, or waive this with the user's reason"),
                judged.name,
                related=related,
            )


@RULES.add("verdict/not-held", "error", introduced=editions.PROBES)
def not_held(project: Project) -> Faults:
    """After an escalation with no ruling, the conclusion is not marked as on hold, or a final one follows.

    An escalation hands the decision to a person. Until that person rules, nothing is decided.

    Bad:
        ## gabriel probe

        - verdict: refuted / recommended_action: abort
        - Handling: escalate to the user

    Good:
        ## gabriel probe

        - verdict: refuted / recommended_action: abort
        - Handling: escalate to the user; the conclusion is on hold
    """
    help = say("mark the conclusion `保留` (on hold), or record the user's decision under a `Ruling` heading")
    for case in cases(project):
        judged, ending = case.escalation, case.deliberation.ending
        if judged is None or case.is_lightweight or ending.doubt:
            continue
        line = judged.probe.handled_at
        if ending.conclusion is not None:
            related = (Related(case.path, ending.conclusion, say("the conclusion")),)
            yield Fault(
                case.path,
                line,
                say("the decision was escalated, but the log concludes with no ruling"),
                help,
                judged.name,
                related=related,
            )
        elif ending.hold is None and (judged.stated_outcome or not judged.probe.handling):
            yield Fault(
                case.path,
                line,
                say("the decision was escalated, but is not marked as on hold"),
                help,
                judged.name,
                pending=True,
            )


@RULES.add("verdict/unstated-branch", "warning", introduced=editions.PROBES)
def unstated_branch(project: Project) -> Faults:
    """The log does not say what was done after a probe, or not in words that can be read.

    The branch cannot be checked against the table. The action's code name is always understood.

    Bad:
        ## gabriel probe

        - verdict: confirmed

    Good:
        ## gabriel probe

        - verdict: confirmed
        - Handling: finalise the conclusion
    """
    for case, judged, branch in _branches(project):
        for place, (line, message, help) in enumerate(_doubts(case, judged, branch)):
            yield Fault(case.path, line, message, help, judged.name + " deed" * place, pending=True)
        for line, message in islice(_doubts_on_failure(judged, branch, project.config.timeout_seconds), 1):
            help = say(
                "after a timeout or a format error, the verdict is `inconclusive` and the line says which it was"
            )
            yield Fault(case.path, line, message, help, f"{judged.name} failure")


def _doubts_on_failure(judged: Judged, branch: Branch, limit: int) -> Iterator[tuple[int, str]]:
    """The log, its verdict and its line must agree on whether gabriel answered."""
    probe, run = judged.probe, judged.line.run if judged.line and not judged.line.flaw else None
    if probe.failure and run and run.action != branch.action:
        message = say(
            "{cause} is told here, but the metrics line has `{action}`", cause=cause_of(branch), action=run.action
        )
        yield probe.verdict_line, message
    elif not branch.when.failure and probe.flaw:
        yield probe.flaw.line, say('"{words}" may tell of a format error', words=shorten(probe.flaw.text))
    elif not branch.when.failure and probe.seconds and int(probe.seconds.text) > limit:
        yield probe.seconds.line, say("an answer after {n} s would be a timeout", n=probe.seconds.text)


def _doubts(case: Case, judged: Judged, branch: Branch) -> Iterator[tuple[int, str, str]]:
    """On the words, and then on the deed."""
    probe, ending = judged.probe, case.deliberation.ending
    due = {"demand": demand(branch.outcome), "action": branch.action}
    if judged.took_wrong_branch:
        return
    at = probe.handling.line if probe.handling else probe.line
    if probe.handling is None:
        help = say("add a `Handling:` line; the table calls for {demand} (`{action}`)", **due)
        yield at, say("the log does not say what was done after this probe"), help
    elif judged.stated_outcome is None:
        help = say("the table calls for {demand}; if that was done, write `Handling: {action}`", **due)
        message = say(
            'the branch that was taken cannot be told from "{words}"', words=shorten(probe.handling.stated.text)
        )
        yield at, message, help
    if branch.outcome == "re-magi" and probe.re_magi_evidence == "doubtful" and _following(case, judged):
        help = say("record the round under a `re-MAGI` heading, with the turns of the voices")
        yield at, say("the log does not show that the re-MAGI was held"), help
    if (
        judged is case.probes[-1]
        and (judged.stated_outcome or not probe.handling)
        and (departure := departure_from(judged, ending))
    ):
        message = say(
            '"{words}" (line {line}) may depart from the branch that is due',
            words=shorten(departure.text),
            line=departure.line,
        )
        yield at, message, say("the table calls for {demand}; reword it, or waive this with the user's reason", **due)
    if case.escalation is judged and ending.doubt:
        words, line, _ = ending.doubt
        message = say(
            'it cannot be told from "{words}" (line {line}) whether the conclusion is on hold',
            words=shorten(words),
            line=line,
        )
        yield at, message, say("begin it with `保留` (on hold), or record the ruling")


@RULES.add("verdict/missing-notice", "warning", introduced=editions.PROBES)
def missing_notice(project: Project) -> Faults:
    """The notice that the verdict table asks for is absent.

    The notice is what a reader who skims the log sees of gabriel's objection.

    Bad:
        ## gabriel probe

        - verdict: inconclusive
        - Handling: finalise the conclusion

    Good:
        ## gabriel probe

        - verdict: inconclusive
        - Handling: finalise the conclusion

        > **[NOTE]**: gabriel could not reach the load figures.
    """
    for case, judged, branch in _branches(project):
        if branch.notice and branch.notice not in judged.probe.notices and judged.stated_outcome == branch.outcome:
            label = branch.notice_label
            yield Fault(
                case.path,
                judged.probe.line,
                say("this probe lacks its {label} notice", label=label),
                say("add `> **{label}**: ...` with the gist of the reasoning", label=label),
                judged.name,
                pending=True,
            )
