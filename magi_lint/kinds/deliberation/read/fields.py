"""Every statement of gabriel's fields, wherever it stands."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID, ID_LIST
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.read.headings import PROBING, Role, context_of, is_before
from magi_lint.kinds.deliberation.read.lines import Said, below
from magi_lint.kinds.deliberation.read.stance import sentences
from magi_lint.kinds.deliberation.read.values import ENUMS, as_output, enum_word, stated_values
from magi_lint.kinds.deliberation.read.voices import speaker
from magi_lint.kinds.deliberation.verdicts import VERDICTS
from magi_lint.markup.document import Section
from magi_lint.markup.text import mask_remarks, undecorated

NOTICE = pattern(words.NOTICE)
_ABOUT_A_PROBE = pattern(words.ABOUT_A_PROBE)
_NAMES = "|".join(f"(?P<{field}>{label})" for field, label in words.FIELD_LABELS.items())
_NAME = pattern(_NAMES)
_LABEL = pattern(rf"(?:^|(?<=[ /,、;|。・\0\"]))(?:{_NAMES})[ \0\"]*[:=]")
_LEAD = pattern(rf'(?:{words.BEFORE_A_FIELD})?[{{\[" ]*')
_VALUES = {name: "|".join(allowed) for name, allowed in ENUMS.items()}
_VALUES |= {
    "confidence": r"[01]?\.\d+|\d+ ?%",
    "affected_atoms": rf"(?:atoms? )?{ID_LIST.replace('A-Z]{1,2}', 'a-z]{1,2}')}",
}
_IN_A_SENTENCE = {
    name: pattern(rf"(?:{words.FIELD_LABELS[name]})\"? ?(?:[:=]|{words.COPULA})? ?[\"\[「]*({value})")
    for name, value in _VALUES.items()
}
_BARE = {name: pattern(rf"(?<![a-z_])({_VALUES[name]})(?![a-z_]| by gabriel)") for name in ("verdict", "severity")}
_NO_RESULT = pattern(words.NO_RESULT)
_STARTS_WITH_ID = pattern(ID)


class Value(NamedTuple):
    text: str
    said: Said


class Result(NamedTuple):
    """One statement of a probe's output, as written."""

    values: dict[str, Value]
    #: Told in a sentence, and not under labels.
    is_told: bool = False

    @property
    def said(self) -> Said:
        return self.values["verdict"].said

    def stated(self, *, latest: bool = False) -> dict[str, Any]:
        return stated_values({name: value.text for name, value in self.values.items()}, latest=latest)

    def output(self, *, latest: bool = False) -> Output:
        return as_output(self.stated(latest=latest))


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
        for name, text in pairs:
            text = text if text and (text[0] != "[" or "]" in text) else _value_below(lines, place, text)
            # `verdict=refuted & severity=critical` quotes a rule, and 判定 labels other things too.
            is_verdict = "&" not in text and (word := enum_word(text)) and (word in VERDICTS or name in said.lowered)
            if not _NAME.fullmatch(text.lower()) and (name != "verdict" or is_verdict):
                if name == "verdict" and name in run.values:
                    yield (run := Result({}))
                run.values.setdefault(name, Value(text, said))


def _told(lines: Sequence[Said], place: int) -> dict[str, Value]:
    said = lines[place]
    verdicts = set(_BARE["verdict"].findall(said.lowered))
    if len(verdicts) != 1 or said.block.kind == "fence" or labelled(said) or speaker(said) or NOTICE.search(said.text):
        return {}
    if _NO_RESULT.search(next(text for text in sentences(said.lowered) if _BARE["verdict"].search(text))):
        return {}
    values = {"verdict": Value(verdicts.pop(), said)}
    for other, (name, form) in product((said, *below(lines, place)), _IN_A_SENTENCE.items()):
        if found := form.search(other.lowered):
            values.setdefault(name, Value(other.text[slice(*found.span(1))], other))
    if values["verdict"].text == "refuted" and (severity := _BARE["severity"].search(said.lowered)):
        values.setdefault("severity", Value(severity[0], said))
    return values


def results(lines: Sequence[Said], roles: Mapping[Section, Role], debate_starts: int) -> Iterator[Result]:
    """Away from a probe's heading, it takes more to tell a result from an example or a mention."""
    runs = [run for run in list(_labelled_results(lines)) if run.values]
    found = [run for run in runs if "verdict" in run.values]
    labelled_in = {above for run in found for above in run.said.section.lineage()}
    rest = {
        value.said.section: run.values for run in runs for value in run.values.values() if "verdict" not in run.values
    }
    for place, said in enumerate(lines):
        if (values := _told(lines, place)) and (said.section not in labelled_in or len(values) > 2):
            found.append(Result(values | rest.get(said.section, {}), is_told=True))
    failed = {run.said.section for run in found if run.output().verdict == "inconclusive"}
    for result in found:
        said, context = result.said, context_of(result.said.section, roles)
        is_loose = result.is_told or said.block.kind == "fence"
        is_set_aside = is_loose and said.section in failed and result.output().verdict != "inconclusive"
        lead = bisect_left(lines, said.block.line, key=lambda other: other.line) - 1
        is_announced = any(
            _ABOUT_A_PROBE.search(other.lowered) for other in (said, lines[lead]) if not other.is_heading
        )
        signs = (
            is_announced
            + (len(result.values) > 1)
            + (not is_loose and context is not Role.ATOM and "verdict" in said.lowered)
        )
        if not (is_set_aside or is_before(said.section.key) or context in (Role.BEFORE, Role.OPT_OUT)):
            is_sure = said.line > debate_starts and result.output().verdict in VERDICTS and signs > is_loose
            if is_sure or context in PROBING or roles[said.section] in PROBING:
                yield result
