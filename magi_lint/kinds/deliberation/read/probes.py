"""Which sections are probes, which only restate one, and where a further round starts."""

from collections.abc import Mapping
from itertools import islice

from magi_lint.base import limits
from magi_lint.base.language import say
from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import Output, Probe, Recap
from magi_lint.kinds.deliberation.read.fields import Fields, breaches, read_output, statements
from magi_lint.kinds.deliberation.read.handling import (
    handling_texts,
    is_handling_heading,
    notices_in,
    read_failure,
    read_handling,
)
from magi_lint.kinds.deliberation.read.headings import LABEL_LEVEL, Role, is_before, ordinal, role_of
from magi_lint.markup.document import Document, Section, prose
from magi_lint.markup.near_misses import NearMiss
from magi_lint.markup.text import Stated, key

_NOT_RUN = pattern(rf"{words.NOT_RUN}|{words.OPT_OUT}")
_PROBE_PARTS = pattern(words.PROBE_PARTS)
_ASIDE = pattern(words.ASIDES)
_ABOUT_A_PROBE = (Role.PROBE, Role.RESULT, Role.MENTION)
_ENDS_A_PROBE = (Role.ATOM, Role.RE_MAGI, Role.SYNTHESIS, Role.OPT_OUT)


def says_not_run(section: Section) -> bool:
    """Whether a heading, or the start of its text, says that the step was left out."""
    texts = [section.key, *(key(line.text) for line in islice(prose(section.blocks), 1))]
    return any(_NOT_RUN.search(text.partition("。")[0][:80]) for text in texts)


class _Draft:
    def __init__(self, section: Section, line: int, fields: Fields | None, hidden_by: str | None = None) -> None:
        self.section = section
        self.line = line
        self.fields = fields
        self.hidden_by = hidden_by
        self.recap: Recap | None = None
        self.next_round: int | None = None
        #: It stands under no probe heading, and gives way if a proper probe follows in the same round.
        self.provisional = False


