"""The probes of a log: which results are probes, which only restate one, and where a further round starts."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, takewhile

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import FurtherRound, Output, Probe, Recap
from magi_lint.kinds.deliberation.read.handling import notices_in, read_failure, read_handling
from magi_lint.kinds.deliberation.read.headings import (
    LABEL_LEVEL,
    PROBE_ROLES,
    Role,
    Roles,
    context_of,
    is_handling,
    role_of,
    round_number,
    says_not_run,
)
from magi_lint.kinds.deliberation.read.lines import TextLine, between, index_of, says_nothing
from magi_lint.kinds.deliberation.read.results import Result, read_results, reasoning_in, restated_field
from magi_lint.kinds.deliberation.read.voices import Turn
from magi_lint.markup.document import Section
from magi_lint.markup.near_misses import NearMiss
from magi_lint.markup.text import Stated

_ENDS_A_PROBE = (Role.ATOM, Role.RE_MAGI, Role.SYNTHESIS, Role.OPT_OUT)
_ENDS_A_ROUND = (Role.PROBE, Role.RECAP, Role.SYNTHESIS)


@dataclass
class _Draft:
    """A probe that is still being collected."""

    section: Section
    line: int
    result: Result | None = None
    output: Output = field(default_factory=Output)
    hidden_by: str | None = None
    recap: Recap | None = None
    further_round: FurtherRound | None = None
    #: The line of each voice's first turn after it.
    turns: dict[str, int] = field(default_factory=dict)
    #: It stands in a synthesis, and is the probe only if no other follows in the same round.
    is_recap: bool = False

    @property
    def has_round(self) -> bool:
        return self.further_round is not None and self.further_round.is_held

    @property
    def awaits_result(self) -> bool:
        return not (self.result or self.hidden_by or self.has_round)


class _ProbeCollector:
    """Collects a log's probes from its headings, turns and results, which it must be given in line order."""

    def __init__(self, lines: Sequence[TextLine], roles: Roles, turns: Sequence[Turn], results: list[Result]) -> None:
        self.drafts: list[_Draft] = []
        self._lines, self._roles = lines, roles
        #: By line: whether the turn there says anything.
        self._turns = {turn.line.line: turn.is_spoken for turn in turns}
        self._with_result = {result.line.section for result in results}
        #: The synthesis that has begun since the last probe, if any.
        self._synthesis: Section | None = None

    @property
    def _last(self) -> _Draft | None:
        return self.drafts[-1] if self.drafts else None

    def _add(self, draft: _Draft) -> None:
        """Start a probe. It replaces the last one if that was only its parent heading, or its recap."""
        if (last := self._last) and not last.has_round:
            is_parent = last.awaits_result and (draft.section.is_in(last.section) or not last.section.blocks)
            if is_parent or (last.is_recap and not draft.is_recap):
                draft.recap = Recap(last.result.line.line, last.output) if last.result else None
                self.drafts.pop()
        self.drafts.append(draft)
        limits.enforce(len(self.drafts), limits.PROBES, say("probes"), draft.line)
        if not (draft.section.is_in(self._synthesis) or self._roles[draft.section] is Role.RECAP):
            self._synthesis = None

    def _is_numbered_later(self, section: Section) -> bool:
        return round_number(section.key) > len(self.drafts)

    def heading(self, section: Section) -> None:
        """A heading may start the synthesis, a probe or a further round."""
        role, last, has_result = self._roles[section], self._last, section in self._with_result
        in_synthesis = self._synthesis and (section.level == LABEL_LEVEL or section.is_in(self._synthesis))
        is_numbered_probe = role is Role.ORDINAL and context_of(section, self._roles) is Role.PROBE
        is_numbered_round = (
            role is Role.ORDINAL and section.level < LABEL_LEVEL and self._is_numbered_later(section) and not has_result
        )
        if role is Role.SYNTHESIS:
            self._synthesis = section
        elif role is Role.PROBE or (is_numbered_probe and not section.children):
            is_recap = last and in_synthesis and not (last.has_round or self._is_numbered_later(section))
            if not is_recap and (has_result or section.level < LABEL_LEVEL):
                self._add(_Draft(section, section.line))
        elif last and not last.has_round and (role is Role.RE_MAGI or is_numbered_round):
            if self._has_content(section) and not (in_synthesis and not section.children):
                last.further_round, self._synthesis = FurtherRound(section.line, is_held=True), None
            elif not (last.further_round or in_synthesis):
                last.further_round = FurtherRound(section.line, is_held=False)

    def _has_content(self, section: Section) -> bool:
        """Whether a round's heading has something under it, and does not say that the round was left out."""
        stops = (part.line for part in section.children if self._roles[part] in _ENDS_A_ROUND)
        body = between(self._lines, section.line + 1, next(stops, section.end + 1))
        if turns := [self._turns[line.line] for line in body if line.line in self._turns]:
            return any(turns)
        is_written = any(not (line.is_heading or says_nothing(line.value.lower())) for line in body)
        return is_written and not says_not_run(section)

    def hidden_heading(self, miss: NearMiss) -> None:
        section = max((above for above in self._roles if above.line <= miss.line), key=lambda above: above.line)
        self._add(_Draft(section, miss.line, hidden_by=miss.cause))

    def turn(self, turn: Turn) -> None:
        """Once MELCHIOR and BALTHASAR have both spoken after a probe, that is a further round."""
        section, last = turn.line.section, self._last
        is_aside = (
            section.is_in(self._synthesis)
            or any(one.key.startswith(words.APPENDIX) for one in section.lineage())
            or (turn.voice == "CASPAR" and turn.line.is_heading and "gabriel" in section.key)
        )
        if last and (not is_aside or context_of(section, self._roles) is Role.ATOM):
            last.turns.setdefault(turn.voice, turn.line.line)
            if last.turns.keys() >= {"MELCHIOR", "BALTHASAR"} and not last.has_round:
                last.further_round, self._synthesis = FurtherRound(min(last.turns.values()), is_held=True), None

    def result(self, result: Result) -> None:
        """A result completes the probe whose heading came last, or starts another, or repeats an earlier one."""
        section, last, synthesis = result.line.section, self._last, self._synthesis
        roles = {self._roles[above] for above in section.lineage() if synthesis and above.line > synthesis.line}
        in_recap = not roles.isdisjoint((Role.PROBE, Role.RECAP, Role.ORDINAL))
        output = result.output(latest=in_recap)
        restates = any(draft.result and not draft.output.differences(output) for draft in self.drafts)
        if last and last.hidden_by and last.section is section:
            return
        if last and last.awaits_result and not (synthesis and synthesis.line > last.line):
            last.result, last.output = result, output
        elif not last or not last.result or self._is_new_probe(result, last, restates=restates, in_recap=in_recap):
            is_own = self._roles[section] in (*PROBE_ROLES, Role.ORDINAL) and not (last and last.section is section)
            line = section.line if is_own else min(field.line.line for field in result.fields.values())
            self._add(_Draft(section, line, result, output, is_recap=not last and synthesis is not None))
        elif in_recap:
            target = self.drafts[min(round_number(section.key), len(self.drafts)) - 1]
            # A block may restate an earlier round beside the last.
            if not (target.recap and restates and target.output.differences(output)):
                target.recap = Recap(result.line.line, output)
        elif section.is_in(last.section) and not last.output.differences(output):
            last.output = last.output.completed_by(output)

    def _is_new_probe(self, result: Result, last: _Draft, *, restates: bool, in_recap: bool) -> bool:
        """Whether a result starts another probe.

        New values do, outside a recap. Repeated values do only under a later round's number, after a further debate, or
        with a handling of their own.
        """
        section = result.line.section
        is_recapped = last.recap and not last.output.differences(last.recap.output)
        if not restates and (last.has_round or not in_recap or is_recapped):
            return True
        is_handled_anew = last.result and "handling" in result.fields.keys() & last.result.fields.keys()
        follows_debate = last.has_round and len(last.turns) > 1
        is_numbered = self._roles[section] in (*PROBE_ROLES, Role.ORDINAL) and self._is_numbered_later(section)
        return is_numbered or bool((follows_debate or is_handled_anew) and not self._synthesis)


