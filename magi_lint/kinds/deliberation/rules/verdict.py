"""Rules on the branch taken after a probe."""

from collections.abc import Iterator

from magi_lint.base.language import say, shorten
from magi_lint.core.finding import Fix, Related
from magi_lint.core.project import Project
from magi_lint.core.rule import Fault, Faults, RuleSet
from magi_lint.kinds.deliberation import protocol
from magi_lint.kinds.deliberation.ledger import Case, JudgedProbe, cases
from magi_lint.kinds.deliberation.verdicts import TIMEOUT, Branch, cause_of, demand, next_step, outcome_as_verb

RULES = RuleSet()
#: The protocol's table asks for these two. The others are only in its templates.
_NOTICES_DUE = ("WARNING", "NOTE")


def _branches(project: Project) -> Iterator[tuple[Case, JudgedProbe, Branch]]:
    for case in cases(project):
        if not case.is_lightweight:
            yield from ((case, judged, judged.branch) for judged in case.probes if judged.branch)


@RULES.add("verdict/wrong-branch", "error", introduced=protocol.PROBES)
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
                    deed=outcome_as_verb(judged.stated_outcome)
                    if judged.stated_outcome
                    else say("does not take that branch"),
                ),
                say("{step}, or waive this with the user's reason", step=next_step(branch.outcome)),
                f"{judged.name} {judged.stated_outcome}",
                related=(Related(case.path, judged.probe.verdict_line, say("the verdict")),),
            )


@RULES.add("verdict/missing-re-magi", "error", introduced=protocol.PROBES)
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
        probe, following = judged.probe, case.probe_after(judged)
        if branch.outcome != "re-magi" or judged.took_wrong_branch:
            continue
        related: tuple[Related, ...] = ()
        if probe.further_round_line is None:
            if following and probe.had_re_magi:
                continue
            message = say("a re-MAGI is owed after this critical refutation, and no further round follows")
            if probe.further_round:
                related = (Related(case.path, probe.further_round.line, say("this round is empty, or was not held")),)
        elif following or any(opt_out.line > probe.further_round_line for opt_out in case.deliberation.opt_outs):
            continue
        else:
            message = say("the re-MAGI after this critical refutation was never probed")
        help = next_step("re-magi")
        yield Fault(case.path, probe.verdict_line, message, help, judged.name, related, pending=following is None)


@RULES.add("verdict/extra-round", "error", introduced=protocol.PROBES)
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
        related = []
        if line := judged.probe.further_round_line:
            related.append(Related(case.path, line, say("the further round")))
        if following := case.probe_after(judged):
            related.append(Related(case.path, following.probe.line, say("the further probe")))
        # A log that says "re-MAGI" here has `verdict/wrong-branch` for the same cause.
        if related and branch.outcome != "re-magi" and judged.stated_outcome != "re-magi":
            yield Fault(
                case.path,
                judged.probe.verdict_line,
                say("{cause} calls for no further round, but one follows", cause=cause_of(branch)),
                say("start a new log for a new deliberation, or waive this with the user's reason"),
                judged.name,
                related=tuple(related),
            )


@RULES.add("verdict/not-held", "error", introduced=protocol.PROBES)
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
    help = say(
        "end the log with `**Final conclusion**: on hold`, or record the user's decision with `magi-lint probe ruling`"
    )
    for case in cases(project):
        judged, ending = case.escalation, case.deliberation.ending
        if judged is None or case.is_lightweight:
            continue
        line = judged.probe.handled_at
        if ending.conclusion is not None:
            related = (Related(case.path, ending.conclusion, say("the conclusion")),)
            message = say("the decision was escalated, but the log concludes with no ruling")
            yield Fault(case.path, line, message, help, judged.name, related)
        elif ending.hold is None and (judged.stated_outcome or not judged.probe.handling):
            message = say("the decision was escalated, but is not marked as on hold")
            yield Fault(case.path, line, message, help, judged.name, pending=True)