class _Walk:
    """One pass over the sections, in order."""

    def __init__(self, roles: Mapping[Section, Role], misses: list[NearMiss], debate_starts: int) -> None:
        self.drafts: list[_Draft] = []
        self._roles = roles
        self._hidden = [
            miss for miss in reversed(misses) if miss.certain and not miss.is_table and role_of(miss.key) is Role.PROBE
        ]
        self._debate_starts = debate_starts
        self._voices: dict[str, int] = {}
        self._synthesis: Section | None = None

    def visit(self, section: Section, turns: list[Stated], last_line: int) -> None:
        role = self._roles[section]
        nearest = next(
            (
                above
                for above in section.lineage()
                if self._roles[above] not in (Role.OTHER, Role.MENTION, Role.ORDINAL)
            ),
            None,
        )
        context = self._roles[nearest] if nearest else Role.OTHER
        about_probe = role in _ABOUT_A_PROBE or context in _ABOUT_A_PROBE
        silent = (
            is_before(section.key)
            or context in (Role.BEFORE, Role.OPT_OUT)
            or (context is Role.ATOM and not about_probe)
        )
        found = [] if silent else statements(section.blocks, under_probe_heading=about_probe)
        while self._hidden and self._hidden[-1].line <= last_line:
            miss = self._hidden.pop()
            self._take(section, nearest, [fields for fields in found if fields.line < miss.line], turns)
            self._add(_Draft(section, miss.line, None, miss.cause))
            found, turns = [], []
        self._take(section, nearest, found, turns)

    def _take(self, section: Section, nearest: Section | None, found: list[Fields], turns: list[Stated]) -> None:
        role = self._roles[section]
        if role is Role.SYNTHESIS:
            self._synthesis = section
        if role is Role.RE_MAGI or (role is Role.ORDINAL and not found):
            self._round_heading(section)
        self._hear(section, [turn for turn in turns if not found or turn.line < found[0].line])
        found = [fields for fields in found if read_output(fields)[0].verdict]
        if role is Role.PROBE and not found and section.level < LABEL_LEVEL:
            self._open(section)
        for place, fields in enumerate(found):
            last = self.drafts[-1] if self.drafts else None
            if place and last and last.section is section and last.fields:
                if fields.form == last.fields.form:
                    self._add(_Draft(section, fields.line, fields))
            else:
                self._statement(section, nearest, fields, last)
        if found:
            self._hear(section, [turn for turn in turns if turn.line > found[0].line])

    def _add(self, draft: _Draft) -> None:
        last = self.drafts[-1] if self.drafts else None
        if last and last.next_round is None:
            is_parent = last.fields is None and last.hidden_by is None and draft.section.is_in(last.section)
            if last.provisional or (is_parent and draft.section is not last.section):
                self.drafts.pop()
        self.drafts.append(draft)
        limits.enforce(len(self.drafts), limits.PROBES, say("probes"), draft.line)
        self._voices = {}
        if not draft.section.is_in(self._synthesis):
            self._synthesis = None

    def _open(self, section: Section) -> None:
        """A probe heading with no verdict of its own: the verdict may follow under a sub-heading."""
        last = self.drafts[-1] if self.drafts else None
        restates = last and not self._is_new(section, last) and section.is_in(self._synthesis)
        if not restates:
            self._add(_Draft(section, section.line, None))

    def _is_new(self, section: Section, last: _Draft) -> bool:
        return (ordinal(section.key) or 0) > len(self.drafts) or (
            last.next_round is not None and self._synthesis is None
        )

    def _statement(self, section: Section, nearest: Section | None, fields: Fields, last: _Draft | None) -> None:
        role = self._roles[section]
        has_own_heading = role is Role.PROBE or (
            role is Role.ORDINAL and nearest is not None and self._roles[nearest] is Role.PROBE
        )
        in_synthesis = self._synthesis is not None and (section.is_in(self._synthesis) or role is Role.RESULT)
        draft = _Draft(section, section.line or fields.line, fields)
        if last and last.fields is None and last.hidden_by is None and last.next_round is None and not has_own_heading:
            if not in_synthesis:
                last.fields = fields
                return
            if last is self.drafts[0] and _is_empty(last.section):
                self.drafts.pop()
                last = None
        if has_own_heading and not (
            last and in_synthesis and last.next_round is None and not self._is_new(section, last)
        ):
            self._add(draft)
        elif last is None:
            if role is not Role.OTHER or in_synthesis or (fields.line > self._debate_starts and len(fields.values) > 1):
                draft.provisional = True
                self._add(draft)
        elif role in (Role.RESULT, Role.ORDINAL) and self._is_new(section, last):
            self._add(draft)
        elif in_synthesis or role is Role.RESULT:
            self._restate(section, fields)
        elif last.fields and _differ(read_output(fields)[0], read_output(last.fields)[0]):
            if len(fields.values) > (1 if last.next_round else 3):
                self._add(draft)

    def _restate(self, section: Section, fields: Fields) -> None:
        number = ordinal(section.key)
        target = self.drafts[number - 1] if number and number <= len(self.drafts) else self.drafts[-1]
        target.recap = Recap(fields.line, read_output(fields, latest=True)[0])

    def _round_heading(self, section: Section) -> None:
        if not self.drafts or section.level == LABEL_LEVEL or (says_not_run(section) and not section.children):
            return
        if self._roles[section] is Role.ORDINAL:
            below_probe = any(self._roles[above] is Role.PROBE for above in section.lineage())
            if below_probe and not section.children:
                self._add(_Draft(section, section.line, None))
            if below_probe or (ordinal(section.key) or 0) <= len(self.drafts):
                return
        if not section.is_in(self._synthesis) or section.children:
            self._start_round(section.line)

    def _hear(self, section: Section, turns: list[Stated]) -> None:
        if not (turns and self.drafts and self.drafts[-1].line > self._debate_starts):
            return
        is_atom = any(self._roles[above] is Role.ATOM for above in section.lineage())
        if is_atom or not (
            section.is_in(self._synthesis) or any(_ASIDE.match(above.key) for above in section.lineage())
        ):
            for turn in turns:
                self._voices.setdefault(turn.text, turn.line)
            if self._voices.keys() >= {"MELCHIOR", "BALTHASAR"}:
                self._start_round(min(self._voices.values()))

    def _start_round(self, line: int) -> None:
        if self.drafts[-1].next_round is None:
            self.drafts[-1].next_round = line
            self._synthesis = None


