"""gabriel's results, wherever a log states one: under labels, in a table or as JSON."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from string import ascii_lowercase
from typing import Any, NamedTuple

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.atom_ids import ID, ID_LIST, IS_ID, RANGE_MARK
from magi_lint.kinds.deliberation.model import Output
from magi_lint.kinds.deliberation.read.headings import PROBE_ROLES, Role, Roles, context_of, role_of
from magi_lint.kinds.deliberation.read.lines import (
    FIELD_LABEL,
    TextLine,
    body_of,
    continuation,
    first_statements,
    index_of,
    is_template,
)
from magi_lint.kinds.deliberation.verdicts import RECOMMENDATIONS, SEVERITIES, VERDICTS
from magi_lint.markup.text import Stated, split_outside_brackets, undecorated, without_remarks

_ENUMS = {"verdict": VERDICTS, "severity": SEVERITIES, "recommended_action": RECOMMENDATIONS}
_VALUES = {name: f"(?i:{'|'.join(allowed)})" for name, allowed in _ENUMS.items()}
_VALUES |= {"confidence": r"[01]?\.\d+", "affected_atoms": rf"\[?{ID_LIST}\]?"}
_SHORT_LABELS = words.FIELD_LABELS | {"affected_atoms": f"{words.FIELD_LABELS['affected_atoms']}|対象|atoms|on"}
#: One field of the short form `refuted / warning (A1, confidence 0.7)`, where the label may be left out.
_SHORT_FIELD = pattern(
    r"(?:[ /,、;・()。:—–-]|\. )*(?:"
    + "|".join(rf"(?:(?i:{_SHORT_LABELS[name]}) ?[:=はが]? ?)?(?P<{name}>{value})" for name, value in _VALUES.items())
    + r")(?![\w.]\w)"
)
_VERDICT_LABEL = pattern(rf"(?:{words.FIELD_LABELS['verdict']}) ?[:=は ] ?(?:{'|'.join(VERDICTS)})(?![^(]*&)")
_NUMBER = pattern(r"[約~≈ ]*(-?(?:\d{1,9}(?:[.,]\d{1,20})?|\.\d{1,20})) ?(%)?")
_UNCOUNTABLE = pattern(rf"{ID}(?:{RANGE_MARK})[A-Z]*\d|全|すべて|(?i:\ball\b)|ほか|他|など")
_AROUND_AN_ENTRY = pattern(r"(?<=\S) ?\([^()]*\)$|^(?i:atoms?) (?=[A-Z])|^and |\.$")
_BETWEEN_IDS = pattern(rf"(?<=[0-9a-z']) (?:(?:と|and|&|\+|および) )?(?={ID}(?: |$))")
_RE_MAGI = ("re-magi", "re_magi", "re magi", "remagi", "再magi", "再 magi")
_LONGEST_VALUE = 40


class Field(NamedTuple):
    text: str
    line: TextLine


class Result(NamedTuple):
    """One statement of gabriel's output. It always has a verdict."""

    fields: dict[str, Field]

    @property
    def line(self) -> TextLine:
        return self.fields["verdict"].line

    def values(self, *, latest: bool = False) -> dict[str, Any]:
        """The fields in the types of the output schema. With `latest`, `critical → warning` gives warning."""
        texts = {name: field.text for name, field in self.fields.items()}
        values: dict[str, Any] = {}
        for name, allowed in _ENUMS.items():
            steps = split_outside_brackets(texts.get(name, "").replace("->", "→").replace(") /", ") →"), "→")
            first, last = (enum_word(steps[index]) if steps else None for index in (0, -1))
            values[name] = last if latest and first and last in allowed else first
        values["confidence"] = _confidence(texts.get("confidence", ""))
        values["affected_atoms"] = atom_list(texts["affected_atoms"]) if "affected_atoms" in texts else None
        return {name: value for name, value in values.items() if value is not None}

    def output(self, *, latest: bool = False) -> Output:
        values = self.values(latest=latest)
        atoms, confidence = values.get("affected_atoms"), values.get("confidence")
        is_countable = atoms is not None and all(IS_ID.fullmatch(one) or not _UNCOUNTABLE.search(one) for one in atoms)
        return Output(
            verdict=values.get("verdict"),
            severity=values.get("severity"),
            recommended_action=values.get("recommended_action"),
            confidence=confidence if isinstance(confidence, float) else None,
            affected_atoms=None if atoms is None else tuple(atoms),
            atom_count=len(atoms or ()) if is_countable else None,
        )


