"""Every stated result of gabriel, under labels or in a sentence, wherever it stands."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID_LIST
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.read.fields import Value, labelled, runs_of_fields
from magi_lint.kinds.deliberation.read.headings import PROBING, Role, context_of, is_before
from magi_lint.kinds.deliberation.read.lines import Said, below, place_of
from magi_lint.kinds.deliberation.read.stance import affirms, failure_in, sentences
from magi_lint.kinds.deliberation.read.values import ENUMS, as_output, stated_values
from magi_lint.kinds.deliberation.read.voices import turns
from magi_lint.kinds.deliberation.verdicts import VERDICTS
from magi_lint.markup.document import Section
from magi_lint.markup.text import undecorated

_VALUES = {name: f"(?i:{'|'.join(allowed)})" for name, allowed in ENUMS.items()}
_VALUES |= {"confidence": r"[01]?\.\d+|\d+ ?%", "affected_atoms": ID_LIST}
_LABELS = words.FIELD_LABELS | {
    "affected_atoms": f"{words.FIELD_LABELS['affected_atoms']}|{words.TARGET_LABEL.pattern}"
}
_IN_A_SENTENCE = {
    name: pattern(rf"(?i:(?:{_LABELS[name]})\"? ?(?:[:=]|{words.COPULA})? ?[\"\[「]*(?:atoms? )?)({value})")
    for name, value in _VALUES.items()
}
_BARE = {
    name: pattern(rf"(?<![\w.])(?:{value})(?![\w%]| by gabriel)")
    for name, value in (_VALUES | {"confidence": r"0\.\d+"}).items()
}
_BETWEEN_VALUES = pattern(rf"; (?=\[?(?:{'|'.join(_VALUES.values())})\]?(?:[;,.]|$))")


class Result(NamedTuple):
    """One statement of a probe's output, as written."""

    values: dict[str, Value]
    #: Told in a sentence, and not under labels.
    is_told: bool = False

    @property
    def said(self) -> Said:
        return self.values["verdict"].said

    @property
    def is_gabriels(self) -> bool:
        """Whether gabriel is the subject of its line."""
        return bool(words.GABRIEL_SAYS.match(undecorated(self.said.lowered)))

    @property
    def is_rerun(self) -> bool:
        return _is_rerun(self.said)

    def stated(self, *, latest: bool = False) -> dict[str, Any]:
        return stated_values({name: value.text for name, value in self.values.items()}, latest=latest)

    def output(self, *, latest: bool = False) -> Output:
        output, atoms = as_output(self.stated(latest=latest)), self.values.get("affected_atoms")
        return output._replace(atom_count=None) if atoms and atoms.is_guess else output


def _is_rerun(said: Said) -> bool:
    """A word of repetition counts only in a sentence about the probe or its result."""
    about = (
        text
        for text in sentences(said.lowered)
        if words.ABOUT_A_PROBE.search(text) or _BARE["verdict"].search(text) or failure_in(text)
    )
    return any(affirms(words.RERUN, text) for text in about)


def _mined(verdict: Value, sentence: str, rest: Iterable[Said]) -> dict[str, Value]:
    """What the words around a verdict give: `refuted・critical (A1, 0.9)`, `the confidence was 0.7`."""
    said = verdict.said
    values: dict[str, Value] = {}
    for other, (name, form) in product((said, *rest), _IN_A_SENTENCE.items()):
        if (found := form.search(other.text)) and (other is said or not words.NOTICE.search(other.text)):
            values.setdefault(name, Value(found[1], other))
    for name in ("confidence", "severity", "affected_atoms") if "refuted" in verdict.text.lower() else ("confidence",):
        if found := _BARE[name].search(sentence):
            values.setdefault(name, Value(found[0], said, is_guess=True))
    return values | {"verdict": verdict}


