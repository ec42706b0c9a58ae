"""Each probe, with all that its section says."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise, takewhile

from magi_lint.base import validation
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import Breach, Probe, Round
from magi_lint.kinds.deliberation.read.doubts import signs_of_failure, unread_round
from magi_lint.kinds.deliberation.read.handling import notices_in, read_failure, read_handling
from magi_lint.kinds.deliberation.read.headings import Role, role_of, says_not_run
from magi_lint.kinds.deliberation.read.lines import Said, is_unwritten, place_of, says_nothing, span_within, value_at
from magi_lint.kinds.deliberation.read.results import Result, results
from magi_lint.kinds.deliberation.read.voices import Turn
from magi_lint.kinds.deliberation.read.walk import Draft, Walk
from magi_lint.markup.document import Section
from magi_lint.markup.near_misses import NearMiss
from magi_lint.markup.text import Stated

_ENDS_A_PROBE = (Role.ATOM, Role.RE_MAGI, Role.SYNTHESIS, Role.OPT_OUT)


def read_probes(
    lines: Sequence[Said], roles: Mapping[Section, Role], turns: Sequence[Turn], misses: Sequence[NearMiss], start: int
) -> Iterator[Probe]:
    """`start` is the line at which the debate starts."""
    walk = Walk(roles, found := list(results(lines, roles, start)), start)
    hidden = (miss for miss in misses if miss.certain and not miss.is_table and role_of(miss.key) is Role.PROBE)
    steps = [
        *((section.line, partial(walk.enter, section)) for section in roles),
        *((miss.line, partial(walk.miss, miss)) for miss in hidden),
        *((turn.said.line, partial(walk.hear, turn)) for turn in turns if not _is_empty(turn.said, lines)),
        *((result.said.line, partial(walk.account_for, result)) for result in found),
    ]
    for _, step in sorted(steps, key=lambda step: step[0]):
        step()
    drafts = walk.drafts
    for first, second in pairwise(drafts):
        # Both results may be listed together, with the round between them recorded below.
        if first.section is second.section and first.output.severity == "critical" and not first.round:
            first.round, second.round = second.round, None
    starts = [place_of(lines, draft.line) for draft in drafts]
    # A round may stand under the next probe's heading, above its result.
    answers = [place_of(lines, draft.result.said.line if draft.result else draft.line) for draft in drafts]
    ends = zip([*starts[1:], len(lines)], [*answers[1:], len(lines)], strict=True)
    for draft, start, (stop, answer) in zip(drafts, starts, ends, strict=False):
        probe = _finish(draft, lines[start:stop], roles)
        is_refused = probe.round and says_not_run(lines[place_of(lines, probe.round.line)].section)
        if stop < len(lines) and probe.output.severity == "critical" and not (probe.re_magi_evidence or is_refused):
            probe = probe._replace(
                round=unread_round(lines[start:stop], probe) or _round_above(lines[stop:answer]) or probe.round
            )
        if probe.is_readable or draft.hidden_by or (draft.section.all_blocks() and not says_not_run(draft.section)):
            yield probe


def _round_above(lines: Sequence[Said]) -> Round | None:
    voiced = [said for said in lines if words.VOICE.search(said.lowered) and not says_nothing(said.lowered)]
    return Round(voiced[0].line, "doubtful") if len(voiced) > 1 else None


def _is_empty(turn: Said, lines: Sequence[Said]) -> bool:
    is_item = turn.block.kind == "text" and turn.labelled[0]
    return bool(is_item) and is_unwritten(value_at(lines, place_of(lines, turn.line)).lower())


def _finish(draft: Draft, stretch: Sequence[Said], roles: Mapping[Section, Role]) -> Probe:
    def carries_on(said: Said) -> bool:
        """Its sub-sections do, and later ones that hold its reasoning or handling."""
        if draft.hidden_by or (draft.round and draft.has_round and said.line >= draft.round.line):
            return False
        if not said.is_heading or said.section is draft.section:
            return True
        is_part = words.HANDLING_HEADING.match(said.section.key) or words.PROBE_PARTS.match(said.section.key)
        return roles[said.section] not in _ENDS_A_PROBE and said.section.level + bool(is_part) > draft.section.level

    own = list(takewhile(carries_on, stretch))
    result = draft.result or Result({})
    values, stated = result.values, result.stated(latest=draft.provisional) if result.values else {}
    faults = validation.faults("gabriel-output.schema.json#/definitions/stated", stated) if stated else ()
    handling = read_handling(own, [] if draft.has_round else stretch[len(own) :], draft.output.verdict)
    verdict, atoms = values.get("verdict"), values.get("affected_atoms")
    beside_verdict = (verdict.said.text if result.is_told else verdict.text).lower() if verdict else ""
    names = stated.get("affected_atoms", ()) if atoms and not atoms.is_guess else ()
    flaw, seconds = signs_of_failure(own)
    return Probe(
        line=draft.line,
        end=own[-1].line if own else draft.line,
        verdict_line=verdict.said.line if verdict else draft.line,
        output=draft.output,
        affected=tuple(Stated(name, atoms.said.line, span_within(atoms.said, name)) for name in names if atoms),
        is_told=result.is_told,
        failure=read_failure(own, handling, draft.output.verdict, beside_verdict),
        breaches=tuple(
            Breach(values.get(path[0], values["verdict"]).said.line, path[0], code, message)
            for path, code, message in faults
        ),
        handling=handling,
        notices=tuple(dict.fromkeys(notice.text for notice in notices_in(stretch))),
        recap=draft.recap,
        round=draft.round,
        hidden_by=draft.hidden_by,
        flaw=flaw,
        seconds=seconds,
    )