def _is_unstated(value: str) -> bool:
    bare = without_remarks(value).strip("-—–― 。.")
    return not bare or is_template(value) or bool(words.NOTHING.fullmatch(bare) or words.NOT_RUN.fullmatch(bare))


def enum_word(value: str) -> str | None:
    """The verdict, severity or recommendation that a value starts with; an unknown value as written."""
    if _is_unstated(value := value.lower().strip("\"' ")):
        return None
    value = undecorated(value).lstrip("[(「【")
    first = "re-magi" if value.startswith(_RE_MAGI) else "".join(takewhile(ascii_lowercase.__contains__, value))
    # The word may stand in brackets, as in 確認（confirmed）.
    forms = (first, value.partition("(")[2].rstrip(") "))
    known = (word for word in forms if any(word in allowed for allowed in _ENUMS.values()))
    return next(known, None) or without_remarks(value)[:_LONGEST_VALUE] or None


def _confidence(value: str) -> float | str | None:
    if found := _NUMBER.match(value) or _NUMBER.match(value.partition("(")[2]):
        return float(found[1].replace(",", ".")) / (100 if found[2] else 1)
    return None if _is_unstated(value.lower()) else value[:_LONGEST_VALUE]


def atom_list(value: str) -> list[str] | None:
    """The entries of `affected_atoms`, ids or not; None if it is not stated."""
    if is_template(value.lower()) or value.lower() == "null":
        return None
    is_list = value[:1] == "[" and "]" in value
    inner = value[1 : value.index("]")] if is_list else value.partition(" — ")[0].partition("。")[0]
    if _is_unstated(inner.lower()) or inner.lower() in ("空", "empty"):
        return []
    entries = (entry.strip('"[] ') for entry in split_outside_brackets(inner, ",、/・;"))
    bare = (_AROUND_AN_ENTRY.sub("", entry[1:-1] if entry[:1] == entry[-1:] == "'" else entry) for entry in entries)
    return [name for entry in bare for name in (_BETWEEN_IDS.split(entry) if entry[:1].isupper() else [entry]) if name]


def restated_field(lines: Sequence[TextLine]) -> Stated | None:
    """The first field that is given a second, different value, in a list that has one verdict."""
    stated = [line for line in lines if line.block.kind == "text" and line.fields]
    verdicts = [line for line in stated if "verdict" in line.fields]
    if len(verdicts) != 1:
        return None
    seen: dict[str, object] = {}
    for line in stated:
        if line.section is verdicts[0].section and line.block.level == verdicts[0].block.level:
            for name, value in Result({name: Field(text, line) for name, text in line.fields.items()}).values().items():
                if seen.setdefault(name, value) != value:
                    return line.as_stated(name)
    return None


def _short_fields(text: str) -> dict[str, str]:
    """The fields with which a text begins, up to the first word that is none."""
    fields: dict[str, str] = {}
    position = 0
    while (found := _SHORT_FIELD.match(text, position)) and found.lastgroup not in fields:
        fields[str(found.lastgroup)], position = found[str(found.lastgroup)], found.end()
    return fields


def gabriel_line_numbers(lines: Sequence[TextLine]) -> set[int]:
    """The numbers of the lines that continue gabriel's reasoning or hold a notice."""
    numbers: set[int] = set()
    for index, line in enumerate(lines):
        if line.line in numbers or line.is_code:
            continue
        if words.NOTICE.match(undecorated(line.lowered)) and not line.is_heading:
            rest = takewhile(lambda other: other.block.quoted, continuation(lines, index))
            numbers.update(other.line for other in (line, *rest))
        elif "reasoning" in line.fields:
            numbers.update(other.line for other in _rest_of_reasoning(lines, index))
    return numbers