def _differ(one: Output, other: Output) -> bool:
    return any(a is not None and b is not None and a != b for a, b in zip(one[:4], other[:4], strict=True))


def _is_empty(section: Section) -> bool:
    return not section.all_blocks()


def read_probes(
    document: Document,
    roles: Mapping[Section, Role],
    spoken: Mapping[Section, list[Stated]],
    misses: list[NearMiss],
    debate_starts: int,
) -> list[Probe]:
    sections = list(roles)
    walk = _Walk(roles, misses, debate_starts)
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        walk.visit(section, spoken[section], following.line - 1 if following else len(document.lines))
    places = {section: place for place, section in enumerate(sections)}
    probes = []
    for draft, after in zip(walk.drafts, [*walk.drafts[1:], None], strict=False):
        stop = after.line if after else len(document.lines) + 1
        region = _region(sections, places[draft.section], roles, min(stop, draft.next_round or stop))
        probe = _finish(document, draft, region, stop)
        if probe.is_readable or draft.hidden_by or not (_is_empty(draft.section) or says_not_run(draft.section)):
            probes.append(probe)
    return probes


def _region(sections: list[Section], place: int, roles: Mapping[Section, Role], stop: int) -> list[Section]:
    """A probe's own section, its sub-sections, and any later ones that carry on with its reasoning or handling."""
    region = [first := sections[place]]
    for section in map(sections.__getitem__, range(place + 1, len(sections))):
        if section.line >= stop or roles[section] in _ENDS_A_PROBE or section.level < first.level:
            break
        if section.level == first.level and not (is_handling_heading(section) or _PROBE_PARTS.match(section.key)):
            break
        region.append(section)
    return region


def _finish(document: Document, draft: _Draft, region: list[Section], stop: int) -> Probe:
    if draft.hidden_by:
        return Probe(
            draft.line,
            draft.line,
            draft.line,
            draft.line,
            Output(),
            next_round=draft.next_round,
            hidden_by=draft.hidden_by,
        )
    region = [_part(section, draft.line, stop) for section in region]
    blocks = [block for section in region for block in section.blocks]
    end = max([region[-1].line, draft.line, *(block.end for block in blocks[-1:])])
    values = draft.fields.values if draft.fields else {}
    output, stated = read_output(draft.fields, latest=draft.provisional) if draft.fields else (Output(), {})
    texts = list(handling_texts(region))
    notices = list(notices_in(document.between(draft.line, stop - 1)))
    verdict_line = draft.fields.line if draft.fields else draft.line
    return Probe(
        draft.line,
        end,
        verdict_line,
        values["affected_atoms"].line if "affected_atoms" in values else verdict_line,
        output,
        read_failure(blocks, texts, values.get("verdict")),
        breaches(draft.fields, stated) if draft.fields else (),
        read_handling(texts, [notice for notice in notices if notice[1].line <= end], output.verdict),
        tuple(dict.fromkeys(label for label, _ in notices)),
        draft.recap,
        draft.next_round,
    )


def _part(section: Section, first: int, stop: int) -> Section:
    """Two probes may share one heading."""
    part = Section(section.line, section.level, section.title, section.parent)
    part.blocks = [block for block in section.blocks if block.end >= first and block.line < stop]
    return part