@RULES.add("verdict/unstated-branch", "warning", introduced=protocol.PROBES, error_when_new=True)
def unstated_branch(project: Project) -> Faults:
    """The log does not say what was done after a probe, or not in words that can be read.

    The branch cannot be checked against the table. The action's code name is always understood. Where a probe has no
    handling and the rest of the log shows the due branch, `check --fix` writes its notice or its action's name.

    Bad:
        ## gabriel probe

        - verdict: confirmed

    Good:
        ## gabriel probe

        - verdict: confirmed
        - Handling: finalise the conclusion
    """
    for case, judged, branch in _branches(project):
        probe, handling = judged.probe, judged.probe.handling
        if judged.took_wrong_branch:
            continue
        line = handling.line if handling else probe.line
        if judged.stated_outcome is None:
            if handling:
                message = say(
                    'the branch that was taken cannot be told from "{words}"', words=shorten(handling.stated.text)
                )
            else:
                message = say("the log does not say what was done after this probe")
            help = say(
                "the table calls for {demand}; if that was done, write `{line}`",
                demand=demand(branch.outcome),
                line=_handling_line(branch),
            )
            if branch.notice in _NOTICES_DUE and branch.notice not in probe.notices:
                help += say(" and `> **{label}**: ...`", label=branch.notice_label)
            fixes = () if handling else _state_the_branch(case, judged, branch)
            yield Fault(case.path, line, message, help, judged.name, pending=True, fixes=fixes)
        is_only_announced = handling and handling.re_magi == "announced" and not probe.further_round
        voices = {turn.text for turn in probe.later_turns}
        is_one_sided = probe.further_round_line and voices and not voices >= {"MELCHIOR", "BALTHASAR"}
        if branch.outcome == "re-magi" and (is_only_announced or is_one_sided) and case.probe_after(judged):
            message = say("the log does not show that the re-MAGI was held")
            help = say("record the round under a `## re-MAGI` heading, with the turns of the voices")
            subject = f"{judged.name} deed" if judged.stated_outcome is None else judged.name
            yield Fault(case.path, line, message, help, subject, pending=True)


def _state_the_branch(case: Case, judged: JudgedProbe, branch: Branch) -> tuple[Fix, ...]:
    """For a probe with no handling: its notice or its action's name, where the rest of the log shows that branch."""
    probe, ending, following = judged.probe, case.deliberation.ending, case.probe_after(judged)
    if branch.outcome == "re-magi":
        is_shown = bool(probe.further_round_line and following)
    elif following or probe.further_round_line:
        is_shown = False
    elif branch.outcome == "escalate":
        is_shown = bool(ending.ruling or (ending.hold and not ending.conclusion))
    else:
        is_shown = bool(ending.conclusion and not ending.hold)
    if not is_shown:
        return ()
    if branch.notice in _NOTICES_DUE or (branch.notice == "INFO" and probe.reasoning):
        return _write_notice(case, judged, branch)
    label = "処理" if any("ぁ" <= character <= "ん" for character in probe.reasoning) else "Handling"
    return (Fix.below(case.path, probe.end, f"\n**{label}**: `{branch.action}`"),)


def _write_notice(case: Case, judged: JudgedProbe, branch: Branch) -> tuple[Fix, ...]:
    """With no reasoning, a NOTE only repeats the verdict. An objection is never made up."""
    verdict = f"inconclusive ({branch.when.failure})" if branch.when.failure else "inconclusive"
    text = judged.probe.reasoning or (verdict if branch.notice == "NOTE" else "")
    return (Fix.below(case.path, judged.probe.end, f"\n> **{branch.notice_label}**: {text}"),) if text else ()


def _handling_line(branch: Branch) -> str:
    if branch.outcome == "escalate":
        return say("- Handling: {action}; the conclusion is on hold", action=branch.action)
    return say("- Handling: {action}", action=branch.action)


@RULES.add("verdict/missing-notice", "warning", introduced=protocol.PROBES, error_when_new=True)
def missing_notice(project: Project) -> Faults:
    """The WARNING or NOTE notice that the verdict table asks for is absent.

    The notice is what a reader who skims the log sees of gabriel's objection. `check --fix` writes it from the
    probe's reasoning.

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
        probe, label = judged.probe, branch.notice_label
        is_due = branch.notice in _NOTICES_DUE and judged.stated_outcome == branch.outcome
        if is_due and branch.notice not in probe.notices:
            yield Fault(
                case.path,
                probe.line,
                say("this probe lacks its {label} notice", label=label),
                say("add `> **{label}**: ...` with the gist of the reasoning", label=label),
                judged.name,
                pending=True,
                related=(Related(case.path, probe.verdict_line, say("the verdict")),),
                fixes=_write_notice(case, judged, branch),
            )
        if branch.when.failure == TIMEOUT and not probe.failure:
            message = say("its metrics line shows a timeout, and this probe lacks the note of it")
            yield Fault(case.path, probe.verdict_line, message, say("add `- (timeout note)`"), f"{judged.name} timeout")