def _rest_of_reasoning(lines: Sequence[TextLine], index: int) -> Iterator[TextLine]:
    first = lines[index]
    rest = body_of(lines, index)
    # Fields may follow in the same paragraph, or in a list of their own under the heading.
    return takewhile(lambda line: not ((line.fields and _is_beside(line, first)) or _closes_the_log(line)), rest)


def _closes_the_log(line: TextLine) -> bool:
    """Whether a line starts the final conclusion or the Action Items, which may follow a recap with no blank line."""
    return line.label.startswith((*words.FINAL_CONCLUSION, "action item")) and not line.block.quoted


def _is_beside(line: TextLine, first: TextLine) -> bool:
    """Whether a line is a sibling of the reasoning's first line, and not a part of its text."""
    if line.block is first.block and first.block.starts_item and first.line == first.block.line:
        return False  # the wrapped rest of the reasoning's own item
    return first.is_heading or line.block.level <= first.block.level or not first.block.level


def _reasoning_value(line: TextLine) -> str | None:
    """The text after the reasoning's label, which may open the line or follow a result in the short form."""
    if "reasoning" in line.fields or not words.has_any(line.lowered, VERDICTS):
        return line.fields.get("reasoning")
    labels = (label for label in FIELD_LABEL.finditer(line.lowered) if label.lastgroup == "reasoning")
    return next((line.text[label.end() :].strip() or None for label in labels), None)


def reasoning_in(lines: Sequence[TextLine]) -> str:
    """gabriel's reasoning as one line of Markdown; empty if these lines do not state it."""
    for index, line in enumerate(lines):
        if (value := _reasoning_value(line)) is None:
            continue
        if line.is_code:
            with suppress(ValueError):
                value = json.JSONDecoder().raw_decode(line.source.partition('"reasoning"')[2].lstrip(": "))[0]
            return " ".join(str(value).split()).replace("<", "&lt;")
        # The source keeps the code spans and full-width marks that the plain value has lost.
        colons = line.text[: len(line.text) - len(value)].count(":")
        source = re.split("[:：]", line.source, maxsplit=colons)[-1].removeprefix("** ") if value else ""
        rest = (other.source for other in _rest_of_reasoning(lines, index) if not other.is_code)
        text = " ".join(takewhile(lambda part: not words.NOTICE.search(part.lower()), (source, *rest))).strip()
        return "" if _is_unstated(text.lower()) else text
    return ""


def _field_groups(lines: Sequence[TextLine], roles: Roles, speech_lines: Collection[int]) -> list[dict[str, Field]]:
    """The fields that belong to one result. A group ends at a second verdict, or with its section."""
    groups: list[dict[str, Field]] = [{}]
    for index, line in enumerate(lines):
        if not (line.fields or line.is_heading or words.has_any(line.lowered, VERDICTS)):
            continue
        if line.line in speech_lines or '"gate_decision"' in line.text:
            continue
        fields, verdict = line.fields, groups[-1].get("verdict")
        if line.is_heading and not fields and not (verdict and line.section.is_in(verdict.line.section)):
            groups.append({})
        fields = {name: _whole_value(lines, index, text) for name, text in fields.items()}
        if "verdict" in fields:
            fields = _with_verdict(fields, line)
        elif not fields:
            fields = _short_form(line, roles, is_first=not verdict or verdict.line.section is not line.section)
        if "verdict" in fields and "verdict" in groups[-1]:
            if _is_under_probe_heading(line, roles) or groups[-1]["verdict"].line.line != line.line:
                groups.append({})
        group = groups[-1]
        for name, text in fields.items():
            # A field under its own label outranks one that was a remark on the verdict.
            if name not in group or (name != "verdict" and name not in group[name].line.fields):
                group[name] = Field(text, line)
    return groups


