"""What a log says was done after a probe. It is read without regard to the branch that was due."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Literal

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import Handling
from magi_lint.kinds.deliberation.read.headings import is_handling
from magi_lint.kinds.deliberation.read.lines import (
    TextLine,
    body_of,
    first_statements,
    marks_conclusion_on_hold,
    says_nothing,
)
from magi_lint.kinds.deliberation.verdicts import TABLE
from magi_lint.markup.text import LONGEST, Stated, undecorated, without_remarks

Usage = Literal["affirmed", "denied", "mentioned"]

#: The subject of a clause that ends at 保留 or "on hold".
_SUBJECT = pattern(r"([^、。,;.:()→/]+?) ?(?:[はを]|\b(?:is|are|remains?|stays?)) ?「?$")
_CONTEXT_LENGTH = 80


def _usage(found: re.Match[str]) -> Usage:
    """Whether a matched word is affirmed, denied or only mentioned, by the words on either side."""
    before = found.string[max(found.start() - _CONTEXT_LENGTH, 0) : found.start()]
    # A remark in brackets may stand between a word and its denial: 再 MAGI (AC-W-C-5) は行わない.
    after = without_remarks("x" + found.string[found.end() : found.end() + _CONTEXT_LENGTH].removeprefix(")"))[1:]
    if words.DENIED_AFTER.match(after) or words.DENIED_BEFORE.search(before):
        return "denied"
    if words.MENTIONED_AFTER.match(after) or words.MENTIONED_BEFORE.search(before):
        return "mentioned"
    subject = _SUBJECT.search(before) if found.lastgroup == "hold" else None
    return "mentioned" if subject and not words.has_any(f" {subject[1]} ", words.THE_CONCLUSION) else "affirmed"


def _outcome(found: re.Match[str]) -> str:
    """The outcome that a match of the vocabulary names."""
    if found.lastgroup == "code":
        return words.CODE_NAMES[found[0]]
    return "escalate" if found.lastgroup == "hold" else str(found.lastgroup).replace("_", "-")


def parse_handling(stated: Stated, basis: str = "handling") -> Handling:
    """Sort the outcomes that a statement names by how it uses them."""
    text = stated.text.lower()
    matches = [(found, _usage(found)) for found in words.OUTCOMES.finditer(text)]
    named = [(_outcome(found), usage) for found, usage in matches]
    verbs = words.RE_MAGI_TENSE.finditer(without_remarks(text)) if ("re-magi", "affirmed") in named else ()
    tenses = {"run" if verb["run"] or verb["ran"] else "announced" for verb in verbs}
    supported = (_outcome(found) for found in words.SUPPORTING_WORDS.finditer(text) if _usage(found) == "affirmed")

    def outcomes(wanted: Usage) -> tuple[str, ...]:
        return tuple(dict.fromkeys(outcome for outcome, usage in named if usage == wanted))

    return Handling(
        stated=stated,
        basis=basis,
        affirmed=outcomes("affirmed"),
        denied=outcomes("denied"),
        mentioned=outcomes("mentioned"),
        supported=tuple(dict.fromkeys(supported)),
        holds=any(found.lastgroup == "hold" and usage == "affirmed" for found, usage in matches),
        re_magi="run" if "run" in tenses else "announced" if tenses else None,
        names_abort="escalate_abort" in text,
    )


def _labelled_statements(lines: Sequence[TextLine], speech_lines: Collection[int]) -> Iterator[Stated]:
    """The text under each label or heading of the handling."""
    for index, line in enumerate(lines):
        value = line.fields.get("handling")
        if line.is_heading and is_handling(line.section):
            value = line.value if line.label else line.text.partition("(")[2]
        if value is not None and line.line not in speech_lines:
            rest = list(takewhile(partial(_continues, line, speech_lines), body_of(lines, index)))
            texts = [value, *(other.text if other.block is line.block else f"; {other.text}" for other in rest)]
            place = rest[0] if line.is_heading and rest else line
            yield place.as_stated(" ".join(texts).strip("; ")[:LONGEST])


def _unlabelled_statements(lines: Sequence[TextLine], speech_lines: Collection[int]) -> Iterator[Stated]:
    """The author's lines that begin as a handling does, or that have an action's code name."""
    for line in lines:
        is_gabriels = line.line in speech_lines or "reasoning" in line.fields or "recommended_action" in line.fields
        if is_gabriels or line.is_code or line.block.quoted:
            continue
        has_code_name = line.block.kind != "table" and words.has_any(line.lowered, words.CODE_NAMES)
        if has_code_name or line.lowered.startswith(words.HANDLING_OPENERS):
            yield line.as_stated(line.text)


def _continues(first: TextLine, speech_lines: Collection[int], other: TextLine) -> bool:
    """Whether `other` belongs to the statement that starts at `first`."""
    is_next_label = other.block is first.block and bool(other.label)
    return other.section is first.section and not (
        is_next_label or other.line in speech_lines or other.block.quoted > first.block.quoted
    )


def notices_in(lines: Sequence[TextLine]) -> Iterator[Stated]:
    """The label, such as `WARNING`, of each notice that says something."""
    for index, line in enumerate(lines):
        if line.is_code or not (found := words.NOTICE.search(undecorated(line.lowered))):
            continue
        is_in_a_field = line.fields.keys() & {"handling", "reasoning"}
        if not is_in_a_field and _has_text(found, lines[index + 1 : index + 2]):
            name = found[found.lastindex or 0]
            yield line.as_stated(words.NOTICE_NAMES.get(name, name.upper()))


def _has_text(notice: re.Match[str], following: Sequence[TextLine]) -> bool:
    """Whether words stand beside a notice's label, or on the line below a bare one."""
    beside = (notice.string[: notice.start()] + notice.string[notice.end() :]).strip("[]【】: ")
    if beside:
        return not says_nothing(beside)
    return any(not (line.is_heading or line.fields) for line in following)


