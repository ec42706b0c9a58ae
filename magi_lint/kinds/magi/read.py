"""From Markdown to a Log. It reads what it can, and reports nothing."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from magi_lint.base.dates import first_date
from magi_lint.base.pattern import pattern
from magi_lint.core.reading import Source
from magi_lint.kinds.deliberation import vocabulary as words
from magi_lint.kinds.deliberation.model import Deliberation
from magi_lint.kinds.deliberation.read.ending import find_conclusions, text_under, title_of
from magi_lint.kinds.deliberation.read.headings import Role, role_of, says_not_run
from magi_lint.kinds.deliberation.read.lines import TextLine, between, index_of, is_template, says_nothing, statements
from magi_lint.kinds.deliberation.read.structure import Structure
from magi_lint.kinds.magi.header import read_header, signs_of_aot
from magi_lint.kinds.magi.model import Log, date_in_name
from magi_lint.markup.document import Document, Section, fill_in_marks, prose, rows
from magi_lint.markup.text import Stated, key, mask_code, split_label, without_emphasis

_MOST_LINES_QUOTED = 8
_COLON = pattern("[:：]")
_PROMPT = pattern(r"(?:^|[:：] ?)(\[[^\[\]]{1,120}\]|\.\.\.|X\.XX|YYYY-MM-DD)$")


def read_log(source: Source) -> Log | None:
    """None for a file that is not named like a log, unless two voices speak and it has a table or a mode."""
    document, structure = source.document, Structure(source)
    header, voices = read_header(document, structure), {turn.voice for turn in structure.turns}
    has_deliberation = structure.tables or structure.broken_tables or (header.mode and not source.in_record_folder)
    if date_in_name(source.path) is None and (len(voices) < 2 or not has_deliberation):
        return None
    deliberation = structure.deliberation(header.mode)
    closing = structure.authors_lines[index_of(structure.authors_lines, deliberation.last_step) :]
    final, other = find_conclusions(closing, structure.roles)
    conclusions = [index for index in (other, final) if index is not None]
    syntheses = [one for one in structure.syntheses if one.all_blocks()]
    hidden = (miss for miss in structure.misses if not miss.is_table and role_of(miss.key) is Role.SYNTHESIS)
    title = next((section for section in document.sections if section.level), None)
    aot_counts, long_lists = signs_of_aot(header, structure)
    return Log(
        path=source.path,
        date=first_date(source.path.rpartition("/")[2]).iso or header.date,
        title=Stated(without_emphasis(title.title), title.line) if title else Stated("", 1),
        aot_counts=aot_counts,
        long_lists=long_lists,
        deliberation=deliberation,
        unread_mode=header.unread_mode,
        voices=tuple(sorted({turn.voice for turn in structure.turns if not turn.is_left_out})),
        synthesis=_synthesis(syntheses, closing, conclusions),
        aot_synthesis=next((one.line for one in syntheses if "aot" in one.key and not says_not_run(one)), None),
        final_conclusion=None if final is None else closing[final].line,
        synthesis_lacks=tuple(_left_out_of_synthesis(closing, final, deliberation)),
        conclusion=_conclusion(structure, deliberation),
        reflections=tuple(
            one.line
            for one in document.sections
            if words.REFLECTION.match(one.key) and not any(map(words.NOT_RUN.fullmatch, statements(one.key)))
        ),
        skipped_debate=_skipped_debate(document),
        placeholders=tuple(_placeholders(document, _todo_values(structure, deliberation, closing, conclusions))),
        hidden_notices=tuple(_hidden_notices(document)),
        scanned_adrs=any(
            "adr" in line.lowered and words.has_any(line.lowered, words.ADR_SCAN) for line in structure.lines
        ),
        hidden_synthesis=next((Stated(miss.cause, miss.line) for miss in hidden), None),
    )


def _left_out_of_synthesis(closing: Sequence[TextLine], final: int | None, deliberation: Deliberation) -> Iterator[str]:
    """Which of the template's parts a synthesis lacks: gabriel's result, the final conclusion, the Action Items."""
    titles = [title_of(line) for line in closing]
    has_action_items = any(title.startswith(words.ACTION_ITEMS) for title in titles)
    first = next((at for at, title in enumerate(titles[:final]) if title.endswith(("統合結論", " conclusion"))), None)
    if first is not None and deliberation.probes and not closing[first].is_heading:
        last = deliberation.probes[-1]
        is_recapped = last.recap or last.line > closing[first].line or any(map(_gives_a_result, closing[first:]))
        if final is not None and not is_recapped:
            yield "recap"
        if final is None and is_recapped and has_action_items and set(words.CONCLUSION).isdisjoint(titles[first + 1 :]):
            yield "final conclusion"
    if final is not None and not has_action_items:
        yield "action items"


def _gives_a_result(line: TextLine) -> bool:
    return bool(line.fields) or "gabriel" in line.lowered or "probe" in line.label


def _skipped_debate(document: Document) -> int | None:
    """The line of a Convergence heading that follows the one for Divergence, with none for the Debate."""
    neighbours = (pair for parent in document.sections for pair in pairwise(parent.children))
    for first, second in neighbours:
        if first.key.startswith(words.DIVERGENCE) and second.key.startswith(words.CONVERGENCE):
            has_debate = any(words.has_any(key(section.title), words.DEBATE) for section in document.sections)
            return None if has_debate else second.line
    return None


def _synthesis(headed: Sequence[Section], closing: Sequence[TextLine], conclusions: Iterable[int]) -> Stated | None:
    """The last synthesis heading, or else a conclusion below the last step. A bare `結論:` label is CASPAR's."""
    if headed:
        return Stated(headed[-1].key, headed[-1].line)
    for index in conclusions:
        line = closing[index]
        if text_under(closing, index) and (line.is_heading or line.label not in words.CONCLUSION):
            return line.as_stated(line.label)
    return None


