"""gabriel's fields, where labels name them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID, ID_LIST
from magi_lint.kinds.deliberation.read.lines import Said, below
from magi_lint.kinds.deliberation.read.values import enum_word
from magi_lint.kinds.deliberation.verdicts import SEVERITIES, VERDICTS
from magi_lint.markup.text import mask_remarks, undecorated

_NAMES = "|".join(f"(?P<{field}>{label})" for field, label in words.FIELD_LABELS.items())
_NAME = pattern(_NAMES)
_LABEL = pattern(rf"(?:^|(?<=[ /,、;|。・\0\"]))(?:{_NAMES})[ \0\"]*[:=]")
_LEAD = pattern(rf'(?:{words.BEFORE_A_FIELD})?[{{\[" ]*')
_TARGET = pattern(rf"(?i:{words.TARGET_LABEL.pattern}) ?: ?(?=\[?{ID})")
_BY_VALUE = pattern(
    rf"[^:]{{1,20}}: ?(?=(?P<affected_atoms>\[?{ID_LIST}\]?$)|(?P<severity>(?i:{'|'.join(SEVERITIES)})(?:$| ?\()))"
)
_STARTS_WITH_ID = pattern(ID)


class Value(NamedTuple):
    text: str
    said: Said
    #: No label names it.
    is_guess: bool = False


def labelled(said: Said) -> list[tuple[str, str]]:
    """The fields of a line that starts with one: `verdict: refuted / severity: warning`."""
    text = said.text + ":" * (said.is_heading and ":" not in said.text)
    if ":" not in text and "=" not in text:
        return []
    start = len(said.text) - len(said.section.key if said.is_heading else undecorated(said.text))
    start = lead.end() if (lead := _LEAD.match(said.lowered, start)) else start
    if not _NAME.match(said.lowered, start):
        return []
    text, masked = text[start:], mask_remarks(said.lowered[start:] + text[len(said.text) :])
    labels: list[re.Match[str]] = []
    for label in _LABEL.finditer(masked) if _LABEL.match(masked) else ():
        if labels and '"' in labels[0][0] and '"' not in label[0]:
            continue  # within a JSON string
        labels.append(label)
        if label.lastgroup in ("handling", "reasoning") and '"' not in label[0]:
            break  # these run to the end of the line, whatever they mention
    stops = [label.start() for label in labels[1:]] + [len(text)]
    values = [text[label.end() : stop].strip(' /,、;|・"}') for label, stop in zip(labels, stops, strict=False)]
    # `Outcome: refuted` is no handling.
    return [
        ("verdict" if value.lower() in VERDICTS and label.lastgroup == "handling" else str(label.lastgroup), value)
        for label, value in zip(labels, values, strict=True)
    ]


def is_reasoning(said: Said) -> bool:
    return "reasoning" in dict(labelled(said))


def _value_below(lines: Sequence[Said], place: int, value: str) -> str:
    """A value may stand under its label, and a JSON list may run over several lines."""
    following = [said.text for said in below(lines, place)]
    if value.startswith("["):
        return value + "".join(following).partition("]")[0] + "]"
    ids = [text.partition(":")[0] for text in following if _STARTS_WITH_ID.match(text)]
    return ", ".join(ids or following[:1])


def runs_of_fields(lines: Sequence[Said]) -> list[dict[str, Value]]:
    """A run ends at a second verdict, or with its section. It may have no verdict."""
    runs: list[dict[str, Value]] = [{}]
    for place, said in enumerate(lines):
        pairs = [] if '"gate_decision"' in said.text else labelled(said)
        verdict = runs[-1].get("verdict")
        if said.is_heading and not pairs and not (verdict and said.section.is_in(verdict.said.section)):
            runs.append({})
        elif not pairs:
            # Beside a verdict, a severity or a list of ids is known whatever its label.
            is_beside = (
                verdict
                and said.section is verdict.said.section
                and (said.block.kind != "table" or said.line == verdict.said.line)
            )
            if target := _TARGET.match(said.text) or (is_beside and _BY_VALUE.match(said.text)):
                pairs = [(target.lastgroup or "affected_atoms", said.text[target.end() :])]
        for name, text in pairs:
            text = text if text and (text[0] != "[" or "]" in text) else _value_below(lines, place, text)
            # `verdict=refuted & severity=critical` quotes a rule, and 判定 labels other things too.
            is_verdict = "&" not in text and (word := enum_word(text)) and (word in VERDICTS or name in said.lowered)
            if not _NAME.fullmatch(text.lower()) and (name != "verdict" or is_verdict):
                if name == "verdict" and name in runs[-1]:
                    runs.append({})
                runs[-1].setdefault(name, Value(text, said))
    return runs
