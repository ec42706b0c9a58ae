"""How a deliberation ends: with a conclusion, a hold or a ruling after its last probe, or with an opt-out."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from magi_lint.base.pattern import pattern
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import Ending, OptOut, Probe
from magi_lint.kinds.deliberation.read.headings import LABEL_LEVEL, Role, Roles, context_of, is_bold, role_of
from magi_lint.kinds.deliberation.read.lines import (
    TextLine,
    body_of,
    continuation,
    first_statements,
    index_of,
    is_blank_or_todo,
    marks_conclusion_on_hold,
    says_nothing,
    statements,
)
from magi_lint.markup.text import undecorated, without_remarks

_OPT_OUT_LABEL = pattern(
    r"(?:^\W{0,3}|(?<=[(/、,;] )|(?<=[(/、,;])|(?<=: ))(?:"
    + "|".join(f"(?P<{name}>{source})" for name, source in words.OPT_OUT_LABELS.items())
    + r") ?(?:\([^()]*\))? ?[:=]"
)


def title_of(line: TextLine) -> str:
    """A heading's or a label's name, without remarks or a subtitle."""
    if not line.is_heading:
        return line.label or (without_remarks(line.lowered) if is_bold(line.source) else "")
    title = without_remarks(line.section.key) or line.lowered
    return title.partition(":")[0].partition(" —")[0].partition(" - ")[0].strip()


def text_under(lines: Sequence[TextLine], index: int) -> list[TextLine]:
    """The lines that give a heading or a label its value, without gabriel's fields."""
    first = lines[index]
    if first.is_heading:
        # A synthesis may have a deeper heading than the ruling above it, and is still no part of that.
        stop = next((one.line for one in first.section.children if role_of(one.key) is Role.SYNTHESIS), None)
        is_ruling = words.RULING.fullmatch(title_of(first))
        rest = [line for line in body_of(lines, index) if not (stop and is_ruling and line.line > stop)]
    elif first.label:
        rest = list(takewhile(lambda line: not line.label or line.block.level, continuation(lines, index)))
    else:
        rest = [line for line in lines[index + 1 : index + 2] if not line.is_heading]
    own = [first] if first.label and first.value else []
    rest = [line for line in rest if line.fields.keys() <= {"reasoning", "handling", "targets"}]
    return (rest or own) if first.is_heading else own + rest


def _first_line_of_value(lines: Sequence[TextLine], index: int) -> str:
    """The first line of a heading's or a label's value, in lower case."""
    first = next(iter(text_under(lines, index)), None)
    return undecorated((first.value if first is lines[index] else first.text).lower()) if first else ""


def _is_marked(mark: re.Pattern[str], lines: Sequence[TextLine], index: int) -> bool:
    """Whether a mark opens the value of a heading or label, or is a remark on its title."""
    line = lines[index]
    title = line.lowered.partition(":")[0] if line.label and not line.is_heading else line.lowered
    return any(map(mark.fullmatch, first_statements(_first_line_of_value(lines, index)) + statements(title)[1:]))


def _says_on_hold(lines: Sequence[TextLine], index: int) -> bool:
    return _is_marked(words.ON_HOLD, lines, index) or marks_conclusion_on_hold(_first_line_of_value(lines, index))


def _is_left_out(lines: Sequence[TextLine], index: int) -> bool:
    """Whether a conclusion was skipped.

    "Not needed" may be a real conclusion, so it counts only in the title, or with the escalation as its reason.
    """
    line, text = lines[index], _first_line_of_value(lines, index)
    is_excused = "abort" in text or words.OUTCOMES.search(text) or text.strip("().。") in words.SKIPPED
    marks = (statements(line.lowered) if line.is_heading else []) + (first_statements(text) if is_excused else [])
    return says_nothing(text) or any(map(words.NOT_RUN.fullmatch, marks))


def _find_ruling(lines: Sequence[TextLine]) -> int | None:
    """The index of the first heading or label of a ruling that has a decision under it."""
    for index, line in enumerate(lines):
        if words.RULING.fullmatch(title := title_of(line)) and not words.AN_AGENT.match(title):
            if not (says_nothing(_first_line_of_value(lines, index)) or _is_marked(words.NO_RULING, lines, index)):
                return index
    return None


def find_conclusions(lines: Sequence[TextLine], roles: Roles) -> tuple[int | None, int | None]:
    """The indexes of the last final conclusion, and of the last synthesis or plain conclusion."""
    titled = [
        (index, title)
        for index, line in enumerate(lines)
        if (title := title_of(line)) and not (line.block.kind == "table" and _is_column_name(line))
        if context_of(line.section, roles) not in (Role.ATOM, Role.BEFORE_PROBE)
    ]
    finals = [index for index, title in titled if title.startswith(words.FINAL_CONCLUSION)]
    syntheses = [
        index
        for index, title in titled
        if (roles[lines[index].section] is Role.SYNTHESIS if lines[index].is_heading else _names_synthesis(title))
    ]
    others = syntheses or [index for index, title in titled if title in words.CONCLUSION]
    return finals[-1] if finals else None, others[-1] if others else None


def _names_synthesis(label: str) -> bool:
    return words.SYNTHESIS.match(label.removeprefix("aot").removeprefix("step 5").strip(" .-—")) is not None