def read_probes(
    lines: Sequence[TextLine],
    roles: Roles,
    turns: Sequence[Turn],
    gabriel_lines: set[int],
    misses: Sequence[NearMiss],
    debate_start: int,
) -> Iterator[Probe]:
    """A log's probes, in order. `gabriel_lines` are the numbers of the lines that hold gabriel's words."""
    turns = [turn for turn in turns if turn.line.line not in gabriel_lines]
    # What gabriel or a voice says holds no fields, and states no handling.
    speech_lines = gabriel_lines | {turn.line.line for turn in turns if not turn.line.is_heading}
    results = _without_discarded_answers(list(read_results(lines, roles, speech_lines, debate_start)))
    collector = _ProbeCollector(lines, roles, turns, results)
    hidden = (miss for miss in misses if miss.certain and not miss.is_table and role_of(miss.key) is Role.PROBE)
    events = [
        *((section.line, partial(collector.heading, section)) for section in roles),
        *((miss.line, partial(collector.hidden_heading, miss)) for miss in hidden),
        *((turn.line.line, partial(collector.turn, turn)) for turn in turns if turn.is_spoken),
        *((result.line.line, partial(collector.result, result)) for result in results),
    ]
    for _, event in sorted(events, key=lambda event: event[0]):
        event()
    drafts = collector.drafts or _under_a_bare_heading(roles, debate_start)
    for first, second in pairwise(drafts):
        # Both results may be listed together, with the round between them recorded below.
        if first.section is second.section and first.output.severity == "critical" and not first.further_round:
            first.further_round, second.further_round = second.further_round, None
    starts = [index_of(lines, draft.line) for draft in drafts]
    for draft, start, stop in zip(drafts, starts, [*starts[1:], len(lines)], strict=False):
        probe = _probe_of(draft, lines[start:stop], roles, speech_lines)
        if probe.is_readable or draft.hidden_by or (draft.section.all_blocks() and not says_not_run(draft.section)):
            yield probe


