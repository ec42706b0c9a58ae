"""Every statement of gabriel's fields, wherever it stands."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID, ID_LIST
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.read.headings import PROBING, Role, context_of, is_before
from magi_lint.kinds.deliberation.read.lines import Said, below, value_at
from magi_lint.kinds.deliberation.read.stance import affirms, failure_in, sentences
from magi_lint.kinds.deliberation.read.values import ENUMS, as_output, enum_word, stated_values
from magi_lint.kinds.deliberation.read.voices import turns
from magi_lint.kinds.deliberation.verdicts import VERDICTS
from magi_lint.markup.document import Section
from magi_lint.markup.text import mask_remarks, undecorated

_NAMES = "|".join(f"(?P<{field}>{label})" for field, label in words.FIELD_LABELS.items())
_NAME = pattern(_NAMES)
_LABEL = pattern(rf"(?:^|(?<=[ /,、;|。・\0\"]))(?:{_NAMES})[ \0\"]*[:=]")
_LEAD = pattern(rf'(?:{words.BEFORE_A_FIELD})?[{{\[" ]*')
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
_STARTS_WITH_ID = pattern(ID)


class Value(NamedTuple):
    text: str
    said: Said
    #: No label names it.
    is_guess: bool = False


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
    return affirms(words.RERUN, said.lowered)


def labelled(said: Said) -> list[tuple[str, str]]:
    """The fields of a line that starts with one: `verdict: refuted / severity: warning`."""
    text = said.text + ":" * (said.is_heading and ":" not in said.text)
    if ":" not in text and "=" not in text:
        return []
    start = len(said.text) - len(said.section.key if said.is_heading else undecorated(said.text))
    start = lead.end() if (lead := _LEAD.match(said.lowered, start)) else start
    text, masked = text[start:], mask_remarks(said.lowered[start:] + text[len(said.text) :])
    labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(masked) if _LABEL.match(masked) else ():
        if labels and '"' in labels[0][0] and '"' not in label[0]:
            continue  # within a JSON string
        labels.append(label)
        if label.lastgroup in ("handling", "reasoning") and '"' not in label[0]:
            break  # these run to the end of the line, whatever they mention
    stops = [label.start() for label in labels[1:]] + [len(text)]
    return [
        (str(label.lastgroup), text[label.end() : stop].strip(' /,、;|・"}'))
        for label, stop in zip(labels, stops, strict=False)
    ]


def _value_below(lines: Sequence[Said], place: int, value: str) -> str:
    """A value may stand under its label, and a JSON list may run over several lines."""
    following = [said.text for said in below(lines, place)]
    if value.startswith("["):
        return value + "".join(following).partition("]")[0] + "]"
    ids = [text.partition(":")[0] for text in following if _STARTS_WITH_ID.match(text)]
    return ", ".join(ids or following[:1])


def _labelled_results(lines: Sequence[Said]) -> Iterator[Result]:
    """Each run of fields, with or without a verdict. Those that follow are added to it after it is given."""
    yield (run := Result({}))
    for place, said in enumerate(lines):
        pairs = [] if '"gate_decision"' in said.text else labelled(said)
        if (
            said.is_heading
            and not pairs
            and not any(said.section.is_in(value.said.section) for value in run.values.values())
        ):
            yield (run := Result({}))
        if (
            not pairs
            and words.TARGET_LABEL.fullmatch(said.labelled[0])
            and _STARTS_WITH_ID.match(value := value_at(lines, place).lstrip("["))
        ):
            pairs = [("affected_atoms", value)]
        for name, text in pairs:
            text = text if text and (text[0] != "[" or "]" in text) else _value_below(lines, place, text)
            # `verdict=refuted & severity=critical` quotes a rule, and 判定 labels other things too.
            is_verdict = "&" not in text and (word := enum_word(text)) and (word in VERDICTS or name in said.lowered)
            if not _NAME.fullmatch(text.lower()) and (name != "verdict" or is_verdict):
                if name == "verdict" and name in run.values:
                    yield (run := Result({}))
                run.values.setdefault(name, Value(text, said))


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
    verdicts = [(found[0].lower(), text) for text in sentences(said.text) for found in _BARE["verdict"].finditer(text)]
    if not verdicts and may_have_failed and failure_in(said.lowered):
        verdicts = [("inconclusive", said.text)]
    if not verdicts or said.is_code or words.NOTICE.search(said.text) or dict(labelled(said)).keys() - {"handling"}:
        return {}
    (verdict, sentence), *others = verdicts
    if (others and not undecorated(said.lowered).startswith(verdict)) or words.NO_RESULT.search(sentence.lower()):
        return {}
    opening = sentence[: sentence.lower().find(verdict)]
    return _mined(Value(verdict, said), opening + sentence[len(opening) :].partition(": ")[0], below(lines, place))


def results(lines: Sequence[Said], roles: Mapping[Section, Role], debate_starts: int) -> Iterator[Result]:
    """Away from a probe's heading, it takes more to tell a result from an example or a mention."""
    runs = [run.values for run in list(_labelled_results(lines))]
    found = [
        Result(_mined(run["verdict"], sentences(run["verdict"].text)[0], ()) | run) for run in runs if "verdict" in run
    ]
    with_verdict = {above for said in lines if _BARE["verdict"].search(said.text) for above in said.section.lineage()}
    labelled_in = {above for run in found for above in run.said.section.lineage()}
    rest = {value.said.section: run for run in runs for value in run.values() if "verdict" not in run}
    for place, said in enumerate(lines):
        is_about = roles[said.section] in PROBING or "gabriel" in said.lowered
        may_have_failed = is_about and not said.is_heading and (said.section not in with_verdict or _is_rerun(said))
        values = _told(lines, place, may_have_failed=may_have_failed)
        if values and (said.section not in labelled_in or len(values) > 1) and not any(turns(said)):
            found.append(Result(values | rest.get(said.section, {}), is_told=True))
    failed = {run.said.section for run in found if run.output().verdict == "inconclusive"}
    for result in found:
        said, context = result.said, context_of(result.said.section, roles)
        is_loose = result.is_told or said.is_code
        is_set_aside = (
            is_loose and said.section in failed and result.output().verdict != "inconclusive" and not result.is_rerun
        )
        lead = lines[bisect_left(lines, said.block.line, key=lambda other: other.line) - 1]
        signs = (
            any(words.ABOUT_A_PROBE.search(other.lowered) for other in (said, lead) if not other.is_heading),
            len(result.values) > 1 or result.is_gabriels,
            not is_loose and context is not Role.ATOM and "verdict" in said.lowered,
        )
        is_sure = said.line > debate_starts and result.output().verdict in VERDICTS and sum(signs) > is_loose
        if not (is_set_aside or is_before(said.section.key) or context is Role.BEFORE):
            yield from [result] * (is_sure or context in PROBING or roles[said.section] in PROBING)