def _whole_value(lines: Sequence[TextLine], index: int, value: str) -> str:
    """A field's value, also where it stands below its label, or is a JSON list of several lines."""
    if value and (value[0] != "[" or "]" in value):
        return value
    following = [line.text for line in takewhile(lambda line: not line.fields, continuation(lines, index))]
    if value:
        return value + "".join(following).partition("]")[0] + "]"
    return ", ".join([found[0] for found in map(IS_ID.match, following) if found] or following[:1])


def _with_verdict(fields: dict[str, str], line: TextLine) -> dict[str, str]:
    """The line's fields and those of its short form; none if its verdict is a quoted rule or something else's."""
    word = enum_word(fields["verdict"])
    is_rule = "&" in fields["verdict"] or (
        "verdict=" in line.lowered and not fields.keys() & {"confidence", "affected_atoms"} and "→" in line.text
    )
    if is_rule or not word or not (word in VERDICTS or "verdict" in line.lowered):
        return {}
    short = _short_fields(fields["verdict"])
    if word != "refuted":
        short.pop("severity", None)
    return short | fields


def _is_under_probe_heading(line: TextLine, roles: Roles) -> bool:
    return roles[line.section] in PROBE_ROLES or context_of(line.section, roles) in PROBE_ROLES


def _short_form(line: TextLine, roles: Roles, *, is_first: bool) -> dict[str, str]:
    """A result in the short form, as a line of a probe's section or as the value of a label that names gabriel.

    The first result of a probe's own section may also start within a line, at the verdict's label; and so may one
    with labelled fields, in a line that names gabriel.
    """
    if "gabriel" in line.lowered and not line.is_code and (start := line.lowered.find("verdict:")) >= 0:
        fields = _short_fields(line.text[start:])
        if fields.keys() & {"confidence", "affected_atoms"}:  # a quoted rule has neither
            return fields
    is_named = ("gabriel" in line.label and not line.label.endswith("verdict")) or role_of(line.label) is Role.PROBE
    if line.is_code or not (is_named or _is_under_probe_heading(line, roles)):
        return {}
    for text in map(undecorated, (line.text, line.value)):
        if text.lower().startswith(VERDICTS):
            fields = _short_fields(text)
            # "Confirmed by the landlord" is a sentence.
            is_whole = is_first and first_statements(text.lower())[0] in VERDICTS
            return fields if len(fields) > 1 or is_whole else {}
    label = _VERDICT_LABEL.search(line.lowered) if is_first and roles[line.section] in PROBE_ROLES else None
    return _short_fields(line.text[label.start() :]) if label else {}


def read_results(
    lines: Sequence[TextLine], roles: Roles, speech_lines: Collection[int], debate_start: int
) -> Iterator[Result]:
    """Each result outside the `speech_lines`.

    One above the debate is another log's, unless it stands under a probe's heading.
    """
    for group in _field_groups(lines, roles, speech_lines):
        if "verdict" not in group:
            continue
        targets = group.get("targets")
        if targets and "refuted" in group["verdict"].text.lower() and IS_ID.match(targets.text.lstrip("[")):
            group.setdefault("affected_atoms", targets)
        result = Result(group)
        if _is_under_probe_heading(result.line, roles) or (
            result.line.line > debate_start and _is_real_result(result, lines, roles)
        ):
            yield result


def _is_real_result(result: Result, lines: Sequence[TextLine], roles: Roles) -> bool:
    """Whether a result that stands under no probe's heading is a real one. In a code block that takes two signs."""
    line, context = result.line, context_of(result.line.section, roles)
    if context is Role.BEFORE_PROBE or result.output().verdict not in VERDICTS:
        return False
    above = lines[index_of(lines, line.block.line) - 1]
    label = above.text if above.text.endswith(":") and not above.is_heading else ""
    texts = (line.text, label, *(line.block.lines[:2] if line.is_code else ()))
    names_gabriel = any(words.has_any(text.lower(), words.ABOUT_GABRIEL) for text in texts)
    has_more_fields = len(result.fields) > 1
    if line.is_code:
        return names_gabriel and has_more_fields
    return names_gabriel or has_more_fields or (context is not Role.ATOM and "verdict" in line.lowered)
