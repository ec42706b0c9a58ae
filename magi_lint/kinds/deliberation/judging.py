"""Compare a probe with the verdict table: the branch that was due, and the one that the log states."""

from typing import NamedTuple

from magi_lint.kinds.deliberation.metrics import Line
from magi_lint.kinds.deliberation.model import Handling, Output, Probe
from magi_lint.kinds.deliberation.verdicts import RECOMMENDATIONS, Branch, Situation, branch_for


class Judged(NamedTuple):
    probe: Probe
    round: int
    line: Line | None
    #: With what the log omits taken from the line.
    output: Output
    #: None when the probe does not tell enough.
    branch: Branch | None
    #: None when the log does not say, or not in words that can be read.
    stated_outcome: str | None
    took_wrong_branch: bool

    @property
    def name(self) -> str:
        """For the baseline."""
        return f"probe {self.round + 1} ({self.probe.output.verdict})"


def judge(probe: Probe, round: int, line: Line | None) -> Judged:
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
    return Judged(probe, round, line, output, branch, stated, is_wrong)


def stated_outcome(handling: Handling, due: str | None) -> tuple[str | None, bool]:
    """The outcome that a handling states, and whether that is unmistakably not the due one."""
    # Most branches end by finalising, so that word yields to any other.
    others = sorted((outcome for outcome in handling.affirmed if outcome != due), key="finalise".__eq__)
    other, is_denied = next(iter(others), None), due in handling.denied
    if due is None:
        return other, False
    if due in handling.affirmed:
        # For these two the words are the only deed, so they must not contradict themselves.
        return None if is_denied and due in ("annotate", "record") else due, False
    if not is_denied and due in handling.supported:
        return due, False
    if not is_denied and due in handling.mentioned:
        return None, False
    return other, is_denied or other is not None