def _is_column_name(cell: TextLine) -> bool:
    return cell.label in cell.block.lines[0].lower()


def read_ending(lines: Sequence[TextLine], roles: Roles, probe: Probe) -> Ending:
    """The hold, ruling and conclusion after the last probe. `lines` must leave out code and gabriel's words."""
    header = list(takewhile(lambda line: line.section.level < 2 and line.line < probe.line, lines))
    later = lines[index_of(lines, probe.line) :]
    statuses = [
        line.line
        for part in (later, header)
        for index, line in enumerate(part)
        if title_of(line) in words.STATUS and _says_on_hold(part, index)
    ]
    holds = [probe.handling.line] if probe.handling and probe.handling.holds else []
    ruling = _find_ruling(later)
    final, other = find_conclusions(later, roles)
    conclusion = None
    if (index := other if final is None else final) is not None:
        line = later[index]
        # A synthesis that is marked as on hold may restate CASPAR's conclusion, but not go on to a final one.
        opened = line if final is not None else _synthesis_around(later, index, roles)
        marks = [number for number in statuses if number >= opened.line]
        marks += [one.line for one in (opened, line) if _says_on_hold(later, later.index(one))]
        holds += marks
        conclusion = None if marks or _is_left_out(later, index) else line.line
    return Ending(next(iter(holds + statuses), None), None if ruling is None else later[ruling].line, conclusion)


def _synthesis_around(lines: Sequence[TextLine], index: int, roles: Roles) -> TextLine:
    """The heading of the outermost synthesis that a line stands in, or else the line itself."""
    above = [one.line for one in lines[index].section.lineage() if roles[one] is Role.SYNTHESIS]
    return lines[index_of(lines, above[-1])] if above and above[-1] >= lines[0].line else lines[index]


def read_opt_outs(lines: Sequence[TextLine], roles: Roles, debate_start: int) -> Iterator[OptOut]:
    """Each `gabriel opt-out` section, and any other place that labels an opt-out and its declarer."""
    owners = {
        section: next((above for above in section.lineage() if roles[above] is Role.OPT_OUT), section)
        for section in roles
    }
    header = lines[: index_of(lines, debate_start)]
    for section, group in groupby(lines, lambda line: owners[line.section]):
        own = [line for line in group if not line.is_code]
        if not (mention := next(filter(_names_an_opt_out, own), None)):
            continue
        stated = dict(reversed(list(_opt_out_fields(own))))
        is_headed = roles[section] is Role.OPT_OUT or (roles[section] is Role.PROBE and mention.is_heading)
        is_empty = all(line.is_heading or words.NOTHING.fullmatch(line.value.lower().rstrip("。.")) for line in own)
        if "declarer" not in stated and (is_empty or not is_headed):
            continue
        given = {name for name, text in stated.items() if not _is_blank(text.lower())}
        # The protocol's one-line form has no date of its own: the log's date serves.
        if (not is_headed or section.level == LABEL_LEVEL) and len(_OPT_OUT_LABEL.findall(mention.lowered)) > 1:
            given.add("date")
        declarer = stated["declarer"] if "declarer" in given else ""
        phases = (line.value.lower() for line in (*header, *own) if line.label in words.PHASE_LABELS)
        may_not = _may_not_opt_out(
            declarer.lower(), in_autonomous_phase=any(phase.startswith(words.AUTONOMOUS) for phase in phases)
        )
        yield OptOut(
            line=section.line if is_headed or roles[section] is Role.PROBE else mention.line,
            lacks=tuple(name for name in words.OPT_OUT_LABELS if name not in given),
            forbidden=declarer if may_not else None,
        )


def _names_an_opt_out(line: TextLine) -> bool:
    """Whether "opt-out" stands in a heading or a label, or starts a line or a label's value."""
    if not words.OPT_OUT.search(line.lowered):
        return False
    openings = (undecorated(text.lower()).removeprefix("gabriel ") for text in (line.text, line.value))
    return bool(line.is_heading or words.OPT_OUT.search(line.label) or any(map(words.OPT_OUT.match, openings)))


def _is_blank(text: str) -> bool:
    return is_blank_or_todo(text) or text == "yyyy-mm-dd" or bool(words.NOTHING.fullmatch(text.rstrip("。.")))


def _opt_out_fields(lines: Sequence[TextLine]) -> Iterator[tuple[str, str]]:
    for index, line in enumerate(lines):
        labels = list(_OPT_OUT_LABEL.finditer(line.lowered))
        for label, stop in zip(labels, [*(label.start() for label in labels[1:]), len(line.text)], strict=False):
            value = line.text[label.end() : stop].strip(" /、,;")
            if not value:  # it may stand on the next line
                value = line.value or next((undecorated(other.text) for other in continuation(lines, index)), "")
            elif "(" not in value:
                value = value.removesuffix(")")
            yield str(label.lastgroup), value


def _may_not_opt_out(declarer: str, *, in_autonomous_phase: bool) -> bool:
    """Whether the protocol bars this declarer: an agent, or L1 in the autonomous phase."""
    if not declarer or declarer.startswith(words.USER):
        return False
    is_l1 = declarer.startswith("l1")
    return bool(
        words.has_any(declarer, words.AUTONOMOUS)
        or (in_autonomous_phase if is_l1 else words.AN_AGENT.search(without_remarks(declarer)))
    )