def _under_a_bare_heading(roles: Roles, debate_start: int) -> list[_Draft]:
    """For a log with no other probe: the first section called `gabriel` or `Step 4`, as an unreadable one."""
    later = (one for one, role in roles.items() if one.line > debate_start and role is Role.GABRIEL and one.blocks)
    return [_Draft(one, one.line) for one in later if not one.key or words.PROBE_HEADING.fullmatch(one.key)][:1]


def _without_discarded_answers(results: list[Result]) -> list[Result]:
    """Drop a late or malformed answer that is quoted as code beside the inconclusive verdict that replaces it."""
    failed = {one.line.section for one in results if not one.line.is_code and one.output().verdict == "inconclusive"}
    return [one for one in results if not (one.line.is_code and one.line.section in failed)]


def _own_lines(draft: _Draft, lines_to_next: Sequence[TextLine], roles: Roles) -> list[TextLine]:
    """A probe's section with its subsections, and the later ones that hold its reasoning or handling."""
    further = draft.further_round

    def belongs(line: TextLine) -> bool:
        if further and further.is_held and draft.line < further.line <= line.line:
            return False
        if not line.is_heading or line.section is draft.section:
            return True
        is_part = line.fields or is_handling(line.section) or line.section.key.startswith(words.PROBE_PART)
        is_below = line.section.level >= draft.section.level if is_part else line.section.level > draft.section.level
        return is_below and roles[line.section] not in _ENDS_A_PROBE

    return [] if draft.hidden_by else list(takewhile(belongs, lines_to_next))


def _probe_of(draft: _Draft, lines_to_next: Sequence[TextLine], roles: Roles, speech_lines: Collection[int]) -> Probe:
    """Complete a draft from the lines that lie between it and the next probe."""
    own, output = _own_lines(draft, lines_to_next, roles), draft.output
    fields = draft.result.fields if draft.result else {}
    values = draft.result.values(latest=draft.is_recap) if draft.result else {}
    notices = list(notices_in(lines_to_next))
    # Anybody may write a [NOTE]; beside a refutation it does not state the branch.
    branch_notices = [notice for notice in notices if notice.text != "NOTE" or output.verdict != "refuted"]
    handling = read_handling(own, speech_lines, branch_notices)
    verdict, atoms = fields.get("verdict"), fields.get("affected_atoms")
    names = values.get("affected_atoms", ())
    remarks = [draft.section.key, verdict.text if verdict else "", handling.stated.text if handling else ""]
    may_have_failed = output.verdict in (None, "inconclusive") or "inconclusive" in remarks[-1].lower()
    return Probe(
        line=draft.line,
        end=max((line.block.end for line in own), default=draft.line),
        verdict_line=verdict.line.line if verdict else draft.line,
        output=output,
        affected=tuple(Stated(name, atoms.line.line, atoms.line.span_of(name)) for name in names) if atoms else (),
        reasoning=reasoning_in(own) or reasoning_in(lines_to_next if draft.recap else ()),
        failure=read_failure(own, speech_lines, remarks if may_have_failed else ()),
        written=json.dumps(values),
        field_lines=tuple(Stated(name, fields[name].line.line) for name in values),
        handling=handling,
        notices=tuple(dict.fromkeys(notice.text for notice in notices)),
        recap=draft.recap,
        further_round=draft.further_round,
        later_turns=tuple(Stated(*turn) for turn in draft.turns.items()),
        hidden_by=draft.hidden_by,
        restated_field=restated_field([line for line in own if line.line not in speech_lines]),
    )