def _told(lines: Sequence[Said], place: int, *, may_have_failed: bool) -> dict[str, Value]:
    said = lines[place]
    texts = sentences(_BETWEEN_VALUES.sub(", ", said.text))
    verdicts = [(found[0].lower(), text) for text in texts for found in _BARE["verdict"].finditer(text)]
    if not verdicts and may_have_failed and failure_in(said.lowered):
        verdicts = [("inconclusive", said.text)]
    if not verdicts or said.is_code or words.NOTICE.search(said.text) or dict(labelled(said)).keys() - {"handling"}:
        return {}
    (verdict, sentence), *others = [one for one in verdicts if affirms(words.RERUN, one[1].lower())] or verdicts
    opening = sentence[: sentence.lower().find(verdict)]
    claim = opening + words.GROUNDS.split(sentence[len(opening) :])[0]
    if (others and not undecorated(said.lowered).startswith(verdict)) or words.NO_RESULT.search(claim.lower()):
        return {}
    values = _mined(Value(verdict, said), opening + sentence[len(opening) :].partition(": ")[0], below(lines, place))
    # Anybody may have "confirmed" something.
    is_alone = sum(value.said is said for value in values.values()) == 1
    is_verb = verdict == "confirmed" and words.SOMEONE_ELSE.search(opening.lower()) and is_alone
    return {} if is_verb else values


def _statements(lines: Sequence[Said], roles: Mapping[Section, Role]) -> Iterator[Result]:
    runs = runs_of_fields(lines)
    labelled_in: set[Section] = set()
    for run in (run for run in runs if "verdict" in run):
        labelled_in.update(run["verdict"].said.section.lineage())
        beside = [run[name] for name in ("verdict", "severity", "confidence") if name in run]
        remarks = " ".join(sentences(value.text)[0] for value in beside)
        yield Result(_mined(run["verdict"], remarks, ()) | run)
    rest = {value.said.section: run for run in runs for value in run.values() if "verdict" not in run}
    worded = {id(said): said.section for said in lines if any(word in said.lowered for word in VERDICTS)}
    with_verdict = {above for section in worded.values() for above in section.lineage()}
    for place, said in enumerate(lines):
        is_about = not said.is_heading and (roles[said.section] in PROBING or "gabriel" in said.lowered)
        may_have_failed = is_about and (said.section not in with_verdict or _is_rerun(said))
        values = _told(lines, place, may_have_failed=may_have_failed) if may_have_failed or id(said) in worded else {}
        if values and (said.section not in labelled_in or len(values) > 1) and not any(turns(said)):
            yield Result(values | rest.get(said.section, {}), is_told=True)


def results(lines: Sequence[Said], roles: Mapping[Section, Role], debate_starts: int) -> Iterator[Result]:
    """Away from a probe's heading, it takes more to tell a result from an example or a mention."""
    found = [(result, result.output().verdict) for result in _statements(lines, roles)]
    failed = {result.said.section for result, verdict in found if verdict == "inconclusive"}
    for result, verdict in found:
        said, context = result.said, context_of(result.said.section, roles)
        is_loose = result.is_told or said.is_code
        # A late or unusable answer may be shown beside the failure.
        is_set_aside = is_loose and said.section in failed and verdict != "inconclusive" and not result.is_rerun
        if is_set_aside or is_before(said.section.key) or context is Role.BEFORE:
            continue
        start = place_of(lines, said.block.line)
        # The line above the block, or a code block's first key, may say whose result it is.
        keys = (other for other in lines[start : start + 2] if said.is_code and other.text.endswith(":"))
        leads = (said, lines[start - 1], *keys)
        signs = (
            any(words.ABOUT_A_PROBE.search(other.lowered) for other in leads if not other.is_heading),
            len(result.values) > 1 or result.is_gabriels or result.is_rerun,
            result.is_told and result.values.keys() >= {"severity", "confidence"},
            not is_loose and context is not Role.ATOM and "verdict" in said.lowered,
        )
        is_sure = said.line > debate_starts and verdict in VERDICTS and sum(signs) > is_loose
        if is_sure or context in PROBING or roles[said.section] in PROBING:
            yield result
