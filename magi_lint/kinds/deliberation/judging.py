"""A probe set against the verdict table. Words accuse only where they are unmistakable."""

from typing import NamedTuple

from magi_lint.kinds.deliberation.metrics import Line
from magi_lint.kinds.deliberation.model import Ending, Handling, Output, Probe
from magi_lint.kinds.deliberation.verdicts import RECOMMENDATIONS, Branch, Situation, branch_for
from magi_lint.markup.text import Stated

#: Here the handling's words are themselves the deed. The others' deeds are checked apart from the words.
_DONE_IN_WORDS = ("annotate", "record")
_SEEN_IN_DEEDS = ("re-magi", "escalate")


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
    stated, is_wrong = (
        outcome_of(probe.handling, branch.outcome if branch else None) if probe.handling else (None, False)
    )
    # A conclusion also rests while it is debated again, and unknown words may tell of the round that was held.
    may_tell_of_it = probe.handling and (probe.handling.has_unknown_clause or "re-magi" in probe.handling.topics)
    is_beside_the_deed = stated == "escalate" or (is_wrong and may_tell_of_it)
    if branch and branch.outcome == "re-magi" and probe.next_round and is_beside_the_deed:
        stated, is_wrong = None, False
    # Setting the [NOTE] beside the conclusion is how these branches finalise.
    adds_the_note = probe.handling and probe.handling.speaks_of_the_note and not probe.handling.denied
    if branch and branch.notice == "NOTE" and stated == "annotate" and adds_the_note:
        stated, is_wrong = None, False
    return Judged(probe, round, line, output, branch, stated, is_wrong)


def departure_from(judged: Judged, ending: Ending) -> Stated | None:
    """Later words that sit ill with a branch that lets the conclusion stand."""
    handling, due = judged.probe.handling, judged.branch.outcome if judged.branch else None
    if ending.ruling or due not in ("finalise", *_DONE_IN_WORDS):
        return None
    # A handling that annotates may go on to act on the point.
    allowed = ("dismissed",) if due != "annotate" else ("revised",) * bool(handling and handling.basis != "notice")
    return next((stated for deed, stated in ending.departures if deed not in allowed), None)


def outcome_of(handling: Handling, due: str | None) -> tuple[str | None, bool]:
    """The outcome that a handling states, and whether that is unmistakably not the due one."""
    # Every branch but one ends by finalising, so that word yields to any other.
    rivals = sorted((outcome for outcome in handling.affirmed if outcome != due), key="finalise".__eq__)
    rival, is_denied = next(iter(rivals), None), due in handling.denied
    if due is None:
        return rival, False
    if due in handling.affirmed:
        is_at_odds = is_denied if due in _DONE_IN_WORDS else due == "finalise" and "escalate" in rivals
        return None if is_at_odds else due, False
    if due in handling.loose and not (due == "finalise" and is_denied):
        is_reserved = due not in _SEEN_IN_DEEDS and (handling.has_reservation or {*_SEEN_IN_DEEDS} & {*handling.loose})
        return None if is_denied or is_reserved or (due == "finalise" and rival) else due, False
    if handling.basis == "prose" or (due in handling.unclear and not is_denied):
        return None, False
    may_be_done = handling.speaks_of_the_point or handling.has_unknown_clause
    if rival == "finalise" and due in _DONE_IN_WORDS and may_be_done and not is_denied:
        return None, False
    return rival, is_denied or rival is not None