def read_handling(
    lines: Sequence[TextLine], speech_lines: Collection[int], notices: Sequence[Stated]
) -> Handling | None:
    """The handling that a probe's own lines state or, failing that, the one that its notices imply."""
    labels = [notice.text for notice in notices]
    # A labelled statement wins over a code name in passing, even if none of its words is known.
    statements = list(_labelled_statements(lines, speech_lines)) or list(_unlabelled_statements(lines, speech_lines))
    if statements:
        handlings = [parse_handling(stated) for stated in statements]
        handling = next((one for one in handlings if one.affirmed or one.denied), handlings[0])
    elif notices:
        outcomes = (branch.outcome for label in labels for branch in reversed(TABLE) if branch.notice == label)
        quoted = (line.lowered for line in lines if line.line in speech_lines and line.line >= notices[0].line)
        holds = any(map(marks_conclusion_on_hold, quoted))
        handling = Handling(notices[0], "notice", tuple(dict.fromkeys(outcomes)), holds=holds)
    else:
        return None
    return handling._replace(names_abort=handling.names_abort or "ABORT" in labels)


def _names_a_failure(line: TextLine) -> bool:
    return any(map(words.FAILURE.fullmatch, (line.label, *first_statements(line.value.lower()))))


def read_failure(lines: Sequence[TextLine], speech_lines: Collection[int], remarks: Sequence[str]) -> str | None:
    """`timeout` or `format_error`: from a mark such as `(timeout 注記)`, or an inconclusive probe's `remarks`."""
    own = [line for line in lines if line.line not in speech_lines and not line.is_code and not line.fields]
    marks = (
        text
        for line in own
        for text in (undecorated(line.lowered), line.value.lower())
        if (found := words.FAILURE.match(text, text.startswith("(")))
        if text[found.end() :].lstrip().startswith((")", "注記", "note", *(":",) * found.start()))
    )
    # With any other verdict, `timeout: 360 s` only states the limit.
    labelled = (line.lowered for line in own if remarks and line.label and _names_a_failure(line))
    for text in (*marks, *labelled, *map(str.lower, remarks)):
        for found in words.FAILURE.finditer(text) if not words.has_any(text, words.WITHIN_TIME) else ():
            if _usage(found) != "denied":
                return found.lastgroup
    return None