def _conclusion(structure: Structure, deliberation: Deliberation) -> Stated | None:
    """The ruling on an escalation, the final conclusion, the synthesis, or CASPAR's last turn."""
    ending, lines = deliberation.ending, structure.authors_lines
    syntheses = structure.syntheses
    outermost = [one for one in syntheses if not any(one is not other and one.is_in(other) for other in syntheses[-9:])]
    indexes: list[int | None]
    # A synthesis below the ruling follows from it, unless its status line shows that it was written before.
    is_marked = any(line.label in words.STATUS for line in lines if line.line > (ending.ruling or 0))
    if ending.ruling and _is_escalated(deliberation) and (is_marked or (ending.conclusion or 0) < ending.ruling):
        indexes = [index_of(lines, ending.ruling)]
    else:
        lines = list(between(lines, outermost[-1].line, outermost[-1].end + 1)) if outermost else lines
        last_turns = [turn.line.line for turn in structure.turns if turn.voice == "CASPAR" and not deliberation.tables]
        indexes = [*find_conclusions(lines, structure.roles), *(index_of(lines, line) for line in last_turns[-1:])]
    for index in (index for index in indexes if index is not None and index < len(lines)):
        body = [line for line in text_under(lines, index) if line.label not in words.STATUS]
        text = _quotation(body, lines[index]).removeprefix("結論:").removeprefix("結論：").removeprefix("Conclusion:")
        if not says_nothing(key(text)):
            return Stated(text.strip(), body[0].line)
    return None


def _is_escalated(deliberation: Deliberation) -> bool:
    handling = deliberation.probes[-1].handling
    return handling is not None and "escalate" in handling.affirmed


def _quotation(body: list[TextLine], title: TextLine) -> str:
    """The first paragraph with the list that follows it; of a table, the column of conclusions."""
    if body and (first := body[0].block).kind == "table" and body[0] is not title:
        header, *results = rows(first)
        named = (at for at, name in enumerate(header.cells) if words.has_any(key(name), words.CONCLUDING))
        column = next(named, len(header.cells) - 1)
        return "; ".join(without_emphasis(row.cells[column]) for row in results if column < len(row.cells))
    text = ""
    for line in body[:_MOST_LINES_QUOTED]:
        is_new_label = line.label and line.source.startswith("**") and not line.block.level
        is_led_into = line.block.level and (body[0].block.level or not body[0].text.endswith(("。", ".")))
        if text and (is_new_label or not (line.block is body[0].block or is_led_into)):
            break
        starts_item = line.block.starts_item and line.line == line.block.line and text[-1:] not in "。.:："
        text += "; " if starts_item else " "
        written = without_emphasis(line.source)
        text += _COLON.split(written, 1)[-1].strip() if line is title else written
    return text.strip()


def _hidden_notices(document: Document) -> Iterator[Stated]:
    """The labels of the notices that Markdown takes for link definitions."""
    for block in (block for block in document.blocks if block.kind == "definition"):
        label = block.lines[0][: block.lines[0].find("]") + 1]
        if words.NOTICE.match(label.lower()):
            yield Stated.at(label, block.span(block.line, 0, len(label)))


def _todo_values(
    structure: Structure, deliberation: Deliberation, closing: Sequence[TextLine], conclusions: Iterable[int]
) -> Iterator[Stated]:
    """The turns and conclusions that are only `TODO` or the like. On hold, a conclusion may well be undecided."""
    values = [(turn.line, turn.text) for turn in structure.turns]
    if deliberation.ending.hold is None:
        values += [(line, line.text) for index in conclusions for line in text_under(closing, index)[:1]]
    for line, text in values:
        # `結論: TODO` has a label, and in `TODO: fill in` the label is the mark.
        value = text if words.TBD.match(text.lower()) else split_label(text)[1]
        if words.TBD.match(value.lower()) and says_nothing(value.lower()):
            yield Stated(value, line.line, line.span_of(value))


def _placeholders(document: Document, todo_values: Iterable[Stated]) -> Iterator[Stated]:
    """The template text that is left in, at most once for each line."""
    found_at = {stated.line: stated for stated in (*todo_values, *fill_in_marks(document))}
    for line in prose(document.blocks, ("text", "heading", "definition")):
        if line.text.endswith(("]", "...", "XX", "DD")) and (found := _PROMPT.search(mask_code(line.text, "`"))):
            is_value = found.start(1) > 0 or line.block.starts_item
            if is_template(key(found[1])) if found[1].startswith("[") else is_value:
                found_at.setdefault(line.number, Stated.at(found[1], line.span(*found.span(1))))
    yield from (found_at[line] for line in sorted(found_at))
