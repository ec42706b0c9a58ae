"""Which results are probes, which only restate one, and where a further round starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID
from magi_lint.kinds.deliberation.model import Output, Recap, Round
from magi_lint.kinds.deliberation.read.headings import LABEL_LEVEL, PROBING, Role, context_of, ordinal, says_not_run
from magi_lint.kinds.deliberation.read.lines import says_nothing, unstruck
from magi_lint.kinds.deliberation.read.results import Result
from magi_lint.kinds.deliberation.read.voices import Turn
from magi_lint.markup.document import Section, prose
from magi_lint.markup.near_misses import NearMiss
from magi_lint.markup.text import key

_DEBATED = pattern(rf"(?i){words.VOICE.pattern}|{words.CONCLUSION}|\b{ID}")


@dataclass
class Draft:
    section: Section
    line: int
    result: Result | None = None
    output: Output = field(default_factory=Output)
    hidden_by: str | None = None
    recap: Recap | None = None
    round: Round | None = None
    #: It stands in a synthesis or a mere sentence, and gives way to a probe that follows in the same round.
    provisional: bool = False

    @property
    def has_round(self) -> bool:
        return self.round is not None and self.round.state != "not held"

    @property
    def awaits_result(self) -> bool:
        return not (self.result or self.hidden_by or self.has_round)


class Walk:
    """It is shown the headings, turns and results of a log, in order."""

    def __init__(self, roles: Mapping[Section, Role], results: Sequence[Result], debate_starts: int) -> None:
        self.drafts: list[Draft] = []
        self._roles, self._debate_starts = roles, debate_starts
        self._with_result = {result.said.section for result in results}
        self._voices: dict[str, Turn] = {}
        self._synthesis: Section | None = None
        self._spoken_in: Section | None = None

    @property
    def _last(self) -> Draft | None:
        return self.drafts[-1] if self.drafts else None

    def _add(self, draft: Draft) -> None:
        if (last := self._last) and not last.has_round:
            is_parent = last.awaits_result and (draft.section.is_in(last.section) or not last.section.blocks)
            if is_parent or (last.provisional and not (draft.result and (draft.result.is_told or self._synthesis))):
                if last.result and not last.result.is_told:
                    draft.recap = Recap(last.result.said.line, last.output)
                self.drafts.pop()
        self.drafts.append(draft)
        limits.enforce(len(self.drafts), limits.PROBES, say("probes"), draft.line)
        self._voices = {}
        if not (draft.section.is_in(self._synthesis) or self._roles[draft.section] is Role.RESULT):
            self._synthesis = None

    def _is_later(self, section: Section) -> bool:
        """Whether its heading gives it a number that no probe has had."""
        return (ordinal(section.key) or 0) > len(self.drafts)

    def enter(self, section: Section) -> None:
        role, last, has_result = self._roles[section], self._last, section in self._with_result
        in_synthesis = self._synthesis and (section.level == LABEL_LEVEL or section.is_in(self._synthesis))
        is_numbered_probe = role is Role.ORDINAL and context_of(section, self._roles) is Role.PROBE
        if role is Role.SYNTHESIS:
            self._synthesis = section
        elif role is Role.PROBE or (is_numbered_probe and not section.children):
            is_recap = last and in_synthesis and not (last.has_round or self._is_later(section))
            if not is_recap and (has_result or section.level < LABEL_LEVEL):
                self._add(Draft(section, section.line))
        elif last and (role is Role.RE_MAGI or (role is Role.ORDINAL and self._is_later(section) and not has_result)):
            self._open_round(section, last)

    def miss(self, heading: NearMiss) -> None:
        section = max((above for above in self._roles if above.line <= heading.line), key=lambda above: above.line)
        self._add(Draft(section, heading.line, hidden_by=heading.cause))

    def _open_round(self, section: Section, last: Draft) -> None:
        others = (Role.PROBE, Role.RESULT, Role.SYNTHESIS)
        parts = [part for part in section.children if self._roles[part] not in others and part not in self._with_result]
        blocks = [*section.blocks, *(block for part in parts for block in part.all_blocks())]
        texts = [key(unstruck(line.text)) for line in prose(blocks, ("text", "table"))]
        texts = [text for text in texts if not (says_nothing(text) or words.NOT_RUN.search(text))]
        is_debated = any(map(_DEBATED.search, texts))
        if not (is_debated or any(map(words.REVISION.search, texts))) or says_not_run(section, title_only=bool(parts)):
            if self._roles[section] is Role.RE_MAGI and not last.round:
                last.round = Round(section.line, "not held")
        elif not last.has_round and (parts or not section.is_in(self._synthesis)):
            opens_with_no = words.NEGATIVE.search("".join(texts[0].partition("、")[:2])) and not any(
                map(words.VOICE.search, texts)
            )
            is_doubtful = opens_with_no or (not is_debated and any(map(words.NEGATIVE.search, texts)))
            is_doubtful = is_doubtful or all(map(words.NO_NEW_ROUND.search, texts))
            last.round, self._synthesis = Round(section.line, "doubtful" if is_doubtful else "heading"), None

    def hear(self, turn: Turn) -> None:
        section, last = turn.said.section, self._last
        self._spoken_in = section
        is_aside = section.is_in(self._synthesis) or any(words.ASIDES.match(above.key) for above in section.lineage())
        if last and last.line > self._debate_starts and (not is_aside or context_of(section, self._roles) is Role.ATOM):
            if turn.voice not in self._voices or self._voices[turn.voice].is_narrated:
                self._voices[turn.voice] = turn
            if len(both := [self._voices[name] for name in ("MELCHIOR", "BALTHASAR") if name in self._voices]) > 1:
                start = last.round.line if last.round and last.has_round else min(one.said.line for one in both)
                if not any(one.is_narrated for one in both):
                    last.round, self._synthesis = Round(start, "voices"), None
                elif not last.round:
                    last.round = Round(start, "narrated")

    def account_for(self, result: Result) -> None:
        """It is what a probe's heading promised, or a further probe, or it restates one."""
        section, last, synthesis = result.said.section, self._last, self._synthesis
        roles = {self._roles[above] for above in section.lineage() if synthesis and above.line > synthesis.line}
        in_recap = not roles.isdisjoint((Role.PROBE, Role.RESULT, Role.ORDINAL))
        output = result.output(latest=in_recap)
        restates = any(draft.result and not draft.output.differences(output) for draft in self.drafts)
        if last and last.hidden_by and last.section is section:
            return
        if last and last.awaits_result and not (synthesis and synthesis.line > last.line):
            last.result, last.output = result, output
        elif not last or not last.result or self._is_further(result, last, restates, in_recap):
            is_own = self._roles[section] in (*PROBING, Role.ORDINAL, Role.OTHER) and section is not self._spoken_in
            line = section.line if is_own and not (last and last.section is section) else 0
            is_passing = result.is_told and not result.is_rerun and self._roles[section] not in PROBING
            provisional = is_passing or (not last and synthesis is not None)
            line = line or min(value.said.line for value in result.values.values())
            self._add(Draft(section, line, result, output, provisional=provisional))
        elif in_recap and (len(result.values) > 1 or not result.is_told or result.said.line == section.line):
            target = self.drafts[min(ordinal(section.key) or 0, len(self.drafts)) - 1]
            # A block may restate an earlier round beside the last.
            if not (target.recap and restates and target.output.differences(output)):
                target.recap = Recap(result.said.line, output)
        elif section.is_in(last.section) and not last.output.differences(output):
            last.output = last.output.completed_by(output)

    def _is_further(self, result: Result, last: Draft, restates: bool, in_recap: bool) -> bool:
        """Other values show a further probe, unless they are a recap's. The same values, or a sentence, need a sign."""
        role = self._roles[result.said.section]
        is_numbered = role in (*PROBING, Role.ORDINAL) and self._is_later(result.said.section)
        follows_debate = last.has_round and len(self._voices) > 1 and not self._synthesis
        if result.is_told:
            is_reported = role in PROBING or result.is_gabriels
            is_signed = is_numbered or result.is_rerun or (last.has_round and role in PROBING)
            is_second = result.is_rerun and len(self.drafts) == 1 and not (in_recap or last.has_round)
            return is_second or (follows_debate and is_reported) or (not restates and (is_signed or follows_debate))
        is_recapped = last.recap and not last.output.differences(last.recap.output)
        is_handled_anew = last.result and "handling" in result.values and "handling" in last.result.values
        is_other = not restates and (last.has_round or not in_recap or is_recapped)
        return bool(is_other or is_numbered or follows_debate or (is_handled_anew and not self._synthesis))
